import { getOrInsert } from "../../base/group-by.js";
import type { OtherCharges } from "../pricing/other-charges.js";
import type { Usage } from "../pricing/usage.js";
import type { ToolDefinition } from "./messages/definitions.js";
import type { Piece } from "./messages/pieces.js";

/** A piece of a conversation, counted once. Equal pieces are one object. */
export interface Part {
  readonly kind: Piece["kind"];
  /** For arguments and results. Null for a result that no call asked for. */
  readonly tool: string | null;
  readonly tokens: number;
  /** Its start, where text was asked for. */
  readonly excerpt: string | null;
  /** For a result whose call may be in the reply before. */
  readonly callId?: unknown;
  /** For a tool that a script names: it is in use, but this is no call. */
  readonly isOnlyNamed?: boolean;
}

/** What a call's price depends on, besides its tokens. */
export interface BilledAs {
  readonly model: string | null;
  /** Who billed it, where the log says. */
  readonly provider: string | undefined;
  /** In milliseconds. */
  readonly date: number | undefined;
  /** Null for the standard one. */
  readonly tier: string | null;
  /** What it was billed for besides. */
  readonly extras: OtherCharges;
}

export interface CountedTool extends ToolDefinition {
  readonly tokens: number;
}

/** One model call. */
export interface Turn {
  /** What its input has that the turn before had not; all of it, where it `restarts`. */
  readonly added: readonly Part[];
  /** True for a first turn, and wherever the history was rewritten. */
  readonly restarts: boolean;
  /** Equal lists are one array. Null where the trace does not say. */
  readonly tools: readonly CountedTool[] | null;
  readonly output: readonly Part[];
  readonly usage: Usage | null;
  /** The part of its cache writes that lasts an hour. */
  readonly oneHourWrites: number;
  readonly billedAs: BilledAs;
  /** The log has neither its definitions nor all of its system prompt. */
  readonly omitsPrefix: boolean;
  /** The size of what the log so omits, once that is measured, less any catalogue. */
  readonly unrecorded: number;
  /** Names of tools that wait for a search, where the log has no definitions. */
  readonly deferredNames: ReadonlySet<string> | undefined;
  /** For a client with tools of its own, such as Claude Code: its id for the session, which its file is named by. */
  readonly clientSession: string | null;
  /** The ids that its session shares with subagents. A call that was copied has that of each copy. */
  readonly families: readonly unknown[];
  /** It follows a call that is not in the log. */
  readonly lacksHistory?: boolean;
}

export type TurnSetting = Omit<Turn, "added" | "restarts" | "output" | "unrecorded" | "lacksHistory">;

/** Written out, since an object made by spreading is several times slower to make and to read. */
export function toTurn(setting: TurnSetting, added: readonly Part[], restarts: boolean, output: readonly Part[]): Turn {
  const { tools, usage, oneHourWrites, billedAs, omitsPrefix, deferredNames, clientSession, families } = setting;
  return {
    added,
    restarts,
    tools,
    output,
    usage,
    oneHourWrites,
    billedAs,
    omitsPrefix,
    unrecorded: 0,
    deferredNames,
    clientSession,
    families,
  };
}

export type Session = readonly Turn[];

/** What the logs say of the tools, beyond each turn's own definitions. */
export interface ToolFacts {
  /** MCP servers that were asked for their resources, which needs none of their tools. */
  readonly resourceServers: ReadonlySet<string>;
  /** Those that wait for a search. */
  readonly deferred: ReadonlySet<string>;
  /** Those that a log with no definitions names as deferred, whether a catalogue has them or not. */
  readonly namedAsDeferred: ReadonlySet<string>;
  /** A client's own, which are not the user's to remove. */
  readonly builtIn: ReadonlySet<string>;
  /** All that such a client called, its own or not. */
  readonly calledByClient: ReadonlySet<string>;
  /** A client searched for tools, and its log does not name those that waited. */
  readonly searchesUnnamed: boolean;
  /** As the names in the calls give them. */
  readonly servers: ReadonlyMap<string, string>;
}

export function tokensIn(parts: readonly { readonly tokens: number }[] | null): number {
  let total = 0;
  for (const { tokens } of parts ?? []) total += tokens;
  return total;
}

export function toolsCalledIn(parts: readonly Part[]): string[] {
  const tools: string[] = [];
  for (const { kind, tool } of parts) if (kind === "arguments" && tool !== null) tools.push(tool);
  return tools;
}

/** A log may start in mid-conversation, so calls in its opening history count as use too. */
export function toolsUsedIn(session: Session): Set<string> {
  const used = new Set<string>();
  for (const { added, output } of session) for (const tool of toolsCalledIn(added.concat(output))) used.add(tool);
  return used;
}

/** The definitions in each distinct list of tools. */
export function listDefinitions(turns: readonly Turn[]): CountedTool[] {
  return [...new Set(turns.map(({ tools }) => tools))].flatMap((tools) => tools ?? []);
}

/** Remembers a figure for each distinct list of tools, of which there are few. */
export function perToolset<Value>(compute: (tools: readonly CountedTool[]) => Value): (tools: Turn["tools"]) => Value {
  const known = new Map<Turn["tools"], Value>();
  return (tools) => getOrInsert(known, tools, () => compute(tools ?? []));
}
