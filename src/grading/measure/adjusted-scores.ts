import { groupBy } from "../../base/group-by.js";
import { type Message, say } from "../../base/message.js";
import { buildScorer, findScoreRange, type Label, type Scale } from "../../base/scale.js";
import { lowerFirst } from "../../base/words.js";
import { binomialCdf } from "../../stats/binomial.js";
import { joinRuns, pairKindAt } from "../pair/join.js";
import { selectDrawnLabels, warnOfUndrawnLabels } from "../pair/label-draw.js";
import { buildPairing } from "../pair/pairing.js";
import { canBeLabelled, countRows, EMPTY_CELL, type Tally, wasOpenToAudit } from "../pair/tally.js";
import { numberAt } from "../read/number-column.js";
import type { RowKind } from "../read/row.js";
import { matchAll, type SettledRun } from "../read/run.js";
import { countAudits, RARE_SHORTFALL } from "./audits.js";
import { describeAudits, describeLabels, fillBlanks, listPossibleLabels } from "./corrected.js";
import { isHandledAsRun } from "./route.js";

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
  adjust(row: RowKind, index: number): AdjustedScore;
}

/** What is known of one row's check. */
interface Check {
  readonly recorded: Label;
  readonly checker: Label | null;
  readonly chance: number;
  /** For a row that was drawn, and whose check gave nothing: the verdicts that it might have given. */
  readonly blank?: readonly Label[] | undefined;
  /** The share of such rows that had no chance, though no row says so. */
  readonly closedShare?: number;
}

/** The estimator of Horvitz and Thompson (1952): a checked row's error stands for 1 / its chance. */
function buildAdjuster(scale: Scale): (check: Check) => AdjustedScore {
  const [scoreOf, anyScore] = [buildScorer(scale), findScoreRange(scale)];
  return ({ recorded, checker, chance, blank, closedShare = 0 }) => {
    const own = scoreOf(recorded);
    const isChecked = checker !== null && chance > 0;
    const value = isChecked ? own + (scoreOf(checker) - own) / chance : own;
    const unknownRows = chance === 0 ? 1 : blank ? 1 / chance : closedShare;
    const [lowest, highest] = blank ? [scoreOf(blank[0] as Label), scoreOf(blank.at(-1) as Label)] : anyScore;
    return {
      value,
      low: value + unknownRows * Math.min(0, lowest - own),
      high: value + unknownRows * Math.max(0, highest - own),
      isChecked,
    };
  };
}

/** The rows that the cheap judge decided, with all that says how they were audited. */
function tallyHandled({ table, isSuperseded }: SettledRun): Tally {
  const counts = new Uint32Array(table.kinds.length);
  for (let index = 0; index < table.ids.count; index += 1)
    if (!isSuperseded[index]) (counts[table.kind[index] as number] as number) += 1;
  const cells = table.kinds.map(({ category, verdict: final, decidedBy, auditRate, auditVerdict: audit }, kind) => {
    return { ...EMPTY_CELL, category, final, decidedBy, auditRate, audit, rows: counts[kind] as number };
  });
  return cells.filter((cell) => cell.rows > 0 && isHandledAsRun(cell));
}

/** Null where the cheap judge decided rows, and none was audited. */
export function adjustByAudits(run: SettledRun): Adjustment | null {
  const all = tallyHandled(run);
  const audited = all.filter(({ audit }) => audit !== null);
  if (all.length > 0 && audited.length === 0) return null;
  const lowestRate = Math.min(1, ...audited.map(describeAudits(all).chanceOf).filter(Boolean));
  // A small category may have no draw by luck. A large one was never open to any.
  const isClosed = (own: Tally): boolean =>
    !own.some(wasOpenToAudit) && binomialCdf(0, countRows(own), lowestRate) < RARE_SHORTFALL;
  const open = [...groupBy(all, ({ category }) => category).values()].filter((own) => !isClosed(own)).flat();
  const openCategories = new Set(open.map(({ category }) => category));
  const [{ chanceOf, closedShare }, { failed }] = [describeAudits(open), countAudits(open)];
  const [adjust, { labels }] = [buildAdjuster(run.table.scale), run.table.scale];
  return {
    lowestRate,
    adjust({ category, verdict, firstVerdict, decidedBy, auditVerdict: checker, auditRate }) {
      if (decidedBy === "reference") return adjust({ recorded: verdict as Label, checker: null, chance: 1 });
      const blank = failed > 0 && checker === null && auditRate ? labels : undefined;
      const chance = openCategories.has(category) ? chanceOf({ auditRate }) : 0;
      return adjust({ recorded: firstVerdict as Label, checker, chance, blank, closedShare });
    },
  };
}

/** A sheet belongs to the run whose answers it holds. */
export function isSheetOf(sheet: SettledRun, run: SettledRun): boolean {
  const sealed = Array.from({ length: sheet.table.ids.count }, (_, index) => numberAt(sheet.table.answerHash, index));
  const graded = Array.from(matchAll(run, sheet.table), (match) => numberAt(run.table.answerHash, match) ?? 0);
  // A sheet with no answers would fit any run.
  return sealed.some(Boolean) && sealed.every((hash, index) => hash === graded[index]);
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
  const joined = joinRuns({ candidate: run, questions, randomLabels });
  const { tally, warnings } = buildPairing(joined);
  const questionOf = new Int32Array(run.table.ids.count);
  for (let at = 0; at < joined.count; at += 1) questionOf[joined.candidateRow[at] as number] = at;
  const onLabels = [
    ...warnings,
    ...warnOfUndrawnLabels(tally).map((warning) => say`In ${run.input.name}, ${lowerFirst(warning)}`),
  ];
  const drawn = selectDrawnLabels(tally);
  const labelled = drawn.filter(({ truth }) => truth !== null);
  if (labelled.length === 0) return { adjustment: null, warnings: onLabels };
  // A blank is allowed for by itself, so here the chance is that of being drawn.
  const { chanceOf } = describeLabels(fillBlanks(drawn, "lowest"));
  const areAllFair = countRows(labelled) === countRows(tally, (cell) => canBeLabelled(cell) && cell.truth !== null);
  const adjust = buildAdjuster(run.table.scale);
  function adjustRow({ verdict }: RowKind, index: number): AdjustedScore {
    const { cell } = pairKindAt(joined, questionOf[index] as number);
    const checker = areAllFair || cell.drawnForLabel ? cell.truth : null;
    const blank =
      cell.truth === null && (cell.drawnForLabel || cell.ratings !== null) ? listPossibleLabels(cell) : undefined;
    return adjust({ recorded: verdict as Label, checker, chance: chanceOf(cell), blank });
  }
  return {
    adjustment: { lowestRate: Math.min(...new Set(labelled.map(chanceOf))), adjust: adjustRow },
    warnings: onLabels,
  };
}
