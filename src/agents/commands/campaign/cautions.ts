import { sortedGroups } from "../../../base/group-by.js";
import { fieldOption, type Message, say } from "../../../base/message.js";
import { count, list, type Maybe, plural, quote } from "../../../base/words.js";
import { sum } from "../../../stats/counts.js";
import type { Pricing } from "../../pricing/prices.js";
import { FOUR_COUNTS } from "../../pricing/read-usage.js";
import { inputTokensOf } from "../../pricing/usage.js";
import type { CampaignRow, Traffic } from "./arms.js";

/** `3 runs of "trim" and 1 run of "plain"`. */
function runsByArm(runs: readonly { readonly arm: string }[]): string {
  const byArm = sortedGroups(runs, ({ arm }) => arm);
  return list(byArm, 5, ([arm, own]) => `${plural(own.length, "run")} of ${quote(arm)}`);
}

/** A run that crashed costs little, and would pass for a saving. */
export function warnOfRuns(
  rows: readonly CampaignRow[],
  leftOut: readonly { readonly arm: string }[],
): Maybe<string>[] {
  const crashed = rows.filter(({ hasCrashed }) => hasCrashed);
  const unchecked = rows.filter(({ checks }) => checks === 0);
  const models = [...new Set(rows.flatMap(({ model }) => model ?? []))].sort();
  return [
    leftOut.length > 0 &&
      `Left out, for an error or no tokens and no outcome: ${runsByArm(leftOut)}. If the arm was at fault, record them as not passed.`,
    crashed.length > 0 &&
      `Counted as recorded, despite an error or no tokens: ${runsByArm(crashed)}. A run that is cut short costs less, so read the saving beside the checks.`,
    unchecked.length > 0 &&
      unchecked.length < rows.length &&
      `Counted in the cost, but with no outcome to count in the quality: ${runsByArm(unchecked)}.`,
    models.length > 1 &&
      `The runs name several models (${list(models, 4, quote)}), but all are priced alike. The savings are of tokens, not of what was billed.`,
  ];
}

/** Tokens that only the total holds would pass for a saving. */
export function warnOfTotals(rows: readonly CampaignRow[]): Maybe<string>[] {
  const short = rows.filter(({ gapToTotal }) => gapToTotal > 0);
  const over = rows.filter(({ gapToTotal }) => gapToTotal < 0);
  const sumGaps = (runs: readonly CampaignRow[]): string =>
    plural(Math.abs(sum(runs.map(({ gapToTotal }) => gapToTotal))), "token");
  return [
    short.length > 0 &&
      `In ${runsByArm(short)}, the counts fall short of total_tokens by ${sumGaps(short)} in all. Those are not priced, so the costs are too low. If they are reasoning, record them as reasoning_tokens.`,
    over.length > 0 &&
      `In ${runsByArm(over)}, the counts exceed total_tokens by ${sumGaps(over)} in all, so some may be priced twice. ${FOUR_COUNTS}`,
  ];
}

/** A blank is no zero: the helper's service may not have reported its tokens. */
export function warnOfHelperTokens(rows: readonly CampaignRow[], baseline: string, hasColumn: boolean): Maybe<Message> {
  if (!hasColumn)
    return say`The runs have no helperTokens, so the helper costs nothing here. Name the column with ${fieldOption("helperTokens")}.`;
  const blank = rows.filter(({ arm, isHelperBlank }) => isHelperBlank && arm !== baseline);
  if (blank.length === 0) return null;
  return `helperTokens is empty in ${runsByArm(blank)}, so the helper costs nothing there. Write 0 where no helper ran.`;
}

export function warnOfOneHourWrites(rows: readonly CampaignRow[], pricings: readonly Pricing[]): Maybe<string> {
  const lasting = rows.filter(({ oneHourWrites }) => oneHourWrites > 0);
  const lacking = pricings.filter(({ oneHourWriteRate }) => oneHourWriteRate === null).map(({ model }) => model);
  if (lasting.length === 0 || lacking.length === 0) return null;
  return `Some cache writes last an hour, in ${runsByArm(lasting)}. There is no rate for those in ${list(lacking, 4)}, so there they are priced as five-minute writes, which cost less.`;
}

/** A history that grows steadily ends at about twice its mean length. */
function estimateLongestCall({ usage, turns }: CampaignRow): number {
  return inputTokensOf(usage) * Math.min(1, 2 / (turns || 1));
}

/** A tier goes by the size of one call, and a run's usage is the sum of its calls. */
export function warnOfLongContext(
  rows: readonly CampaignRow[],
  { model, longContext: [tier] }: Pricing,
): Maybe<string> {
  const long = tier ? rows.filter((row) => estimateLongestCall(row) > tier.above) : [];
  if (!tier || long.length === 0) return null;
  return `${model} bills a call of over ${count(tier.above)} input tokens at higher rates, and ${runsByArm(long)} may hold such a call. Only the base rates are applied, so those costs may be too low.`;
}

/** Shares of checks passed compare only where the checks are the same. */
export function warnOfChecks(
  arm: string,
  pairs: readonly (readonly [own: Traffic, baseline: Traffic])[],
): Maybe<string> {
  const uneven = pairs.filter(([own, base]) => own.checks * base.checkedRuns !== base.checks * own.checkedRuns);
  if (uneven.length === 0) return null;
  return `On ${plural(uneven.length, "task")}, ${quote(arm)} ran another number of checks than the baseline, so their shares passed may not compare.`;
}
