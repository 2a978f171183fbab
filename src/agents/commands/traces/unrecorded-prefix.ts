import { share, sum } from "../../../stats/counts.js";
import type { Session, ToolFacts, Turn } from "../../logs/conversation.js";
import { chooseLevel, type Pricing, priceAtLevel } from "../../pricing/prices.js";
import { inputTokensOf, type Usage } from "../../pricing/usage.js";

/** The system prompt and tools that every call starts with, where the log leaves them out. */
export interface UnrecordedPrefix {
  /** Those in which it could be measured. */
  readonly sessions: number;
  readonly turns: number;
  readonly meanTokens: number;
  /** Of all the input that the provider reported, in whose tokens it is measured. */
  readonly shareOfReported: number | null;
  /** Dollars over all those turns. Null unless each has a price. */
  readonly cost: number | null;
  /** Dollars over those of them that have a price. */
  readonly pricedCost: number;
  /** The client searches for tools, whether or not the log names those that wait. */
  readonly searches: boolean;
  /** How many tools the log names as waiting for a search. Their definitions are no part of it. */
  readonly deferredTools: number;
}

/** A cache holds the start of the input, so the prefix takes a call's reads first, and then its writes. */
function pricePrefix(tokens: number, usage: Usage, oneHourWrites: number, pricing: Pricing): number {
  const level = chooseLevel(pricing, inputTokensOf(usage));
  const cacheRead = Math.min(tokens, usage.cacheRead);
  const cacheWrite = Math.min(tokens - cacheRead, usage.cacheWrite);
  const input = Math.min(tokens - cacheRead - cacheWrite, usage.input);
  return priceAtLevel(level, { input, cacheWrite, cacheRead, output: 0 }, Math.min(cacheWrite, oneHourWrites));
}

export function summarisePrefixes(
  sessions: readonly Session[],
  findPricing: (turn: Turn) => Pricing | null,
  { namedAsDeferred, searchesUnnamed }: ToolFacts,
): UnrecordedPrefix | null {
  const measured = sessions
    .map((session) => session.filter(({ unrecorded }) => unrecorded > 0))
    .filter((own) => own.length > 0);
  if (measured.length === 0) return null;
  const turns = measured.flat();
  const reported = sum(sessions.flat().map(({ usage }) => (usage ? inputTokensOf(usage) : 0)));
  const costs = turns.flatMap((turn) => {
    const pricing = findPricing(turn);
    return turn.usage ? [pricing && pricePrefix(turn.unrecorded, turn.usage, turn.oneHourWrites, pricing)] : [];
  });
  const pricedCost = sum(costs.map((cost) => cost ?? 0));
  return {
    sessions: measured.length,
    turns: turns.length,
    meanTokens: sum(turns.map(({ unrecorded }) => unrecorded)) / turns.length,
    shareOfReported: share(sum(turns.map(({ usage, unrecorded }) => (usage ? unrecorded : 0))), reported),
    cost: costs.includes(null) ? null : pricedCost,
    pricedCost,
    searches: searchesUnnamed || namedAsDeferred.size > 0,
    deferredTools: namedAsDeferred.size,
  };
}
