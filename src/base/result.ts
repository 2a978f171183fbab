import { asText, type Message, MessageSet } from "./message.js";

/** The version of the results' JSON. Keys may be added within a version; none is removed or given another meaning. */
export const FORMAT_VERSION = 1;

/** What every result has. Results are plain data, and `--json` prints them as they are. */
export interface ResultOf<Analysis extends string> {
  readonly formatVersion: number;
  readonly analysis: Analysis;
  readonly inputs: readonly InputInfo[];
  readonly warnings: readonly string[];
  /** Those of the warnings that name an option or a command, before they were worded. `--json` leaves them out. */
  readonly unworded?: readonly Message[];
}

/** What a result says about one of its inputs. */
export interface InputInfo {
  readonly role:
    | "reference"
    | "candidate"
    | "repeat"
    | "questions"
    | "run"
    | "bar"
    | "study"
    | "tally"
    | "input"
    | "catalogue";
  /** The path as it was given, or the name of rows from memory. */
  readonly name: string;
  readonly format: string;
  /** Of the file's bytes. Null for rows from memory. */
  readonly sha256: string | null;
  readonly rows: number;
  /** Which column became which field. */
  readonly fields: Readonly<Record<string, string>>;
  /** The graders' identities that its rows record. */
  readonly instruments: readonly string[];
  /** The expressions that made its rows, where there were any. */
  readonly reshaped?:
    | {
        readonly rows: string | null;
        readonly recordsWithoutRows: number;
        readonly derive: Readonly<Record<string, string>>;
      }
    | undefined;
}

/** A result of one analysis, from its own keys. */
export function toResult<
  const Analysis extends string,
  const Own extends { readonly inputs: readonly InputInfo[]; readonly warnings: readonly Message[] },
>(analysis: Analysis, own: Own): ResultOf<Analysis> & Omit<Own, "warnings"> {
  const messages = [...new MessageSet(own.warnings)];
  const unworded = messages.filter((message) => typeof message !== "string");
  return { formatVersion: FORMAT_VERSION, analysis, ...own, warnings: messages.map(asText), unworded };
}

export function listWarnings({ warnings, unworded = [] }: ResultOf<string>): Message[] {
  const byText = new Map(unworded.map((message) => [asText(message), message]));
  return warnings.map((warning) => byText.get(warning) ?? warning);
}

/** How a check came out. */
export type Outcome = "pass" | "fail" | "inconclusive";
