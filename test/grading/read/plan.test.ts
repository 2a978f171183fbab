import { expect, test } from "vitest";
import { readRuns } from "../../../src/grading/pair/pair-runs.js";
import { planReading } from "../../../src/grading/read/plan.js";
import { kindAt } from "../../../src/grading/read/row-table.js";

const FILES = [
  { source: [{ id: 1, score: 3 }], role: "reference", side: "old" },
  {
    source: [
      { id: 1, grade: 3, judge: "a" },
      { id: 1, grade: 1, judge: "b" },
    ],
    role: "candidate",
    side: "new",
  },
] as const;
const OPTIONS = {
  fields: { "old.verdict": "score" },
  derive: { "new.verdict": "grade" },
  select: { "new.judge": "a" },
  passAt: { old: 4, "*": 2 },
};

test("a caller names the sides that settings go under", async () => {
  const { reference, candidate } = await readRuns(planReading(FILES, OPTIONS));
  expect([reference, candidate].map(({ table }) => kindAt(table, 0).verdict)).toEqual(["fail", "pass"]);
});

test("advice names the caller's sides, and a setting for any other is refused", async () => {
  await expect(readRuns(planReading(FILES, { fields: OPTIONS.fields, passAt: 2 }))).rejects.toThrow("new.verdict");
  expect(() => planReading(FILES, { fields: { "candidate.id": "x" } })).toThrow("candidate file, and there is none");
});

test("a repeat takes its own encoding, and the trusted judge's other settings", () => {
  const files = (["reference", "repeat"] as const).map((role) => ({ source: "run.csv", role }));
  const options = { encoding: { repeat: "latin1" }, passAt: { reference: 4 } };
  const plans = planReading(files, options).files.map(({ plan }) => structuredClone(plan));
  expect(plans.map(({ encoding, rules }) => [encoding, rules.passAt])).toEqual([
    [undefined, 4],
    ["latin1", 4],
  ]);
});
