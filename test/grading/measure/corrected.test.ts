import { expect, test } from "vitest";
import { compare, pairRuns, toText } from "../../../src/index.js";
import { expectNear } from "../../helpers.js";
import { CASES, measureCoverage } from "./simulate-corrections.js";

const rowsOf = (...kinds) => kinds.flatMap(([count, row]) => Array(count).fill(row)).map((row, id) => ({ id, ...row }));
const compareAlone = async (candidate, options = {}) => compare(await pairRuns({ candidate, ...options }));
const handled = (verdict, audit_verdict?, audit_rate = audit_verdict && 0.1) => ({
  verdict,
  decided_by: "first",
  audit_verdict,
  audit_rate,
});
const auditedPasses = [
  [540, handled("pass")],
  [54, handled("pass", "pass")],
  [6, handled("pass", "fail")],
];

function expectScore({ estimate, interval }, expected) {
  for (const [at, value] of [estimate, ...interval].entries()) expectNear(value, expected[at], 1e-8);
}

// The intervals are SciPy's beta quantiles, joined by hand.

test("audits correct the handled rows, and the reference's own rows are known", async () => {
  const result = await compareAlone(
    rowsOf(
      ...auditedPasses,
      [180, handled("fail")],
      [19, handled("fail", "fail")],
      [1, handled("fail", "pass")],
      [100, { verdict: "pass", decided_by: "reference" }],
      [100, { verdict: "fail", decided_by: "reference" }],
      [7, { verdict: null, decided_by: "reference" }],
    ),
  );
  expect(result.corrected).toMatchObject([{ by: "audit", rows: 1000, checked: 80, unchecked: 0, recorded: 0.7 }]);
  expectScore(result.corrected[0], [0.65, 0.5862162265520043, 0.7046070904635352]);
  expect(toText(result).replaceAll("\n", " ")).toMatch(
    /Corrected score, by 80 audits: 65.0% \(95% interval 58.6–70.5%; recorded as 70.0%/,
  );
});

test("rows with audits off, and a verdict that no audit met, could be anything", async () => {
  const { corrected } = await compareAlone(
    rowsOf(...auditedPasses, [200, handled("fail")], [200, handled("pass", undefined, 0)]),
  );
  expect(corrected[0].unchecked).toBe(400);
  expectScore(corrected[0], [0.74, 0.5303017260557457, 0.9434751726597931]);
});

test("a densely labelled category does not speak for a thinly labelled one", async () => {
  const label = (category, truth?) => ({ verdict: "pass", category, truth });
  const rows = rowsOf(
    [760, label("a")],
    [20, label("a", "pass")],
    [20, label("a", "fail")],
    [100, label("b")],
    [90, label("b", "pass")],
    [10, label("b", "fail")],
  );
  const { corrected } = await compareAlone(rows, { randomLabels: true });
  expect(corrected).toMatchObject([{ by: "truth", checked: 140, recorded: 1 }]);
  // SciPy's exact limits for 20 of 40 and for 90 of 100, joined by MOVER at the weights 0.8 and 0.2.
  expectScore(corrected[0], [0.58, 0.44952064637350764, 0.7099864885878283]);
});

// Chances of 0.1 and 0.15 share a stratum. (1000 × 0.9 + 400 × 0.5) / 1400, where the checks unweighted give 0.75.
// Kish's size is 1400² / (100 × 10² + 60 × (20 / 3)²) = 154.7.
test.each([
  ["labels", (category, truth) => ({ verdict: "pass", category, truth }), { randomLabels: true }],
  ["audits", (category, audit) => ({ ...handled("pass", audit, category === "a" ? 0.1 : 0.15), category }), {}],
])("categories whose %s are about as dense are weighted by their sizes", async (_, check, options) => {
  const rows = rowsOf(
    [900, check("a", undefined)],
    [90, check("a", "pass")],
    [10, check("a", "fail")],
    [340, check("b", undefined)],
    [30, check("b", "pass")],
    [30, check("b", "fail")],
  );
  expectScore(
    (await compareAlone(rows, options)).corrected[0],
    [0.7857142857142857, 0.7126312239717643, 0.8475298846792583],
  );
});

// In "a", checked at 0.1, no check met a fail. In "b", at 0.3, a third of the checked fails pass.
test.each([
  ["labels", (category, verdict, truth) => ({ category, verdict, truth }), { randomLabels: true }],
  ["audits", (category, verdict, audit, rate) => ({ ...handled(verdict, audit, rate), category }), {}],
])("%s that are three times as dense do not speak for another category's fails", async (_, check, options) => {
  const rows = rowsOf(
    [620, check("a", "pass", undefined, 0.1)],
    [80, check("a", "pass", "pass", 0.1)],
    [100, check("a", "fail", undefined, 0.1)],
    // A category whose rate changed counts at its lowest.
    [7, check("a", "pass", undefined, 0.3)],
    [3, check("a", "pass", "pass", 0.3)],
    [70, check("b", "fail", undefined, 0.3)],
    [20, check("b", "fail", "fail", 0.3)],
    [10, check("b", "fail", "pass", 0.3)],
  );
  const [score] = (await compareAlone(rows, options)).corrected;
  expect(score.unchecked).toBe(100);
  expectNear(score.estimate, (710 + 100 / 3) / 910, 1e-8);
});

test("the reference's own rows do not dilute a shortfall of audits", async () => {
  const rows = rowsOf(
    [1950, handled("pass")],
    [45, handled("pass", "pass")],
    [5, handled("pass", "fail")],
    [1000, { verdict: "pass", decided_by: "reference" }],
  );
  const [score] = (await compareAlone(rows)).corrected;
  // 50 audits at 0.1 speak for 500 of the 2,000 handled rows.
  expect(score.unchecked).toBe(1500);
  expectNear(score.estimate, (500 * 0.9 + 1500 + 1000) / 3000, 1e-8);
});

test("where far fewer audits were drawn than the rate implies, they speak for only that many rows", async () => {
  const { corrected } = await compareAlone(
    rowsOf(
      [1560, handled("pass")],
      [36, handled("pass", "pass")],
      [4, handled("pass", "fail")],
      [390, handled("fail")],
      [9, handled("fail", "fail")],
      [1, handled("fail", "pass")],
    ),
  );
  // 50 audits at 0.1 speak for 500 of the 2,000 rows: (400 × 0.9 + 100 × 0.1 + 1,200 recorded passes) / 2,000.
  expect(corrected).toMatchObject([{ checked: 50, unchecked: 1500 }]);
  expectScore(corrected[0], [0.785, 0.18435822418283498, 0.9366752456168885]);
});

test("labels that were given a cluster at a time show less", async () => {
  const rows = rowsOf(
    [800, { verdict: "pass" }],
    [100, { verdict: "pass", truth: "pass" }],
    [100, { verdict: "pass", truth: "fail" }],
  );
  const widthOf = async (own) =>
    (await compareAlone(own, { randomLabels: true })).corrected[0].interval.reduce((low, high) => high - low);
  expect(await widthOf(rows.map((row) => ({ ...row, cluster: Math.floor(row.id / 20) })))).toBeGreaterThan(
    3 * (await widthOf(rows)),
  );
});

test("with no checks there is none, and with every row checked it is exact", async () => {
  expect((await compareAlone(rowsOf([5, handled("pass")]))).corrected).toEqual([]);
  const onScale = await compareAlone(rowsOf([5, handled(2, 3)]), { scale: [1, 2, 3] });
  expect(onScale.corrected).toMatchObject([{ recorded: 2, estimate: 3, interval: [3, 3] }]);
});

test.each(Object.keys(CASES))("the interval covers the checker's pass rate: %s", (name) => {
  expect(measureCoverage(name)).toBeGreaterThan(0.935);
});
