import type { ReadingNotes } from "./reading-notes.js";

/** What a record of any dialect becomes. Its messages, tools and usage may be in any provider's own shape. */
export interface Exchange {
  /**
   * `transcript`: a whole conversation, in which each reply was a call. `call`: one request and its reply.
   * `sideCall`: one that was billed, but whose input the log does not hold.
   */
  readonly form: "transcript" | "call" | "sideCall";
  /** The system prompt, where it stands apart from the messages. */
  readonly instructions?: unknown;
  /** All of the input or, for a call that follows another, what has been added since that one's reply. */
  readonly messages: readonly unknown[];
  /** Where an SDK ran the tools and called again by itself: so many of the last replies in `messages` were its calls. */
  readonly automaticCalls?: number;
  readonly tools?: unknown;
  readonly reply?: readonly unknown[] | undefined;
  /** Tools that ran after the reply, and that it does not show as calls. */
  readonly toolsRun?: readonly string[];
  /** Tools that a script in the reply names. They are in use, though they may not have run. */
  readonly toolsNamed?: readonly string[];
  readonly usage?: unknown;
  /** The service tier, where it stands beside the usage. */
  readonly tier?: unknown;
  readonly model?: unknown;
  /** Who billed the call: an id, or the request's URL. */
  readonly provider?: unknown;
  readonly session?: unknown;
  /** A name that the call's copies share, and no other call. It is asked once every log is read. */
  readonly identify?: (() => unknown) | undefined;
  /** The names by which a later call can say that it follows this one. */
  readonly responseIds?: readonly unknown[];
  readonly follows?: unknown;
  /** Calls that share this follow one another, since the provider holds their history. */
  readonly conversation?: unknown;
  /** It follows another call, but its messages replace that one's history. */
  readonly isCompacted?: boolean;
  /** When it was made or answered, in the log's own unit. */
  readonly time?: number | undefined;
  /** The log never holds the tool definitions, or all of the system prompt. */
  readonly omitsPrefix?: boolean;
  /** The program has tools of its own, which have no server in their names. Implied by `omitsPrefix`. */
  readonly hasBuiltInTools?: boolean;
  /** The id that a subagent shares with the session that started it. */
  readonly family?: unknown;
  /** Names of tools that wait for a search, where the log has no definitions. */
  readonly deferredNames?: ReadonlySet<string> | undefined;
  /** Why the model read nothing. */
  readonly notRun?: "failed" | "cached" | undefined;
  /** A response that is there, but in no known shape. */
  readonly unreadResponse?: Record<string, unknown> | undefined;
}

export interface DialectReader {
  take(record: Record<string, unknown>): void;
  /** For a reader whose records make sense only with the rest of their file. */
  endFile?(): void;
  /** For one whose records may refer to those of other files. */
  finish?(): void;
}

/** One program's way to log an agent. */
export interface Dialect {
  /** As messages give it. */
  readonly name: string;
  /** Keys that mark a JSON document as one record, rather than a holder of records. */
  readonly keys?: readonly string[];
  /** The keys of a provider's request or response that its own records have too. */
  readonly sharedKeys?: readonly string[];
  /** The paths of the files that it keeps beside its logs, and that are not logs. */
  readonly sideFiles?: RegExp;
  /** Goes by keys that other logs do not have. It claims the program's bookkeeping too. */
  claims(record: Record<string, unknown>): boolean;
  /** One reader takes the dialect's records from every file. */
  open(add: (exchange: Exchange) => void, notes: ReadingNotes): DialectReader;
}

export function toTime(date: unknown): number | undefined {
  const time = typeof date === "string" || date instanceof Date ? new Date(date).getTime() : Number(date ?? Number.NaN);
  return Number.isNaN(time) ? undefined : time;
}
