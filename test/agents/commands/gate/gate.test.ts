import { describe, expect, test } from "vitest";
import { gate, trim } from "../../../../src/index.js";
import { expectNear, fileWith } from "../../../helpers.js";

const rowsOf = (...rows) => rows.map(([task, item, score, needed, size]) => ({ task, item, score, needed, size }));
const rows = rowsOf(
  ["refund", "returns", 0.9, true, 100],
  ["refund", "travel", 0.7, false, 200],
  ["refund", "tax", 0.1, false, 300],
  ["trip", "travel", 0.8, true, 200],
  ["trip", "tax", 0.6, true, 300],
  ["trip", "returns", 0.45, false, 100],
);
const namesIn = ({ items }) => items.map(({ task, item }) => `${task} ${item}`);

describe("gate", () => {
  test("gives recall, complete tasks and size at each threshold, which holds at its value", async () => {
    const { points } = await gate(rows, { thresholds: [0.6, 0.8] });
    expect(points).toMatchObject([
      { threshold: 0.6, kept: 4, recall: 1, tasksComplete: 2, sizeKept: 800, sizeShare: 800 / 1200 },
      { threshold: 0.8, kept: 2, recall: 2 / 3, tasksComplete: 1, sizeKept: 300 },
    ]);
    // With 3 of 3, the exact lower bound solves p³ = 0.025.
    expectNear(points[0].recallInterval[0], 0.025 ** (1 / 3));
  });

  test("gives the safe threshold, its margin, and what a new task would lose", async () => {
    const [variant] = (await gate(rows)).variants;
    expect(variant).toMatchObject({ highestSafeThreshold: 0.6, margin: 0.15 });
    expect(variant.leaveOneTaskOut).toEqual({ tasks: 2, tasksComplete: 1, needed: 3, neededKept: 1 });
    expect(namesIn(variant.falsePositives)).toEqual(["refund travel"]);
  });

  test("a needed item without a score is a miss at every threshold", async () => {
    const { points, variants } = await gate([...rows, ...rowsOf(["trip", "visa", null, true])], { thresholds: [0] });
    expect(points[0]).toMatchObject({ recall: 0.75, tasksComplete: 1 });
    expect(namesIn(variants[0].unscored)).toEqual(["trip visa"]);
  });

  test("repetitions show crossing items, and do not narrow the interval", async () => {
    const again = rows.map((row) => ({ ...row, repetition: 2, score: row.score === 0.6 ? 0.5 : row.score }));
    const { points, variants } = await gate([...rows, ...again], { thresholds: [0.55, 0.5] });
    expect([namesIn(variants[0].crossing), variants[0].misses.count]).toEqual([["trip tax"], 0]);
    expectNear(points[0].recallInterval[0], 0.025 ** (1 / 3));
  });

  test("variants are never pooled", async () => {
    const halved = rows.map((row) => ({ ...row, variant: "thin", score: row.score / 2 }));
    const result = await gate([...rows.map((row) => ({ ...row, variant: "rich" })), ...halved]);
    expect(result.highestSafeThreshold).toBeNull();
    expect(result.variants.map(({ highestSafeThreshold }) => highestSafeThreshold)).toEqual([0.6, 0.3]);
  });

  test("a spreadsheet's export gives the clean file's result", async () => {
    const lines = rows.map(({ task, item, score, needed, size }) =>
      [task, item, `${score}`.replace(".", ","), needed ? "Yes" : "No", size].join(";"),
    );
    const saved = fileWith(
      "scores.csv",
      `\uFEFFRouter scores\r\n\r\nTask;Item;Score;Needed;Size\r\n${lines.join("\r\n")}\r\n`,
    );
    expect((await gate(saved)).points).toEqual((await gate(rows)).points);
  });

  test.each([
    [[...rows, rows[0]], /already scored/],
    [rowsOf(["a", "b", 55, true]), /score is 55/],
    [[{ task: "a", item: "b", score: 0.5 }], /no needed/],
  ])("bad rows get a clear error", (bad, message) => expect(gate(bad)).rejects.toThrow(message));
});

test("a trim replay gives the saving by tool, the critical losses, and where the marker costs more", async () => {
  const long = "x".repeat(400);
  const { tools, droppedCritical } = await trim(
    [
      { task: "t", tool: "order", payload: { id: 1, note: long }, scores: { id: 0.9, note: 0.1 }, critical: ["note"] },
      { task: "t", tool: "ping", payload: { a: 1, b: 2 }, scores: { a: 0, b: 1 } },
    ],
    { threshold: 0.35 },
  );
  // {"id":1,"note":"…"} has 18 characters around the note, and {"id":1,"_trimmed":1} has 21.
  expect(tools).toMatchObject([
    { tool: null, charactersBefore: 418 + 13, charactersAfter: 21 + 13 },
    { tool: "order", trimmed: 1, saving: 397 / 418, criticalFields: 1, criticalDropped: 1 },
    { tool: "ping", small: 1, markerCostsMore: 1, saving: 0 },
  ]);
  expect(droppedCritical).toMatchObject([{ tool: "order", path: "note", times: 1 }]);
});
