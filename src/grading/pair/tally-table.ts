import { type ResultOf, toResult } from "../../base/result.js";
import { isPassFail } from "../../base/scale.js";
import { PICODOLLARS } from "../read/row.js";
import type { Pairing } from "./pairing.js";
import { type Cell, scaleOf } from "./tally.js";

/** Format 2 adds clusters and scales, and 3 the draw for labels. */
export const TALLY_VERSION = 3;

/** A stored tally's columns, named as a run's fields are and clear of SQL's reserved words. */
export const KEY_COLUMNS = {
  category: "category",
  probability: "probability",
  step: "step",
  decided_by: "decidedBy",
  first_verdict: "first",
  verdict: "final",
  reference_verdict: "reference",
  repeat_verdict: "repeat",
  audit_verdict: "audit",
  audit_rate: "auditRate",
  truth: "truth",
  independent: "independent",
  row_count: "rows",
} as const satisfies Record<string, keyof Cell>;

/** Sums of dollars. */
export const COST_COLUMNS = {
  first_cost: "firstBill",
  reference_cost: "referenceBill",
  combined_cost: "combinedBill",
  baseline_cost: "baselineBill",
} as const satisfies Record<string, keyof Cell>;

export interface TallyResult extends ResultOf<"tally"> {
  readonly cells: readonly Readonly<Record<string, string | number | boolean | null>>[];
}

/** Every line has every column, so that the lines of several tallies can be put together. */
export function tallyTable({ tally, inputs, warnings }: Pairing): TallyResult {
  const scale = scaleOf(tally);
  const verdicts = isPassFail(scale) ? null : JSON.stringify(scale.labels);
  const cells = tally.map((cell) => ({
    ...Object.fromEntries([
      ...Object.entries(KEY_COLUMNS).map(([column, key]) => [column, cell[key]]),
      ...Object.entries(COST_COLUMNS).map(([column, key]) => [column, cell[key] && cell[key] / PICODOLLARS]),
    ]),
    largest_cluster: cell.largestCluster,
    scale: scale.ordered ? verdicts : null,
    labels: scale.ordered ? null : verdicts,
    tolerance: scale.tolerance || null,
    drawn_for_label: cell.drawnForLabel,
    format_version: TALLY_VERSION,
  }));
  return toResult("tally", { cells, inputs, warnings });
}
