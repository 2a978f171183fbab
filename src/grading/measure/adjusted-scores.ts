import { getOrInsert } from "../../base/group-by.js";
import type { Message } from "../../base/message.js";
import { say } from "../../base/message.js";
import type { Label, Scale } from "../../base/scale.js";
import { buildScorer, listScores } from "../../base/scale.js";
import { lowerFirst } from "../../base/words.js";
import { selectDrawnLabels, warnOfUndrawnLabels } from "../pair/label-draw.js";
import { buildPairing } from "../pair/pairing.js";
import type { Cell } from "../pair/tally.js";
import { canBeLabelled, countRows, EMPTY_CELL } from "../pair/tally.js";
import type { Row } from "../read/row.js";
import { rowAt, rowsOf } from "../read/row-table.js";
import type { SettledRun } from "../read/run.js";
import { matchingRow } from "../read/run.js";
import { countAudits } from "./audits.js";
import { describeAudits, describeLabels } from "./corrected.js";

/** A row's score, moved so that on average it is the checker's. Where no check speaks for it, that lies between two ends. */
export interface AdjustedScore {
  readonly value: number;
  readonly low: number;
  readonly high: number;
  readonly isChecked: boolean;
}

/** How one run's checks correct each of its rows. */
export interface Adjustment {
  /** The smallest chance of a check that a checked row had. */
  readonly lowestRate: number;
  adjust(row: Row, index: number): AdjustedScore;
}

/** What is known of one row's check. */
interface Check {
  readonly recorded: Label;
  readonly checker: Label | null;
  readonly chance: number;
  /** It was drawn, and the check gave nothing. */
  readonly isBlank: boolean;
  /** The share of such rows that had no chance, though no row says so. */
  readonly closedShare: number;
}

/** The estimator of Horvitz and Thompson (1952): a checked row's error stands for 1 / its chance. */
function buildAdjuster(scale: Scale): (check: Check) => AdjustedScore {
  const [scoreOf, scores] = [buildScorer(scale), listScores(scale)];
  const [lowest, highest] = [Math.min(...scores), Math.max(...scores)];
  return ({ recorded, checker, chance, isBlank, closedShare }) => {
    const own = scoreOf(recorded);
    const isChecked = checker !== null && chance > 0;
    const value = isChecked ? own + (scoreOf(checker) - own) / chance : own;
    const unknownRows = chance === 0 ? 1 : isBlank ? 1 / chance : closedShare;
    return { value, low: value + unknownRows * (lowest - own), high: value + unknownRows * (highest - own), isChecked };
  };
}

/** Null where the cheap judge decided rows, and none was audited. */
export function adjustByAudits({ table, input, isSuperseded }: SettledRun): Adjustment | null {
  if (!("audit_verdict" in input.fields || "decided_by" in input.fields)) return null;
  const handled = new Map<number | null, Record<"audited" | "other", number>>();
  for (let index = 0; index < table.ids.count; index += 1) {
    const row = rowAt(table, index);
    if (isSuperseded[index] || row.verdict === null || row.decidedBy === "reference") continue;
    getOrInsert(handled, row.auditRate, () => ({ audited: 0, other: 0 }))[row.auditVerdict ? "audited" : "other"] += 1;
  }
  const cells = [...handled]
    .flatMap(([auditRate, { audited, other }]): Cell[] => [
      { ...EMPTY_CELL, final: "any", auditRate, audit: "any", rows: audited },
      { ...EMPTY_CELL, final: "any", auditRate, rows: other },
    ])
    .filter(({ rows }) => rows > 0);
  const audited = cells.filter(({ audit }) => audit !== null);
  if (cells.length > 0 && audited.length === 0) return null;
  const [{ chanceOf, closedShare }, { failed }] = [describeAudits(cells), countAudits(cells)];
  const adjust = buildAdjuster(table.scale);
  return {
    lowestRate: Math.min(1, ...audited.map(chanceOf).filter(Boolean)),
    adjust({ verdict, firstVerdict, decidedBy, auditVerdict: checker, auditRate }) {
      if (decidedBy === "reference")
        return adjust({ recorded: verdict as Label, checker: null, chance: 1, isBlank: false, closedShare: 0 });
      const isBlank = failed > 0 && checker === null && Boolean(auditRate);
      return adjust({
        recorded: firstVerdict as Label,
        checker,
        chance: chanceOf({ auditRate }),
        isBlank,
        closedShare,
      });
    },
  };
}

/** A sheet belongs to the run whose answers it holds. */
export function isSheetOf(sheet: SettledRun, run: SettledRun): boolean {
  if (!("answer_hash" in sheet.input.fields)) return false;
  return [...rowsOf(sheet.table)].every(
    ({ answerHash }, index) => answerHash === (matchingRow(run, sheet.table, index)?.answerHash ?? 0),
  );
}

/** Null unless some of the run's labels are a fair draw. A side table that has labels counts only if it is the run's own sheet. */
export function adjustByLabels(
  run: SettledRun,
  sideTables: readonly SettledRun[],
  randomLabels: boolean,
): { adjustment: Adjustment | null; warnings: readonly Message[] } {
  const hasLabels = ({ input }: SettledRun): boolean => "truth" in input.fields;
  const questions = sideTables.filter((table) => !hasLabels(table) || isSheetOf(table, run));
  if (![run, ...questions].some(hasLabels)) return { adjustment: null, warnings: [] };
  const cells: Cell[] = [];
  const { tally, warnings } = buildPairing({ candidate: run, questions, randomLabels }, ({ index, cell }) => {
    cells[index] = cell;
  });
  const onLabels = [
    ...warnings,
    ...warnOfUndrawnLabels(tally).map((warning) => say`In ${run.input.name}, ${lowerFirst(warning)}`),
  ];
  const drawn = selectDrawnLabels(tally);
  const labelled = drawn.filter(({ truth }) => truth !== null);
  if (labelled.length === 0) return { adjustment: null, warnings: onLabels };
  const { chanceOf } = describeLabels(drawn);
  const areAllFair = countRows(labelled) === countRows(tally, (cell) => canBeLabelled(cell) && cell.truth !== null);
  const adjust = buildAdjuster(run.table.scale);
  function adjustRow({ verdict }: Row, index: number): AdjustedScore {
    const cell = cells[index] as Cell;
    const checker = areAllFair || cell.drawnForLabel ? cell.truth : null;
    const isBlank = cell.truth === null && (cell.drawnForLabel || cell.ratings !== null);
    return adjust({ recorded: verdict as Label, checker, chance: chanceOf(cell), isBlank, closedShare: 0 });
  }
  return {
    adjustment: { lowestRate: Math.min(...new Set(labelled.map(chanceOf))), adjust: adjustRow },
    warnings: onLabels,
  };
}
