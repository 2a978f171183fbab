import { expect, test } from "vitest";
import { choose, pairRuns, sweep, toText } from "../../../src/index.js";

/** Each part is its rows, how many of them flip, and what they have in common. */
function runsOf(...parts) {
  const rows = parts.flatMap(([count, flips, common]) =>
    Array.from({ length: count }, (_, n) => ({ ...common, trusted: n % 2 === 0, isFlipped: n < flips })),
  );
  return {
    reference: rows.map(({ trusted }, id) => ({ id, verdict: trusted })),
    candidate: rows.map(({ trusted, isFlipped, ...common }, id) => ({ ...common, id, verdict: trusted !== isFlipped })),
  };
}

const textOf = (result) => toText(result).replace(/\s+/g, " ");

test("a target that only the surest fifth meets is not called out of reach", async () => {
  const pairing = await pairRuns(runsOf([2000, 0, { probability: 0.99 }], [8000, 800, { probability: 0.8 }]));
  const text = textOf(sweep(pairing, { target: 0.99 }));
  expect(text).toContain("tries only cutoffs that keep a third of them or more");
  expect(text).toContain("0.99 just meets the target here, on 20% of the answers");
});

test("of many slices with no certificate, those that more rows would not help are explained first", async () => {
  const small = Array.from({ length: 14 }, (_, n) => [20, 0, { probability: 0.9, category: `a${n}` }]);
  const pairing = await pairRuns(runsOf(...small, [100, 30, { probability: 0.9, category: "z" }]));
  const text = textOf(sweep(pairing, { target: 0.95 }));
  expect(text).toMatch(/z: The test had 100 answers.*a0: The test had 20 answers.*what the other 3 lack/);
});

test("a category that is over the limit by one flip comes after a plainly bad one, and may be chance", async () => {
  // At 1%, one flip or more in 10 rows has a chance of 1 − 0.99^10 = 9.6%, and 8 or more in 200 one of 0.1%.
  const { reference, candidate } = runsOf(
    [3000, 0, { probability: 0.9, category: "good" }],
    [10, 1, { probability: 0.9, category: "few" }],
    [200, 8, { probability: 0.9, category: "bad" }],
  );
  expect(textOf(await choose({ reference, candidates: [candidate], maxFlipped: 0.01 }))).toContain(
    "worse in bad (8 of 200 verdicts flip, or 4.0%) and few (1 of 10 verdicts flip, or 10.0%, which may be chance)",
  );
});

test("an opening names the worst categories first, whichever cutoffs are swept", async () => {
  // Of 20 rows each, a to d have 3 to 6 errors: they agree on 85%, 80%, 75% and 70%.
  const weak = ["a", "b", "c", "d"].map((category, at) => [20, 3 + at, { probability: 0.9, category }]);
  const pairing = await pairRuns(runsOf([1000, 0, { probability: 0.9, category: "sound" }], ...weak));
  const result = sweep(pairing, { target: 0.95, cutoffs: [0.5] });
  expect(textOf(result)).toContain("under the target in d, c, b and 1 more");
});
