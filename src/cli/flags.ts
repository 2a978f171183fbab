import { Option } from "commander";
import { REST } from "../base/options.js";
import {
  cutoffFlag,
  memberList,
  named,
  numberFlag,
  pathFlag,
  repeated,
  sidedExpression,
  stagePrices,
} from "../base/parsers.js";

// biome-ignore lint/suspicious/noExplicitAny: each parser takes its own earlier value
type Parser = (text: string, earlier: any) => unknown;

/** A flag gives the library option of its own name, or else of the name `as`. */
export function flag(usage: string, description: string, parse?: Parser, as?: string): Option {
  const option = new Option(usage, description);
  if (as) option.attributeName = () => as;
  return parse ? option.argParser(parse) : option;
}

function under(heading: string, ...flags: Option[]): Option[] {
  return flags.map((option) => option.helpGroup(heading));
}

export const DECODING_FLAGS = under(
  "Reading:",
  flag(
    "--encoding <[side=]name>",
    "for text that is not UTF-8",
    named(String, { example: "candidate=windows-1252", bareName: REST }),
  ),
  flag("--format <name>", "overrides the format that is recognised"),
);

export const FILE_FLAGS = under(
  "Reading:",
  flag(
    "--field <[side.]name=path>",
    "where a field is: a.b.0 reaches inside, a+b is a composite, nothing means none",
    named(String, { example: "id=item_id" }),
    "fields",
  ),
  flag(
    "--rows <[side=]expr>",
    "JMESPath that gives the rows of each line, table row or JSON document",
    sidedExpression,
  ),
  flag(
    "--derive <[side.]column=expr>",
    "adds a column to each row, by JMESPath",
    named(String, { example: "verdict=grades[0].passed" }),
  ),
  ...DECODING_FLAGS,
);

export const RUN_FLAGS = under(
  "Reading:",
  ...FILE_FLAGS,
  flag("--scale <a,b,c>", "ordered verdicts, worst first, such as 1,2,3,4,5 or B,tie,A", memberList),
  flag("--labels <a,b,c>", "verdicts with no order", memberList),
  flag("--tolerance <steps>", "on a scale, how far apart two verdicts may be and still agree (default: 0)", numberFlag),
  flag("--pass <label>", "a label that passes; alone, it makes all others fail", repeated),
  flag("--fail <label>", "a label that fails; with --pass, the rest is ungraded", repeated),
  flag(
    "--pass-at <[side=]score>",
    "the lowest numeric score that passes",
    named(numberFlag, { example: "reference=4", bareName: REST }),
  ),
  flag(
    "--verdict-key <[side=]name>",
    "the key or heading under which a judge's reply gives its verdict",
    named(String, { example: "candidate=supported", bareName: REST }),
  ),
  flag(
    "--select <[side.]key=value>",
    "picks one run from a file that holds several",
    named(String, { example: "scorer=match" }),
  ),
  flag("--duplicates <which>", "the row that stands for a repeated id").choices(["first", "last"]),
);

export const QUESTIONS = flag(
  "--questions <file>",
  "a side table, joined by id, with category, truth or cluster",
  repeated,
);
export const RANDOM_LABELS = flag(
  "--random-labels",
  "the labelled rows were drawn at random within each category, so they may correct a score",
);
export const REPEAT = flag("--repeat <file>", "a second reference run, to measure the floor");
export const ANSWERS = flag("--answers", "show the text of disagreeing answers");
export const ENGINE = flag("--engine <name>", "join large JSONL or Parquet files in DuckDB").choices(["duckdb"]);
const TALLY = flag("--tally <file>", "a table of counts, in place of the runs");

export const PAIR_FLAGS = under("Reading:", ...RUN_FLAGS, QUESTIONS, RANDOM_LABELS, REPEAT, TALLY, ANSWERS, ENGINE);

export function cutoffMeaning(description: string): Option {
  return flag(
    "--cutoff <[slice=]p>",
    description,
    named(cutoffFlag, { example: "recall=0.9", bareName: REST, splitAt: "last" }),
  );
}

export const GROUP = flag(
  "--group <name=a,b>",
  "a named set of categories; write \\, for a comma in a name",
  named(memberList, { example: "tricks=trick_a,trick_b" }),
  "groups",
);

export const RANK_BY = flag("--rank-by <column>", "rank the values of a column, such as the model, under each grader");

export const PRICE_FLAGS = [
  flag("--price <stage[.slice]=dollars>", "dollars a verdict, for the stage first or reference", stagePrices, "prices"),
  flag("--evals <n>", "also give the cost of a training run of n evals", numberFlag),
];

export const DELTA = flag("--delta <chance>", "the risk of showing it wrongly (default: 0.05)", numberFlag);

export const REPORT_FLAGS = under(
  "Output:",
  flag("--json", "print the result as JSON"),
  flag("--html <file>", "write a self-contained report", pathFlag),
  flag("--markdown <file>", "write the report as Markdown", pathFlag),
);

export const BRIEF = flag("--brief", "print only the answer, with the warnings that bear on it")
  .conflicts("json")
  .helpGroup("Output:");

export const OUTPUT_FLAGS = under(
  "Output:",
  BRIEF,
  ...REPORT_FLAGS,
  flag("--csv <file>", "write the main table", pathFlag),
);

export const JUNIT = flag("--junit <file>", "write the checks as JUnit XML", pathFlag).helpGroup("Output:");
