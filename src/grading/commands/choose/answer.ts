import { shellWord } from "../../../base/flags.js";
import { type Message, option, say } from "../../../base/message.js";
import { count, list, type Maybe, plural, present, sentences, shortenApart } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { table, text } from "../../../report/blocks.js";
import { chosenPercent, cutoffText, percent, points, roughly, UNDEFINED } from "../../../report/numbers.js";
import { describeExcess } from "../../blocks/breaches.js";
import { describeGaps } from "../../blocks/certificate.js";
import { describeLeanIn } from "../../blocks/comparison-answer.js";
import { CHECK_VERDICTS, describeLean, JUDGE_SENTENCES } from "../../blocks/lean.js";
import { describeUpset } from "../../blocks/ranking.js";
import { describeAmounts, describeGainBriefly, describeSaving, describeWholeClusters } from "../../blocks/saving.js";
import { describeShortfall, MEND_SHORTFALL } from "../../measure/shortfall.js";
import { USUAL_AUDIT_RATE } from "../../proof/audited-log.js";
import { findBrokenLimit, findChanceOfExcess, type Limits } from "../../proof/flip-limits.js";
import type { ChooseResult, Exploration } from "./choice.js";
import type { GraderChoice, Obstacle } from "./grader.js";

// The answer of `choose`, in a few lines for someone who has not read the method.

const MOST_NAMED = 3;
const LONGEST_NAME = 60;

function describeLimits({ maxFlipped, maxShift, maxMissed }: Limits, tolerance: number): string {
  const differ = tolerance > 0 ? `be over ${plural(tolerance, "step")} from` : "differ from";
  return list(
    present([
      maxFlipped && `at most ${chosenPercent(maxFlipped)} of all verdicts will ${differ} the trusted judge's`,
      maxShift &&
        `the pass rate will move by at most ${chosenPercent(maxShift).replace("%", maxShift === 0.01 ? " point" : " points")}, even if no flips cancel out`,
      maxMissed && `at most ${chosenPercent(maxMissed)} of the trusted judge's failures will pass`,
    ]),
  );
}

/** Why the rows are too few, or count as fewer than they are. */
function describeScarcity({ comparable, tested, testedFlips, isDrawn }: GraderChoice, { maxMissed }: Limits): string {
  const failures = maxMissed === null ? "" : `, with ${plural(testedFlips.failures ?? 0, "failure")},`;
  if (tested === comparable)
    return `${plural(comparable, "row")}${failures} ${comparable === 1 ? "is" : "are"} too few`;
  const rule = isDrawn
    ? "a proof takes at most one row from a cluster, and fewer from small ones"
    : "rows that the cheap judge could not have graded are little or no evidence";
  return `${rule}, so ${plural(comparable, "row")} count as ${count(tested)}${failures.slice(0, -1)}`;
}

/** Follows the judge's name. */
function nameObstacle(grader: GraderChoice, obstacle: Obstacle, limits: Limits): string {
  const { reason, shortfall, verdict, firstUseful, moreRows } = obstacle;
  const { shortCutoff, saving, comparable, testedFlips, isDrawn } = grader;
  if (verdict !== null)
    return `cannot be tested: the trusted judge gave "${verdict}" to all ${plural(comparable, "answer")}, and matching that takes no skill`;
  if (shortfall)
    return `cannot be proved safe on these runs, which are no fair sample: ${describeShortfall(shortfall)}`;
  const rows = `about ${roughly(moreRows ?? 0)} more rows${isDrawn ? ", in new clusters," : ""}`;
  if (firstUseful === null) return "costs as much as the trusted judge alone, or more, at any cutoff";
  if (reason === "costsMore") {
    const cost = saving ? `${describeSaving(saving, "saves")} than the trusted judge alone` : "saves nothing";
    return `${cost} at its safe cutoff, ${cutoffText(shortCutoff)}${moreRows === null ? ", and errs too often at any that saves" : `; ${rows} could prove one that saves`}`;
  }
  if (reason === "tooFewRows" && moreRows === null)
    return limits.maxMissed !== null && testedFlips.failures === 0
      ? "cannot be proved safe: the trusted judge failed none of the answers that were tested"
      : "cannot be proved safe: no eval has the rows to show so small a limit";
  if (reason === "tooFewRows")
    return `is not proved safe yet: ${describeScarcity(grader, limits)}, and with ${rows} there is an even chance to prove its strictest useful cutoff, where it would ${describeGainBriefly(firstUseful)}`;
  const strictest = firstUseful.saving === null ? "its strictest cutoff" : "the strictest cutoff that saves money";
  const counts = { ...firstUseful, comparable, failures: grader.failures };
  return `errs too often${findBrokenLimit(counts, limits) ? "" : " to be proved safe"}: even at ${strictest}, ${cutoffText(firstUseful.shortCutoff)}, ${describeExcess(counts, limits)}`;
}

export function describeObstacle(grader: GraderChoice, limits: Limits, subject: string = grader.name): Maybe<string> {
  return grader.obstacle && `${subject} ${nameObstacle(grader, grader.obstacle, limits)}.`;
}

function describeShare({ saving, cost, coverage }: GraderChoice, isPartial: boolean): Message {
  const grades = `It grades ${percent(coverage, 0)} of the answers${isPartial ? " that it was run on" : ""}${coverage === 1 ? "" : ", and the trusted judge the rest"}`;
  if (saving === null || !cost) return say`${grades}; for the saving, add ${option("prices")} for each judge.`;
  return `${grades}, which ${describeSaving(saving, "saves")} before audits: ${describeAmounts(cost)}.`;
}

/** It quotes the counts that the test used. */
function describePromise(result: ChooseResult, { testedFlips, isDrawn, comparable }: GraderChoice): string {
  const { differing, lenient, strict, failures, comparable: tested } = testedFlips;
  const where = isDrawn
    ? `In a draw of at most one row from each cluster`
    : tested < comparable
      ? "Leaving out rows that it could not have graded,"
      : "In these runs";
  const findings = present([
    `changed ${count(differing)} of ${plural(tested, "verdict")} (${percent(differing / tested, 2)})`,
    result.maxShift && `moved the pass rate by ${points(((lenient ?? 0) - (strict ?? 0)) / tested, 2)} points`,
    result.maxMissed && `passed ${count(lenient ?? 0)} of ${plural(failures ?? 0, "failure")}`,
  ]);
  return `${where} it ${list(findings)}, which proves, with at most a ${chosenPercent(result.delta)} risk of being wrong, that on average, on answers like these, ${describeLimits(result, result.shown.scale.tolerance)}.`;
}

/** Among many small categories some are over the limit by chance, so those with the most evidence come first. */
function describeExceptions(choice: GraderChoice, limits: Limits): Maybe<string> {
  const worse = choice.worse
    .map((own) => ({ ...own, chance: findChanceOfExcess(own, limits) }))
    .sort((a, b) => a.chance - b.chance);
  const names = shortenApart([...worse.map(({ category }) => category), ...choice.untested], LONGEST_NAME);
  const excesses = worse.map(
    (own, index) =>
      `${names[index]} (${describeExcess(own, limits)}${own.chance >= 0.05 ? ", which may be chance" : ""})`,
  );
  return describeGaps("does worse", excesses, names.slice(worse.length));
}

function listCaveats(choice: GraderChoice, { maxFlipped, maxShift }: Limits): Maybe<string>[] {
  const { saving, coverage, rows, comparable, shortfall } = choice;
  return [
    shortfall && `The proof allowed fewer flips, since ${describeShortfall(shortfall)}.`,
    saving !== null &&
      saving <= USUAL_AUDIT_RATE * (coverage ?? 0) &&
      `Auditing ${chosenPercent(USUAL_AUDIT_RATE)} of its answers would cost more than it saves.`,
    (coverage ?? 0) <= 2 * (maxFlipped ?? maxShift ?? 0) &&
      "On so few answers a coin would keep the limit too, so the change may not be worth making.",
    rows > comparable &&
      `${plural(rows - comparable, "more row")} could not be compared: the answer changed, or a verdict is missing.`,
  ];
}

function describeRival(rival: GraderChoice): string {
  if (rival.cutoff === null) return `${rival.name} is not proved safe`;
  if (rival.obstacle) return `${rival.name} saves nothing`;
  return `${rival.name} would ${describeGainBriefly(rival)}`;
}

function countUnnamed({ length }: readonly GraderChoice[]): Maybe<string> {
  return length > MOST_NAMED && `The report has the other ${count(length - MOST_NAMED)}.`;
}

function describeRivals(rivals: readonly GraderChoice[]): string {
  const worthOf = ({ saving, coverage }: GraderChoice): number => saving ?? coverage ?? Number.MIN_SAFE_INTEGER;
  const named = rivals.toSorted((a, b) => worthOf(b) - worthOf(a)).slice(0, MOST_NAMED);
  return sentences(`By comparison, ${list(named, MOST_NAMED, describeRival)}.`, countUnnamed(rivals));
}

function announceChoice(result: ChooseResult, choice: GraderChoice): Answer {
  const { bar, graders, shown } = result;
  const rivals = graders.filter(({ name }) => name !== choice.name);
  const changedWinner = describeUpset(shown);
  const { untested, tested, comparable } = choice;
  const exceptions = present([
    untested.length > 0 && `in ${plural(untested.length, "untested category", "untested categories")}`,
    changedWinner && "to rank systems",
  ]);
  return {
    headline: `Use ${choice.name}, at a cutoff of ${cutoffText(choice.shortCutoff)}${exceptions.length > 0 ? `, but not ${exceptions.join(" or ")}` : ""}.`,
    tone: changedWinner ? "unsure" : "good",
    support: [
      describeShare(choice, shown.pairing.onlyReference > 0.05 * shown.pairing.reference),
      describePromise(result, choice),
      describeLean(shown.scale, shown.overall, tested < comparable ? { among: "On all rows it" } : {}),
    ],
    mostSentences: JUDGE_SENTENCES,
    caveats: [
      changedWinner,
      describeWholeClusters(shown),
      describeExceptions(choice, result),
      ...listCaveats(choice, result),
    ],
    next:
      bar === null
        ? say`add ${option("out", "bar.yaml")} to write this down as a pass bar, for your grader to read and for \`recut watch\` to check.`
        : say`lock the bar with \`recut register ${shellWord(bar)}\`, give its cutoff to your grader, and check the logs with \`recut watch\`.`,
    more: text(rivals.length > 0 && describeRivals(rivals)),
  };
}

/** No limit helps such graders. */
function neverSave(graders: readonly GraderChoice[]): boolean {
  return graders.every(({ obstacle }) => obstacle?.reason === "costsMore" && obstacle.firstUseful === null);
}

function describePrice({ shown: { cost }, shownGrader }: ChooseResult): Maybe<string> {
  return cost && `With ${shownGrader} the cost is ${describeAmounts(cost)}.`;
}

const TRY_CHEAPER = "try a cheaper judge, since no limit would make this pay.";

/** What must be mended in the runs before any limit can be proved. */
function adviseOnRuns(graders: readonly GraderChoice[]): Maybe<Message> {
  const has = (reason: Obstacle["reason"]): boolean => graders.some(({ obstacle }) => obstacle?.reason === reason);
  return has("oneVerdict") ? CHECK_VERDICTS : has("unfairSample") && `${MEND_SHORTFALL}, and choose again.`;
}

function adviseWithoutChoice({ graders }: ChooseResult): Message {
  const onRuns = adviseOnRuns(graders);
  if (onRuns) return onRuns;
  if (neverSave(graders)) return TRY_CHEAPER;
  const needs = graders.flatMap(({ obstacle }) => obstacle?.moreRows ?? []);
  if (needs.length === 0) return "try a cheaper or a better judge, or decide whether a looser limit would do.";
  const onClusters = graders.some(({ isDrawn }) => isDrawn) ? ", in new clusters" : "";
  return say`have every judge grade well over ${roughly(Math.min(...needs))} more rows${onClusters}, and choose just once more, since each try adds its own risk; or use \`recut grade\`, which proves a limit on each run by itself and needs no earlier one.`;
}

function keepTrustedJudge(result: ChooseResult): Answer {
  const { graders, delta, shown } = result;
  const closestFirst = graders.toSorted(
    (a, b) => (a.obstacle?.moreRows ?? Number.MAX_VALUE) - (b.obstacle?.moreRows ?? Number.MAX_VALUE),
  );
  const [closest, ...others] = closestFirst.slice(0, MOST_NAMED).map((grader) => describeObstacle(grader, result));
  return {
    headline: "Keep the trusted judge.",
    tone: "unsure",
    support: [
      `A cheap judge had to save money and to prove, at a risk of ${chosenPercent(delta)}, that on average ${describeLimits(result, shown.scale.tolerance)}.`,
      closest,
      neverSave(graders) && describePrice(result),
    ],
    next: adviseWithoutChoice(result),
    more: [...others, countUnnamed(graders)].map((sentence) => text(sentence)),
  };
}

const WHY_NOT: Readonly<Record<Obstacle["reason"], string>> = {
  oneVerdict: "only one verdict",
  unfairSample: "no fair sample",
  tooFewRows: "too few rows",
  costsMore: "no saving",
  errsTooOften: "too many errors",
};

function describeStrictest({ maxFlipped }: Exploration, best: GraderChoice): string {
  return `Allowing ${chosenPercent(maxFlipped)} of verdicts to change would ${best.saving === null ? "let it " : ""}${describeGainBriefly(best)}.`;
}

function explore(result: ChooseResult): Answer {
  const { explored, delta } = result;
  const bestOf = ({ best, graders }: Exploration): GraderChoice | undefined =>
    graders.find(({ name }) => name === best);
  const whyNone = ({ graders }: Exploration): string =>
    Object.entries(WHY_NOT).find(([reason]) => graders.some(({ obstacle }) => obstacle?.reason === reason))?.[1] ?? "";
  const isPriced = explored.some((own) => (bestOf(own)?.saving ?? null) !== null);
  const isFutile = explored.every(({ graders }) => neverSave(graders));
  const [gain] = explored.flatMap((own) => present([bestOf(own)]).map((best) => describeStrictest(own, best)));
  const hasGain = gain !== undefined;
  const loosest = explored.at(-1) as Exploration;
  const stuck = hasGain ? undefined : loosest.graders.find((grader) => adviseOnRuns([grader]));
  const setLimit = say`decide how many changed verdicts you can accept, give that limit, such as ${option("maxFlipped", 0.01)}, and confirm it on new rows, since a limit picked after looking has more than the usual ${chosenPercent(delta)} risk.`;
  return {
    headline: "Exploring only: with no limit given, nothing is chosen.",
    support: [
      isFutile ? describePrice(result) : (gain ?? "None of the usual limits can be proved on these runs."),
      hasGain && describeLeanIn(result.shown),
      stuck && describeObstacle(stuck, result),
    ],
    caveats: [hasGain && describeWholeClusters(result.shown)],
    next: (stuck && adviseOnRuns([stuck])) || (isFutile ? TRY_CHEAPER : setLimit),
    more: table("What each limit would give", explored, [
      ["Limit on flips", ({ maxFlipped }) => chosenPercent(maxFlipped)],
      ["Cheap judge", (own) => own.best ?? `none (${whyNone(own)})`, "name"],
      ["Cutoff", (own) => cutoffText(bestOf(own)?.shortCutoff ?? null)],
      ["It grades", (own) => percent(bestOf(own)?.coverage, 0)],
      isPriced && ["Saving", (own) => (own.best === null ? UNDEFINED : percent(bestOf(own)?.saving, 0))],
    ]),
  };
}

export function answerChoice(result: ChooseResult): Answer {
  if (result.explored.length > 0) return explore(result);
  return result.choice ? announceChoice(result, result.choice) : keepTrustedJudge(result);
}

/** For a reader who looks at a grader that has a safe cutoff, and yet was not chosen. */
export function answerRival(result: ChooseResult, position: number): Answer | null {
  const rival = result.graders[position];
  if (!rival || rival.cutoff === null) return null;
  return {
    headline: `Not chosen, though proved safe at a cutoff of ${cutoffText(rival.shortCutoff)}: ${describeRival(rival)}.`,
    tone: "unsure",
    support: [
      describePromise(result, rival),
      describeLean(result.shown.scale, rival),
      describeExceptions(rival, result),
    ],
    next: "see the report's own answer below.",
  };
}
