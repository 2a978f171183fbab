import { expect, test } from "vitest";
import { estimateLostPasses, planChecks } from "../../src/stats/run-checks.js";

// SciPy 1.17: the least step of 0.0001 with binom.cdf(k - 1, budget + k, rate) <= delta.
test.each([
  [900, 0.02, 0.05, 18, 3, 0.2706],
  [50, 0.01, 0.05, 0, 1, 0.95],
  [20_000, 0.01, 0.05, 200, 12, 0.0845],
  [1e6, 0.05, 0.05, 50_000, 453, 0.0097],
  [3000, 0.01, 0.01, 30, 4, 0.2663],
  // 0.29 * 100 is 28.999999999999996.
  [100, 0.29, 0.05, 29, 4, 0.2186],
])("%d rows at %d, with a risk of %d", (rows, limit, delta, budget, stopAfter, rate) => {
  expect(planChecks(rows, limit, delta)).toEqual({ budget, stopAfter, rate });
});

// SciPy's nbinom.ppf, joined by hand.
test.each([
  [{ lenient: 3, strict: 1 }, 0.2, -8, -33.31797780234436, 14.8254244210267],
  [{ lenient: 0, strict: 0 }, 0.3, 0, -10, 10],
])("the passes behind %o found at a rate of %d", (found, rate, estimate, low, high) => {
  const near = (value) => expect.closeTo(value, 9);
  expect(estimateLostPasses(found, rate)).toEqual({ estimate: near(estimate), interval: [near(low), near(high)] });
});
