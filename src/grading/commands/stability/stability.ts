import { InputError } from "../../../base/input-error.js";
import type { Message } from "../../../base/message.js";
import { omit, pick } from "../../../base/objects.js";
import type { OptionsOf } from "../../../base/option-specs.js";
import { requireKnownOptions } from "../../../base/options.js";
import { type ResultOf, toResult } from "../../../base/result.js";
import { buildScorer, findScoreRange, isPassFail, type Scale } from "../../../base/scale.js";
import { count } from "../../../base/words.js";
import { type Source, unpack } from "../../../io/records/records.js";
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
import { readRandomLabels } from "../../pair/label-draw.js";
import { PAIR_OPTIONS } from "../../pair/options.js";
import { listSideTables } from "../../pair/pair-runs.js";
import { checkTwoRuns, readSourcedRuns, type SourcedRun } from "../../proof/two-judges.js";
import { READ_OPTIONS } from "../../read/options.js";
import { type PlannedReading, planReading, type RunFile } from "../../read/plan.js";
import { type ReadRun, readRun } from "../../read/read-run.js";
import type { SettledRun } from "../../read/run.js";
import { VerdictCounter, type VerdictCounts } from "../../read/verdict-counts.js";
import { proposingOptions } from "../../survey/propose.js";

export const STABILITY_OPTIONS = { ...READ_OPTIONS, ...pick(PAIR_OPTIONS, "questions", "randomLabels") };
export type StabilityOptions = OptionsOf<typeof STABILITY_OPTIONS>;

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

/** There may be many runs, so one is read at a time. They share a side, so options are proposed for each by itself. */
function readInTurn(reading: PlannedReading): Promise<SourcedRun[]> {
  let last: Promise<ReadRun> | undefined;
  return readSourcedRuns(reading, (file) => {
    const read = (): Promise<ReadRun> =>
      file.plan.role === "questions"
        ? readRun(file)
        : proposingOptions({ ...reading, files: [file] }, () => readRun(file));
    last = last ? last.then(read) : read();
    return last;
  });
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
  const joined = funnel.paired + funnel.ungraded;
  const [before, after] = [joined + funnel.onlyOld, joined + funnel.onlyNew];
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

/**
 * Follows one grader's scores from run to run, with paired tests. Runs of different instruments are refused.
 * @example
 * (await stability(["data/audited-1.jsonl", "data/audited-2.jsonl"])).steps[0]?.outcome; // "unclear"
 */
export async function stability(sources: readonly Source[], options: StabilityOptions = {}): Promise<StabilityResult> {
  requireKnownOptions(options, STABILITY_OPTIONS, "stability");
  if (!Array.isArray(sources) || sources.length < 2)
    throw new InputError("Stability takes two runs or more, oldest first.");
  const files = sources.map(
    (source, at): RunFile => ({ source: unpack(source, `run ${at + 1}`), role: "candidate", alias: `run${at + 1}` }),
  );
  const all = await readInTurn(planReading([...files, ...listSideTables(options.questions)], options));
  const [runs, questions] = [all.slice(0, files.length), all.slice(files.length)];
  const onCopies = runs.flatMap((run, at) =>
    runs
      .slice(0, at)
      .flatMap((earlier) => checkTwoRuns(earlier, run, "Give each run once."))
      .slice(-1),
  );
  const context = { questions, randomLabels: readRandomLabels(options) };
  const { instrument, warnings } = findSharedInstrument(runs);
  warnings.push(...onCopies, ...all.flatMap((run) => run.warnings));

  const first = runs[0] as SourcedRun;
  const ends = runs.slice(1).map((to, at) => [runs[at] as SettledRun, to] as const);
  if (runs.length > 2) ends.push([first, runs.at(-1) as SourcedRun]);
  return toResult("stability", {
    instrument,
    scale: first.table.scale,
    runs: runs.map((run) => scoreRun(run, questions)),
    steps: adjustForMany(ends.map(([from, to]) => measureStep(from, to, context, warnings))),
    inputs: [...runs.map(({ input }) => ({ ...input, role: "run" as const })), ...questions.map(({ input }) => input)],
    warnings,
  });
}
