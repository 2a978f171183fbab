import { type Message, option, say } from "../../../base/message.js";
import type { Outcome } from "../../../base/result.js";
import { isPassFail, measureRange, type Scale } from "../../../base/scale.js";
import { count, list, lowerFirst, type Maybe, plural, shorten } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { pStatement, roughly } from "../../../report/numbers.js";
import { describeMissing, explainObstacle } from "../../blocks/change.js";
import { TONE_OF } from "../../blocks/checks.js";
import { JUDGE_SENTENCES } from "../../blocks/lean.js";
import { changeRange, changeText, chooseWords, scoreText } from "../../blocks/scale-words.js";
import type { DiffResult, DiffSlice } from "./diff.js";

/** Past this many times the questions in hand, no eval will settle it. */
const MOST_GROWTH = 100;

/** "8.5 points", or on a scale "0.23". A limit that the user chose keeps its own digits. */
export function describeSize(scale: Scale, change: number, isChosen: boolean = false): string {
  const size = Math.abs(change);
  const digits = isChosen
    ? String(Number((isPassFail(scale) ? 100 * size : size).toPrecision(12)))
    : changeText(scale, size).replace("+", "");
  return isPassFail(scale) ? `${digits} ${digits === "1" ? "point" : "points"}` : digits;
}

function describeEstimate({ overall, scale }: DiffResult): string {
  const { difference, interval } = overall.corrected ?? overall;
  const move =
    difference === 0 ? "does not move" : `${difference > 0 ? "rises" : "falls"} by ${describeSize(scale, difference)}`;
  const checker =
    overall.corrected && (overall.corrected.by === "audit" ? "by the trusted judge, " : "by the labels, ");
  return `${checker ?? ""}the ${chooseWords(scale).score} ${move} (95% interval ${changeRange(scale, interval)})`;
}

function stateOutcome(result: DiffResult): string {
  const { outcome, gate, maxDrop, scale } = result;
  const estimate = describeEstimate(result);
  const verdict = {
    better: "The new run is better",
    worse: "The new run is worse",
    unclear: "Unclear whether the new run is better or worse",
  }[outcome];
  if (gate === null) return `${verdict}: ${estimate}.`;
  const drop = maxDrop ? `a drop of over ${describeSize(scale, maxDrop, true)}` : "a drop";
  const onGate = {
    pass: `Passed: ${drop} is ruled out`,
    fail: `Failed: ${drop} is shown`,
    inconclusive: `Not settled: ${drop} is neither ruled out nor shown`,
  }[gate];
  return `${onGate}${outcome === "unclear" ? "" : `, and ${lowerFirst(verdict)}`}; ${estimate}.`;
}

function describeRecorded({ overall, scale }: DiffResult): string {
  const { questions, gained, lost, corrected, difference } = overall;
  const course = `goes from ${scoreText(scale, overall.old)} to ${scoreText(scale, overall.new)} on ${plural(questions, "question")}, with ${count(gained)} gained and ${count(lost)} lost`;
  if (!corrected) return `It ${course}.`;
  const isMisleading =
    overall.obstacle !== "sameAnswers" && (difference < corrected.interval[0] || difference > corrected.interval[1]);
  const lean = `, but the ${corrected.by === "audit" ? "audits" : "labels"} show that the cheap judge favours the ${difference > corrected.difference ? "new" : "old"} run`;
  return `As recorded it ${course}${isMisleading ? lean : ""}.`;
}

function describeCategories({ categories, scale }: DiffResult): Maybe<string> {
  const name = (slice: DiffResult["categories"][number]): string =>
    `${shorten(slice.category, 60)} (${changeText(scale, (slice.corrected ?? slice).difference)})`;
  const found = ["worse", "better"].flatMap((outcome) => {
    const own = categories.filter((slice) => slice.outcome === outcome);
    return own.length > 0 ? `${outcome} in ${list(own, 3, name)}` : [];
  });
  return categories.length > 1 && found.length > 0 && `It is ${found.join(", and ")}.`;
}

function describeDoubt({ overall, outcome, isUnchecked }: DiffResult): Maybe<string> {
  if (isUnchecked)
    return "No audit or label checks the cheap judge in both runs, so a model that only pleases it would look better too.";
  const { interval, pValue } = overall.corrected ?? overall;
  const isNarrow = outcome === "unclear" && !overall.obstacle && pValue >= 0.05 && (interval[0] > 0 || interval[1] < 0);
  return isNarrow && `So few verdicts changed that chance could explain it (${pStatement({ pValue })}).`;
}

/** Checks of the same questions cancel much of each other's noise. */
export function checksOtherQuestions({ corrected }: DiffSlice): boolean {
  return corrected !== null && corrected.checked.both < Math.min(corrected.checked.old, corrected.checked.new) / 2;
}

/** Past this share of the scale, an interval says that the questions are few, and not that the change is small. */
const WIDE_MARGIN = 0.05;

function adviseWhileOpen({ overall, scale, gate }: DiffResult): string {
  const { moreQuestions, questions, decidingInterval } = overall;
  const hold = gate === null ? "report no gain or loss" : "hold the decision";
  const onChecks = checksOtherQuestions(overall)
    ? "; checking the same questions in both runs, with one seed, also narrows the interval"
    : "";
  if (moreQuestions !== null && moreQuestions <= MOST_GROWTH * questions)
    return `${hold} for now: if the difference is as it looks, about ${roughly(moreQuestions)} more ${moreQuestions > 1 ? "questions" : "question"} would settle it${onChecks}.`;
  if (decidingInterval[1] - decidingInterval[0] > 2 * WIDE_MARGIN * measureRange(scale))
    return `${hold} for now, and add questions, since ${count(questions)} can show only a large change${onChecks}.`;
  return `${hold}: it is so close to ${gate === null ? "none" : "the limit"} that no eval of a practical size would settle it${onChecks}.`;
}

function decide({ gate, outcome }: DiffResult): Outcome {
  return gate ?? ({ better: "pass", worse: "fail", unclear: "inconclusive" } as const)[outcome];
}

function advise(result: DiffResult): Message {
  const { overall, isUnchecked, categories, changes } = result;
  const decided = decide(result);
  if (decided === "inconclusive") return explainObstacle(overall, result.scale)?.remedy ?? adviseWhileOpen(result);
  const onTexts = changes.some(({ newAnswer }) => newAnswer !== null)
    ? ""
    : say`; ${option("answers")} adds their text`;
  if (decided === "fail") return say`read the questions that were lost, which the HTML report lists${onTexts}.`;
  if (categories.some((own) => own.outcome === "worse"))
    return say`before you go ahead, read the questions that were lost where it is worse${onTexts}.`;
  return isUnchecked
    ? say`before you rely on it, grade both runs with \`recut grade\`, whose checks correct the difference.`
    : "go ahead with the new run, and quote the interval with the figure.";
}

export function answerDiff(result: DiffResult): Answer {
  const { missing, obstacle } = result.overall;
  return {
    headline: stateOutcome(result),
    tone: TONE_OF[decide(result)],
    support: [describeRecorded(result)],
    caveats: [
      explainObstacle(result.overall, result.scale)?.cause,
      missing > 0 && obstacle !== "missing" && `${describeMissing(missing)}, and left out.`,
      describeDoubt(result),
      describeCategories(result),
    ],
    next: advise(result),
    mostSentences: JUDGE_SENTENCES,
  };
}
