import { dropServerPrefix } from "../../logs/messages/tool-names.js";
import type { Audit } from "./audit.js";
import type { HeldOut } from "./held-out.js";
import type { Replay } from "./replays.js";

export interface Recommendation {
  /** What to do about the definitions. */
  readonly option: "prune" | "discovery" | "nothing" | "unknown";
  readonly because:
    | "noDefinitions"
    | "partlyUnread"
    | "farFromReported"
    | "namesDiffer"
    | "alreadySearches"
    | "noCalls"
    | "fewSessions"
    | "unsteady"
    | "smallShare"
    | "fewOffered"
    | "sameFew"
    | "longTail"
    | "searchSavesLittle";
  /** What to do about the results. */
  readonly codeExecution: "consider" | "needsSandbox" | "no" | "unknown";
}

interface Evidence extends Audit {
  readonly conversations: number;
  /** The used tools that pruning or a search could take away. */
  readonly prunable: readonly string[];
  readonly heldOut: HeldOut | null;
  readonly replays: readonly Replay[];
  /** What was not read may hold a call, whose tool would then count as unused. */
  readonly mayHideCalls: boolean;
  readonly hasSandbox: boolean;
}

export const RULES = {
  smallShare: 0.1,
  fewTools: 20,
  rareMisses: 0.1,
  dominantShare: 0.5,
  /** Under this, a tool that one session in ten needs has an even chance or so of going unseen. */
  fewestSessions: 7,
  searchSaving: 0.1,
  /** Tokenizers differ by up to about this factor. */
  notableGap: 4 / 3,
  /** Past this factor, the log lacks part of the input, or holds what was not sent. */
  largeGap: 2,
  /** Tokens a turn that a provider's own framing of the messages explains. */
  framing: 100,
} as const;

/** Whether the estimate and the reported input differ by more than a factor, either way. */
export function differsFromReported({ reported }: Audit, factor: number): boolean {
  if (!reported) return false;
  const both = [reported.inputTokens, reported.estimatedInputTokens];
  const [lower, higher] = [Math.min(...both), Math.max(...both)];
  return higher > factor * lower && higher - lower > RULES.framing * reported.turns;
}

/** A search takes extra turns and can miss, so it must save enough tokens, and also money where prices are known. */
function searchPays([recorded, ...others]: readonly Replay[]): boolean {
  const search = others.find(({ option }) => option === "discovery");
  return (
    (search?.saving ?? 0) >= RULES.searchSaving && (search?.costWithCaching ?? 0) <= (recorded?.costWithCaching ?? 0)
  );
}

/** Whether the definitions seem to be another agent's, or to have other names than the log. */
function namesDiffer({ tools, unofferedTools, unusedServers, builtInTools }: Audit): boolean {
  const called = tools.filter(({ tool, sessions }) => sessions > 0 && !builtInTools.includes(tool as string));
  if (unofferedTools.length > called.length / 2) return true;
  // A server that seems unused, yet has a tool that was called under another server, may be that server.
  const strays = new Set(unofferedTools.map(dropServerPrefix));
  const ofUnusedServers = tools.filter(({ server }) => server !== null && unusedServers.includes(server));
  return ofUnusedServers.some(({ tool }) => strays.has(dropServerPrefix(tool as string)));
}

type Advice = Omit<Recommendation, "codeExecution">;

function adviseOnDefinitions(evidence: Evidence): Advice {
  const { share, toolsOffered, unusedTools, builtInTools, deferredTools, conversations, prunable, heldOut } = evidence;
  const usesFew = prunable.length <= RULES.fewTools;
  const isSteady = !heldOut || heldOut.missed <= RULES.rareMisses * heldOut.sessions;
  function leave(because: Recommendation["because"]): Advice {
    return { option: "nothing", because: deferredTools.length > 0 ? "alreadySearches" : because };
  }
  function prune(because: Recommendation["because"]): Advice {
    if (unusedTools.length === 0) return leave(because);
    if (conversations < RULES.fewestSessions) return { option: "unknown", because: "fewSessions" };
    return isSteady ? { option: "prune", because } : { option: "unknown", because: "unsteady" };
  }
  if (share.definitions === null || toolsOffered === null) return { option: "unknown", because: "noDefinitions" };
  if (evidence.mayHideCalls) return { option: "unknown", because: "partlyUnread" };
  if (differsFromReported(evidence, RULES.largeGap)) return { option: "unknown", because: "farFromReported" };
  if (evidence.toolsUsed === 0) return { option: "unknown", because: "noCalls" };
  if (namesDiffer(evidence)) return { option: "unknown", because: "namesDiffer" };
  if (share.definitions < RULES.smallShare) return prune("smallShare");
  if (toolsOffered - builtInTools.length <= RULES.fewTools) return prune("fewOffered");
  if (usesFew && isSteady) return prune("sameFew");
  if (searchPays(evidence.replays)) return { option: "discovery", because: "longTail" };
  return usesFew ? prune("sameFew") : leave("searchSavesLittle");
}

function adviseOnResults(evidence: Evidence): Recommendation["codeExecution"] {
  const { share, toolCalls, reported, mayHideCalls, hasSandbox } = evidence;
  const results = share.results ?? 0;
  if ((toolCalls > 0 && results === 0) || mayHideCalls || differsFromReported(evidence, RULES.largeGap))
    return "unknown";
  if (results <= RULES.dominantShare) return "no";
  // Results must be most of all the input, and not only of the part that the log shows.
  const shown =
    reported && differsFromReported(evidence, RULES.notableGap)
      ? reported.estimatedInputTokens / reported.inputTokens
      : 1;
  if (results * shown <= RULES.dominantShare) return "unknown";
  return hasSandbox ? "consider" : "needsSandbox";
}

export function recommend(evidence: Evidence): Recommendation {
  return { ...adviseOnDefinitions(evidence), codeExecution: adviseOnResults(evidence) };
}
