import { type Interval, type PairedCounts, sum } from "../stats/counts.js";
import { exactMcNemar } from "../stats/mcnemar.js";
import { stratifiedShare } from "../stats/stratified.js";
import type { Route } from "./route.js";
import type { Verdict } from "./row.js";
import { type Cell, canBeLabelled } from "./tally.js";

export interface Accuracy {
  /** The rows that this grader gave a verdict, which for a first pass may not be all. */
  readonly rows: number;
  /** Labelled rows that this grader gave a verdict. */
  readonly labelled: number;
  readonly right: number;
  /** Weighted by the categories' sizes. Null while one of them has no label. */
  readonly accuracy: number | null;
  readonly interval: Interval | null;
  /** Where only one of this grader and the reference is right, with the exact McNemar test. Unweighted. */
  readonly againstReference: { readonly better: number; readonly worse: number; readonly pValue: number } | null;
}

/** Each grader against the trusted labels: on comparable rows or, in a log alone, on graded ones. */
export interface Truth {
  readonly rows: number;
  readonly labelled: number;
  readonly first: Accuracy | null;
  readonly reference: Accuracy | null;
  readonly twoStage: Accuracy | null;
}

const GRADERS = ["first", "reference", "twoStage"] as const;
type Grader = (typeof GRADERS)[number];

type GraderTotals = Record<"rows" | "labelled" | "right" | "better" | "worse", number>;
export type TruthTotals = Record<Grader, GraderTotals> & { rows: number; labelled: number };

export function noTruthTotals(): TruthTotals {
  const none = (): GraderTotals => ({ rows: 0, labelled: 0, right: 0, better: 0, worse: 0 });
  return { rows: 0, labelled: 0, first: none(), reference: none(), twoStage: none() };
}

function addVerdict(totals: GraderTotals, verdict: Verdict | null, { truth, reference }: Cell, rows: number): void {
  if (verdict === null) return;
  totals.rows += rows;
  if (truth === null) return;
  totals.labelled += rows;
  if (verdict === truth) totals.right += rows;
  if (reference !== null && verdict !== reference) totals[verdict === truth ? "better" : "worse"] += rows;
}

export function addTruth(totals: TruthTotals, cell: Cell, route: Route, rows: number): void {
  if (!canBeLabelled(cell)) return;
  totals.rows += rows;
  if (cell.truth !== null) totals.labelled += rows;
  const secondStage = cell.decidedBy === "reference" ? cell.final : (cell.reference ?? cell.audit);
  addVerdict(totals.first, cell.first, cell, rows);
  addVerdict(totals.reference, cell.reference, cell, rows);
  addVerdict(totals.twoStage, route === "kept" ? cell.first : secondStage, cell, rows);
}

/** `strata` are the totals of the slice's categories. Null where none of its rows has a label. */
export function truthOf(strata: readonly TruthTotals[]): Truth | null {
  const labelled = sum(strata.map((stratum) => stratum.labelled));
  if (labelled === 0) return null;
  const rows = sum(strata.map((stratum) => stratum.rows));
  const total = (grader: Grader, key: keyof GraderTotals): number => sum(strata.map((stratum) => stratum[grader][key]));

  function accuracyOf(grader: Grader): Accuracy | null {
    // A log alone has no second verdict for the rows that a stricter cutoff would escalate.
    if (total(grader, "labelled") === 0 || (grader === "twoStage" && total(grader, "rows") < rows)) return null;
    const weighted = stratifiedShare(
      strata.map(({ [grader]: own }) => ({ size: own.rows, successes: own.right, trials: own.labelled })),
    );
    const [better, worse] = [total(grader, "better"), total(grader, "worse")];
    const discordant: Pick<PairedCounts, "lenient" | "strict"> = { lenient: better, strict: worse };
    return {
      rows: total(grader, "rows"),
      labelled: total(grader, "labelled"),
      right: total(grader, "right"),
      accuracy: weighted?.estimate ?? null,
      interval: weighted?.interval ?? null,
      againstReference:
        grader === "reference" || total("reference", "labelled") === 0
          ? null
          : { better, worse, pValue: exactMcNemar(discordant).pValue },
    };
  }
  const [first, reference, twoStage] = GRADERS.map(accuracyOf);
  return { rows, labelled, first: first ?? null, reference: reference ?? null, twoStage: twoStage ?? null };
}
