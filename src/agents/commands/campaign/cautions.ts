import { sortedGroups } from "../../../base/group-by.js";
import type { Message } from "../../../base/message.js";
import { count, list, plural, present, quote } from "../../../base/words.js";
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
export function onRuns(rows: readonly CampaignRow[], leftOut: readonly { readonly arm: string }[]): Message[] {
  const crashed = rows.filter(({ hasCrashed }) => hasCrashed);
  const unchecked = rows.filter(({ checks }) => !checks?.total);
  const models = [...new Set(rows.flatMap(({ model }) => model ?? []))].sort();
  const warnings: Message[] = [];
  if (leftOut.length > 0)
    warnings.push(
      `Left out, for an error or no tokens and no outcome: ${runsByArm(leftOut)}. If the arm was at fault, record them as not passed.`,
    );
  if (crashed.length > 0)
    warnings.push(
      `Counted as recorded, despite an error or no tokens: ${runsByArm(crashed)}. A run that is cut short costs less, so read the saving beside the checks.`,
    );
  if (unchecked.length > 0 && unchecked.length < rows.length)
    warnings.push(`Counted in the cost, but with no outcome to count in the quality: ${runsByArm(unchecked)}.`);
  if (models.length > 1)
    warnings.push(
      `The runs name several models (${list(models.map(quote), 4)}), but all are priced alike. The savings are of tokens, not of what was billed.`,
    );
  return warnings;
}

/** Tokens that only the total holds would pass for a saving. */
export function onTotals(rows: readonly CampaignRow[]): string[] {
  const short = rows.filter(({ unexplainedTokens }) => unexplainedTokens > 0);
  const over = rows.filter(({ unexplainedTokens }) => unexplainedTokens < 0);
  const sumGaps = (runs: readonly CampaignRow[]): string =>
    plural(Math.abs(sum(runs.map(({ unexplainedTokens }) => unexplainedTokens))), "token");
  return present([
    short.length > 0 &&
      `In ${runsByArm(short)}, the counts fall short of total_tokens by ${sumGaps(short)} in all. Those are not priced, so the costs are too low. If they are reasoning, record them as reasoning_tokens.`,
    over.length > 0 &&
      `In ${runsByArm(over)}, the counts exceed total_tokens by ${sumGaps(over)} in all, so some may be priced twice. ${FOUR_COUNTS}`,
  ]);
}

/** A blank is no zero: the helper's service may not have reported its tokens. */
export function onHelperTokens(rows: readonly CampaignRow[], baseline: string): string[] {
  const blank = rows.filter(({ arm, helperTokens }) => helperTokens === null && arm !== baseline);
  return present([
    blank.length > 0 &&
      `helperTokens is empty in ${runsByArm(blank)}, so the helper costs nothing there. Write 0 where no helper ran.`,
  ]);
}

export function onOneHourWrites(rows: readonly CampaignRow[], pricings: readonly Pricing[]): string[] {
  const lasting = rows.filter(({ oneHourWrites }) => oneHourWrites > 0);
  const lacking = pricings.filter(({ oneHourWriteRate }) => oneHourWriteRate === null).map(({ model }) => model);
  return present([
    lasting.length > 0 &&
      lacking.length > 0 &&
      `Some cache writes last an hour, in ${runsByArm(lasting)}. There is no rate for those in ${list(lacking, 4)}, so there they are priced as five-minute writes, which cost less.`,
  ]);
}

/** A history that grows steadily ends at about twice its mean length. */
function estimateLongestCall({ usage, turns }: CampaignRow): number {
  return inputTokensOf(usage) * Math.min(1, 2 / (turns || 1));
}

/** A tier goes by the size of one call, and a run's usage is the sum of its calls. */
export function onLongContext(rows: readonly CampaignRow[], pricings: readonly Pricing[]): string[] {
  return pricings.flatMap(({ model, longContext: [tier] }) => {
    const long = tier ? rows.filter((row) => estimateLongestCall(row) > tier.above) : [];
    return tier && long.length > 0
      ? `${model} bills a call of over ${count(tier.above)} input tokens at higher rates, and ${runsByArm(long)} may hold such a call. Only the base rates are applied, so those costs may be too low.`
      : [];
  });
}

/** Shares of checks passed compare only where the checks are the same. */
export function onChecks(arm: string, pairs: readonly (readonly [own: Traffic, baseline: Traffic])[]): string[] {
  const uneven = pairs.filter(
    ([own, baseline]) => own.checks * baseline.checkedRuns !== baseline.checks * own.checkedRuns,
  );
  return uneven.length > 0
    ? [
        `On ${plural(uneven.length, "task")}, ${quote(arm)} ran another number of checks than the baseline, so their shares passed may not compare.`,
      ]
    : [];
}
