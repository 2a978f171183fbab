import { visitClusters } from "../../stats/cluster-sums.js";
import { share, sum } from "../../stats/counts.js";
import type { Tally } from "../pair/tally.js";
import { PICODOLLARS } from "../read/row.js";
import type { Cost } from "./figures.js";
import type { Pricing } from "./pricing.js";
import { type CutoffMap, callsReference, routeUnder } from "./route.js";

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
  cutoffs: CutoffMap,
  pricing: Pricing,
  cost: Cost | null,
): WholeClusters | null {
  const highest = tally.reduce((most, { clusters }) => Math.max(most, clusters?.at(-2) ?? -1), -1);
  if (highest < 0) return null;
  // By a cluster's number: what its handled rows spare, and whether it has any other.
  const spared = new Float64Array(highest + 1);
  const [isSent, isSeen] = [new Uint8Array(highest + 1), new Uint8Array(highest + 1)];
  const alone = { rows: 0, handled: 0 };
  for (const cell of tally.filter(({ step }) => step !== "onlyReference")) {
    const route = routeUnder(cutoffs, cell);
    const sparedEach = callsReference(cell, route) ? 0 : (pricing.price(cell).baseline ?? 0) / cell.rows;
    const lone = visitClusters(cell, (cluster, rows) => {
      isSeen[cluster] = 1;
      if (route !== "handled") isSent[cluster] = 1;
      spared[cluster] = (spared[cluster] as number) + rows * sparedEach;
    });
    alone.rows += lone;
    if (route === "handled") alone.handled += lone;
  }
  const clusters = sum(isSeen) + alone.rows;
  const handled = sum(isSeen) - sum(isSent) + alone.handled;
  const unspared = sum(spared.filter((_spared, cluster) => isSent[cluster]));
  const twoStage = cost && cost.twoStage + Math.round(unspared) / PICODOLLARS;
  const saving = cost && share(cost.allReference - (twoStage as number), cost.allReference);
  return { clusters, handled, coverage: handled / clusters, twoStage, saving };
}
