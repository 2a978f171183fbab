import { expect, test } from "vitest";
import { choose, compare, pairRuns, review, sweep, toText } from "../../../src/index.js";
import { expectNear, fileWith, runsOf } from "../../helpers.js";

const at = (verdict, probability, more) => ({ verdict, probability, ...more });
const barWith = (criterion, cutoff = 0.99) => fileWith("bar.yaml", `cutoffs: ${cutoff}\ncriteria: [${criterion}]`);

/** 200 of 2,000 answers fail. The cheap judge passes 4 of them at 0.99, and 6 more at 0.9. */
const RUNS = runsOf(
  [1000, "pass", at("pass", 0.99)],
  [4, "fail", at("pass", 0.99)],
  [800, "pass", at("pass", 0.9)],
  [6, "fail", at("pass", 0.9)],
  [190, "fail", at("fail", 0.9)],
);
const chooseUnder = (limits) => choose({ reference: RUNS.reference, candidates: [RUNS.candidate], ...limits });

// SciPy: at a risk of 5%, 1% of 2,000 allows 12 errors, and 5% of 200 allows 4.
test("a limit on missed failures binds where one on all verdicts does not", async () => {
  expect((await chooseUnder({ maxFlipped: 0.01 })).choice).toMatchObject({ cutoff: 0.9, missed: 0.05 });
  const both = await chooseUnder({ maxFlipped: 0.01, maxMissed: 0.05 });
  expect(both.choice).toMatchObject({ cutoff: 0.99, missed: 0.02 });
  expect(toText(both)).toContain("on average");
});

// SciPy: the one-sided 95% bounds of 4 in 200.
test("a bar bounds them among the trusted judge's fails", async () => {
  const { criteria } = await review({ ...RUNS, bar: barWith("{ maxMissed: 0.05, confidence: 0.95 }"), history: false });
  const [{ value, outcome, evidence }] = criteria[0].checks;
  expect([value, outcome]).toEqual([0.02, "pass"]);
  expectNear(evidence.bounds[0], 0.006859719101091237);
  expectNear(evidence.bounds[1], 0.045180414994718726);
});

// SciPy's bounds at 2.5% on 4 and on 2 of 100, carried to 200 handled rows and 102 recorded fails.
test("in a log, the audits speak for the handled rows", async () => {
  const handled = (verdict, audit) =>
    at(verdict, 0.99, { decided_by: "first", ...(audit && { audit_verdict: audit, audit_rate: 0.5 }) });
  const { candidate } = runsOf(
    [94, null, handled("pass", "pass")],
    [4, null, handled("pass", "fail")],
    [2, null, handled("fail", "pass")],
    [100, null, handled("pass")],
    [100, null, at("fail", 0.6, { decided_by: "reference", first_verdict: "fail" })],
  );
  const { criteria } = await review({
    candidate,
    bar: barWith("{ maxMissed: 0.2, confidence: 0.95 }"),
    history: false,
  });
  const { bounds } = criteria[0].checks[0].evidence;
  expectNear(bounds[0], 0.018062149726011636);
  expectNear(bounds[1], 0.16563366094308177);
});

test("every opening says how many failures pass, and which way the errors lean", async () => {
  const pairing = await pairRuns(RUNS);
  const results = [
    compare(pairing, { cutoff: 0.9 }),
    sweep(pairing, { target: 0.98 }),
    await chooseUnder({ maxFlipped: 0.01 }),
    await review({ ...RUNS, bar: barWith("{ minAgreement: 0.9 }", 0.9), history: false }),
  ];
  for (const result of results)
    expect(toText(result).replace(/\s+/g, " ")).toMatch(/10 of the trusted judge's 200 failures.*lean towards passing/);
});

test("a scale has no failures to miss", async () => {
  const { reference, candidate } = runsOf([50, 3, at(3, 0.9)], [50, 4, at(4, 0.9)]);
  const options = { reference, candidates: [candidate], scale: [1, 2, 3, 4, 5], maxMissed: 0.1 };
  await expect(choose(options)).rejects.toThrow("not pass or fail");
});
