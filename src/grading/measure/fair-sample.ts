import { clears } from "../../base/cutoff.js";
import { groupBy } from "../../base/group-by.js";
import type { Label } from "../../base/scale.js";
import { Trie } from "../../base/trie.js";
import { binomialCdf } from "../../stats/binomial.js";
import { sum } from "../../stats/counts.js";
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

/** Cells that no split parts. A large tally is gathered into these once, and every split then goes through them alone. */
interface Block {
  /** Highest probability first. */
  readonly cells: [Cell, ...Cell[]];
  rows: number;
  comparable: number;
}

interface Part {
  readonly traits: readonly Trait[];
  /** In the order of their highest cells. */
  readonly blocks: readonly Block[];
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

/** The highest probability of each fine band but the last, ascending. Ties stay together, so some may be equal. */
function findFineTops(cells: Tally): number[] {
  const lastRank = countRows(cells, ({ probability }) => probability !== null) - 1;
  const tops: number[] = [];
  let passed = 0;
  for (const { probability, rows } of cells.toReversed()) {
    if (probability === null) continue;
    passed += rows;
    while (tops.length < FINE_BANDS - 1 && Math.floor(((tops.length + 1) * lastRank) / FINE_BANDS) < passed)
      tops.push(probability);
  }
  return tops;
}

function bandAmong(tops: readonly number[]): (cell: Cell) => number | null {
  return ({ probability }) => (probability === null ? null : tops.findIndex((top) => probability <= top));
}

/** Where only the trusted judge's run has categories, every row that it lacks is in none. */
function mayBeInAnyCategory({ category, step }: Cell): boolean {
  return category === null && step === "onlyCandidate";
}

function gatherBlocks(cells: Tally, fineTops: readonly number[]): Block[] {
  const [index, blocks] = [new Trie<Block>(), [] as Block[]];
  let band = fineTops.length;
  for (const cell of cells) {
    const { probability, category, first, step, rows } = cell;
    while (probability !== null && probability <= (fineTops[band - 1] ?? -1)) band -= 1;
    const inBand = index.under(probability === null ? null : band);
    const leaf = inBand.under(mayBeInAnyCategory(cell)).under(first).under(category);
    if (leaf.value) leaf.value.cells.push(cell);
    else {
      leaf.value = { cells: [cell], rows: 0, comparable: 0 };
      blocks.push(leaf.value);
    }
    leaf.value.rows += rows;
    if (step === "comparable") leaf.value.comparable += rows;
  }
  return blocks;
}

function wholeOf(blocks: readonly Block[]): Part {
  const [rows, comparable] = [sum(blocks.map((own) => own.rows)), sum(blocks.map((own) => own.comparable))];
  return { traits: [], blocks, rows, comparable, rate: comparable / rows, isUneven: false };
}

/** `level` is the chance of calling one part uneven where rows go missing at random. */
function splitPart(whole: Part, trait: Trait, keyOf: (cell: Cell) => unknown, level: number): Part[] {
  const usual = whole.comparable / whole.rows;
  return [...groupBy(whole.blocks, ({ cells }) => keyOf(cells[0])).values()].map((blocks) => {
    const { rows, comparable, rate } = wholeOf(blocks);
    const tail = Math.min(binomialCdf(comparable, rows, usual), binomialCdf(rows - comparable, rows, 1 - usual));
    const isUneven = tail < level;
    return { traits: [...whole.traits, trait], blocks, rows, comparable, rate: isUneven ? rate : whole.rate, isUneven };
  });
}

function highestOf({ blocks }: Part): Cell {
  return blocks[0]?.cells[0] as Cell;
}

function topOf(part: Part): number | null {
  return highestOf(part).probability;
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
  readonly rate: number = 1;
  /** The categories that are compared too seldom to be tested at all. */
  readonly thin: ReadonlyMap<string, Shortfall> = new Map();
  /** The other rows, split in each way that shows an uneven part. */
  private readonly splits: readonly (readonly Part[])[] = [];

  /** `cells` are those that the cheap judge could handle. */
  constructor(cells: Tally) {
    if (cells.every(({ step }) => step === "comparable")) return;
    const fineTops = findFineTops(cells);
    const whole = wholeOf(gatherBlocks(cells, fineTops));
    this.rate = whole.rate;
    if (whole.comparable === 0) return;

    const tops = [...new Set(fineTops.filter((_top, at) => (at + 1) % (FINE_BANDS / BANDS) === 0))];
    const categories = new Set(whole.blocks.map((block) => categoryOf(block.cells[0]))).size;
    const level = FALSE_SHORTFALL / (categories + tops.length + 1);
    const thin = splitPart(whole, "category", categoryOf, level).filter(({ rate }) => rate < LEAST_SHARE * this.rate);
    this.thin = new Map(thin.map((part) => [categoryOf(highestOf(part)), this.describe(part)]));

    const partWhere = (holds: (cell: Cell) => boolean): Part =>
      wholeOf(whole.blocks.filter((block) => holds(block.cells[0])));
    const isTested = (cell: Cell): boolean => !this.thin.has(categoryOf(cell));
    const tested = partWhere((cell) => isTested(cell) || mayBeInAnyCategory(cell));
    const byCategory = splitPart(partWhere(isTested), "category", categoryOf, level);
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
      const reached = parts.filter(({ blocks }) => blocks.some(({ cells }) => reaches(cells)));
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

  private describe(part: Part): Shortfall {
    const [{ traits, blocks, rows, comparable }, highest] = [part, highestOf(part)];
    const top = traits.includes("band") ? highest.probability : null;
    const lower = (low: number, { cells }: Block): number => Math.min(low, cells.at(-1)?.probability as number);
    return {
      category: traits.includes("category") ? categoryOf(highest) : null,
      probabilities: top === null ? null : [blocks.reduce(lower, top), top],
      verdict: traits.includes("verdict") ? highest.first : null,
      rows,
      comparable,
      usualShare: this.rate,
    };
  }
}
