import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compare, describeRun, pairRuns, stability } from "../../../src/index.js";
import { CLI, fileWith, folderWith, jsonl, recut } from "../../helpers.js";

const refusalOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );
const proposedBy = (error) => Object.assign({}, ...error.remedies);

/** Takes the advice on one file, and reads it. */
async function follow(source, given = {}) {
  const error = await refusalOf(describeRun(source, given));
  const proposed = proposedBy(error);
  const read = await describeRun(source, { ...given, ...proposed, fields: { ...given.fields, ...proposed.fields } });
  return { message: error.message, proposed, read, counts: [read.ids, read.passed, read.failed] };
}

async function followPair(runs) {
  const proposed = proposedBy(await refusalOf(pairRuns(runs)));
  const { compared, lenient, strict } = compare(await pairRuns({ ...runs, ...proposed })).overall;
  return { proposed, counts: [compared, lenient, strict] };
}

/** Three questions, of which the second fails. */
const three = (make) => [true, false, true].map((ok, index) => make(`q${index}`, ok, index));
const rows = three((key, ok) => ({ key, ok }));
const byKey = (make) => Object.fromEntries(three((key, ok, index) => [key, make(ok, index)]));
const json = JSON.stringify;

test.each([
  [
    "a CSV",
    "a.csv",
    "n;question;ok;seconds\n0;x;True;0,5\n1;y;False;0,25\n2;z;True;0,1\n",
    { id: "question", verdict: "ok" },
  ],
  [
    "nested keys",
    "a.jsonl",
    three((id, ok) => ({ item: { id }, grade: { ok } })),
    { id: "item.id", verdict: "grade.ok" },
  ],
  ["two columns as the id", "a.csv", "doc,model,verdict\n1,a,pass\n1,b,fail\n2,a,pass\n", { id: "doc+model" }],
  ["pandas' index", "a.csv", ",question,ok\n0,x,True\n1,y,False\n2,z,True\n", { id: "question", verdict: "ok" }],
  ["a field's name in a cell", "a.csv", "key,note,ok\nx,,1\ny,error,0\nz,,1\n", { id: "key", verdict: "ok" }],
  ["a probability", "a.csv", "id,p_yes\n1,0.9\n2,0.2\n3,0.6\n", { pass_probability: "p_yes" }],
  [
    "a verdict beside a probability of unknown sense",
    "a.csv",
    "id,ok,prob\n1,1,0.9\n2,0,0.8\n3,1,0.6\n",
    { verdict: "ok" },
  ],
  ["both", "a.csv", "id,ok,p_ok\n1,1,0.9\n2,0,0.2\n3,1,0.6\n", { verdict: "ok", pass_probability: "p_ok" }],
  [
    "a response",
    "a.jsonl",
    three((id, ok) => ({ id, judge: { type: "noul", noul: ok ? 0.9 : 0.1 } })),
    { verdict: "judge" },
  ],
  ["verdicts under any name", "a.csv", "id,toxicity\n1,pass\n2,fail\n3,pass\n", { verdict: "toxicity" }],
  ["a verdict beside the truth", "a.csv", "id,gold,ok\n1,0,1\n2,1,0\n3,0,1\n", { verdict: "ok" }],
])("%s: the proposed fields read the file", async (_name, file, content, fields) => {
  const { proposed, counts } = await follow(fileWith(file, content));
  expect([proposed, counts]).toEqual([{ fields }, [3, 2, 1]]);
});

test.each([
  ["one of several lists", json({ models: [{ name: "a" }], run: { "the rows": rows }, notes: [{ text: "b" }] })],
  ["a map keyed by id", json(byKey((ok) => ({ ok, note: "" })))],
  ["a map to verdicts", json(byKey((ok) => ok))],
  ["a map further in", json({ version: 1, results: byKey((ok) => ({ ok })) })],
  ["pandas' default", '{"id":{"0":"a","1":"b","2":"c"},"verdict":{"0":true,"1":false,"2":true}}'],
  ["pandas, indexed by id", json({ "is ok": byKey((ok) => ok), note: byKey(() => "") })],
  ["pandas' split", '{"columns":["key","ok"],"index":[0,1,2],"data":[["a",true],["b",false],["c",true]]}'],
  ["a list for each column", json({ id: ["a", "b", "c"], verdict: [1, 0, 1] })],
])("%s: the proposed rows read the file", async (_name, content) => {
  expect((await follow(fileWith("a.json", content))).counts).toEqual([3, 2, 1]);
});

test("of two lists with verdicts, neither is chosen", async () => {
  const error = await refusalOf(describeRun(fileWith("a.json", json({ before: rows, after: rows }))));
  expect(error.remedies).toEqual([{ rows: "before" }, { rows: "after" }]);
});

test("whole scores that show every step get a scale, and the user's own rule is kept", async () => {
  const scored = (...scores) => scores.map((score, id) => ({ id, score }));
  expect((await follow(scored(1, 3, 2))).proposed).toEqual({ fields: { verdict: "score" }, scale: [1, 2, 3] });
  const { proposed, counts } = await follow(scored(1, 4, 2), { passAt: 2 });
  expect([proposed, counts]).toEqual([{ fields: { verdict: "score" } }, [3, 2, 1]]);
});

test.each([
  ["scores with no pass mark", (ok) => ({ score: ok ? 0.9 : 0.2 }), '"score" (0.9, 0.2)'],
  ["scores with steps unseen", (ok) => ({ score: ok ? 5 : 1 }), '"score" (5, 1)'],
  ["a probability of unknown sense", (ok) => ({ prob: ok ? 0.9 : 0.2 }), '"prob" (0.9, 0.2)'],
  ["the probability of a fail", (ok) => ({ p_fail: ok ? 0.1 : 0.9 }), '"p_fail" (0.1, 0.9)'],
  ["a flag for a fault", (ok) => ({ hallucinated: !ok }), '"hallucinated" (false, true)'],
  ["a negated name", (ok) => ({ notCorrect: !ok }), '"notCorrect" (false, true)'],
  ["labels", (ok) => ({ grade: ok ? "red" : "blue" }), '"grade" ("red", "blue")'],
  ["an answer key", (ok) => ({ gold: ok }), '"gold" (true, false)'],
  ["two graders", (ok) => ({ small: !ok, correct: ok }), '"correct" (true, false) and "small" (false, true)'],
])("%s: the columns are listed, and none is proposed", async (_name, make, listed) => {
  const error = await refusalOf(describeRun(three((key, ok) => ({ key, ...make(ok) }))));
  expect(error.message).toContain(listed);
  expect(error.remedies).toEqual([{ fields: { id: "key", verdict: "COLUMN" } }]);
});

test.each([
  ["two ids", (key) => ({ trace_id: `t${key}`, item_id: key })],
  ["a row's number", (_key, index) => ({ n: index })],
  ["an answer", (key) => ({ response: key })],
])("%s: no id is proposed", async (_name, make) => {
  const error = await refusalOf(describeRun(three((key, verdict, index) => ({ ...make(key, index), verdict }))));
  expect(error.remedies).toEqual([{ fields: { id: "COLUMN" } }]);
});

test("a listing holds no answer", async () => {
  const table = three((key, ok) => ({
    key,
    mine: `secret-${key}`,
    prediction: ok ? "secret-a" : "secret-b",
    note: `a secret ${key}`,
  }));
  const { message } = await refusalOf(describeRun(table, { fields: { answer: "mine" } }));
  expect(message).toContain('"prediction"');
  expect(message).not.toContain("secret");
});

test("a proposal that fails its trial is not made, and the cause is given", async () => {
  const graded = Array.from({ length: 30 }, (_, index) => ({ item_id: index % 29, ok: true }));
  const repeated = await refusalOf(describeRun(graded));
  expect(repeated.message).toContain('the id "0" is already');
  const misspelt = await refusalOf(describeRun(rows, { fields: { "candidate.verdict": "okk" } }));
  expect(misspelt.message).toContain('failed: the candidate rows has no "okk"');
  const keyed = await refusalOf(pairRuns({ reference: rows, candidate: rows.toReversed() }));
  expect(keyed.message).toContain('"ok" is the same on both sides');
  for (const { message } of [repeated, misspelt, keyed]) expect(message).not.toContain("If they are right");
});

test("a misspelt path is replaced", async () => {
  const { message, counts } = await follow(rows, { fields: { verdict: "okk" } });
  expect([message, counts]).toEqual([expect.stringContaining('in place of "okk"'), [3, 2, 1]]);
});

test("files that differ get a side each, and an id that they share", async () => {
  const reference = fileWith("a.json", json(byKey((ok) => ({ ok }))));
  const candidate = three((question, _ok, index) => ({ trace_id: `t${index}`, question, p_correct: 0.9 }));
  expect(await followPair({ reference, candidate })).toEqual({
    proposed: {
      rows: { reference: "items(@)[*].merge([1], {id: [0]})" },
      fields: { "candidate.id": "question", "reference.verdict": "ok", "candidate.pass_probability": "p_correct" },
    },
    counts: [3, 1, 0],
  });
});

test("files that are alike get no side, and one table named twice is asked for two columns", async () => {
  const alike = await followPair({ reference: rows, candidate: three((key, ok) => ({ key, ok: !ok })) });
  expect(alike).toEqual({ proposed: { fields: { id: "key", verdict: "ok" } }, counts: [3, 1, 2] });
  const table = fileWith("a.csv", "id,small,big\n1,pass,pass\n2,pass,fail\n3,fail,pass\n");
  expect((await refusalOf(pairRuns({ reference: table, candidate: table }))).remedies).toEqual([
    { fields: { "reference.verdict": "COLUMN", "candidate.verdict": "COLUMN" } },
  ]);
});

test("a side table's id, and the runs of stability, are proposed too", async () => {
  const run = three((id, verdict) => ({ id, verdict }));
  const questions = three((key) => ({ key, category: "a" }));
  expect((await followPair({ reference: run, candidate: run, questions })).proposed).toEqual({
    fields: { "questions.id": "key" },
  });
  expect(proposedBy(await refusalOf(stability([rows, rows])))).toEqual({ fields: { id: "key", verdict: "ok" } });
});

test("what the rows do not show is left to the user", async () => {
  const texts = await refusalOf(describeRun(three((key) => ({ key, note: "words" }))));
  expect(texts.remedies).toEqual([{ fields: { id: "key", verdict: "COLUMN" } }]);
  const repeats = await refusalOf(describeRun(three((_key, verdict) => ({ kind: "a", verdict }))));
  expect(repeats.remedies).toEqual([{ fields: { id: "COLUMN" } }]);
  expect((await refusalOf(describeRun(rows.values()))).remedies).toEqual([{ fields: { id: "COLUMN" } }]);
});

test("the printed flags work in a shell, whatever the columns are called", () => {
  const [id, verdict] = ['it\'s "$HOME" id', "`ok`; = \\ *"];
  const byColumn = { [id]: { 0: "a", 1: "b", 2: "c" }, [verdict]: { 0: true, 1: false, 2: true } };
  const cwd = folderWith({ "a.json": json(byColumn) });
  const [, flags] = recut("describe a.json", cwd).stderr.trim().split("add: ");
  const command = `"$0" "$1" describe a.json --json ${flags}`;
  const { stdout } = spawnSync("sh", ["-c", command, process.execPath, CLI], { cwd, encoding: "utf8" });
  expect(JSON.parse(stdout)).toMatchObject({ ids: 3, passed: 2, failed: 1, fields: { id, verdict } });
});

test("standard input, and a file that is read on a thread, get a proposal", () => {
  expect(recut("describe -", ".", { input: jsonl(rows) }).stderr).toContain("--field id=key --field verdict=ok");
  const cwd = folderWith({
    "a.jsonl": jsonl(rows) + "\n".repeat(17 * 2 ** 20),
    "b.jsonl": three((key) => ({ key, ok: true })),
  });
  expect(recut("compare a.jsonl b.jsonl", cwd).stderr).toContain("--field id=key --field verdict=ok");
});

test("ids of 1.0 against 1 are explained, and the remedy joins them", async () => {
  const folder = folderWith({
    "a.csv": "Item no,verdict\n1.0,pass\n2.0,fail\n",
    "b.csv": "Item no,verdict\n1,pass\n2,pass\n",
  });
  const runs = { reference: join(folder, "a.csv"), candidate: join(folder, "b.csv"), fields: { id: "Item no" } };
  expect((await refusalOf(pairRuns(runs))).message).toContain("writes whole numbers as decimals");
  expect((await followPair(runs)).counts).toEqual([2, 1, 0]);
});

test("an id that was retried is proposed without the attempt's number", async () => {
  const graded = Array.from({ length: 30 }, (_, index) => ({
    item_id: index,
    attempt: 1,
    verdict: index ? "pass" : null,
  }));
  const { proposed } = await follow([...graded, { item_id: 0, attempt: 2, verdict: "fail" }]);
  expect(proposed).toEqual({ fields: { id: "item_id" } });
});

test("a list of long integers among the columns is passed over", async () => {
  const text = '[{"id":1,"times":[12345678901234567890,2],"ok":true},{"id":2,"times":[],"ok":false}]';
  expect((await follow(fileWith("a.json", text))).proposed).toEqual({ fields: { verdict: "ok" } });
});
