import { InputError } from "../../../base/input-error.js";
import { MessageSet, option, say } from "../../../base/message.js";
import { isRecord } from "../../../base/objects.js";
import { flag, numeric, type OptionsOf, required } from "../../../base/option-specs.js";
import { type Groups, requireKnownOptions } from "../../../base/options.js";
import { memberList, named, repeated } from "../../../base/parsers.js";
import { toResult } from "../../../base/result.js";
import { present, quote } from "../../../base/words.js";
import { HARNESSES } from "../../../harnesses/harnesses.js";
import { RecordError } from "../../../io/files/place.js";
import { FIELD_OPTIONS } from "../../../io/records/file-options.js";
import { type Fields, readFields } from "../../../io/records/read-fields.js";
import type { Source } from "../../../io/records/records.js";
import {
  isError,
  isMissing,
  readAmount,
  readCount,
  readName,
  toNumber,
  unwrapped,
  yesOrNo,
} from "../../../io/records/values.js";
import { EXAMPLE_PRICE, givenPricing, type Pricing, requireTariff, TOKEN_PRICE } from "../../pricing/prices.js";
import { FOUR_COUNTS, readUsageFields } from "../../pricing/read-usage.js";
import { allTokensOf, type TokenKind, totalUsage } from "../../pricing/usage.js";
import { isUsageColumn } from "../../pricing/usage-counts.js";
import { type CampaignResult, compareArms } from "./analyse.js";
import type { CampaignRow } from "./arms.js";
import { warnOfHelperTokens, warnOfLongContext, warnOfOneHourWrites, warnOfRuns, warnOfTotals } from "./cautions.js";
import { countFailures } from "./failures.js";

export type { CampaignResult };

export const CAMPAIGN_OPTIONS = {
  baseline: required(flag("<arm>", "the arm that the others are compared with")),
  models: flag<readonly string[]>(
    "<id>",
    "a model of the bundled price table; the first prices the main figures",
    repeated,
  ),
  price: TOKEN_PRICE,
  helperPrice: numeric("<dollars>", "dollars a million of the helper's tokens"),
  monthlyRuns: numeric("<n>", "also give the cost of a month of n runs"),
  combined: flag<Groups>(
    "<arm=a,b>",
    "an arm that joins others (default: those named a+b or both)",
    named(memberList, { example: "both=skills,trim" }),
  ),
  seed: numeric("<n>", "for resampling tasks (default: 1)"),
  ...FIELD_OPTIONS,
};
export type CampaignOptions = OptionsOf<typeof CAMPAIGN_OPTIONS>;

const RUN_FIELDS = ["task", "arm", "usage", "helperTokens", "turns", "passed", "checks", "model", "error"] as const;

/** `checks` is their number, with `passed` of them; or the outcomes themselves; or `{ passed, total }`. */
function readChecks(passed: unknown, given: unknown): { passed: number; total: number } | null {
  const checks = unwrapped(given);
  if (isRecord(checks) && "total" in checks) return readChecks(checks.passed, checks.total);
  if (typeof checks === "object" && checks !== null) {
    const outcomes = Object.values(checks).map((check) =>
      yesOrNo(isRecord(check) ? (check.passed ?? check.pass) : check, "a check"),
    );
    return { passed: outcomes.filter(Boolean).length, total: outcomes.length };
  }
  if (isMissing(passed)) return null;
  const total = readCount(checks, "checks");
  if (total === null || Number.isNaN(toNumber(passed)))
    return { passed: yesOrNo(passed, "passed") ? total || 1 : 0, total: total || 1 };
  const counted = readCount(passed, "passed") ?? 0;
  if (counted > total) throw new RecordError(`passed is ${counted}, which is more than the ${total} checks.`);
  return { passed: counted, total };
}

/** Each pricing once. Results go by the model's name, which takes its provider's too where it would mislead. */
function nameApart(pricings: readonly Pricing[]): Pricing[] {
  const named = pricings.map((own) => {
    const hasTwin = pricings.some(({ model, provider }) => model === own.model && provider !== own.provider);
    const looksLikeOpenRouters = own.model.includes("/") && own.provider !== "OpenRouter";
    return hasTwin || looksLikeOpenRouters ? { ...own, model: `${own.model} (${own.provider})` } : own;
  });
  return [...new Map(named.map((own) => [own.model, own])).values()];
}

/**
 * Compares arms with a baseline over the tasks that they share, and prices their tokens again.
 * @example
 * const options = { baseline: "plain", models: ["claude-opus-5"], helperPrice: 0.042 };
 * (await campaign("data/campaign.jsonl", options)).arms.find(({ arm }) => arm === "both")?.saving; // 0.274
 */
export async function campaign(source: Source, options: CampaignOptions): Promise<CampaignResult> {
  requireKnownOptions(options, CAMPAIGN_OPTIONS, "campaign");
  const { models = [], price, helperPrice, monthlyRuns = null, seed } = options;
  const baseline = String(options.baseline);
  if (!price && models.length === 0)
    throw new InputError(say`Give the agent's prices: ${option("models", ["ID"])}, or ${EXAMPLE_PRICE}.`);
  for (const [name, value] of Object.entries({ helperPrice, monthlyRuns, seed })) {
    if (!((value ?? 0) >= 0 && (value ?? 0) <= 1e12))
      throw new InputError(say`${option(name)} is ${quote(value)}; expected a number, zero or more.`);
  }
  const listed = await Promise.all([models].flat().map(async (model) => (await requireTariff(model))()));
  const rows: CampaignRow[] = [];
  const cautions = new MessageSet();
  const leftOut: { arm: string }[] = [];
  const firstBlanks = new Map<TokenKind, number>();
  function take(fields: Fields<(typeof RUN_FIELDS)[number]>): void {
    const [task, arm] = [fields.name("task"), fields.name("arm")];
    const [checks, hasError] = [readChecks(fields.get("passed"), fields.get("checks")), isError(fields.get("error"))];
    if (hasError && !checks?.total) return void leftOut.push({ arm });
    const { usage, blanks, overlap, unexplained, assumptions, ...billed } = readUsageFields(fields, hasError);
    for (const caution of assumptions) cautions.add(caution);
    if (overlap) throw new RecordError(`${overlap}. ${FOUR_COUNTS}`);
    const helperTokens = readCount(fields.get("helperTokens"), "helperTokens");
    const turns = readAmount(fields.get("turns"), "turns");
    // A run's total may count the helper's tokens too, which have their own price.
    const gapToTotal = unexplained === helperTokens ? 0 : unexplained;
    const hasCrashed = hasError || allTokensOf(usage) === 0;
    if (!hasCrashed) for (const kind of blanks) if (!firstBlanks.has(kind)) firstBlanks.set(kind, fields.place);
    const model = typeof fields.get("model") === "string" ? readName(fields.get("model"), "model") : null;
    if (hasCrashed && !checks?.total) return void leftOut.push({ arm });
    rows.push({
      task,
      arm,
      model,
      hasCrashed,
      runs: 1,
      turns,
      usage,
      oneHourWrites: billed.oneHourWrites,
      otherCharges: billed.otherCharges,
      gapToTotal,
      unexplainedTokens: Math.max(0, gapToTotal),
      helperTokens: helperTokens ?? 0,
      isHelperBlank: helperTokens === null,
      checksPassed: checks?.passed ?? 0,
      checks: checks?.total ?? 0,
      checkedRuns: Number(checks !== null),
    });
  }
  const read = await readFields(
    source,
    { names: RUN_FIELDS, harnesses: HARNESSES, alsoWants: isUsageColumn },
    options,
    take,
  );
  // A count that no run has leaves the arms alike. One that only some have would pass for a saving.
  for (const [kind, place] of firstBlanks) {
    if (rows.some(({ usage }) => usage[kind] > 0))
      throw new InputError(
        `${read.placeOf(place)}: the ${kind} token count is blank, though other runs have one. Fill it in, with 0 if there were none, or delete the run.`,
      );
  }
  if (leftOut.some(({ arm }) => arm === baseline) && !rows.some(({ arm }) => arm === baseline))
    throw new InputError(`Every run of ${quote(options.baseline)} has an error or no tokens, so there is no baseline.`);
  if (helperPrice === undefined && rows.some(({ helperTokens }) => helperTokens)) {
    throw new InputError(
      say`The runs used helper tokens, which are part of the bill. Give their price in dollars a million: ${option("helperPrice", 0.042)}, or 0.`,
    );
  }
  const pricings = [
    ...(price ? [givenPricing(price, totalUsage(rows.map(({ usage }) => usage)))] : []),
    ...nameApart(listed),
  ];
  const result = compareArms(rows, { baseline, pricings, helperPrice: helperPrice ?? 0, monthlyRuns }, options);
  return toResult("campaign", {
    ...result,
    failures: countFailures(rows, leftOut),
    inputs: [read.input],
    warnings: present([
      ...read.warnings,
      ...warnOfTotals(rows),
      helperPrice && warnOfHelperTokens(rows, baseline, "helperTokens" in read.input.fields),
      ...cautions,
      warnOfOneHourWrites(rows, pricings),
      ...pricings.map((pricing) => warnOfLongContext(rows, pricing)),
      ...warnOfRuns(rows, leftOut),
      ...result.warnings,
    ]),
  });
}
