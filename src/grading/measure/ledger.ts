import type { Cutoff } from "../../base/cutoff.js";
import type { Scale } from "../../base/scale.js";
import { type Clustering, findClustering } from "../pair/clusters.js";
import { type Cell, listAuditRates, scaleOf, type Tally, wasOpenToAudit } from "../pair/tally.js";
import { categoryOf } from "../read/row.js";
import { measureTruth, type Truth } from "./accuracy.js";
import { shrinkFor } from "./grid-tally.js";
import { Pricing } from "./pricing.js";
import { type Route, routeAt } from "./route.js";
import { type CompareOptions, findSlices, resolveCutoffs, type Slices } from "./slices.js";
import { addCell, Totals } from "./totals.js";

export interface Account {
  /** A category or a group; null for all rows. */
  readonly name: string | null;
  readonly totals: Totals;
  /** A log's audits estimate a slice's agreement only if its rows all had the same chance of being drawn. */
  readonly auditRates: Set<number | null>;
}

/** The totals of every slice at once: all rows, each category and each group. */
export class Ledger {
  readonly slices: Slices;
  readonly clustering: Clustering;
  readonly scale: Scale;
  readonly overall: Account;
  readonly categories: readonly Account[];
  readonly groups: readonly Account[];
  readonly pricing: Pricing;
  private readonly accountsOf = new Map<string, Account[]>();

  constructor(tally: Tally, { groups, prices }: CompareOptions) {
    this.slices = findSlices(tally, groups);
    this.scale = scaleOf(tally);
    const openAccount = (name: string | null): Account => ({
      name,
      totals: new Totals(this.scale),
      auditRates: new Set(),
    });
    this.overall = openAccount(null);
    this.clustering = findClustering(tally);
    this.pricing = new Pricing(tally, this.slices, prices ?? undefined);
    this.categories = this.slices.categories.map(openAccount);
    this.groups = [...this.slices.groups.keys()].map(openAccount);
    for (const [index, part] of this.slices.parts.entries()) {
      const inGroups = this.groups.filter(({ name }) => this.slices.groups.get(name ?? "")?.includes(part));
      this.accountsOf.set(part, [this.overall, ...this.categories.slice(index, index + 1), ...inGroups]);
    }
  }

  get accounts(): Account[] {
    return [this.overall, ...this.groups, ...this.categories];
  }

  /** An account of its own, for any of the tally's cells at one cutoff. The categories in `direct` go to the trusted judge. */
  accountAt(all: Tally, cutoff: number, direct: ReadonlySet<string> = new Set()): Account {
    const cells = shrinkFor(all, [cutoff]);
    const totals = new Totals(this.scale);
    const route = (cell: Cell): Route => routeAt(cell, direct.has(categoryOf(cell)) ? "never" : cutoff);
    for (const cell of cells) addCell(totals, cell, this.pricing.price(cell), route(cell));
    return { name: null, totals, auditRates: listAuditRates(cells.filter((cell) => route(cell) === "handled")) };
  }

  /** Labels may be a sample of each category, so a wider slice weights its categories by their sizes. */
  measureTruth(account: Account): Truth | null {
    if (account.totals.truth.labelled === 0) return null;
    const members = account.name === null ? this.slices.categories : (this.slices.groups.get(account.name) ?? []);
    const strata = members.flatMap((member) => this.accountsOf.get(member)?.[1] ?? []);
    return measureTruth(
      account.totals.truth,
      (strata.length > 0 ? strata : [account]).map(({ totals }) => totals.truth),
    );
  }

  post(cell: Cell, route: Route, sign: 1 | -1 = 1): void {
    const costs = this.pricing.price(cell);
    for (const { totals, auditRates } of this.accountsOf.get(categoryOf(cell)) ?? []) {
      addCell(totals, cell, costs, route, sign);
      if (route === "handled" && wasOpenToAudit(cell)) auditRates.add(cell.auditRate);
    }
  }
}

/** The ledger with every cell posted at its category's cutoff. */
export function ledgerAt(
  tally: Tally,
  options: CompareOptions,
): { ledger: Ledger; cutoffs: Map<string, Cutoff | null> } {
  const ledger = new Ledger(tally, options);
  const cutoffs = resolveCutoffs(ledger.slices, options.cutoff);
  for (const cell of tally) ledger.post(cell, routeAt(cell, cutoffs.get(categoryOf(cell)) ?? null));
  return { ledger, cutoffs };
}
