import type { Message } from "../base/message.js";
import type { OptionSpecs, OptionsOf } from "../base/option-specs.js";
import type { InputInfo, Outcome, ResultOf } from "../base/result.js";
import type { Maybe } from "../base/words.js";
import type { View } from "../report/blocks.js";
import type { TestSuite } from "../report/junit.js";

/** A function stands for a list that a result holds only in part. It gives the whole list, or says why it cannot. */
export type Table = readonly object[] | (() => readonly object[]);

/** Text for standard output in place of a report, with notes for standard error. */
export interface Printout {
  readonly text: string;
  readonly notes: readonly Message[];
  readonly inputs: readonly InputInfo[];
}

/** The headings of the help, in order. */
export const TOPICS = {
  start: "Start here: grade answers, or choose a cheap judge from two runs, lock that, and keep watch:",
  judge: "Look closer at a judge:",
  agent: "Measure what an agent reads, and where its tokens go:",
  notebook: "Work in notebooks:",
};

/** What the help says of a command. */
export interface Usage<Specs extends OptionSpecs = OptionSpecs> {
  readonly name: string;
  readonly topic: keyof typeof TOPICS;
  readonly summary: string;
  /** What each is, under its usage, such as `<file>` or `[files...]`. */
  readonly arguments?: Readonly<Record<string, string>>;
  /** The rest of a command line that runs from the package's folder. */
  readonly example: string;
  readonly options: Specs;
}

/** A command line's options. Those that have no flag come from its arguments. */
type Flags<Specs extends OptionSpecs> = Omit<OptionsOf<Specs>, "candidate" | "candidates" | "reference">;

type Paths = readonly [string, ...string[]];

/** The command line, as a command sees it while it runs. */
export interface Terminal {
  /** Whether any flag of the output was given. */
  readonly wantsReport: boolean;
  /** A line on standard error. */
  announce(message: Message): void;
  /** A line that replaces the last one. Only a terminal shows it. */
  showStatus(text: string): void;
}

/** All that the command line and the renderers know of a command. */
export interface Command<Specs extends OptionSpecs = OptionSpecs, Result extends ResultOf<string> = ResultOf<string>>
  extends Usage<Specs> {
  readonly name: Result["analysis"];
  /** Calls the analysis. */
  run(paths: Paths, options: Flags<Specs>, terminal: Terminal): Promise<Result | Printout> | Result;
  view(result: Result): View;
  /** The tables that are not simply a list in the result. The first is the main one. */
  tables?(result: Result): Record<string, Table>;
  /** Its result holds no table, so it has no flag for CSV. */
  readonly hasNoTable?: true;
  /** For a command that checks something: what the exit code follows. */
  outcome?(result: Result): Outcome;
  /** Its checks for CI, which gives it a flag for JUnit. */
  suites?(result: Result, options: Flags<Specs>): TestSuite[];
  /** More files to write beside the reports. */
  files?(result: Result, options: Flags<Specs>): Maybe<[path: string, text: string]>[];
  /** The files that the analysis itself writes or needs, which no report may replace. */
  protects?(paths: Paths, options: Flags<Specs>): unknown[];
}

/** Only lets TypeScript infer the options' and the result's types. */
export function defineCommand<Specs extends OptionSpecs, Result extends ResultOf<string>>(
  command: Command<Specs, Result>,
): Command<Specs, Result> {
  return command;
}
