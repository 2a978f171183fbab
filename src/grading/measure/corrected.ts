import { groupBy } from "../../base/group-by.js";
import { isPassFail, type Label } from "../../base/scale.js";
import { clusteredBounds, widest } from "../../stats/cluster-robust.js";
import { sumMoments } from "../../stats/cluster-sums.js";
import { type Interval, sum } from "../../stats/counts.js";
import { TAIL_OF_95 } from "../../stats/intervals.js";
import { addParts, type EstimatedPart, stratifiedShare } from "../../stats/stratified.js";
import { selectDrawnLabels } from "../pair/label-draw.js";
import { type Cell, countRows, listAuditRates, scaleOf, type Tally, verdictBeforeAudit } from "../pair/tally.js";
import { categoryOf } from "../read/row.js";
import { countAudits } from "./audits.js";

/** The pass rate that a checker would have given the cheap judge's rows, from those of them that it checked. */
export interface CorrectedScore {
  /** The checker: the trusted judge, in a log's audits, or whoever gave the trusted labels. */
  readonly by: "audit" | "truth";
  readonly rows: number;
  readonly checked: number;
  /** Rows that no check speaks for. They keep their verdicts, and the interval allows for any. */
  readonly unchecked: number;
  /** Rows that were drawn for a label, and have none for this answer. The interval allows for any. */
  readonly blank: number;
  /** The cheap judge's own pass rate on the same rows. */
  readonly recorded: number;
  readonly estimate: number;
  /** An approximate 95% interval. */
  readonly interval: Interval;
}

/** How some rows came to be checked. */
interface Checking {
  readonly by: CorrectedScore["by"];
  readonly cells: Tally;
  /** The checker gave the recorded verdict itself. */
  readonly isKnown: (cell: Cell) => boolean;
  /** A checked row's chance of being checked. 0 for a row that had none. */
  readonly chanceOf: (cell: Cell) => number;
  /** The chance that a category's rows had, as far as it is known. */
  readonly chanceIn: (category: Tally) => number;
  /** The share of the other rows that had none either, though no row says so. */
  readonly closedShare: number;
}

interface Part extends EstimatedPart {
  readonly isUnchecked?: true;
}

function keepVerdict(size: number, verdict: Label): Part {
  return { size, estimate: Number(verdict === "pass"), interval: [0, 1], isUnchecked: true };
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

/** The rows with one recorded verdict: those known, those that the checks speak for, and the rest. */
function splitRows(stratum: Tally, verdict: Label, checking: Checking): Part[] {
  const cells = stratum.filter((cell) => verdictBeforeAudit(cell) === verdict);
  const known = countRows(cells, checking.isKnown);
  const open = cells.filter((cell) => !checking.isKnown(cell) && checking.chanceOf(cell) > 0);
  const rate = estimatePassRate(open, checking);
  const spokenFor = rate ? countRows(open) * (1 - checking.closedShare) : 0;
  const certain = Number(verdict === "pass");
  return [
    { size: known, estimate: certain, interval: [certain, certain] },
    ...(rate ? [{ size: spokenFor, ...rate }] : []),
    keepVerdict(countRows(cells) - known - spokenFor, verdict),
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

function correctBy(checking: Checking): CorrectedScore[] {
  const { by, cells, isKnown } = checking;
  const checked = countRows(cells, (cell) => cell[by] !== null && !isKnown(cell));
  if (checked === 0) return [];
  const parts = stratify(checking).flatMap((stratum) =>
    ["pass", "fail"].flatMap((verdict) => splitRows(stratum, verdict, checking)),
  );
  const rows = countRows(cells);
  const unchecked = Math.round(sum(parts.map(({ size, isUnchecked }) => (isUnchecked ? size : 0))));
  const recorded = countRows(cells, ({ final }) => final === "pass") / rows;
  return [{ by, rows, checked, unchecked, blank: 0, recorded, ...addParts(parts) }];
}

function describeAudits(tally: Tally): Checking {
  const cells = tally.filter(({ final }) => final !== null);
  // Audits are the log's own, whatever a trusted judge's run beside it has.
  const asLogAlone = (own: Tally): Tally => own.map((cell) => ({ ...cell, step: "unpaired" }));
  const { handled, drawn, closed } = countAudits(asLogAlone(cells));
  const hasOneRate = listAuditRates(asLogAlone(cells)).size === 1;
  const findLowestRate = (own: Tally): number => {
    const rates = [...listAuditRates(asLogAlone(own))].flatMap((rate) => rate || []);
    return rates.length > 0 ? Math.min(...rates) : 0;
  };
  return {
    by: "audit",
    cells,
    isKnown: ({ decidedBy }) => decidedBy === "reference",
    // Where a log records no rate, the share that was drawn stands for it.
    chanceOf: ({ auditRate }) => auditRate ?? drawn / handled,
    chanceIn: hasOneRate ? () => drawn / handled : findLowestRate,
    closedShare: closed / handled,
  };
}

function describeLabels(cells: Tally): Checking {
  const shareLabelled = (own: Tally): number => countRows(own, ({ truth }) => truth !== null) / countRows(own);
  const chances = new Map([...groupBy(cells, categoryOf)].map(([category, own]) => [category, shareLabelled(own)]));
  const chanceOf = (cell: Cell): number => chances.get(categoryOf(cell)) ?? 0;
  return { by: "truth", cells, isKnown: () => false, chanceOf, chanceIn: shareLabelled, closedShare: 0 };
}

/** People leave the hard rows blank, so the interval runs from all of those failing to all of them passing. */
function correctByLabels(tally: Tally): CorrectedScore[] {
  const cells = selectDrawnLabels(tally);
  const isBlank = ({ drawnForLabel, truth }: Cell): boolean => drawnForLabel && truth === null;
  const [scores, blank] = [correctBy(describeLabels(cells)), countRows(cells, isBlank)];
  if (blank === 0) return scores;
  const extremes = ["fail", "pass"].flatMap((truth) =>
    correctBy(describeLabels(cells.map((cell) => (isBlank(cell) ? { ...cell, truth } : cell)))),
  );
  return scores.map((score) => ({
    ...score,
    blank,
    interval: extremes.map(({ interval }) => interval).reduce((a, b) => widest(a, b), score.interval),
  }));
}

export function correctScore(tally: Tally): CorrectedScore[] {
  if (!isPassFail(scaleOf(tally))) return [];
  return [
    ...(tally.some(({ audit }) => audit !== null) ? correctBy(describeAudits(tally)) : []),
    ...(tally.some(({ truth }) => truth !== null) ? correctByLabels(tally) : []),
  ];
}
