import { share, sum } from "../../../stats/counts.js";
import type { Session, Turn } from "../../logs/conversation.js";
import type { ToolFacts } from "../../logs/toolsets.js";
import type { Usage } from "../../pricing/usage.js";
import { listCosts } from "./price-turns.js";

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
function findPrefixUsage(usage: Usage, { unrecorded }: Turn): Usage {
  const cacheRead = Math.min(unrecorded, usage.cacheRead);
  const cacheWrite = Math.min(unrecorded - cacheRead, usage.cacheWrite);
  return { input: Math.min(unrecorded - cacheRead - cacheWrite, usage.input), cacheWrite, cacheRead, output: 0 };
}

export function summarisePrefixes(
  sessions: readonly Session[],
  reportedInput: number,
  facts: ToolFacts,
): UnrecordedPrefix | null {
  const hasPrefix = ({ unrecorded }: Turn): boolean => unrecorded > 0;
  const turns = sessions.flat().filter(hasPrefix);
  if (turns.length === 0) return null;
  const costs = listCosts(turns, findPrefixUsage);
  const pricedCost = sum(costs.map((cost) => cost ?? 0));
  return {
    sessions: sessions.filter((session) => session.some(hasPrefix)).length,
    turns: turns.length,
    meanTokens: sum(turns.map(({ unrecorded }) => unrecorded)) / turns.length,
    shareOfReported: share(sum(turns.map(({ usage, unrecorded }) => (usage ? unrecorded : 0))), reportedInput),
    cost: costs.includes(null) ? null : pricedCost,
    pricedCost,
    searches: facts.searchesUnnamed || facts.namedAsDeferred.size > 0,
    deferredTools: facts.namedAsDeferred.size,
  };
}
