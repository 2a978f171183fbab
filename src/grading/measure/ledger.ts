import type { Scale } from "../../base/scale.js";
import { type Clustering, findClustering } from "../pair/clusters.js";
import { type Cell, scaleOf, type Tally } from "../pair/tally.js";
import { categoryOf } from "../read/row.js";
import { Account } from "./account.js";
import { measureTruth, type Truth } from "./accuracy.js";
import { shrinkFor } from "./grid-tally.js";
import { Pricing } from "./pricing.js";
import { type CutoffMap, type Route, routeAt, routeUnder } from "./route.js";
import { type CompareOptions, findSlices, resolveCutoffs, type Slices } from "./slices.js";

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
    const openAccount = (name: string | null): Account => new Account(name, this.scale);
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
  accountAt(cells: Tally, cutoff: number, direct: ReadonlySet<string> = new Set()): Account {
    const account = new Account(null, this.scale);
    for (const cell of shrinkFor(cells, [cutoff]))
      account.add(cell, this.pricing.price(cell), routeAt(cell, direct.has(categoryOf(cell)) ? "never" : cutoff), 1);
    return account;
  }

  /** Labels may be a sample of each category, so a wider slice weights its categories by their sizes. */
  measureTruth({ name, truth }: Account): Truth | null {
    if (truth.counts.labelled === 0) return null;
    const members = name === null ? this.slices.categories : (this.slices.groups.get(name) ?? []);
    const strata = members.flatMap((member) => this.accountsOf.get(member)?.[1]?.truth ?? []);
    return measureTruth(truth, strata.length > 0 ? strata : [truth]);
  }

  post(cell: Cell, route: Route, sign: 1 | -1 = 1): void {
    const costs = this.pricing.price(cell);
    for (const account of this.accountsOf.get(categoryOf(cell)) ?? []) account.add(cell, costs, route, sign);
  }
}

/** The ledger with every cell posted at its category's cutoff. */
export function ledgerAt(tally: Tally, options: CompareOptions): { ledger: Ledger; cutoffs: CutoffMap } {
  const ledger = new Ledger(tally, options);
  const cutoffs = resolveCutoffs(ledger.slices, options.cutoff);
  for (const cell of tally) ledger.post(cell, routeUnder(cutoffs, cell));
  return { ledger, cutoffs };
}
