import { ClusterTable } from "./cluster-table.js";

/**
 * How many of some rows each cluster holds: a cluster's number, its rows, the next cluster's number, and so on. A row that
 * shares its cluster with no other need not be listed. In a tally the numbers ascend, and mean nothing in any other.
 */
export type RowsByCluster = readonly number[] | Int32Array;

/** Visits a group's clusters, and gives the number of its rows that are in none. */
export function visitClusters({ rows, clusters }: RowGroup, visit: (cluster: number, rows: number) => void): number {
  let alone = rows;
  for (let at = 0; clusters && at < clusters.length; at += 2) {
    visit(clusters[at] as number, clusters[at + 1] as number);
    alone -= clusters[at + 1] as number;
  }
  return alone;
}

/** More than a run may have. */
const MOST_ROWS = 2 ** 25;

/** A cluster and some of its rows as one number, which takes half the room and sorts quickly. */
export function packCluster(cluster: number, rows: number): number {
  return cluster * MOST_ROWS + rows;
}

/** The same rows with each cluster once, in the order of their numbers. */
export function addUpClusters(packed: readonly number[]): RowsByCluster {
  // Where probabilities are distinct, nearly every cell has one row.
  if (packed.length === 1) return [Math.floor((packed[0] as number) / MOST_ROWS), (packed[0] as number) % MOST_ROWS];
  const keys = new Float64Array(packed).sort();
  const sums = new Int32Array(2 * keys.length);
  let end = 0;
  for (let at = 0; at < keys.length; at += 1) {
    const cluster = Math.floor((keys[at] as number) / MOST_ROWS);
    if (end === 0 || sums[end - 2] !== cluster) end += 2;
    sums[end - 2] = cluster;
    sums[end - 1] = (sums[end - 1] as number) + (keys[at] as number) - cluster * MOST_ROWS;
  }
  // A typed array takes half the room for each number, and far more for itself.
  return end > 64 ? sums.slice(0, end) : [...sums.subarray(0, end)];
}

/** Rows that have one value. */
export interface RowGroup {
  readonly rows: number;
  readonly clusters: RowsByCluster | null;
}

/** Sums over clusters of their sizes m and their totals t: all that a cluster-robust variance of a mean needs. */
export interface ClusterMoments {
  readonly clusters: number;
  /** Σ m */
  readonly rows: number;
  /** Σ t */
  readonly total: number;
  /** Σ m² */
  readonly sizesSquared: number;
  /** Σ t² */
  readonly totalsSquared: number;
  /** Σ m t */
  readonly products: number;
}

/** Keeps the moments of a value as rows come and go, so that a sweep pays once for each row and not for each cutoff. */
export class ClusterSums {
  private readonly sums = { clusters: 0, rows: 0, total: 0, sizesSquared: 0, totalsSquared: 0, products: 0 };
  private table: ClusterTable | undefined;
  /** Most sums are never read, so clusters are visited only when one is. */
  private pending: { group: RowGroup; value: number; sign: number }[] = [];

  /** With a sign of −1, takes the rows out again. */
  add(group: RowGroup, value: number, sign: 1 | -1 = 1): void {
    if (group.clusters) this.pending.push({ group, value, sign });
    else this.count(sign * group.rows, 1, value);
  }

  get moments(): ClusterMoments {
    for (const { group, value, sign } of this.pending) {
      const alone = visitClusters(group, (cluster, rows) => this.growCluster(cluster, sign * rows, value));
      this.count(sign * alone, 1, value);
    }
    this.pending = [];
    return { ...this.sums };
  }

  private growCluster(cluster: number, rows: number, value: number): void {
    this.table ??= new ClusterTable();
    const place = this.table.find(cluster);
    const { sizes, totals } = this.table;
    const size = sizes[place] as number;
    const total = totals[place] as number;
    sizes[place] = size + rows;
    totals[place] = total + rows * value;
    if (size > 0) this.count(-1, size, total);
    if (size + rows > 0) this.count(1, size + rows, total + rows * value);
  }

  /** Counts so many clusters of one size and total. */
  private count(clusters: number, size: number, total: number): void {
    const { sums } = this;
    sums.clusters += clusters;
    sums.rows += clusters * size;
    sums.total += clusters * total;
    sums.sizesSquared += clusters * size * size;
    sums.totalsSquared += clusters * total * total;
    sums.products += clusters * size * total;
  }
}

export function sumMoments<Group extends RowGroup>(
  groups: readonly Group[],
  measure: (group: Group) => number | boolean,
): ClusterMoments {
  const sums = new ClusterSums();
  for (const group of groups) sums.add(group, Number(measure(group)));
  return sums.moments;
}

/** The number of clusters, or null where each row is alone in its own, and the rows are independent. */
export function countClusters({ clusters, rows }: ClusterMoments): number | null {
  return clusters < rows ? clusters : null;
}

/** The moments of so many times these clusters. */
export function repeatMoments(moments: ClusterMoments, times: number): ClusterMoments {
  const { clusters, rows, total, sizesSquared, totalsSquared, products } = moments;
  return {
    clusters: times * clusters,
    rows: times * rows,
    total: times * total,
    sizesSquared: times * sizesSquared,
    totalsSquared: times * totalsSquared,
    products: times * products,
  };
}

/** Adds a cluster whose every row has the value 1, and whose size is that of a typical row's own: Σm² / Σm. */
export function addBadCluster(moments: ClusterMoments): ClusterMoments {
  if (countClusters(moments) === null) return moments;
  const size = moments.sizesSquared / moments.rows;
  return {
    clusters: moments.clusters + 1,
    rows: moments.rows + size,
    total: moments.total + size,
    sizesSquared: moments.sizesSquared + size ** 2,
    totalsSquared: moments.totalsSquared + size ** 2,
    products: moments.products + size ** 2,
  };
}
