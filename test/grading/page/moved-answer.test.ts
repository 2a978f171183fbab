import { expect, test } from "vitest";
import { judgeRun } from "../../../src/grading/bar/judgement.js";
import { answerUnderBar } from "../../../src/grading/page/moved-answer.js";
import { compare, pairRuns } from "../../../src/index.js";
import { runsOf } from "../../helpers.js";

test.each([
  [true, /^Not confirmed yet/],
  [false, /^Not settled here/],
])("a page whose probabilities are exact (%s) proves a confidence only then", async (isExactEverywhere, headline) => {
  const kinds = ["pass", "fail"].flatMap((verdict) => [
    [500, verdict, { verdict, probability: 0.9 }],
    [10, verdict, { verdict, probability: 0.9, answer: "other" }],
  ]);
  const pairing = await pairRuns(runsOf(...kinds));
  const bar = { content: { cutoffs: 0.8, criteria: [{ maxFlipped: 0.01, confidence: 0.95 }] }, standing: "registered" };
  const cut = { setting: 0.9, comparison: compare(pairing, { cutoff: 0.9 }) };
  const judgement = judgeRun(pairing.tally, bar.content, 0.9);
  expect(answerUnderBar({ tally: pairing.tally, isExactEverywhere }, bar, cut, judgement, false).headline).toMatch(
    headline,
  );
});
