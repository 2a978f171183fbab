import { buildScorer, findDirection, type Label, type Scale } from "../../base/scale.js";
import { ClusterSums, type RowGroup } from "../../stats/cluster-sums.js";
import type { PairedCounts } from "../../stats/counts.js";

/** How often each verdict of one grader met each of the trusted judge's. */
export interface Confusion {
  readonly labels: readonly Label[];
  /** A row for each of the trusted judge's labels, and a column for each of the other grader's. */
  readonly counts: readonly (readonly number[])[];
}

/** Two graders' verdicts on the same rows, counted as the rows come and go. */
export class PairedTotals {
  rows = 0;
  agreed = 0;
  lenient = 0;
  strict = 0;
  /** Of 1 for each row on which the two agree. */
  readonly agreements = new ClusterSums();
  /** Of 1 for each lenient row, and −1 for each strict one. */
  readonly leanings = new ClusterSums();
  /** Of each row's score, less the trusted judge's. */
  readonly gains = new ClusterSums();
  /** The matrix, row after row. A scale may have a hundred labels, so it holds only the entries that were met. */
  private readonly matrix = new Map<number, number>();
  readonly scoreOf: (label: Label) => number;

  constructor(readonly scale: Scale) {
    this.scoreOf = buildScorer(scale);
  }

  /** Rows that lack either verdict are left out. */
  add(group: RowGroup, verdict: Label | null, reference: Label | null, sign: 1 | -1): void {
    if (verdict === null || reference === null) return;
    const { scale } = this;
    const rows = sign * group.rows;
    const entry = scale.labels.indexOf(reference) * scale.labels.length + scale.labels.indexOf(verdict);
    this.matrix.set(entry, (this.matrix.get(entry) ?? 0) + rows);
    const direction = findDirection(scale, verdict, reference);
    this.rows += rows;
    if (direction !== "differs") this[direction ?? "agreed"] += rows;
    this.agreements.add(group, Number(direction === null), sign);
    this.leanings.add(group, Number(direction === "lenient") - Number(direction === "strict"), sign);
    this.gains.add(group, this.scoreOf(verdict) - this.scoreOf(reference), sign);
  }

  /** The sum, over all rows, of a value that depends on the two verdicts. */
  total(value: (verdict: Label, reference: Label) => number | boolean): number {
    const { labels } = this.scale;
    let total = 0;
    for (const [entry, rows] of this.matrix)
      total +=
        rows *
        Number(value(labels[entry % labels.length] as Label, labels[Math.floor(entry / labels.length)] as Label));
    return total;
  }

  get confusion(): Confusion {
    const { labels } = this.scale;
    const counts = labels.map((_, row) =>
      labels.map((_label, column) => this.matrix.get(row * labels.length + column) ?? 0),
    );
    return { labels, counts };
  }

  /** For pass/fail only. */
  get passCounts(): PairedCounts {
    const [bothFail = 0, lenient = 0, strict = 0, bothPass = 0] = this.confusion.counts.flat();
    return { bothPass, lenient, strict, bothFail };
  }
}
