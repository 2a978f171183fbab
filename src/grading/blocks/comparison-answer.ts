import { type Message, say } from "../../base/message.js";
import { count, type Maybe, plural } from "../../base/words.js";
import type { Answer } from "../../report/answer.js";
import { cutoffInProse, dollars, percent, percentRange } from "../../report/numbers.js";
import type { Comparison } from "../measure/comparison.js";
import type { Cost } from "../measure/figures.js";
import { cutoffsInWords, findWeakest, isAlone } from "./finding.js";
import { describeLean, JUDGE_SENTENCES } from "./lean.js";
import { describeWinner, losesFirstPlace } from "./ranking.js";
import { capitalise, withinSteps } from "./scale-words.js";

// An opening says "cheap judge" and "trusted judge", where the detail says first pass and reference.

const FEWEST_FOR_A_PATTERN = 3;

/** `subject`, such as "In run 2", names a comparison where a report has several. */
export function startSentence(subject: string | undefined, clause: string): string {
  return subject === undefined ? capitalise(clause) : `${subject}, ${clause}`;
}

/** " and save 75% ($11.03 an eval in place of $43.60)" */
export function describeSaving(cost: Cost | null, hasRun: boolean = false): string {
  if (!cost) return "; the saving is unknown without prices";
  const about = cost.twoStageBasis === "billed" && cost.allReferenceBasis === "billed" ? "" : "about ";
  const amounts = `${about}${dollars(cost.twoStage)} an eval in place of ${dollars(cost.allReference)}`;
  if (cost.saving === null) return ` (${amounts})`;
  return cost.saving >= 0
    ? ` and ${hasRun ? "saved" : "save"} ${percent(cost.saving, 0)} (${amounts})`
    : ` but cost ${percent(-cost.saving, 0)} more (${amounts})`;
}

export function nameSetting(comparison: Comparison): string {
  const { overall, live } = comparison;
  if (overall.cutoff === null) return live ? "as it ran" : "with no cutoff";
  if (overall.cutoff === "never") return "switched off";
  return `at ${overall.cutoff === "mixed" ? "cutoffs" : "a cutoff"} of ${cutoffsInWords(comparison, cutoffInProse)}`;
}

export function describeUse(comparison: Comparison, subject?: string): string {
  const { overall, live, cost } = comparison;
  const hasRun = overall.cutoff === null && live;
  const grades = `the cheap judge ${hasRun ? "graded" : "would grade"} ${percent(overall.coverage, 0)} of answers`;
  return startSentence(subject, `${nameSetting(comparison)}, ${grades}${describeSaving(cost, hasRun)}.`);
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

/** A saving by row holds only where the trusted judge is paid by row. */
export function describeWholeClusters({ wholeClusters, overall, cost }: Comparison): Maybe<string> {
  if (!wholeClusters || overall.handled === 0 || overall.coverage === 1) return null;
  const { handled, clusters, coverage, saving } = wholeClusters;
  const spared = `${count(handled)} of ${count(clusters)} clusters (${percent(coverage, 0)})`;
  const gain =
    saving === null ? "" : saving >= 0 ? ` and saves ${percent(saving, 0)}` : ` and costs ${percent(-saving, 0)} more`;
  return `The ${cost ? "saving" : "share that it grades"} is counted by row: where the trusted judge is paid once for a whole cluster, such as all of an answer's criteria, the cheap one spares it ${spared}${gain}.`;
}

function describeWeakest(comparison: Comparison): Maybe<string> {
  const weakest = findWeakest(comparison);
  if (!weakest || weakest.differing < FEWEST_FOR_A_PATTERN) return null;
  return `Most of its errors are in ${weakest.category}, where it matched on ${percent(weakest.agreement)}.`;
}

function describeCorrection({ corrected }: Comparison): Maybe<string> {
  const score = corrected.at(-1);
  if (!score) return null;
  const checks = plural(score.checked, score.by === "audit" ? "audit" : "label");
  return `Going by ${checks}, the pass rate to report is ${percent(score.estimate)} (likely ${percentRange(score.interval)}), where the run recorded ${percent(score.recorded)}.`;
}

export function describeRanking({ ranking }: Comparison): Maybe<string> {
  const isRanked = ranking !== null && ranking.systems.length > 1;
  return isRanked && describeWinner(ranking.systems, "the cheap judge", "the trusted judge");
}

function advise(comparison: Comparison, hasProbabilities: boolean): Message {
  const { overall, source } = comparison;
  if (overall.handled === 0) return "try a lower cutoff, since the cheap judge grades nothing at this one.";
  if (isAlone(comparison))
    return overall.compared > 0
      ? say`give each new log to \`recut watch\`, which raises an alarm if the cheap judge drifts.`
      : "have the trusted judge grade a random share of the cheap judge's answers too, and compare again.";
  if (overall.compared === 0) return "have both judges grade the very same answers, and compare again.";
  if (!hasProbabilities)
    return say`decide how close is close enough, write that as a pass bar with \`recut init\`, and review a new run against it.`;
  const command = source === "tally" ? say`\`recut sweep\` with a target` : say`\`recut choose\``;
  return say`trying a setting proves nothing, so use ${command} to find the cheapest cutoff that is safe.`;
}

/** For a comparison that no bar or proof stands behind. */
export function answerComparison(
  comparison: Comparison,
  { subject, hasProbabilities = true }: { subject?: string | undefined; hasProbabilities?: boolean } = {},
): Answer {
  const { overall, live, ranking, cost } = comparison;
  const gradesAll = overall.cutoff === null && !live;
  const [headline, second] = gradesAll
    ? [startSentence(subject, `the cheap judge ${describeEvidence(comparison)}`), cost && describeUse(comparison)]
    : [describeUse(comparison, subject), `It ${describeEvidence(comparison)}`];
  const next = advise(comparison, hasProbabilities);
  const others = [describeCorrection(comparison), describeWeakest(comparison)];
  const lean = describeLeanIn(comparison);
  const rest = { caveats: [describeWholeClusters(comparison)], next, mostSentences: JUDGE_SENTENCES };
  const onRanking = describeRanking(comparison);
  // A changed winner matters more than a rate of agreement.
  if (onRanking && ranking && losesFirstPlace(ranking.systems))
    return { headline: onRanking, tone: "bad", support: [headline, second, lean, ...others], ...rest };
  return { headline, support: [second, lean, onRanking, ...others], ...rest };
}
