import { expect, test } from "vitest";
import { compare, describeRun, pairRuns } from "../../../src/index.js";
import { fileWith, folderWith } from "../../helpers.js";

const describeCsv = (text, options = {}) => describeRun(fileWith("run.csv", text), options);

test.each([
  ["a sum that could be a verdict", "id,verdict\n1,1\n2,0\nTotal,1\n"],
  ["a sum that could not", "id,verdict\nmin,1\nmax,1\nTOTAL:,2\n"],
  ["a share", "id,verdict\nq1,pass\nq2,fail\nAverage,50%\n"],
  ["a count in words", "id,verdict\nq1,pass\nq2,fail\nOverall,1 of 2\n"],
  ["a bill alone", "id,verdict,answer,cost\nmin,pass,a,2\ntotality,fail,b,1\nGrand total,,,3\n"],
  ["a sum of probabilities", "id,verdict,probability\nmin,1,0.9\nmax,0,0.8\nSum,1,1.7\n"],
  ["a mean probability", "id,pass_probability\nq1,0.9\nq2,0.3\nMean,0.6\n"],
])("a last row of totals is left out, and named: %s", async (_, text) => {
  const { rows, inputs, warnings } = await describeCsv(text);
  expect([rows, inputs[0].rows]).toEqual([2, 2]);
  expect(warnings).toEqual([expect.stringMatching(/line 4: left out as a row of totals\.$/)]);
});

test("so are subtotals, several last rows, and each shard's", async () => {
  const { rows, warnings } = await describeCsv("id,verdict\n1,1\n2,1\nSubtotal,2\n3,0\nTotal,2\nAverage,1\n");
  expect([rows, warnings]).toEqual([3, [expect.stringMatching(/line 4: .* totals, with 2 more/)]]);
  const shards = folderWith({ "a.csv": "id,verdict\n1,1\nTotal,1\n", "b.csv": "id,verdict\n2,0\nTotal,0\n" });
  expect((await describeRun(shards)).rows).toBe(2);
});

test("its cost is no bill, and its figures no disagreement", async () => {
  const table = fileWith("run.csv", "id,big,small,cost\n1,1,1,0.5\n2,0,0,0.25\nTotal,1,0,0.75\n");
  const fields = { "reference.verdict": "big", "candidate.verdict": "small" };
  const { overall, cost } = compare(await pairRuns({ reference: table, candidate: table, fields }));
  expect([overall.compared, overall.differing, cost.allReference]).toEqual([2, 0, 0.75]);
});

test.each([
  ["an answer", "id,verdict,answer\n1,1,a\ntotal,1,42\n"],
  ["a verdict in words", "id,verdict\n1,pass\ntotal,fail\n"],
  ["an error", "id,verdict,error\n1,pass,\ntotal,,timeout\n"],
  ["other questions after it", "id,verdict\nsum,1\nmax,0\n"],
])("a question that is named like a total stays: it has %s", async (_, text) => {
  expect(await describeCsv(text)).toMatchObject({ rows: 2, warnings: [] });
});

test("among numbered questions, such a row counts, and is pointed out", async () => {
  const { rows, warnings } = await describeCsv("id,verdict\n1,1\nTotal,1\n2,0\n");
  expect([rows, warnings]).toEqual([3, [expect.stringMatching(/line 3: .* counts as one/)]]);
});

test("a last row that could be either is refused, as is a file of totals alone", async () => {
  await expect(describeCsv("id,verdict\nmin,1\nmax,0\nsum,1\n")).rejects.toThrow(
    /line 4: .*could be a graded question/,
  );
  await expect(describeCsv("id,verdict\nTotal,7\n")).rejects.toThrow("only totals");
});
