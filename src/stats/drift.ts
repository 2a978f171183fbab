import { sum } from "./counts.js";

/** One run's audits, and the chance of an error that each may have. */
export interface AuditedRun {
  readonly audits: number;
  readonly errors: number;
  readonly allowedRate: number;
  /** Where several detectors split each run's stake: this one's share, known before the audits are drawn. */
  readonly stakeShare?: number;
}

/** The detector bets that the odds of an error have grown by these factors. */
const GROWTHS = [1.2, 1.5, 2, 5];

/**
 * The prior weight of a drift that begins at this run, counted from 1. Over all runs the weights add up to 1. A quarter
 * is on the first, for a grader that never kept its limit.
 */
function weighStart(run: number): number {
  return (0.75 * 50) / ((49 + run) * (50 + run)) + (run === 1 ? 0.25 : 0);
}

/** ln(eᵃ + eᵇ). A long healthy history would underflow, and a bad one overflow. */
function addLogs(a: number, b: number): number {
  if (b === Number.NEGATIVE_INFINITY) return a;
  return Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
}

function logGain({ audits, errors, allowedRate }: AuditedRun, growth: number): number {
  return errors * Math.log(growth) - audits * Math.log1p(allowedRate * (growth - 1));
}

/** The index of the run from which any bet has gained most: Page's (1954) estimate of where a change began. */
export function findLikeliestStart(runs: readonly AuditedRun[]): number {
  const bets = GROWTHS.map((growth) => {
    let [start, gain] = [0, 0];
    for (const [index, run] of runs.entries()) {
      if (gain <= 0) [start, gain] = [index, 0];
      gain += logGain(run, growth);
    }
    return { start, gain };
  });
  return bets.reduce((best, bet) => (bet.gain > best.gain ? bet : best)).start;
}

/**
 * The evidence, after each run, that errors have become more likely than is allowed: a weighted Shiryaev-Roberts
 * e-detector (Shin, Ramdas and Rinaldo, 2023). While they have not, the chance that it ever reaches 1 / delta is at
 * most delta, by Ville's inequality. That holds for the mean of several such detectors too.
 */
export function traceEvidence(runs: readonly AuditedRun[]): number[] {
  let logWealths = GROWTHS.map(() => Number.NEGATIVE_INFINITY);
  return runs.map((run, index) => {
    logWealths = GROWTHS.map((growth, bet) => {
      const staked = addLogs(logWealths[bet] as number, Math.log(weighStart(index + 1) * (run.stakeShare ?? 1)));
      return staked + logGain(run, growth);
    });
    return averageEvidence(logWealths.map(Math.exp));
  });
}

/** It stays finite, which JSON needs. */
export function averageEvidence(all: readonly number[], detectors: number = all.length): number {
  return Math.min(Number.MAX_VALUE, sum(all) / detectors);
}
