import type { Bar } from "../decisions/bar.js";
import type { Cutoff } from "../grading/cutoff.js";
import type { Disagreement } from "../grading/disagreements.js";
import type { CompareOptions } from "../grading/settings.js";
import type { Cell, Tally } from "../grading/tally.js";
import { tallyOf } from "../grading/tally-builder.js";

/** A slider, and the slice that it sets. */
export interface Control {
  /** A group, a category, or `*` for all rows. */
  readonly name: string;
  readonly members: readonly string[];
  /** The loosest cutoff that its rows allow. */
  readonly lowest: number;
}

/** Everything that a page needs to re-cut one comparison. It is plain JSON. */
export interface Panel {
  readonly name: string;
  readonly tally: PackedTally;
  readonly superseded: number | null;
  readonly mismatchedLabels: number | null;
  readonly disagreements: readonly Disagreement[];
  /** With the cutoffs at which the report opens. */
  readonly options: CompareOptions;
  /** What a reader should know of those cutoffs. */
  readonly opening: string;
  readonly bar: { readonly content: Bar; readonly isRegistered: boolean } | null;
  /** The cutoffs that a slider stops at, ascending. */
  readonly stops: readonly number[];
  /** False where the tally was snapped to the stops, and is exact only at them. */
  readonly isExactEverywhere: boolean;
  readonly controls: readonly Control[];
  /** `recut compare` with all but the cutoffs. Null where an input was not a file. */
  readonly command: string | null;
}

export interface PageData {
  readonly layout: "sweep" | "study";
  readonly panels: readonly Panel[];
  readonly lead: number;
  /** Whether the summary is the report's headline, with no certificate or review above it. */
  readonly isHeadline: boolean;
}

/** What a reader has changed, by control. */
export type Changes = Readonly<Record<string, Cutoff>>;

const COUNTS = ["probability", "rows", "firstBill", "referenceBill", "combinedBill", "baselineBill"] as const;

/** Cells that differ only in their counts share one description, which takes a tenth of the room. */
export interface PackedTally {
  readonly categories: readonly (string | null)[];
  readonly kinds: readonly object[];
  readonly cells: readonly (readonly (number | null)[])[];
}

export function packTally(tally: Tally): PackedTally {
  const [categories, kinds] = [new Map<string | null, number>(), new Map<string, number>()];
  const indexIn = <Key>(map: Map<Key, number>, key: Key): number => map.get(key) ?? map.set(key, map.size).size - 1;
  const cells = tally.map((cell) => {
    const kind = Object.entries(cell).filter(([key]) => key !== "category" && !COUNTS.some((name) => name === key));
    const counts = COUNTS.map((key) => cell[key]);
    const used = counts.slice(0, counts.findLastIndex((value) => value !== null) + 1);
    return [indexIn(categories, cell.category), indexIn(kinds, JSON.stringify(Object.fromEntries(kind))), ...used];
  });
  return { categories: [...categories.keys()], kinds: [...kinds.keys()].map((kind) => JSON.parse(kind)), cells };
}

export function unpackTally({ categories, kinds, cells }: PackedTally): Tally {
  return tallyOf(
    cells.map(([category, kind, ...counts]) => {
      const numbers = COUNTS.map((key, index) => [key, counts[index] ?? null]);
      return Object.fromEntries([
        ["category", categories[category ?? 0]],
        ...Object.entries(kinds[kind ?? 0] ?? {}),
        ...numbers,
      ]) as Cell;
    }),
  );
}
