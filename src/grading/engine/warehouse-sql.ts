import { InputError } from "../../base/input-error.js";
import { fieldOption, type Message, option, say } from "../../base/message.js";
import { pick } from "../../base/objects.js";
import { exactJson } from "../../base/words.js";
import { isError } from "../../io/records/values.js";
import { type ReadOptions, VERDICT_RULES } from "../read/options.js";
import type { PlannedFile } from "../read/plan.js";
import { MAY_BE_REPLY, QUERY_VERSION, VERDICT_FIELDS } from "./count-columns.js";
import { DIALECTS, type DialectName } from "./dialects.js";
import { type OpenRun, openRuns } from "./open-run.js";
import { EngineRefusal } from "./refusal.js";
import { type RunPlan, valueAt } from "./run-columns.js";
import { explainWithheld } from "./stand-ins.js";
import { type RunTable, type Selection, selectTotalId, writeTallySql } from "./tally-sql.js";

export interface PrintedQuery {
  readonly sql: string;
  /** What its user must know. */
  readonly notes: readonly Message[];
}

/** `answers` lets judges' replies into the output, for verdicts that only recut can read out of them. */
type QueryOptions = ReadOptions & Partial<Record<"answers" | "randomLabels", boolean | undefined>>;

/** The rules for verdicts and labels travel with the counts, as text that no CSV writer has to quote. */
function writeRules(options: QueryOptions): string {
  return encodeURIComponent(JSON.stringify(pick(options, ...VERDICT_RULES, "randomLabels")));
}

/** The query would withhold these too, but only after the warehouse's work. */
function refuseReplies({ name, sample }: OpenRun, { fields }: RunPlan): void {
  // The sample of a Parquet file holds types, not values.
  if (sample.format === "parquet") return;
  const reply = new RegExp(MAY_BE_REPLY);
  const isRead = (record: object, path = fields.get("error")): boolean => !path || !isError(valueAt(record, path));
  for (const [field, column] of fields) {
    const holdsReply = (record: object): boolean => reply.test(exactJson(valueAt(record, column) ?? null));
    if (VERDICT_FIELDS.includes(field) && sample.records.some((record) => holdsReply(record) && isRead(record)))
      throw new InputError(say`${name}: ${explainWithheld(field)}`);
  }
}

function listTables(
  runs: readonly OpenRun[],
  name: DialectName,
  allColumns: readonly (readonly string[])[],
  withholdsReplies: boolean,
): RunTable[] {
  return runs.map((run, index) => {
    const { side, columns, name: file } = run;
    columns.learn([], allColumns[index] ?? []);
    const plan = columns.plan();
    if (plan.fields.has("cluster"))
      throw new InputError(
        say`${file} has clusters, which a table of counts from SQL cannot allow for. To count its rows as independent, add ${fieldOption("cluster", "")}.`,
      );
    if (withholdsReplies) refuseReplies(run, plan);
    return { side, ...plan, from: `${side}_run`, reader: DIALECTS[name], withholdsReplies };
  });
}

/** The query for tables that have the columns of these files. Its output is read as a tally. `allColumns` has each file's. */
export async function writeWarehouseSql(
  files: readonly PlannedFile[],
  options: QueryOptions,
  name: DialectName,
  allColumns: readonly (readonly string[])[],
): Promise<PrintedQuery> {
  const tables = await openRuns(files)
    .then((runs) => listTables(runs, name, allColumns, !options.answers))
    .catch((error: unknown) => {
      if (!(error instanceof EngineRefusal)) throw error;
      throw new InputError(
        say`${error.finding} Shape the tables in a view of your own, or leave out ${option("sql")} to use the default reader.`,
      );
    });
  const dialect = DIALECTS[name];
  const totals = {
    verdict_rules: dialect.literal(writeRules(options)),
    query_version: String(QUERY_VERSION),
    line_count: "COUNT(*) OVER ()",
  };
  const keys = (id: string): Selection => ({ total_id: selectTotalId(id, dialect) });
  const notes = [
    ...tables.map(({ from, fields }) => `From ${from} this query reads only: ${["id", ...fields.keys()].join(", ")}.`),
    "A field that the given rows lack, such as error, is not read: if a table has one, give rows that show it.",
    options.answers
      ? "The output has no id, answer or error column's text, but it has each judge's reply whole, and a reply may quote those."
      : "The output has no id, answer, error's text or judge's reply. It has the categories, verdicts and probabilities.",
  ];
  const header = [...notes, "Save all of the output as Parquet, JSONL or CSV, and give that to recut as a tally."];
  const sql = `${header.map((line) => `-- ${line}\n`).join("")}${writeTallySql(tables, dialect, { keys, totals })}\n`;
  return { sql, notes };
}
