import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compare, pairRuns, register, review, sweep, toText } from "../../../src/index.js";
import { expectNear, fileWith, runsOf } from "../../helpers.js";

const judge = (criteria, runs, rest = "cutoffs: 0.9") =>
  review({ ...runs, bar: fileWith("bar.yaml", `criteria: [${criteria}]\n${rest}`), history: false });

/** 1,000 comparable rows, of which a cutoff of 0.9 handles 500. The escalated ones are all wrong, and flip nothing. */
function runsWith(lenient, strict) {
  return runsOf(
    [500 - lenient - strict, "pass", { verdict: "pass", probability: 0.95 }],
    [lenient, "fail", { verdict: "pass", probability: 0.95 }],
    [strict, "pass", { verdict: "fail", probability: 0.95 }],
    [500, "fail", { verdict: "pass", probability: 0.6 }],
  );
}

const handled = { verdict: "pass", decided_by: "first", probability: 0.95 };
/** A coverage of 0.8, with 2 of 100 audits lenient. */
const log = runsOf(
  [700, null, handled],
  [98, null, { ...handled, audit_verdict: "pass", audit_rate: 0.125 }],
  [2, null, { ...handled, audit_verdict: "fail", audit_rate: 0.125 }],
  [200, null, { verdict: "pass", decided_by: "reference", first_verdict: "pass", probability: 0.6 }],
).candidate;

describe("flipped and shift", () => {
  test("are shares of all comparable rows, at every cutoff", async () => {
    const { points } = sweep(await pairRuns(runsWith(3, 5)));
    expect(points.map(({ cutoff, flipped, shift }) => [cutoff, flipped, shift])).toEqual([
      [0.6, 0.508, 0.498],
      [0.95, 0.008, -0.002],
    ]);
  });

  test("in a log are the audits' rates times the coverage, and unknown where agreement is", async () => {
    const pairing = await pairRuns({ candidate: log });
    expect(compare(pairing).overall).toMatchObject({ flipped: 0.016, shift: 0.016 });
    expect(compare(pairing, { cutoff: 0.5 }).overall).toMatchObject({ flipped: null, shift: null });
  });
});

// SciPy's one-sided 95% bounds, of 1,000: 0 is under 0.0030, 3 is under 0.0078, 8 is 0.0040 to 0.0144, and 30 is 0.0217 to 0.0405.
test.each([
  ["maxFlipped: 0.008", [3, 5], "pass"],
  ["maxFlipped: 0.0079", [3, 5], "fail"],
  ["maxFlipped: 0.0144, confidence: 0.95", [3, 5], "pass"],
  ["maxFlipped: 0.0143, confidence: 0.95", [3, 5], "inconclusive"],
  ["maxFlipped: 0.0039, confidence: 0.95", [3, 5], "fail"],
  ["maxShift: 0.002", [3, 5], "pass"],
  ["maxShift: 0.0019", [3, 5], "fail"],
  ["maxShift: 0.0078, confidence: 0.95", [3, 3], "pass"],
  ["maxShift: 0.0077, confidence: 0.95", [0, 3], "inconclusive"],
  ["maxShift: 0.018, confidence: 0.95", [0, 30], "fail"],
  ["maxShift: 0.01, confidence: 0.95", [30, 30], "inconclusive"],
])("{ %s } with %j flips is a %s", async (criterion, [lenient, strict], outcome) => {
  expect((await judge(`{ ${criterion} }`, runsWith(lenient, strict))).outcome).toBe(outcome);
});

test("a log's bound is its audits' bound times the coverage", async () => {
  const { criteria } = await judge("{ maxFlipped: 0.05, confidence: 0.95 }", { candidate: log });
  expectNear(criteria[0].checks[0].evidence.bounds[1], 0.04929536031683256, 1e-8);
});

test("flips that come a cluster at a time show less", async () => {
  const { reference, candidate } = runsWith(3, 0);
  const runs = { reference, candidate: candidate.map((row, at) => ({ ...row, cluster: Math.floor(at / 10) })) };
  expect((await judge("{ maxFlipped: 0.01, confidence: 0.95 }", runs)).outcome).toBe("inconclusive");
});

describe("an inconclusive review", () => {
  // SciPy: the smallest numbers of rows at which the bound, at the same rate, reaches the bar.
  test.each([
    ["maxFlipped: 0.01", runsWith(3, 5), 5903, "about 6,000 more answers"],
    ["minAgreement: 0.97", runsOf([196, "pass", handled], [4, "fail", handled]), 629, "about 630 more answers"],
    ["maxShift: 0.01", runsWith(30, 30), null, "even where they cancel"],
    ["maxFlipped: 0.008", runsWith(3, 5), null, "too close to the limit"],
  ])("on { %s } says how many rows would settle it", async (criterion, runs, moreRows, words) => {
    const result = await judge(`{ ${criterion}, confidence: 0.95 }`, runs);
    expect(result).toMatchObject({ outcome: "inconclusive", moreRows });
    expect(toText(result).replaceAll("\n", " ")).toContain(words);
  });

  test("counts the rows to grade, of which only some are compared in the slice", async () => {
    const inA = { ...handled, category: "a" };
    const runs = runsOf(
      [196, "pass", inA],
      [4, "fail", inA],
      [200, "pass", { ...inA, probability: 0.6 }],
      [400, "pass", { ...handled, category: "b" }],
    );
    const { criteria, moreRows } = await judge("{ in: a, minAgreement: 0.97, confidence: 0.95 }", runs);
    expect([criteria[0].checks[0].moreRows, moreRows]).toEqual([2 * 629, 4 * 629]);
  });
});

test("a limit of 1, and a shift on a scale, are refused", async () => {
  await expect(judge("{ maxFlipped: 1 }", runsWith(0, 0))).rejects.toThrow("0.01 for 1%");
  const scored = runsOf([5, 1, { verdict: 2, probability: 0.95 }]);
  await expect(judge("{ maxShift: 0.01 }", scored, "scale: [1, 2, 3]")).rejects.toThrow("not pass or fail");
});

test.each([
  ["{ maxFlipped: 0.02, confidence: 0.95 }", "loosened"],
  ["{ maxFlipped: 0.005, confidence: 0.95 }", "tightened"],
  ["{ maxFlipped: 0.01 }", "loosened"],
])("an amendment to %s is %s", async (criterion, direction) => {
  const bar = fileWith("bar.yaml", "criteria: [{ maxFlipped: 0.01, confidence: 0.95 }]");
  await register(bar);
  writeFileSync(bar, `criteria: [${criterion}]`);
  expect((await register(bar, { reason: "why" })).bar.amendments[0].direction).toBe(direction);
});
