import type { ResultOf } from "../grading/result.js";
import { sum } from "../stats/counts.js";
import { type Audit, auditOf } from "./audit.js";
import type { Session } from "./conversation.js";
import { type Neighbours, neighboursAmong } from "./neighbours.js";
import type { Pricing } from "./prices.js";
import { heldOutMisses, mostUsedTools, type Replay, type ReplaySettings, replaysOf } from "./replays.js";
import { costOfUsage } from "./usage.js";

export interface Recommendation {
  /** What to do about the definitions. */
  readonly option: "prune" | "discovery" | "nothing" | "unknown";
  readonly because:
    | "noDefinitions"
    | "namesDiffer"
    | "fewSessions"
    | "smallShare"
    | "fewOffered"
    | "sameFew"
    | "longTail"
    | "searchAddsTokens";
  /** What to do about the results. */
  readonly codeExecution: "consider" | "needsSandbox" | "no" | "unknown";
}

export interface TracesResult extends ResultOf<"traces">, Audit {
  readonly recommendation: Recommendation;
  readonly replays: readonly Replay[];
  /** The tools that were used, most used first. */
  readonly keep: readonly string[];
  readonly alwaysLoaded: readonly string[];
  readonly top: number;
  readonly heldOut: { readonly sessions: number; readonly missed: number } | null;
  readonly neighbours: readonly Neighbours[];
  readonly pricings: readonly Pricing[];
  /** The reported usage at those prices. */
  readonly reportedCost: number | null;
}

/** Under `fewestSessions`, a tool that one session in ten needs has an even chance or so of going unseen. */
export const RULES = { smallShare: 0.1, fewTools: 20, rareMisses: 0.1, dominantShare: 0.5, fewestSessions: 7 } as const;

function onDefinitions(
  { share, sessions, toolsOffered, toolsUsed, unusedTools, unofferedTools }: Audit,
  heldOut: TracesResult["heldOut"],
  replays: readonly Replay[],
): Pick<Recommendation, "option" | "because"> {
  function prune(because: Recommendation["because"]): ReturnType<typeof onDefinitions> {
    if (unusedTools.length === 0) return { option: "nothing", because };
    return sessions < RULES.fewestSessions
      ? { option: "unknown", because: "fewSessions" }
      : { option: "prune", because };
  }
  if (share.definitions === null || toolsOffered === null) return { option: "unknown", because: "noDefinitions" };
  if (unofferedTools.length > toolsUsed / 2) return { option: "unknown", because: "namesDiffer" };
  if (share.definitions < RULES.smallShare) return prune("smallShare");
  if (toolsOffered <= RULES.fewTools) return prune("fewOffered");
  const isSteady = !heldOut || heldOut.missed <= RULES.rareMisses * heldOut.sessions;
  if (toolsUsed <= RULES.fewTools && isSteady) return prune("sameFew");
  return replays.some(({ option, saving }) => option === "discovery" && (saving ?? 0) > 0)
    ? { option: "discovery", because: "longTail" }
    : { option: "nothing", because: "searchAddsTokens" };
}

function onResults({ share, toolCalls }: Audit, hasSandbox: boolean): Recommendation["codeExecution"] {
  if (toolCalls > 0 && !share.results) return "unknown";
  if ((share.results ?? 0) <= RULES.dominantShare) return "no";
  return hasSandbox ? "consider" : "needsSandbox";
}

export function tracesOf(
  sessions: readonly Session[],
  settings: Omit<ReplaySettings, "alwaysLoaded"> & { readonly always: number; readonly sandbox: boolean },
): Omit<TracesResult, keyof ResultOf<string> | "pricings"> {
  const audit = auditOf(sessions);
  const keep = mostUsedTools(audit);
  const [alwaysLoaded, heldOut] = [keep.slice(0, settings.always), heldOutMisses(sessions, audit)];
  const turns = sessions.flat();
  const offered = new Map(
    [...new Set(turns.map(({ tools }) => tools))].flatMap((tools) => tools ?? []).map((tool) => [tool.name, tool]),
  );
  const costs = turns.flatMap(({ usage, model }) => {
    const rates = settings.ratesFor(model);
    return usage ? [rates && costOfUsage(usage, rates)] : [];
  });
  const replays = replaysOf(sessions, audit, { ...settings, alwaysLoaded });
  return {
    ...audit,
    recommendation: { ...onDefinitions(audit, heldOut, replays), codeExecution: onResults(audit, settings.sandbox) },
    replays,
    keep,
    alwaysLoaded,
    top: settings.top,
    heldOut,
    neighbours: neighboursAmong([...offered.values()]),
    reportedCost: costs.length > 0 && costs.every((cost) => cost !== null) ? sum(costs) : null,
  };
}
