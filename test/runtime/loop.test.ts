import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { noul } from "@typesafe-ai/sdk";
import { describe, expect, test } from "vitest";
import {
  compare,
  pairRuns,
  register,
  registeredCutoffs,
  requests,
  review,
  sweep,
  toText,
  watch,
} from "../../src/index.js";
import { jevGrader, twoStageGrader } from "../../src/runtime/index.js";
import { expectNear, fileWith, folderWith, recut } from "../helpers.js";
import { answering, jevServer } from "./jev-server.js";

/** Ten items at each of 0.60, 0.62 … 0.98, which the first pass passes. Up to 0.88, one of each ten should fail. */
const items = Array.from({ length: 200 }, (_, at) => ({ id: `q${at}`, answer: `answer ${at}`, at }));
const probabilityOf = (at) => (60 + 2 * Math.floor(at / 10)) / 100;
const reference = {
  name: "dear",
  grade: ({ at }) => ({ verdict: at < 150 && at % 10 === 0 ? "fail" : "pass", cost: 0.01 }),
};
const local = { name: "cheap", grade: ({ at }) => ({ passProbability: probabilityOf(at) }) };

async function logOf(options, some = items) {
  const rows = [];
  for await (const row of twoStageGrader({ reference, seed: 1, ...options }).gradeAll(some)) rows.push(row);
  return rows;
}

test("a cutoff chosen from one log gives, in the next, the coverage and cost that the sweep predicted", async () => {
  const { client } = await jevServer(answering((at) => ({ type: "noul", noul: probabilityOf(Number(at)) })));
  const first = jevGrader(client, {
    model: "jev-1.13.0",
    state: ({ at }) => `${at}`,
    question: noul("Right?"),
    inputPrice: 0.1,
  });
  const folder = folderWith({ "alone.jsonl": await logOf({}), "trial.jsonl": await logOf({ first, cutoff: 1 }) });
  const [alone, trial] = ["alone.jsonl", "trial.jsonl"].map((name) => join(folder, name));

  const { points } = sweep(await pairRuns({ reference: alone, candidate: trial }));
  const predicted = points.filter(({ agreement }) => agreement === 1).sort((a, b) => a.cutoff - b.cutoff)[0];
  expect(predicted).toMatchObject({ cutoff: 0.9, handled: 50, coverage: 0.25 });
  // 200 first passes of 1,000 tokens at $0.10 a million, and 150 references at a cent.
  expectNear(predicted.cost.twoStage, 0.02 + 1.5);

  const shipped = fileWith("shipped.jsonl", await logOf({ first, cutoff: predicted.cutoff }));
  const { overall } = JSON.parse(recut(["compare", alone, shipped, "--json"]).stdout);
  expect(overall).toMatchObject({ coverage: 0.25, agreement: 1, cost: { twoStageBasis: "billed" } });
  expectNear(overall.cost.twoStage, 1.52);
  expectNear(overall.cost.allReference, 2);
  expect(await requests(trial, shipped)).toMatchObject({ identical: 200, different: 0, hasItemHashes: false });
});

describe("a live log alone", () => {
  const resultOf = async (rows) => compare(await pairRuns({ candidate: rows }));

  test("estimates agreement from its audits, and a review sees the drift", async () => {
    const rows = await logOf({ first: local, cutoff: 0.8, audit: 1 });
    expect((await resultOf(rows)).overall).toMatchObject({ handled: 100, compared: 100, lenient: 5, agreement: 0.95 });
    const bar = fileWith("bar.yaml", "cutoffs: 0.8\ncriteria:\n  - minAgreement: 0.99\n");
    expect((await review({ bar, candidate: rows })).outcome).toBe("fail");
  });

  test("prices its handled rows by their audits, not by the dearer escalated rows, or else warns", async () => {
    const uneven = { ...reference, grade: ({ at }) => ({ verdict: "pass", cost: at < 100 ? 0.03 : 0.01 }) };
    const resultAt = async (audit) =>
      compare(await pairRuns({ candidate: await logOf({ first: local, reference: uneven, cutoff: 0.8, audit }) }), {
        prices: { first: 0 },
      });
    const [audited, blind] = [await resultAt(0.2), await resultAt(0.03)];
    expectNear(audited.overall.cost.allReference, 100 * 0.03 + 100 * 0.01);
    expect([audited, blind].map(({ warnings }) => /handled rows.*overstated/.test(warnings.join()))).toEqual([
      false,
      true,
    ]);
  });

  test("that was resumed under a fresh seed is one run of one instrument, as if it had no seeds", async () => {
    const options = { first: local, cutoff: 0.8, audit: 0.5, seed: undefined };
    const rows = [...(await logOf(options, items.slice(0, 150))), ...(await logOf(options, items.slice(150)))];
    const bare = rows.map(({ audit_seed, ...row }) => row);
    expect(new Set(rows.map((row) => row.audit_seed)).size).toBe(2);
    const figuresOf = async (log) => {
      const { overall, warnings } = await resultOf(log);
      return { overall, warnings, watched: (await watch([log], { target: 0.9 })).outcome };
    };
    expect(await figuresOf(rows)).toEqual(await figuresOf(bare));
  });

  test("takes no price from a failed audit", async () => {
    const rows = await logOf({ first: local, cutoff: 0.8 });
    const failed = rows.map((row) => (row.id === "q150" ? { ...row, audit_rate: 0.01, reference_cost: 50 } : row));
    expectNear(compare(await pairRuns({ candidate: failed }), { prices: { first: 0 } }).overall.cost.allReference, 2);
  });

  test("gives no agreement where audits were off for a stretch", async () => {
    const before = await logOf({ first: local, cutoff: 0.8 }, items.slice(0, 150));
    const after = await logOf({ first: local, cutoff: 0.8, audit: 1 }, items.slice(150));
    const { overall, warnings } = await resultOf([...before, ...after]);
    expect([overall.handled, overall.agreement]).toEqual([100, null]);
    expect(warnings.join()).toMatch(/audit/i);
  });

  test("says so where audits failed, since those may be the hard rows", async () => {
    const flaky = {
      ...reference,
      grade: (item) => (item.at >= 150 ? Promise.reject({ status: 503 }) : reference.grade(item)),
    };
    const rows = await logOf({ first: local, reference: flaky, cutoff: 0.8, audit: 1 }, items.slice(100));
    const { overall, warnings } = await resultOf(rows);
    expect(overall.compared).toBe(50);
    expect(warnings.join()).toMatch(/50 of .*100.*audit/i);
  });
});

test("a grader takes its cutoffs from a registered bar, and from no other", async () => {
  const bar = fileWith(
    "bar.yaml",
    "groups: { tricks: [a, b] }\ncutoffs: { tricks: 0.9, b: 0.8, '*': 0.95 }\ncriteria:\n  - minAgreement: 0.99\n",
  );
  await expect(registeredCutoffs(bar)).rejects.toThrow(/regist/);
  await register(bar);
  const { instrument } = twoStageGrader({ first: local, reference, cutoff: await registeredCutoffs(bar) });
  expect(instrument).toBe("cheap+dear@*=0.95,a=0.9,b=0.8");
  writeFileSync(bar, readFileSync(bar, "utf8").replace("0.95", "0.5"));
  await expect(registeredCutoffs(bar)).rejects.toThrow(/regist|lock/);
});

describe("requests", () => {
  // The SHA-256 of "abc", from FIPS 180-2.
  const abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

  test("finds the first differing byte, takes a hash for a body, and counts the unmatched", async () => {
    const a = [
      { id: 1, request: "abc" },
      { id: 2, request: "é 1" },
      { id: 3, request: "x" },
    ];
    const b = [
      { id: 2, request: "é 2" },
      { id: 1, request_hash: abc },
      { id: 4, request: "x" },
    ];
    expect(await requests(a, b)).toMatchObject({
      identical: 1,
      onlyA: 1,
      onlyB: 1,
      differences: [{ id: "2", offset: 3, byteA: 0x31, byteB: 0x32, aroundA: null }],
    });
    const folder = folderWith({ "a.jsonl": a, "b.jsonl": b });
    expect(["a.jsonl", "b.jsonl"].map((other) => recut(`requests a.jsonl ${other}`, folder).status)).toEqual([0, 1]);
  });

  test("refuses two bodies under one id", async () => {
    const rows = [
      { id: 1, request: "a" },
      { id: 1, request: "b" },
    ];
    await expect(requests(rows, rows)).rejects.toThrow(/different requests for the id "1"/);
  });
});

test("a certificate does not speak for a category that the first pass never saw", async () => {
  const sorted = items.map((item) => ({ ...item, category: item.at < 150 ? "tricks" : "recall" }));
  const candidate = await logOf({ first: local, cutoff: { recall: 0.9 } }, sorted);
  const result = sweep(await pairRuns({ reference: await logOf({}, sorted), candidate }), { target: 0.9 });
  expect(result.certified[0]).toMatchObject({ cutoff: 0.9, rows: 50, untested: ["tricks"] });
  expect(toText(result)).toMatch(/not\s+tested\s+in\s+tricks/);
});
