import { expect, test } from "vitest";
import { krippendorffAlpha } from "../../src/stats/krippendorff.js";
import { ClusteredMean, correctMean, findPad } from "../../src/stats/padded-mean.js";

const VALUES = [0, 0, 1, -1, 0, 5, 0, 1, 0, 0, -4, 1];

function meanOf(clusters) {
  const mean = new ClusteredMean();
  for (const [at, value] of VALUES.entries()) mean.add(value, clusters[at] ?? null);
  return mean;
}

test("lone rows with no pad match statsmodels 0.14's OLS with HC2", () => {
  const { mean, margin, pValueAt } = meanOf([]).estimate(0);
  expect([mean, mean + margin, pValueAt(mean)]).toEqual([
    0.25,
    expect.closeTo(1.524344316300262, 9),
    expect.closeTo(0.6742372381662263, 9),
  ]);
});

test("clusters with a pad match the formula in NumPy", () => {
  expect(meanOf([..."aaaabbbcc"]).estimate(3 / 0.2 ** 2).margin).toBeCloseTo(2.698083113778969, 9);
});

test("one cluster shows nothing", () => {
  const { margin, pValueAt } = meanOf(VALUES.map(() => "a")).estimate(3);
  expect([margin, pValueAt(1)]).toEqual([Number.POSITIVE_INFINITY, 1]);
});

test("the pad is three times the range times the step", () => {
  expect([findPad([0, 1]), findPad([1, 2, 3, 4, 5]), findPad([0, 0.5, 1])]).toEqual([3, 12, 1.5]);
});

test.each([
  // statsmodels' OLS predicts the estimate at the mean of all rows. The margins are NumPy's.
  ["a judge that follows its checker", [1, 1, 3, 2, 3, 3, 4, 5], 2.647058823529412, 1.2401347701531733],
  ["one that goes against it, whose slope is 0", [5, 4, 3, 3, 2, 3, 1, 1], 2.75, 1.595191362530321],
])("the corrected mean of %s", (_name, checked, estimate, margin) => {
  const checks = [1, 2, 2, 3, 3, 4, 5, 5].map((recorded, at) => ({
    rows: 1,
    weight: 5,
    recorded,
    checker: checked[at],
  }));
  expect(correctMean({ rows: 40, recorded: 3 }, checks, 12)).toMatchObject({
    estimate: expect.closeTo(estimate, 9),
    margin: expect.closeTo(margin, 9),
  });
});

test("Krippendorff's alpha matches NLTK 3.10, and is undefined where all ratings are one", () => {
  const items = [
    [1, 1, 2],
    [2, 2],
    [3, 3, 3, 4],
    [1, 5],
    [4, 4, 4],
    [2, 3, 3],
  ].map((ratings) => ({ rows: 1, ratings }));
  expect(krippendorffAlpha(items, "nominal")).toBeCloseTo(0.42342342342342343, 12);
  expect(krippendorffAlpha(items, "interval")).toBeCloseTo(0.22448979591836737, 12);
  expect(krippendorffAlpha([{ rows: 5, ratings: [1, 1] }], "nominal")).toBeNull();
});
