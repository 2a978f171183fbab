import { hash } from "node:crypto";

/** A random but repeatable order on ids, which knows nothing of verdicts or of the file's order. */
export function shuffleKey(id: string, salt: string): string {
  return hash("sha256", JSON.stringify([salt, id]));
}

/**
 * Takes at most one row from each cluster, so that the rows taken are independent, and gives every row the same chance,
 * so that they speak for all rows. A cluster of m rows takes part with the chance m / M, where M is the largest size.
 * Its row with the smallest hash then stands for it: the first would not do, since files are often in a meaningful order.
 */
export class ClusterDraw {
  largest = 1;
  private readonly clusters = new Map<string, { size: number; id: string; order: string }>();

  add(id: string, cluster: string | null): void {
    if (cluster === null) return;
    const order = shuffleKey(id, "");
    const entry = this.clusters.get(cluster) ?? { size: 0, id, order };
    if (order < entry.order) Object.assign(entry, { id, order });
    entry.size += 1;
    this.clusters.set(cluster, entry);
    this.largest = Math.max(this.largest, entry.size);
  }

  /** Ask once every row has been added. A row with no cluster is a cluster of one. */
  takes(id: string, cluster: string | null): boolean {
    const entry = cluster === null ? { size: 1, id } : this.clusters.get(cluster);
    if (entry?.id !== id) return false;
    if (entry.size === this.largest) return true;
    const uniform = Number.parseInt(shuffleKey(id, "takes part").slice(0, 12), 16) / 16 ** 12;
    return uniform < entry.size / this.largest;
  }
}
