import { getOrInsert } from "../../base/group-by.js";
import { type Label, listScores, measureRange, type Scale } from "../../base/scale.js";
import { widest } from "../../stats/cluster-robust.js";
import { countClusters } from "../../stats/cluster-sums.js";
import type { Interval } from "../../stats/counts.js";
import { ClusteredMean, findPad } from "../../stats/padded-mean.js";
import type { AdjustedScore } from "./adjusted-scores.js";
import { type Decision, decideChange } from "./change-decision.js";
import type { CorrectedScore } from "./corrected.js";
import { PairedTotals } from "./paired-totals.js";
import { measureScores, type Scores } from "./scores.js";

/** The difference that the checker would have found. */
export interface CorrectedChange {
  readonly by: CorrectedScore["by"];
  readonly difference: number;
  /** Approximate, at 95%. It allows for any verdict on a row that no check speaks for. */
  readonly interval: Interval;
  readonly pValue: number;
  /** Where several changes are tested together. */
  readonly pValueHolm?: number;
  /** The checks in each run, and the questions that were checked in both. */
  readonly checked: Readonly<Record<"old" | "new" | "both", number>>;
}

/** The change of one slice's score between two runs. */
export interface SliceChange extends Decision {
  /** As recorded, on the questions that both runs graded. */
  readonly scores: Scores;
  readonly corrected: CorrectedChange | null;
  /** The questions that are absent or ungraded in either run. */
  readonly missing: number;
  /** Null where no questions share one. */
  readonly clusters: number | null;
}

/** A judge's noise goes both ways. Past this p, verdicts on identical answers show more than noise. */
const ONE_WAY = 0.01;

export interface Correction {
  readonly by: CorrectedScore["by"];
  readonly lowestRate: number;
}

/** What a slice's change is measured from, gathered question by question. */
export class ChangeSums {
  private readonly byVerdicts = new Map<Label, Map<Label, { rows: number; clusters: number[] | null }>>();
  private readonly adjusted = new ClusteredMean();
  private readonly onSameAnswers = new ClusteredMean();
  /** How much lower, and higher, the sum of the adjusted differences may be. */
  private readonly slack = { down: 0, up: 0 };
  private readonly checked = { old: 0, new: 0, both: 0 };
  /** The questions that cannot be paired, with the least and the most that they could add. */
  private readonly missing = { rows: 0, least: 0, most: 0 };

  constructor(private readonly scale: Scale) {}

  addRecorded(before: Label, after: Label, cluster: number | null): void {
    const sameBefore = getOrInsert(this.byVerdicts, before, () => new Map());
    const alike = getOrInsert(sameBefore, after, () => ({ rows: 0, clusters: null }));
    alike.rows += 1;
    if (cluster === null) return;
    alike.clusters ??= [];
    alike.clusters.push(cluster, 1);
  }

  /** The difference that decides, on an identical answer. */
  addSameAnswer(difference: number, cluster: number | null): void {
    this.onSameAnswers.add(difference, cluster);
  }

  /** One answer has one true score, whatever a judge made of it on two days. */
  addAdjusted(before: AdjustedScore, after: AdjustedScore, isSameAnswer: boolean, cluster: number | null): void {
    this.adjusted.add(isSameAnswer ? 0 : after.value - before.value, cluster);
    if (isSameAnswer) {
      this.addSameAnswer(after.value - before.value, cluster);
      return;
    }
    this.slack.down += after.value - after.low + (before.high - before.value);
    this.slack.up += after.high - after.value + (before.value - before.low);
    this.checked.old += Number(before.isChecked);
    this.checked.new += Number(after.isChecked);
    this.checked.both += Number(before.isChecked && after.isChecked);
  }

  addMissing(before: Interval, after: Interval): void {
    this.missing.rows += 1;
    this.missing.least += after[0] - before[1];
    this.missing.most += after[1] - before[0];
  }

  /** Null with no question that both runs graded, and for labels with no order. */
  measure(correction: Correction | null, maxDrop?: number): SliceChange | null {
    const totals = new PairedTotals(this.scale);
    for (const [before, sameBefore] of this.byVerdicts)
      for (const [after, alike] of sameBefore) totals.add(alike, after, before, 1);
    const scores = measureScores(totals);
    if (!scores) return null;
    const pad = findPad(listScores(this.scale)) / (correction?.lowestRate ?? 1) ** 2;
    const corrected = correction && this.correct(correction.by, pad);
    const { difference, interval, pValue } = corrected ?? scores;
    const clusters = countClusters(totals.gains.moments);
    const withSameAnswers = this.allowForSameAnswers(interval, scores.rows, pad, corrected !== null);
    const decidingInterval = this.allowForMissing(withSameAnswers, scores.rows);
    const unknown: Interval = [difference - this.slack.down / scores.rows, difference + this.slack.up / scores.rows];
    const evidence = { ...scores, difference, interval, pValue, clusters, unknown, withSameAnswers, decidingInterval };
    return { scores, corrected, missing: this.missing.rows, clusters, ...decideChange(evidence, this.scale, maxDrop) };
  }

  /** A corrected change leaves such verdicts out, and a recorded one counts them. Either may be wrong. */
  private allowForSameAnswers(interval: Interval, rows: number, pad: number, isCorrected: boolean): Interval {
    if (this.onSameAnswers.rows === 0) return interval;
    const { mean, pValueAt } = this.onSameAnswers.estimate(pad);
    const shift = ((isCorrected ? mean : -mean) * this.onSameAnswers.rows) / rows;
    return pValueAt(mean) < ONE_WAY ? widest(interval, [interval[0] + shift, interval[1] + shift]) : interval;
  }

  private allowForMissing(interval: Interval, paired: number): Interval {
    const { rows, least, most } = this.missing;
    const pool = (end: number, added: number): number => (paired * end + added) / (paired + rows);
    return rows === 0 ? interval : widest(interval, [pool(interval[0], least), pool(interval[1], most)]);
  }

  private correct(by: Correction["by"], pad: number): CorrectedChange {
    const { mean, margin, pValueAt } = this.adjusted.estimate(pad);
    const [least, most] = [mean - this.slack.down / this.adjusted.rows, mean + this.slack.up / this.adjusted.rows];
    const range = measureRange(this.scale);
    const clip = (change: number): number => Math.min(range, Math.max(-range, change));
    return {
      by,
      difference: clip(mean),
      interval: [clip(least - margin), clip(most + margin)],
      pValue: pValueAt(Math.max(0, least, -most)),
      checked: this.checked,
    };
  }
}
