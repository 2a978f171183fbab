import { betaSurvival, logFactorial } from "./special-functions.js";

/** P(X ≤ most) for X ~ Binomial(trials, rate), through the incomplete beta function. */
export function binomialCdf(most: number, trials: number, rate: number): number {
  if (most < 0) return 0;
  if (most >= trials) return 1;
  return betaSurvival(rate, most + 1, trials - most);
}

/** ln P(X ≤ most) for a fair coin and most ≤ trials / 2. It stays finite where the probability underflows. */
export function logFairCoinCdf(most: number, trials: number): number {
  const logLastTerm = logFactorial(trials) - logFactorial(most) - logFactorial(trials - most) - trials * Math.LN2;
  let multiple = 1;
  for (let heads = most, term = 1; heads > 0 && term > multiple * Number.EPSILON; heads -= 1) {
    term *= heads / (trials - heads + 1);
    multiple += term;
  }
  return logLastTerm + Math.log(multiple);
}
