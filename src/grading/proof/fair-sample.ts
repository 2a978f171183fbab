import { clears } from "../../base/cutoff.js";
import { groupBy } from "../../base/group-by.js";
import type { Label } from "../../base/scale.js";
import { binomialCdf } from "../../stats/binomial.js";
import { sum } from "../../stats/counts.js";
import { type Cell, countRows, type Tally } from "../pair/tally.js";
import { categoryOf } from "../read/row.js";
import type { Base } from "./limit.js";

const BANDS = 10;
/** The chance of calling any category or band short, where rows go missing at random. */
const FALSE_SHORTFALL = 0.01;
/** A category that is comparable less often than this, relative to all rows, is not tested. */
const LEAST_SHARE = 0.5;

/** Some of the cheap judge's rows, of which fewer than usual can be compared. One of the first three names them. */
export interface Shortfall {
  readonly category: string | null;
  /** The lowest and the highest of a band. */
  readonly probabilities: readonly [low: number, high: number] | null;
  /** The cheap judge's. */
  readonly verdict: Label | null;
  readonly rows: number;
  readonly comparable: number;
  /** The share of all of its rows that can be compared. */
  readonly usualShare: number;
}

type Split = "category" | "band" | "verdict";

interface Part {
  readonly split: Split;
  readonly cells: Tally;
  readonly rows: number;
  readonly comparable: number;
  /** How often its rows are comparable: the usual rate, unless the two differ by more than chance. */
  readonly rate: number;
}

/** Whether a setting lets the cheap judge handle any of some cells, which come highest probability first. */
export type Reaches = (cells: Tally) => boolean;

export function reachesAt(cutoff: number): Reaches {
  return (cells) => clears(cells[0]?.probability ?? null, cutoff);
}

function countComparable(cells: Tally): { rows: number; comparable: number } {
  return { rows: countRows(cells, () => true), comparable: countRows(cells, ({ step }) => step === "comparable") };
}

/** The highest probability of each band but the last. Ties stay together, so there may be fewer than nine. */
function findBandTops(cells: Tally): number[] {
  const ascending = cells.filter(({ probability }) => probability !== null).reverse();
  const lastRank = countRows(ascending, () => true) - 1;
  const tops: number[] = [];
  let passed = 0;
  for (const { probability, rows } of ascending) {
    passed += rows;
    while (tops.length < BANDS - 1 && Math.floor(((tops.length + 1) * lastRank) / BANDS) < passed)
      tops.push(probability as number);
  }
  return [...new Set(tops)];
}

function measurePart(split: Split, cells: Tally, usualRate: number, level: number): Part {
  const { rows, comparable } = countComparable(cells);
  const tail = Math.min(binomialCdf(comparable, rows, usualRate), binomialCdf(rows - comparable, rows, 1 - usualRate));
  return { split, cells, rows, comparable, rate: tail < level ? comparable / rows : usualRate };
}

/** How often the rows of a limit's base may be comparable. Failures could all lie in the part that is checked most. */
function findBaseRate(base: Base, parts: readonly Part[], reached: readonly Part[]): number {
  if (base === "all") return 0;
  if (base === "failed") return parts.reduce((most, { rate }) => Math.max(most, rate), 0);
  return sum(reached.map(({ rows, rate }) => rows * rate)) / sum(reached.map(({ rows }) => rows));
}

/** What a sample's gaps cost a proof. */
export interface Discount {
  /** An allowed rate of errors is multiplied by this. */
  readonly factor: number;
  /** The part that sets it; null where it is 1. */
  readonly shortfall: Shortfall | null;
}

const NO_DISCOUNT: Discount = { factor: 1, shortfall: null };

/**
 * A proof carries over from the comparable rows to all rows, so it must notice where they differ. If a part is compared
 * half as often as the rest, the sample holds half of its errors, and all errors might lie there.
 */
export class FairSample {
  /** The share of the rows that is comparable. */
  readonly rate: number;
  /** The categories that are compared too seldom to be tested at all. */
  readonly thin: ReadonlyMap<string, Shortfall> = new Map();
  /** The other rows, split in each way that shows an uneven part. */
  private readonly splits: readonly (readonly Part[])[] = [];

  /** `cells` are those that the cheap judge could handle. */
  constructor(cells: Tally) {
    const { rows, comparable } = countComparable(cells);
    this.rate = rows === 0 ? 1 : comparable / rows;
    if (comparable === rows || comparable === 0) return;

    const [categories, tops] = [[...groupBy(cells, categoryOf).values()], findBandTops(cells)];
    const level = FALSE_SHORTFALL / (categories.length + tops.length + 1);
    const thin = categories
      .map((own) => measurePart("category", own, this.rate, level))
      .filter(({ rate }) => rate < LEAST_SHARE * this.rate);
    this.thin = new Map(thin.map((part) => [categoryOf(part.cells[0] as Cell), this.describe(part)]));

    const tested = cells.filter((cell) => !this.thin.has(categoryOf(cell)));
    const counts = countComparable(tested);
    const usualRate = counts.comparable / counts.rows;
    const splitBy = (split: Split, keyOf: (cell: Cell) => unknown): Part[] =>
      [...groupBy(tested, keyOf).values()].map((own) => measurePart(split, own, usualRate, level));
    this.splits = [
      splitBy("category", categoryOf),
      splitBy("band", ({ probability }) => (probability === null ? null : tops.findIndex((top) => probability <= top))),
      // Teams often have the trusted judge check only what the cheap one failed.
      splitBy("verdict", ({ first }) => first),
    ].filter((parts) => parts.some(({ rate }) => rate !== usualRate));
  }

  discount(base: Base, reaches: Reaches): Discount {
    let worst = NO_DISCOUNT;
    for (const parts of this.splits) {
      const reached = parts.filter(({ cells }) => reaches(cells));
      if (reached.length === 0) continue;
      const thinnest = reached.reduce((least, part) => (part.rate < least.rate ? part : least));
      const factor = thinnest.rate / Math.max(this.rate, findBaseRate(base, parts, reached));
      // The mean of equal rates can exceed them by rounding.
      if (factor < worst.factor - 1e-12) worst = { factor, shortfall: this.describe(thinnest) };
    }
    return worst;
  }

  /** The factor at any cutoff. It changes only where a part is first reached, so a long walk looks it up. */
  traceFactor(base: Base): (cutoff: number) => number {
    const tops = new Set(this.splits.flat().flatMap(({ cells }) => cells[0]?.probability ?? []));
    const steps = [...tops]
      .sort((a, b) => a - b)
      .map((top) => ({ top, factor: this.discount(base, reachesAt(top)).factor }));
    return (cutoff) => steps.find(({ top }) => clears(top, cutoff))?.factor ?? 1;
  }

  private describe({ split, cells, rows, comparable }: Part): Shortfall {
    const [highest, lowest] = [cells[0] as Cell, cells.at(-1) as Cell];
    const isBand = split === "band" && highest.probability !== null;
    return {
      category: split === "category" ? categoryOf(highest) : null,
      probabilities: isBand ? [lowest.probability as number, highest.probability as number] : null,
      verdict: split === "verdict" ? highest.first : null,
      rows,
      comparable,
      usualShare: this.rate,
    };
  }
}
