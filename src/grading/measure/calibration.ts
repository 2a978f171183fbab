import { findDirection, isPassFail, type Label } from "../../base/scale.js";
import { type CalibrationScores, Forecasts } from "../../stats/calibration.js";
import {
  type Cell,
  isCheckable,
  isLogAlone,
  listAuditRates,
  scaleOf,
  type Tally,
  trustedVerdict,
  type WholeTally,
} from "../pair/tally.js";

/** How well the cheap judge's probability for its own verdict foretells that the verdict holds. */
export interface Calibration extends CalibrationScores {
  readonly against: "reference" | "truth";
  /** The same rows scored as a forecast of a pass, which is how papers usually report a judge. Only for pass/fail. */
  readonly asPassProbability: Pick<CalibrationScores, "auroc" | "ece"> | null;
}

function calibrationAgainst(
  tally: Tally,
  against: Calibration["against"],
  standardOf: (cell: Cell) => Label | null,
): Calibration[] {
  const [own, asPass] = [new Forecasts(), new Forecasts()];
  const failing: Cell[] = [];
  const scale = scaleOf(tally);
  const hasPasses = isPassFail(scale);
  for (const cell of tally) {
    const standard = standardOf(cell);
    if (cell.probability === null || cell.first === null || standard === null) continue;
    own.add(cell.probability, cell, findDirection(scale, cell.first, standard) === null);
    if (!hasPasses) continue;
    if (cell.first === "pass") asPass.add(cell.probability, cell, standard === "pass");
    else failing.push(cell);
  }
  for (const cell of failing.reverse())
    asPass.add(Math.round((1 - (cell.probability ?? 0)) * 1e15) / 1e15, cell, standardOf(cell) === "pass");
  const [scores, passScores] = [own.scores(), asPass.scores()];
  const asPassProbability = passScores && { auroc: passScores.auroc, ece: passScores.ece };
  return scores ? [{ against, ...scores, asPassProbability }] : [];
}

/** Against the trusted judge and, where every graded row has a label, against the truth. A sample of labels would need weights. */
export function measureCalibration(tally: WholeTally): Calibration[] {
  const isLabelled = tally.every((cell) => cell.first === null || cell.probability === null || cell.truth !== null);
  const mixesAuditRates = isLogAlone(tally) && listAuditRates(tally).size > 1;
  const findTrusted = (cell: Cell): Label | null => (isCheckable(cell) ? trustedVerdict(cell) : null);
  return [
    ...(mixesAuditRates ? [] : calibrationAgainst(tally, "reference", findTrusted)),
    ...(isLabelled ? calibrationAgainst(tally, "truth", (cell) => cell.truth) : []),
  ];
}
