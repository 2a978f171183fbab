import { expect, test } from "vitest";
import { compare, pairRuns, toText } from "../../../src/index.js";
import { expectNear, runsOf } from "../../helpers.js";

const OPTIONS = { cutoff: 0.9, prices: { first: 0.1, reference: 1 } };

/** Ten answers with four criteria each. The cheap judge is unsure of one criterion in six of them. */
const RUBRIC = runsOf(
  ...Array.from({ length: 40 }, (_, row) => {
    const [verdict, isUnsure] = [row % 2 ? "pass" : "fail", row < 24 && row % 4 === 0];
    return [1, verdict, { verdict, probability: isUnsure ? 0.6 : 0.99, cluster: Math.floor(row / 4) }];
  }),
);

test("a rubric's saving is given by criterion and by whole answer", async () => {
  const result = compare(await pairRuns(RUBRIC), OPTIONS);
  // $4 for the cheap judge, and $6 or $24 for the trusted one, against $40.
  expectNear(result.cost.saving, 0.75);
  expect(result.wholeClusters).toMatchObject({ clusters: 10, handled: 4, twoStage: 28 });
  expectNear(result.wholeClusters.saving, 0.3);
  expect(toText(result).replace(/\s+/g, " ")).toMatch(/save 75%.* 4 of 10 clusters \(40%\) and saves 30%/);
});

test("with no cluster there is one saving", async () => {
  const candidate = RUBRIC.candidate.map(({ cluster: _cluster, ...row }) => row);
  expect(compare(await pairRuns({ ...RUBRIC, candidate }), OPTIONS).wholeClusters).toBeNull();
});
