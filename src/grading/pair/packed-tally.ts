import { getOrInsert } from "../../base/group-by.js";
import type { Scale } from "../../base/scale.js";
import { type RowsByCluster, visitClusters } from "../../stats/cluster-sums.js";
import { type Cell, scaleOf, type Tally } from "./tally.js";
import { mergeCells } from "./tally-builder.js";

const COUNTS = ["probability", "rows", "firstBill", "referenceBill", "combinedBill", "baselineBill"] as const;

/** Cells that differ only in their counts share one description, which takes a tenth of the room. */
export interface PackedTally {
  readonly scale: Scale;
  readonly categories: readonly (string | null)[];
  readonly kinds: readonly object[];
  readonly cells: readonly (readonly (number | null)[])[];
  /** Each cell's clusters, by the gaps between their numbers. Where one has several rows, their count follows, negated. */
  readonly clusters: readonly (readonly number[])[];
}

function packClusters(cell: Cell): number[] {
  const packed: number[] = [];
  let before = 0;
  visitClusters(cell, (cluster, rows) => {
    packed.push(cluster - before);
    if (rows > 1) packed.push(-rows);
    before = cluster;
  });
  return packed;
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
  return {
    scale: scaleOf(tally),
    categories: [...categories.keys()],
    kinds: [...kinds.keys()].map((kind) => JSON.parse(kind)),
    cells,
    clusters: tally.some(({ clusters }) => clusters) ? tally.map(packClusters) : [],
  };
}

function unpackClusters(packed: readonly number[] = []): RowsByCluster | null {
  const clusters: number[] = [];
  for (const entry of packed) {
    if (entry < 0) clusters[clusters.length - 1] = -entry;
    else clusters.push((clusters.at(-2) ?? 0) + entry, 1);
  }
  return clusters.length > 0 ? clusters : null;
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
