import { expect, test } from "vitest";
import { toText, trim } from "../../../../src/index.js";

const payload = { id: 1, note: "x".repeat(200), junk: "y".repeat(200) };
const calls = [{ task: "t", tool: "order", payload, scores: { id: 0.9, note: 0.1, junk: 0.1 }, critical: ["note"] }];
const textOf = (result) => toText(result).replace(/\s+/g, " ");

// The payload has 428 characters. {"id":1,"_trimmed":2} has 21, and with the note kept it has 231.
const [BY_SCORES, KEEPING_CRITICAL] = [407 / 428, 197 / 428];

test("the replay tests the scores alone, and gives the saving with critical fields kept too", async () => {
  const result = await trim(calls, { threshold: 0.35 });
  expect(result.tools[0]).toMatchObject({
    saving: BY_SCORES,
    savingKeepingCritical: KEEPING_CRITICAL,
    criticalDropped: 1,
  });
  expect(result.droppedCritical).toMatchObject([{ path: "note" }]);
  expect(textOf(result)).toMatch(
    /is not safe.*removes 95%.*drops 1 of 1 critical field; told to keep them, it removes 46%/,
  );
});

test("a threshold is not called safe merely because critical fields were protected", async () => {
  const result = await trim(calls, { threshold: 0.35, protectCritical: true });
  expect(result.tools[0]).toMatchObject({ saving: KEEPING_CRITICAL, criticalDropped: 0, criticalDroppedByScores: 1 });
  expect(textOf(result)).toMatch(/safe only where a task's critical paths are known.*removes 46%/);
});
