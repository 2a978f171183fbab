import { join } from "node:path";
import { expect, test } from "vitest";
import { compare, pairedRows, pairRuns, stability, study } from "../../src/index.js";
import { hashToText } from "../../src/io/records/text-hash.js";
import { fileWith, folderWith } from "../helpers.js";

const deepevalRun = (success) =>
  fileWith(
    "run.json",
    JSON.stringify({
      testCases: [
        { name: "first", input: "abc", actualOutput: "a", success, metricsData: [{ name: "m", success, score: 1 }] },
      ],
    }),
  );
// SHA-256 of "abc", from FIPS 180.
const HASHED = "test-ba7816bf8f01";

test.each([
  [{}, HASHED],
  [{ answers: true }, "abc"],
  [{ fields: { id: "name" } }, "first"],
])("with %j a test is named %s", async (options, id) => {
  const runs = { reference: deepevalRun(false), candidate: deepevalRun(true), ...options };
  expect(compare(await pairRuns(runs)).disagreements).toMatchObject([{ id }]);
  expect(await pairedRows(runs)).toMatchObject([{ id }]);
});

test("a plain run and a stored sheet still join by the text, and do not show it", async () => {
  const key = `k${Buffer.from('["abc",null]').toString("base64url")}`;
  const questions = fileWith("labels.csv", `id,truth,recut_key\nabc,fail,${key}\n`);
  const candidate = [{ id: "abc", answer: "a", verdict: "pass" }];
  expect(await pairedRows({ reference: deepevalRun(false), candidate, questions })).toMatchObject([
    { id: HASHED, step: "comparable", truth: "fail" },
  ]);
});

const caseOf = (input, more = {}) => ({
  input,
  actualOutput: "a",
  success: true,
  metricsData: [{ name: "m", success: true, score: 1 }],
  ...more,
});
const runOf = (...testCases) => fileWith("run.json", JSON.stringify({ testCases }));

test.each([
  ["No id is in both", () => ({ candidate: runOf(caseOf("other")) })],
  ["is already", () => ({ candidate: runOf(caseOf("abc"), caseOf("abc")) })],
  ["different questions", () => ({ candidate: runOf(caseOf("abc", { question_hash: "2" })) })],
  [
    "from the category",
    () => ({
      candidate: runOf(caseOf("abc", { metadata: { category: "new" } })),
      questions: [{ id: "abc", category: "old", truth: "pass", answer_hash: hashToText(1) }],
    }),
  ],
])("the refusal that says %j shows the hash", async (words, options) => {
  const { message } = await pairRuns({ reference: runOf(caseOf("abc", { question_hash: "1" })), ...options() }).catch(
    (error) => error,
  );
  expect(message).toContain(words);
  expect(message).toContain(HASHED);
  expect(message).not.toContain('"abc"');
});

test("a warning shows the hash", async () => {
  const runs = ["1", "2"].map((question_hash) => runOf(caseOf("abc", { question_hash }), caseOf("same")));
  expect(compare(await pairRuns({ reference: runs[0], candidate: runs[1] })).warnings.join()).toContain(HASHED);
  expect(JSON.stringify(await stability(runs))).not.toMatch(/"abc\\?"/);
});

test.each([
  [false, { id: HASHED, answer: null }],
  [true, { id: "abc", answer: "a" }],
])("a study with answers: %s lists %j", async (answers, row) => {
  const comparisons = [{ name: "one", reference: deepevalRun(false), candidate: deepevalRun(true) }];
  const folder = folderWith({ "study.yaml": JSON.stringify({ comparisons }) });
  const listed = JSON.stringify(await study(join(folder, "study.yaml"), { answers }));
  expect(listed).toMatch(new RegExp(`"id":"${row.id}"[^}]*"answer":${JSON.stringify(row.answer)}`));
});
