import { hash } from "node:crypto";
import { dirname, relative } from "node:path";
import { unescape as unescapePercents } from "node:querystring";
import { byText, list, quote } from "../../base/words.js";
import { InputFile } from "../files/input-file.js";
import { type Location, locate } from "../files/locate.js";
import { looseName } from "./paths.js";

interface Shard {
  readonly name: string;
  rows: number;
  readonly counts: Map<string, number>;
}

/** Notices a shard that lacks a column which fills another: its rows would read as ungraded, or as empty. */
export class ShardColumns {
  private readonly shards: Shard[] = [];
  private current: Shard | undefined;

  begin(name: string): void {
    this.current = { name, rows: 0, counts: new Map() };
    this.shards.push(this.current);
  }

  add(record: object): void {
    const { current: shard } = this;
    if (!shard) return;
    shard.rows += 1;
    for (const key in record) shard.counts.set(key, (shard.counts.get(key) ?? 0) + 1);
  }

  warnings(wants: (column: string) => boolean): string[] {
    const filled = this.shards.flatMap(({ rows, counts }) =>
      [...counts].filter(([column, count]) => count === rows && wants(column)).map(([column]) => column),
    );
    const present = this.shards
      .filter(({ rows }) => rows > 0)
      .map(({ name, counts }) => ({ name, columns: new Set([...counts.keys()].map(looseName)) }));
    return [...new Map(filled.map((column) => [looseName(column), column]))].flatMap(([loose, column]) => {
      const lacking = present.filter(({ columns }) => !columns.has(loose)).map(({ name }) => name);
      return lacking.length === 0
        ? []
        : `There is no ${quote(column)} in ${list(lacking, 3)}, though other shards have it. Those rows are read without it.`;
    });
  }
}

/** A folder's fingerprint is that of its files' fingerprints, in order. */
export function fingerprintOfAll(hashes: readonly string[], { isFolder }: Location): string {
  return isFolder ? hash("sha256", hashes.toSorted(byText).join("\n")) : (hashes[0] as string);
}

export async function fingerprintPath(path: string): Promise<string> {
  const location = await locate(path);
  const hashes: string[] = [];
  for (const file of location.files) hashes.push(await (await InputFile.open(file)).fingerprint());
  return fingerprintOfAll(hashes, location);
}

export function warnOfSkipped(name: string, { skipped }: Location): string[] {
  return skipped.length > 0 ? [`Not read in ${name}: ${list(skipped.map(quote), 4)}.`] : [];
}

const NO_PARTITION = "__HIVE_DEFAULT_PARTITION__";

/** Spark and its kin keep a column's value in a folder's name: `category=recall/part-0.parquet`. */
export function readPartition(folder: string, file: string): Record<string, string | null> | undefined {
  const pairs = [...relative(folder, dirname(file)).matchAll(/([^\\/=]+)=([^\\/]*)/g)];
  return pairs.length > 0
    ? Object.fromEntries(
        pairs.map(([, key, value]) => [key, value === NO_PARTITION ? null : unescapePercents(value ?? "")]),
      )
    : undefined;
}
