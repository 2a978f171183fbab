import type { Message } from "../../../base/message.js";
import { omit, pick } from "../../../base/objects.js";
import { type ResultOf, toResult } from "../../../base/result.js";
import { buildScorer, findScoreRange, isPassFail, type Scale } from "../../../base/scale.js";
import { count } from "../../../base/words.js";
import { clusteredShareInterval, meanInterval } from "../../../stats/cluster-robust.js";
import { ClusterSums } from "../../../stats/cluster-sums.js";
import type { Interval } from "../../../stats/counts.js";
import { MOST_LOST } from "../../measure/cautions.js";
import {
  adjustForMany,
  type CategoryChange,
  type ChangeContext,
  findSharedInstrument,
  measureChange,
  type RunChange,
  type Tested,
} from "../../measure/change.js";
import type { SliceChange } from "../../measure/change-sums.js";
import { countQuestions } from "../../pair/count-questions.js";
import { joinRuns } from "../../pair/join.js";
import type { SettledRun } from "../../read/run.js";
import { VerdictCounter, type VerdictCounts } from "../../read/verdict-counts.js";

export interface RunScore extends VerdictCounts {
  readonly name: string;
  readonly interval: Interval | null;
}

/** The change between two runs, on the questions that both graded, as `diff` measures it. */
export interface Step extends Tested, Pick<RunChange, "changed" | "answerChanged" | "flippedOnSameAnswer"> {
  readonly from: string;
  readonly to: string;
  /** Adjusted for all steps, as the outcome is. */
  readonly pValueHolm: number;
  readonly graded: number;
  /** Null with no scores. */
  readonly decision: Omit<SliceChange, "scores" | "corrected" | "outcome"> | null;
  readonly categories: readonly Pick<CategoryChange, "category" | "pValueHolm" | keyof Tested>[];
}

export interface StabilityResult extends ResultOf<"stability"> {
  /** The one grader behind every run. Null where the runs do not record it. */
  readonly instrument: string | null;
  readonly scale: Scale;
  readonly runs: readonly RunScore[];
  /** From each run to the next and, with more than two, from the first to the last. */
  readonly steps: readonly Step[];
}

function scoreRun(run: SettledRun, questions: readonly SettledRun[]): RunScore {
  const { scale } = run.table;
  const [counter, scores, scoreOf] = [new VerdictCounter(scale), new ClusterSums(), buildScorer(scale)];
  const [lowest, highest] = findScoreRange(scale);
  const middle = isPassFail(scale) ? 0 : (lowest + highest) / 2;
  for (const cell of countQuestions(joinRuns({ candidate: run, questions })).tally) {
    counter.add({ verdict: cell.final }, cell.rows);
    if (cell.final !== null) scores.add(cell, scoreOf(cell.final) - middle);
  }
  const named = { name: run.input.name, ...counter.counts };
  if (isPassFail(scale)) return { ...named, interval: clusteredShareInterval(scores.moments) };
  if (named.meanScore === null) return { ...named, interval: null };
  const [low, high] = meanInterval(scores.moments, highest - middle);
  return { ...named, interval: [middle + low, middle + high] };
}

function measureStep(
  from: SettledRun,
  to: SettledRun,
  context: ChangeContext,
  warnings: Message[],
): Omit<Step, "pValueHolm"> {
  const { funnel, overall, categories, warnings: own, ...counts } = measureChange([from, to], context);
  const [before, after] = [funnel.onlyOld, funnel.onlyNew].map((alone) => funnel.paired + funnel.ungraded + alone) as [
    number,
    number,
  ];
  warnings.push(...own);
  if (funnel.paired < (1 - MOST_LOST) * Math.max(before, after))
    warnings.push(
      `Only ${count(funnel.paired)} questions are graded in both ${from.input.name} and ${to.input.name}, of ${count(before)} and ${count(after)}.`,
    );
  return {
    from: from.input.name,
    to: to.input.name,
    scores: overall?.scores ?? null,
    corrected: overall?.corrected ?? null,
    outcome: overall?.outcome ?? "unclear",
    decision: overall && omit(overall, "scores", "corrected", "outcome"),
    graded: funnel.paired,
    ...counts,
    categories: categories.map((own) => pick(own, "category", "scores", "pValueHolm", "corrected", "outcome")),
  };
}

export function followScores(runs: readonly SettledRun[], context: ChangeContext): StabilityResult {
  const { questions } = context;
  const { instrument, warnings } = findSharedInstrument(runs);
  warnings.push(...[...runs, ...questions].flatMap((run) => run.warnings));
  const ends = runs.slice(1).map((to, index) => [runs[index] as SettledRun, to] as const);
  if (runs.length > 2) ends.push([runs[0] as SettledRun, runs.at(-1) as SettledRun]);
  return toResult("stability", {
    instrument,
    scale: (runs[0] as SettledRun).table.scale,
    runs: runs.map((run) => scoreRun(run, questions)),
    steps: adjustForMany(ends.map(([from, to]) => measureStep(from, to, context, warnings))),
    inputs: [...runs.map(({ input }) => ({ ...input, role: "run" as const })), ...questions.map(({ input }) => input)],
    warnings,
  });
}
