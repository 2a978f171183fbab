import { sortedGroups } from "../../../base/group-by.js";
import { InputError } from "../../../base/input-error.js";
import { fieldOption, MessageSet, say } from "../../../base/message.js";
import { requireKnownOptions } from "../../../base/options.js";
import { toResult } from "../../../base/result.js";
import { present } from "../../../base/words.js";
import { HARNESSES } from "../../../harnesses/harnesses.js";
import { FIELD_OPTIONS, type FieldOptions } from "../../../io/records/file-options.js";
import { type Fields, readFields } from "../../../io/records/read-fields.js";
import type { Source } from "../../../io/records/records.js";
import { readAmount } from "../../../io/records/values.js";
import { readUsageFields } from "../../pricing/read-usage.js";
import { allTokensOf } from "../../pricing/usage.js";
import { isUsageColumn } from "../../pricing/usage-counts.js";
import { type BilledCall, type BillingResult, fitAndCheckRates } from "./fit-rates.js";

export type { BillingResult };

const ONE_HOUR_WRITES =
  "Some cache writes last an hour, and those cost more. One rate is fitted to all writes, so it may be the one-hour rate or a mix.";

/**
 * Recovers each model's token rates from billed calls, and lists the calls that do not fit.
 * @example
 * (await billing("data/campaign.jsonl")).misfits.length; // 0
 */
export async function billing(source: Source, options: FieldOptions = {}): Promise<BillingResult> {
  requireKnownOptions(options, FIELD_OPTIONS, "billing");
  const calls: (Omit<BilledCall, "place"> & { place: number })[] = [];
  const cautions = new MessageSet();
  function take(fields: Fields<"model" | "usage" | "cost">): void {
    const { usage, overlap, mismatch, isOwnKey, oneHourWrites, ...read } = readUsageFields(fields);
    for (const assumption of read.assumptions) cautions.add(assumption);
    if (oneHourWrites > 0) cautions.add(ONE_HOUR_WRITES);
    const cost = readAmount(read.cost ?? fields.get("cost") ?? fields.record["usage.cost"], "cost");
    const [unusable = null] = present([
      overlap,
      mismatch,
      isOwnKey && "billed to your own key",
      cost === null && "no cost",
      cost === 0 && "billed nothing",
      allTokensOf(usage) === 0 && "no tokens",
      read.blanks.includes("input") && "no input count",
    ]);
    calls.push({ model: fields.name("model"), place: fields.place, usage, oneHourWrites, cost, unusable });
  }
  const alsoWants = (column: string): boolean => isUsageColumn(column) || column === "usage.cost";
  const { input, warnings, placeOf } = await readFields(
    source,
    { names: ["model", "usage", "cost"], harnesses: HARNESSES, alsoWants },
    options,
    take,
  );
  if (calls.every(({ cost }) => cost === null))
    throw new InputError(
      say`${input.name} has no bills. Put them in usage.cost or cost, or add ${fieldOption("cost")}.`,
    );
  const placed = calls.map((call) => ({ ...call, place: placeOf(call.place) }));
  const byModel = sortedGroups(placed, ({ model }) => model);
  const fitted = await Promise.all(byModel.map(([model, own]) => fitAndCheckRates(model, own)));
  return toResult("billing", {
    models: fitted.map(({ rates }) => rates),
    misfits: fitted.flatMap(({ misfits }) => misfits),
    inputs: [input],
    warnings: [...warnings, ...cautions],
  });
}
