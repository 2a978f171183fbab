import { resolve } from "node:path";
import { quote } from "../../base/words.js";
import { type Column, type ColumnReader, DIALECTS, quoted } from "./dialects.js";
import type { Query } from "./duckdb.js";
import type { OpenRun } from "./open-run.js";
import { EngineRefusal } from "./refusal.js";
import { type Parent, type RunPlan, valueAt } from "./run-columns.js";
import type { RunSample } from "./run-sample.js";
import type { RunTable } from "./tally-sql.js";

// How DuckDB reads a run's own files, where a warehouse has a table.

export interface FileTable extends RunTable, RunPlan {
  readonly rows: number;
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
  return { ...plan, side, rows: Number(counted?.rows), reader: DIALECTS.duckdb, from };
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

async function readJsonLines(run: OpenRun, query: Query): Promise<FileTable> {
  const { plan, rows } = await planFromAllKeys(run, query);
  const columns = [...plan.id, ...plan.fields.values()];
  const types = [...new Set(columns.map(([top]) => `${literal(top)}: 'JSON'`))];
  const reach = ([top, ...steps]: Column): string => reachInJson(`line.${quoted(top, '"')}`, steps);
  const values = columns.map(
    (column, index) => `${reach(column)} AS json${index}, json_extract_string(${reach(column)}, '$') AS text${index}`,
  );
  const reader: ColumnReader = {
    json: (column) => `COALESCE(CAST(json${columns.indexOf(column)} AS VARCHAR), 'null')`,
    text: (column) => `text${columns.indexOf(column)}`,
  };
  const lines = `read_json(${describeJsonFiles(run)}, format = 'newline_delimited', records = true, columns = {${types.join(", ")}})`;
  return { ...plan, side: run.side, rows, reader, from: `(SELECT ${values.join(", ")} FROM ${lines} line)` };
}

export function openTable(run: OpenRun, query: Query): Promise<FileTable> {
  return run.sample.format === "parquet" ? readParquet(run, query) : readJsonLines(run, query);
}
