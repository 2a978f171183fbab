import { withRoom } from "./number-column.js";

/**
 * Ids in typed arrays, with a hash index over them. A thread builds this and hands it over without a copy, and two
 * lists join without making a string: with a `Map` of a million strings, that took as long as reading the files.
 */
export interface IdList {
  count: number;
  /** Every id's UTF-16 code units, end to end: a byte each, until one needs two. */
  units: Uint8Array | Uint16Array;
  /** Id `i` runs from `bounds[i]` to `bounds[i + 1]`. */
  bounds: Uint32Array;
  /** The default seed of `grade` is made from these, so they stay the same in every release. */
  hashes: Int32Array;
  /** Open addressing: one more than the index of an id's first occurrence, or 0. Empty until `indexIds`. */
  slots: Int32Array;
  /** Each later occurrence of an id, with its first. */
  repeats: [index: number, first: number][];
}

export function emptyIds(): IdList {
  return {
    count: 0,
    units: new Uint8Array(1024),
    bounds: new Uint32Array(65),
    hashes: new Int32Array(64),
    slots: new Int32Array(0),
    repeats: [],
  };
}

export function appendId(list: IdList, id: string): void {
  const start = list.bounds[list.count] as number;
  if (start + id.length > list.units.length) list.units = withRoom(list.units, start + id.length);
  if (list.count === list.hashes.length) {
    list.hashes = withRoom(list.hashes, list.count + 1);
    list.bounds = withRoom(list.bounds, list.hashes.length + 1);
  }
  const { units } = list;
  let [hash, allBits] = [0x811c9dc5, 0];
  for (let at = 0; at < id.length; at += 1) {
    const unit = id.charCodeAt(at);
    units[start + at] = unit;
    allBits |= unit;
    // FNV-1a.
    hash = Math.imul(hash ^ unit, 0x01000193);
  }
  if (allBits > 255 && units instanceof Uint8Array) {
    list.units = Uint16Array.from(units);
    appendId(list, id);
    return;
  }
  // The high bits are folded into the low ones, which pick a slot.
  list.hashes[list.count] = hash ^ (hash >>> 15);
  list.count += 1;
  list.bounds[list.count] = start + id.length;
}

export function listIds(texts: Iterable<string>): IdList {
  const list = emptyIds();
  for (const id of texts) appendId(list, id);
  return list;
}

export function idAt({ units, bounds }: IdList, index: number): string {
  const width = units.BYTES_PER_ELEMENT;
  const [start, end] = [width * (bounds[index] as number), width * (bounds[index + 1] as number)];
  return Buffer.from(units.buffer).toString(width === 1 ? "latin1" : "utf16le", start, end);
}

function areSame(left: IdList, a: number, right: IdList, b: number): boolean {
  if (left.hashes[a] !== right.hashes[b]) return false;
  const start = left.bounds[a] as number;
  const otherStart = right.bounds[b] as number;
  const length = (left.bounds[a + 1] as number) - start;
  if (length !== (right.bounds[b + 1] as number) - otherStart) return false;
  for (let at = 0; at < length; at += 1) if (left.units[start + at] !== right.units[otherStart + at]) return false;
  return true;
}

function slotFor(list: IdList, other: IdList, index: number): number {
  const mask = list.slots.length - 1;
  let slot = (other.hashes[index] as number) & mask;
  while (list.slots[slot] !== 0 && !areSame(list, (list.slots[slot] as number) - 1, other, index))
    slot = (slot + 1) & mask;
  return slot;
}

/** Call once, when the list is complete. */
export function indexIds(list: IdList): void {
  list.slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * list.count + 2)));
  for (let index = 0; index < list.count; index += 1) {
    const slot = slotFor(list, list, index);
    if (list.slots[slot] === 0) list.slots[slot] = index + 1;
    else list.repeats.push([index, (list.slots[slot] as number) - 1]);
  }
}

/** Where `list` first has the id that `other` has at `index`; −1 if nowhere. */
export function findId(list: IdList, other: IdList, index: number): number {
  return (list.slots[slotFor(list, other, index)] as number) - 1;
}

/** The same for each of `other`'s ids. Most are in their first slot, and a loop that only fetches those hardly waits on memory. */
export function findAllIds(list: IdList, other: IdList): Int32Array {
  const [found, mask] = [new Int32Array(other.count), list.slots.length - 1];
  for (let index = 0; index < found.length; index += 1)
    found[index] = (list.slots[(other.hashes[index] as number) & mask] as number) - 1;
  for (let index = 0; index < found.length; index += 1) {
    const first = found[index] as number;
    if (first >= 0 && !areSame(list, first, other, index)) found[index] = findId(list, other, index);
  }
  return found;
}
