import { join } from "node:path";
import { expect, test } from "vitest";
import { choose, compare, pairRuns, sweep, toTable, traces } from "../../src/index.js";
import { folderWith, recut, runsOf } from "../helpers.js";

const RUNS = runsOf(
  [600, "fail", { verdict: "pass", probability: 0.9 }],
  [368, "pass", { verdict: "fail", probability: 0.7 }],
  [3032, "pass", { verdict: "pass", probability: 0.99 }],
);
const listRows = (result) => toTable(result, "disagreements").objects();

test("a result becomes a flat Arquero table", async () => {
  const result = compare(
    await pairRuns(
      runsOf([3, "pass", { verdict: "pass", category: "a" }], [1, "fail", { verdict: "pass", category: "b" }]),
    ),
  );
  expect(toTable(result).array("agreement")).toEqual([0.75, 1, 0]);
  expect(toTable(result).columnNames()).toEqual(expect.arrayContaining(["agreementIntervalLow", "scoresGained"]));
  expect(listRows(JSON.parse(JSON.stringify(result)))).toMatchObject([{ id: "q3" }]);
});

test("the table holds every disagreeing row at the cutoff, with its answer, where the JSON holds 500", async () => {
  const pairing = await pairRuns({ ...RUNS, answers: true });
  const result = compare(pairing);
  const rows = listRows(result);
  expect([result.disagreements.length, new Set(rows.map(({ id }) => id)).size]).toEqual([500, 968]);
  expect(rows.filter(({ answer }) => answer !== "a")).toEqual([]);
  expect(listRows(sweep(pairing, { cutoff: 0.8 }))).toHaveLength(600);
  const chosen = await choose({ reference: RUNS.reference, candidates: [RUNS.candidate], maxFlipped: 0.4 });
  expect(listRows(chosen)).toHaveLength(968);
});

test("a table that cannot be whole is refused", async () => {
  const folder = folderWith({ "a.jsonl": RUNS.reference, "b.jsonl": RUNS.candidate });
  const printed = JSON.parse(recut("compare a.jsonl b.jsonl --json", folder).stdout);
  expect(printed).not.toHaveProperty("forViews");
  expect(() => listRows(printed)).toThrow("only 500 of the 968");
  expect(toTable(printed).numRows()).toBe(1);

  recut("tally a.jsonl b.jsonl --out t.csv", folder);
  const counted = compare(await pairRuns({ tally: join(folder, "t.csv") }));
  expect(() => listRows(counted)).toThrow("A tally holds no ids");
});

test("a session's turns are all in their table, however many the chart shows", async () => {
  const messages = Array.from({ length: 402 }, (_, at) => ({ role: at % 2 ? "assistant" : "user", content: `m${at}` }));
  const audit = await traces([[{ messages }]]);
  expect(toTable(audit, "byTurn").numRows()).toBe(201);
});
