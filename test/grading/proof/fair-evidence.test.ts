import { describe, expect, test } from "vitest";
import { choose, compare, pairRuns, register, review, sweep, toText } from "../../../src/index.js";
import { seededRandom } from "../../../src/stats/random.js";
import { expectNear, fileWith, runsOf } from "../../helpers.js";
import { PATTERNS, PROOFS, simulateSamples } from "./simulate-samples.js";

const chooseOn = ({ reference, candidate }, options) => choose({ reference, candidates: [candidate], ...options });
const judge = (criterion, runs, cutoff = 0.9) =>
  review({ ...runs, bar: fileWith("bar.yaml", `cutoffs: ${cutoff}\ncriteria: [${criterion}]`), history: false });

/** The cheap judge passes half. `wrong` of its passes are fails, and `changed` more rows have another answer. */
function rowsAt(probability, rows, { wrong = 0, changed = 0, ...fields } = {}) {
  const own = (verdict, more) => ({ verdict, probability, ...fields, ...more });
  return [
    [rows / 2 - wrong, "pass", own("pass")],
    [wrong, "fail", own("pass")],
    [rows / 2, "fail", own("fail")],
    ...["pass", "fail"].map((verdict) => [changed / 2, verdict, own(verdict, { answer: "other" })]),
  ];
}

describe("a part that is compared less often", () => {
  // 80% of all rows are comparable and 60% of the hard ones, so the share is 0.75.
  const uneven = (wrong) =>
    runsOf(
      ...[0.99, 0.9].flatMap((probability, at) => [
        ...rowsAt(probability, 500, { category: "easy" }),
        ...rowsAt(probability, 300, { category: "hard", changed: 200, wrong: wrong[at] }),
      ]),
    );

  // SciPy: of 1,600 rows, a limit of 1% allows 9 errors at a risk of 5%, and 0.75% allows 6.
  test.each([
    [[6, 0], 0.9],
    [[6, 1], 0.99],
    [[7, 0], null],
  ])("lowers the budget of choose: %j errors give the cutoff %s", async (wrong, cutoff) => {
    expect((await chooseOn(uneven(wrong), { maxFlipped: 0.01 })).graders[0].cutoff).toBe(cutoff);
  });

  // SciPy: the one-sided 95% bounds of 5 in 1,600.
  test("widens the bound that can pass a bar, and not the other", async () => {
    const { evidence } = (await judge("{ maxFlipped: 0.01, confidence: 0.95 }", uneven([5, 0]))).criteria[0].checks[0];
    expectNear(evidence.bounds[0], 0.001232125536348116);
    expectNear(evidence.bounds[1], 0.006559331974379757 / 0.75);
    expect(evidence.shortfall).toMatchObject({ category: "hard", rows: 1000, comparable: 600 });
  });

  test("stops every proof where it is never compared, and is named", async () => {
    const runs = runsOf(...rowsAt(0.99, 0, { changed: 1000 }), ...rowsAt(0.8, 1000));
    const chosen = await chooseOn(runs, { maxFlipped: 0.02 });
    expect(chosen.graders[0].obstacle).toMatchObject({
      reason: "unfairSample",
      shortfall: { probabilities: [0.99, 0.99] },
    });
    expect(toText(chosen)).toMatch(/no fair sample: .*0\.99/);
    expect(sweep(await pairRuns(runs), { target: 0.95 }).certified[0]).toMatchObject({
      cutoff: null,
      withheld: "unfairSample",
    });
    expect((await judge("{ maxFlipped: 0.02, confidence: 0.95 }", runs, 0.8)).outcome).toBe("inconclusive");
  });

  test("is untested where it is a category with under half of the usual share", async () => {
    const runs = runsOf(...rowsAt(0.9, 1000, { category: "a" }), ...rowsAt(0.9, 10, { category: "b", changed: 490 }));
    expect((await chooseOn(runs, { maxFlipped: 0.01 })).choice.cutoffs).toEqual({ "*": 0.9, b: "never" });
    expect(sweep(await pairRuns(runs), { target: 0.99 }).certified[0]).toMatchObject({ cutoff: 0.9, untested: ["b"] });
    expect((await judge("{ maxFlipped: 0.01, confidence: 0.95 }", runs)).outcome).toBe("inconclusive");
  });
});

describe("a gap that no single split shows", () => {
  const obstacleOf = async (runs) => (await chooseOn(runs, { maxFlipped: 0.02 })).graders[0].obstacle;

  test("is found where one category has only its fails checked, and another only its passes", async () => {
    const row = (category, verdict, more) => [1000, verdict, { verdict, category, probability: 0.9, ...more }];
    const unchecked = { answer: "other" };
    const runs = runsOf(row("a", "pass", unchecked), row("a", "fail"), row("b", "pass"), row("b", "fail", unchecked));
    expect(await obstacleOf(runs)).toMatchObject({
      reason: "unfairSample",
      shortfall: { category: "a", verdict: "pass", rows: 1000, comparable: 0 },
    });
  });

  test("is found where the surest 4% of the rows were never checked", async () => {
    const steps = Array.from({ length: 100 }, (_, step) => [1 - step / 200, step < 4]);
    const runs = runsOf(
      ...steps.flatMap(([at, isHole]) => (isHole ? rowsAt(at, 0, { changed: 100 }) : rowsAt(at, 100))),
    );
    expect(await obstacleOf(runs)).toMatchObject({ reason: "unfairSample", shortfall: { comparable: 0 } });
  });

  test("is found where only the trusted judge's run has categories, and it checked only fails", async () => {
    const { candidate } = runsOf(...rowsAt(0.9, 4000));
    const checked = candidate.filter(({ verdict }, at) => verdict === "fail" || at % 50 === 0);
    const reference = checked.map(({ id, verdict, answer }) => ({ id, verdict, answer, category: "a" }));
    expect(await obstacleOf({ reference, candidate })).toMatchObject({
      shortfall: { verdict: "pass", comparable: 40 },
    });
  });
});

describe("rows that cannot flip", () => {
  // SciPy: the one-sided 95% upper bound of 30 in 1,000.
  test("do not dilute the bound on a log that is read alone", async () => {
    const candidate = Array.from({ length: 6000 }, (_, id) => {
      const verdict = id % 2 ? "pass" : "fail";
      if (id >= 1000) return { id, verdict, decided_by: "reference" };
      const audit_verdict = id < 60 ? "fail" : verdict;
      return { id, verdict, probability: 0.99, decided_by: "first", audit_verdict, audit_rate: 1 };
    });
    const { outcome, criteria } = await judge("{ maxFlipped: 0.01, confidence: 0.95 }", { candidate });
    expect(outcome).toBe("inconclusive");
    expectNear(criteria[0].checks[0].evidence.bounds[1], 0.040472237280866234);
  });

  // SciPy: at 1%, 1,000 rows allow 4 errors, and 2,000 would allow 12.
  test("are no evidence where they come from an outage", async () => {
    const asRun = { decided_by: "first" };
    const runs = runsOf(
      ...rowsAt(0.99, 500, { ...asRun, wrong: 4 }),
      ...rowsAt(0.9, 500, { ...asRun, wrong: 5 }),
      ...rowsAt(null, 1000, { decided_by: "reference" }),
    );
    expect((await chooseOn(runs, { maxFlipped: 0.01 })).graders[0]).toMatchObject({ cutoff: 0.99, tested: 1000 });
  });

  test("count in an untested category only as often as the tested rows are comparable", async () => {
    const runs = runsOf(...rowsAt(0.9, 400, { category: "a", changed: 1600 }), ...rowsAt(null, 800, { category: "b" }));
    expect((await chooseOn(runs, { maxFlipped: 0.02 })).graders[0].tested).toBe(400 + 800 / 5);
  });
});

describe("empty agreement", () => {
  test("proves nothing where no score reaches the pass mark", async () => {
    const runs = runsOf([1000, 3, { verdict: 3, probability: 0.9 }]);
    const { choice, graders } = await chooseOn(runs, { maxFlipped: 0.01, passAt: 7 });
    expect([choice, graders[0].obstacle.reason]).toEqual([null, "oneVerdict"]);
    expect(sweep(await pairRuns({ ...runs, passAt: 7 }), { target: 0.99 }).certified[0].withheld).toBe("oneVerdict");
  });

  test("is refused where one column is given as both judges", async () => {
    const file = fileWith("run.jsonl", runsOf(...rowsAt(0.9, 1000)).candidate);
    await expect(choose({ reference: file, candidates: [file], maxFlipped: 0.01 })).rejects.toThrow(
      "a column always agrees with itself",
    );
  });
});

test("a band that is never compared is named at any cutoff, however many probabilities there are", async () => {
  const rows = Array.from({ length: 4000 }, (_, id) => ({ id, verdict: id % 2 > 0, probability: (6000 + id) / 1e4 }));
  const reference = rows.filter(({ probability }) => probability < 0.9 || probability >= 0.94);
  const pairing = await pairRuns({ reference: reference.map(({ id, verdict }) => ({ id, verdict })), candidate: rows });
  const findGap = ({ warnings }) => warnings.find((warning) => warning.includes("no fair sample"));
  const gap = findGap(compare(pairing));
  expect(gap).toMatch(/none of the \d+ answers .*0\.9[0-3]/);
  expect(findGap(compare(pairing, { cutoff: 0.9 }))).toBe(gap);
  expect(findGap(sweep(pairing, { cutoff: 0.9, cutoffs: [0.8, 0.9, 0.97] }))).toBe(gap);
});

test("a run that was saved again is no second judge", async () => {
  const { candidate } = runsOf(...[0.9, 0.8, 0.7].flatMap((probability) => rowsAt(probability, 400)));
  const [reference, copy] = [candidate, candidate.toReversed()].map((rows) => fileWith("run.jsonl", rows));
  await expect(choose({ reference, candidates: [copy], maxFlipped: 0.01 })).rejects.toThrow("they are one run");
});

test("a pass names a category that was never compared, and does not advise switching", async () => {
  const runs = runsOf(...rowsAt(0.9, 960, { category: "easy" }), ...rowsAt(0.9, 0, { category: "hard", changed: 40 }));
  const bar = fileWith("bar.yaml", "cutoffs: 0.9\ncriteria: [{ maxFlipped: 0.02 }]");
  await register(bar);
  const text = toText(await review({ ...runs, bar, history: false })).replaceAll("\n", " ");
  expect(text).toMatch(/Next: before you switch, .* answers in hard can be compared/);
  expect(text).toContain("no fair sample: none of the 40 answers in hard");
});

describe("clusters", () => {
  test("never give a looser cutoff than the same rows with none named", async () => {
    const random = seededRandom(3);
    let chosen = 0;
    for (let trial = 0; trial < 20; trial += 1) {
      const kinds = Array.from({ length: 10 }, (_, step) =>
        rowsAt(1 - step / 20, 60, { wrong: Math.floor(random() * step * 1.5) }),
      );
      const runs = runsOf(...kinds.flat());
      const candidate = runs.candidate.map((row, at) => ({ ...row, cluster: (at + trial) % 300 }));
      const cutoffsOf = async (own) => [
        (await chooseOn(own, { maxFlipped: 0.03 })).graders[0].cutoff ?? 2,
        sweep(await pairRuns(own), { target: 0.95 }).certified[0].cutoff ?? 2,
      ];
      const [plain, clustered] = [await cutoffsOf(runs), await cutoffsOf({ ...runs, candidate })];
      for (const [at, cutoff] of clustered.entries()) expect(cutoff).toBeGreaterThanOrEqual(plain[at]);
      chosen += Number(clustered[0] <= 1);
    }
    expect(chosen).toBeGreaterThan(10);
  });

  // SciPy, by the formulas of docs/reference/method.md, with one more cluster of 40 errors for the lower bound.
  test("add a wholly bad one to the bound that can pass a bar", async () => {
    const runs = runsOf(...Array.from({ length: 25 }, (_, cluster) => rowsAt(0.9, 40, { cluster, wrong: 4 })).flat());
    const { bounds } = (await judge("{ minAgreement: 0.85, confidence: 0.95 }", runs)).criteria[0].checks[0].evidence;
    expectNear(bounds[0], 0.7916150742456995, 1e-6);
    expectNear(bounds[1], 0.9152152323315307, 1e-6);
  });
});

describe("in simulation", () => {
  const TRIALS = 50;
  // SciPy: a proof that is false 5% of the time is so in over 7 of 50 runs with a chance of 0.3%.
  const MOST_BROKEN = 7 / TRIALS;

  test.each(Object.keys(PATTERNS))("every proof keeps its risk where the compared rows are: %s", (pattern) => {
    const outcomes = simulateSamples(pattern, TRIALS);
    for (const proof of Object.keys(PROOFS)) expect(outcomes[proof].broken, proof).toBeLessThanOrEqual(MOST_BROKEN);
    if (pattern === "at random") expect(outcomes.maxFlipped.coverage).toBeCloseTo(outcomes.unaware.coverage, 2);
    // The simulation could have shown a fault.
    if (["both ends", "a hard category, 2%"].includes(pattern)) expect(outcomes.unaware.broken).toBeGreaterThan(0.9);
  });
});
