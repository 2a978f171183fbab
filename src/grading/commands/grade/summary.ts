import { sortedGroups } from "../../../base/group-by.js";
import type { Message } from "../../../base/message.js";
import { type OrNull, pick } from "../../../base/objects.js";
import { type ResultOf, toResult } from "../../../base/result.js";
import type { Direction, Label, Scale } from "../../../base/scale.js";
import type { Stage } from "../../../base/verdict.js";
import { nameRowsOf } from "../../../harnesses/text-ids.js";
import type { Seed } from "../../../runtime/policy.js";
import type { Interval } from "../../../stats/counts.js";
import { estimateLostPasses } from "../../../stats/run-checks.js";
import { MOST_LOST } from "../../measure/cautions.js";
import type { Cost } from "../../measure/figures.js";
import { categoryOf } from "../../read/row.js";
import type { SettledRun } from "../../read/run.js";
import { VerdictCounter, type VerdictCounts } from "../../read/verdict-counts.js";
import type { Pause } from "./caller.js";
import { priceRun } from "./costs.js";
import { type Fate, findDiscord, hasCheapVerdict, isWaiting, type JudgedRow } from "./judged-row.js";
import { finalVerdict } from "./log-lines.js";
import { levelOf, type Method, type Proof, type Routing } from "./methods.js";
import type { GradeOptions } from "./options.js";
import { type Order, traceOrder } from "./order.js";

/** Where some rows went, and what the checks among those that the cheap judge could keep found. */
export interface GradeCounts {
  readonly rows: number;
  readonly kept: number;
  readonly checked: number;
  readonly differing: number;
  readonly sent: number;
  readonly ungraded: number;
  /** Sent since the cheap judge's call failed. */
  readonly withoutCheapVerdict: number;
}

/** A check that did not give the cheap verdict. */
export interface FoundRow {
  readonly id: string;
  readonly category: string | null;
  readonly probability: number;
  readonly first: Label;
  /** Null where the trusted judge's call failed for good. */
  readonly reference: Label | null;
  readonly direction: Direction | "failed";
}

/** The figures that are known once every row's fate is. */
interface Settled {
  /** The rows on which the cheap verdict stands unchecked, and their share of all. */
  readonly kept: number;
  readonly coverage: number;
  readonly overall: GradeCounts;
  readonly categories: readonly (GradeCounts & { readonly category: string })[];
  /** The checks that disagreed or failed, surest first: under a limit, those up to the stop. */
  readonly found: readonly FoundRow[];
}

/** The figures of a finished run. */
interface Finished {
  readonly verdicts: VerdictCounts;
  readonly cost: Cost;
  /** For pass/fail under a limit: the pass rate as graded, and the one that the trusted judge alone would give. */
  readonly score: { readonly recorded: number; readonly estimate: number; readonly interval: Interval };
  /** In a replay: the kept verdicts that do differ from the trusted judge's. */
  readonly keptDiffering: number;
}

export interface GradeResult
  extends ResultOf<"grade", { readonly order: Order | null }>,
    OrNull<Proof & Settled & Finished> {
  /** `graded` is a finished run under a bar or by one judge, which proves nothing by itself. */
  readonly outcome: "proved" | "graded" | "waiting";
  readonly instrument: string;
  /** The judge that graded everything, if one did. */
  readonly only: Stage | null;
  readonly scale: Scale;
  readonly rows: number;
  readonly seed: Seed | null;
  /** The trusted judge's rows, in each round that is known. */
  readonly rounds: readonly { readonly rows: number }[];
  /** The calls that the present round still needs. */
  readonly missing: number;
  readonly stop: { readonly id: string; readonly probability: number } | null;
  /** Those made this time. */
  readonly calls: Readonly<Record<Stage, number>>;
  readonly pause: Pause | null;
  /** The files that were written. */
  readonly log: string | null;
  readonly ask: string | null;
}

/** A run, as far as it has come. */
export interface Grading {
  readonly run: SettledRun;
  readonly rows: readonly JudgedRow[];
  readonly method: Method;
  readonly routing: Routing;
  readonly prices: GradeOptions["prices"];
}

function countFates(rows: readonly JudgedRow[], { method, run }: Grading): GradeCounts {
  const counts = { rows: rows.length, kept: 0, checked: 0, differing: 0, sent: 0, ungraded: 0, withoutCheapVerdict: 0 };
  for (const row of rows) {
    counts[row.fate as Fate] += 1;
    if (row.fate === "sent" && row.first && !hasCheapVerdict(row)) counts.withoutCheapVerdict += 1;
    if (row.fate === "checked" && row.reference?.verdict && findDiscord(run.table.scale, row)) counts.differing += 1;
    if (finalVerdict(row, method) === null && (row.fate === "kept" || !isWaiting(row))) counts.ungraded += 1;
  }
  return counts;
}

function countSettled(grading: Grading): Settled {
  const { rows, run, routing, method } = grading;
  const [{ scale }, nameRow, overall] = [run.table, nameRowsOf([run.input]), countFates(rows, grading)];
  const audits = rows.filter((row) => row.fate === "checked" && !isWaiting(row) && findDiscord(scale, row));
  const found = method.proof ? routing.found : audits.sort((a, b) => levelOf(b) - levelOf(a));
  const byCategory = "category" in run.input.fields ? sortedGroups(rows, categoryOf) : [];
  return {
    kept: overall.kept,
    coverage: overall.kept / rows.length,
    overall,
    categories: byCategory.map(([category, own]) => ({ category, ...countFates(own, grading) })),
    found: found.map((row) => ({
      id: nameRow(row.id),
      category: row.category,
      probability: row.first?.probability as number,
      first: row.first?.verdict as Label,
      reference: row.reference?.verdict ?? null,
      direction: findDiscord(scale, row) as FoundRow["direction"],
    })),
  };
}

export function countFound(found: readonly FoundRow[], direction: FoundRow["direction"]): number {
  return found.filter((row) => row.direction === direction).length;
}

function estimateScore(
  { rows, method }: Grading,
  { passed, failed }: VerdictCounts,
  found: readonly FoundRow[],
): Finished["score"] | null {
  if (!method.proof || passed === null || failed === null || passed + failed === 0) return null;
  const errors = { lenient: countFound(found, "lenient"), strict: countFound(found, "strict") };
  const { estimate, interval } = estimateLostPasses(errors, method.proof.rate);
  // Only the verdicts that were kept can be wrong.
  const countKept = (verdict: Label): number =>
    rows.filter(({ fate, first }) => fate === "kept" && first?.verdict === verdict).length;
  const [fewest, most] = [-countKept("pass"), countKept("fail")];
  const toRate = (lost: number): number => (passed + Math.min(most, Math.max(fewest, lost))) / (passed + failed);
  return { recorded: toRate(0), estimate: toRate(estimate), interval: [toRate(interval[0]), toRate(interval[1])] };
}

function measureFinished(grading: Grading, { found, kept }: Settled): OrNull<Finished> {
  const { rows, method, prices } = grading;
  const { scale } = grading.run.table;
  const counter = new VerdictCounter(scale);
  for (const row of rows) counter.add({ verdict: finalVerdict(row, method) });
  const differs = (row: JudgedRow): boolean =>
    row.fate === "kept" && ![null, "failed"].includes(findDiscord(scale, row));
  // A trusted judge fails on a few rows even in a whole run.
  const known = rows.filter(({ fate, reference }) => fate === "kept" && reference?.verdict).length;
  const isReplay = known > 0 && known >= (1 - MOST_LOST) * kept;
  return {
    verdicts: counter.counts,
    cost: priceRun(rows, scale, prices),
    score: estimateScore(grading, counter.counts, found),
    keptDiffering: isReplay ? rows.filter(differs).length : null,
  };
}

const NO_PROOF = { maxFlipped: null, delta: null, budget: null, stopAfter: null };
const UNSETTLED = { kept: null, coverage: null, overall: null, categories: null, found: null };
const UNFINISHED_FIGURES = { verdicts: null, cost: null, score: null, keptDiffering: null };

type Progress = Pick<GradeResult, "missing" | "calls" | "pause" | "log" | "ask" | "inputs"> & {
  readonly warnings: readonly Message[];
};

export function summarise(grading: Grading, progress: Progress): GradeResult {
  const { run, rows, method, routing } = grading;
  const { proof, seed, instrument, only } = method;
  const { scale } = run.table;
  const isRouted = routing.rounds.length === (proof ? 2 : 1);
  const settled = isRouted ? countSettled(grading) : null;
  const finished = settled && progress.missing === 0 ? measureFinished(grading, settled) : null;
  const stop = routing.stop && settled?.found.at(-1);
  return toResult(
    "grade",
    {
      outcome: !finished ? "waiting" : proof ? "proved" : "graded",
      instrument,
      only: only ?? null,
      scale,
      rows: rows.length,
      ...(proof ?? NO_PROOF),
      rate: method.rate ?? null,
      seed,
      rounds: routing.rounds.map((round) => ({ rows: round.length })),
      stop: stop ? pick(stop, "id", "probability") : null,
      ...(settled ?? UNSETTLED),
      ...(finished ?? UNFINISHED_FIGURES),
      ...progress,
    },
    { order: settled && proof ? traceOrder(rows, seed as Seed, scale, routing) : null },
  );
}
