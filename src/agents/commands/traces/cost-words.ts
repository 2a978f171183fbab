import { count } from "../../../base/words.js";
import { dollars, percent } from "../../../report/numbers.js";
import { wordUnpriced } from "../../pricing/prices-view.js";
import type { TotalCost, TracesResult } from "./analyse.js";
import type { Replay } from "./replays.js";

/** The total, with the calls and the days that it covers. */
export function wordTotal({ turns, period }: TracesResult, total: TotalCost): string {
  const calls = total.turns < turns ? `${count(total.turns)} of the ${count(turns)} calls` : "the calls";
  const days = period && (period.from === period.to ? ` on ${period.from}` : ` from ${period.from} to ${period.to}`);
  const verb = total.basis === "replay" ? "would cost with caching" : total.isReported ? "cost" : "would cost";
  return `the ${dollars(total.dollars)} that ${calls}${days ?? ""} ${verb}${wordUnpriced(total.unpricedCharges)}`;
}

export function wordSaving(result: TracesResult, name: Replay["option"]): string {
  const { replays, totalCost } = result;
  const [recorded, replay] = [replays[0], replays.find((own) => own.option === name)];
  const tokens = `${percent(replay?.saving, 0)} of input tokens`;
  if (!totalCost || !recorded?.pricedCost || !replay) return tokens;
  // Where the real calls cost less than their replay, as with a cache that sessions share, so does what they save.
  const scale = Math.min(1, totalCost.dollars / recorded.pricedCost);
  return `${tokens}, or about ${dollars(scale * (recorded.pricedCost - replay.pricedCost))} of ${wordTotal(result, totalCost)}`;
}
