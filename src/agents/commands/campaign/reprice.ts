import { share } from "../../../stats/counts.js";
import { type PriceLevel, priceAtLevel } from "../../pricing/prices.js";
import type { TokenKind } from "../../pricing/usage.js";
import { byKind } from "../../pricing/usage.js";
import type { Traffic } from "./arms.js";

/** Ways to bill the same tokens. In each, some kinds of token pay another kind's rate. */
export const BILLINGS = {
  measured: { name: "as measured", paysAs: {} },
  freshAtWriteRate: { name: "fresh at the write rate", paysAs: { input: "cacheWrite" } },
  freshAtPlainRate: { name: "fresh at the plain rate", paysAs: { cacheWrite: "input" } },
  noCaching: { name: "no caching", paysAs: { cacheWrite: "input", cacheRead: "input" } },
} as const;
export type Billing = keyof typeof BILLINGS;

function rebill({ rates, oneHourWriteRate }: PriceLevel, billing: Billing): PriceLevel {
  const paysAs: Partial<Record<TokenKind, TokenKind>> = BILLINGS[billing].paysAs;
  return {
    rates: byKind((kind) => rates[paysAs[kind] ?? kind]),
    oneHourWriteRate: paysAs.cacheWrite ? null : oneHourWriteRate,
  };
}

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
  listed: PriceLevel,
  billing: Billing,
  helperPrice: number,
): Priced {
  const level = rebill(listed, billing);
  const priceAgent = ({ usage, oneHourWrites }: Traffic): number => priceAtLevel(level, usage, oneHourWrites);
  const priceHelper = ({ helperTokens }: Traffic): number => (helperTokens * helperPrice) / 1e6;
  const [agent, baselineAgent] = [priceAgent(arm), priceAgent(baseline)];
  const [helperCost, baselineHelperCost] = [priceHelper(arm), priceHelper(baseline)];
  const [meanCost, baselineCost] = [agent + helperCost, baselineAgent + baselineHelperCost];
  const gap = (a: number, b: number): number => (Math.abs(a - b) <= 1e-12 * Math.max(a, b) ? 0 : a - b);
  const [agentSaves, helperAdds] = [gap(baselineAgent, agent), gap(helperCost, baselineHelperCost)];
  const { input } = listed.rates;
  const lead = agentSaves || -helperAdds;
  return {
    meanCost,
    helperCost,
    helperShare: share(helperCost, meanCost),
    baselineCost,
    baselineHelperCost,
    saving: share(gap(baselineCost, meanCost), baselineCost),
    breakEvenInputPrice: agentSaves * helperAdds > 0 && input > 0 ? (input * helperAdds) / agentSaves : null,
    cheaper: lead > 0 ? "arm" : lead < 0 ? "baseline" : "neither",
  };
}
