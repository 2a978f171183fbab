import { certifyCutoff, naiveCutoff } from "../../src/stats/certify.js";
import { seededRandom } from "../../src/stats/random.js";

const claim = { target: 0.99, delta: 0.05 };
const [ROWS, RUNS] = [1500, 2000];

/** Fifty probabilities from 1 down, with 30% of the rows on the first and each next one rarer. */
const levels = Array.from({ length: 50 }, (_, step) => ({
  probability: 1 - step / 100,
  reach: step === 49 ? 1 : 1 - 0.7 * 0.85 ** step,
}));

/** The true chance of a disagreement at each probability. */
export const POPULATIONS = {
  "a calibrated grader": (probability) => 0.002 + 0.3 * (1 - probability),
  "an overconfident grader": (probability) => Math.min(0.5, 0.004 + 0.8 * (1 - probability)),
  "a grader just under the target at every cutoff": () => 0.0101,
};

/** The share of seeded runs in which each way of choosing gives a cutoff whose true agreement misses the target. */
export function violations(name) {
  const [rateAt, random] = [POPULATIONS[name], seededRandom(7)];
  const trueRisk = new Map();
  let errors = 0;
  for (const [step, { probability, reach }] of levels.entries()) {
    errors += (reach - (levels[step - 1]?.reach ?? 0)) * rateAt(probability);
    trueRisk.set(probability, errors / reach);
  }
  const totals = { certified: 0, naive: 0, issued: 0 };
  for (let run = 0; run < RUNS; run += 1) {
    const sample = levels.map(({ probability }) => ({ probability, rows: 0, errors: 0 }));
    for (let row = 0; row < ROWS; row += 1) {
      const draw = random();
      const level = sample[levels.findIndex(({ reach }) => draw < reach)];
      level.rows += 1;
      level.errors += Number(random() < rateAt(level.probability));
    }
    const seen = sample.filter(({ rows }) => rows > 0);
    const [certified, naive] = [certifyCutoff(seen, claim), naiveCutoff(seen, claim.target)];
    totals.issued += Number(certified !== null);
    totals.certified += Number(trueRisk.get(certified) > 1 - claim.target);
    totals.naive += Number(trueRisk.get(naive) > 1 - claim.target);
  }
  return Object.fromEntries(Object.entries(totals).map(([key, runs]) => [key, runs / RUNS]));
}
