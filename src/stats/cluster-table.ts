/**
 * A size and a total for each cluster's number, by open addressing in typed arrays. With a million rows, a `Map` of objects
 * took as long as reading the files. A cell lists its clusters in order, so a number is its own hash, and memory is read in order.
 */
export class ClusterTable {
  sizes = new Int32Array(0);
  totals = new Float64Array(0);
  /** One more than the cluster's number, or 0 for a free place. */
  private keys = new Int32Array(0);
  private count = 0;

  /** A cluster's place in `sizes` and `totals`, which may then be other arrays. */
  find(cluster: number): number {
    if (this.count >= 0.8 * this.keys.length) this.grow();
    const { keys } = this;
    const mask = keys.length - 1;
    // An odd stride of its own, so that numbers which share their low bits do not queue up.
    const stride = (Math.imul(cluster, 0x9e3779b1) >>> 8) | 1;
    let place = cluster & mask;
    while (keys[place] !== 0 && keys[place] !== cluster + 1) place = (place + stride) & mask;
    if (keys[place] === 0) this.count += 1;
    keys[place] = cluster + 1;
    return place;
  }

  private grow(): void {
    const { keys, sizes, totals } = this;
    const room = Math.max(16, 4 * keys.length);
    [this.keys, this.sizes, this.totals] = [new Int32Array(room), new Int32Array(room), new Float64Array(room)];
    this.count = 0;
    for (let old = 0; old < keys.length; old += 1) {
      if (keys[old] === 0) continue;
      const place = this.find((keys[old] as number) - 1);
      this.sizes[place] = sizes[old] as number;
      this.totals[place] = totals[old] as number;
    }
  }
}
