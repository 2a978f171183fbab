import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { DuckDBInstance } from "@duckdb/node-api";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compare, describeRun, InputError, pairRuns } from "../../../src/index.js";
import { readRecords } from "../../../src/io/records/read-records.js";
import {
  evalsEvent,
  inspectArchive,
  inspectJson,
  inspectSample,
  lmEvalSample,
  promptfooResult,
} from "../../harnesses/logs.js";
import { CLI, fileWith, folderWith, jsonl, recut } from "../../helpers.js";
import { workbookOf, zipOf, zstdFrames } from "../formats/archives.js";

const rows = [
  { id: 1, answer: " é ", verdict: "pass", probability: 0.95 },
  { id: 2, answer: "b", verdict: "fail", probability: 0.6 },
];
const grid = [Object.keys(rows[0]), ...rows.map(Object.values)];

async function parquet() {
  const folder = folderWith({ "in.jsonl": rows });
  const connection = await (await DuckDBInstance.create()).connect();
  await connection.run(
    `COPY (SELECT id, answer, verdict, probability::FLOAT AS probability FROM '${folder}/in.jsonl') TO '${folder}/out.parquet'`,
  );
  return readFileSync(join(folder, "out.parquet"));
}

const FILES = {
  "run.tsv": () => grid.map((cells) => cells.join("\t")).join("\n"),
  "mixed-line-ends.csv": () => "id,verdict,probability,answer\n1,pass,0.95, é \r\n2,fail,0.6,b\r\n",
  "run.xlsx": () => workbookOf({ Notes: [["Read me"]], Grades: [["A title"], ...grid] }),
  "run.parquet": parquet,
  "run.jsonl.gz": () => gzipSync(jsonl(rows)),
  "run.jsonl.zst": () => zstdFrames(Buffer.from(jsonl(rows))),
  "run.json": () => JSON.stringify({ rows }),
};

test.each(Object.keys(FILES))("%s gives the clean file's result", async (name) => {
  const { overall, pairing } = compare(
    await pairRuns({ reference: rows, candidate: fileWith(name, await FILES[name]()) }),
    { cutoff: 0.95 },
  );
  expect([pairing.comparable, overall.handled]).toEqual([2, 1]);
});

test("a folder of shards is one run, and a fault names its shard", async () => {
  const folder = folderWith({
    "category=x/part-0.jsonl": [rows[0]],
    "category=y/part-1.jsonl": [rows[1]],
    _SUCCESS: "",
  });
  expect((await describeRun(folder)).categories.map(({ category }) => category)).toEqual(["x", "y"]);
  writeFileSync(join(folder, "part-2.jsonl"), jsonl([rows[0]]));
  await expect(pairRuns({ candidate: folder })).rejects.toThrow(
    /part-2.jsonl, line 1: .* already in .*part-0.jsonl, line 1/,
  );
});

test("a reader that asks is told of each line that is not JSON, and still gets the others", async () => {
  const folder = folderWith({ "a.jsonl": '{"id":1}\n{"id":{"id":2}\n{"id":3}\n{"id"' });
  const [ids, broken] = [[], []];
  const sink = { wants: () => true, take: ({ id }) => ids.push(id) };
  await readRecords(folder, "candidate", {}, { ...sink, takeBrokenLine: (_, place) => broken.push(place) });
  expect([ids, broken]).toEqual([[1, 3], [2, 4].map((line) => `${join(folder, "a.jsonl")}, line ${line}`)]);
  await expect(readRecords(folder, "candidate", {}, sink)).rejects.toThrow(/line 2: .* is not valid JSON/);
});

test("standard input is a run, and --csv is safe in a spreadsheet", () => {
  const folder = folderWith({ "a.jsonl": rows });
  const input = jsonl(rows.map((row) => ({ ...row, category: "=1+1" })));
  expect(
    JSON.parse(recut("compare a.jsonl - --json --answers --csv out.csv", folder, { input }).stdout).overall.compared,
  ).toBe(2);
  expect(readFileSync(join(folder, "out.csv"), "utf8")).toContain(`"'=1+1"`);
});

test("answers that differ only in line ends still count as changed, with a warning", async () => {
  const run = (answer) => [{ id: 1, verdict: 1, answer }];
  const result = compare(await pairRuns({ reference: run("a\nb"), candidate: run("a\r\nb ") }));
  expect([result.pairing.answerChanged, result.warnings.join()]).toEqual([
    1,
    expect.stringContaining("only in line ends"),
  ]);
});

test("a large file, which a worker reads, gives the same counts and the same errors", async () => {
  const many = Array.from({ length: 20_000 }, (_, id) => ({ id, verdict: id % 4 > 0, answer: "é".repeat(450) }));
  const path = fileWith("big.jsonl", many);
  expect(compare(await pairRuns({ reference: many.toReversed(), candidate: path })).scores).toMatchObject({
    rows: 20_000,
    candidate: 0.75,
    gained: 0,
  });
  writeFileSync(path, "{", { flag: "a" });
  await expect(pairRuns({ candidate: path })).rejects.toThrow(/line 20001/);
});

test.each([
  ["row.jsonl.gz", () => gzipSync(Buffer.alloc(2 ** 28, "a"), { level: 1 }), /longer than the limit/],
  ["deep.jsonl", () => `{"id":1,"x":${"[".repeat(2e7)}\n`, /nested deeper than the limit/],
  [
    "categories.jsonl",
    () => Array.from({ length: 5001 }, (_, id) => ({ id, verdict: 1, category: id })),
    /limit of 5,000 categories/,
  ],
  ["large.eval", () => zipOf([["samples/1.json", "{}"]], { size: 2 ** 30 }), /more than the limit of 256 MB/],
  ["lying.xlsx", () => zipOf([["xl/workbook.xml", Buffer.alloc(2 ** 26)]], { size: 10 }), /damaged/],
])("%s is refused under a memory cap", (name, content, message) => {
  const { status, stderr } = spawnSync(
    process.execPath,
    ["--max-old-space-size=200", CLI, "describe", fileWith(name, content())],
    { encoding: "utf8" },
  );
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

const samples = [1, 2].map((id) => inspectSample(id, { judge: { value: "C" } }));
const LOGS = {
  ...FILES,
  "run.jsonl": () => jsonl(rows),
  "inspect.json": () => inspectJson(samples),
  "inspect.eval": () => inspectArchive(samples),
  "zstd.eval": () => inspectArchive(samples, { zstd: true }),
  "promptfoo.jsonl": () => jsonl(["a", "b"].map((question) => promptfooResult(question, "m", { exact: true }))),
  "lm-eval.jsonl": () => jsonl([0, 1].map((id) => lmEvalSample(id, "none", 1))),
  "evals.jsonl": () => jsonl(["a", "b"].map((id) => evalsEvent(id, "match", { correct: true }))),
};

test.each(Object.keys(LOGS))("%s, cut or mutated, is read or refused, and never crashes", async (name) => {
  const whole = Buffer.from(await LOGS[name]());
  const path = fileWith(name, whole);
  const hasChecksum = /\.(gz|eval|xlsx)$/.test(name);
  await fc.assert(
    fc.asyncProperty(fc.nat(whole.length - 1), fc.option(fc.nat(255), { freq: 3 }), async (at, byte) => {
      writeFileSync(path, byte === null ? whole.subarray(0, at) : Buffer.from(whole).fill(byte, at, at + 1));
      const outcome = await describeRun(path).catch((error) => error);
      if (outcome instanceof Error) expect(outcome).toBeInstanceOf(InputError);
      else if (hasChecksum) expect(outcome.ungraded).toBe(0);
      else expect(outcome.rows).toBeLessThanOrEqual(3);
    }),
  );
});
