import { type Message, say } from "../../base/message.js";
import { isCheckable, type Tally } from "./tally.js";

/**
 * What a tally knows of clusters.
 * - `none`: no cluster repeats.
 * - `named`: each row's cluster, as read from the runs.
 * - `drawn`: only the draw, as in a stored tally.
 * - `unweighted`: one row of each cluster, whatever its size, as in a stored tally of format 1.
 * - `mixed`: parts that were drawn at different chances, which together are no fair sample.
 */
export type Clustering = "none" | "named" | "drawn" | "unweighted" | "mixed";

export function findClustering(tally: Tally): Clustering {
  if (tally.some(({ clusters }) => clusters !== null)) return "named";
  const sizes = new Set<number | null>();
  for (const cell of tally) if (isCheckable(cell)) sizes.add(cell.largestCluster);
  if (sizes.size > 1) return "mixed";
  if (sizes.size === 1 && !sizes.has(null)) return "drawn";
  return tally.some((cell) => !cell.independent && isCheckable(cell)) ? "unweighted" : "none";
}

const IGNORED =
  "Rows share clusters, and a stored tally does not say which. The intervals and p-values here ignore clusters, so they " +
  "may claim more certainty than there is: give the runs themselves for ones that allow for clusters.";

export function warnOfClusters(tally: Tally): Message[] {
  const warnings: Record<Clustering, Message[]> = {
    none: [],
    named: [],
    drawn: [IGNORED],
    unweighted: [
      IGNORED,
      say`This tally has format 1, which counts every cluster once, whatever its size. A certificate or a confidence bound
        from it is about clusters, not about rows. Run \`recut tally\` again for one about rows.`,
    ],
    mixed: [
      IGNORED,
      "The tally's parts have different largest clusters, so their rows were drawn at different chances. Together they " +
        "give no certificate or confidence bound: make one tally of all the rows.",
    ],
  };
  return warnings[findClustering(tally)];
}
