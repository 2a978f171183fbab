import { hash } from "node:crypto";
import { InputError } from "../input-error.js";
import { quote } from "../words.js";
import { baselineBillOf, billsOf } from "./bills.js";
import type { Row, Verdict } from "./row.js";
import { rowAt } from "./row-table.js";
import { rowById, type SettledRun } from "./run.js";
import { type Cell, type FunnelStep, isCheckable } from "./tally.js";

export interface Runs {
  readonly reference?: SettledRun | undefined;
  readonly candidate: SettledRun;
  readonly repeat?: SettledRun | undefined;
  readonly questions: readonly SettledRun[];
  readonly commandLine?: string | null;
}

/** One question across all inputs: a cell of one row, and the rows that it came from. */
export interface Pair {
  readonly id: string;
  readonly cell: Cell;
  readonly cluster: string | null;
  readonly candidate: Row | undefined;
  readonly reference: Row | undefined;
  /** A side table labels this id, but for another answer. */
  readonly labelIsStale: boolean;
}

/** A random but repeatable order on ids, which knows nothing of verdicts or of the file's order. */
export function drawOf(id: string, salt: string): string {
  return hash("sha256", JSON.stringify([salt, id]));
}

/** Tells whether two runs' graders saw the same text. A field that either run lacks cannot differ. */
function sameText(left: SettledRun | undefined, right: SettledRun | undefined): (a: Row, b: Row) => boolean {
  const bothHave = (field: string): boolean => [left, right].every((run) => run && field in run.input.fields);
  const [answers, contexts] = [bothHave("answer"), bothHave("context")];
  return (a, b) => (!answers || a.answerHash === b.answerHash) && (!contexts || a.contextHash === b.contextHash);
}

function visitPairs(runs: Runs, isIndependent: (id: string, cluster: string) => boolean, visit: Visitor): void {
  const sameAsCandidate = sameText(runs.reference, runs.candidate);
  const sameAsRepeat = sameText(runs.reference, runs.repeat);

  function stepOf(reference: Row | undefined, candidate: Row | undefined): FunnelStep {
    if (!candidate) return "onlyReference";
    if (!reference) return runs.reference ? "onlyCandidate" : "unpaired";
    if (reference.verdict === null || candidate.verdict === null) return "ungraded";
    return sameAsCandidate(reference, candidate) ? "comparable" : "answerChanged";
  }

  function pairOf(id: string, reference: Row | undefined, candidate: Row | undefined): Pair {
    const step = stepOf(reference, candidate);
    let category = candidate?.category ?? reference?.category ?? null;
    let cluster = candidate?.cluster ?? reference?.cluster ?? null;
    let truth: Verdict | null = candidate?.truth ?? (step === "comparable" ? (reference?.truth ?? null) : null);
    let labelIsStale = false;
    for (const table of runs.questions) {
      const question = rowById(table, id);
      if (!question) continue;
      category ??= question.category;
      cluster ??= question.cluster;
      if (question.truth === null || !candidate) continue;
      if (question.answerHash !== null && question.category !== null && question.category !== category) {
        throw new InputError(
          `${table.input.name} drew ${quote(id)} from the category ${quote(question.category)}, but here it is in ${quote(category)}. ` +
            "Labels are weighted by the categories that they were drawn from: read the runs with those.",
        );
      }
      // A sheet marks an empty answer with a hash of zero.
      if (question.answerHash === null || question.answerHash === (candidate.answerHash ?? 0)) truth ??= question.truth;
      else labelIsStale = true;
    }
    const repeat = rowById(runs.repeat, id);
    const { firstBill, referenceBill, combinedBill } = billsOf(candidate);
    const cell: Cell = {
      category,
      probability: candidate?.probability ?? null,
      step,
      decidedBy: candidate?.decidedBy ?? null,
      first: candidate?.firstVerdict ?? null,
      final: candidate?.verdict ?? null,
      reference: reference?.verdict ?? null,
      repeat:
        reference && repeat && repeat.decidedBy !== "first" && sameAsRepeat(reference, repeat) ? repeat.verdict : null,
      audit: candidate?.auditVerdict ?? null,
      auditRate: candidate && candidate.decidedBy !== "reference" ? candidate.auditRate : null,
      truth,
      independent: cluster === null || isIndependent(id, cluster),
      rows: 1,
      firstBill,
      referenceBill,
      combinedBill,
      baselineBill: candidate ? baselineBillOf(reference) : null,
    };
    return { id, cell, cluster, candidate, reference, labelIsStale };
  }

  const joined = new Uint8Array(runs.reference?.table.ids.length ?? 0);
  runs.candidate.indexOf.forEach((index, id) => {
    const match = runs.reference?.indexOf.get(id);
    if (match !== undefined) joined[match] = 1;
    const reference = runs.reference && match !== undefined ? rowAt(runs.reference.table, match) : undefined;
    visit(pairOf(id, reference, rowAt(runs.candidate.table, index)));
  });
  runs.reference?.indexOf.forEach((index, id) => {
    if (!joined[index]) visit(pairOf(id, rowById(runs.reference, id), undefined));
  });
}

type Visitor = (pair: Pair) => void;

/**
 * Visits every question of either run once. Of a cluster's checkable rows, the one with the smallest draw stands for
 * it: the first would not do, since files often list a cluster's rows in a meaningful order.
 */
export function forEachPair(runs: Runs, visit: Visitor): void {
  const chosen = new Map<string, { id: string; draw: string }>();
  if ([runs.reference, runs.candidate, ...runs.questions].some((run) => run && "cluster" in run.input.fields)) {
    visitPairs(
      runs,
      () => true,
      ({ id, cell, cluster }) => {
        if (cluster === null || !isCheckable(cell)) return;
        const draw = drawOf(id, "");
        const best = chosen.get(cluster);
        if (!best || draw < best.draw) chosen.set(cluster, { id, draw });
      },
    );
  }
  visitPairs(runs, (id, cluster) => chosen.get(cluster)?.id === id, visit);
}
