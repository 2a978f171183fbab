import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { compare, pairRuns, sample } from "../../../../src/index.js";
import { expectNear, folderWith, runsOf } from "../../../helpers.js";

test("accuracy of each grader, with paired counts", async () => {
  const row = (verdict, probability, truth) => ({ verdict, probability, truth });
  const runs = runsOf(
    [80, "pass", row("pass", 1, "pass")],
    [3, "fail", row("pass", 1, "fail")],
    [1, "fail", row("pass", 1, "pass")],
    [16, "pass", row("fail", 0.6, "pass")],
  );
  const { truth } = compare(await pairRuns(runs), { cutoff: 0.9 });
  expect([truth.reference.right, truth.first.right, truth.twoStage.right]).toEqual([99, 81, 97]);
  expect(truth.twoStage.againstReference).toMatchObject({ better: 1, worse: 3 });
});

const runs = runsOf(
  [900, "pass", { verdict: "pass", category: "big" }],
  [100, "pass", { verdict: "pass", category: "01" }],
);
for (const side of [runs.reference, runs.candidate]) {
  for (const [index, row] of side.entries()) Object.assign(row, { id: `00${index}`, answer: `=SUM(${index})\nmore` });
}

async function draw(options = {}) {
  const out = join(folderWith(), "labels.csv");
  const result = await sample({ ...runs, out, size: 20, ...options });
  return { result, out, rows: Papa.parse(readFileSync(out, "utf8"), { header: true, skipEmptyLines: true }).data };
}

/** Saves the sheet as a spreadsheet would, with ids and categories that look like numbers turned into numbers. */
function save(out, rows, truthOf) {
  const mangled = (text) => (Number.isNaN(Number(text)) ? text : Number(text));
  writeFileSync(
    out,
    Papa.unparse(
      rows.map((row) => ({ ...row, id: mangled(row.id), category: mangled(row.category), truth: truthOf(row) })),
    ),
  );
}

test("a sheet is seeded, blind, inert, and never overwritten", async () => {
  const { rows, result, out } = await draw();
  expect(result.strata).toEqual([
    { category: "01", size: 100, drawn: 10 },
    { category: "big", size: 900, drawn: 10 },
  ]);
  expect(Object.keys(rows[0])).toEqual(["id", "category", "answer", "truth", "answer_hash", "recut_key"]);
  expect(rows.every(({ answer }) => answer.startsWith("'=SUM"))).toBe(true);
  expect((await draw({ candidate: runs.candidate.toReversed() })).rows).toEqual(rows);
  expect((await draw({ seed: 2 })).result.fingerprint).not.toBe(result.fingerprint);
  await expect(sample({ ...runs, out })).rejects.toThrow(/already exists/);
  writeFileSync(out, "labelled");
  const again = await sample({ ...runs, out, size: 20 });
  expect([again.strata, readFileSync(out, "utf8")]).toEqual([result.strata, "labelled"]);
  expect(again.warnings.join()).toContain("left as it is");
});

test("labels come back weighted by stratum, and only for the answers that were labelled", async () => {
  const { rows, out } = await draw();
  const read = async (more) => compare(await pairRuns({ ...runs, questions: out, ...more }));
  save(out, rows, ({ category }) => (category === "big" ? "pass" : "fail"));
  const result = await read();
  expectNear(result.truth.reference.accuracy, 0.9);
  expect(result.warnings.join()).not.toMatch(/seal|label/);

  const candidate = runs.candidate.map((row) => (row.id === rows[0].id ? { ...row, answer: "new" } : row));
  expect(await read({ candidate })).toMatchObject({ mismatchedLabels: 1, truth: { labelled: 19 } });
  await expect(read({ candidate: runs.candidate.map((row) => ({ ...row, category: "all" })) })).rejects.toThrow(
    /drawn from/,
  );

  save(out, rows, ({ category }) => (category === "big" ? "pass" : ""));
  expect((await read()).truth.reference.accuracy).toBeNull();
  save(out, rows.slice(1), () => "pass");
  expect((await read()).warnings.join()).toContain("no longer matches its seal");
});
