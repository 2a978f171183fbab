import { InputError } from "../base/input-error.js";
import type { SweepOptions } from "../grading/commands/sweep/sweep.js";
import type { DialectName } from "../grading/engine/dialects.js";
import type { CompareOptions } from "../grading/measure/slices.js";
import type { ReadOptions } from "../grading/read/options.js";
import { plainText } from "../report/plain-text.js";
import type { Definition } from "./command.js";
import {
  cutoffMeaning,
  DELTA,
  ENGINE,
  flag,
  GROUP,
  OUTPUT_FLAGS,
  PAIR_FLAGS,
  PRICE_FLAGS,
  QUESTIONS,
  RANDOM_LABELS,
  RANK_BY,
  REPEAT,
  RUN_FLAGS,
} from "./flags.js";
import { numberFlag, numberList, pathFlag } from "../base/parsers.js";
import { print } from "./print.js";
import { MODEL_2, nameRuns, RUN_ARGUMENTS, withRuns } from "./runs.js";

const describe: Definition = {
  usage: "describe <file>",
  summary: "what a file holds, and which column became which field",
  arguments: ["a run"],
  example: "data/model2-live.jsonl",
  flags: [...RUN_FLAGS, ...OUTPUT_FLAGS],
  async run([file], options: ReadOptions, output) {
    const { describeRun } = await import("../grading/commands/describe/describe.js");
    await output.emit(await describeRun(file, options));
  },
};

const compare: Definition = {
  usage: "compare [reference] [candidate]",
  summary: "agreement, its direction, the floor and the cost, at one cutoff",
  arguments: RUN_ARGUMENTS,
  example: `${MODEL_2} --cutoff 0.95`,
  flags: [
    cutoffMeaning("the lowest probability that stands, or never; a slice without one goes to the reference"),
    ...[GROUP, RANK_BY, ...PRICE_FLAGS, ...PAIR_FLAGS, ...OUTPUT_FLAGS],
  ],
  async run(paths, { cutoff, groups, prices, evals, ...reading }: CompareOptions, output) {
    const { pairRuns } = await import("../grading/pair/pair-runs.js");
    const { compare } = await import("../grading/measure/comparison.js");
    await output.emit(compare(await pairRuns(withRuns(paths, reading)), { cutoff, groups, prices, evals }));
  },
};

const sweep: Definition = {
  usage: "sweep [reference] [candidate]",
  summary: "coverage, agreement and cost at every cutoff",
  arguments: RUN_ARGUMENTS,
  example: `${MODEL_2} --price first=0.000033 --price reference=0.014`,
  flags: [
    cutoffMeaning("the cutoff that the report shows in full"),
    flag("--cutoffs <a,b>", "the cutoffs to try (default: every recorded probability)", numberList),
    flag("--target <agreement>", "certify the loosest cutoff that shows this agreement", numberFlag),
    flag("--bar <file>", "open at a pass bar's cutoffs, and judge each re-cut in the report"),
    ...[DELTA, GROUP, RANK_BY, ...PRICE_FLAGS, ...PAIR_FLAGS, ...OUTPUT_FLAGS],
  ],
  async run(paths, given: SweepOptions & { bar?: string }, output) {
    const { bar, cutoff, groups, prices, evals, cutoffs, target, delta, ...reading } = given;
    const [runs, options] = [withRuns(paths, reading), { cutoff, groups, prices, evals, cutoffs, target, delta }];
    if (bar !== undefined) {
      const { sweepWithBar } = await import("../grading/commands/sweep/with-bar.js");
      return output.emit(await sweepWithBar(bar, runs, options));
    }
    const { pairRuns } = await import("../grading/pair/pair-runs.js");
    const { sweep } = await import("../grading/commands/sweep/sweep.js");
    await output.emit(sweep(await pairRuns(runs), options));
  },
};

/** A file takes users' text as it is, and a terminal must not act on it. */
function printLines(text: string): void {
  print(process.stdout.isTTY ? text.split(/\r?\n/).map(plainText).join("\n") : text);
}

const tally: Definition = {
  usage: "tally <reference> [candidate]",
  summary: "reduce two runs to a table of counts, with no ids or answers",
  arguments: RUN_ARGUMENTS,
  example: `${MODEL_2} --out tally.csv`,
  flags: [
    flag(
      "--out <file>",
      "write it as CSV or, under a .jsonl name, as JSONL (default: CSV on standard output)",
      pathFlag,
    ),
    flag("--sql <dialect>", "print the query that counts tables with these files' columns").choices([
      "duckdb",
      "spark",
      "postgres",
    ]),
    flag("--answers", "with --sql, let the query return judges' whole replies, where the verdicts are in those"),
    ...[...RUN_FLAGS, QUESTIONS, RANDOM_LABELS, REPEAT, ENGINE, ...OUTPUT_FLAGS],
  ],
  async run(
    paths,
    { out, sql, ...reading }: { out?: string; sql?: DialectName; engine?: "duckdb"; answers?: boolean },
    output,
  ) {
    if (sql !== undefined) {
      if (out ?? reading.engine ?? Object.values(output.flags).some(Boolean))
        throw new InputError(
          "--sql only prints a query, so it takes no --out, --engine or report. Save it with > FILE.",
        );
      const { tallySql } = await import("../grading/commands/tally/print-sql.js");
      const query = await tallySql({ ...nameRuns(paths), ...reading }, sql);
      printLines(query.sql);
      for (const note of query.notes) process.stderr.write(`${plainText(output.inFlags(note))}\n`);
      return;
    }
    if (reading.answers) throw new InputError("A tally holds no text, so --answers applies only with --sql.");
    if (/\.(json|parquet|xlsx|tsv|gz)$/i.test(out ?? ""))
      throw new InputError(`A tally is written as CSV or JSONL, not as ${out}. End the name in .csv or .jsonl.`);
    const { pairRuns } = await import("../grading/pair/pair-runs.js");
    const { tallyTable } = await import("../grading/pair/tally-table.js");
    const { csvText } = await import("../io/files/csv-text.js");
    const result = tallyTable(await pairRuns(withRuns(paths, reading)));
    const isLines = /\.(jsonl|ndjson)$/i.test(out ?? "");
    const text = isLines ? result.cells.map((cell) => `${JSON.stringify(cell)}\n`).join("") : csvText(result.cells);
    if (out ?? Object.values(output.flags).some(Boolean)) return output.emit(result, [out, () => text]);
    printLines(text);
    for (const warning of result.warnings) process.stderr.write(`Warning: ${plainText(output.inFlags(warning))}\n`);
    output.mentionEngine(result);
  },
};

export const GRADING_COMMANDS = [describe, compare, sweep, tally];
