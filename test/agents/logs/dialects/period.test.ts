import { expect, test } from "vitest";
import { findPeriod } from "../../../../src/agents/logs/dialects/period.js";

// `date -u -d @1767225600` is 1 January 2026.
test.each([1, 1e3, 1e6, 1e9])("times at %d to a second give the same days", (unit) =>
  expect(findPeriod([1_767_312_000 * unit, 1_767_229_200 * unit])).toEqual({ from: "2026-01-01", to: "2026-01-02" }),
);

test.each([[[1, 2]], [[1_767_225_600, undefined]]])("%j are no dates", (times) => expect(findPeriod(times)).toBeNull());
