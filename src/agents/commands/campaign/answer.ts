import { sortedGroups } from "../../../base/group-by.js";
import { list, type Maybe, plural, quote } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { dollars, percent, pStatement, UNDEFINED } from "../../../report/numbers.js";
import { sum } from "../../../stats/counts.js";
import { listCharges, OTHER_CHARGES } from "../../pricing/other-charges.js";
import { wordUnpriced } from "../../pricing/prices-view.js";
import type { ArmResult, CampaignResult, Repriced } from "./analyse.js";
import { findCostDoubt } from "./cost-doubts.js";
import { describeFailures, failsMore, failsTooOften } from "./failures.js";
import type { Quality } from "./quality.js";

function isWorse({ quality }: ArmResult): boolean {
  return quality?.distinguishable === true && quality.difference < 0;
}

function isUnfit(arm: ArmResult, result: CampaignResult): boolean {
  return isWorse(arm) || failsTooOften(arm.arm, result);
}

/** The cheapest arm that is not unfit. Arms are ranked on the tasks that all of them have, where there are any. */
function chooseBestArm(result: CampaignResult): ArmResult | undefined {
  const others = result.arms.slice(1);
  const common = sortedGroups(result.tasks, ({ task }) => task).filter(([, own]) => own.length > others.length);
  const sumCosts = ({ arm }: ArmResult): number =>
    sum(common.map(([, own]) => own.find((result) => result.arm === arm)?.meanCost ?? 0));
  return others.toSorted(
    (a, b) => Number(isUnfit(a, result)) - Number(isUnfit(b, result)) || sumCosts(a) - sumCosts(b) || b.tasks - a.tasks,
  )[0];
}

export function describeInterval({ savingInterval: ends }: ArmResult): string {
  return ends ? `${percent(ends[0])} to ${percent(ends[1])}` : UNDEFINED;
}

export function nameQuality({ distinguishable, difference, interval }: Quality): string {
  if (!distinguishable) return "not shown to differ";
  const isGeneral = interval !== null && interval[0] * interval[1] > 0;
  return `${difference < 0 ? "worse" : "better"}${isGeneral ? "" : " on these tasks; other tasks may differ"}`;
}

function describeQuality({ arm, quality, checkedRuns }: ArmResult): Maybe<string> {
  if (!quality) return null;
  const rates = `On the average task, ${quote(arm)} passes ${percent(quality.passRate)} of checks against the baseline's ${percent(quality.baselinePassRate)}`;
  const runs = plural(checkedRuns, "run");
  if (Math.abs(quality.difference) < 1e-12) return `${rates}, though ${runs} could miss a small gap.`;
  if (!quality.distinguishable)
    return `${rates}, and ${runs} cannot tell that gap from chance (${pStatement(quality)}).`;
  return `${rates} (${pStatement(quality)}), so it is ${nameQuality(quality)}.`;
}

function describeUnpriced({ arms }: CampaignResult): string {
  const charges = new Set(arms.flatMap(({ otherCharges }) => listCharges(otherCharges)));
  return wordUnpriced([...charges].map((charge) => OTHER_CHARGES[charge].name));
}

function describeCost(best: ArmResult, result: CampaignResult): string {
  const { baseline, pricings } = result;
  const [pricing] = pricings;
  const { arm, meanCost, baselineCost, saving, savingInterval, tasks } = best;
  const change = (saving ?? 0) < 0 ? `which is ${percent(-(saving ?? 0))} more` : `a saving of ${percent(saving)}`;
  const interval = savingInterval ? ` (95% interval of the saving: ${describeInterval(best)})` : "";
  return `At ${pricing?.model}${pricing?.date ? " prices" : ""}${describeUnpriced(result)}, ${quote(arm)} costs ${dollars(meanCost, baselineCost)} a run against ${dollars(baselineCost)} for ${quote(baseline)}, ${change} over ${plural(tasks, "task")}${interval}.`;
}

/** The other models whose prices turn the answer around. */
function describeReversals(best: ArmResult, { repriced }: CampaignResult): Maybe<string> {
  const isDearer = ({ saving }: Pick<Repriced, "saving">): boolean => (saving ?? 0) < 0;
  const reversals = repriced.filter(
    (row) => row.arm === best.arm && row.billing === "measured" && isDearer(row) !== isDearer(best),
  );
  if (reversals.length === 0) return null;
  const way = isDearer(best) ? "less" : "more";
  const name = ({ model, saving }: Repriced): string => `${model} (${percent(Math.abs(saving ?? 0))} ${way})`;
  return `But it costs ${way} than the baseline at the prices of ${list(reversals, reversals.length, name)}.`;
}

function advise(best: ArmResult, result: CampaignResult, hasReversals: boolean): string {
  const { baseline } = result;
  const { arm, saving, savingInterval, quality } = best;
  if (failsTooOften(arm, result)) return `keep ${quote(baseline)}, and find why the runs of ${quote(arm)} fail.`;
  if (isWorse(best)) return `keep ${quote(baseline)}, unless you can accept the loss of quality.`;
  if ((saving ?? 0) <= 0) return `keep ${quote(baseline)}, since switching saves nothing at these prices.`;
  if (!quality) return "before you switch, record whether each run passed.";
  if (!savingInterval || savingInterval[0] <= 0)
    return "run more tasks before you switch, since the saving could be chance.";
  if (quality.difference < -1e-12) return "if a gap of that size would matter, repeat the runs before you switch.";
  if (failsMore(arm, result)) return `before you switch, check that ${quote(arm)} did not cause its failed runs.`;
  return `switch to ${quote(arm)}${hasReversals ? " only on a model where it saves" : ""}, and keep checking its quality.`;
}

/** The cost, what could overturn it, the quality, and what to do. */
export function answerCampaign(result: CampaignResult): Answer {
  const best = chooseBestArm(result);
  const failures = describeFailures(best?.arm, result);
  const doubt = findCostDoubt(result, best);
  const caution = doubt && `Do not rely on these costs: ${doubt.reason}`;
  if (!best)
    return {
      headline: `There is only the baseline${failures ? " to price" : ""}, which costs ${dollars(result.arms[0]?.meanCost)} a run${describeUnpriced(result)}.`,
      support: [failures, caution],
      next: failures ? "find why those runs fail, and run them again." : "add the runs of another arm to compare.",
    };
  const reversals = describeReversals(best, result);
  return {
    headline: describeCost(best, result),
    tone: isUnfit(best, result) ? "bad" : doubt || reversals ? "unsure" : undefined,
    support: [
      reversals,
      failures,
      caution,
      describeQuality(best) || "No quality was recorded, so nothing shows that the change is safe.",
    ],
    next: doubt && !isUnfit(best, result) ? doubt.remedy : advise(best, result, Boolean(reversals)),
  };
}
