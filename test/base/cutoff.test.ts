import { expect, test } from "vitest";
import { clears, largerSide, undoFloat32 } from "../../src/base/cutoff.js";
import { compare, describeRun, gate, pairRuns, sweep } from "../../src/index.js";
import { preloadSkills, twoStageGrader } from "../../src/runtime/index.js";
import { fileWith, runsOf } from "../helpers.js";

// The spellings are NumPy's: float(np.float32(x)), and that under "%.8g", "%.9g" and "%.10f".
test.each([
  [0.949999988079071, 0.95],
  [0.94999999, 0.95],
  [0.949999988, 0.95],
  [0.9499999881, 0.95],
  [0.9700000286102295, 0.97],
  [0.0500000007, 0.05],
  [85.19999694824219, 85.2],
  [-0.699999988079071, -0.7],
])("%d was %d", (spelling, written) => {
  expect(undoFloat32(spelling)).toBe(written);
});

test.each([0, 1, 0.95, 0.9499999, 0.949999995, 0.94999993, 0.99999999, 0.9999999403953552, 1e-12, 16777217, 1e300])(
  "%d is no float32's spelling of a short decimal",
  (value) => {
    expect(undoFloat32(value)).toBe(value);
  },
);

test("every thousandth clears itself through float32, on either side, and misses the next", () => {
  for (let step = 1; step < 1000; step += 1) {
    const [cutoff, blurred] = [step / 1000, Math.fround(step / 1000)];
    expect([clears(blurred, cutoff), clears(cutoff, blurred), clears(blurred, cutoff + 1e-6)]).toEqual([
      true,
      true,
      false,
    ]);
    expect(largerSide(blurred)).toBe(Math.max(step, 1000 - step) / 1000);
  }
});

test("the analysis takes all spellings for one cutoff, with no warning", async () => {
  const at = (probability) => [2, "pass", { verdict: "pass", probability }];
  const pairing = await pairRuns(runsOf(at(0.9499999881), at("0.949999988"), at(0.95), at(0.9499999)));
  expect(compare(pairing, { cutoff: 0.95 }).overall.handled).toBe(6);
  expect(
    sweep(pairing)
      .points.map(({ cutoff }) => cutoff)
      .sort(),
  ).toEqual([0.9499999, 0.95]);
  expect(compare(pairing, { cutoff: 0.95 }).warnings.join()).not.toContain("float32");
});

test("a stored tally, and a cutoff that was chosen among float32 values, keep their rows", async () => {
  const tally = fileWith(
    "tally.csv",
    "step,verdict,reference_verdict,probability,row_count\ncomparable,pass,pass,0.9700000286,5\n",
  );
  expect(compare(await pairRuns({ tally }), { cutoff: 0.9700000286 }).overall.handled).toBe(5);
});

test("a pass mark, a gate's threshold and the runtime follow the same rule", async () => {
  const scores = [0.699999988, 0.6999999].map((verdict, id) => ({ id, verdict }));
  expect(await describeRun(scores, { passAt: 0.7 })).toMatchObject({ passed: 1, warnings: [] });
  const rows = [{ task: "t", item: "i", needed: true, score: 0.349999994 }];
  expect(await gate(rows, { threshold: 0.35 })).toMatchObject({ highestSafeThreshold: 0.35, warnings: [] });
  expect(preloadSkills([{ name: "i" }], { i: 0.349999994 }, { threshold: 0.35 })).toHaveLength(1);

  const first = { name: "cheap", grade: async () => ({ passProbability: Math.fround(0.05) }) };
  const reference = { name: "trusted", grade: async () => ({ verdict: "pass" }) };
  const row = await twoStageGrader({ first, reference, cutoff: 0.95 }).grade({ id: 1 });
  expect(row).toMatchObject({ decided_by: "first", probability: 0.95 });
});
