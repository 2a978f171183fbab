import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compare, pairRuns, review, stability, sweep, toText } from "../../../src/index.js";
import { expectNear, fileWith, folderWith, recut, runsOf } from "../../helpers.js";
import { SIMULATIONS } from "../../stats/simulate-clusters.js";

/** Runs from each cluster's `[rows, lenient, strict]`. The reference is always right. */
function clustered(clusters, prefix = "") {
  const kinds = clusters.flatMap(([rows, lenient, strict], index) => {
    const own = (verdict, truth) => ({ verdict, truth, probability: 1, cluster: prefix + index });
    return [
      [lenient, "fail", own("pass", "fail")],
      [strict, "pass", own("fail", "pass")],
      [rows - lenient - strict, "pass", own("pass", "pass")],
    ];
  });
  return runsOf(...kinds);
}
const times = (count, cluster) => Array.from({ length: count }, () => cluster);
// biome-ignore format: one line
const UNEVEN = [[40,9,0],[25,0,1],[60,14,2],[10,0,0],[30,1,1],[45,0,3],[20,6,0],[35,2,0],[15,0,0],[50,8,1],[1,1,0],[1,0,0]];

// statsmodels 0.15: OLS on a constant, cov_type "cluster", use_t. SciPy 1.18: beta.ppf at Korn and Graubard's size.
test("figures on uneven clusters match statsmodels", async () => {
  const { overall, scores, truth } = compare(await pairRuns(clustered(UNEVEN)));
  expect(overall.clusters).toBe(12);
  // The t test gives 0.0317. The score test is the larger: z = 33 / √325, and SciPy's 2 × norm.sf(z).
  for (const test of [overall, scores]) expectNear(test.pValue, 0.06717361609293518, 1e-5);
  expectNear(truth.first.againstReference.pValue, 0.024257736615467675, 1e-5); // z = 49 / √473
  expectNear(scores.interval[0], 0.010455373051567907);
  expectNear(scores.interval[1], 0.18833980767132366);
  // The lower end is the cap, 0.025 ^ (Σm² / (Σm)²), which is under Korn and Graubard's 0.760.
  expectNear(overall.agreementInterval[0], 0.6428570654860887);
  expectNear(overall.agreementInterval[1], 0.9193829766540109);
});

test("every interval of a share takes the effective size", async () => {
  const runs = clustered([...times(6, [10, 5, 0]), ...times(6, [10, 0, 2]), ...times(28, [10, 1, 0])]);
  const { overall, truth, calibration } = compare(await pairRuns(runs));
  const agreeing = runs.candidate.map((row) => ({ ...row, verdict: row.verdict === row.truth, truth: null }));
  const [run] = (await stability([agreeing, [...agreeing]])).runs;
  for (const [low, high] of [
    overall.agreementInterval,
    truth.first.interval,
    calibration[0].bins[0].interval,
    run.interval,
  ]) {
    expectNear(low, 0.774072869922135);
    expectNear(high, 0.8685647160111567);
  }
});

test("clusters of one row change nothing, and one cluster shows nothing", async () => {
  const alone = clustered([...times(90, [1, 0, 0]), ...times(10, [1, 1, 0])]);
  const figures = async (runs) => compare(await pairRuns(runs)).overall;
  expect(await figures(alone)).toEqual(await figures({ ...alone, fields: { cluster: "" } }));
  expect(await figures(clustered([[100, 10, 0]]))).toMatchObject({ agreementInterval: [0, 1], pValue: 1 });
});

test.each(Object.keys(SIMULATIONS))("%s in about one run in twenty at most", (name) => {
  expect(SIMULATIONS[name]()).toBeLessThan(0.06);
});

test("errors in one huge cluster certify nothing, and the report says why so few rows were drawn", async () => {
  const result = sweep(await pairRuns(clustered([[300, 150, 0], ...times(300, [1, 0, 0])])), { target: 0.95 });
  expect(result.certified[0]).toMatchObject({
    cutoff: null,
    moreRows: null,
    drawnFrom: { rows: 600, largestCluster: 300 },
  });
  expect(toText(result).replaceAll("\n", " ")).toContain("the largest cluster, of 300 rows");
});

test("clusters with no disagreement do not pin the score down", async () => {
  const { scores } = compare(await pairRuns(clustered(times(10, [60, 0, 0]))));
  expectNear(scores.interval[1], 1 - 0.025 ** (1 / 10));
});

test("one category's cluster leaves another's independent rows to its certificate", async () => {
  const own = { verdict: "pass", probability: 1 };
  const runs = runsOf(
    [300, "pass", { ...own, category: "solo" }],
    [100, "fail", { ...own, verdict: "fail", category: "solo" }],
    [200, "pass", { ...own, category: "big", cluster: 1 }],
  );
  const { certified } = sweep(await pairRuns(runs), { target: 0.99 });
  expect(certified.map(({ cutoff }) => cutoff)).toEqual([null, null, 1]);
  expect(certified[2].rows).toBe(400);
});

test("accuracy allows for clusters in a category that weighs much", async () => {
  const row = (more) => ({ verdict: "pass", ...more });
  const labelled = Array.from({ length: 10 }, (_, cluster) => [
    20,
    "pass",
    row({ category: "a", cluster, truth: cluster < 8 }),
  ]);
  const runs = runsOf(
    ...labelled,
    [9800, "pass", row({ category: "a" })],
    [1000, "pass", row({ category: "b", truth: true })],
  );
  // In effect, eight of ten in nearly all of the weight: Clopper-Pearson gives 44% to 97%.
  expect(compare(await pairRuns({ ...runs, randomLabels: true })).truth.first.interval[0]).toBeLessThan(0.5);
});

function tallyOf(runs) {
  // Runs with one verdict prove nothing.
  const [reference, candidate] = [runs.reference, runs.candidate].map((rows) =>
    rows.map((row, at) => (at % 2 ? { ...row, verdict: "fail" } : row)),
  );
  const folder = folderWith({ "a.jsonl": reference, "b.jsonl": candidate });
  recut("tally a.jsonl b.jsonl --out tally.jsonl", folder);
  return readFileSync(join(folder, "tally.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
}
const certify = async (tally) => sweep(await pairRuns({ tally }), { target: 0.95 });
const judge = (tally) =>
  review({ tally, bar: fileWith("bar.yaml", "criteria: [{ minAgreement: 0.95, confidence: 0.95 }]"), history: false });

test("a stored tally keeps the draw, and says that its other figures ignore clusters", async () => {
  const tally = tallyOf(clustered(times(100, [3, 0, 0])));
  expect(tally[0]).toMatchObject({ largest_cluster: 3, format_version: 2 });
  const { certified, warnings } = await certify(tally);
  expect(certified[0]).toMatchObject({ cutoff: 1, rows: 100 });
  expect(warnings.join()).toContain("ignore clusters");
  const { evidence } = (await judge(tally)).criteria[0].checks[0];
  expect(evidence.rows).toBe(100);
  expectNear(evidence.bounds[0], 0.05 ** (1 / 100));
});

test("parts with different largest clusters give no certificate or bound", async () => {
  const tally = [3, 2].flatMap((size) => tallyOf(clustered(times(100, [size, 0, 0]))));
  expect((await certify(tally)).certified[0]).toMatchObject({ cutoff: null, withheld: "mixedDraws" });
  expect((await judge(tally)).outcome).toBe("inconclusive");
});

test("a clustered tally of format 1 opens with a warning, and certifies nothing that all rows miss", async () => {
  const line = { probability: 1, step: "comparable", verdict: "pass", reference_verdict: "pass", format_version: 1 };
  const withHidden = (reference_verdict) => [
    { ...line, independent: true, row_count: 200 },
    { ...line, verdict: "fail", reference_verdict: "fail", independent: true, row_count: 100 },
    { ...line, reference_verdict, independent: false, row_count: 100 },
  ];
  const [clean, refuted] = [await certify(withHidden("pass")), await certify(withHidden("fail"))];
  expect(clean.certified[0].cutoff).toBe(1);
  expect(clean.warnings.join()).toContain("about clusters, not about rows");
  expect(refuted.certified[0]).toMatchObject({ cutoff: null, withheld: "allRowsMiss" });
});
