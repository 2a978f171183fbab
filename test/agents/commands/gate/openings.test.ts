import { describe, expect, test } from "vitest";
import { gate, toText, trim } from "../../../../src/index.js";

const readOpening = (result) => toText(result).replace(/\s+/g, " ").split("==")[0];
const row = (task, item, score, needed, more = {}) => ({ task, item, score, needed, ...more });
const rows = [
  row("a", "x", 0.9, true),
  row("a", "y", 0.2, false),
  row("b", "x", 0.3, false),
  row("b", "y", 0.57, true),
];

describe("gate", () => {
  test.each([
    [
      0.6,
      /^A threshold of 0.60 is not safe: it misses 1 of 2 needed items, in 1 of 2 tasks.*Set the threshold to 0.47.*50%/,
    ],
    [0.57, /^A threshold of 0.57 is safe on these 2 tasks.*Set the threshold to 0.47/],
    [0.4, /is safe.*Keep the threshold at 0.40/],
    [0.1, /is safe.*raise the threshold to 0.47/],
  ])("at %d says whether that is safe, and what to set", async (threshold, opening) => {
    expect(readOpening(await gate(rows, { threshold }))).toMatch(opening);
  });

  test.each([
    [[0.6, 0.61], 0.55],
    [[0.6, 0.83], 0.37],
    [[0.04, 0.04], 0],
  ])("repetitions that score %j leave room down to %d", async (scores, threshold) => {
    const { variants } = await gate(scores.map((score, repetition) => row("a", "x", score, true, { repetition })));
    expect(variants[0].suggested.threshold).toBe(threshold);
  });

  test("a single task is not counted", async () => {
    expect(readOpening(await gate(rows.slice(0, 2)))).toMatch(/is safe on this task: /);
  });

  test("no threshold is safe where a needed item has no score", async () => {
    expect(readOpening(await gate([...rows, row("b", "z", null, true)]))).toMatch(/^No threshold is safe.*always load/);
  });

  test("each variant gets its own verdict", async () => {
    const variants = [row("a", "x", 0.9, true, { variant: "rich" }), row("a", "x", 0.4, true, { variant: "thin" })];
    expect(readOpening(await gate(variants, { threshold: 0.5 }))).toMatch(/safe with "rich", but not safe with "thin"/);
  });
});

test.each([
  [["sku"], /^A threshold of 0.50 is safe/],
  [["notes"], /^A threshold of 0.50 is not safe.*drops 1 of 1 critical field.*run `recut gate`/],
  [[], /^Nothing shows that a threshold of 0.50 is safe/],
])("trim, where %j is critical", async (critical, opening) => {
  const payload = { sku: "A-1", notes: "x".repeat(400) };
  const call = { task: "a", tool: "get", payload, scores: { sku: 0.9, notes: 0.1 }, critical };
  expect(readOpening(await trim([call], { threshold: 0.5 }))).toMatch(opening);
});
