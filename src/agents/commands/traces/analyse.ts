import type { ResultOf } from "../../../base/result.js";
import { byText, present } from "../../../base/words.js";
import { sum } from "../../../stats/counts.js";
import { listDefinitions } from "../../logs/conversation.js";
import type { Period } from "../../logs/dialects/period.js";
import type { Unread } from "../../logs/dialects/reading-notes.js";
import type { Logs } from "../../logs/read-logs.js";
import type { ToolFacts } from "../../logs/toolsets.js";
import type { Pricing } from "../../pricing/prices.js";
import { type Audit, auditSessions } from "./audit.js";
import { findHeldOutMisses, groupConversations, type HeldOut } from "./held-out.js";
import { type Neighbours, neighboursAmong } from "./neighbours.js";
import type { TurnPrices } from "./price-turns.js";
import { listCosts } from "./price-turns.js";
import { type Recommendation, recommend } from "./recommend.js";
import { type Replay, type ReplaySettings, replaySessions } from "./replays.js";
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

function listMostUsed({ tools }: Audit): string[] {
  return tools
    .filter(({ tool, sessions }) => tool !== null && sessions > 0)
    .sort((a, b) => b.sessions - a.sessions || b.calls - a.calls || byText(a.tool ?? "", b.tool ?? ""))
    .map(({ tool }) => tool as string);
}

/** By the reported usage, where every priced call has one or the estimate itself rests on it. Otherwise by the replay. */
function addUpBill(
  { sessions, sideCalls }: Logs,
  { tokens }: Audit,
  replayedCost: number,
  unpricedCharges: readonly string[],
): Pick<TracesResult, "reportedCost" | "totalCost"> {
  const turns = sessions.flat();
  const priced = turns.filter(({ pricing }) => pricing).length;
  const [costs, sideCosts] = [listCosts(turns), listCosts(sideCalls)];
  const [allCosts, known] = [[...costs, ...sideCosts], costs.filter((cost) => cost !== null)];
  const isByUsage = known.length > 0 && (known.length === priced || tokens.unrecorded !== null);
  const isComplete = unpricedCharges.length === 0;
  const total: TotalCost = {
    dollars: (isByUsage ? sum(known) : replayedCost) + sum(present(sideCosts)),
    turns: isByUsage ? known.length : priced,
    basis: isByUsage ? "usage" : "replay",
    unpricedCharges,
    isReported: isComplete && isByUsage,
  };
  return {
    reportedCost: isComplete && allCosts.length > 0 && allCosts.every((cost) => cost !== null) ? sum(allCosts) : null,
    totalCost: priced > 0 ? total : null,
  };
}

interface Settings extends Omit<ReplaySettings, "alwaysLoaded"> {
  readonly alwaysTop: number;
  readonly sandbox: boolean;
}

export function analyseTraces(
  logs: Logs,
  { pricings, unpricedCharges }: TurnPrices,
  settings: Settings,
): Omit<TracesResult, keyof ResultOf<string>> {
  const { sessions, facts, unread } = logs;
  const mayHideCalls = unread.some((own) => own.mayHideCalls);
  const audit = auditSessions(logs, mayHideCalls);
  const [used, unused] = [listMostUsed(audit), new Set(audit.unusedTools)];
  const others = audit.tools.flatMap(({ tool }) => (tool === null || unused.has(tool) ? [] : tool));
  const [conversations, prunable] = [groupConversations(sessions), listPrunable(audit, facts)];
  const alwaysLoaded = used.filter((tool) => prunable.includes(tool)).slice(0, settings.alwaysTop);
  const offered = new Map(listDefinitions(sessions.flat()).map((tool) => [tool.name, tool]));
  const replays = replaySessions(sessions, audit, { ...settings, alwaysLoaded: [...alwaysLoaded, ...facts.builtIn] });
  const findings = {
    replays,
    keep: [...new Set([...used, ...others, ...audit.deferredTools])],
    alwaysLoaded,
    top: settings.top,
    conversations: conversations.length,
    ...findHeldOutMisses(conversations, prunable),
    neighbours: neighboursAmong([...offered.values()]),
    unread,
    ...addUpBill(logs, audit, replays[0]?.pricedCost ?? 0, unpricedCharges),
    unrecordedPrefix: summarisePrefixes(sessions, audit.reported?.inputTokens ?? 0, facts),
    period: logs.period,
    pricings,
  };
  const recommendation = recommend({ ...audit, ...findings, prunable, mayHideCalls, hasSandbox: settings.sandbox });
  return { ...audit, recommendation, ...findings };
}
