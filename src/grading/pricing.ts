import { InputError } from "../input-error.js";
import { quote } from "../words.js";
import { byCategory, entriesOf, type Prices, requireKnownOptions, type Slices } from "./settings.js";
import { type Cell, categoryOf, countRows, PICODOLLARS, type Tally } from "./tally.js";

/** What all of a cell's rows cost, in picodollars. Null where neither a bill nor a price says. */
export interface CellCosts {
  readonly first: number | null;
  readonly reference: number | null;
  /** In a run that sends every row to the reference. */
  readonly baseline: number | null;
}

export type Pricing = (cell: Cell) => CellCosts;

type BillOf = (cell: Cell) => number | null;

/** The mean bill of one row, by category, and under null for all. */
function meanBills(tally: Tally, billOf: BillOf): Map<string | null, number> {
  const billed = new Map<string | null, { total: number; rows: number }>();
  for (const cell of tally) {
    const bill = billOf(cell);
    if (bill === null) continue;
    for (const key of [categoryOf(cell), null]) {
      const sums = billed.get(key) ?? { total: 0, rows: 0 };
      billed.set(key, sums);
      sums.total += bill;
      sums.rows += cell.rows;
    }
  }
  return new Map([...billed].map(([key, { total, rows }]) => [key, Math.round(total / rows)]));
}

/**
 * The price of a call that has no bill: the user's, else the category's mean bill, else all rows' mean bill. Escalated
 * rows are the hard ones and may cost more, so a kept row goes by its category's audits where there are any.
 */
function unitPrices(tally: Tally, given: ReadonlyMap<string, number>, billOf: BillOf): BillOf {
  const means = meanBills(tally, billOf);
  const audited = meanBills(tally, (cell) => (cell.audit === null ? null : billOf(cell)));
  return (cell) => {
    const category = categoryOf(cell);
    const price = given.get(category);
    if (price !== undefined) return Math.round(price * PICODOLLARS) * cell.rows;
    const mean =
      (cell.decidedBy === "reference" ? undefined : audited.get(category)) ?? means.get(category) ?? means.get(null);
    return mean === undefined ? null : mean * cell.rows;
  };
}

/** How many kept rows have nothing but the bills of escalated rows to say what the reference would have cost. */
export function pricedAsEscalated(tally: Tally, slices: Slices, prices: Prices): number {
  const isBilled = (cell: Cell): boolean => (cell.referenceBill ?? cell.combinedBill) !== null;
  if (!tally.some(isBilled) || tally.some(({ baselineBill }) => baselineBill !== null)) return 0;
  const priced = new Set([
    ...byCategory(slices, prices.reference, "price").keys(),
    ...tally.filter((cell) => cell.audit !== null && isBilled(cell)).map(categoryOf),
  ]);
  return countRows(tally, (cell) => cell.decidedBy === "first" && !isBilled(cell) && !priced.has(categoryOf(cell)));
}

/** A recorded bill always comes before a price. */
export function pricingOf(tally: Tally, slices: Slices, prices: Prices = {}): Pricing {
  requireKnownOptions(prices, ["first", "reference"], "prices");
  for (const [, price] of [...entriesOf(prices.first), ...entriesOf(prices.reference)]) {
    if (!(typeof price === "number" && price >= 0 && price <= 1e6)) {
      throw new InputError(`A price is ${quote(price)}; expected dollars a verdict, zero or more, such as 0.014.`);
    }
  }
  const firstPrice = unitPrices(tally, byCategory(slices, prices.first, "price"), (cell) =>
    cell.first === null && cell.probability === null ? null : cell.firstBill,
  );
  const firstOf = (cell: Cell): number | null => {
    const first = cell.firstBill ?? firstPrice(cell);
    return first === null || cell.combinedBill === null ? first : Math.min(first, cell.combinedBill);
  };
  const ownReferenceBill = (cell: Cell): number | null =>
    cell.combinedBill === null ? cell.referenceBill : cell.combinedBill - (firstOf(cell) ?? 0);
  const baselineBill = (cell: Cell): number | null =>
    cell.baselineBill ?? (cell.final === null ? null : ownReferenceBill(cell));
  const referencePrice = unitPrices(tally, byCategory(slices, prices.reference, "price"), baselineBill);

  return (cell) => {
    const baseline = baselineBill(cell) ?? referencePrice(cell);
    return { first: firstOf(cell), reference: ownReferenceBill(cell) ?? baseline, baseline };
  };
}
