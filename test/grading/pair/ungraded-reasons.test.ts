import { expect, test } from "vitest";
import { compare, pairRuns, toText } from "../../../src/index.js";

test("the funnel says why each run's rows are ungraded", async () => {
  const reference = [{ verdict: "pass" }, { verdict: "fail" }, { verdict: "pass" }, { verdict: "pass", error: "503" }];
  const candidate = [{ verdict: "pass" }, { verdict: "" }, { verdict: "" }, { verdict: "fail" }];
  const withIds = (rows) => rows.map((row, id) => ({ id, ...row }));
  const result = compare(await pairRuns({ reference: withIds(reference), candidate: withIds(candidate) }));
  expect(result.pairing.ungraded).toBe(3);
  expect(result.ungradedReasons).toEqual([
    { role: "reference", reason: "the row records an error", rows: 1 },
    { role: "candidate", reason: "the verdict is empty", rows: 2 },
  ]);
  expect(toText(result)).toMatch(/the verdict is empty +cheap +2/);
});
