import type { ResultOf } from "../../../base/result.js";
import { sum } from "../../../stats/counts.js";
import { listDefinitions, type Session, type ToolFacts, type Turn } from "../../logs/conversation.js";
import type { Period } from "../../logs/dialects/period.js";
import type { Unread } from "../../logs/dialects/reading-notes.js";
import { type Pricing, priceCall } from "../../pricing/prices.js";
import { totalUsage } from "../../pricing/usage.js";
import { type Audit, auditSessions } from "./audit.js";
import { findHeldOutMisses, groupConversations, type HeldOut } from "./held-out.js";
import { type Neighbours, neighboursAmong } from "./neighbours.js";
import { type Recommendation, recommend } from "./recommend.js";
import { mostUsedTools, type Replay, type ReplaySettings, replaySessions } from "./replays.js";
import { summarisePrefixes, type UnrecordedPrefix } from "./unrecorded-prefix.js";

/** The one total that a report quotes. */
export interface TotalCost {
  readonly dollars: number;
  /** Those that it covers, since others may have no price or no usage. */
  readonly turns: number;
  /** The reported usage or, where that is missing, the replay with caching. */
  readonly basis: "usage" | "replay";
  /** What the calls were billed for, and the prices leave out. */
  readonly unpricedCharges: readonly string[];
  /** It is the bill: the reported usage, with no unpriced charge. */
  readonly isReported: boolean;
}

export interface TracesResult extends ResultOf<"traces">, Audit {
  readonly recommendation: Recommendation;
  readonly replays: readonly Replay[];
  /** The tools that were used, most used first; then any deferred ones, and their search. */
  readonly keep: readonly string[];
  readonly alwaysLoaded: readonly string[];
  readonly top: number;
  /** A session and its subagents are one. */
  readonly conversations: number;
  readonly period: Period | null;
  readonly heldOut: HeldOut | null;
  /** Those that only one conversation used, and that pruning by the others would have removed. */
  readonly rareTools: readonly string[];
  readonly neighbours: readonly Neighbours[];
  readonly pricings: readonly Pricing[];
  /** What the figures leave out of the logs, by reason. */
  readonly unread: readonly Unread[];
  /** The reported usage at those prices. Null unless they cover every call and charge. */
  readonly reportedCost: number | null;
  /** Null where no call has a price. */
  readonly totalCost: TotalCost | null;
  /** For logs that leave out the system prompt and the definitions, as Claude Code's do. */
  readonly unrecordedPrefix: UnrecordedPrefix | null;
}

/** A client's own tools stay whatever the advice, and so do those of its servers that have no definitions here. */
function listPrunable({ tools }: Audit, { builtIn, calledByClient }: ToolFacts): string[] {
  return tools.flatMap(({ tool, sessions, definitions }) => {
    if (tool === null || sessions === 0 || builtIn.has(tool)) return [];
    return calledByClient.has(tool) && definitions === 0 ? [] : tool;
  });
}

/** The reported usage, where every priced call has one or the estimate itself rests on it. Otherwise the replay. */
function chooseBasis(
  priced: readonly Turn[],
  costs: readonly number[],
  audit: Audit,
  replay?: Replay,
): Pick<TotalCost, "dollars" | "turns" | "basis"> | null {
  if (costs.length > 0 && (costs.length === priced.length || audit.tokens.unrecorded !== null))
    return { dollars: sum(costs), turns: costs.length, basis: "usage" };
  return replay && priced.length > 0 ? { dollars: replay.pricedCost, turns: priced.length, basis: "replay" } : null;
}

/** Of the turns that report a usage. Null for one with no price. */
function listCosts(turns: readonly Turn[], findPricing: ReplaySettings["findPricing"]): (number | null)[] {
  return turns.flatMap((turn) => {
    const pricing = findPricing(turn);
    return turn.usage ? [pricing && priceCall(pricing, turn.usage, turn.oneHourWrites)] : [];
  });
}

interface Settings extends Omit<ReplaySettings, "alwaysLoaded"> {
  readonly alwaysTop: number;
  readonly sandbox: boolean;
  readonly facts: ToolFacts;
  readonly unread: readonly Unread[];
  readonly sideCalls: readonly Turn[];
  readonly unpricedCharges: readonly string[];
}

function addUpBill(
  turns: readonly Turn[],
  audit: Audit,
  replay: Replay | undefined,
  { findPricing, sideCalls, unpricedCharges }: Settings,
): Pick<TracesResult, "usage" | "reportedCost" | "totalCost"> {
  const [costs, sideCosts] = [listCosts(turns, findPricing), listCosts(sideCalls, findPricing)];
  const allCosts = [...costs, ...sideCosts];
  const usages = [audit.usage, ...sideCalls.map(({ usage }) => usage)].filter((usage) => usage !== null);
  const total = chooseBasis(
    turns.filter(findPricing),
    costs.filter((cost) => cost !== null),
    audit,
    replay,
  );
  const isComplete = unpricedCharges.length === 0;
  return {
    usage: usages.length > 0 ? totalUsage(usages) : null,
    reportedCost: isComplete && allCosts.length > 0 && allCosts.every((cost) => cost !== null) ? sum(allCosts) : null,
    totalCost: total && {
      ...total,
      dollars: total.dollars + sum(sideCosts.map((cost) => cost ?? 0)),
      unpricedCharges,
      isReported: isComplete && total.basis === "usage",
    },
  };
}

export function analyseTraces(
  sessions: readonly Session[],
  settings: Settings,
): Omit<TracesResult, keyof ResultOf<string> | "pricings" | "period"> {
  const mayHideCalls = settings.unread.some((own) => own.mayHideCalls);
  const audit = auditSessions(sessions, settings.facts, mayHideCalls);
  const [used, unused] = [mostUsedTools(audit), new Set(audit.unusedTools)];
  const others = audit.tools.flatMap(({ tool }) => (tool === null || unused.has(tool) ? [] : tool));
  const keep = [...new Set([...used, ...others, ...audit.deferredTools])];
  const [conversations, prunable] = [groupConversations(sessions), listPrunable(audit, settings.facts)];
  const alwaysLoaded = used.filter((tool) => prunable.includes(tool)).slice(0, settings.alwaysTop);
  const { heldOut, rareTools } = findHeldOutMisses(conversations, prunable);
  const turns = sessions.flat();
  const offered = new Map(listDefinitions(turns).map((tool) => [tool.name, tool]));
  const replays = replaySessions(sessions, audit, { ...settings, alwaysLoaded });
  return {
    ...audit,
    recommendation: recommend({
      audit,
      conversations: conversations.length,
      prunable,
      heldOut,
      replays,
      mayHideCalls,
      hasSandbox: settings.sandbox,
    }),
    replays,
    keep,
    alwaysLoaded,
    top: settings.top,
    conversations: conversations.length,
    heldOut,
    rareTools,
    neighbours: neighboursAmong([...offered.values()]),
    unread: settings.unread,
    ...addUpBill(turns, audit, replays[0], settings),
    unrecordedPrefix: summarisePrefixes(sessions, settings.findPricing, settings.facts),
  };
}
