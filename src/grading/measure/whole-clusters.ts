import type { Cutoff } from "../../base/cutoff.js";
import { share, sum } from "../../stats/counts.js";
import type { Tally } from "../pair/tally.js";
import { categoryOf, PICODOLLARS } from "../read/row.js";
import type { Cost } from "./figures.js";
import type { Pricing } from "./pricing.js";
import { callsReference, routeAt } from "./route.js";

/** The gain where the trusted judge grades a whole cluster in one call, as it may all of a rubric's criteria for an answer. */
export interface WholeClusters {
  readonly clusters: number;
  /** Those in which every row is handled. */
  readonly handled: number;
  readonly coverage: number;
  /** Dollars for one eval, where one row that is not handled costs the price of its whole cluster. */
  readonly twoStage: number | null;
  readonly saving: number | null;
}

/** Null where no rows share a cluster. `cost` is the one that counts each row by itself. */
export function measureWholeClusters(
  tally: Tally,
  cutoffs: ReadonlyMap<string, Cutoff | null>,
  pricing: Pricing,
  cost: Cost | null,
): WholeClusters | null {
  if (!tally.some(({ clusters }) => clusters !== null)) return null;
  const shared = new Map<string, { isHandled: boolean; spared: number }>();
  const alone = { rows: 0, handled: 0 };
  for (const cell of tally.filter(({ step }) => step !== "onlyReference")) {
    const route = routeAt(cell, cutoffs.get(categoryOf(cell)) ?? null);
    const sparedEach = callsReference(cell, route) ? 0 : (pricing.price(cell).baseline ?? 0) / cell.rows;
    for (const [name, rows] of cell.clusters ?? []) {
      const { isHandled = true, spared = 0 } = shared.get(name) ?? {};
      shared.set(name, { isHandled: isHandled && route === "handled", spared: spared + rows * sparedEach });
    }
    const lone = cell.rows - sum(cell.clusters?.values() ?? []);
    alone.rows += lone;
    if (route === "handled") alone.handled += lone;
  }
  const sent = [...shared.values()].filter(({ isHandled }) => !isHandled);
  const [clusters, handled] = [shared.size + alone.rows, shared.size - sent.length + alone.handled];
  const twoStage = cost && cost.twoStage + Math.round(sum(sent.map(({ spared }) => spared))) / PICODOLLARS;
  const saving = cost && share(cost.allReference - (twoStage as number), cost.allReference);
  return { clusters, handled, coverage: handled / clusters, twoStage, saving };
}
