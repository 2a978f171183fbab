import { share } from "../../../stats/counts.js";
import { type PriceLevel, priceAtLevel } from "../../pricing/prices.js";
import type { Traffic } from "./arms.js";

/** Ways to bill the same tokens, each as the rates that it comes to. */
export const BILLINGS = {
  measured: (level: PriceLevel): PriceLevel => level,
  freshAtWriteRate: ({ rates, oneHourWriteRate }: PriceLevel): PriceLevel => ({
    rates: { ...rates, input: rates.cacheWrite },
    oneHourWriteRate,
  }),
  freshAtPlainRate: ({ rates }: PriceLevel): PriceLevel => ({
    rates: { ...rates, cacheWrite: rates.input },
    oneHourWriteRate: null,
  }),
  noCaching: ({ rates }: PriceLevel): PriceLevel => ({
    rates: { ...rates, cacheWrite: rates.input, cacheRead: rates.input },
    oneHourWriteRate: null,
  }),
} as const;
export type Billing = keyof typeof BILLINGS;

/** Dollars for one run, against the baseline on the same tasks. */
export interface Priced {
  readonly meanCost: number;
  readonly helperCost: number;
  readonly helperShare: number | null;
  readonly baselineCost: number;
  readonly baselineHelperCost: number;
  readonly saving: number | null;
  /** The input price at which the two cost the same, with all of the agent's prices scaled together. */
  readonly breakEvenInputPrice: number | null;
  /** Which is cheaper above that price or, with none, at every price. */
  readonly cheaper: "arm" | "baseline" | "neither";
}

export function priceArm(
  arm: Traffic,
  baseline: Traffic,
  level: PriceLevel,
  billing: Billing,
  helperPrice: number,
): Priced {
  const { rates } = level;
  const priceAgent = ({ usage, oneHourWrites }: Traffic): number =>
    priceAtLevel(BILLINGS[billing](level), usage, oneHourWrites);
  const [agent, baselineAgent] = [priceAgent(arm), priceAgent(baseline)];
  const [helperCost, baselineHelperCost] = [arm, baseline].map(
    ({ helperTokens }) => (helperTokens * helperPrice) / 1e6,
  ) as [number, number];
  const [meanCost, baselineCost] = [agent + helperCost, baselineAgent + baselineHelperCost];
  const gap = (a: number, b: number): number => (Math.abs(a - b) <= 1e-12 * Math.max(a, b) ? 0 : a - b);
  const [agentSaves, helperAdds] = [gap(baselineAgent, agent), gap(helperCost, baselineHelperCost)];
  const lead = agentSaves || -helperAdds;
  return {
    meanCost,
    helperCost,
    helperShare: share(helperCost, meanCost),
    baselineCost,
    baselineHelperCost,
    saving: share(gap(baselineCost, meanCost), baselineCost),
    breakEvenInputPrice:
      agentSaves * helperAdds > 0 && rates.input > 0 ? (rates.input * helperAdds) / agentSaves : null,
    cheaper: lead > 0 ? "arm" : lead < 0 ? "baseline" : "neither",
  };
}
