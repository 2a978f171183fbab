import { getOrInsert } from "../../base/group-by.js";
import type { Label, Scale } from "../../base/scale.js";
import { listScores } from "../../base/scale.js";
import { widest } from "../../stats/cluster-robust.js";
import type { Interval } from "../../stats/counts.js";
import { ClusteredMean, findPad } from "../../stats/padded-mean.js";
import type { AdjustedScore } from "./adjusted-scores.js";
import type { CorrectedScore } from "./corrected.js";
import { PairedTotals } from "./paired-totals.js";
import type { Scores } from "./scores.js";
import { measureScores } from "./scores.js";

export type ChangeOutcome = "better" | "worse" | "unclear";

/** The difference that the checker would have found. */
export interface CorrectedChange {
  readonly by: CorrectedScore["by"];
  readonly difference: number;
  /** Approximate, at 95%. It allows for any verdict on a row that no check speaks for. */
  readonly interval: Interval;
  readonly pValue: number;
  /** The checks in each run, and the questions that were checked in both. */
  readonly checked: Readonly<Record<"old" | "new" | "both", number>>;
}

/** The change of one slice's score between two runs. */
export interface SliceChange {
  /** As recorded, on the questions that both runs graded. */
  readonly scores: Scores;
  readonly corrected: CorrectedChange | null;
  /** The questions that are absent or ungraded in either run. */
  readonly missing: number;
  /** The interval that decides, widened to hold whatever verdicts those are missing. */
  readonly intervalWithMissing: Interval;
  readonly outcome: ChangeOutcome;
}

export interface Correction {
  readonly by: CorrectedScore["by"];
  readonly lowestRate: number;
}

/** What a slice's change is measured from, gathered question by question. */
export class ChangeSums {
  private readonly byVerdicts = new Map<Label, Map<Label, { rows: number; clusters: Map<string, number> | null }>>();
  private readonly adjusted = new ClusteredMean();
  /** How much lower, and higher, the sum of the adjusted differences may be. */
  private readonly slack = { down: 0, up: 0 };
  private readonly checked = { old: 0, new: 0, both: 0 };
  /** The questions that cannot be paired, with the least and the most that they could add. */
  private readonly missing = { rows: 0, least: 0, most: 0 };

  constructor(private readonly scale: Scale) {}

  addRecorded(before: Label, after: Label, cluster: string | null): void {
    const sameBefore = getOrInsert(this.byVerdicts, before, () => new Map());
    const alike = getOrInsert(sameBefore, after, () => ({ rows: 0, clusters: null }));
    alike.rows += 1;
    if (cluster === null) return;
    alike.clusters ??= new Map();
    alike.clusters.set(cluster, (alike.clusters.get(cluster) ?? 0) + 1);
  }

  /** One answer has one true score, whatever a judge made of it on two days. */
  addAdjusted(before: AdjustedScore, after: AdjustedScore, isSameAnswer: boolean, cluster: string | null): void {
    this.adjusted.add(isSameAnswer ? 0 : after.value - before.value, cluster);
    if (isSameAnswer) return;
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
  measure(correction: Correction | null): SliceChange | null {
    const totals = new PairedTotals(this.scale);
    for (const [before, sameBefore] of this.byVerdicts)
      for (const [after, alike] of sameBefore) totals.add(alike, after, before, 1);
    const scores = measureScores(totals);
    if (!scores) return null;
    const corrected = correction && this.correct(correction);
    const { interval, pValue } = corrected ?? scores;
    const { rows: missing, least, most } = this.missing;
    const pool = (end: number, added: number): number => (scores.rows * end + added) / (scores.rows + missing);
    const [low, high] =
      missing === 0 ? interval : widest(interval, [pool(interval[0], least), pool(interval[1], most)]);
    // With a handful of changes, Newcombe's interval can leave out 0 where the exact test does not.
    const outcome = pValue >= 0.05 ? "unclear" : low > 0 ? "better" : high < 0 ? "worse" : "unclear";
    return { scores, corrected, missing, intervalWithMissing: [low, high], outcome };
  }

  private correct({ by, lowestRate }: Correction): CorrectedChange {
    const scores = listScores(this.scale);
    const { mean, margin, pValueAt } = this.adjusted.estimate(findPad(scores) / lowestRate ** 2);
    const [least, most] = [mean - this.slack.down / this.adjusted.rows, mean + this.slack.up / this.adjusted.rows];
    const range = Math.max(...scores) - Math.min(...scores);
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
