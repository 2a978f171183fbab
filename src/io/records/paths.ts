import { option, say } from "../../base/message.js";
import { list, quote } from "../../base/words.js";
import { LIMITS } from "../files/limits.js";
import { RecordError } from "../files/place.js";

export type Getter = (record: Record<string, unknown>) => unknown;

/** The values of `a+b`, kept apart until each has been checked. */
export class Composite {
  constructor(readonly parts: readonly unknown[]) {}
}

/** Column names match whatever their case, spaces, `_` and `-`. The sign of an index, as in `a.-1`, is kept. */
export function looseName(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/(?<=^|\.)(-\d)|[\s_-]/g, "$1");
}

/** Tells the keys that spell a name. Each key of a row may be asked about, and most rows have the same ones. */
export function buildSpellingTest(name: string): (key: string) => boolean {
  const [loose, known] = [looseName(name), new Map<string, boolean>()];
  return (key) => {
    let isSpelling = known.get(key);
    if (isSpelling !== undefined) return isSpelling;
    isSpelling = looseName(key) === loose;
    if (known.size < LIMITS.columns) known.set(key, isSpelling);
    return isSpelling;
  };
}

/** A key may hold dots itself, so `a.b.c` may start with `a`, `a.b` or `a.b.c`. Each comes with the steps that are left. */
function listStarts(steps: readonly string[]): [key: string, rest: string[]][] {
  return steps.map((_step, at) => [steps.slice(0, at + 1).join("."), steps.slice(at + 1)]);
}

/** The top-level columns that a path may start from. */
export function listHeads(path: string): string[] {
  const heads = path.split("+").flatMap((part) => listStarts(part.split(".")).map(([key]) => key));
  return [path, ...heads].map(looseName);
}

type Reach = (value: unknown) => unknown;

function stepInto(name: string): Reach {
  const [isSpelling, isFromEnd] = [buildSpellingTest(name), /^-[1-9]\d*$/.test(name)];
  return (value) => {
    if (typeof value !== "object" || value === null) return undefined;
    if (isFromEnd && Array.isArray(value)) return value.at(Number(name));
    const key = Object.hasOwn(value, name) ? name : Object.getOwnPropertyNames(value).find(isSpelling);
    return key === undefined ? undefined : (value as Record<string, unknown>)[key];
  };
}

/** Takes the first way that leads to a value. `enter` reads one key, if there can be such a key. */
function follow<Holder>(
  steps: readonly string[],
  enter: (key: string) => ((holder: Holder) => unknown) | undefined,
): ((holder: Holder) => unknown) | undefined {
  const ways = listStarts(steps).flatMap(([key, rest]) => {
    const start = enter(key);
    if (!start || rest.length === 0) return start ?? [];
    let onward: Reach | undefined;
    return (holder: Holder): unknown => {
      const inner = start(holder);
      if (inner === undefined) return undefined;
      onward ??= follow(rest, stepInto);
      return onward?.(inner);
    };
  });
  if (ways.length < 2) return ways[0];
  return (holder) => {
    for (const way of ways) {
      const value = way(holder);
      if (value !== undefined) return value;
    }
    return undefined;
  };
}

function columnGetter(name: string, columns: ReadonlyMap<string, readonly string[]>): Getter | undefined {
  const keys = columns.get(looseName(name));
  if (!keys) return undefined;
  const [only] = keys;
  if (only !== undefined && keys.length === 1) return (record) => record[only];
  return (record) => {
    const present = keys.filter((key) => record[key] !== undefined);
    if (present.length > 1 && !present.includes(name)) {
      throw new RecordError(
        say`the columns ${list(present.map(quote))} both match ${quote(name)}. Name one exactly with ${option("fields")}.`,
      );
    }
    return record[present.includes(name) ? name : (present[0] ?? name)];
  };
}

function nestedGetter(path: string, columns: ReadonlyMap<string, readonly string[]>): Getter | undefined {
  return columnGetter(path, columns) ?? follow(path.split("."), (key) => columnGetter(key, columns));
}

/**
 * Reads `a`, `a.b.0`, `a.b.-1` (the last item) or `a+b` from a record; a column of that very name comes first. `columns` maps loose names to
 * the keys seen so far. Undefined where no key seen could start the path.
 */
export function buildGetter(path: string, columns: ReadonlyMap<string, readonly string[]>): Getter | undefined {
  if (!path.includes("+") || columns.has(looseName(path))) return nestedGetter(path, columns);
  const parts = path.split("+").map((part) => nestedGetter(part.trim(), columns));
  if (!parts.every((part) => part !== undefined)) return undefined;
  return (record) => {
    const values = parts.map((part) => part(record));
    return values.includes(undefined) ? undefined : new Composite(values);
  };
}
