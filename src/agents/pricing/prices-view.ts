import { count } from "../../base/words.js";
import { rateText } from "../../report/numbers.js";
import { nameTier } from "./other-charges.js";
import type { Pricing } from "./prices.js";

export function pricingInWords(pricing: Pricing): string {
  const {
    model,
    provider,
    rates,
    longContext: [level],
    date,
    tier,
    changesWithTime,
  } = pricing;
  const each = `${rateText(rates.input)} input, ${rateText(rates.cacheWrite)} cache write, ${rateText(rates.cacheRead)} cache read and ${rateText(rates.output)} output`;
  const source = date ? `, at ${provider}'s rates in the price table of ${date}` : "";
  const higher = level ? ` A call of over ${count(level.above)} input tokens has higher rates.` : "";
  return `${model}${tier ? ` with ${nameTier(tier)}` : ""}${source}: ${each} a million tokens.${higher}${changesWithTime ? " Other dates or hours have other rates." : ""}`;
}
