import { expect, test } from "vitest";
import { compare, pairRuns } from "../../src/index.js";
import { fileWith } from "../helpers.js";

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
