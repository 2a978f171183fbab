import { getOrInsert, sortedGroups } from "../../../base/group-by.js";
import { byText } from "../../../base/words.js";
import { share, sum } from "../../../stats/counts.js";
import {
  type CountedTool,
  listDefinitions,
  type Part,
  perToolset,
  type Session,
  tokensIn,
  toolsUsedIn,
} from "../../logs/conversation.js";
import { PART_KINDS, type PartKind } from "../../logs/messages/pieces.js";
import { simplifyServer } from "../../logs/messages/tool-names.js";
import type { Logs } from "../../logs/read-logs.js";
import type { ToolFacts } from "../../logs/toolsets.js";
import { inputTokensOf, totalUsage, type Usage } from "../../pricing/usage.js";
import { measureHiddenOutput } from "./measure-prefix.js";

export type Split<Value> = Readonly<Record<PartKind, Value>> & {
  /** Null means that the trace does not have them, not that there were none. */
  readonly definitions: Value | null;
  /** The system prompt and tools that a log leaves out, measured from its usage. Null where none is measured. */
  readonly unrecorded: Value | null;
};

/** Tokens are summed over every turn that sends them. */
export interface ToolCost {
  readonly tool: string | null;
  readonly server: string | null;
  readonly calls: number;
  readonly sessions: number;
  readonly definitions: number;
  readonly arguments: number;
  readonly results: number;
  readonly tokens: number;
}

export interface Audit {
  /** Costliest first. A tool of null holds the results that no call asked for. */
  readonly tools: readonly ToolCost[];
  readonly servers: readonly Omit<ToolCost, "tool" | "sessions">[];
  readonly sessions: number;
  readonly turns: number;
  readonly toolCalls: number;
  readonly toolsOffered: number | null;
  readonly toolsUsed: number;
  /** Estimated input tokens over all turns. */
  readonly tokens: Split<number>;
  readonly share: Split<number | null>;
  /** None, where a part of the logs that was not read may hold calls. */
  readonly unusedTools: readonly string[];
  /** Those with loaded tools, all of which are unused, and whose resources are too. */
  readonly unusedServers: readonly string[];
  /** Offered, but not in the context until a search finds them. Their definitions are not counted. */
  readonly deferredTools: readonly string[];
  readonly unusedTokens: number | null;
  /** Called, though the definitions do not have them. */
  readonly unofferedTools: readonly string[];
  /** A client's own, which are never advised for removal. */
  readonly builtInTools: readonly string[];
  /** Some of the log lacks the definitions, and all or part of the system prompt. */
  readonly omitsPrefix: boolean;
  /** The system prompt's share of the first turns' input. */
  readonly systemShareOfOpening: number | null;
  /** The mean input at each turn number, over the sessions that last so long. */
  readonly byTurn: readonly (Split<number> & { readonly turn: number; readonly sessions: number })[];
  readonly largestResults: readonly {
    tool: string | null;
    session: number;
    /** Claude Code's or Codex's own id, which the session's file is named by. */
    sessionId: string | null;
    tokens: number;
    timesSent: number;
    excerpt: string | null;
  }[];
  readonly skippedParts: number;
  /** Reported input that is no part of the estimate: earlier replies' reasoning, which the log does not show. */
  readonly resentReasoning: number;
  /** As the provider reported it, for the turns that have it. */
  readonly usage: Usage | null;
  readonly reported: {
    readonly turns: number;
    readonly inputTokens: number;
    readonly estimatedInputTokens: number;
  } | null;
}

const KEYS = ["definitions", ...PART_KINDS, "unrecorded"] as const;
type Sums = Record<(typeof KEYS)[number], number>;

function mapSums<Value>(valueFor: (key: keyof Sums) => Value): Record<keyof Sums, Value> {
  return Object.fromEntries(KEYS.map((key) => [key, valueFor(key)])) as Record<keyof Sums, Value>;
}

/** Each part as it enters a session, with the number of turns that then send it. */
function* sentParts(session: Session): Generator<[part: Part, times: number]> {
  let times = 0;
  for (const { added, restarts } of session.toReversed()) {
    times += 1;
    for (const part of added) yield [part, times];
    if (restarts) times = 0;
  }
}

/** Sessions count from 1. */
function listSent(
  sessions: readonly Session[],
  kind: Part["kind"],
): { part: Part; session: number; timesSent: number }[] {
  return sessions.flatMap((session, index) =>
    [...sentParts(session)]
      .filter(([part]) => part.kind === kind)
      .map(([part, timesSent]) => ({ part, session: index + 1, timesSent })),
  );
}

function toolCosts(sessions: readonly Session[], { servers }: ToolFacts): { tools: ToolCost[]; offered: Set<string> } {
  const none = { calls: 0, sessions: 0, definitions: 0, arguments: 0, results: 0 };
  const costs = new Map<string | null, typeof none & { tool: string | null; server: string | null }>();
  const costOf = (tool: string | null): NonNullable<ReturnType<typeof costs.get>> =>
    getOrInsert(costs, tool, () => ({ tool, server: null, ...none }));
  const timesOffered = new Map<readonly CountedTool[], number>();
  for (const session of sessions) {
    for (const tool of toolsUsedIn(session)) costOf(tool).sessions += 1;
    for (const { tools, output } of session) {
      if (tools) timesOffered.set(tools, (timesOffered.get(tools) ?? 0) + 1);
      for (const { kind, tool, isOnlyNamed } of output)
        if (kind === "arguments" && !isOnlyNamed) costOf(tool).calls += 1;
    }
    for (const [{ kind, tool, tokens }, times] of sentParts(session))
      if (kind === "arguments" || kind === "results") costOf(tool)[kind] += tokens * times;
  }
  const offered = new Set<string>();
  for (const [tools, times] of timesOffered) {
    for (const { name, server, tokens } of tools) {
      offered.add(name);
      costOf(name).definitions += tokens * times;
      costOf(name).server ??= server;
    }
  }
  const tools = [...costs.values()].map((cost) => ({
    ...cost,
    server: cost.server ?? servers.get(cost.tool ?? "") ?? null,
    tokens: cost.definitions + cost.arguments + cost.results,
  }));
  return { tools: tools.sort((a, b) => b.tokens - a.tokens || byText(a.tool ?? "", b.tool ?? "")), offered };
}

/** Goes by the definitions too, since a name that two servers share has its costs under only one. */
function listUnusedServers(turns: Session, costs: readonly ToolCost[], unused: ReadonlySet<string | null>): string[] {
  const defined = listDefinitions(turns);
  const tools = [...defined.map(({ name, server }) => ({ tool: name, server })), ...costs];
  const needed = new Set(tools.filter(({ tool }) => !unused.has(tool)).map(({ server }) => server));
  const servers = defined.flatMap(({ server }) => (server === null || needed.has(server) ? [] : server));
  return [...new Set(servers)].sort(byText);
}

/** Follows each session's context from turn to turn. */
function addUpInput(sessions: readonly Session[]): {
  byTurn: (Sums & { sessions: number })[];
  reported: NonNullable<Audit["reported"]>;
  resentReasoning: number;
} {
  const definitionsIn = perToolset(tokensIn);
  const byTurn: (Sums & { sessions: number })[] = [];
  const reported = { turns: 0, inputTokens: 0, estimatedInputTokens: 0 };
  let resentReasoning = 0;
  for (const session of sessions) {
    let [context, hiddenReasoning] = [mapSums(() => 0), 0];
    for (const [index, turn] of session.entries()) {
      if (turn.restarts) [context, hiddenReasoning] = [mapSums(() => 0), 0];
      for (const { kind, tokens } of turn.added) if (kind !== "skipped" && kind !== "unknown") context[kind] += tokens;
      context.definitions = definitionsIn(turn.tools);
      context.unrecorded = turn.unrecorded;
      const sums = byTurn[index] ?? { ...mapSums(() => 0), sessions: 0 };
      byTurn[index] = sums;
      sums.sessions += 1;
      for (const key of KEYS) sums[key] += context[key];
      if (!turn.usage) continue;
      const [input, estimate] = [inputTokensOf(turn.usage), sum(Object.values(context))];
      reported.turns += 1;
      reported.inputTokens += input;
      reported.estimatedInputTokens += estimate;
      // A provider may drop some of the earlier replies' reasoning, so each call's own count bounds it.
      resentReasoning += Math.max(0, Math.min(hiddenReasoning, input - estimate));
      hiddenReasoning += measureHiddenOutput(turn);
    }
  }
  return { byTurn, reported, resentReasoning };
}

/** The estimated input over all turns. */
export function countInput({ tokens }: Audit): number {
  return sum(KEYS.map((key) => tokens[key] ?? 0));
}

/** A provider's own search is not always logged as a call. */
const SEARCH_TOOL = /tool_?search|search_?tools/i;

/** Deferred tools are offered, at no cost, so there is no call to prune them. */
export function auditSessions({ sessions, sideCalls, facts }: Logs, mayHideCalls: boolean): Audit {
  const { deferred, builtIn } = facts;
  const { byTurn, reported, resentReasoning } = addUpInput(sessions);
  const total = mapSums((key) => sum(byTurn.map((sums) => sums[key])));
  const { tools, offered: loaded } = toolCosts(sessions, facts);
  const offered = new Set([...loaded, ...deferred, ...(loaded.size + deferred.size > 0 ? builtIn : [])]);
  const isNeeded = (name: string): boolean => builtIn.has(name) || (deferred.size > 0 && SEARCH_TOOL.test(name));
  const split = <Value>(valueFor: (key: keyof Sums) => Value): Split<Value> => ({
    ...mapSums(valueFor),
    ...(offered.size === 0 && { definitions: null }),
    ...(total.unrecorded === 0 && { unrecorded: null }),
  });
  const unused = tools.filter(
    ({ tool, sessions: used }) => tool !== null && loaded.has(tool) && used === 0 && !isNeeded(tool) && !mayHideCalls,
  );
  const turns = sessions.flat();
  const usages = [...turns, ...sideCalls].flatMap(({ usage }) => usage ?? []);
  const withResources = new Set([...facts.resourceServers].map(simplifyServer));
  const [opening] = byTurn;
  const omitsPrefix = turns.some((turn) => turn.omitsPrefix);
  return {
    tools,
    servers: sortedGroups(tools, ({ server }) => server).map(([server, own]) => {
      const of = (key: "calls" | "definitions" | "arguments" | "results" | "tokens"): number =>
        sum(own.map((cost) => cost[key]));
      return {
        server,
        calls: of("calls"),
        definitions: of("definitions"),
        arguments: of("arguments"),
        results: of("results"),
        tokens: of("tokens"),
      };
    }),
    sessions: sessions.length,
    turns: turns.length,
    toolCalls: sum(tools.map(({ calls }) => calls)),
    toolsOffered: offered.size || null,
    toolsUsed: tools.filter(({ sessions: used }) => used > 0).length,
    tokens: split((key) => total[key]),
    share: split((key) => share(total[key], sum(Object.values(total)))),
    unusedTools: unused.map(({ tool }) => tool as string),
    unusedServers: listUnusedServers(turns, tools, new Set(unused.map(({ tool }) => tool))).filter(
      (server) => !withResources.has(simplifyServer(server)),
    ),
    deferredTools: [...deferred].sort(byText),
    unusedTokens: offered.size === 0 || mayHideCalls ? null : tokensIn(unused),
    unofferedTools: tools.flatMap(({ tool, sessions: used }) =>
      tool !== null && used > 0 && offered.size > 0 && !offered.has(tool) ? tool : [],
    ),
    builtInTools: [...builtIn].sort(byText),
    omitsPrefix,
    systemShareOfOpening: opening && !omitsPrefix ? share(opening.system, sum(KEYS.map((key) => opening[key]))) : null,
    byTurn: byTurn.map((sums, index) => ({
      turn: index + 1,
      sessions: sums.sessions,
      ...split((key) => sums[key] / sums.sessions),
    })),
    largestResults: listSent(sessions, "results")
      .sort((a, b) => b.part.tokens - a.part.tokens)
      .slice(0, 10)
      .map(({ part: { tool, tokens, excerpt }, session, timesSent }) => ({
        tool,
        tokens,
        excerpt,
        session,
        sessionId: sessions[session - 1]?.[0]?.clientSession ?? null,
        timesSent,
      })),
    skippedParts: listSent(sessions, "skipped").length,
    resentReasoning,
    usage: usages.length > 0 ? totalUsage(usages) : null,
    reported: reported.turns > 0 ? reported : null,
  };
}
