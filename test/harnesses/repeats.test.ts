import { expect, test } from "vitest";
import { compare, pairRuns } from "../../src/index.js";
import { fileWith } from "../helpers.js";
import { evalsEvent, promptfooResult } from "./logs.js";

/** An Inspect log of six samples, on two topics. */
function writeLog(epochs) {
  const samples = Array.from({ length: 6 * epochs }, (_, at) => ({
    id: at % 6,
    epoch: 1 + Math.floor(at / 6),
    input: `q${at % 6}`,
    target: "t",
    output: { completion: "a" },
    scores: { judge: { value: "C" } },
    metadata: { topic: at % 2 },
  }));
  return fileWith("log.json", JSON.stringify({ version: 2, status: "success", eval: {}, samples }));
}

async function countClusters(epochs, options = {}) {
  const log = writeLog(epochs);
  const { overall, warnings } = compare(await pairRuns({ reference: log, candidate: log, ...options }));
  expect(warnings.join()).not.toContain("epochs");
  return [overall.compared, overall.clusters];
}

test("the epochs of a sample are one cluster", async () => {
  expect(await countClusters(3)).toEqual([18, 6]);
  expect(await countClusters(3, { derive: { category: "target" } })).toEqual([18, 6]);
});

test("one epoch has none", async () => {
  expect(await countClusters(1)).toEqual([6, null]);
  expect(await countClusters(3, { select: { epoch: 2 } })).toEqual([6, null]);
});

test("a cluster that the user names comes first, from a side table too, and so does none", async () => {
  expect(await countClusters(3, { fields: { cluster: "metadata.topic" } })).toEqual([18, 2]);
  const questions = [0, 1, 2, 3, 4, 5].map((id) => ({ id, cluster: id % 3 }));
  expect(await countClusters(1, { questions })).toEqual([6, 3]);
  expect(await countClusters(3, { fields: { cluster: "" } })).toEqual([18, null]);
});

const promptfooRow = (test, turn, more = {}) =>
  promptfooResult(`q${test}`, "model", {}, { testIdx: 3 * test + turn, ...more });
const deepevalCase = (test, name) => ({
  name,
  input: `q${test}`,
  actualOutput: "a",
  success: true,
  metricsData: [{ name: "m", success: true, score: 1 }],
});

test.each([
  ["promptfoo's repeats", promptfooRow, { id: "id+repeatIndex" }, 6],
  ["promptfoo's repeats, named as clusters", promptfooRow, { id: "id+repeatIndex", cluster: "id" }, 6],
  [
    "promptfoo's tests of given outputs, with no vars",
    (test, turn) => promptfooRow(test, turn, { vars: {}, testCase: { providerOutput: `${test} ${turn}` } }),
    { id: "testIdx" },
    null,
  ],
  ["DeepEval's repeats", (test, turn) => deepevalCase(test, `test_a[${turn + 1}-3]`), { id: "id+name" }, 6],
  [
    "DeepEval's repeats of a list",
    (test, turn) => deepevalCase(test, `test_a[c${test}-${turn + 1}-3]`),
    { id: "name" },
    6,
  ],
  [
    "DeepEval's other cases of one input",
    (test, turn) => deepevalCase(test, `test_case_${turn}`),
    { id: "id+name" },
    null,
  ],
  [
    "the matches of an OpenAI Evals sample",
    (test, turn) => evalsEvent(`q${test}`, "match", { correct: true, turn }),
    { id: "id+match.turn" },
    6,
  ],
])("the clusters of %s", async (_, toRecord, fields, clusters) => {
  const log = fileWith(
    "log.jsonl",
    Array.from({ length: 18 }, (_, at) => toRecord(at % 6, Math.floor(at / 6))),
  );
  const { overall } = compare(await pairRuns({ reference: log, candidate: log, fields }));
  expect([overall.compared, overall.clusters]).toEqual([18, clusters]);
});
