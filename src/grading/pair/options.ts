import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { pick } from "../../base/objects.js";
import { flag, type OptionsOf, oneOf, required, toggle, under, withoutFlag } from "../../base/option-specs.js";
import { repeated } from "../../base/parsers.js";
import type { Source } from "../../io/records/records.js";
import { READ_OPTIONS } from "../read/options.js";

/** The runs to pair, and how to read them. */
export const PAIR_OPTIONS = under("Reading:", {
  reference: withoutFlag<Source>("the trusted judge's run; without it, the cheap judge's run is a live log read alone"),
  candidate: required(withoutFlag<Source>("the cheap judge's run")),
  ...READ_OPTIONS,
  questions: flag<Source | readonly string[]>(
    "<file>",
    "a side table, joined by id, with category, truth or cluster",
    repeated,
  ),
  randomLabels: toggle("the labelled rows were drawn at random within each category, so they may correct a score"),
  repeat: flag<Source>("<file>", "a second run of the trusted judge, to measure the floor"),
  rankBy: flag("<column>", "rank the values of a column, such as the model, under each judge"),
  answers: toggle("show each disagreeing row's question and answer, and the judges' explanations"),
  engine: oneOf("<name>", "join large JSONL or Parquet files in DuckDB", ["duckdb"]),
});
export type PairOptions = OptionsOf<typeof PAIR_OPTIONS>;

export const TALLY_OPTIONS = under("Reading:", {
  tally: flag<Source>("<file>", "a table of counts, in place of the runs"),
  ...pick(PAIR_OPTIONS, "encoding", "format", "scale", "labels", "tolerance", "randomLabels"),
});
export type TallyOptions = OptionsOf<typeof TALLY_OPTIONS> & { readonly tally: Source };

const FIRST_RUN =
  "the trusted judge's run; or, alone, a live two-stage log. A folder is read as shards, and - is standard input";

export const RUN_ARGUMENTS = { "<reference>": FIRST_RUN, "[candidate]": "the cheap judge's run" };

/** For a command that takes a tally in place of the runs. */
export const OPTIONAL_RUNS = { "[reference]": FIRST_RUN, "[candidate]": "the cheap judge's run" };

export const EXAMPLE_RUNS = "data/model2-reference.jsonl data/model2-live.jsonl";

/** One file is a live log read alone; two are the reference and the candidate. */
export function nameRuns([first, second]: readonly [string, ...string[]]): { reference?: string; candidate: string } {
  return second === undefined ? { candidate: first } : { reference: first, candidate: second };
}

/** A command line's options with its runs, or else with the tally that stands for them. */
export function withRuns<Options extends object>(
  paths: readonly [string, ...string[]],
  options: Options,
): Options & (PairOptions | TallyOptions) {
  const hasTally = "tally" in options;
  if (hasTally === paths.length > 0)
    throw new InputError(
      say`Name the runs, such as reference.jsonl candidate.jsonl, or else give ${option("tally", "FILE")}.`,
    );
  return hasTally ? (options as Options & TallyOptions) : { ...nameRuns(paths), ...options };
}
