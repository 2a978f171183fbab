import type { Message } from "../../../base/message.js";
import { list, quote } from "../../../base/words.js";
import { dollars } from "../../../report/numbers.js";
import { listCharges, OTHER_CHARGES } from "../../pricing/other-charges.js";
import type { Pricing } from "../../pricing/prices.js";
import type { ArmResult, CampaignResult } from "./analyse.js";
import { meanTraffic, type Traffic } from "./arms.js";
import { priceArm } from "./reprice.js";

/** Something billed but not priced that could change which arm is cheaper, and what to do about it. */
export interface CostDoubt {
  readonly reason: string;
  readonly remedy: Message;
}

/** Tokens that no count holds unsettle the answer where they could add this share to an arm's cost. */
const MOST_UNPRICED_SHARE = 0.01;
/** Anthropic's one-hour cache write costs this many times its input rate. */
const ONE_HOUR_MULTIPLE = 2;

/** Such tokens are most often reasoning, so they are weighed at the output rate. */
function doubtUnexplained({ arms, pricings: [pricing] }: CampaignResult): CostDoubt | null {
  const priceUnexplained = ({ unexplainedTokens }: ArmResult): number =>
    (unexplainedTokens * (pricing?.rates.output ?? 0)) / 1e6;
  const unsure = arms.filter((arm) => priceUnexplained(arm) > MOST_UNPRICED_SHARE * arm.meanCost);
  if (unsure.length === 0) return null;
  const name = (arm: ArmResult): string =>
    `${quote(arm.arm)} costs ${dollars(arm.meanCost + priceUnexplained(arm))} a run`;
  return {
    reason: `the usage's totals hold tokens that no count explains, and if those are output, ${list(unsure, 4, name)}.`,
    remedy: "record those tokens, which are often reasoning, before you choose an arm.",
  };
}

/** A charge that both sides pay alike leaves the cheaper one cheaper. */
function doubtOtherCharges(best: ArmResult, baseline: Traffic): CostDoubt | null {
  const [own, theirs] = [best.otherCharges, baseline.otherCharges];
  const uneven = listCharges({ ...own, ...theirs }).filter(
    (charge) => Math.abs((own[charge] ?? 0) - (theirs[charge] ?? 0)) > 1e-9,
  );
  if (uneven.length === 0) return null;
  const names = list(uneven.map((charge) => OTHER_CHARGES[charge].name));
  return {
    reason: `they leave out the billing of ${names}, in which ${quote(best.arm)} and the baseline differ.`,
    remedy: "compare what the two were billed before you choose an arm.",
  };
}

function doubtOneHourWrites(best: ArmResult, baseline: Traffic, result: CampaignResult): CostDoubt | null {
  const { rates, oneHourWriteRate } = result.pricings[0] as Pricing;
  if (oneHourWriteRate !== null) return null;
  const likely = { rates, oneHourWriteRate: Math.max(ONE_HOUR_MULTIPLE * rates.input, rates.cacheWrite) };
  const { meanCost: cost, baselineCost } = priceArm(best, baseline, likely, "measured", result.helperPrice);
  const isReversed = cost < baselineCost !== best.meanCost < best.baselineCost;
  if (!isReversed) return null;
  return {
    reason: `these prices have no rate for one-hour cache writes, and at twice the input rate, as Anthropic bills them, ${quote(best.arm)} costs ${dollars(cost, baselineCost)} a run against ${dollars(baselineCost)}.`,
    remedy: "price the runs at a model that has a one-hour rate before you choose an arm.",
  };
}

/** On the tasks that the arm has. */
function findBaselineTraffic({ arm }: ArmResult, { tasks, baseline }: CampaignResult): Traffic {
  const shared = new Set(tasks.filter((own) => own.arm === arm).map(({ task }) => task));
  return meanTraffic(tasks.filter((own) => own.arm === baseline && shared.has(own.task)));
}

/** The first that applies. The warnings name them all. */
export function findCostDoubt(result: CampaignResult, best: ArmResult | undefined): CostDoubt | null {
  const unexplained = doubtUnexplained(result);
  if (unexplained || !best) return unexplained;
  const baseline = findBaselineTraffic(best, result);
  return doubtOtherCharges(best, baseline) ?? doubtOneHourWrites(best, baseline, result);
}
