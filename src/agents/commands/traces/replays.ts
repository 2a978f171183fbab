import { present } from "../../../base/words.js";
import { share } from "../../../stats/counts.js";
import {
  type Part,
  perToolset,
  type Session,
  type Turn,
  tokensIn,
  toolsCalledIn,
  toolsUsedIn,
} from "../../logs/conversation.js";
import { priceCall } from "../../pricing/prices.js";
import { type Audit, countInput } from "./audit.js";

export interface Replay {
  readonly option: "asRecorded" | "prune" | "discovery" | "codeExecution";
  readonly inputTokens: number;
  /** Of input tokens, against the trace as recorded. */
  readonly saving: number | null;
  readonly extraTurns: number;
  /** Dollars for all sessions, output included. Null unless every turn's model has a price. */
  readonly costWithCaching: number | null;
  readonly costWithoutCaching: number | null;
  /** With caching, for the turns that have a price. */
  readonly pricedCost: number;
}

export interface ReplaySettings {
  readonly alwaysLoaded: readonly string[];
  readonly top: number;
  readonly searchToolTokens: number;
}

/** What the model writes to call the search. */
export const SEARCH_CALL_TOKENS = 20;

/** Bills a series of calls. With caching, each reads all of the one before, unless the start of its input changed. */
class Meter {
  inputTokens = 0;
  turns = 0;
  isAllPriced = true;
  costWithCaching = 0;
  costWithoutCaching = 0;
  private context = 0;
  private before = { prefix: -1, input: 0 };

  append(tokens: number, restarts: boolean = false): void {
    if (restarts) this.before = { prefix: -1, input: 0 };
    this.context = (restarts ? 0 : this.context) + tokens;
  }

  call(definitions: number, output: number, { unrecorded, pricing }: Turn): void {
    const prefix = definitions + unrecorded;
    const input = prefix + this.context;
    const cacheRead = prefix === this.before.prefix ? this.before.input : 0;
    if (pricing) {
      this.costWithCaching += priceCall(pricing, { input: 0, cacheWrite: input - cacheRead, cacheRead, output });
      this.costWithoutCaching += priceCall(pricing, { input, cacheWrite: 0, cacheRead: 0, output });
    } else this.isAllPriced = false;
    this.inputTokens += input;
    this.turns += 1;
    this.before = { prefix, input };
  }
}

type Policy = (session: Session, meter: Meter) => void;

function withoutTools(removed: ReadonlySet<string>): Policy {
  const definitionsOf = perToolset((tools) => tokensIn(tools.filter(({ name }) => !removed.has(name))));
  return (session, meter) => {
    for (const turn of session) {
      meter.append(tokensIn(turn.added), turn.restarts);
      meter.call(definitionsOf(turn.tools), tokensIn(turn.output), turn);
    }
  };
}

function withSearch({ alwaysLoaded, top, searchToolTokens }: ReplaySettings): Policy {
  const layoutOf = perToolset((tools) => {
    const hidden = tools.filter(({ name }) => !alwaysLoaded.includes(name));
    const upFront = tokensIn(tools) - tokensIn(hidden) + (hidden.length > 0 ? searchToolTokens : 0);
    return { upFront, sizes: new Map(hidden.map(({ name, tokens }) => [name, tokens])), all: tokensIn(hidden) };
  });
  return (session, meter) => {
    let found = { names: new Set<string>(), tokens: 0 };
    for (const turn of session) {
      const { added, restarts, tools, output } = turn;
      if (restarts) found = { names: new Set(), tokens: 0 };
      meter.append(tokensIn(added), restarts);
      const { upFront, sizes, all } = layoutOf(tools);
      for (const name of toolsCalledIn(output)) {
        const size = sizes.get(name);
        if (size === undefined || found.names.has(name)) continue;
        meter.call(upFront, SEARCH_CALL_TOKENS, turn);
        // The search also brings others, of the mean size, but never more than is still hidden.
        const loaded = Math.max(0, Math.min(all - found.tokens, Math.round(size + ((top - 1) * all) / sizes.size)));
        meter.append(SEARCH_CALL_TOKENS + loaded);
        found.names.add(name);
        found.tokens += loaded;
      }
      meter.call(upFront, tokensIn(output), turn);
    }
  };
}

const withCode: Policy = (session, meter) => {
  const used = toolsUsedIn(session);
  const definitionsOf = perToolset((tools) => tokensIn(tools.filter(({ name }) => used.has(name))));
  let wasInScript = false;
  for (const [index, turn] of session.entries()) {
    const { added, restarts, tools, output } = turn;
    const isLeftOut = ({ kind }: Part): boolean =>
      kind === "results" || (wasInScript && !restarts && (kind === "arguments" || kind === "assistant"));
    meter.append(tokensIn(added.filter((part) => !isLeftOut(part))), restarts);
    const followsCall =
      !restarts &&
      toolsCalledIn(session[index - 1]?.output ?? []).length > 0 &&
      !added.some(({ kind }) => kind === "user");
    wasInScript = followsCall && toolsCalledIn(output).length > 0;
    if (!wasInScript) meter.call(definitionsOf(tools), tokensIn(output), turn);
  }
};

/** The first is the trace as recorded. */
export function replaySessions(sessions: readonly Session[], audit: Audit, settings: ReplaySettings): Replay[] {
  const knowsUnused = audit.unusedTokens !== null;
  const canSearch = knowsUnused && audit.deferredTools.length === 0;
  const policies = present<[Replay["option"], Policy]>([
    ["asRecorded", withoutTools(new Set())],
    knowsUnused && ["prune", withoutTools(new Set(audit.unusedTools))],
    canSearch && ["discovery", withSearch(settings)],
    ["codeExecution", withCode],
  ]);
  const recorded = countInput(audit);
  return policies.map(([option, policy]) => {
    const meter = new Meter();
    for (const session of sessions) policy(session, meter);
    const hasCost = recorded > 0 && meter.isAllPriced;
    return {
      option,
      inputTokens: meter.inputTokens,
      saving: share(recorded - meter.inputTokens, recorded),
      extraTurns: meter.turns - audit.turns,
      costWithCaching: hasCost ? meter.costWithCaching : null,
      costWithoutCaching: hasCost ? meter.costWithoutCaching : null,
      pricedCost: meter.costWithCaching,
    };
  });
}
