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
import { fetchSpread, planSpread, type Spread, type SpreadCounts, selectSpread } from "./spread.js";
import { readStandIns } from "./stand-ins.js";
import { selectTotalId, writeCountSql, writeRunSql } from "./tally-sql.js";

/** Runs that DuckDB has joined and counted. */
export interface Counts {
  /** Gives a run's stand-ins. Each has the first id of the questions that it stands for. */
  readonly read: RunReader;
  readonly spread: SpreadCounts;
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

async function refuseRepeats(runs: readonly LoadedRun[], query: Query): Promise<void> {
  for (const { name, table } of runs) {
    const ids = [
      ...(await query(
        `SELECT id FROM (${writeRunSql(table, duckdb)}) GROUP BY id HAVING COUNT(id) > 1 ORDER BY id LIMIT 3`,
      )),
    ];
    if (ids.length === 0) continue;
    throw new EngineRefusal(
      `${name} has ids that repeat, such as ${list(ids, 3, ({ id }) => quote(id))}, and the engine cannot tell which row stands.`,
    );
  }
}

/** Repeated ids are looked for among the counted ones, which is far quicker than the window that one statement needs. */
async function requireDistinctIds(runs: readonly LoadedRun[], query: Query): Promise<void> {
  const [{ may_repeat } = {}] = await query(
    "SELECT COUNT(*) > COUNT(DISTINCT id_hash) AS may_repeat FROM (SELECT unnest(members).id_hash AS id_hash FROM counts)",
  );
  if (may_repeat) await refuseRepeats(runs, query);
}

interface Counted {
  readonly runs: readonly LoadedRun[];
  readonly spread: Spread;
}

/** Past this many counts for each row, the default reader is quicker. */
const MOST_COUNTS = { always: 20_000, forEachRow: 0.1 };

async function countInDuckDb(
  opened: readonly OpenRun[],
  query: Query,
  isThorough: boolean,
): Promise<Counted | undefined> {
  const runs: LoadedRun[] = [];
  for (const run of opened) {
    const table = await openTable(run, query, isThorough);
    // A draw from clusters goes by every row's id.
    if (table.fields.has("cluster")) return undefined;
    runs.push({ ...run, table });
  }
  const tables = runs.map(({ table }) => table);
  const spread = planSpread(tables, new Set(runs.map(({ plan }) => JSON.stringify(plan.rules))).size === 1);
  const mostPairs = sum(tables.map(({ mostRows }) => mostRows)) + 1;
  const { keys, carried, totals } = selectSpread(spread);
  const counting = writeCountSql(tables, duckdb, {
    keys: (id) => ({ ...keys, total_id: selectTotalId(id, duckdb) }),
    carried,
    totals: { ...totals, id: "MIN(question_id)" },
    mostPairs,
  });
  const sides = tables.map(
    (table) => `${table.side}_rows AS (SELECT *, 1 AS copies FROM (${writeRunSql(table, duckdb)}))`,
  );
  await query(`CREATE OR REPLACE TABLE counts AS WITH ${sides.join(", ")} ${counting}`);
  const [{ pairs, counts } = {}] = await query("SELECT SUM(row_count) AS pairs, COUNT(*) AS counts FROM counts");
  if (Number(pairs) >= mostPairs) {
    await refuseRepeats(runs, query);
    throw new EngineRefusal("The files have more rows than they had at first.");
  }
  return Number(counts) > Math.max(MOST_COUNTS.always, MOST_COUNTS.forEachRow * Number(pairs))
    ? undefined
    : { runs, spread };
}

/** One pass serves most files. Only where that stops are all keys listed first, which also gives the true fault. */
function countRuns(opened: readonly OpenRun[], query: Query): Promise<Counted | undefined> {
  return countInDuckDb(opened, query, false).catch((error: unknown) => {
    if (!(error instanceof EngineRefusal)) throw error;
    return countInDuckDb(opened, query, true);
  });
}

async function readCounted(run: LoadedRun, { field }: Spread, sha256: string, query: Query): Promise<ReadRun> {
  const { name, side, plan, table, columns, sample, location } = run;
  const presence = presenceColumn(side);
  const shown = field
    ? `REPLACE (COALESCE(CAST(first_number AS VARCHAR), candidate_${field}) AS candidate_${field})`
    : "";
  const lines = await query(
    `SELECT id, row_count, COLUMNS('^(${presence}$|${side}_)') FROM (SELECT * ${shown} FROM counts) WHERE ${presence} IS NOT NULL ORDER BY id`,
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

/** Undefined where the default reader is the quicker: with clusters, or where few rows are alike. */
export async function withCounts<Value>(
  files: readonly PlannedFile[],
  use: (counts: Counts) => Promise<Value>,
): Promise<Value | undefined> {
  const opened = await openRuns(files);
  for (const run of opened) requireReadable(run);
  return withDuckDb(async (query) => {
    const start = Date.now() + 1;
    const hashing = Promise.all(opened.map(({ name }) => fingerprintPath(name)));
    const [counted, hashes] = await Promise.all([
      countRuns(opened, query),
      hashing,
      ...opened.map(requireSoundPacking),
    ]);
    if (!counted) return undefined;
    const { runs, spread } = counted;
    for (const run of runs) await requireUnchanged(run, start);
    const read: RunReader = (file) => {
      const index = files.indexOf(file);
      return readCounted(runs[index] as LoadedRun, spread, hashes[index] as string, query);
    };
    // The check runs on another core meanwhile. Its fault comes first, since it would be the cause of any other.
    const using = fetchSpread(spread, query).then((fetched) => use({ read, spread: fetched }));
    const [check] = await Promise.allSettled([requireDistinctIds(runs, query), using]);
    if (check.status === "rejected") throw check.reason;
    return using;
  });
}
