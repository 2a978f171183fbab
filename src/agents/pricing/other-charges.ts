import { recordOf } from "../../base/objects.js";
import { shorten } from "../../base/words.js";
import { toNumber, unwrapped } from "../../io/records/values.js";

/** What a usage object can show to be billed besides its four counts at standard rates, and which way that errs. */
export const OTHER_CHARGES = {
  otherModelTokens: {
    name: "another model's tokens (an advisor's, or an attempt's before a fallback)",
    errs: "too low",
  },
  searches: { name: "web searches", errs: "too low" },
  fastMode: { name: "fast mode", errs: "too low" },
  priorityTier: { name: "the priority tier", errs: "too low" },
  usOnly: { name: "US-only inference", errs: "too low" },
  discountTier: { name: "the batch or flex tier", errs: "too high" },
  otherTier: { name: "a service tier that is not known", errs: "not the bill" },
} as const;

export type Charge = keyof typeof OTHER_CHARGES;
/** How many tokens or searches, or 1 for a way of billing. Those that do not apply are absent. */
export type OtherCharges = Readonly<Partial<Record<Charge, number>>>;

/** The columns in which a table shows them. */
export const CHARGE_COLUMN =
  /^service_tier$|^usage\.(iterations|server_tool_use|num_search_queries|speed|service_tier|inference_geo|input_token_details)\b/;

const STANDARD_TIER = /^(|default|standard(_only)?|auto|on_demand|(traffic_type_)?unspecified)$/;
const CHARGE_BY_TIER = new Map<string, Charge>([
  ["fast", "fastMode"],
  ["priority", "priorityTier"],
  ["flex", "discountTier"],
  ["batch", "discountTier"],
]);

/** A value of a usage object, which a table may hold as a column or as JSON text. */
export function readDetail(usage: Record<string, unknown>, key: string, innerKey?: string): unknown {
  const value = unwrapped(usage[key] ?? usage[`usage.${key}`]);
  return innerKey === undefined ? value : (recordOf(value)[innerKey] ?? usage[`usage.${key}.${innerKey}`]);
}

/** The tier that a usage object names or, failing that, the one named `beside` it. Null for the standard one. */
export function readTier(usage: Record<string, unknown>, beside: unknown): string | null {
  const speed = readDetail(usage, "speed");
  if (speed === "fast") return speed;
  // LangChain names the tier only by counting tokens under it.
  const counted = ["priority", "flex"].find((tier) => toNumber(readDetail(usage, "input_token_details", tier)) > 0);
  const named = counted ?? readDetail(usage, "service_tier") ?? usage.serviceTier ?? usage.trafficType ?? beside;
  const tier = typeof named === "string" ? named.trim().toLowerCase().replace("on_demand_", "") : "";
  return STANDARD_TIER.test(tier) ? null : shorten(tier, 40);
}

export function nameTier(tier: string): string {
  return tier === "fast" ? OTHER_CHARGES.fastMode.name : `the ${tier} tier`;
}

/** The charges besides the tier. */
export function findExtras(usage: Record<string, unknown>, otherModelTokens: number): OtherCharges {
  const searches = toNumber(
    readDetail(usage, "server_tool_use", "web_search_requests") ?? readDetail(usage, "num_search_queries"),
  );
  return {
    ...(otherModelTokens > 0 && { otherModelTokens }),
    ...(searches > 0 && { searches }),
    ...(readDetail(usage, "inference_geo") === "us" && { usOnly: 1 }),
  };
}

/** For prices that are all at standard rates, where a tier is one more charge that they leave out. */
export function withTier(extras: OtherCharges, tier: string | null): OtherCharges {
  return tier === null ? extras : { ...extras, [CHARGE_BY_TIER.get(tier) ?? "otherTier"]: 1 };
}

export function listCharges(charges: OtherCharges): Charge[] {
  return Object.keys(charges) as Charge[];
}

export function warnOfCharge(charge: Charge): string {
  const { name, errs } = OTHER_CHARGES[charge];
  return `Some usage is billed for ${name}. Standard token rates leave that out, so costs at those rates are ${errs}.`;
}
