import { groupBy, sortedGroups } from "../../base/group-by.js";
import { pick } from "../../base/objects.js";
import { buildScorer, findScoreRange, isPassFail, type Label, listScores } from "../../base/scale.js";
import { clusteredBounds, meanInterval, widest } from "../../stats/cluster-robust.js";
import { countClusters, sumMoments } from "../../stats/cluster-sums.js";
import { type Interval, sum } from "../../stats/counts.js";
import { TAIL_OF_95 } from "../../stats/intervals.js";
import { correctMean, findPad } from "../../stats/padded-mean.js";
import { addParts, type EstimatedPart, stratifiedShare } from "../../stats/stratified.js";
import { selectDrawnLabels } from "../pair/label-draw.js";
import { type Cell, countRows, listAuditRates, scaleOf, type Tally, verdictBeforeAudit } from "../pair/tally.js";
import { listRatings } from "../read/ratings.js";
import { categoryOf } from "../read/row.js";
import { countAudits } from "./audits.js";

/** The pass rate, or mean score, that a checker would have given the cheap judge's rows, from those of them that it checked. */
export interface CorrectedScore {
  /** The checker: the trusted judge, in a log's audits, or whoever gave the trusted labels. */
  readonly by: "audit" | "truth";
  readonly rows: number;
  readonly checked: number;
  /** Rows that no check speaks for. They keep their verdicts, and the interval allows for any. */
  readonly unchecked: number;
  /** Rows that were drawn for a label, and have none for this answer. The interval allows for any. */
  readonly blank: number;
  /** The score as recorded on the same rows. */
  readonly recorded: number;
  readonly estimate: number;
  /** An approximate 95% interval. */
  readonly interval: Interval;
}

/** How some rows came to be checked. */
export interface Checking {
  readonly by: CorrectedScore["by"];
  readonly cells: Tally;
  /** The checker gave the recorded verdict itself. */
  readonly isKnown: (cell: Cell) => boolean;
  /** A checked row's chance of being checked. 0 for a row that had none. */
  readonly chanceOf: (cell: Pick<Cell, "auditRate"> & Partial<Cell>) => number;
  /** The chance that a category's rows had, as far as it is known. */
  readonly chanceIn: (category: Tally) => number;
  /** The share of the other rows that had none either, though no row says so. */
  readonly closedShare: number;
}

type Within = (cell: Cell) => boolean;

interface Part extends EstimatedPart {
  readonly isUnchecked?: true;
}

export function averageScore(cells: Tally, verdictOf: (cell: Cell) => Label | null): number {
  const scoreOf = buildScorer(scaleOf(cells));
  return sum(cells.map((cell) => cell.rows * scoreOf(verdictOf(cell) as Label))) / (countRows(cells) || 1);
}

/** Each checked row stands for 1 / its chance. Null where none was checked. */
function estimatePassRate(cells: Tally, { by, chanceOf }: Checking): Omit<Part, "size"> | null {
  const checked = cells.filter((cell) => cell[by] !== null);
  const weighted = stratifiedShare(
    checked.map((cell) => ({
      size: cell.rows / chanceOf(cell),
      successes: cell[by] === "pass" ? cell.rows : 0,
      trials: cell.rows,
    })),
  );
  // An audit draws each row by itself. Labels may have been given a whole cluster at a time.
  const passes = sumMoments(by === "truth" ? checked : [], (cell) => cell[by] === "pass");
  const interval = weighted && clusteredBounds(weighted, passes, TAIL_OF_95);
  return interval && { estimate: weighted.estimate, interval };
}

const FEWEST_FOR_A_SLOPE = 3;

/** Null with too few checks to tell their spread. */
function estimateMean(cells: Tally, { by, chanceOf }: Checking): Omit<Part, "size"> | null {
  const [scale, checked] = [scaleOf(cells), cells.filter((cell) => cell[by] !== null)];
  if (countRows(checked) < FEWEST_FOR_A_SLOPE) return null;
  const scoreOf = buildScorer(scale);
  const recordedOf = (cell: Cell): Label | null => (by === "audit" ? cell.first : cell.final);
  const checks = checked.map((cell) => ({
    ...pick(cell, "rows", "clusters"),
    weight: 1 / chanceOf(cell),
    recorded: scoreOf(recordedOf(cell) as Label),
    checker: scoreOf(cell[by] as Label),
  }));
  const all = { rows: countRows(cells), recorded: averageScore(cells, recordedOf) };
  const { estimate, margin, slope } = correctMean(all, checks, findPad(listScores(scale)));
  const residuals = sumMoments(by === "truth" ? checks : [], ({ recorded, checker }) => checker - slope * recorded);
  const [low, high] =
    countClusters(residuals) === null
      ? [0, 0]
      : meanInterval(residuals, 2 * Math.max(...listScores(scale).map(Math.abs)));
  const wider = Math.max(margin, (Math.sqrt(1 - countRows(checked) / all.rows) * (high - low)) / 2);
  return { estimate, interval: [estimate - wider, estimate + wider] };
}

/** Some rows in three parts: those known, those that the checks speak for, and the rest. */
function splitRows(cells: Tally, checking: Checking, range: Interval): Part[] {
  const [known, unknown] = [cells.filter(checking.isKnown), cells.filter((cell) => !checking.isKnown(cell))];
  const open = unknown.filter((cell) => checking.chanceOf(cell) > 0);
  const estimated = (isPassFail(scaleOf(cells)) ? estimatePassRate : estimateMean)(open, checking);
  const spokenFor = estimated ? countRows(open) * (1 - checking.closedShare) : 0;
  const [certain, rest] = [averageScore(known, ({ final }) => final), countRows(unknown) - spokenFor];
  const sumOf = (own: Tally): number => countRows(own) * averageScore(own, ({ final }) => final);
  const keptScore = rest > 0 ? (sumOf(unknown) - (sumOf(open) * spokenFor) / (countRows(open) || 1)) / rest : 0;
  return [
    { size: countRows(known), estimate: certain, interval: [certain, certain] },
    ...(estimated ? [{ size: spokenFor, ...estimated }] : []),
    { size: rest, estimate: keptScore, interval: range, isUnchecked: true },
  ];
}

/**
 * Categories whose chances are within a factor of two. A thinly checked one may have no check among its rarer verdict,
 * and the checks of a denser one would then speak for those rows with an assurance that they do not have.
 */
function stratify({ cells, chanceIn }: Checking): Tally[] {
  const categories = [...groupBy(cells, categoryOf).values()].map((own) => ({ own, chance: chanceIn(own) }));
  const thinnest = Math.min(...categories.map(({ chance }) => chance).filter((chance) => chance > 0));
  const strata = groupBy(categories, ({ chance }) => Math.floor(Math.log2(chance / thinnest)));
  return [...strata.values()].map((stratum) => stratum.flatMap(({ own }) => own));
}

function correctBy(all: Checking, isWithin: Within): CorrectedScore[] {
  const checking = { ...all, cells: all.cells.filter(isWithin) };
  const { by, cells, isKnown } = checking;
  const checked = countRows(cells, (cell) => cell[by] !== null && !isKnown(cell));
  if (checked === 0) return [];
  const scale = scaleOf(cells);
  const range = findScoreRange(scale);
  // Each of two verdicts has checks enough for a rate of its own. Among more, a slope does that work.
  const keyOf = (cell: Cell): Label | null =>
    !isPassFail(scale) ? null : by === "audit" ? verdictBeforeAudit(cell) : cell.final;
  const parts = stratify(checking).flatMap((stratum) =>
    sortedGroups(stratum, keyOf)
      .toReversed()
      .flatMap(([, own]) => splitRows(own, checking, range)),
  );
  const unchecked = Math.round(sum(parts.map(({ size, isUnchecked }) => (isUnchecked ? size : 0))));
  const recorded = averageScore(cells, ({ final }) => final);
  return [{ by, rows: countRows(cells), checked, unchecked, blank: 0, recorded, ...addParts(parts, range) }];
}

export function describeAudits(tally: Tally): Checking {
  // Audits are the log's own, whatever a trusted judge's run beside it has.
  const cells = tally.filter(({ final }) => final !== null).map((cell): Cell => ({ ...cell, step: "unpaired" }));
  const { handled, drawn, closed } = countAudits(cells);
  const findLowestRate = (own: Tally): number => {
    const rates = [...listAuditRates(own)].flatMap((rate) => rate || []);
    return rates.length > 0 ? Math.min(...rates) : 0;
  };
  return {
    by: "audit",
    cells,
    isKnown: ({ decidedBy }) => decidedBy === "reference",
    // Where a log records no rate, the share that was drawn stands for it.
    chanceOf: ({ auditRate }) => auditRate ?? drawn / handled,
    chanceIn: listAuditRates(cells).size === 1 ? () => drawn / handled : findLowestRate,
    closedShare: closed / handled,
  };
}

export function describeLabels(cells: Tally): Checking {
  const shareLabelled = (own: Tally): number => countRows(own, ({ truth }) => truth !== null) / countRows(own);
  const chances = new Map([...groupBy(cells, categoryOf)].map(([category, own]) => [category, shareLabelled(own)]));
  const chanceOf: Checking["chanceOf"] = ({ category = null }) => chances.get(categoryOf({ category })) ?? 0;
  return { by: "truth", cells, isKnown: () => false, chanceOf, chanceIn: shareLabelled, closedShare: 0 };
}

function isBlankLabel({ drawnForLabel, truth }: Cell): boolean {
  return drawnForLabel && truth === null;
}

/** What a blank row's label may be, lowest first: any or, where its raters tie, one of theirs. */
export function listPossibleLabels(cell: Cell): readonly Label[] {
  return cell.ratings === null ? cell.scale.labels : listRatings(cell, cell.scale);
}

export function fillBlanks(cells: Tally, end: "lowest" | "highest"): Tally {
  const labelOf = (cell: Cell): Label => listPossibleLabels(cell).at(end === "lowest" ? 0 : -1) as Label;
  return cells.map((cell) => (isBlankLabel(cell) ? { ...cell, truth: labelOf(cell) } : cell));
}

/** People leave the hard rows blank, so the interval runs from the lowest label on all of those to the highest. */
function correctByLabels(tally: Tally, isWithin: Within): CorrectedScore[] {
  const cells = selectDrawnLabels(tally);
  const [scores, blank] = [correctBy(describeLabels(cells), isWithin), countRows(cells.filter(isWithin), isBlankLabel)];
  if (blank === 0) return scores;
  const extremes = (["lowest", "highest"] as const).flatMap((end) =>
    correctBy(describeLabels(fillBlanks(cells, end)), isWithin),
  );
  const intervals = extremes.map(({ interval }) => interval);
  return scores.map((score) => ({ ...score, blank, interval: intervals.reduce(widest, score.interval) }));
}

/** `isWithin` picks some rows, such as one system's. They had the chances of a check that all rows show. */
export function correctScore(tally: Tally, isWithin: Within = () => true): CorrectedScore[] {
  if (!scaleOf(tally).ordered) return [];
  return [
    ...(tally.some(({ audit }) => audit !== null) ? correctBy(describeAudits(tally), isWithin) : []),
    ...(tally.some(({ truth }) => truth !== null) ? correctByLabels(tally, isWithin) : []),
  ];
}
