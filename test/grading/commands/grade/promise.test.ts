import { expect, test } from "vitest";
import { PASS_FAIL } from "../../../../src/base/scale.js";
import { findNextRound, proveLimit } from "../../../../src/grading/commands/grade/methods.js";
import { binomialCdf } from "../../../../src/stats/binomial.js";
import { seededRandom } from "../../../../src/stats/random.js";
import { estimateLostPasses } from "../../../../src/stats/run-checks.js";

const [ROWS, DRAWS, LIMIT] = [300, 500, { maxFlipped: 0.04, delta: 0.05 }];

/** Each gives a row's probability, its chance of a wrong verdict, and that of a trusted call that fails. */
const JUDGES = {
  calibrated: (unit) => [1 - unit ** 3 / 2, unit ** 3 / 2, 0],
  "surest where it is wrong": (unit) => [1 - unit / 2, unit < 0.15 ? 1 : 0, 0],
  "with one probability": () => [0.99, 0.12, 0],
  "with three probabilities": (unit) => [[1, 0.9, 0.6][Math.floor(3 * unit)], 0.05 + unit / 5, 0],
  "whose checks often fail": (unit) => [1 - unit / 2, 0.15, 0.1],
};

/** One fixed run, under many draws: the promise is about the draw alone. */
function simulate(judge) {
  const random = seededRandom(23);
  const rows = Array.from({ length: ROWS }, (_, index) => {
    const [probability, wrong, failing] = judge(random());
    const verdict = random() < 0.7 ? "pass" : "fail";
    const trusted = random() < wrong === (verdict === "pass") ? "fail" : "pass";
    const reference = random() < failing ? { error: "down" } : { verdict: trusted };
    return { id: `q${index}`, first: { verdict, probability }, reference, trusted, awaitsRetry: false };
  });
  let [broken, covered] = [0, 0];
  for (let seed = 0; seed < DRAWS; seed += 1) {
    const method = proveLimit(rows, LIMIT, { names: { first: "a", reference: "b" }, seed, scale: PASS_FAIL });
    const { found } = findNextRound(rows, method).routing;
    const wrong = rows.filter(({ fate, first, trusted }) => fate === "kept" && first.verdict !== trusted);
    if (wrong.length > LIMIT.maxFlipped * ROWS) broken += 1;
    const countOf = (some, verdict) => some.filter(({ reference }) => reference.verdict === verdict).length;
    const [low, high] = estimateLostPasses(
      { lenient: countOf(found, "fail"), strict: countOf(found, "pass") },
      method.rate,
    ).interval;
    const lost = countOf(wrong, "pass") - countOf(wrong, "fail");
    if (low <= lost && lost <= high) covered += 1;
  }
  return { broken, covered };
}

test.each(Object.keys(JUDGES))("the promise and the score's interval hold for a judge %s", (name) => {
  const { broken, covered } = simulate(JUDGES[name]);
  // At a true risk of 5%, so many or more would come once in a hundred simulations.
  expect(1 - binomialCdf(broken - 1, DRAWS, LIMIT.delta)).toBeGreaterThan(0.01);
  expect(covered / DRAWS).toBeGreaterThan(0.94);
  // The risk is spent in full, and not on needless checks, unless failed calls end the run early.
  if (!name.includes("fail")) expect(broken / DRAWS).toBeGreaterThan(0.025);
});
