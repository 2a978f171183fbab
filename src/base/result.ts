import { asText, type Message, MessageSet } from "./message.js";

/** The version of the results' JSON. Keys may be added within a version; none is removed or given another meaning. */
export const FORMAT_VERSION = 1;

/** What every result has. Results are plain data, so a copy of one serves as well as the original. */
export interface ResultOf<Analysis extends string, ForViews = unknown> {
  readonly formatVersion: number;
  readonly analysis: Analysis;
  readonly inputs: readonly InputInfo[];
  readonly warnings: readonly string[];
  /** What only reports and tables need, such as the warnings before they were worded. `--json` leaves it out. */
  readonly forViews?: ForViews & { readonly warnings: readonly Message[] };
}

/** What a result says about one of its inputs. */
export interface InputInfo {
  readonly role:
    | "reference"
    | "candidate"
    | "repeat"
    | "questions"
    | "answers"
    | "old"
    | "new"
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
  ForViews extends object,
>(analysis: Analysis, own: Own, forViews?: ForViews): ResultOf<Analysis, ForViews> & Omit<Own, "warnings"> {
  const messages = [...new MessageSet(own.warnings)];
  return {
    formatVersion: FORMAT_VERSION,
    analysis,
    ...own,
    warnings: messages.map(asText),
    forViews: { ...(forViews as ForViews), warnings: messages.filter((message) => typeof message !== "string") },
  };
}

export function listWarnings({ warnings, forViews }: ResultOf<string>): Message[] {
  const byText = new Map(forViews?.warnings.map((message) => [asText(message), message]));
  return warnings.map((warning) => byText.get(warning) ?? warning);
}

/** How a check came out. */
export type Outcome = "pass" | "fail" | "inconclusive";

/** Several comparisons may share a file. */
export function distinctInputs(inputs: readonly InputInfo[]): InputInfo[] {
  return [...new Map(inputs.map((input) => [JSON.stringify(input), input])).values()];
}
