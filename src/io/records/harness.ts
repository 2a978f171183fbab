import { hash } from "node:crypto";
import { reachesMark } from "../../base/cutoff.js";
import { InputError } from "../../base/input-error.js";
import { type Message, option, say } from "../../base/message.js";
import { list, quote, shorten, suggest } from "../../base/words.js";
import type { InputFile } from "../files/input-file.js";
import type { DocumentLayout } from "../formats/format.js";
import type { FormatEntry } from "../formats/formats.js";

export type Native = Record<string, unknown>;

/** The scorers, metrics or assertions behind a run's verdicts. */
export interface Scorers {
  readonly names: readonly string[];
  /** The key by which `select` picks one, and whether it did. */
  readonly key: string;
  readonly isSelected: boolean;
}

/** What whoever takes a log's rows tells the harness, and is told. */
export interface LogListener {
  /** Told before the first row, where a file can hold several runs. */
  expectRuns(keys: readonly string[]): void;
  /** The value that `select` gives a key, if any. */
  selected(key: string): string | undefined;
  /** The `passAt` that governs this file, under which a row's verdict must be its numeric score. */
  readonly passMark: number | undefined;
  /** Whether `fields`, or a column's own name, already finds a verdict among this record's keys. */
  findsVerdictIn(record: Native): boolean;
  /** Says that rows which share an id are no retries, and how to tell them apart. */
  ruleOutRetries(remedy: Message): void;
  /** Told before the first row: rows with the same value in this column are repeats of one question, and so a cluster. */
  markRepeats(column: string): void;
  /** Told after the last row, where a log names what gave its verdicts. */
  noteScorers(scorers: Scorers): void;
}

export interface HarnessContext extends LogListener {
  readonly name: string;
  emit(row: Native, place: number): void;
  warn(message: Message): void;
}

export interface HarnessReader {
  take(record: Native, place: number): void;
  finish(): void;
}

/** Turns an eval harness's own records into rows. A row keeps the record's other keys, for `fields` to reach. */
export interface Harness {
  readonly name: string;
  /** Columns whose values tell apart the runs that one log can hold. */
  readonly runKeys: readonly string[];
  /** A record with none of these keys is not the harness's, even where `format` says so. */
  readonly ownKeys: readonly string[];
  /** The keys of a row that hold the question and what it is judged by, and no verdict. */
  readonly questionKeys: readonly string[];
  /** A file format that only this harness writes. */
  readonly format?: FormatEntry;
  /** The JSON documents that the harness writes. */
  readonly layouts?: readonly DocumentLayout[];
  /** Throws if a table is an export of the harness's that must not be read. */
  refuseExport?(file: InputFile): void;
  /** What one of its rows holds for an analyst to read. */
  tell?(row: Native): { readonly question?: unknown; readonly explanation?: unknown };
  recognises(first: Native): boolean;
  reader(context: HarnessContext): HarnessReader;
}

/** A log's own `category`, where it has one. */
export function categoryIn(metadata: Native): Native {
  return typeof metadata.category === "string" ? { category: metadata.category } : {};
}

/** An id for a question that is known only by its text: short enough to print, and as distinct as the text. */
export function abbreviateId(text: string): string {
  return text.length <= 60 ? text : `${shorten(text, 44)} ${hash("sha256", text).slice(0, 16)}`;
}

/** For a log that has both a score and a verdict. `maker` is the harness's name in prose. */
export function warnIfOverturned(context: HarnessContext, maker: string, score: unknown, verdict: unknown): void {
  const { name, passMark } = context;
  if (passMark === undefined || typeof score !== "number" || typeof verdict !== "boolean") return;
  if (reachesMark(score, passMark) === verdict) return;
  context.warn(
    say`In ${name}, ${option("passAt", passMark)} is applied to ${maker}'s scores, and overturns some of its own verdicts.
      If the mark is for the other file only, give it a side, as in ${option("passAt", { reference: passMark })} or ${option("passAt", { candidate: passMark })}.`,
  );
}

/** Picks among a record's scores. A record that lacks the chosen score stays in the run, ungraded. */
export class ScoreChoice {
  readonly seen = new Set<string>();
  readonly wanted: string | undefined;

  constructor(
    private readonly context: HarnessContext,
    private readonly key: string,
  ) {
    this.wanted = context.selected(key);
  }

  among<Score>(scores: readonly (readonly [string, Score])[]): (readonly [string | null, Score | undefined])[] {
    for (const [name] of scores) if (this.seen.size < 100) this.seen.add(name);
    const chosen = scores.filter(([name]) => (this.wanted ?? name) === name);
    return chosen.length > 0 ? chosen : [[this.wanted ?? null, undefined]];
  }

  /** For a log whose rows have a verdict of their own where no score is chosen. `rule` says where such a row passes. */
  offerScores(rule: string): void {
    const { context, key, seen } = this;
    context.warn(
      say`In ${context.name} a row passes where ${rule}. To take one of ${list([...seen], 8, quote)}, add ${option("select", { [key]: "NAME" })}.`,
    );
  }

  finish(): void {
    const { context, key, seen, wanted } = this;
    if (wanted !== undefined && !seen.has(wanted))
      throw new InputError(`${context.name} has no ${key} ${quote(wanted)}. ${suggest(wanted, [...seen])}`);
    context.noteScorers({ names: wanted === undefined ? [...seen] : [wanted], key, isSelected: wanted !== undefined });
  }
}
