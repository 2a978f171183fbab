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
  readonly because: "noDefinitions" | "smallShare" | "fewOffered" | "sameFew" | "longTail";
  /** What to do about the results. */
  readonly codeExecution: "consider" | "needsSandbox" | "no";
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

export const RULES = { smallShare: 0.1, fewTools: 20, rareMisses: 0.1, dominantShare: 0.5 } as const;

function recommend(
  { share, toolsOffered, toolsUsed, unusedTools }: Audit,
  heldOut: TracesResult["heldOut"],
  hasSandbox: boolean,
): Recommendation {
  const codeExecution = (share.results ?? 0) <= RULES.dominantShare ? "no" : hasSandbox ? "consider" : "needsSandbox";
  const prune = unusedTools.length > 0 ? "prune" : "nothing";
  if (share.definitions === null || toolsOffered === null)
    return { option: "unknown", because: "noDefinitions", codeExecution };
  if (share.definitions < RULES.smallShare) return { option: prune, because: "smallShare", codeExecution };
  if (toolsOffered <= RULES.fewTools) return { option: prune, because: "fewOffered", codeExecution };
  const isSteady = !heldOut || heldOut.missed <= RULES.rareMisses * heldOut.sessions;
  return toolsUsed <= RULES.fewTools && isSteady
    ? { option: prune, because: "sameFew", codeExecution }
    : { option: "discovery", because: "longTail", codeExecution };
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
  return {
    ...audit,
    recommendation: recommend(audit, heldOut, settings.sandbox),
    replays: replaysOf(sessions, audit, { ...settings, alwaysLoaded }),
    keep,
    alwaysLoaded,
    top: settings.top,
    heldOut,
    neighbours: neighboursAmong([...offered.values()]),
    reportedCost: costs.length > 0 && costs.every((cost) => cost !== null) ? sum(costs) : null,
  };
}
