import { clears } from "../../base/cutoff.js";
import { groupBy } from "../../base/group-by.js";
import type { Label } from "../../base/scale.js";
import { binomialCdf } from "../../stats/binomial.js";
import { smallestWhere } from "../../stats/rows-needed.js";
import { type Cell, countRows, type Tally } from "../pair/tally.js";
import { categoryOf } from "../read/row.js";

const BANDS = 10;
/** Each band is split again, since a hole inside one would look like a band that is merely thin. */
const FINE_BANDS = 50;
/** The chance of calling any category or band short, where rows go missing at random. */
const FALSE_SHORTFALL = 0.01;
/** A category that is comparable less often than this, relative to all rows, is not tested. */
const LEAST_SHARE = 0.5;

/** Some of the cheap judge's rows, of which fewer than usual can be compared. The first three name them. */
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

/** The rows that a limit is a share of: those that the cheap judge handles, all, or those that the trusted judge fails. */
export type Base = "handled" | "all" | "failed";

/** What the rows of a part have in common. */
type Trait = "category" | "band" | "verdict";

interface Part {
  readonly traits: readonly Trait[];
  readonly cells: Tally;
  readonly rows: number;
  readonly comparable: number;
  /** How often its rows are comparable: as often as the rows that it was split from, unless the two differ by more than chance. */
  readonly rate: number;
  readonly isUneven: boolean;
}

/** Whether a setting lets the cheap judge handle any of some cells, which come highest probability first. */
export type Reaches = (cells: Tally) => boolean;

export function reachesAt(cutoff: number): Reaches {
  return (cells) => clears(cells[0]?.probability ?? null, cutoff);
}

function countComparable(cells: Tally): { rows: number; comparable: number } {
  let [rows, comparable] = [0, 0];
  for (const cell of cells) {
    rows += cell.rows;
    if (cell.step === "comparable") comparable += cell.rows;
  }
  return { rows, comparable };
}

/** The highest probability of each band but the last. Ties stay together, so there may be fewer bands than were asked for. */
function findBandTops(ascending: Tally, bands: number): number[] {
  const lastRank = countRows(ascending) - 1;
  const tops: number[] = [];
  let passed = 0;
  for (const { probability, rows } of ascending) {
    passed += rows;
    while (tops.length < bands - 1 && Math.floor(((tops.length + 1) * lastRank) / bands) < passed)
      tops.push(probability as number);
  }
  return [...new Set(tops)];
}

function bandAmong(tops: readonly number[]): (cell: Cell) => number | null {
  return ({ probability }) => (probability === null ? null : tops.findIndex((top) => probability <= top));
}

function wholeOf(cells: Tally): Part {
  const { rows, comparable } = countComparable(cells);
  return { traits: [], cells, rows, comparable, rate: comparable / rows, isUneven: false };
}

/** `level` is the chance of calling one part uneven where rows go missing at random. */
function splitPart(whole: Part, trait: Trait, keyOf: (cell: Cell) => unknown, level: number): Part[] {
  const usual = whole.comparable / whole.rows;
  return [...groupBy(whole.cells, keyOf).values()].map((cells) => {
    const { rows, comparable } = countComparable(cells);
    const tail = Math.min(binomialCdf(comparable, rows, usual), binomialCdf(rows - comparable, rows, 1 - usual));
    const isUneven = tail < level;
    const rate = isUneven ? comparable / rows : whole.rate;
    return { traits: [...whole.traits, trait], cells, rows, comparable, rate, isUneven };
  });
}

/** Where only the trusted judge's run has categories, every row that it lacks is in none. */
function mayBeInAnyCategory({ category, step }: Cell): boolean {
  return category === null && step === "onlyCandidate";
}

function topOf({ cells }: Part): number | null {
  return cells[0]?.probability ?? null;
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
    const whole = wholeOf(cells);
    const { rows, comparable } = whole;
    this.rate = rows === 0 ? 1 : comparable / rows;
    if (comparable === rows || comparable === 0) return;

    const ascending = cells.filter(({ probability }) => probability !== null).reverse();
    const [tops, fineTops] = [findBandTops(ascending, BANDS), findBandTops(ascending, FINE_BANDS)];
    const categories = new Set(cells.map(categoryOf)).size;
    const level = FALSE_SHORTFALL / (categories + tops.length + 1);
    const allCategories = splitPart(whole, "category", categoryOf, level);
    const thin = allCategories.filter(({ rate }) => rate < LEAST_SHARE * this.rate);
    this.thin = new Map(thin.map((part) => [categoryOf(part.cells[0] as Cell), this.describe(part)]));

    const isTested = (cell: Cell): boolean => !this.thin.has(categoryOf(cell));
    const tested =
      thin.length === 0 ? whole : wholeOf(cells.filter((cell) => isTested(cell) || mayBeInAnyCategory(cell)));
    const byCategory =
      thin.length === 0 ? allCategories : splitPart(wholeOf(cells.filter(isTested)), "category", categoryOf, level);
    const byBand = splitPart(tested, "band", bandAmong(tops), level);
    // Teams often have the trusted judge check only what the cheap one failed.
    const byVerdict = (part: Part, ownLevel: number): Part[] =>
      splitPart(part, "verdict", ({ first }) => first, ownLevel);
    this.splits = [
      byCategory,
      byBand,
      byVerdict(tested, level),
      byCategory.flatMap((part) => byVerdict(part, level / 2)),
      byBand.flatMap((part) => splitPart(part, "band", bandAmong(fineTops), (level * BANDS) / FINE_BANDS)),
    ].filter((parts) => parts.some(({ isUneven }) => isUneven));
  }

  discount(base: Base, reaches: Reaches): Discount {
    let worst = NO_DISCOUNT;
    for (const parts of this.splits) {
      const reached = parts.filter(({ cells }) => reaches(cells));
      const discount = this.listDiscounts(base, parts, reached).at(-1) ?? NO_DISCOUNT;
      if (discount.factor < worst.factor) worst = discount;
    }
    return worst;
  }

  /** The factor at any cutoff. It changes only where a part is first reached, so a long walk looks it up. */
  traceFactor(base: Base): (cutoff: number) => number {
    const traces = this.splits.map((parts) => {
      const inOrder = parts.toSorted((a, b) => (topOf(b) ?? -1) - (topOf(a) ?? -1));
      const [tops, discounts] = [inOrder.map(topOf), this.listDiscounts(base, parts, inOrder)];
      return (cutoff: number): number => {
        const reached = smallestWhere((index) => !clears(tops[index] ?? null, cutoff), 0, tops.length) as number;
        return discounts[reached - 1]?.factor ?? 1;
      };
    });
    return (cutoff) => traces.reduce((least, factorAt) => Math.min(least, factorAt(cutoff)), 1);
  }

  /** The discount once each of some parts of a split is reached, after those before it. */
  private listDiscounts(base: Base, parts: readonly Part[], reached: readonly Part[]): Discount[] {
    // Failures could all lie in the part that is checked most.
    const highestRate = parts.reduce((most, { rate }) => Math.max(most, rate), 0);
    let [thinnest, rows, comparable] = [reached[0] as Part, 0, 0];
    return reached.map((part) => {
      if (part.rate < thinnest.rate) thinnest = part;
      rows += part.rows;
      comparable += part.rows * part.rate;
      const rateOfBase = { all: this.rate, failed: highestRate, handled: comparable / rows }[base];
      const factor = thinnest.rate / Math.max(this.rate, rateOfBase);
      // The mean of equal rates can fall short of them by rounding.
      return factor < 1 - 1e-12 ? { factor, shortfall: this.describe(thinnest) } : NO_DISCOUNT;
    });
  }

  private describe({ traits, cells, rows, comparable }: Part): Shortfall {
    const [highest, lowest] = [cells[0] as Cell, cells.at(-1) as Cell];
    const isBand = traits.includes("band") && highest.probability !== null;
    return {
      category: traits.includes("category") ? categoryOf(highest) : null,
      probabilities: isBand ? [lowest.probability as number, highest.probability as number] : null,
      verdict: traits.includes("verdict") ? highest.first : null,
      rows,
      comparable,
      usualShare: this.rate,
    };
  }
}
