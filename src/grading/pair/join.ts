import { InputError } from "../../base/input-error.js";
import type { Label } from "../../base/scale.js";
import { quote } from "../../base/words.js";
import { nameRowsOf } from "../../harnesses/text-ids.js";
import { idAt } from "../read/id-list.js";
import type { Role } from "../read/options.js";
import { findTruth, listRatings, packRatings } from "../read/ratings.js";
import type { Row } from "../read/row.js";
import { gathered, type RowTable, rowAt } from "../read/row-table.js";
import { matchIn, matchingRow, type SettledRun } from "../read/run.js";
import { findBaselineBill, splitBills } from "./bills.js";
import { ClusterDraw } from "./cluster-draw.js";
import { type Cell, type FunnelStep, isCheckable } from "./tally.js";

export interface Runs {
  readonly reference?: SettledRun | undefined;
  readonly candidate: SettledRun;
  readonly repeat?: SettledRun | undefined;
  readonly questions: readonly SettledRun[];
  readonly commandLine?: string | null;
  /** An encoding that was given with no side, and so applied to every file. */
  readonly sharedEncoding?: string | undefined;
  /** The user says that every label was drawn at random. */
  readonly randomLabels?: boolean | undefined;
  /** Results may hold the rows' own text. */
  readonly answers?: boolean | undefined;
}

export function sortByRole(runs: readonly SettledRun[]): Runs {
  const settled = (role: Role): SettledRun[] => runs.filter((run) => run.input.role === role);
  return {
    reference: settled("reference")[0],
    candidate: settled("candidate")[0] as SettledRun,
    repeat: settled("repeat")[0],
    questions: settled("questions"),
  };
}

/** One question across all inputs: a cell of one row, and the rows that it came from. */
export interface Pair {
  /** Where its id is. Most pairs never need it as text. */
  readonly table: RowTable;
  readonly index: number;
  readonly cell: Cell;
  readonly cluster: string | null;
  readonly candidate: Row | undefined;
  readonly reference: Row | undefined;
  readonly referenceIndex: number;
  /** A side table labels this id, but for another answer. */
  readonly labelIsStale: boolean;
  /** A side table gives it another label than the run does. */
  readonly labelIsOverruled: boolean;
  /** The reference has this id too, but for another question. */
  readonly isOtherQuestion: boolean;
}

/** An id as results and messages show it. */
export function nameRows({ reference, candidate, repeat, answers }: Runs): (id: string) => string {
  return nameRowsOf(answers ? [] : [reference, candidate, repeat].flatMap((run) => run?.input ?? []));
}

/** The id that rows are joined and drawn by. It may be a test's own text, so show it only through `nameRows`. */
export function idOf({ table, index }: Pick<Pair, "table" | "index">): string {
  return idAt(table.ids, index);
}

/** Each harness records a question in its own way, so only like compares with like. */
function askOtherQuestions(left: SettledRun | undefined, right: SettledRun | undefined, a: Row, b: Row): boolean {
  return (
    a.questionHash !== b.questionHash &&
    a.questionHash !== null &&
    b.questionHash !== null &&
    left?.harness === right?.harness
  );
}

/** Tells whether two runs' graders saw the same text. A field that either run lacks cannot differ. */
export function sameText(left: SettledRun | undefined, right: SettledRun | undefined): (a: Row, b: Row) => boolean {
  const bothHave = (field: string): boolean => [left, right].every((run) => run && field in run.input.fields);
  const [answers, contexts] = [bothHave("answer"), bothHave("context")];
  return (a, b) =>
    (!answers || a.answerHash === b.answerHash) &&
    (!contexts || a.contextHash === b.contextHash) &&
    !askOtherQuestions(left, right, a, b);
}

function namedCluster(run: SettledRun | undefined, row: Row | undefined): string | null {
  return run?.clustersAreRepeats ? null : (row?.cluster ?? null);
}

function mayShareClusters({ clustersAreRepeats, table }: SettledRun): boolean {
  const clusters = table.cluster.texts.length;
  return clusters > 0 && !(clustersAreRepeats && clusters === table.ids.count);
}

function isLabelled(row: Row | undefined): boolean {
  return row !== undefined && (row.truth ?? row.ratings) !== null;
}

/** Visits every question of either run once. Its cell knows nothing of clusters. */
export function visitPairs(runs: Runs, visit: Visitor): void {
  const { scale } = runs.candidate.table;
  const sameAsCandidate = sameText(runs.reference, runs.candidate);
  const sameAsRepeat = sameText(runs.reference, runs.repeat);

  function findStep(reference: Row | undefined, candidate: Row | undefined): FunnelStep {
    if (!candidate) return "onlyReference";
    if (!reference) return runs.reference ? "onlyCandidate" : "unpaired";
    if (reference.verdict === null || candidate.verdict === null) return "ungraded";
    return sameAsCandidate(reference, candidate) ? "comparable" : "answerChanged";
  }

  function buildPair(
    table: RowTable,
    index: number,
    referenceIndex: number,
    reference?: Row,
    candidate?: Row,
    isOtherQuestion = false,
  ): Pair {
    const step = findStep(reference, candidate);
    let category = candidate?.category ?? reference?.category ?? null;
    let cluster = namedCluster(runs.candidate, candidate) ?? namedCluster(runs.reference, reference);
    let system = candidate?.system ?? reference?.system ?? null;
    const labelled = isLabelled(candidate)
      ? candidate
      : step === "comparable" && isLabelled(reference)
        ? reference
        : undefined;
    const given: Label[] = [];
    let [labelIsStale, drawnForLabel] = [false, false];
    for (const side of runs.questions) {
      const question = matchingRow(side, table, index);
      if (!question) continue;
      category ??= question.category;
      cluster ??= namedCluster(side, question);
      system ??= question.system;
      // Only a sheet has hashes. Its row was drawn even if it is blank, or labels another answer.
      drawnForLabel ||= question.answerHash !== null && (side.seal?.isIntact !== false || runs.randomLabels === true);
      if (!isLabelled(question) || !candidate) continue;
      if (question.answerHash !== null && question.category !== null && question.category !== category) {
        throw new InputError(
          `${side.input.name} drew ${quote(nameRows(runs)(idOf({ table, index })))} from the category ${quote(question.category)}, but here it is in ${quote(category)}. ` +
            "Labels are weighted by the categories that they were drawn from: read the runs with those.",
        );
      }
      // A sheet marks an empty answer with a hash of zero.
      if (question.answerHash === null || question.answerHash === (candidate.answerHash ?? 0))
        given.push(...listRatings(question, scale));
      else labelIsStale = true;
    }
    cluster ??= candidate?.cluster ?? reference?.cluster ?? null;
    // A run's own labels are often a copy of a side table's, so they are no further rater.
    const truth = labelled ? labelled.truth : given.length > 0 ? findTruth(given) : null;
    const labelIsOverruled = labelled !== undefined && given.some((label) => label !== truth);
    const repeat = matchingRow(runs.repeat, table, index);
    const { firstBill, referenceBill, combinedBill } = splitBills(candidate);
    const cell: Cell = {
      scale,
      category,
      system,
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
      ratings: labelled ? labelled.ratings : packRatings(given, scale),
      drawnForLabel,
      independent: true,
      largestCluster: null,
      rows: (candidate ?? reference)?.rows ?? 1,
      clusters: null,
      firstBill,
      referenceBill,
      combinedBill,
      baselineBill: candidate ? findBaselineBill(reference) : null,
    };
    return {
      table,
      index,
      cell,
      cluster,
      candidate,
      reference,
      referenceIndex,
      labelIsStale,
      labelIsOverruled,
      isOtherQuestion,
    };
  }

  const [own, trusted] = [runs.candidate, runs.reference];
  const matches = new Int32Array(own.table.ids.count);
  for (let index = 0; index < matches.length; index += 1) matches[index] = matchIn(trusted, own.table, index);
  const aligned = trusted && gathered(trusted.table, matches);
  const isDone = trusted?.isSuperseded.slice() ?? new Uint8Array(0);
  for (let index = 0; index < own.table.ids.count; index += 1) {
    if (own.isSuperseded[index]) continue;
    const match = matches[index] as number;
    const reference = aligned && match >= 0 ? rowAt(aligned, index) : undefined;
    const candidate = rowAt(own.table, index);
    const isOtherQuestion = reference !== undefined && askOtherQuestions(trusted, own, reference, candidate);
    if (match >= 0 && !isOtherQuestion) isDone[match] = 1;
    visit(buildPair(own.table, index, match, isOtherQuestion ? undefined : reference, candidate, isOtherQuestion));
  }
  for (let index = 0; trusted && index < isDone.length; index += 1) {
    if (!isDone[index]) visit(buildPair(trusted.table, index, index, rowAt(trusted.table, index), undefined));
  }
}

type Visitor = (pair: Pair) => void;

/** Visits every question of either run once. Where clusters repeat, that takes a first pass to size and draw them. */
export function forEachPair(runs: Runs, visit: Visitor): void {
  const draw = new ClusterDraw();
  const [seen, shared] = [new Set<string>(), new Set<string>()];
  if ([runs.reference, runs.candidate, ...runs.questions].some((run) => run && mayShareClusters(run))) {
    visitPairs(runs, (pair) => {
      const { cell, cluster, candidate } = pair;
      if (cluster === null || !candidate) return;
      (seen.has(cluster) ? shared : seen).add(cluster);
      if (isCheckable(cell)) draw.add(idOf(pair), cluster);
    });
  }
  function visitInCluster(pair: Pair): void {
    const { cell, cluster } = pair;
    const independent = isCheckable(cell) && draw.takes(idOf(pair), cluster);
    const clusters = cluster !== null && shared.has(cluster) ? new Map([[cluster, 1]]) : null;
    visit({ ...pair, cell: { ...cell, independent, largestCluster: draw.largest, clusters } });
  }
  visitPairs(runs, shared.size > 0 ? visitInCluster : visit);
}
