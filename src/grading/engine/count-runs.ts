import { stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { list, quote } from "../../base/words.js";
import { fingerprintPath, warnOfSkipped } from "../../io/records/shards.js";
import { sum } from "../../stats/counts.js";
import type { PlannedFile } from "../read/plan.js";
import type { RunReader } from "../read/read-in-worker.js";
import type { ReadRun } from "../read/read-run.js";
import { presenceColumn } from "./count-columns.js";
import { DIALECTS } from "./dialects.js";
import { type Query, withDuckDb } from "./duckdb.js";
import { type FileTable, openTable } from "./duckdb-files.js";
import { type OpenRun, openRuns } from "./open-run.js";
import { EngineRefusal } from "./refusal.js";
import { readStandIns } from "./stand-ins.js";
import { selectTotalId, writeCountSql, writeRunSql } from "./tally-sql.js";

/** Runs that DuckDB has joined and counted. */
export interface Counts {
  /** Gives a run's stand-ins. Each has the first id of the questions that it stands for. */
  readonly read: RunReader;
  /** All ids of some stand-ins, by their own. */
  listIds(firstIds: readonly string[]): Promise<Map<string, readonly string[]>>;
}

interface LoadedRun extends OpenRun {
  readonly table: FileTable;
}

const { duckdb } = DIALECTS;

function requireReadable({ name, sample: { format, files } }: OpenRun): void {
  if (format !== "jsonl" && format !== "parquet")
    throw new EngineRefusal(`${name} is ${format}, and the engine reads only JSONL and Parquet.`);
  if (format === "jsonl" && files.some(({ encoding }) => new TextDecoder(encoding).encoding !== "utf-8"))
    throw new EngineRefusal(say`The engine reads only UTF-8, so ${option("encoding")} cannot apply.`);
}

/** A draw from clusters goes by every row's id, so there each row stands for itself. */
function keepApart(tables: readonly FileTable[], id: string): string {
  return tables.some(({ fields }) => fields.has("cluster")) ? id : selectTotalId(id, duckdb);
}

async function refuseRepeats(runs: readonly LoadedRun[], query: Query): Promise<void> {
  for (const { name, side } of runs) {
    const ids = [...(await query(`SELECT id FROM ${side}_rows GROUP BY id HAVING COUNT(id) > 1 ORDER BY id LIMIT 3`))];
    if (ids.length === 0) continue;
    throw new EngineRefusal(
      `${name} has ids that repeat, such as ${list(ids, 3, ({ id }) => quote(id))}, and the engine cannot tell which row stands.`,
    );
  }
}

/** Repeated ids are looked for among the counted ones, which is far quicker than the window that one statement needs. */
async function countInDuckDb(opened: readonly OpenRun[], query: Query): Promise<LoadedRun[]> {
  const runs: LoadedRun[] = [];
  for (const run of opened) {
    const table = await openTable(run, query);
    await query(`CREATE VIEW ${run.side}_rows AS SELECT *, 1 AS copies FROM (${writeRunSql(table, duckdb)})`);
    runs.push({ ...run, table });
  }
  const tables = runs.map(({ table }) => table);
  const counting = writeCountSql(tables, duckdb, {
    keys: (id) => ({ own_id: keepApart(tables, id) }),
    totals: { id: "MIN(question_id)", ids: "list(question_id)" },
    mostPairs: sum(tables.map(({ rows }) => rows)) + 1,
  });
  await query(`CREATE TABLE counts AS ${counting}`);
  const [counted] = await query(
    "SELECT COUNT(id) > COUNT(DISTINCT hash(id)) AS may_repeat FROM (SELECT unnest(ids) AS id FROM counts) WHERE id IS NOT NULL",
  );
  if (counted?.may_repeat) await refuseRepeats(runs, query);
  return runs;
}

async function readCounted(run: LoadedRun, sha256: string, query: Query): Promise<ReadRun> {
  const { name, side, plan, table, columns, sample, location } = run;
  const presence = presenceColumn(side);
  const lines = await query(
    `SELECT id, row_count, COLUMNS('^(${presence}$|${side}_)') FROM counts WHERE ${presence} IS NOT NULL ORDER BY id`,
  );
  const read = await readStandIns(lines, {
    name,
    side,
    plan,
    labels: table.labels,
    columns: columns.topLevel,
    mayLackKeys: sample.format === "jsonl",
    describe: (id) => `the id ${quote(id)}`,
  });
  return {
    ...read,
    input: { ...read.input, format: sample.format, sha256 },
    warnings: [...warnOfSkipped(name, location), ...read.warnings],
  };
}

/** The fingerprint is taken by a read of its own, so it must be of the file that DuckDB read. */
async function requireUnchanged({ name, location }: OpenRun, since: number): Promise<void> {
  for (const { path, bytes } of location.files) {
    const { size, mtimeMs } = await stat(path);
    if (size !== bytes || (mtimeMs > since && mtimeMs <= Date.now()))
      throw new InputError(`${name} changed while it was read. Wait until the run has finished.`);
  }
}

/** DuckDB does not test that a packed file is whole, and reading one to its end does. */
async function requireSoundPacking({ sample }: OpenRun): Promise<void> {
  for (const file of sample.files.filter(({ packing }) => packing !== "uncompressed"))
    await finished(Readable.from(file.text()).resume());
}

export async function withCounts<Value>(
  files: readonly PlannedFile[],
  use: (counts: Counts) => Promise<Value>,
): Promise<Value> {
  const opened = await openRuns(files);
  for (const run of opened) requireReadable(run);
  return withDuckDb(async (query) => {
    const start = Date.now() + 1;
    const hashing = Promise.all(opened.map(({ name }) => fingerprintPath(name)));
    const [runs, hashes] = await Promise.all([
      countInDuckDb(opened, query),
      hashing,
      ...opened.map(requireSoundPacking),
    ]);
    for (const run of runs) await requireUnchanged(run, start);
    return use({
      read(file) {
        const index = files.indexOf(file);
        return readCounted(runs[index] as LoadedRun, hashes[index] as string, query);
      },
      async listIds(firstIds) {
        const wanted = `SELECT unnest(from_json(${duckdb.literal(JSON.stringify(firstIds))}, '["VARCHAR"]'))`;
        const lines = await query(
          `SELECT id, CAST(to_json(ids) AS VARCHAR) AS ids FROM counts WHERE id IN (${wanted})`,
        );
        return new Map([...lines].map(({ id, ids }) => [String(id), JSON.parse(String(ids))]));
      },
    });
  });
}
