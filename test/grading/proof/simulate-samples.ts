import { PASS_FAIL } from "../../../src/base/scale.js";
import { CutoffWalk } from "../../../src/grading/commands/choose/safe-cutoff.js";
import { Ledger } from "../../../src/grading/measure/ledger.js";
import { boundTest } from "../../../src/grading/proof/bounds.js";
import { certifySlice } from "../../../src/grading/proof/certificate.js";
import { NO_LIMITS } from "../../../src/grading/proof/flip-limits.js";
import { listLimits } from "../../../src/grading/proof/limit.js";
import { seededRandom } from "../../../src/stats/random.js";

const [ROWS, DELTA] = [3000, 0.05];

/** A row's chance of having a trusted verdict on the same answer. */
export const PATTERNS = {
  "at random": () => 0.8,
  "only the unsure": ({ probability }) => Number(probability < 0.9),
  "only the sure": ({ probability }) => Number(probability >= 0.97),
  "both ends": ({ probability }) => Number(probability >= 0.97 || probability < 0.7),
  "less often where unsure": ({ probability }) => (probability >= 0.95 ? 0.9 : 0.5),
  "a hard category, 55%": ({ category }) => (category === "hard" ? 0.55 : 0.95),
  "a hard category, 85%": ({ category }) => (category === "hard" ? 0.85 : 0.95),
  "a hard category, 2%": ({ category }) => (category === "hard" ? 0.02 : 0.95),
  "mostly what the cheap judge fails": ({ first }) => (first === "fail" ? 1 : 0.3),
};

/**
 * Every kind of row, highest probability first. The probability is 1 − u⁵ / 2 to two places, 40% of rows are hard, and
 * the cheap judge passes 70%. Its passes are wrong more often than its fails.
 */
const KINDS = Array.from({ length: 51 }, (_, step) => (100 - step) / 100).flatMap((probability) => {
  const above = (edge) => Math.min(1, Math.max(0, 2 * (1 - edge))) ** 0.2;
  const ofLevel = above(probability - 0.005) - above(probability + 0.005);
  return ["easy", "hard"].flatMap((category) =>
    ["pass", "fail"].map((first) => ({
      probability,
      category,
      first,
      weight: ofLevel * (category === "hard" ? 0.4 : 0.6) * (first === "pass" ? 0.7 : 0.3),
      errs: (1 - probability) * (category === "hard" ? 1.5 : 0.3) * (first === "pass" ? 1.3 : 0.3),
    })),
  );
});

const addUp = (kinds, value) => kinds.reduce((total, kind) => total + kind.weight * value(kind), 0);
const FAILURES = addUp(KINDS, ({ first, errs }) => (first === "pass" ? errs : 1 - errs));

function findTruth(cutoff, untested = []) {
  const handled = KINDS.filter(({ probability, category }) => probability >= cutoff && !untested.includes(category));
  const [coverage, flipped] = [addUp(handled, () => 1), addUp(handled, ({ errs }) => errs)];
  const missed = addUp(handled, ({ first, errs }) => (first === "pass" ? errs : 0)) / FAILURES;
  return { coverage, flipped, missed, agreement: 1 - flipped / coverage };
}

const BLANK = {
  scale: PASS_FAIL,
  independent: true,
  ...Object.fromEntries(
    "system decidedBy repeat audit auditRate truth largestCluster clusters firstBill referenceBill combinedBill baselineBill"
      .split(" ")
      .map((key) => [key, null]),
  ),
};

function drawTally(random, chanceOf) {
  const counts = KINDS.map(() => [0, 0, 0]);
  for (let row = 0; row < ROWS; row += 1) {
    let [at, left] = [0, random()];
    for (; at < KINDS.length - 1 && left >= KINDS[at].weight; at += 1) left -= KINDS[at].weight;
    counts[at][random() >= chanceOf(KINDS[at]) ? 2 : Number(random() < KINDS[at].errs)] += 1;
  }
  return KINDS.flatMap(({ probability, category, first }, at) => {
    const verdicts = [first, first === "pass" ? "fail" : "pass", null];
    const cells = verdicts.map((reference, kind) => ({
      ...BLANK,
      ...{ probability, category, first, final: first, reference, rows: counts[at][kind] },
      step: reference ? "comparable" : "onlyCandidate",
    }));
    return cells.filter(({ rows }) => rows > 0);
  });
}

function chooseUnder(limits, isBroken) {
  return (tally) => {
    const walk = new CutoffWalk(tally, DELTA);
    const cutoff = walk.findSafeCutoff({ ...NO_LIMITS, ...limits }) ?? 2;
    const truth = findTruth(cutoff, walk.rows.listUntested(cutoff));
    return { coverage: truth.coverage, isBroken: isBroken(truth) };
  };
}

/** Each gives the true coverage of what it proved, and whether that proof is false. */
export const PROOFS = {
  maxFlipped: chooseUnder({ maxFlipped: 0.02 }, ({ flipped }) => flipped > 0.02),
  maxMissed: chooseUnder({ maxMissed: 0.05 }, ({ missed }) => missed > 0.05),
  target(tally) {
    const { cutoff, untested } = certifySlice(
      null,
      tally,
      new Ledger(tally, {}),
      { target: 0.975, delta: DELTA },
      false,
    );
    const { coverage, agreement } = findTruth(cutoff ?? 2, untested);
    return { coverage, isBroken: agreement < 0.975 };
  },
  /** The bar is just under the truth at its cutoff, so every pass is false. */
  confidence(cells) {
    const limits = listLimits({ maxFlipped: 0.999 * findTruth(0.8).flipped });
    const share = boundTest(limits, { cells, isHandled: ({ probability }) => probability >= 0.8, usesDraw: false });
    return { coverage: 0, isBroken: (share.boundsAt(DELTA, 1)?.[1] ?? 1) <= limits[0].bound };
  },
};

/** For each proof, the share of seeded runs in which it is false, and its mean coverage. `unaware` sees comparable rows only. */
export function simulateSamples(pattern, trials) {
  const random = seededRandom(1);
  const tallies = Array.from({ length: trials }, () => drawTally(random, PATTERNS[pattern]));
  const measure = (prove) => {
    const outcomes = tallies.map(prove);
    const mean = (key) => outcomes.reduce((total, outcome) => total + Number(outcome[key]), 0) / trials;
    return { broken: mean("isBroken"), coverage: mean("coverage") };
  };
  return {
    unaware: measure((tally) => PROOFS.maxFlipped(tally.filter(({ step }) => step === "comparable"))),
    ...Object.fromEntries(Object.entries(PROOFS).map(([name, prove]) => [name, measure(prove)])),
  };
}
