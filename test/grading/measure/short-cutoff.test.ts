import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { clears } from "../../../src/base/cutoff.js";
import { shortenCutoff } from "../../../src/grading/measure/short-cutoff.js";
import { choose, compare, pairRuns, sweep, toMarkdown, toText } from "../../../src/index.js";
import { folderWith, runsOf } from "../../helpers.js";

const tallyOf = (...probabilities) => probabilities.map((probability) => ({ probability, decidedBy: "first" }));

test.each([
  [0.9815228022673571, 0.9712, 0.98],
  [0.9815228022673571, 0.98, 0.981],
  [0.9815228022673571, 0.98152, 0.981522],
  [0.9999987, 0.99999, 0.999998],
  [0.57, 0.56, 0.57],
  [2 / 3, 0.5, 0.66],
  [0.5012345, null, 0.5],
  // The lower one is 0.95 as a 32-bit float, and so would tie with it.
  [0.9512345, 0.949999988079071, 0.951],
])("%d, above %d, is %d", (cutoff, lower, short) => {
  expect(shortenCutoff(tallyOf(1, cutoff, lower), cutoff)).toBe(short);
});

test("a log that hides the probabilities under its lowest keeps every digit", () => {
  const tally = [...tallyOf(0.9512345), { probability: null, decidedBy: "reference" }];
  expect(shortenCutoff(tally, 0.9512345)).toBe(0.9512345);
});

test("the short cutoff is never higher, and handles the same rows", () => {
  const nearOne = fc.double({ min: 0, max: 16, noNaN: true }).map((nines) => 1 - 10 ** -nines);
  const probability = fc.oneof(nearOne, nearOne.map(Math.fround));
  fc.assert(
    fc.property(fc.array(probability, { minLength: 1 }), (drawn) => {
      const recorded = drawn.toSorted((a, b) => b - a);
      const handledAt = (cutoff) => recorded.filter((own) => clears(own, cutoff));
      const short = shortenCutoff(tallyOf(...recorded), drawn[0]);
      expect(short).toBeLessThanOrEqual(drawn[0]);
      expect(handledAt(short)).toEqual(handledAt(drawn[0]));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

// 800 rows agree at the higher probability, and all 100 differ at the lower.
const runs = runsOf(
  ...["pass", "fail"].map((verdict) => [400, verdict, { verdict, probability: 0.9134567891234567 }]),
  [100, "fail", { verdict: "pass", probability: 0.9112345678912345 }],
);

test("a choice shows and writes the short cutoff, and keeps the recorded one as data", async () => {
  const out = join(folderWith(), "bar.yaml");
  const result = await choose({ reference: runs.reference, candidates: [runs.candidate], maxFlipped: 0.01, out });
  expect(result.choice).toMatchObject({ cutoff: 0.9134567891234567, shortCutoff: 0.913, cutoffs: 0.913, handled: 800 });
  expect(toText(result)).toMatch(/^Use candidate 1, at a cutoff of 0\.913\./);
  expect(toMarkdown(result)).not.toMatch(/0\.\d{7}/);
  expect(readFileSync(out, "utf8")).toContain("cutoffs: 0.913\n");
});

test("a sweep shows no long cutoff or probability, and its headline's cutoff gives its figures", async () => {
  const pairing = await pairRuns(runs);
  const result = sweep(pairing, { target: 0.99 });
  expect(toText(result)).toMatch(/^At a cutoff of 0\.913,/);
  expect(toMarkdown(result)).not.toMatch(/0\.\d{7}/);
  expect(compare(pairing, { cutoff: 0.913 }).overall).toMatchObject({ handled: 800, differing: 0 });
  expect(toMarkdown(compare(pairing))).toContain("| 0.9112… |");
});
