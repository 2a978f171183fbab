import { PASS_FAIL } from "../../../src/base/scale.js";
import { correctScore } from "../../../src/grading/measure/corrected.js";
import { seededRandom } from "../../../src/stats/random.js";

const RUNS = 1000;

/** Categories: their rows, the share that is checked, how many of the passes and of the fails the checker reverses, and the share that passes. */
export const CASES = {
  "5% audits of a good grader": ["audit", [2000, 0.05, 0.01, 0.01]],
  "10% audits of a lenient grader": ["audit", [2000, 0.1, 0.2, 0.02]],
  "audits at two rates": ["audit", [1500, 0.04, 0.05, 0.05], [500, 0.4, 0.3, 0.05]],
  "labels, most of them on a small, hard category": ["truth", [1800, 0.05, 0.1, 0.1], [200, 0.5, 0.4, 0.1]],
  "labels that are thin where the rare verdict errs": ["truth", [2000, 0.025, 0, 0.67, 0.97], [200, 0.25, 0, 0, 0.4]],
  "audits that are thin where the rare verdict errs": ["audit", [1000, 0.02, 0, 0.67, 0.94], [1000, 0.2, 0, 0, 0.5]],
};

function drawCells(random, by, [rows, rate, lenient, strict, passes = 0.6], category) {
  const kinds = [
    ["pass", "pass", passes * (1 - lenient)],
    ["pass", "fail", passes * lenient],
    ["fail", "pass", (1 - passes) * strict],
    ["fail", "fail", (1 - passes) * (1 - strict)],
  ];
  return kinds.flatMap(([final, checker, share]) => {
    const size = Math.round(rows * share);
    let checked = 0;
    for (let row = 0; row < size; row += 1) checked += Number(random() < rate);
    const blank = {
      scale: PASS_FAIL,
      step: "unpaired",
      decidedBy: "first",
      audit: null,
      auditRate: null,
      truth: null,
      clusters: null,
    };
    const cell = { ...blank, category: String(category), final, checker };
    const marks = { [by]: checker, drawnForLabel: by === "truth", auditRate: by === "audit" ? rate : null };
    return [
      { ...cell, rows: size - checked },
      { ...cell, ...marks, rows: checked },
    ].filter((own) => own.rows > 0);
  });
}

/** The share of seeded draws whose interval holds the checker's pass rate on all rows. */
export function measureCoverage(name) {
  const [[by, ...categories], random] = [CASES[name], seededRandom(9)];
  let covered = 0;
  for (let run = 0; run < RUNS; run += 1) {
    const cells = categories.flatMap((category, at) => drawCells(random, by, category, at));
    const [{ interval, rows }] = correctScore(cells);
    const truth = cells.reduce((passes, cell) => passes + (cell.checker === "pass" ? cell.rows : 0), 0) / rows;
    covered += Number(interval[0] <= truth && truth <= interval[1]);
  }
  return covered / RUNS;
}
