import { getOrInsert } from "../../base/group-by.js";
import type { OtherCharges } from "../pricing/other-charges.js";
import type { Pricing } from "../pricing/prices.js";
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

/** One model call. What is not readonly is filled in once every log is read. */
export interface Turn {
  /** What its input has that the turn before had not; all of it, where it `restarts`. */
  added: readonly Part[];
  /** True for a first turn, and wherever the history was rewritten. */
  restarts: boolean;
  /** Equal lists are one array. Null where the trace does not say. */
  tools: readonly CountedTool[] | null;
  output: readonly Part[];
  readonly usage: Usage | null;
  /** The part of its cache writes that lasts an hour. */
  readonly oneHourWrites: number;
  readonly billedAs: BilledAs;
  /** The rates that it pays. Null where there are none. */
  pricing: Pricing | null;
  /** The log has neither its definitions nor all of its system prompt. */
  readonly omitsPrefix: boolean;
  /** The size of what the log so omits, once that is measured, less any catalogue. */
  readonly unrecorded: number;
  /** Names of tools that wait for a search, where the log has no definitions. */
  readonly deferredNames: ReadonlySet<string> | undefined;
  /** For a client with tools of its own, such as Claude Code: its id for the session, which its file is named by. */
  readonly clientSession: string | null;
  /** The ids that its session shares with subagents. A call that was copied has that of each copy. */
  families: readonly unknown[];
  /** It follows a call that is not in the log. */
  lacksHistory: boolean;
}

export type Session = readonly Turn[];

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
