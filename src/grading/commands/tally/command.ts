import { InputError } from "../../../base/input-error.js";
import { option, say } from "../../../base/message.js";
import { omit } from "../../../base/objects.js";
import { flag, oneOf, toggle } from "../../../base/option-specs.js";
import { pathFlag } from "../../../base/parsers.js";
import { listWarnings } from "../../../base/result.js";
import { defineCommand, type Printout } from "../../../command/command.js";
import { csvText } from "../../../io/files/csv-text.js";
import type { DialectName } from "../../engine/dialects.js";
import { EXAMPLE_RUNS, nameRuns, PAIR_OPTIONS, RUN_ARGUMENTS } from "../../pair/options.js";
import { pairRuns } from "../../pair/pair-runs.js";
import { type TallyResult, tallyTable } from "../../pair/tally-table.js";
import { tallySql } from "./print-sql.js";
import { viewTally } from "./view.js";

const OPTIONS = {
  out: flag("<file>", "write it as CSV or, under a .jsonl name, as JSONL (default: CSV on standard output)", pathFlag),
  sql: oneOf("<dialect>", "print the query that counts tables with these files' columns", [
    "duckdb",
    "spark",
    "postgres",
  ]),
  ...omit(PAIR_OPTIONS, "rankBy"),
  answers: toggle("let the query return judges' whole replies, where the verdicts are in those"),
};

function writeLines({ cells }: TallyResult, path: string): string {
  return /\.(jsonl|ndjson)$/i.test(path) ? cells.map((cell) => `${JSON.stringify(cell)}\n`).join("") : csvText(cells);
}

export default defineCommand({
  name: "tally",
  topic: "judge",
  summary: "reduce two runs to a table of counts, with no ids or answers",
  arguments: RUN_ARGUMENTS,
  example: `${EXAMPLE_RUNS} --out tally.csv`,
  options: OPTIONS,
  async run(paths, { out, sql, ...reading }, { wantsReport }): Promise<TallyResult | Printout> {
    const runs = { ...nameRuns(paths), ...reading };
    if (sql !== undefined) {
      if (out ?? reading.engine ?? wantsReport)
        throw new InputError(
          say`${option("sql")} only prints a query, so it takes no ${option("out")}, ${option("engine")} or report. Save it with > FILE.`,
        );
      const query = await tallySql(runs, sql as DialectName);
      return { text: query.sql, notes: query.notes, inputs: [] };
    }
    if (reading.answers)
      throw new InputError(say`A tally holds no text, so ${option("answers")} applies only with ${option("sql")}.`);
    if (/\.(json|parquet|xlsx|tsv|gz)$/i.test(out ?? ""))
      throw new InputError(`A tally is written as CSV or JSONL, not as ${out}. End the name in .csv or .jsonl.`);
    const result = tallyTable(await pairRuns(runs));
    if (out ?? wantsReport) return result;
    const notes = listWarnings(result).map((warning) => say`Warning: ${warning}`);
    return { text: csvText(result.cells), notes, inputs: result.inputs };
  },
  view: viewTally,
  files: (result, { out }) => [out && [out, writeLines(result, out)]],
});
