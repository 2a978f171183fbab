import { groupBy } from "../../../base/group-by.js";
import { type Message, option, say } from "../../../base/message.js";
import { count, list, plural, present, quote } from "../../../base/words.js";
import type { Turn } from "../../logs/conversation.js";
import { PRICE_TABLE } from "../../pricing/find-listing.js";
import { listCharges, nameTier, OTHER_CHARGES, warnOfCharge } from "../../pricing/other-charges.js";
import { findTariff, type Pricing, priceCall, type Tariff } from "../../pricing/prices.js";
import type { Usage } from "../../pricing/usage.js";

export interface TurnPrices {
  /** Each set of rates that some call pays. */
  readonly pricings: Pricing[];
  /** What the calls were billed for, and those rates leave out. */
  readonly unpricedCharges: string[];
  readonly warnings: Message[];
}

function warnOfUnlisted(turns: readonly Turn[]): Message | false {
  const unlisted = turns.filter(({ pricing }) => !pricing);
  const models = new Set(unlisted.flatMap(({ billedAs }) => billedAs.model ?? []));
  const priceOptions = say`${option("model")} or ${option("price")}`;
  const remedy =
    unlisted.length < turns.length
      ? say`, so the costs leave out ${count(unlisted.length)} of ${plural(turns.length, "call")}. To price every call alike, add ${priceOptions}.`
      : say`. For costs, add ${priceOptions}.`;
  return models.size > 0 && say`The price table has no ${list([...models].map(quote), 4)}${remedy}`;
}

function warnOfTier(tier: string, calls: number, unpriced: number): string {
  const start = `${plural(calls, "call")} used ${nameTier(tier)}`;
  if (unpriced === 0) return `${start}, and the costs are at its rates.`;
  return `${start}. These prices have no such rate for ${unpriced < calls ? `${count(unpriced)} of them` : "that model and date"}, so the costs are at standard rates there, and are not the bill.`;
}

/** Gives each call the rates of its own date and tier, as its own model unless one is chosen. */
export async function priceTurns(turns: readonly Turn[], chosen: Tariff | null): Promise<TurnPrices> {
  const pricings = new Set<Pricing>();
  for (const own of groupBy(turns, ({ billedAs }) => `${billedAs.model} ${billedAs.provider}`).values()) {
    const { model, provider } = (own[0] as Turn).billedAs;
    const tariff = chosen ?? (model === null ? null : await findTariff(model, provider));
    if (!tariff) continue;
    for (const turn of own) {
      turn.pricing = tariff(turn.billedAs.date, turn.billedAs.tier);
      pricings.add(turn.pricing);
    }
  }
  const inTiers = turns.filter(({ billedAs }) => billedAs.tier !== null);
  const tiers = [...groupBy(inTiers, ({ billedAs }) => billedAs.tier as string)].map(([tier, own]) => ({
    tier,
    calls: own.length,
    unpriced: own.filter(({ pricing }) => pricing?.tier !== tier).length,
  }));
  const charges = [...new Set(turns.flatMap(({ billedAs }) => listCharges(billedAs.extras)))];
  const undated = turns.filter(({ billedAs, pricing }) => billedAs.date === undefined && pricing?.changesWithTime);
  return {
    pricings: [...new Map([...pricings].map((own) => [JSON.stringify(own), own])).values()],
    unpricedCharges: [
      ...tiers.flatMap(({ tier, unpriced }) => (unpriced > 0 ? nameTier(tier) : [])),
      ...charges.map((charge) => OTHER_CHARGES[charge].name),
    ],
    warnings: present([
      warnOfUnlisted(turns),
      ...tiers.map(({ tier, calls, unpriced }) => warnOfTier(tier, calls, unpriced)),
      ...charges.map(warnOfCharge),
      undated.length > 0 &&
        `The log gives no date for ${plural(undated.length, "call")} to a model whose rates change with time, so those of ${PRICE_TABLE.date} are used.`,
      turns.some(({ oneHourWrites, pricing }) => oneHourWrites > 0 && pricing?.oneHourWriteRate === null) &&
        "Some cache writes last an hour. Those cost more than the five-minute rate at which they are priced here.",
    ]),
  };
}

/** Dollars for each turn that reports a usage, or for the part of it that `partOf` gives. Null for one with no price. */
export function listCosts(
  turns: readonly Turn[],
  partOf: (usage: Usage, turn: Turn) => Usage = (usage) => usage,
): (number | null)[] {
  return turns.flatMap((turn) => {
    const { usage, pricing, oneHourWrites } = turn;
    return usage ? [pricing && priceCall(pricing, usage, oneHourWrites, partOf(usage, turn))] : [];
  });
}
