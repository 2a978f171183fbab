import { isDeepStrictEqual } from "node:util";
import { distance } from "fastest-levenshtein";
import { getOrInsert } from "../../base/group-by.js";
import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { flag } from "../../base/option-specs.js";
import { tokenPrices } from "../../base/parsers.js";
import { list, quote, suggest } from "../../base/words.js";
import { sum } from "../../stats/counts.js";
import { findListing, type Listing, PRICE_TABLE, TABLE_TIME } from "./find-listing.js";
import { byKind, inputTokensOf, type Rates, TOKEN_KINDS, type Usage } from "./usage.js";

export const EXAMPLE_PRICE = option("price", { input: 5, cacheWrite: 6.25, cacheRead: 0.5, output: 25 });

export interface PriceLevel {
  readonly rates: Rates;
  /** For cache writes that last an hour. Null where no such rate is known. */
  readonly oneHourWriteRate: number | null;
}

export interface Pricing extends PriceLevel {
  /** The table's own name for the model; `your prices` for the user's. */
  readonly model: string;
  /** Whose rates these are. Null for the user's. */
  readonly provider: string | null;
  /** A call whose whole input is over `above` tokens pays these rates on all its tokens. Lowest first. */
  readonly longContext: readonly (PriceLevel & { readonly above: number })[];
  /** Of the bundled table. Null for the user's prices. */
  readonly date: string | null;
  /** The service tier that these rates are for. Null for the standard one. */
  readonly tier: string | null;
  /** The table has other rates for other dates or hours. */
  readonly changesWithTime: boolean;
}

/** A model's rates at a time in milliseconds, in a tier if the table has that, and otherwise the standard ones. With no time, as of the table's date. */
export type Tariff = (time?: number, tier?: string | null) => Pricing;

/** The table's rates change only on the hour or the half hour. */
const HALF_HOUR = 30 * 60 * 1000;

function toPricing(listing: Listing, prices: Listing["model_price"], tier: string | null): Pricing {
  function readLevel(inputTokens: number): PriceLevel {
    const rate = (key: string): number | undefined => {
      const price = prices[key];
      if (typeof price !== "object") return price;
      return price.tiers.findLast(({ start }) => inputTokens > start)?.price ?? price.base;
    };
    const input = rate("input_mtok") ?? 0;
    const rates = {
      input,
      cacheWrite: rate("cache_write_mtok") ?? input,
      cacheRead: rate("cache_read_mtok") ?? input,
      output: rate("output_mtok") ?? 0,
    };
    return { rates, oneHourWriteRate: rate("cache_write_1h_mtok") ?? null };
  }
  const starts = Object.values(prices).flatMap((price) =>
    typeof price === "object" ? price.tiers.map(({ start }) => start) : [],
  );
  return {
    model: listing.model.id,
    provider: listing.provider.name,
    ...readLevel(0),
    longContext: [...new Set(starts)].sort((a, b) => a - b).map((above) => ({ above, ...readLevel(above + 1) })),
    date: PRICE_TABLE.date,
    tier,
    changesWithTime: Array.isArray(listing.model.prices),
  };
}

/** A model's rates in the bundled table. `provider`, a name or a URL, says who billed the call. */
export async function findTariff(name: string, provider?: string): Promise<Tariff | null> {
  const listing = await findListing(name, provider);
  if (!listing) return null;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const { model } = listing;
  const host = { ...listing.provider, models: [{ ...model, match: { equals: model.id } }] };
  // A host that borrows the maker's standard rates has tiers of its own.
  const hasTiers = listing.provider.models.includes(model);
  const lookUp = (time: number, priceContext: Record<string, string>): Listing["model_price"] =>
    (calcPrice({}, model.id, { provider: host, timestamp: new Date(time), priceContext }) as Listing).model_price;
  function priceAt(listed: Listing, time: number, tier: string | null): Pricing {
    const standard = lookUp(time, {});
    const inTier = tier && hasTiers ? lookUp(time, { service_tier: tier, processing: tier }) : standard;
    return toPricing(listed, inTier, isDeepStrictEqual(inTier, standard) ? null : tier);
  }
  const known = new Map<string, Pricing>();
  return (time = TABLE_TIME, tier = null) => {
    const key = tier || Array.isArray(model.prices) ? `${Math.floor(time / HALF_HOUR)} ${tier}` : "";
    return getOrInsert(known, key, () => priceAt(listing, time, tier));
  };
}

/** In dollars. One-hour writes pay the five-minute rate where the level has none of their own. */
export function priceAtLevel({ rates, oneHourWriteRate }: PriceLevel, usage: Usage, oneHourWrites: number): number {
  const surcharge = (oneHourWriteRate ?? rates.cacheWrite) - rates.cacheWrite;
  return sum(TOKEN_KINDS.map((kind) => usage[kind] * rates[kind])) / 1e6 + (oneHourWrites * surcharge) / 1e6;
}

/** Dollars for one call, or a `part` of it. The rates go by its whole input, cached tokens included: never pass a sum of calls. */
export function priceCall(pricing: Pricing, usage: Usage, oneHourWrites: number = 0, part: Usage = usage): number {
  const level = pricing.longContext.findLast(({ above }) => inputTokensOf(usage) > above) ?? pricing;
  return priceAtLevel(level, part, Math.min(oneHourWrites, part.cacheWrite));
}

export async function requireTariff(model: string): Promise<Tariff> {
  const tariff = await findTariff(model);
  if (tariff) return tariff;
  const { findProvider } = await import("@pydantic/genai-prices");
  const names = new Set(
    ["anthropic", "openai", "google", "deepseek", "mistral", "x-ai"].flatMap(
      (providerId) => findProvider({ providerId })?.models.map(({ id }) => id) ?? [],
    ),
  );
  const near = [...names].sort((a, b) => distance(model, a) - distance(model, b)).slice(0, 3);
  throw new InputError(
    say`The price table has no model ${quote(model)}. The nearest are ${list(near.map(quote))}. Or give dollars a million tokens: ${EXAMPLE_PRICE}`,
  );
}

/** The user's rates. A cache rate may be left out only where no token is of its kind. */
export function givenPricing(given: Partial<Rates>, used: Usage): Pricing {
  const unknown = Object.keys(given).find((key) => !TOKEN_KINDS.some((kind) => kind === key));
  if (unknown !== undefined)
    throw new InputError(
      say`${quote(unknown)} in ${option("price")} is no kind of token. ${suggest(unknown, TOKEN_KINDS)}`,
    );
  const rates = byKind((kind) => {
    const rate = given[kind] ?? (kind.startsWith("cache") && !used[kind] ? given.input : undefined);
    if (typeof rate === "number" && rate >= 0 && rate <= 1e6) return rate;
    throw new InputError(
      say`The ${kind} price is ${rate === undefined ? "missing" : quote(rate)}; expected dollars a million tokens, as in ${EXAMPLE_PRICE}.`,
    );
  });
  return {
    model: "your prices",
    provider: null,
    rates,
    oneHourWriteRate: null,
    longContext: [],
    date: null,
    tier: null,
    changesWithTime: false,
  };
}

export const TOKEN_PRICE = flag<Partial<Rates>>(
  "<kind=dollars,…>",
  "dollars a million tokens: input, cacheWrite, cacheRead, output",
  tokenPrices,
);
