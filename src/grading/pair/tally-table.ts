import { type ResultOf, toResult } from "../../base/result.js";
import { isPassFail } from "../../base/scale.js";
import { present } from "../../base/words.js";
import { listRatings } from "../read/ratings.js";
import { PICODOLLARS } from "../read/row.js";
import type { Pairing } from "./pairing.js";
import type { Cell } from "./tally.js";

/** Format 2 adds clusters and scales, and 3 the draw for labels and several ratings. A tally is written in the oldest format that holds it. */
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

/** What format 2 adds. Every line has it, so that the lines of several tallies can be put together. */
function listNewerColumns({ largestCluster, scale }: Cell): [string, string | number][] {
  return present<[string, string | number]>([
    largestCluster !== null && ["largest_cluster", largestCluster],
    !isPassFail(scale) && [scale.ordered ? "scale" : "labels", JSON.stringify(scale.labels)],
    scale.tolerance > 0 && ["tolerance", scale.tolerance],
  ]);
}

export function tallyTable({ tally, inputs, warnings }: Pairing): TallyResult {
  const hasDraw = tally.some(({ drawnForLabel }) => drawnForLabel);
  const hasRatings = tally.some(({ ratings }) => ratings !== null);
  const cells = tally.map((cell) => {
    const newer = listNewerColumns(cell);
    return Object.fromEntries([
      ...Object.entries(KEY_COLUMNS).map(([column, key]) => [column, cell[key]]),
      ...Object.entries(COST_COLUMNS).map(([column, key]) => [column, cell[key] && cell[key] / PICODOLLARS]),
      ...newer,
      ...(hasDraw ? [["drawn_for_label", cell.drawnForLabel]] : []),
      ...(hasRatings ? [["ratings", cell.ratings && JSON.stringify(listRatings(cell, cell.scale))]] : []),
      ["format_version", hasDraw || hasRatings ? 3 : newer.length > 0 ? 2 : 1],
    ]);
  });
  return toResult("tally", { cells, inputs, warnings });
}
