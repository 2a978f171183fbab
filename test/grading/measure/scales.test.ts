import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  compare,
  describeRun,
  pairRuns,
  register,
  review,
  sample,
  stability,
  study,
  sweep,
  toHtml,
  toText,
} from "../../../src/index.js";
import { expectNear, fileWith, folderWith, recut, runsOf } from "../../helpers.js";

// The figures of the synthetic sample are from pandas, scikit-learn 1.9.1 and SciPy 1.18.1.
const files = { reference: "data/scores-reference.jsonl", candidate: "data/scores-first.jsonl" };
const scale = [1, 2, 3, 4, 5];
const onRows = { ...files, scale, fields: { cluster: "" } };
const flat = (result) => toText(result).replace(/\s+/g, " ");

const ties = runsOf(
  [4, "A", { verdict: "A", probability: 0.9, truth: "A" }],
  [3, "tie", { verdict: "b ", probability: 0.8, truth: "B" }],
  [2, "B", { verdict: "A", probability: 0.6, truth: "B" }],
  [1, "Tie", { verdict: "A", probability: 0.6, truth: "tie" }],
);
const withTies = ["B", "tie", "A"];

describe("on a scale", () => {
  test("every figure comes from the confusion matrix", async () => {
    const { overall, scores } = compare(await pairRuns(onRows));
    // biome-ignore format: a table on a line
    const counts = [[25, 9, 0, 0, 0], [5, 129, 27, 0, 0], [0, 12, 216, 34, 0], [0, 0, 16, 164, 24], [0, 0, 0, 5, 54]];
    expect(overall.confusion).toEqual({ labels: ["1", "2", "3", "4", "5"], counts });
    expect(overall).toMatchObject({ lenient: 94, strict: 38, differing: 132, truePositiveRate: null });
    expectNear(overall.kappa, 0.7494714754928062);
    expectNear(overall.weightedKappa, 0.9110217333910045);
    expectNear(overall.meanShift, 56 / 720);
    expectNear(overall.pValue, 1.1861458863771179e-6);
    expectNear(scores.reference, 3.129166666666667);
    // The score test, 56 / √132 on the normal curve, is the larger here.
    expectNear(scores.pValue, 1.092644516955546e-6, 1e-3);
    expectNear(scores.interval[0], 0.04694944471601405, 1e-6);
  });

  test("a tolerance forgives near misses, but not their shift, and the report says so", async () => {
    const result = compare(await pairRuns({ ...ties, scale: withTies, tolerance: 1 }));
    expect(result.overall).toMatchObject({ lenient: 2, strict: 0, agreement: 0.8, meanShift: (-3 + 4 + 1) / 10 });
    expect(flat(result)).toContain("to within 1 step: 80.0% (8 of 10 compared");
    expect(flat(result)).toContain("A mean score counts B as 0, tie as 1 and A as 2.");
  });

  test("a sweep, the truth and calibration go by the same rule", async () => {
    const result = sweep(await pairRuns({ ...ties, scale: withTies }), { cutoffs: [0.6, 0.8, 0.9] });
    const points = result.points.filter(({ category }) => category === null);
    expect(points.map(({ lenient, strict }) => `${lenient} ${strict}`)).toEqual(["3 3", "0 3", "0 0"]);
    expect(points.map(({ truth }) => truth.twoStage.right)).toEqual([7, 10, 7]);
    const { brier, asPassProbability } = result.calibration.find(({ against }) => against === "reference");
    expectNear(brier, (4 * 0.01 + 3 * 0.64 + 3 * 0.36) / 10);
    expect(asPassProbability).toBeNull();
  });

  test("no report speaks of passing", async () => {
    const pairing = await pairRuns({ ...files, scale });
    const results = [
      compare(pairing),
      sweep(pairing, { target: 0.9 }),
      await stability(Object.values(files), { scale }),
    ];
    for (const result of results) expect(flat(result)).not.toMatch(/passes|pass rate|lenient|strict\b/i);
    expect(flat(results[2])).toContain("the mean score goes from 3.13 to 3.21");
  });

  test("a verdict off the scale is refused, and a continuous score is sent to passAt", async () => {
    await expect(pairRuns({ ...files, scale: [1, 2, 3, 4] })).rejects.toThrow(/"5"|\b5\b/);
    const scored = Array.from({ length: 200 }, (_, id) => ({ id, verdict: 0.003 + id / 201 }));
    await expect(describeRun(scored, { scale: [0, 1] })).rejects.toThrow("passAt");
    await expect(pairRuns({ ...files, scale: [...Array(101).keys()] })).rejects.toThrow("limit of 100");
  });

  test("a stored tally keeps its scale and tolerance", async () => {
    const folder = folderWith({ "a.jsonl": ties.reference, "b.jsonl": ties.candidate });
    recut("tally a.jsonl b.jsonl --scale B,tie,A --tolerance 1 --out tally.csv", folder);
    const { overall } = compare(await pairRuns({ tally: join(folder, "tally.csv") }));
    expect(overall).toMatchObject({ lenient: 2, strict: 0, confusion: { labels: withTies } });
    const under = (reading) =>
      review({
        tally: join(folder, "tally.csv"),
        bar: fileWith("bar.yaml", `${reading}criteria: [{ minAgreement: 0.7 }]`),
      });
    expect((await under("scale: [B, tie, A]\n")).outcome).toBe("fail");
    await expect(under("")).rejects.toThrow("the bar sets no tolerance");
  });

  test("a bar fixes its scale, and no later tolerance loosens it", async () => {
    const bar = fileWith("bar.yaml", "scale: [B, tie, A]\ncriteria:\n  - { minAgreement: 0.7, maxLenient: 2 }\n");
    await register(bar);
    const result = await review({ ...ties, bar });
    expect(result.outcome).toBe("fail");
    expect(flat(result)).toContain("3 higher, 3 lower of 10");
    await expect(review({ ...ties, bar, tolerance: 1 })).rejects.toThrow('the bar fixes "scale"');
  });

  test("a raised tolerance loosens a bar", async () => {
    const text = "scale: [B, tie, A]\ncriteria: [{ minAgreement: 0.7 }]\n";
    const bar = fileWith("bar.yaml", text);
    await register(bar);
    writeFileSync(bar, `${text}tolerance: 1`);
    expect((await register(bar, { reason: "near misses" })).bar.amendments[0].direction).toBe("loosened");
  });

  test("a label sheet names the verdicts to choose from", async () => {
    const out = join(folderWith(), "sheet.csv");
    expect(flat(await sample({ ...files, scale, out, size: 10 }))).toContain("one of 1, 2, 3, 4, 5");
    expect(readFileSync(out, "utf8").trim().split("\n")).toHaveLength(11);
  });
});

describe("with labels", () => {
  test("what needs an order is null, and a criterion on it is an error", async () => {
    const result = compare(await pairRuns({ ...ties, labels: withTies }));
    const none = { lenient: null, strict: null, pValue: null, weightedKappa: null, meanShift: null, scores: null };
    expect(result.overall).toMatchObject({ ...none, differing: 6, agreement: 0.4 });
    expect(flat(result)).toContain("Differing: 6 ");
    const bar = fileWith("bar.yaml", "labels: [B, tie, A]\ncriteria:\n  - { maxLenient: 2 }\n");
    await expect(review({ ...ties, bar })).rejects.toThrow("maxLenient has no meaning");
  });

  test("stability counts the verdicts that change", async () => {
    const result = await stability([ties.reference, ties.candidate], { labels: withTies });
    expect(flat(result)).toContain("6 of 10 verdicts change");
  });

  test("many labels give the commonest disagreements in place of the whole table", async () => {
    const labels = [..."abcdefghijkl"];
    const runs = runsOf(
      ...labels.map((verdict) => [9, verdict, { verdict }]),
      [2, "a", { verdict: "b" }],
      [3, "k", { verdict: "c" }],
    );
    expect(flat(compare(await pairRuns({ ...runs, labels })))).toMatch(/─ k c 3 a b 2 These/);
  });

  test("a label stays text in the heat map", async () => {
    const labels = ["constructor", "<b>x</b>"];
    const runs = runsOf([2, labels[0], { verdict: labels[1] }], [1, labels[1], { verdict: labels[1] }]);
    const page = await toHtml(compare(await pairRuns({ ...runs, labels })));
    expect(page).toContain(">constructor</text>");
    expect(page).not.toContain("<b>x");
  });
});

test("pass/fail gives the true-positive and true-negative rates", async () => {
  const [pass, fail] = [{ verdict: "pass" }, { verdict: "fail" }];
  const runs = runsOf([6, "pass", pass], [2, "pass", fail], [1, "fail", pass], [4, "fail", fail]);
  expect(compare(await pairRuns(runs)).overall).toMatchObject({ truePositiveRate: 6 / 8, trueNegativeRate: 4 / 5 });
});

describe("a ranking", () => {
  test("finds the changed winner, and tests the gap on the questions that both answered", async () => {
    const result = compare(await pairRuns({ ...files, scale, rankBy: "system" }));
    const { systems, kendallTau, swaps } = result.ranking;
    expect(systems[0]).toMatchObject({ system: "terse-large", rows: 120, referenceRank: 1, candidateRank: 2 });
    expectNear(systems[1].candidate, 3.8333333333333335);
    expectNear(kendallTau, 13 / 15);
    expect(swaps).toMatchObject([{ higher: "terse-large", lower: "wordy-large" }]);
    expectNear(swaps[0].pValue, 0.020525070153667266, 1e-6);
    expect(flat(result)).toContain("wordy-large comes first and terse-large falls to second");
  });

  test("follows the cutoff", async () => {
    const result = compare(await pairRuns({ ...files, scale, rankBy: "system" }), { cutoff: 0.9 });
    expectNear(result.ranking.systems[1].candidate, 3.55);
    expect(flat(result)).toContain("terse-large stays first of 6 systems under the two-stage grader");
  });

  test("puts the lowest number first on a falling scale, and warns where the runs name other systems", async () => {
    const { ranking } = compare(await pairRuns({ ...files, scale: scale.toReversed(), rankBy: "system" }));
    expect(ranking.systems[0].system).toBe("baseline");
    const runs = runsOf([2, 1, { verdict: 1, system: "cheap" }, { system: "dear" }]);
    expect(flat(compare(await pairRuns({ ...runs, scale, rankBy: "system" })))).toContain("2 ids different systems");
  });

  test("names a system that it cannot rank, and a grader that ties them all", async () => {
    const runs = runsOf(
      [1, 5, { verdict: 3, system: "x" }],
      [1, 4, { verdict: 3, system: "y" }],
      [1, "", { verdict: 3, system: "z" }],
    );
    const text = flat(compare(await pairRuns({ ...runs, scale, rankBy: "system" })));
    expect(text).toContain("x and y tie for first. No pair is reversed");
    expect(text).toContain("Not ranked, with no row that the trusted judge graded: z.");
  });

  test("names a tie, and needs an order", async () => {
    const rows = [
      ["x", 5, 3],
      ["y", 4, 3],
      ["z", 3, 4],
    ].map(([system, verdict, own]) => [1, verdict, { verdict: own, system }]);
    const runs = { ...runsOf(...rows), rankBy: "system" };
    expect(flat(compare(await pairRuns({ ...runs, scale })))).toContain("x falls to a tie with y for second and third");
    await expect(async () => compare(await pairRuns({ ...runs, labels: scale }))).rejects.toThrow("no order");
  });

  test("stands in a study, beside a comparison of another kind", async () => {
    const runs = `reference: ${join(process.cwd(), files.reference)}, candidate: ${join(process.cwd(), files.candidate)}`;
    const comparisons = [
      `name: scores, ${runs}, scale: [1, 2, 3, 4, 5], rankBy: system`,
      `name: binary, ${runs}, passAt: 4`,
    ];
    const result = await study(
      fileWith("study.yaml", `comparisons:\n${comparisons.map((own) => `  - { ${own} }\n`).join("")}`),
    );
    expect(result.results.map(({ differing }) => differing)).toEqual([132, 34 + 16]);
    expect(flat(result)).toContain("In scores, the cheap judge changes which system is best.");
    expect(result.pooled).toEqual([]);
  });
});
