import type { Message } from "../../../base/message.js";
import { option, say } from "../../../base/message.js";
import type { Scale } from "../../../base/scale.js";
import { isPassFail } from "../../../base/scale.js";
import type { Maybe } from "../../../base/words.js";
import { count, list, lowerFirst, plural, present, shorten } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { pStatement, roughly } from "../../../report/numbers.js";
import { JUDGE_SENTENCES } from "../../blocks/lean.js";
import { changeRange, changeText, chooseWords, scoreText } from "../../blocks/scale-words.js";
import type { ChangeOutcome } from "../../measure/change-sums.js";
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
  const isMisleading = difference < corrected.interval[0] || difference > corrected.interval[1];
  const lean = `, but the ${corrected.by === "audit" ? "audits" : "labels"} show that the cheap judge favours the ${difference > corrected.difference ? "new" : "old"} run`;
  return `As recorded it ${course}${isMisleading ? lean : ""}.`;
}

/** Whether the questions that could not be paired are all that leaves it open. */
function turnsOnMissing({ overall, gate, maxDrop, outcome }: DiffResult): boolean {
  const { interval, pValue } = overall.corrected ?? overall;
  const mark = -(maxDrop ?? 0);
  const isOpen = gate === null ? outcome === "unclear" && pValue < 0.05 : gate === "inconclusive";
  return isOpen && overall.missing > 0 && (interval[0] > mark || interval[1] < mark);
}

function describeMissing(result: DiffResult): Maybe<string> {
  const { missing, intervalWithMissing } = result.overall;
  const those = `${plural(missing, "more question is", "more questions are")} absent or ungraded in a run`;
  const range = changeRange(result.scale, intervalWithMissing);
  return (
    missing > 0 &&
    (turnsOnMissing(result)
      ? `${those}, and could overturn that: with them it could be ${range}.`
      : `${those}, and left out.`)
  );
}

function describeCategories({ categories, scale }: DiffResult): Maybe<string> {
  const describe = (outcome: ChangeOutcome): Maybe<string> => {
    const own = categories.filter((slice) => slice.outcome === outcome);
    const name = (slice: (typeof own)[number]): string =>
      `${shorten(slice.category, 60)} (${changeText(scale, (slice.corrected ?? slice).difference)})`;
    return own.length > 0 && `${outcome} in ${list(own, 3, name)}`;
  };
  const found = present([describe("worse"), describe("better")]);
  return categories.length > 1 && found.length > 0 && `It is ${found.join(", and ")}.`;
}

function describeDoubt({ overall, outcome, isUnchecked }: DiffResult): Maybe<string> {
  if (isUnchecked)
    return "No audit or label checks the cheap judge in both runs, so a model that only pleases it would look better too.";
  const { interval, pValue } = overall.corrected ?? overall;
  const isNarrow = outcome === "unclear" && pValue >= 0.05 && (interval[0] > 0 || interval[1] < 0);
  return isNarrow && `So few verdicts changed that chance could explain it (${pStatement({ pValue })}).`;
}

/** Checks of the same questions cancel much of each other's noise. */
export function checksOtherQuestions({ corrected }: DiffSlice): boolean {
  return corrected !== null && corrected.checked.both < Math.min(corrected.checked.old, corrected.checked.new) / 2;
}

function advise(result: DiffResult): Message {
  const { overall, outcome, gate, isUnchecked } = result;
  if (turnsOnMissing(result))
    return "grade the missing questions in both runs or, if the eval itself changed, leave them out of both files.";
  if (gate === "fail" || (outcome === "worse" && gate !== "inconclusive"))
    return say`read the questions that were lost, which the report lists; ${option("answers")} adds their text.`;
  if (gate === "pass" || (gate === null && outcome === "better"))
    return isUnchecked
      ? say`before you rely on it, grade both runs with \`recut grade\`, whose checks correct the difference.`
      : "go ahead with the new run, and quote the interval with the figure.";
  const { moreQuestions, questions } = overall;
  const onChecks = checksOtherQuestions(overall)
    ? "; checking the same questions in both runs, with one seed, would take fewer"
    : "";
  if (moreQuestions === null || moreQuestions > MOST_GROWTH * questions)
    return `report no gain or loss, since no eval of a practical size would settle so small a difference${onChecks && "; to narrow the interval, check the same questions in both runs, with one seed"}.`;
  return `report no gain or loss yet: if the difference is as it looks, about ${roughly(moreQuestions)} more questions would settle it${onChecks}.`;
}

export function answerDiff(result: DiffResult): Answer {
  const { gate, outcome } = result;
  const tones = {
    pass: "good",
    better: "good",
    fail: "bad",
    worse: "bad",
    inconclusive: "unsure",
    unclear: "unsure",
  } as const;
  return {
    headline: stateOutcome(result),
    tone: tones[gate ?? outcome],
    support: [describeRecorded(result)],
    caveats: [describeMissing(result), describeDoubt(result), describeCategories(result)],
    next: advise(result),
    mostSentences: JUDGE_SENTENCES,
  };
}
