import { traceEvidence } from "../../../../src/stats/drift.js";
import { exactBounds } from "../../../../src/stats/intervals.js";
import { seededRandom } from "../../../../src/stats/random.js";

const [HISTORIES, RUNS, AUDITS, ALLOWED] = [1000, 50, 100, 0.01];

/** Seeded histories of fifty runs with 100 audits each, against a target of 99%. `rateAt` is a run's true error rate. */
function drawHistories(rateAt) {
  const random = seededRandom(4);
  function drawRun(_, run) {
    let errors = 0;
    for (let audit = 0; audit < AUDITS; audit += 1) errors += Number(random() < rateAt(run + 1));
    return { audits: AUDITS, errors, allowedRate: ALLOWED };
  }
  return Array.from({ length: HISTORIES }, () => Array.from({ length: RUNS }, drawRun));
}

/** The run of each history's alarm, or 0. */
export function findAlarms(rateAt) {
  return drawHistories(rateAt).map((runs) => traceEvidence(runs).findIndex((evidence) => evidence >= 20) + 1);
}

/** The share of histories in which a review at 95% of all audits so far fails at some look, for a grader at its bar. */
export function shareFailedByReviews() {
  const mostErrors = Array.from({ length: RUNS }, (_, run) => {
    const trials = (run + 1) * AUDITS;
    let errors = run;
    while (exactBounds({ successes: errors + 1, trials }, 0.05)[0] <= ALLOWED) errors += 1;
    return errors;
  });
  const fails = (runs) => {
    let errors = 0;
    return runs.some((run, at) => {
      errors += run.errors;
      return errors > mostErrors[at];
    });
  };
  return drawHistories(() => ALLOWED).filter(fails).length / HISTORIES;
}
