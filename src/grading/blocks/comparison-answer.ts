import { type Message, say } from "../../base/message.js";
import { PASS_FAIL } from "../../base/scale.js";
import { count, type Maybe, plural } from "../../base/words.js";
import type { Answer } from "../../report/answer.js";
import { decimal, percent, percentRange } from "../../report/numbers.js";
import type { Comparison } from "../measure/comparison.js";
import { isAlone, isLabelledAlone, isTwoStage } from "./key-figures.js";
import { describeLean, JUDGE_SENTENCES } from "./lean.js";
import { describeRanking, describeUpset } from "./ranking.js";
import { describeGain, describeWholeClusters } from "./saving.js";
import { capitalise, changeRange, chooseWords, scoreRange, scoreText, withinSteps } from "./scale-words.js";
import { nameSetting } from "./setting.js";

const FEWEST_FOR_A_PATTERN = 3;

/** `subject`, such as "In run 2", names a comparison where a report has several. */
export function startSentence(subject: string | undefined, clause: string): string {
  return subject === undefined ? capitalise(clause) : `${subject}, ${clause}`;
}

export function describeUse(comparison: Comparison, subject?: string): string {
  const { overall, live, cost } = comparison;
  const hasRun = overall.cutoff === null && live;
  const gain = describeGain({ coverage: overall.coverage, saving: cost?.saving ?? null }, cost, hasRun);
  return startSentence(subject, `${nameSetting(comparison)}, the cheap judge ${gain}.`);
}

/** Follows "it" or "the cheap judge". */
export function describeMatches({ overall, scale }: Comparison): string {
  const checked = `the ${plural(overall.compared, "answer")} that could be checked`;
  return `matched the trusted judge${withinSteps(scale)} on ${percent(overall.agreement)} of ${checked}`;
}

function describeEvidence(comparison: Comparison): string {
  const { agreementInterval } = comparison.overall;
  if (!agreementInterval) return "could not be checked against the trusted judge on any answer.";
  return `${describeMatches(comparison)}, and the true rate could be as low as ${percent(agreementInterval[0])}.`;
}

export function describeLeanIn(comparison: Comparison): Maybe<string> {
  const { overall, scale } = comparison;
  return overall.compared > 0 && describeLean(scale, overall, isAlone(comparison) ? { among: "In the audits it" } : {});
}

/** Pooling hides a category that holds most of the disagreements on few of the rows. */
function describeWeakest({ overall, categories }: Comparison): Maybe<string> {
  const [worst, second] = categories.filter(({ compared }) => compared > 0).sort((a, b) => b.differing - a.differing);
  if (!worst || !second || worst.differing < FEWEST_FOR_A_PATTERN) return null;
  const part = worst.differing / overall.differing;
  const standsOut = part === 1 || (part > 0.5 && part > (1.3 * worst.compared) / overall.compared);
  return standsOut && `Most of its errors are in ${worst.category}, where it matched on ${percent(worst.agreement)}.`;
}

function describeCorrection({ corrected, scale }: Comparison): Maybe<string> {
  const score = corrected.at(-1);
  if (!score) return null;
  const checks = plural(score.checked, score.by === "audit" ? "audit" : "label");
  return `Going by ${checks}, the ${chooseWords(scale).score} to report is ${scoreText(scale, score.estimate)} (likely ${scoreRange(scale, score.interval)}), where the run recorded ${scoreText(scale, score.recorded)}.`;
}

function advise(comparison: Comparison, hasProbabilities: boolean): Message {
  const { overall, source } = comparison;
  if (overall.handled === 0) return "try a lower cutoff, since the cheap judge grades nothing at this one.";
  if (isAlone(comparison))
    return overall.compared > 0
      ? say`compare the next run with this one by \`recut diff\` and, if the cutoff is fixed, give each log to \`recut watch\`, which raises an alarm if the cheap judge drifts.`
      : "have the trusted judge grade a random share of the cheap judge's answers too, and compare again.";
  if (overall.compared === 0) return "have both judges grade the very same answers, and compare again.";
  if (!hasProbabilities)
    return say`decide how close is close enough, write that as a pass bar with \`recut init\`, and review a new run against it.`;
  const command = source === "tally" ? say`\`recut sweep\` with a target` : say`\`recut choose\``;
  return say`trying a setting proves nothing, so use ${command} to find the cheapest cutoff that is safe.`;
}

function describePeople({ people, scale }: Comparison): Maybe<string> {
  if (!people?.first) return null;
  const { agreement, gap, interval, items } = people.first;
  const side = interval[1] < 0 ? "it falls short of them" : "it does better than they do";
  const standing = interval[1] < 0 || interval[0] > 0 ? side : "the gap may be chance";
  return `On ${plural(items, "answer")} with several raters, it agrees with a rater${withinSteps(scale)} ${percent(agreement)} of the time, and they with each other ${percent(agreement - gap)} (alpha ${decimal(people.alpha, 2)}): ${standing} (${changeRange(PASS_FAIL, interval)} points).`;
}

function answerByLabels(comparison: Comparison, subject: string | undefined): Answer {
  const { truth, people, corrected, scale } = comparison;
  const own = truth?.twoStage ?? truth?.first;
  const labels = people ? "the raters' most frequent label" : "the labels";
  const rate = own?.interval
    ? `, which makes it right on ${percent(own.accuracy)} of all (likely ${percentRange(own.interval)})`
    : "";
  const finding = own
    ? `the judge matched ${labels}${withinSteps(scale)} on ${count(own.right)} of ${plural(own.labelled, "answer")}${rate}.`
    : "the raters tie on every answer.";
  const use = isTwoStage(comparison) && describeUse(comparison);
  const next = people
    ? "judge it against the raters' own agreement, which no judge can be expected to pass by much."
    : "have a second person label the same answers, to see how far people agree with each other.";
  return {
    headline: startSentence(subject, finding),
    support: [describePeople(comparison), describeCorrection(comparison), use],
    next:
      corrected.length > 0 || !scale.ordered
        ? next
        : say`draw answers at random with \`recut sample\`, so that their labels speak for the whole run.`,
  };
}

/** For a comparison that no bar or proof stands behind. */
export function answerComparison(
  comparison: Comparison,
  { subject, hasProbabilities = true }: { subject?: string | undefined; hasProbabilities?: boolean } = {},
): Answer {
  if (isLabelledAlone(comparison)) return answerByLabels(comparison, subject);
  const evidence = describeEvidence(comparison);
  const [headline, second] = isTwoStage(comparison)
    ? [describeUse(comparison, subject), `It ${evidence}`]
    : [startSentence(subject, `the cheap judge ${evidence}`), comparison.cost && describeUse(comparison)];
  const next = advise(comparison, hasProbabilities);
  const others = [describeCorrection(comparison), describePeople(comparison), describeWeakest(comparison)];
  const lean = describeLeanIn(comparison);
  const rest = { caveats: [describeWholeClusters(comparison)], next, mostSentences: JUDGE_SENTENCES };
  const upset = describeUpset(comparison);
  // A changed winner matters more than a rate of agreement.
  if (upset) return { headline: upset, tone: "bad", support: [headline, second, lean, ...others], ...rest };
  return { headline, support: [second, lean, describeRanking(comparison), ...others], ...rest };
}
