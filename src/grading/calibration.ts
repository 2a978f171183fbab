import { type CalibrationScores, calibrationScores } from "../stats/calibration.js";
import { levelsOf } from "./levels.js";
import type { Verdict } from "./row.js";
import { auditRatesOf, type Cell, checkOf, isCheckable, type Tally } from "./tally.js";

/** How well the first pass's probability for its own verdict foretells that the verdict holds. */
export interface Calibration extends CalibrationScores {
  readonly against: "reference" | "truth";
  /** The same rows scored as a forecast of a pass, which is how papers usually report a judge. */
  readonly asPassProbability: Pick<CalibrationScores, "auroc" | "ece">;
}

function calibrationAgainst(
  tally: Tally,
  against: Calibration["against"],
  standardOf: (cell: Cell) => Verdict | null,
): Calibration[] {
  const known = tally.filter((cell) => cell.probability !== null && cell.first !== null && standardOf(cell) !== null);
  const own = calibrationScores(levelsOf(known, (cell) => cell.first !== standardOf(cell)));
  const failing = (verdict: Verdict) => (cell: Cell) => (cell.first === verdict ? standardOf(cell) === "fail" : null);
  const byPass = new Map<number, { probability: number; rows: number; errors: number }>();
  for (const verdict of ["pass", "fail"] as const) {
    for (const level of levelsOf(known, failing(verdict))) {
      const probability = verdict === "pass" ? level.probability : Math.round((1 - level.probability) * 1e15) / 1e15;
      const { rows = 0, errors = 0 } = byPass.get(probability) ?? {};
      byPass.set(probability, { probability, rows: rows + level.rows, errors: errors + level.errors });
    }
  }
  const asPass = calibrationScores([...byPass.values()].sort((a, b) => b.probability - a.probability));
  return own && asPass ? [{ against, ...own, asPassProbability: { auroc: asPass.auroc, ece: asPass.ece } }] : [];
}

/** Against the reference and, where every graded row has a label, against the truth. A sample of labels would need weights. */
export function calibrationOf(tally: Tally): Calibration[] {
  const isLabelled = tally.every((cell) => cell.first === null || cell.probability === null || cell.truth !== null);
  return [
    ...(auditRatesOf(tally).size > 1
      ? []
      : calibrationAgainst(tally, "reference", (cell) => (isCheckable(cell) ? checkOf(cell) : null))),
    ...(isLabelled ? calibrationAgainst(tally, "truth", (cell) => cell.truth) : []),
  ];
}
