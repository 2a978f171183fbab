import { InputError } from "../../base/input-error.js";
import { type BySlice, entriesOf, requireKnownOptions } from "../../base/options.js";
import { quote } from "../../base/words.js";
import type { Cell, Tally } from "../pair/tally.js";
import { categoryOf, PICODOLLARS } from "../read/row.js";
import { byCategory, type Prices, type Slices } from "./slices.js";

/** What all of a cell's rows cost, in picodollars. Null where neither a bill nor a price says. */
export interface CellCosts {
  readonly first: number | null;
  readonly reference: number | null;
  /** In a run that sends every row to the trusted judge. */
  readonly baseline: number | null;
}

type FindBill = (cell: Cell) => number | null;

/** Picodollars a call, by category, and under null for all rows. */
type UnitPrices = ReadonlyMap<string | null, number>;

/** With fewer, one odd bill would set the price of all of a category's handled rows. */
const FEWEST_AUDITS = 10;

function averageBills(tally: Tally, findBill: FindBill, fewestRows: number = 1): UnitPrices {
  const billed = new Map<string | null, { total: number; rows: number }>();
  for (const cell of tally) {
    const bill = findBill(cell);
    if (bill === null) continue;
    for (const key of [categoryOf(cell), null]) {
      const { total, rows } = billed.get(key) ?? { total: 0, rows: 0 };
      billed.set(key, { total: total + bill, rows: rows + cell.rows });
    }
  }
  const enough = [...billed].filter(([, { rows }]) => rows >= fewestRows);
  return new Map(enough.map(([key, { total, rows }]) => [key, Math.round(total / rows)]));
}

function readPrices(slices: Slices, prices: BySlice<number> | undefined): UnitPrices {
  for (const [, price] of entriesOf(prices)) {
    if (!(typeof price === "number" && price >= 0 && price <= 1e6))
      throw new InputError(`A price is ${quote(price)}; expected dollars a verdict, zero or more, such as 0.014.`);
  }
  return new Map(
    [...byCategory(slices, prices, "price")].map(([name, price]) => [name, Math.round(price * PICODOLLARS)]),
  );
}

/** Of the price lists, a later one comes first. Within the result, a category's own price comes before that of all rows. */
function inOrderOfPrecedence(...lists: UnitPrices[]): FindBill {
  const prices = new Map(lists.flatMap((own) => [...own]));
  return (cell) => {
    const unit = prices.get(categoryOf(cell)) ?? prices.get(null);
    return unit === undefined ? null : unit * cell.rows;
  };
}

/**
 * Says what each call costs. In order of precedence:
 * 1. its own recorded bill;
 * 2. the price that the user gave for its category;
 * 3. for the trusted judge on a row that a log handled, the mean bill of that category's audits. The log's other bills are
 *    of escalated rows, which are the hard ones and may cost more. A trusted judge's run with bills makes this step needless;
 * 4. the mean bill of its category;
 * 5. the mean bill of all rows, of the audits where step 3 applies.
 */
export class Pricing {
  private readonly priceFirst: FindBill;
  private readonly priceEscalated: FindBill;
  private readonly priceHandled: FindBill;
  /** The categories whose handled rows have no better price than that of escalated rows. */
  private readonly isGuessed: (category: string) => boolean;

  constructor(tally: Tally, slices: Slices, prices: Prices = {}) {
    requireKnownOptions(prices, ["first", "reference"], "prices");
    const [givenFirst, givenReference] = [readPrices(slices, prices.first), readPrices(slices, prices.reference)];
    const meanFirst = averageBills(tally, (cell) =>
      (cell.first ?? cell.probability) === null ? null : cell.firstBill,
    );
    this.priceFirst = inOrderOfPrecedence(meanFirst, givenFirst);

    const hasReferenceRunBills = tally.some(({ baselineBill }) => baselineBill !== null);
    const audits = hasReferenceRunBills ? [] : tally.filter(({ audit }) => audit !== null);
    const meanOfAll = averageBills(tally, (cell) => this.findBaselineBill(cell));
    const meanOfAudits = averageBills(audits, (cell) => this.findBaselineBill(cell), FEWEST_AUDITS);
    this.priceEscalated = inOrderOfPrecedence(meanOfAll, givenReference);
    this.priceHandled = inOrderOfPrecedence(meanOfAll, meanOfAudits, givenReference);
    this.isGuessed = (category) =>
      !hasReferenceRunBills && meanOfAll.size > 0 && !givenReference.has(category) && !meanOfAudits.has(category);
  }

  price(cell: Cell): CellCosts {
    const priceUnbilled = cell.decidedBy === "reference" ? this.priceEscalated : this.priceHandled;
    const baseline = this.findBaselineBill(cell) ?? priceUnbilled(cell);
    return { first: this.findFirstCost(cell), reference: this.findReferenceBill(cell) ?? baseline, baseline };
  }

  isPricedAsEscalated(cell: Cell): boolean {
    return cell.decidedBy === "first" && this.findReferenceBill(cell) === null && this.isGuessed(categoryOf(cell));
  }

  /** Where one bill covers both calls, the cheap judge takes its usual price out of it, and the trusted judge the rest. */
  private findFirstCost(cell: Cell): number | null {
    const cost = cell.firstBill ?? this.priceFirst(cell);
    return cost === null || cell.combinedBill === null ? cost : Math.min(cost, cell.combinedBill);
  }

  private findReferenceBill(cell: Cell): number | null {
    return cell.combinedBill === null ? cell.referenceBill : cell.combinedBill - (this.findFirstCost(cell) ?? 0);
  }

  /** The trusted judge's bill in its own run, else the log's own for the trusted judge, unless that call gave no verdict. */
  private findBaselineBill(cell: Cell): number | null {
    const hasFailed = cell.final === null || (cell.audit === null && Boolean(cell.auditRate));
    return cell.baselineBill ?? (hasFailed ? null : this.findReferenceBill(cell));
  }
}
