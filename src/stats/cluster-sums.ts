/** How many of some rows each cluster holds. A row that shares its cluster with no other need not be listed. */
export type RowsByCluster = ReadonlyMap<string, number>;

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
  private readonly byCluster = new Map<string, { size: number; total: number }>();
  /** Most sums are never read, so clusters are visited only when one is. */
  private pending: { clusters: RowsByCluster; rows: number; value: number; sign: number }[] = [];

  /** With a sign of −1, takes the rows out again. */
  add({ rows, clusters }: RowGroup, value: number, sign: 1 | -1 = 1): void {
    if (clusters) this.pending.push({ clusters, rows, value, sign });
    else this.count(sign * rows, 1, value);
  }

  get moments(): ClusterMoments {
    for (const { clusters, rows, value, sign } of this.pending) {
      let alone = rows;
      for (const [name, shared] of clusters) {
        this.growCluster(name, sign * shared, value);
        alone -= shared;
      }
      this.count(sign * alone, 1, value);
    }
    this.pending = [];
    return { ...this.sums };
  }

  private growCluster(name: string, rows: number, value: number): void {
    const before = this.byCluster.get(name) ?? { size: 0, total: 0 };
    const after = { size: before.size + rows, total: before.total + rows * value };
    this.byCluster.set(name, after);
    if (before.size > 0) this.count(-1, before.size, before.total);
    if (after.size > 0) this.count(1, after.size, after.total);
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
