import { count, list } from "../../base/words.js";
import { rateText } from "../../report/numbers.js";
import { nameTier } from "./other-charges.js";
import type { Pricing } from "./prices.js";

/** Where calls were billed for more than the prices cover, their cost is not the bill. */
export function wordUnpriced(charges: readonly string[]): string {
  return charges.length > 0 ? `, not counting ${list(charges, 3)}` : "";
}

export function pricingInWords(pricing: Pricing): string {
  const { model, provider, rates, longContext, date, tier, changesWithTime } = pricing;
  const [level] = longContext;
  const each = `${rateText(rates.input)} input, ${rateText(rates.cacheWrite)} cache write, ${rateText(rates.cacheRead)} cache read and ${rateText(rates.output)} output`;
  const source = date ? `, at ${provider}'s rates in the price table of ${date}` : "";
  const higher = level ? ` A call of over ${count(level.above)} input tokens has higher rates.` : "";
  return `${model}${tier ? ` with ${nameTier(tier)}` : ""}${source}: ${each} a million tokens.${higher}${changesWithTime ? " Other dates or hours have other rates." : ""}`;
}
