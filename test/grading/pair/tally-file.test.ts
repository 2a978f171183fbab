import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { compare, pairRuns } from "../../../src/index.js";
import { fileWith, folderWith, groups, prices, recut } from "../../helpers.js";

const figuresOf = ({ overall, categories, cost, pairing }) => ({
  overall,
  categories,
  cost,
  pairing: { ...pairing, superseded: null },
});

test.each(["tally.csv", "tally.jsonl"])("%s stands in for the runs", async (name) => {
  const folder = folderWith();
  const runs = { reference: resolve("data/model2-reference.jsonl"), candidate: resolve("data/model2-live.jsonl") };
  recut(["tally", runs.reference, runs.candidate, "--out", name], folder);
  const options = { groups, prices, cutoff: 0.95 };
  expect(figuresOf(compare(await pairRuns({ tally: join(folder, name) }), options))).toEqual(
    figuresOf(compare(await pairRuns(runs), options)),
  );
  expect(recut(["review", "--tally", name, "--bar", resolve("data/bar.yaml")], folder).status).toBe(1);
});

test.each([
  ["step,verdict,row_count\ncomparable,pass,3", /line 2: .*needs both a verdict and a reference_verdict/],
  ["step,verdict,reference_verdict,row_count\ncomparable,pass,pass,2.5", /row_count is "2.5"/],
  ["step,verdict,row_count\ncomparible,pass,3", /Did you mean "comparable"/],
  ["step,row_count,format_version\nunpaired,1,4", /newer recut/],
])("the tally %j is refused", async (text, message) => {
  await expect(pairRuns({ tally: fileWith("tally.csv", text) })).rejects.toThrow(message);
});
