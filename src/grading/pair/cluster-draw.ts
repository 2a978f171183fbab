import { hash } from "node:crypto";

/** A random but repeatable order on ids, which knows nothing of verdicts or of the file's order. */
export function shuffleKey(id: string, salt: string, encoding: "hex" | "binary" = "hex"): string {
  return hash("sha256", JSON.stringify([salt, id]), encoding);
}

/** The key's first six bytes, as a number from 0 to 1. */
function shuffleShare(id: string, salt: string): number {
  const bytes = shuffleKey(id, salt, "binary");
  let share = 0;
  for (let at = 5; at >= 0; at -= 1) share = (share + bytes.charCodeAt(at)) / 256;
  return share;
}

export interface ClusteredRows {
  readonly rows: Iterable<number>;
  /** Clusters are numbered from 0 to under this. A row with −1 is a cluster of one. */
  readonly clusters: number;
  clusterOf(row: number): number;
  idOf(row: number): string;
}

/**
 * Takes at most one row from each cluster, so that the rows taken are independent, and gives every row the same chance,
 * so that they speak for all rows. A cluster of m rows takes part with the chance m / M, where M is the largest size.
 * Its row with the smallest hash then stands for it: the first would not do, since files are often in a meaningful order.
 */
export function drawFromClusters({ rows, clusters, clusterOf, idOf }: ClusteredRows): {
  taken: number[];
  largest: number;
} {
  const [sizes, leaders, least] = [
    new Int32Array(clusters),
    new Int32Array(clusters),
    new Float64Array(clusters).fill(1),
  ];
  const alone: number[] = [];
  for (const row of rows) {
    const cluster = clusterOf(row);
    if (cluster < 0) {
      alone.push(row);
      continue;
    }
    sizes[cluster] = (sizes[cluster] as number) + 1;
    const order = shuffleShare(idOf(row), "");
    if (order >= (least[cluster] as number)) continue;
    least[cluster] = order;
    leaders[cluster] = row;
  }
  const largest = sizes.reduce((most, size) => Math.max(most, size), 1);
  const takesPart = (row: number, size: number): boolean =>
    size === largest || (size > 0 && shuffleShare(idOf(row), "takes part") < size / largest);
  const taken = [
    ...alone.filter((row) => takesPart(row, 1)),
    ...leaders.filter((row, at) => takesPart(row, sizes[at] as number)),
  ];
  return { taken, largest };
}
