import type { Cutoff } from "../../../base/cutoff.js";
import { type Message, say } from "../../../base/message.js";
import type { BySlice } from "../../../base/options.js";
import { quote } from "../../../base/words.js";
import type { BarHistory } from "../../bar/judged-run.js";
import type { SliceFigures } from "../../measure/comparison.js";
import type { CutoffMap } from "../../measure/route.js";
import type { CompareOptions } from "../../measure/slices.js";
import type { Pairing } from "../../pair/pairing.js";
import type { Cell } from "../../pair/tally.js";

/** One of a study's comparisons, read and ready. */
export interface StudyPart {
  readonly name: string;
  readonly pairing: Pairing;
  /** By id, for the tests across comparisons, which a tally cannot support. */
  readonly questions: ReadonlyMap<string, { readonly cell: Cell; readonly clusterHash: number | null }>;
  readonly options: CompareOptions;
  readonly alsoAt: readonly BySlice<Cutoff>[];
  readonly barHistory: BarHistory | null;
  readonly recut: BySlice<Cutoff> | undefined;
}

/** A line of the results table. */
export interface StudyRow extends SliceFigures {
  readonly comparison: string;
  /** A category or a group; null for all rows. */
  readonly slice: string | null;
}

/** A line of the results table, with what it takes to find its rows again. */
export interface Line {
  readonly part: StudyPart;
  readonly row: StudyRow;
  /** Of the slice's categories. */
  readonly cutoffs: CutoffMap;
}

/** A study's warning says which comparison it is of. */
export function inComparison(name: string, warning: Message): Message {
  return say`Comparison ${quote(name)}: ${warning}`;
}

/** The comparison that a reader looks at first: the last that is reviewed, or else the last. */
export function chooseLead<Part extends { readonly review: unknown }>(comparisons: readonly Part[]): Part {
  return (comparisons.findLast(({ review }) => review) ?? comparisons.at(-1)) as Part;
}
