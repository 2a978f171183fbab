import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { expect, test } from "vitest";
import { compare, describeRun, gate, pairRuns, requests, trim } from "../../../src/index.js";
import { lmEvalSample } from "../../harnesses/logs.js";
import { fileWith, folderWith, recut } from "../../helpers.js";
import { workbookOf } from "./archives.js";

async function parquetOf(query) {
  const path = join(folderWith(), "run.parquet");
  await (await (await DuckDBInstance.create()).connect()).run(`COPY (${query}) TO '${path}'`);
  return path;
}

test.each([
  ["a struct", "{p: 0.95::FLOAT}", "held.p"],
  ["a list of structs", "[{p: 0.95::FLOAT}]", "held.0.p"],
  ["a map", "MAP {'p': 0.95::FLOAT}", "held.p"],
])("a 32-bit 0.95 in %s clears 0.95", async (_, held, path) => {
  const candidate = await parquetOf(`SELECT 1 AS id, 'pass' AS verdict, ${held} AS held`);
  const pairing = await pairRuns({ candidate, fields: { probability: path } });
  expect(compare(pairing, { cutoff: 0.95 }).overall.handled).toBe(1);
});

test.each([
  ["a column", "said", "held"],
  ["a column of bytes", "encode(said)", "held"],
  ["a struct", "{said: said}", "held.said"],
  ["a list", "[said]", "held.0"],
])("short and long texts in %s are read exactly", async (_, held, path) => {
  const texts = [1, 20, 21, 5000].map((length) => `\ufeff${"日".repeat(length)}`);
  const rows = [...texts.map((text, id) => `(${id}, '${text}')`), "(4, NULL)"];
  const candidate = await parquetOf(`SELECT id, 'pass' AS verdict, ${held} AS held FROM (VALUES ${rows}) t(id, said)`);
  const reference = [...texts, null].map((answer, id) => ({ id, verdict: "pass", answer }));
  const pairing = await pairRuns({ reference, candidate, fields: { "candidate.answer": path } });
  expect(compare(pairing).pairing).toMatchObject({ comparable: 5, answerChanged: 0 });
});

test.each(["0::BIGINT", "{code: NULL::INT, message: NULL::TEXT}"])("an error of %s is no error", async (error) => {
  expect((await describeRun(await parquetOf(`SELECT 1 AS id, 'pass' AS verdict, ${error} AS error`))).passed).toBe(1);
});

test.each([
  ["123456789012345678::DECIMAL(18, 0)", "123456789012345678"],
  ["'-12345678901234567890123'::DECIMAL(38, 0)", "-12345678901234567890123"],
  ["123456789012345678::DECIMAL(38, 9)", "123456789012345678"],
  ["0.95::DECIMAL(38, 30)", "0.95"],
  ["0.3::DECIMAL(38, 9)", "0.3"],
  ["0.3::DECIMAL(4, 1)", "0.3"],
  ["DATE '2026-03-01'", "2026-03-01"],
  ["TIMESTAMP '2026-03-01 00:00:00'", "2026-03-01"],
])("the id %s joins with the text %s", async (stored, id) => {
  const candidate = await parquetOf(`SELECT ${stored} AS id, 'pass' AS verdict`);
  expect(compare(await pairRuns({ reference: [{ id, verdict: "pass" }], candidate })).pairing.comparable).toBe(1);
});

test.each([
  { attributes: { "eval.pass": true } },
  { attributes: { eval: { name: "tone" }, "Eval.Pass": true } },
  { "attributes.eval": { pass: true } },
  { attributes: { eval: { pass: true }, "eval.pass": false } },
])("attributes.eval.pass reaches the true in %j", async (row) => {
  expect((await describeRun([{ id: 1, ...row }], { fields: { verdict: "attributes.eval.pass" } })).passed).toBe(1);
});

test("a choice is read where a columnar file gave it a null noul", async () => {
  const verdict = { noul: null, choice: "fail", probabilities: { pass: 0.1, fail: 0.9 } };
  expect((await describeRun([{ id: 1, verdict }])).failed).toBe(1);
});

test("a category merged down a column belongs to each row", async () => {
  const rows = [
    ["id", "category", "verdict"],
    [1, "recall", "pass"],
    [2, "", "pass"],
    [3, "trick", "fail"],
  ];
  const workbook = workbookOf({ Grades: rows }, '<mergeCells><mergeCell ref="B2:B3"/></mergeCells>');
  const { categories } = compare(await pairRuns({ candidate: fileWith("run.xlsx", workbook) }));
  expect(categories.map(({ category, rows }) => [category, rows])).toEqual([
    ["recall", 2],
    ["trick", 1],
  ]);
});

test("a formula with no saved value is named", async () => {
  const rows = [
    ["id", "verdict"],
    [1, { formula: "1", value: 1 }],
    [2, { formula: "1", value: "" }],
  ];
  const { passed, warnings } = await describeRun(fileWith("run.xlsx", workbookOf({ Grades: rows })));
  expect(passed).toBe(1);
  expect(warnings.join()).toMatch(/1 formula has no saved value.*B3/);
});

test("a stray quote that swallows rows of a TSV is named", async () => {
  const text = 'id\tanswer\tverdict\n1\t"a\tpass\n2\tb\tpass\n3\t12"\tfail\n';
  expect((await describeRun(fileWith("run.tsv", text))).warnings.join()).toMatch(
    /line 2: a quoted value spans 3 lines/,
  );
});

test("a shard without a column of the others is named", async () => {
  const folder = folderWith({ "a.csv": "id,verdict\n1,pass\n", "b.csv": "id,grade\n2,pass\n" });
  expect((await describeRun(folder)).warnings.join()).toMatch(/no "verdict" in .*b\.csv/);
});

test("Hive's partition for null is no category", async () => {
  const folder = folderWith({
    "category=a/0.jsonl": [{ id: 1, verdict: "pass" }],
    "category=__HIVE_DEFAULT_PARTITION__/0.jsonl": [{ id: 2, verdict: "pass" }],
  });
  const { categories } = compare(await pairRuns({ candidate: folder }));
  expect(categories.map(({ category }) => category).sort()).toEqual(["(none)", "a"]);
});

test("JSON in a cell is never failed by --pass", async () => {
  const rows = [
    { id: 1, verdict: "good" },
    { id: 2, verdict: '{"grade":"good"}' },
  ];
  await expect(describeRun(rows, { pass: ["good"] })).rejects.toThrow(/name those that fail/);
});

test("a pass mark of 70 on percentages says how to write it", async () => {
  await expect(describeRun([{ id: 1, verdict: "85%" }], { passAt: 70 })).rejects.toThrow(/70% is `passAt: 0.7`/);
});

test("a renamed lm-eval log says that its ids lack the task", async () => {
  const { warnings } = await describeRun(fileWith("mine.jsonl", [lmEvalSample(0, "none", 1)]));
  expect(warnings.join()).toMatch(/bare doc_id/);
});

test("a tally is not written as CSV under another format's name", () => {
  const { status, stderr } = recut(["tally", "data/model2-live.jsonl", "--out", join(folderWith(), "tally.parquet")]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/End the name in \.csv or \.jsonl/)]);
});

test("a payload's padding is left out, and its scored null is kept", async () => {
  const path = await parquetOf(`SELECT 't' AS task, 'x' AS tool, {id: 7::BIGINT, note: NULL::TEXT, other: NULL::TEXT,
    lines: [{a: 1, b: NULL::INT}]} AS payload, {id: 0.9::DOUBLE, note: 0.8::DOUBLE, other: NULL::DOUBLE} AS scores`);
  const { tools, warnings } = await trim(path, { threshold: 0.5 });
  expect(tools[0].charactersBefore).toBe('{"id":7,"note":null,"lines":[{"a":1}]}'.length);
  expect(warnings).toEqual([expect.stringContaining("2 nulls with no score")]);
  expect((await gate(path)).warnings).toEqual(warnings);
});

test("an answer or a request in a padded struct is the one that was logged", async () => {
  const struct = "{n: 1::BIGINT, other: NULL::TEXT}";
  const path = await parquetOf(`SELECT 1 AS id, 'pass' AS verdict, ${struct} AS answer, ${struct} AS request`);
  const logged = [{ id: 1, verdict: "pass", answer: { n: 1 }, request: { n: 1 } }];
  expect(compare(await pairRuns({ reference: logged, candidate: path })).pairing.comparable).toBe(1);
  expect((await requests(logged, path)).identical).toBe(1);
});

test("a path to a field that is null in every row still finds it", async () => {
  const path = await parquetOf("SELECT 1 AS id, 'pass' AS verdict, {Failure: NULL::TEXT, n: 1} AS meta");
  expect((await describeRun(path, { fields: { error: "meta.failure" } })).passed).toBe(1);
});
