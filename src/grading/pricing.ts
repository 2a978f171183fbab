import { InputError } from "../input-error.js";
import { quote } from "../words.js";
import { byCategory, entriesOf, type Prices, requireKnownOptions, type Slices } from "./settings.js";
import { type Cell, categoryOf, PICODOLLARS, type Tally } from "./tally.js";

/** What all of a cell's rows cost, in picodollars. Null where neither a bill nor a price says. */
export interface CellCosts {
  readonly first: number | null;
  readonly reference: number | null;
  /** In a run that sends every row to the reference. */
  readonly baseline: number | null;
}

export type Pricing = (cell: Cell) => CellCosts;

/** The price of a call that has no bill: the user's, else the category's mean bill, else all rows' mean bill. */
function unitPrices(
  tally: Tally,
  given: ReadonlyMap<string, number>,
  billOf: (cell: Cell) => number | null,
): (cell: Cell) => number | null {
  const overall = { total: 0, rows: 0 };
  const billed = new Map<string, typeof overall>();
  for (const cell of tally) {
    const bill = billOf(cell);
    if (bill === null) continue;
    const own = billed.get(categoryOf(cell)) ?? { total: 0, rows: 0 };
    billed.set(categoryOf(cell), own);
    for (const sums of [own, overall]) {
      sums.total += bill;
      sums.rows += cell.rows;
    }
  }
  return (cell) => {
    const price = given.get(categoryOf(cell));
    if (price !== undefined) return Math.round(price * PICODOLLARS) * cell.rows;
    const { total, rows } = billed.get(categoryOf(cell)) ?? overall;
    return rows === 0 ? null : Math.round(total / rows) * cell.rows;
  };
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
