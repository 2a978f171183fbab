import type { RowAmounts } from "../read/row.js";
import { amountsAt } from "../read/row-table.js";
import type { SettledRun } from "../read/run.js";
import { findBaselineBill, splitBills } from "./bills.js";
import { pairKindAt, type Questions } from "./join.js";
import type { PairKind } from "./pair-kind.js";
import type { Cell } from "./tally.js";
import type { Amounts } from "./tally-builder.js";

/** Is told of some rows of one question: what each run records of them. */
export type AmountsTaker = (at: number, candidate: RowAmounts, reference: RowAmounts) => void;

/** Goes through all rows. An engine has its own, since there one question stands for many rows. */
export type AmountsFeed = (questions: Questions, take: AmountsTaker) => void;

const NO_ROW: RowAmounts = { rows: 0, probability: null, cost: null, firstCost: null, referenceCost: null };

export function amountsIn(run: SettledRun | undefined, index: number): RowAmounts {
  return run && index >= 0 ? amountsAt(run.table, index) : NO_ROW;
}

export const feedEachQuestion: AmountsFeed = ({ runs, count, candidateRow, referenceRow }, take) => {
  for (let at = 0; at < count; at += 1)
    take(
      at,
      amountsIn(runs.candidate, candidateRow[at] as number),
      amountsIn(runs.reference, referenceRow[at] as number),
    );
};

/** `cluster` is −1 for none. */
export function toAmounts(kind: PairKind, candidate: RowAmounts, reference: RowAmounts, cluster: number): Amounts {
  const { firstBill, referenceBill, combinedBill } = splitBills(kind.candidate, candidate);
  return {
    probability: candidate.probability,
    rows: candidate.rows || reference.rows,
    clusters: cluster < 0 ? null : [cluster, 1],
    firstBill,
    referenceBill,
    combinedBill,
    baselineBill: kind.candidate ? findBaselineBill(kind.reference, reference) : null,
  };
}

/** One question's own cell, which knows nothing of clusters. */
export function cellAt(questions: Questions, at: number): Cell {
  const { runs, candidateRow, referenceRow } = questions;
  const [own, trusted] = [
    amountsIn(runs.candidate, candidateRow[at] as number),
    amountsIn(runs.reference, referenceRow[at] as number),
  ];
  const kind = pairKindAt(questions, at);
  return { ...kind.cell, ...toAmounts(kind, own, trusted, -1) };
}
