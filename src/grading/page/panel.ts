import type { Cutoff } from "../../base/cutoff.js";
import type { Message } from "../../base/message.js";
import type { BySlice } from "../../base/options.js";
import type { Scale } from "../../base/scale.js";
import type { Answer } from "../../report/answer.js";
import type { Section } from "../../report/blocks.js";
import type { RowsByCluster } from "../../stats/cluster-sums.js";
import type { Bar } from "../bar/bar.js";
import type { BarStanding } from "../bar/judged-run.js";
import type { Limits } from "../commands/choose/limits.js";
import type { Comparison, SweepPoint } from "../measure/comparison.js";
import type { CompareOptions } from "../measure/slices.js";
import type { Disagreement } from "../pair/disagreements.js";
import type { Pairing } from "../pair/pairing.js";
import { type Cell, scaleOf, type Tally } from "../pair/tally.js";
import { mergeCells } from "../pair/tally-builder.js";

/** A slider, and the slice that it sets. */
export interface Control {
  /** A group, a category, or `*` for all rows. */
  readonly name: string;
  readonly members: readonly string[];
  /** The loosest cutoff that its rows allow. */
  readonly lowest: number;
  /** Whether the page opens with it. The reader may add any other. */
  readonly isShown: boolean;
}

/** Where a page has no room for whole answers, each is cut to this many characters. */
export const LONGEST_ANSWER = 400;

/** Everything that a page needs to re-cut one comparison. It is plain JSON. */
export interface Panel extends Pick<Pairing, "source" | "superseded" | "mismatchedLabels"> {
  readonly name: string;
  /** Its place among the result's comparisons or graders, from 0. */
  readonly position: number;
  readonly tally: PackedTally;
  readonly disagreements: readonly Disagreement[];
  readonly hasCutAnswers: boolean;
  /** With the cutoffs at which the report opens. */
  readonly options: CompareOptions;
  /** What a reader should know of those cutoffs. */
  readonly remark: string;
  /** What a review or a proof concluded at those cutoffs, where the report's own answer is about another panel. */
  readonly answer: Answer | null;
  readonly bar: { readonly content: Bar; readonly standing: BarStanding } | null;
  /** The cutoffs that a slider stops at, ascending. */
  readonly stops: readonly number[];
  /** False where the tally was snapped to the stops, and is exact only at them. */
  readonly isExactEverywhere: boolean;
  readonly controls: readonly Control[];
  /** `recut compare` with all but the cutoffs. Null where an input was not a file. */
  readonly command: string | null;
}

export interface PageData {
  readonly layout: "sweep" | "study" | "choose";
  readonly panels: readonly Panel[];
  readonly lead: number;
  /** The report's opening, which stands while the lead is at its own cutoffs. */
  readonly opening: readonly Section[];
  /** What a review, a proof or a choice concluded, kept at hand after a move. Null where the opening only describes. */
  readonly ownAnswer: Section | null;
  /** The limits of a choice. */
  readonly limits: Limits | null;
  /** The lines of a sweep's table of cutoffs. */
  readonly points: readonly SweepPoint[] | null;
}

/** One comparison at the reader's cutoffs. */
export interface Cut {
  readonly setting: BySlice<Cutoff> | undefined;
  readonly cutoffs: ReadonlyMap<string, Cutoff | null>;
  readonly comparison: Comparison;
  /** Those that come from the tally, and so may depend on the cutoffs. */
  readonly warnings: readonly Message[];
  readonly isMoved: boolean;
}

/** What a reader has changed, by control. */
export type Changes = Readonly<Record<string, Cutoff>>;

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
  const indexIn = <Key>(map: Map<Key, number>, key: Key): number => map.get(key) ?? map.set(key, map.size).size - 1;
  const cells = tally.map((cell) => {
    const kind = Object.entries(cell).filter(
      ([key]) => !["scale", "category", "clusters"].includes(key) && !COUNTS.some((name) => name === key),
    );
    const counts = COUNTS.map((key) => cell[key]);
    const used = counts.slice(0, counts.findLastIndex((value) => value !== null) + 1);
    return [indexIn(categories, cell.category), indexIn(kinds, JSON.stringify(Object.fromEntries(kind))), ...used];
  });
  const names = new Map<string, number>();
  const clusters = tally.map((cell) =>
    [...(cell.clusters ?? [])].flatMap(([name, rows]) => [indexIn(names, name), rows]),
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
