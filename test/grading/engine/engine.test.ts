import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { DuckDBInstance } from "@duckdb/node-api";
import { describe, expect, test } from "vitest";
import { asText } from "../../../src/base/message.js";
import { tallySql } from "../../../src/grading/commands/tally/print-sql.js";
import { choose, compare, pairRuns, review } from "../../../src/index.js";
import { fileWith, folderWith, jsonl, recut } from "../../helpers.js";
import { drawRuns } from "./untidy-runs.js";

const SAMPLE = { reference: "data/model2-reference.jsonl", candidate: "data/model2-live.jsonl" };
const sql = await (await DuckDBInstance.create()).connect();

/** An engine does not know a row's line, and names its id. */
const withoutPlaces = (warning) => asText(warning).replace(/first at .*?\. If/, "If");

async function expectSameInEngine(options) {
  const [usual, counted] = [await pairRuns(options), await pairRuns({ ...options, engine: "duckdb" })];
  const comparable = (pairing) => ({ ...pairing, commandLine: null, warnings: pairing.warnings.map(withoutPlaces) });
  expect(comparable(counted)).toEqual(comparable(usual));
  return counted;
}

function writeRuns(runs) {
  const folder = folderWith(Object.fromEntries(Object.entries(runs).map(([role, rows]) => [`${role}.jsonl`, rows])));
  return Object.fromEntries(Object.keys(runs).map((role) => [role, join(folder, `${role}.jsonl`)]));
}

async function toParquet(query) {
  const path = join(folderWith(), "run.parquet");
  await sql.run(`COPY (${query}) TO '${path}'`);
  return path;
}

const rowsOf = (count, build) =>
  Array.from({ length: count }, (_, n) => ({ id: `q${n}`, verdict: "pass", ...build?.(n) }));

describe("the engine gives the default reader's tally, rows, fingerprints and warnings", () => {
  test.each(Array.from({ length: Number(process.env.SEEDS ?? 40) }, (_, seed) => seed + 1))(
    "on untidy rows, seed %i",
    async (seed) => {
      const { runs, options } = drawRuns(seed);
      const { reference, repeat, ...alone } = writeRuns(runs);
      await expectSameInEngine({ ...options, ...alone, ...(seed % 5 > 0 && { reference, repeat }) });
    },
  );

  test("on answers with any space at either end, however their JSON is spelt", async () => {
    const ends = [...'\t\n\v\f\r \u00a0\u1680\u2003\u2028\u3000\ufeff\\"!~é\u007f\u0001', "\\n", "\\r", "\r\n", "😀"];
    const pairs = ends.flatMap((end) => [
      ["a/b", `a/b${end}`],
      ["a/b", `${end}a/b`],
      [`a${end}b`, "a\nb"],
      [`${end}a${end}`, `${end}a${end}`],
    ]);
    const toEscape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
    const escaped = pairs.map(([, answer], n) => {
      const spelt = answer.split("").map(toEscape).join("");
      return `{"id":"q${n}","verdict":"pass","category":"c${n}","answer":"${spelt}"}\n`;
    });
    const { reference } = writeRuns({ reference: rowsOf(pairs.length, (n) => ({ answer: pairs[n][0] })) });
    const candidate = fileWith("escaped.jsonl", escaped.join(""));
    for (const trusted of [reference, await toParquet(`FROM read_json('${reference}')`)]) {
      const { tally } = await expectSameInEngine({ reference: trusted, candidate });
      // The last pair of each end, and the third of the line end.
      expect(tally.filter(({ step }) => step === "comparable")).toHaveLength(ends.length + 1);
    }
  });

  test("where one score passes on one side, and fails on the other", async () => {
    const [reference, candidate] = [{}, { probability: 0.9 }].map((more) =>
      rowsOf(5, (n) => ({ verdict: n + 1, ...more })),
    );
    const options = { ...writeRuns({ reference, candidate }), passAt: { reference: 4, candidate: 2 } };
    expect((await expectSameInEngine(options)).disagreements.map(({ id }) => id)).toEqual(["q1", "q2"]);
  });

  test("where more rows disagree than are listed, with their answers", async () => {
    const candidate = rowsOf(900, (n) => ({ verdict: "fail", probability: n % 9 ? 0.9 : 0.99, answer: `a${n}` }));
    const runs = writeRuns({ reference: rowsOf(900, (n) => ({ answer: `a${n}` })), candidate });
    expect((await expectSameInEngine({ ...runs, answers: true })).disagreements).toHaveLength(900);
  });

  test("where a cost is text, and its part is at times the larger", async () => {
    const candidate = rowsOf(6, (n) => ({ decided_by: "reference", cost: "$0.01", first_cost: n % 2 ? 0.001 : 0.02 }));
    const { tally } = await expectSameInEngine(writeRuns({ reference: rowsOf(6), candidate }));
    expect(tally.map(({ referenceBill }) => referenceBill)).toEqual([3 * 0.009e12]);
  });

  test.each([{}, { note: "no field is in this column" }])(
    "where an error first shows after 30,000 rows, beside %j",
    async (more) => {
      const candidate = rowsOf(30_001, (n) => ({ ...more, ...(n === 30_000 && { error: "timeout" }) }));
      const pairing = await expectSameInEngine(writeRuns({ reference: rowsOf(30_001), candidate }));
      expect(compare(pairing).pairing.ungraded).toBe(1);
    },
  );

  test("where an error first shows late in a shard", async () => {
    const rows = rowsOf(2200, (n) => n >= 2150 && { error: "timeout" });
    const candidate = folderWith({ "a.jsonl": rows.slice(0, 1100), "b.jsonl": rows.slice(1100) });
    const pairing = await expectSameInEngine({ ...writeRuns({ reference: rowsOf(2200) }), candidate });
    expect(compare(pairing).pairing.ungraded).toBe(50);
  });

  test.each(["", "a\0b"])("beside the key %j, which SQL cannot name", async (key) => {
    await expectSameInEngine(writeRuns({ reference: rowsOf(3), candidate: rowsOf(3, () => ({ [key]: 0 })) }));
  });

  test("where the runs ask different questions under some ids", async () => {
    const candidate = rowsOf(100, (n) => ({ question_hash: n % 5 ? "a" : "b", probability: 0.5 + n / 200, cost: n }));
    const pairing = await expectSameInEngine(
      writeRuns({ reference: rowsOf(100, () => ({ question_hash: "a" })), candidate }),
    );
    expect(compare(pairing).pairing).toMatchObject({ comparable: 80, onlyCandidate: 20, onlyReference: 20 });
  });

  test("where ids have a character that newer versions of Unicode compose", async () => {
    const idOf = (n) => ({ id: `\u{105D2}\u0307${n}` });
    const candidate = rowsOf(9, (n) => ({ ...idOf(n), verdict: n % 2 > 0, probability: 0.9 }));
    await expectSameInEngine(writeRuns({ reference: rowsOf(9, idOf), candidate }));
  });

  test("where the first rows are far longer than the rest", async () => {
    const rows = rowsOf(9000, (n) => ({ answer: n < 3 ? "long ".repeat(9000) : "a" }));
    expect(compare(await expectSameInEngine(writeRuns({ reference: rows, candidate: rows }))).overall.compared).toBe(
      9000,
    );
  });

  test("where each row has a probability of a pass, and costs, of its own", async () => {
    const candidate = rowsOf(500, (n) => ({ verdict: undefined, pass_probability: n / 499, cost: n / 7e4 }));
    const reference = rowsOf(500, (n) => ({ verdict: n % 3 > 0, cost: n % 5 ? n / 900 : "$0.25" }));
    const { disagreements } = await expectSameInEngine(writeRuns({ reference, candidate }));
    // The cheap judge is sure that q0 fails, as it does, and that q1 does too.
    expect(disagreements.find(({ direction }) => direction === "strict")).toMatchObject({
      id: "q1",
      probability: expect.closeTo(498 / 499, 12),
    });
  });

  test("where votes bring a probability that is not the column's", async () => {
    const candidate = rowsOf(20, (n) => ({
      verdict: n % 2 ? "pass" : ["pass", "pass", "pass", "fail"],
      probability: 0.8 + n / 100,
    }));
    const { tally } = await expectSameInEngine(writeRuns({ reference: rowsOf(20), candidate }));
    expect(tally.at(-1)).toMatchObject({ probability: 0.75, rows: 10 });
  });

  test("where the two files hold one run", async () => {
    const rows = rowsOf(20, (n) => ({ probability: 0.8 + n / 100 }));
    expect((await expectSameInEngine(writeRuns({ reference: rows, candidate: rows.toReversed() }))).areTwins).toBe(
      true,
    );
  });

  test("where a field first shows, in a spelling of its own, long after the first rows", async () => {
    const candidate = rowsOf(3000, (n) => (n === 2999 ? { " ERROR": "timeout", judge: { P: 0.9 } } : { judge: {} }));
    const options = { ...writeRuns({ reference: rowsOf(3000), candidate }), fields: { probability: "judge.p" } };
    expect(compare(await expectSameInEngine(options)).pairing.ungraded).toBe(1);
  });

  test("on votes, long integers, Python's NaN and a scale", async () => {
    const candidate = fileWith(
      "votes.jsonl",
      '{"id":12345678901234567891,"verdict":[1,2,2]}\n\n{"id":12345678901234567892,"verdict":NaN}\r\n{"id":"x","verdict":3.0}',
    );
    const reference = fileWith(
      "r.jsonl",
      jsonl([
        { id: "12345678901234567891", verdict: 3 },
        { id: 2, verdict: 1 },
      ]),
    );
    const options = { reference, candidate, scale: [1, 2, 3] };
    const [usual, counted] = [await pairRuns(options), await pairRuns({ ...options, engine: "duckdb" })];
    expect([counted.tally, counted.disagreements]).toEqual([usual.tally, usual.disagreements]);
  });

  test("on Parquet with 32-bit floats, decimals and structs, beside JSONL", async () => {
    const candidate = await toParquet(
      `SELECT n AS id, n % 3 > 0 AS verdict, { p: [0.5, 0.95 - n % 2 / 10]::FLOAT[] } AS judge, (n / 8)::DECIMAL(9, 3) AS cost,
        'a' || n % 2 AS answer, ['x', 'y'] AS context, n % 2 AS category FROM range(50) rows(n)`,
    );
    const { reference } = writeRuns({ reference: rowsOf(40, (id) => ({ id, answer: "a0", context: ["x", "y"] })) });
    const { tally } = await expectSameInEngine({ reference, candidate, fields: { probability: "judge.p.1" } });
    expect(tally).toContainEqual(expect.objectContaining({ probability: 0.95, step: "comparable" }));
  });

  test("on a folder of gzipped shards, whose path holds quotes and wildcards", async () => {
    const folder = folderWith({ "it's [a]*?/notes.txt": "", "it's a/other.jsonl": rowsOf(5) });
    const [shards, rows] = [join(folder, "it's [a]*?"), rowsOf(20)];
    writeFileSync(join(shards, "1.jsonl.gz"), gzipSync(jsonl(rows.slice(0, 10))));
    writeFileSync(join(shards, "2.jsonl.gz"), gzipSync(jsonl(rows.slice(10))));
    expect((await expectSameInEngine({ candidate: shards })).inputs[0].rows).toBe(20);
  });

  test("on a row of totals, a question named like one, and float32's spelling of a probability", async () => {
    const rows = [...rowsOf(4, () => ({ probability: Math.fround(0.95) })), { id: "sum", verdict: "fail" }];
    const runs = writeRuns({ reference: rows, candidate: [...rows, { id: "Total", verdict: 4, probability: 3.8 }] });
    const counted = await pairRuns({ ...runs, engine: "duckdb" });
    expect(counted.tally).toEqual((await pairRuns(runs)).tally);
    expect(compare(counted, { cutoff: 0.95 }).overall).toMatchObject({ rows: 5, handled: 4 });
    expect(counted.warnings[0]).toContain('the id "Total": left out as a row of totals');
  });

  test("on every way to write that there is no error", async () => {
    const clear = [
      null,
      "",
      " ",
      "None",
      "N/A",
      "\\N",
      "<NA>",
      false,
      "FALSE",
      "no",
      0,
      "0.0",
      "{}",
      "[]",
      {},
      [],
      [null],
      { a: null },
    ];
    const faults = [
      "timeout",
      "none left",
      true,
      1,
      0.5,
      "00",
      { a: null, b: 0 },
      ["x"],
      [[]],
      '{"a":null}',
      "no\nreply",
    ];
    const errors = [...clear, ...faults];
    const runs = writeRuns({
      reference: rowsOf(errors.length),
      candidate: rowsOf(errors.length, (n) => ({ error: errors[n], category: n })),
    });
    expect(compare(await expectSameInEngine(runs)).pairing.ungraded).toBe(faults.length);
  });

  test("in a review and a choice", async () => {
    const [judging, choosing] = [
      { ...SAMPLE, bar: "data/bar.yaml", history: false },
      { reference: SAMPLE.reference, candidates: [SAMPLE.candidate], maxFlipped: 0.01 },
    ];
    // Only the command that a report offers may differ.
    const asDefault = (result) => JSON.stringify(result).replaceAll(" --engine duckdb", "");
    expect(asDefault(await review({ ...judging, engine: "duckdb" }))).toBe(asDefault(await review(judging)));
    expect(asDefault(await choose({ ...choosing, engine: "duckdb" }))).toBe(asDefault(await choose(choosing)));
  });
});

describe("what the engine cannot count exactly is refused, naming the default reader", () => {
  const two = (first, second) =>
    jsonl([
      { id: 1, verdict: "pass", ...first },
      { id: 2, verdict: "pass", ...second },
    ]);
  test.each([
    ['ids that repeat, such as "1"', two({}, { id: " 1" })],
    ["the id is a decimal number", '{"id":1,"verdict":"pass"}\n{"id":2.0,"verdict":"pass"}\n'],
    ["the id is empty", two({}, { id: null })],
    ["could be a graded question", two({}, { id: "Total", verdict: 1 })],
    ["cannot tell whether it changed", two({ answer: { a: 1 } })],
    ["spells one column in several ways", two({ error: null }, { Error: null })],
    ["byte-order mark", `\ufeff${two()}`],
    ["is a log of lm-eval", two({ doc_id: 0, resps: [] })],
    ["DuckDB stopped", `${jsonl(rowsOf(2000))}{"id":`],
    ["SQL cannot apply `derive`", two(), { derive: { category: "id" } }],
    ["SQL cannot apply `select`", two(), { select: { verdict: "pass" } }],
    ["is json, and the engine reads only", '[{"id":1,"verdict":"pass"}]'],
  ])("%s", async (finding, text, options = {}) => {
    const runs = { reference: fileWith("r.jsonl", two({ answer: "a" })), candidate: fileWith("c.jsonl", text) };
    const error = await pairRuns({ ...runs, ...options, engine: "duckdb" }).catch((thrown) => thrown);
    expect(error.message).toContain(finding);
    expect(error.message).toContain("default reader");
  });

  test.each([
    ["both as a column's name and as a path", { verdict: "j.v" }, (n) => (n ? { "j.v": true } : { j: { v: false } })],
    ["in one column at first", { verdict: "ok" }, (n) => (n ? { ok: true } : {})],
    ["cannot tell whether it changed", {}, () => ({ answer: ["a", 1.5] })],
  ])("a field that is %s", async (finding, fields, build) => {
    const runs = writeRuns({ reference: rowsOf(3, () => ({ answer: ["a", 2] })), candidate: rowsOf(3, build) });
    await expect(pairRuns({ ...runs, fields, engine: "duckdb" })).rejects.toThrow(finding);
  });

  test("a gzip whose checksum is wrong", async () => {
    const packed = gzipSync(jsonl(rowsOf(60_000, (n) => ({ answer: `a${n ** 3}` }))));
    packed[packed.length - 6] ^= 1;
    await expect(pairRuns({ candidate: fileWith("run.jsonl.gz", packed), engine: "duckdb" })).rejects.toThrow(
      /data check/,
    );
  });

  test("a Parquet date, which the two spell differently", async () => {
    const candidate = await toParquet("SELECT 1 AS id, 'pass' AS verdict, DATE '2026-01-01' AS category");
    await expect(pairRuns({ candidate, engine: "duckdb" })).rejects.toThrow('"category" is not text');
  });

  test("a value that no reader takes is reported by its id", async () => {
    const { candidate } = writeRuns({ candidate: rowsOf(5, (n) => ({ probability: n === 3 ? 95 : 0.9 })) });
    await expect(pairRuns({ candidate, engine: "duckdb" })).rejects.toThrow('the id "q3": probability is 95');
  });
});

describe("the printed query", () => {
  async function countInWarehouse(files, options, saveAs) {
    for (const [role, path] of Object.entries(files))
      await sql.run(`CREATE OR REPLACE TABLE ${role}_run AS FROM '${path}'`);
    const tally = join(folderWith(), saveAs);
    await sql.run(`COPY (${(await tallySql({ ...files, ...options }, "duckdb")).sql}) TO '${tally}'`);
    return tally;
  }

  test.each(["counts.csv", "counts.jsonl", "counts.parquet"])(
    "gives recut's own tally, saved as %s",
    async (saveAs) => {
      const odd = 'x\'); DROP TABLE "t"; --';
      const files = writeRuns({
        reference: rowsOf(90, (n) => ({ verdict: n % 7 ? n % 5 : null, answer: "a", cost: n / 1000 })),
        candidate: rowsOf(99, (n) => ({ verdict: n % 6, [odd]: { p: 1 - (n % 4) / 10 }, answer: n % 9 ? "a" : "b" })),
      });
      const options = { passAt: 3, fields: { probability: `${odd}.p` } };
      const tally = await countInWarehouse(files, options, saveAs);
      expect((await pairRuns({ tally })).tally).toEqual((await pairRuns({ ...files, ...options })).tally);
      if (saveAs !== "counts.parquet") expect(readFileSync(tally, "utf8")).not.toContain("q1");
    },
  );

  test("returns no error's text, not even from the verdict beside it", async () => {
    const failed = { error: "MARKED: 401 for sk-1", verdict: "MARKED" };
    const files = writeRuns({ reference: rowsOf(5), candidate: rowsOf(5, (n) => (n < 2 ? failed : { error: "" })) });
    const tally = await countInWarehouse(files, {}, "counts.csv");
    expect(readFileSync(tally, "utf8")).not.toContain("MARKED");
    expect(compare(await pairRuns({ tally })).pairing).toMatchObject({ ungraded: 2, comparable: 3 });
  });

  test("returns a judge's reply only where that is asked for", async () => {
    const reply = { choices: [{ message: { role: "assistant", content: "MARKED is right.\nVerdict: pass" } }] };
    const files = writeRuns({ reference: rowsOf(3), candidate: rowsOf(3, () => ({ verdict: reply })) });
    await expect(tallySql(files, "duckdb")).rejects.toThrow(/as a judge's reply is.*`answers`/);
    const tally = await countInWarehouse(files, { answers: true }, "counts.csv");
    expect(compare(await pairRuns({ tally })).overall.compared).toBe(3);
  });

  test.each([{ text: "MARKED" }, '{"text":"MARKED"}', `MARKED ${'says "no" '.repeat(9)}`])(
    "withholds a reply that the given rows did not show: %j",
    async (reply) => {
      const files = writeRuns({
        reference: rowsOf(3),
        candidate: rowsOf(3, (n) => (n === 2 ? { verdict: reply } : {})),
      });
      const tally = await countInWarehouse(files, writeRuns({ candidate: rowsOf(3) }), "counts.csv");
      expect(readFileSync(tally, "utf8")).not.toContain("MARKED");
      await expect(pairRuns({ tally })).rejects.toThrow("the query withheld a value");
    },
  );

  test("carries the user's word that the labels are a random draw", async () => {
    const files = writeRuns({ candidate: rowsOf(9, (n) => ({ truth: n < 3 ? "fail" : null })) });
    const countScores = async (options) =>
      compare(await pairRuns({ tally: await countInWarehouse(files, options, "counts.csv") })).corrected.length;
    expect([await countScores({}), await countScores({ randomLabels: true })]).toEqual([0, 1]);
  });

  test("has a row of totals left out", async () => {
    const rows = [...rowsOf(3, () => ({ verdict: 1 })), { id: "Total", verdict: 3 }];
    const tally = await countInWarehouse(writeRuns({ reference: rows, candidate: rows }), {}, "counts.csv");
    const { overall, warnings } = compare(await pairRuns({ tally }));
    expect([overall.rows, warnings[0]]).toEqual([3, expect.stringContaining("left out as a row of totals")]);
  });

  test("of version 1, with its errors' text, still opens", async () => {
    const line = {
      in_reference: "once",
      reference_verdict: '"pass"',
      in_candidate: "once",
      candidate_verdict: '"fail"',
    };
    const stamp = { verdict_rules: "%7B%7D", query_version: 1, line_count: 2 };
    const tally = [
      { ...line, candidate_error: "null", row_count: 7, ...stamp },
      { ...line, candidate_error: '"timeout"', row_count: 2, ...stamp },
    ];
    expect(compare(await pairRuns({ tally })).pairing).toMatchObject({ comparable: 7, ungraded: 2 });
  });

  test("reads a column of mixed types, and a name with a line break", async () => {
    const answerOf = (n) => (n === 0 ? 42 : `a${n}`);
    const files = writeRuns({
      reference: rowsOf(9, (n) => ({ answer: String(answerOf(n)) })),
      candidate: rowsOf(9, (n) => ({ answer: answerOf(n), "my\n  kind": "x" })),
    });
    const tally = await countInWarehouse(files, { fields: { category: "my\n  kind" } }, "counts.csv");
    expect(compare(await pairRuns({ tally })).categories).toMatchObject([{ category: "x", compared: 9 }]);
  });

  test("is refused where its output was cut short, but not where two are put together", async () => {
    const files = writeRuns({ reference: rowsOf(4), candidate: rowsOf(4, (n) => ({ probability: 1 - n / 10 })) });
    const lines = readFileSync(await countInWarehouse(files, {}, "counts.jsonl"), "utf8").split(/(?<=\n)/);
    const read = (some) => pairRuns({ tally: fileWith("some.jsonl", some.join("")) });
    await expect(read(lines.slice(1))).rejects.toThrow("has 3 lines of a query that gave 4");
    expect(compare(await read([...lines, ...lines])).overall.rows).toBe(8);
  });

  test("shows repeated ids, which recut then refuses", async () => {
    const files = writeRuns({ reference: rowsOf(3), candidate: [...rowsOf(3), ...rowsOf(1)] });
    const tally = await countInWarehouse(files, {}, "counts.csv");
    await expect(pairRuns({ tally })).rejects.toThrow(/candidate_run.*more than once/);
  });

  test("names only the columns that the runs have", () => {
    const { stdout, stderr } = recut(["tally", SAMPLE.reference, SAMPLE.candidate, "--sql", "spark"]);
    expect(stdout).toContain("`decided_by`");
    expect(stdout).not.toContain("cost");
    expect(stderr).toMatch(/From reference_run this query reads only: id, verdict/);
  });
});

test("without DuckDB, the engine says how to install it", () => {
  const hook = `import Module from "node:module";
    const load = Module._load;
    Module._load = (name, ...rest) => load(name.startsWith("@duckdb/") ? "absent" : name, ...rest);`;
  const env = { ...process.env, NODE_OPTIONS: `--import ${fileWith("hide.mjs", hook)}` };
  const { status, stderr } = recut(["compare", SAMPLE.reference, SAMPLE.candidate, "--engine", "duckdb"], ".", { env });
  expect([status, stderr]).toEqual([2, expect.stringContaining("npm install @duckdb/node-api")]);
});

test("only a long read by the default reader mentions the engine, and only once", () => {
  const countMentions = (...args) => recut(["compare", ...args]).stderr.split("--engine duckdb").length - 1;
  const lines = Array.from({ length: 250_000 }, (_line, n) => `{"id":${n},"verdict":true}\n`).join("");
  const folder = folderWith({ "a.jsonl": lines, "b.jsonl": lines });
  const long = [join(folder, "a.jsonl"), join(folder, "b.jsonl")];
  expect(countMentions(...long)).toBe(1);
  expect(countMentions(...long, "--engine", "duckdb")).toBe(0);
  expect(countMentions(SAMPLE.reference, SAMPLE.candidate)).toBe(0);
});

describe("an id that is an instant", () => {
  const runsWith = (pairs) =>
    writeRuns({
      reference: pairs.map(([id]) => ({ id, turn: 1, verdict: "pass" })),
      candidate: pairs.map(([, id]) => ({ id, turn: 1, verdict: "fail" })),
    });

  test.each(["id", "id+turn"])("joins in any spelling of UTC, as %s", async (id) => {
    const runs = runsWith([
      ["2024-03-01 10:00:00", "2024-03-01T10:00:00Z"],
      ["2024-02-29T23:59:59.5+00:00", " 2024-02-29 23:59:59.500000"],
      ["2024-12-31", "2024-12-31 00:00:00"],
      ["run:2024-03-01 10:00:00", "run:2024-03-01 10:00:00"],
    ]);
    expect((await expectSameInEngine({ ...runs, fields: { id } })).disagreements).toHaveLength(4);
  });

  test.each(["2024-03-01T12:00:00+02:00", "2023-02-29 10:00:00", "a+2024-03-01 10:00:00"])(
    "%s is refused",
    async (id) => {
      await expect(
        pairRuns({
          ...runsWith([
            ["q1", "q1"],
            [id, id],
          ]),
          engine: "duckdb",
        }),
      ).rejects.toThrow(/not plainly in UTC/);
    },
  );

  test("that repeats in another spelling is refused", async () => {
    const runs = runsWith([
      ["2024-03-01 10:00:00", "q1"],
      ["2024-03-01T10:00:00Z", "q2"],
    ]);
    await expect(pairRuns({ ...runs, engine: "duckdb" })).rejects.toThrow(/ids that repeat/);
  });
});
