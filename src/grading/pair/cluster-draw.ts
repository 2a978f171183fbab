import { hash } from "node:crypto";
import { type IdList, idAt } from "../read/id-list.js";

/** A random but repeatable order on ids, which knows nothing of verdicts or of the file's order. */
export function shuffleKey(id: string, salt: string): string {
  return hash("sha256", JSON.stringify([salt, id]));
}

const [QUOTE, BACKSLASH, BRACKET] = [0x22, 0x5c, 0x5d];

/** Gives what `shuffleKey` hashes. A plain id's bytes are copied in, since making its JSON takes as long as the hash. */
function buildKeyWriter(ids: IdList, salt: string): (index: number) => Uint8Array | string {
  const key = new Uint8Array(256);
  const start = new TextEncoder().encodeInto(`[${JSON.stringify(salt)},"`, key).written;
  return (index) => {
    let end = start;
    for (let at = ids.bounds[index] as number; at < (ids.bounds[index + 1] as number); at += 1) {
      const unit = ids.units[at] as number;
      const isPlain = unit >= 0x20 && unit < 0x7f && unit !== QUOTE && unit !== BACKSLASH;
      if (!isPlain || end === key.length - 2) return JSON.stringify([salt, idAt(ids, index)]);
      key[end] = unit;
      end += 1;
    }
    key[end] = QUOTE;
    key[end + 1] = BRACKET;
    return key.subarray(0, end + 2);
  };
}

/** Gives the first six bytes of a row's `shuffleKey`, as a number from 0 to 1. */
function buildShuffle({ ids, idIndexOf }: ClusteredRows, salt: string): (row: number) => number {
  const writeKey = buildKeyWriter(ids, salt);
  return (row) => {
    const bytes = hash("sha256", writeKey(idIndexOf(row)), "binary");
    let share = 0;
    for (let at = 5; at >= 0; at -= 1) share = (share + bytes.charCodeAt(at)) / 256;
    return share;
  };
}

export interface ClusteredRows {
  readonly rows: Iterable<number>;
  /** Clusters are numbered from 0 to under this. A row with −1 is a cluster of one. */
  readonly clusters: number;
  clusterOf(row: number): number;
  readonly ids: IdList;
  idIndexOf(row: number): number;
}

/**
 * Takes at most one row from each cluster, so that the rows taken are independent, and gives every row the same chance,
 * so that they speak for all rows. A cluster of m rows takes part with the chance m / M, where M is the largest size.
 * Its row with the smallest hash then stands for it: the first would not do, since files are often in a meaningful order.
 */
export function drawFromClusters(given: ClusteredRows): { taken: number[]; largest: number } {
  const { rows, clusters, clusterOf } = given;
  const [orderOf, chanceOf] = [buildShuffle(given, ""), buildShuffle(given, "takes part")];
  const [sizes, leaders, least] = [
    new Int32Array(clusters),
    new Int32Array(clusters),
    new Float64Array(clusters).fill(1),
  ];
  const alone: number[] = [];
  for (const row of rows) {
    const cluster = clusterOf(row);
    if (cluster < 0) {
      alone.push(row);
      continue;
    }
    sizes[cluster] = (sizes[cluster] as number) + 1;
    const order = orderOf(row);
    if (order >= (least[cluster] as number)) continue;
    least[cluster] = order;
    leaders[cluster] = row;
  }
  const largest = sizes.reduce((most, size) => Math.max(most, size), 1);
  const takesPart = (row: number, size: number): boolean =>
    size === largest || (size > 0 && chanceOf(row) < size / largest);
  const taken = [
    ...alone.filter((row) => takesPart(row, 1)),
    ...leaders.filter((row, at) => takesPart(row, sizes[at] as number)),
  ];
  return { taken, largest };
}
