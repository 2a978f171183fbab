import { resolve } from "node:path";
import { quote } from "../../base/words.js";
import { countLineEnds, type InputFile } from "../../io/files/input-file.js";
import { COMPARED_FIELDS } from "./count-columns.js";
import { type Column, type ColumnReader, DIALECTS, quoted } from "./dialects.js";
import type { Line, Query } from "./duckdb.js";
import type { OpenRun } from "./open-run.js";
import { EngineRefusal } from "./refusal.js";
import { type Parent, type RunPlan, valueAt } from "./run-columns.js";
import type { RunSample } from "./run-sample.js";
import type { RunTable } from "./tally-sql.js";

// How DuckDB reads a run's own files, where a warehouse has a table.

export interface FileTable extends RunTable, RunPlan {
  /** No fewer than it has. */
  readonly mostRows: number;
}

const { literal } = DIALECTS.duckdb;

/** An absolute path is never a URL, and in brackets no character is a wildcard. */
function listPaths({ files }: RunSample): string {
  return `[${files.map(({ path }) => literal(resolve(path).replace(/[*?[]/g, "[$&]"))).join(", ")}]`;
}

async function readParquet({ name, side, sample, columns }: OpenRun, query: Query): Promise<FileTable> {
  const plan = columns.plan();
  const { isPlainType } = await import("./parquet-types.js");
  for (const column of [...plan.id, ...plan.fields.values()]) {
    const types = sample.records.map((record) =>
      valueAt(
        record,
        column.map((step) => (typeof step === "number" ? 0 : step)),
      ),
    );
    if (new Set(types.map((type) => JSON.stringify(type))).size > 1)
      throw new EngineRefusal(`The files of ${name} give ${quote(column.join("."))} different types.`);
    if (!isPlainType(types[0]))
      throw new EngineRefusal(`In ${name}, ${quote(column.join("."))} is not text, a number or a list of those.`);
  }
  const from = `read_parquet(${listPaths(sample)}, hive_partitioning = false, union_by_name = true)`;
  const [counted] = await query(`SELECT COUNT(*) AS rows FROM ${from}`);
  return { ...plan, side, mostRows: Number(counted?.rows), reader: DIALECTS.duckdb, from };
}

function reachInJson(json: string, steps: Parent): string {
  return steps.reduce<string>((outer, step) => {
    const isFromEnd = typeof step === "number" && step < 0;
    const pointer = `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`;
    return `json_extract(${outer}, ${literal(isFromEnd ? `$[#${step}]` : pointer)})`;
  }, json);
}

/** DuckDB's buffers are twice this, for each thread and file. */
const LONGEST_LINE_BYTES = 2 ** 22;

function describeJsonFiles({ name, sample }: OpenRun): string {
  const packings = new Set(sample.files.map((file) => file.packing));
  if (packings.size > 1) throw new EngineRefusal(`Some files of ${name} are packed in one way, and some in another.`);
  if (sample.files.some(({ magic }) => magic.startsWith("\xef\xbb\xbf")))
    throw new EngineRefusal(`${name} starts with a byte-order mark, which DuckDB does not read.`);
  return `${listPaths(sample)}, hive_partitioning = false, compression = '${[...packings][0]}', maximum_object_size = ${LONGEST_LINE_BYTES}`;
}

/** Any line may bring a field that the first ones lack, in any spelling, so the keys of all lines are listed first. */
async function planFromAllKeys(run: OpenRun, query: Query): Promise<{ plan: RunPlan; rows: number }> {
  const plan = run.columns.plan();
  const keys = plan.watched.map((parent, index) => `json_keys(${reachInJson("json", parent)}) AS keys${index}`);
  const shapes = await query(
    `SELECT to_json([${keys.map((_sql, index) => `keys${index}`).join(", ")}]) AS keys, COUNT(*) AS rows
    FROM (SELECT ${keys.join(", ")} FROM read_ndjson_objects(${describeJsonFiles(run)}))
    GROUP BY ${keys.map((_sql, index) => `keys${index}`).join(", ")} ORDER BY keys`,
  );
  let rows = 0;
  for (const shape of shapes) {
    const lists: (string[] | null)[] = JSON.parse(String(shape.keys));
    for (const [index, parent] of plan.watched.entries()) run.columns.learn(parent, lists[index] ?? []);
    rows += Number(shape.rows);
  }
  const revised = run.columns.plan();
  const moved = [...plan.labels].find(([field, label]) => revised.labels.get(field) !== label);
  if (moved) throw new EngineRefusal(`${run.name} has its ${moved[0]} in one column at first, and in another later.`);
  return revised.watched.length > plan.watched.length ? planFromAllKeys(run, query) : { plan: revised, rows };
}

/** Whether some JSON is a string that surely has no outer space or carriage return. DuckDB writes each string in one way. */
function isTidyString(json: string): string {
  const text = `CAST(${json} AS VARCHAR)`;
  const startsPlainly = `(${text} >= '"#' AND ${text} < '"\\' OR ${text} >= '"]' AND ${text} < '"~')`;
  const endsOddly = DIALECTS.duckdb.matches(text, '([^!-~]|\\\\.|\\\\u....)"$');
  return `${startsPlainly} AND NOT contains(${text}, '\\r') AND NOT ${endsOddly}`;
}

/** `reading` says which columns to read. `others` are those that no field is in. */
function selectJsonLines(run: OpenRun, plan: RunPlan, reading: string, others: readonly string[]): RunTable & RunPlan {
  const columns = [...plan.id, ...plan.fields.values()];
  const reach = ([top, ...steps]: Column): string => reachInJson(`line.${quoted(top, '"')}`, steps);
  // Taking the quotes off each answer would cost a tenth of the query's time.
  const compared = run.isAmongJsonLines ? COMPARED_FIELDS.map((field) => plan.fields.get(field)) : [];
  const values = columns.map((column, index) => {
    const [json, text] = [reach(column), `json_extract_string(${reach(column)}, '$')`];
    const needed = compared.includes(column) ? `CASE WHEN ${isTidyString(json)} THEN NULL ELSE ${text} END` : text;
    return `${json} AS json${index}, ${needed} AS text${index}`;
  });
  const reader: ColumnReader = {
    json: (column) => `COALESCE(CAST(json${columns.indexOf(column)} AS VARCHAR), 'null')`,
    text: (column) => `text${columns.indexOf(column)}`,
    isString: (column) => `starts_with(json${columns.indexOf(column)}, '"')`,
  };
  // DuckDB stops at an unknown key only if the query's result depends on every known one.
  const ownKey = `lacks_others_in_${run.side}`;
  values.push(`${[...others.map((name) => `${reach([name])} IS NULL`), "TRUE"].join(" AND ")} AS ${ownKey}`);
  return {
    ...plan,
    side: run.side,
    reader,
    comparesJson: run.isAmongJsonLines,
    ownKeys: [ownKey],
    from: `(SELECT ${values.join(", ")} FROM ${readLines(run, reading)} line)`,
  };
}

function readLines(run: OpenRun, reading: string): string {
  return `read_json(${describeJsonFiles(run)}, format = 'newline_delimited', records = true, ${reading})`;
}

function listHeads({ id, fields }: RunPlan): string[] {
  return [...new Set([...id, ...fields.values()].map(([top]) => top))];
}

/** Reads each file twice. */
async function openAfterScan(run: OpenRun, query: Query): Promise<FileTable> {
  const { plan, rows } = await planFromAllKeys(run, query);
  const types = listHeads(plan).map((top) => `${literal(top)}: 'JSON'`);
  return { ...selectJsonLines(run, plan, `columns = {${types.join(", ")}}`, []), mostRows: rows };
}

/** DuckDB finds the top-level columns in the first lines, keeps each as JSON, and stops at any other key. */
const BY_FIRST_LINES =
  "maximum_depth = 1, sample_size = 1000, field_appearance_threshold = 0, map_inference_threshold = -1";

/** Undefined where a key that appears late would not stop the query: among shards, inside a column, or beside a key that SQL cannot name. */
async function openByFirstLines(run: OpenRun, query: Query): Promise<FileTable | undefined> {
  const [plan, known] = [run.columns.plan(), run.columns.topLevel];
  const hasOddKey = known.some((key) => key === "" || key.includes("\0"));
  if (run.sample.files.length > 1 || plan.watched.length > 1 || hasOddKey) return undefined;
  const found = [...(await query(`DESCRIBE FROM ${readLines(run, BY_FIRST_LINES)}`))];
  const isKnown = ({ column_name, column_type }: Line): boolean =>
    column_type === "JSON" && known.includes(String(column_name));
  if (found.length !== known.length || !found.every(isKnown)) return undefined;
  const others = known.filter((name) => !listHeads(plan).includes(name));
  return {
    ...selectJsonLines(run, plan, BY_FIRST_LINES, others),
    mostRows: guessMostRows(run.sample.files[0] as InputFile),
  };
}

/** Generous: a query that reaches it is run again. */
function guessMostRows({ size, head, packing }: InputFile): number {
  const rowsForEachByte = (countLineEnds(head) + 1) / head.length;
  return Math.ceil((packing === "uncompressed" ? 4 : 100) * size * rowsForEachByte);
}

/** With `isThorough`, the table is sure to have all fields, and `mostRows` is exact. Without, a query stops where that fails. */
export async function openTable(run: OpenRun, query: Query, isThorough: boolean): Promise<FileTable> {
  if (run.sample.format === "parquet") return readParquet(run, query);
  return (!isThorough && (await openByFirstLines(run, query))) || openAfterScan(run, query);
}
