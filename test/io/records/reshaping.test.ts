import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { describe, expect, test } from "vitest";
import {
  compare,
  describeRun,
  gate,
  pairedRows,
  pairRuns,
  register,
  requests,
  review,
  study,
} from "../../../src/index.js";
import { fileWith, folderWith, recut } from "../../helpers.js";
import { workbookOf } from "../formats/archives.js";

const plain = [true, true, false].map((verdict, id) => ({ id, verdict }));
const results = [1.93, 1.02, 1.5].map((preference, id) => ({ id, preference }));
const nested = JSON.stringify({ results, totals: [{ rows: 3 }] });
const derive = { pass_probability: "preference - `1`" };

describe("which files an expression serves", () => {
  test("with no side, it leaves alone a file that lacks what it reads", async () => {
    const questions = plain.map(({ id }) => ({ id, category: "a" }));
    const pairing = await pairRuns({
      reference: plain,
      candidate: fileWith("c.json", nested),
      questions,
      rows: "results",
      derive,
    });
    const { overall, inputs } = compare(pairing, { cutoff: 0.93 });
    expect(overall).toMatchObject({ compared: 2, strict: 1, lenient: 0 });
    expect(inputs.map(({ reshaped }) => reshaped)).toEqual([
      undefined,
      { rows: "results", recordsWithoutRows: 0, derive },
      undefined,
    ]);
  });

  test("an empty one exempts a side, and a repeat is read like the reference", async () => {
    const flipped = plain.map(({ id, verdict }) => ({ id, verdict: !verdict }));
    const runs = { reference: flipped, repeat: flipped, candidate: plain };
    const { overall } = compare(await pairRuns({ ...runs, derive: { verdict: "!verdict", "candidate.verdict": "" } }));
    expect(overall).toMatchObject({ compared: 3, agreement: 1 });
    expect(flipped[0].verdict).toBe(false);
  });

  test.each([
    [{ derive: { verdict: "verdikt" } }, /No record has "verdikt".*Did you mean "verdict"/],
    [{ derive: { verdict: "label == 'good'" } }, /No record has "label"/],
    [{ derive: { verdict: "id == Verdict" } }, /No record has "Verdict"/],
    [{ derive: { verdikt: "verdict" } }, /adds a column that nothing reads/],
    [{ derive: { "reference.verdict": "id" } }, /reference file, and there is none/],
    [{ derive: { verdict: "answer", answer: "verdict" } }, /derived from it/],
    [{ derive: { verdict: 1 } }, /expected a JMESPath expression/],
    [{ rows: "results" }, /gave no rows. No record has "results"/],
    [{ rows: "[@][?id > `5`]" }, /gave no rows/],
    [{ rows: "id" }, /row 1: .* gave 0 as a row/],
    [{ rows: { canddate: "@" } }, /Did you mean "candidate"/],
  ])("%j is refused", async (options, message) => {
    await expect(describeRun(plain, options)).rejects.toThrow(message);
  });

  test("a file cannot be read partly from its own column", async () => {
    const rows = [plain[0], { id: 9, grade: false }];
    await expect(describeRun(rows, { derive: { verdict: "grade" } })).rejects.toThrow(/row 2: .*kept their own/);
  });

  test("the agents' tables and requests take them too", async () => {
    const tasks = [{ task: "t", skills: [{ item: "a", percent: 60, needed: true }] }];
    const options = { rows: "skills[*].merge(@, {task: $.task})", derive: { score: "percent / `100`" } };
    expect((await gate(tasks, options)).highestSafeThreshold).toBe(0.6);
    const sent = [{ id: 1, request: "x" }];
    expect((await requests(sent, [{ sent }], { rows: { b: "sent" } })).identical).toBe(1);
  });
});

describe("columns", () => {
  test("one replaces the file's own in any spelling, and may read another in any order", async () => {
    const rows = [{ id: 1, verdict: true, score: "40" }];
    const options = { derive: { Verdict: "score > `0.5`", score: "to_number(score) / `100`" } };
    expect((await describeRun(rows, options)).failed).toBe(1);
  });

  test("a CSV's header is found by the names in an expression, and a fault has its line", async () => {
    const path = fileWith("a.csv", "Results;of;today\nkey;percent\na;93\nb;\nc;high\n");
    const options = { derive: { id: "key", pass_probability: "to_number(percent) / `100`" } };
    await expect(describeRun(path, options)).rejects.toThrow(/line 5: .*"high"/);
  });

  test.each([
    { derive: { verdict: "grade.ok" } },
    { rows: "{id: id, verdict: $.grade.ok}" },
    { derive: { verdict: "values(@)[2].*| [0]" } },
  ])("Parquet loads those that %j needs", async (options) => {
    const path = join(folderWith(), "run.parquet");
    const query = "SELECT 'x' AS note, 9007199254740993::BIGINT AS id, {ok: true} AS grade";
    await (await (await DuckDBInstance.create()).connect()).run(`COPY (${query}) TO '${path}'`);
    expect(await pairedRows({ candidate: path, ...options })).toMatchObject([
      { id: "9007199254740993", final: "pass" },
    ]);
  });

  test.each(["a.jsonl", "a.json"])("a long id in %s keeps its digits", async (name) => {
    const candidate = fileWith(name, '{"key": 9007199254740993, "grades": [{"n": "a", "ok": true}]}\n');
    const rows = "grades[*].{id: join('/', [to_string($.key), n]), verdict: ok}";
    expect((await pairedRows({ candidate, rows }))[0].id).toBe("9007199254740993/a");
  });

  test("a row keeps its folder's column and its sheet", async () => {
    const folder = folderWith({ "category=a/1.json": nested });
    expect((await describeRun(folder, { rows: "results", derive })).categories).toMatchObject([
      { category: "a", rows: 3 },
    ]);
    const sheet = [
      ["key", "ok"],
      ["a", "yes"],
    ];
    const workbook = fileWith("a.xlsx", workbookOf({ one: sheet, two: sheet }));
    expect((await describeRun(workbook, { rows: "{id: key, verdict: ok}" })).runs).toHaveLength(2);
  });
});

describe("records", () => {
  test("those with no rows are counted, and a null is warned of", async () => {
    const path = fileWith("a.jsonl", [{ grades: plain }, { grades: [] }, { failure: "timeout" }]);
    const { inputs, warnings } = await describeRun(path, { rows: "grades" });
    expect(inputs[0].reshaped.recordsWithoutRows).toBe(2);
    expect(warnings).toEqual([expect.stringMatching(/null for 1 of 3 records, first at .*line 3/)]);
  });

  test("a document that is a list is one record, whose rows are numbered", async () => {
    const path = fileWith("a.json", JSON.stringify([{ key: 1, ok: true }, { ok: true }]));
    await expect(describeRun(path, { rows: "[*].{id: key, verdict: ok}" })).rejects.toThrow(/item 2: /);
    await expect(describeRun(path, { rows: { candidate: "ok" } })).rejects.toThrow(/reach its items with \[\*\]/);
  });

  test("a document past the limit is refused by its size", () => {
    const path = fileWith("a.json", nested + " ".repeat(2 ** 20));
    truncateSync(path, 257 * 2 ** 20);
    expect(recut(["describe", path, "--rows", "results"]).stderr).toMatch(/limit of 256 MB/);
  });

  test("a file that is read on a thread is reshaped too", () => {
    const padding = "x".repeat(6 * 2 ** 20);
    const folder = folderWith({ "r.jsonl": plain, "c.jsonl": results.map((result) => ({ result, padding })) });
    const flags = ["--rows", "candidate=[@][?padding != ''].result", "--derive", "pass_probability=preference - `1`"];
    const { overall } = JSON.parse(recut(["compare", "r.jsonl", "c.jsonl", ...flags, "--json"], folder).stdout);
    expect(overall).toMatchObject({ compared: 3, lenient: 1, strict: 1 });
  });
});

describe("bars and studies", () => {
  const BAR =
    'criteria: [{ maxLenient: 0 }]\ncutoffs: 0.93\nrows: { candidate: results }\nderive: { pass_probability: "preference - `1`" }\n';
  function project() {
    const folder = folderWith({ "r.jsonl": plain, "c.json": nested, "bar.yaml": BAR });
    const [reference, candidate, bar] = ["r.jsonl", "c.json", "bar.yaml"].map((name) => join(folder, name));
    return { folder, runs: { reference, candidate, bar } };
  }

  test("a bar's expressions are used, and cannot be overridden or bypassed", async () => {
    const { runs } = project();
    expect((await review(runs)).outcome).toBe("pass");
    await expect(review({ ...runs, derive: { verdict: "id" } })).rejects.toThrow(/the bar fixes/);
    await expect(review({ ...runs, fields: { pass_probability: "id" } })).rejects.toThrow(/the bar fixes "derive"/);
  });

  test("a changed expression is an amendment, and the original is judged by its own", async () => {
    const { runs } = project();
    writeFileSync(runs.bar, BAR.replace("preference - `1`", "preference - (("));
    await expect(register(runs.bar)).rejects.toThrow(/bar.yaml, line 4.*Cannot read/);
    writeFileSync(runs.bar, BAR.replace("preference - `1`", "ceil(preference - `1`)"));
    await register(runs.bar);
    writeFileSync(runs.bar, BAR);
    await expect(review(runs)).rejects.toThrow(/derive went from/);
    await register(runs.bar, { reason: "The wrong scale" });
    expect(await review(runs)).toMatchObject({ outcome: "pass", outcomeBeforeAmendments: "fail" });
  });

  test("a study lays a comparison's own over the shared ones, and reads the file anew for each", async () => {
    const { folder } = project();
    const runs = { reference: "r.jsonl", candidate: "c.json" };
    const comparisons = [
      { name: "shared", ...runs },
      { name: "own rows", ...runs, rows: { candidate: "results[:2]" } },
      { name: "own column", ...runs, derive: { "candidate.pass_probability": "`2` - preference" } },
    ];
    writeFileSync(join(folder, "study.yaml"), JSON.stringify({ rows: "results", derive, comparisons }));
    const { results } = await study(join(folder, "study.yaml"));
    expect(results.map(({ lenient }) => lenient)).toEqual([1, 0, 1]);
  });

  test.each([
    ["init r.jsonl c.json --out new", "new/bar.yaml"],
    ["choose r.jsonl c.json --max-flipped 0.4 --out new.yaml", "new.yaml"],
  ])("%s writes them into its bar", (command, bar) => {
    const many = Array.from({ length: 20 }, (_, id) => ({ id, verdict: id > 0 }));
    const graded = many.map(({ id }) => ({ id, preference: id > 0 ? 1.93 : 1.07 }));
    const folder = folderWith({ "r.jsonl": many, "c.json": JSON.stringify({ a: graded, b: graded }), "new/.keep": "" });
    const flags = ["--rows", "a[?id >= `0`]", "--derive", "candidate.pass_probability=preference - `1`"];
    expect(recut([...command.split(" "), ...flags], folder).stderr).toBe("");
    expect(readFileSync(join(folder, bar), "utf8")).toContain("rows:");
    const { inputs } = JSON.parse(recut(`review r.jsonl c.json --bar ${bar} --json`, folder).stdout);
    expect(inputs[1].reshaped).toMatchObject({ rows: "a[?id >= `0`]", derive });
  });
});
