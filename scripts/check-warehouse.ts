// Runs the query of `recut tally --sql` on a real Spark or PostgreSQL, and holds its output to recut's own tally.
// docs/reference/scale.md says what each needs.
import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { tallySql } from "../src/grading/commands/tally/print-sql.js";
import { pairRuns } from "../src/index.js";

type Row = Record<string, unknown>;

interface Case {
  readonly name: string;
  readonly runs: Readonly<Record<string, readonly Row[]>>;
  readonly options: object;
}

function readSample(name: string): Row[] {
  const lines = readFileSync(`data/${name}.jsonl`, "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

const ODD_COLUMN = 'it\'s "a" `judge`; --';

/** Synthetic rows that are as untidy as a table with one type for each column can be. */
function buildUntidy(rows: number, shift: number): Row[] {
  return Array.from({ length: rows }, (_row, n) => {
    const pick = <Value>(...values: Value[]): Value => values[(n + shift * (n % 3)) % values.length] as Value;
    return {
      task: `${pick("", " ", "\u00a0")}a+${n % 4}\\`,
      n,
      category: pick("x", "it's", "日本語", 'say "hi"', null),
      answer: pick("a", "a ", "a\n", "b\r\nc", "b\nc", "", null, "1.5", "[x"),
      context: pick(["p", "q"], ["p, q"], []),
      score: pick(1, 2, 3, 4, 5, 4, null),
      [ODD_COLUMN]: { p: [0.5, pick(0.99, 0.95, 0.9, 0.6)] },
      cost: pick(0.25, 0, 0.0000331234567891, 1e-7, null),
    };
  });
}

const CASES: readonly Case[] = [
  {
    name: "the sample",
    runs: { reference: readSample("model2-reference"), candidate: readSample("model2-live") },
    options: {},
  },
  { name: "a log alone, with audits", runs: { candidate: readSample("audited-1") }, options: {} },
  {
    name: "untidy rows, with a repeat",
    runs: { reference: buildUntidy(500, 0).slice(7), candidate: buildUntidy(490, 1), repeat: buildUntidy(300, 2) },
    options: { passAt: 4, fields: { id: "task+n", verdict: "score", probability: `${ODD_COLUMN}.p.-1` } },
  },
];

const SPARK = `
import sys
from pyspark.sql import SparkSession
folder, roles = sys.argv[1], sys.argv[2:]
spark = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate()
for role in roles:
    spark.read.json(f"{folder}/{role}.jsonl").createOrReplaceTempView(f"{role}_run")
spark.sql(open(f"{folder}/tally.sql", encoding="utf-8").read()).write.parquet(f"{folder}/counts")
`;

function countInSpark(folder: string, { runs }: Case): string {
  execFileSync(process.env.PYTHON ?? "python3", ["-c", SPARK, folder, ...Object.keys(runs)], { cwd: folder });
  return join(folder, "counts");
}

/** Temporary tables, with a type for each column, so that nothing stays in the database. */
function createTable(role: string, rows: readonly Row[]): string {
  const types = new Map<string, string>();
  for (const [name, value] of rows.flatMap(Object.entries)) {
    const type = Array.isArray(value) ? "text[]" : { string: "text", number: "float8" }[typeof value as string];
    if (value !== null) types.set(name, type ?? "jsonb");
  }
  const columns = [...types].map(([name, type]) => `"${name.replaceAll('"', '""')}" ${type}`);
  const json = JSON.stringify(rows).replaceAll("'", "''");
  return `CREATE TEMP TABLE ${role}_run AS SELECT * FROM jsonb_to_recordset('${json}') AS run(${columns.join(", ")});`;
}

function countInPostgres(folder: string, { runs }: Case): string {
  const tables = Object.entries(runs).map(([role, rows]) => createTable(role, rows));
  const input = [...tables, readFileSync(join(folder, "tally.sql"), "utf8")].join("\n");
  const path = join(folder, "counts.csv");
  writeFileSync(path, execFileSync("psql", ["--no-psqlrc", "--quiet", "--csv", "-v", "ON_ERROR_STOP=1"], { input }));
  return path;
}

const dialect = process.argv[2];
if (dialect !== "spark" && dialect !== "postgres") throw new Error("Name the warehouse: spark or postgres.");
for (const own of CASES) {
  const folder = mkdtempSync(join(tmpdir(), "recut-warehouse-"));
  const pathOf = (role: string): string => join(folder, `${role}.jsonl`);
  for (const [role, rows] of Object.entries(own.runs))
    writeFileSync(pathOf(role), rows.map((row) => JSON.stringify(row)).join("\n"));
  const files = Object.fromEntries(Object.keys(own.runs).map((role) => [role, pathOf(role)]));
  const options = { ...own.options, ...files, candidate: pathOf("candidate") };
  writeFileSync(join(folder, "tally.sql"), (await tallySql(options, dialect)).sql);

  const { tally } = await pairRuns({ tally: (dialect === "spark" ? countInSpark : countInPostgres)(folder, own) });
  deepStrictEqual(tally, (await pairRuns(options)).tally);
  console.log(`${dialect} gives recut's own tally for ${own.name}: ${tally.length} cells.`);
  rmSync(folder, { recursive: true });
}
