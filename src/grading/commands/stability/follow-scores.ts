import { InputError } from "../../../base/input-error.js";
import { type Message, say } from "../../../base/message.js";
import { type ResultOf, toResult } from "../../../base/result.js";
import { buildScorer, findDirection, isPassFail, listScores, type Scale } from "../../../base/scale.js";
import { count, list, quote } from "../../../base/words.js";
import { clusteredShareInterval, meanInterval } from "../../../stats/cluster-robust.js";
import { ClusterSums } from "../../../stats/cluster-sums.js";
import type { Interval } from "../../../stats/counts.js";
import { holm } from "../../../stats/holm.js";
import { MOST_LOST } from "../../measure/cautions.js";
import { compareAtCutoffs } from "../../measure/comparison.js";
import type { Scores } from "../../measure/scores.js";
import { forEachPair } from "../../pair/join.js";
import { buildPairing } from "../../pair/pairing.js";
import { type Cell, countRows } from "../../pair/tally.js";
import type { SettledRun } from "../../read/run.js";
import { warnOfOtherScorers } from "../../read/run-checks.js";
import { VerdictCounter, type VerdictCounts } from "../../read/verdict-counts.js";

export interface RunScore extends VerdictCounts {
  readonly name: string;
  readonly interval: Interval | null;
}

/** The change between two runs, on the questions that both graded. */
export interface Step {
  readonly from: string;
  readonly to: string;
  readonly scores: Scores | null;
  /** Adjusted for all steps. */
  readonly pValueHolm: number;
  /** The questions that both runs graded, and those among them whose verdict changed. */
  readonly graded: number;
  readonly changed: number;
  readonly answerChanged: number;
  /** Verdicts that changed on an identical answer: the grader's own noise. Null where no answers were read. */
  readonly flippedOnSameAnswer: number | null;
  readonly categories: readonly { readonly category: string; readonly scores: Scores; readonly pValueHolm: number }[];
}

export interface StabilityResult extends ResultOf<"stability"> {
  /** The one grader behind every run. Null where the runs do not record it. */
  readonly instrument: string | null;
  readonly scale: Scale;
  readonly runs: readonly RunScore[];
  /** From each run to the next and, with more than two, from the first to the last. */
  readonly steps: readonly Step[];
}

function sharedInstrument(runs: readonly SettledRun[]): string | null {
  const [instrument, ...others] = new Set(runs.map(({ input }) => input.instruments[0] ?? null));
  if (others.length === 0) return instrument ?? null;
  const each = runs.map(
    ({ input }) => `${input.name} has ${input.instruments[0] ? quote(input.instruments[0]) : "no identity"}`,
  );
  throw new InputError(
    say`These runs were not graded by one instrument: ${list(each, 6)}. A change of score could be a change of judge.
      Follow each judge's runs apart; \`recut compare\` measures one judge against another.`,
  );
}

function scoreRun(run: SettledRun, questions: readonly SettledRun[]): RunScore {
  const { scale } = run.table;
  const [counter, scores, scoreOf] = [new VerdictCounter(scale), new ClusterSums(), buildScorer(scale)];
  const [lowest, highest] = [Math.min(...listScores(scale)), Math.max(...listScores(scale))];
  const middle = isPassFail(scale) ? 0 : (lowest + highest) / 2;
  forEachPair({ candidate: run, questions }, ({ cell }) => {
    counter.add({ verdict: cell.final });
    if (cell.final !== null) scores.add(cell, scoreOf(cell.final) - middle);
  });
  const named = { name: run.input.name, ...counter.counts };
  if (isPassFail(scale)) return { ...named, interval: clusteredShareInterval(scores.moments) };
  if (named.meanScore === null) return { ...named, interval: null };
  const [low, high] = meanInterval(scores.moments, highest - middle);
  return { ...named, interval: [middle + low, middle + high] };
}

function hasChanged({ scale, final, reference }: Cell): boolean {
  return final !== null && reference !== null && findDirection(scale, final, reference) !== null;
}

function withHolm<Tested extends { scores: Scores | null }>(
  tested: readonly Tested[],
): (Tested & { pValueHolm: number })[] {
  const adjusted = holm(tested.map(({ scores }) => scores?.pValue ?? 1));
  return tested.map((entry, index) => ({ ...entry, pValueHolm: adjusted[index] ?? 1 }));
}

export function followScores(runs: readonly SettledRun[], questions: readonly SettledRun[]): StabilityResult {
  const instrument = sharedInstrument(runs);
  const warnings: Message[] =
    instrument === null ? ["The runs record no instrument, so nothing shows that one judge graded them all."] : [];
  warnings.push(...warnOfOtherScorers(runs), ...[...runs, ...questions].flatMap((run) => run.warnings));
  const ends = runs.slice(1).map((to, index) => [runs[index] as SettledRun, to] as const);
  if (runs.length > 2) ends.push([runs[0] as SettledRun, runs.at(-1) as SettledRun]);
  const steps = ends.map(([from, to]) => {
    const pairing = buildPairing({ reference: from, candidate: to, questions });
    const { comparison } = compareAtCutoffs(pairing, { cutoff: "never" });
    const { reference, candidate, joined, ungraded } = comparison.pairing;
    if (joined - ungraded < (1 - MOST_LOST) * Math.max(reference, candidate)) {
      warnings.push(
        `Only ${count(joined - ungraded)} questions are graded in both ${from.input.name} and ${to.input.name}, of ${count(reference)} and ${count(candidate)}.`,
      );
    }
    return {
      from: from.input.name,
      to: to.input.name,
      scores: comparison.scores,
      graded: joined - ungraded,
      changed: countRows(pairing.tally, hasChanged),
      answerChanged: comparison.pairing.answerChanged,
      flippedOnSameAnswer: [from, to].every(({ input }) => "answer" in input.fields)
        ? countRows(pairing.tally, (cell) => cell.step === "comparable" && hasChanged(cell))
        : null,
      categories: withHolm(
        comparison.categories.flatMap(({ category, scores }) => (scores ? [{ category, scores }] : [])),
      ),
    };
  });
  return toResult("stability", {
    instrument,
    scale: (runs[0] as SettledRun).table.scale,
    runs: runs.map((run) => scoreRun(run, questions)),
    steps: withHolm(steps),
    inputs: [...runs.map(({ input }) => ({ ...input, role: "run" as const })), ...questions.map(({ input }) => input)],
    warnings,
  });
}
