import { getOrInsert } from "../../base/group-by.js";
import type { Scale } from "../../base/scale.js";
import { byText } from "../../base/words.js";
import type { RowsByCluster } from "../../stats/cluster-sums.js";
import { type Cell, scaleOf, type Tally } from "./tally.js";
import { mergeCells } from "./tally-builder.js";

const COUNTS = ["probability", "rows", "firstBill", "referenceBill", "combinedBill", "baselineBill"] as const;

/** Cells that differ only in their counts share one description, which takes a tenth of the room. */
export interface PackedTally {
  readonly scale: Scale;
  readonly categories: readonly (string | null)[];
  readonly kinds: readonly object[];
  readonly cells: readonly (readonly (number | null)[])[];
  /** Each cell's clusters, under numbers, since their names may be private: a cluster, its rows, the next cluster… */
  readonly clusters: readonly (readonly number[])[];
}

export function packTally(tally: Tally): PackedTally {
  const [categories, kinds] = [new Map<string | null, number>(), new Map<string, number>()];
  const indexIn = <Key>(map: Map<Key, number>, key: Key): number => getOrInsert(map, key, () => map.size);
  const storedApart: readonly string[] = ["scale", "category", "clusters", ...COUNTS];
  const kindKeys = Object.keys(tally[0] ?? {}).filter((key) => !storedApart.includes(key));
  const cells = tally.map((cell) => {
    const counts = COUNTS.map((key) => cell[key]);
    const used = counts.slice(0, counts.findLastIndex((value) => value !== null) + 1);
    return [indexIn(categories, cell.category), indexIn(kinds, JSON.stringify(cell, kindKeys)), ...used];
  });
  const names = new Map<string, number>();
  // In the order of their names, so that the rows' order changes nothing.
  const clusters = tally.map((cell) =>
    [...(cell.clusters ?? [])].sort(([a], [b]) => byText(a, b)).flatMap(([name, rows]) => [indexIn(names, name), rows]),
  );
  return {
    scale: scaleOf(tally),
    categories: [...categories.keys()],
    kinds: [...kinds.keys()].map((kind) => JSON.parse(kind)),
    cells,
    clusters: names.size > 0 ? clusters : [],
  };
}

function unpackClusters(packed: readonly number[] = []): RowsByCluster | null {
  const clusters = new Map<string, number>();
  for (let at = 0; at < packed.length; at += 2) clusters.set(String(packed[at]), packed[at + 1] as number);
  return clusters.size > 0 ? clusters : null;
}

export function unpackTally({ scale, categories, kinds, cells, clusters }: PackedTally): Tally {
  return mergeCells(
    cells.map(([category, kind, ...counts], at) => {
      const numbers = COUNTS.map((key, index) => [key, counts[index] ?? null]);
      return Object.fromEntries([
        ["scale", scale],
        ["category", categories[category ?? 0]],
        ...Object.entries(kinds[kind ?? 0] ?? {}),
        ...numbers,
        ["clusters", unpackClusters(clusters[at])],
      ]) as Cell;
    }),
  );
}
