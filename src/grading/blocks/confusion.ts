import { findDirection, isPassFail, type Label, type Scale } from "../../base/scale.js";
import { count } from "../../base/words.js";
import {
  type Blocks,
  type Column,
  chartNote,
  charts,
  note,
  type Section,
  section,
  table,
  text,
} from "../../report/blocks.js";
import { decimal, percent } from "../../report/numbers.js";
import { sum } from "../../stats/counts.js";
import type { Comparison } from "../measure/comparison.js";
import type { Confusion } from "../measure/paired-totals.js";
import { confusionChart, MOST_TABLED_LABELS } from "./grading-charts.js";

/** Labels that neither judge gave would only be empty lines. A scale keeps its steps, since their distance shows. */
function dropUnused(scale: Scale, { labels, counts }: Confusion): Confusion {
  const isUsed = (at: number): boolean => sum(counts[at] ?? []) + sum(counts.map((row) => row[at] ?? 0)) > 0;
  const kept = [...labels.keys()].filter((at) => scale.ordered || isUsed(at));
  const keep = <Item>(items: readonly Item[]): Item[] => kept.map((at) => items[at] as Item);
  return { labels: keep(labels), counts: keep(counts).map(keep) };
}

function countsTable({ labels, counts }: Confusion): Blocks {
  const columns = labels.map((label, first): Column<number> => [label, (row) => count(counts[row]?.[first] ?? 0)]);
  const names: Column<number> = ["Trusted judge ↓, cheap judge →", (row) => labels[row] as Label];
  return table("Compared rows by both verdicts", [...labels.keys()], [names, ...columns]);
}

function commonestTable(scale: Scale, { labels, counts }: Confusion): Blocks {
  const mixUps = labels
    .flatMap((reference, row) =>
      labels.map((first, column) => ({ reference, first, rows: counts[row]?.[column] ?? 0 })),
    )
    .filter(({ reference, first, rows }) => rows > 0 && findDirection(scale, first, reference) !== null);
  return table("The commonest disagreements", mixUps.sort((a, b) => b.rows - a.rows).slice(0, 10), [
    ["The trusted judge says", ({ reference }) => reference],
    ["The cheap judge says", ({ first }) => first, "name"],
    ["Rows", ({ rows }) => count(rows)],
  ]);
}

function describeShift(meanShift: number): string {
  if (meanShift === 0) return "On average the two score alike.";
  const size = Math.abs(meanShift) < 0.005 ? "under 0.01" : decimal(Math.abs(meanShift), 2);
  return `On average the cheap judge scores ${size} steps ${meanShift > 0 ? "higher" : "lower"} than the trusted judge.`;
}

function describeFit({ overall, scale }: Comparison): Blocks {
  const { kappa, weightedKappa, meanShift, truePositiveRate, trueNegativeRate } = overall;
  const isGraded = scale.ordered && !isPassFail(scale);
  const weighted = isGraded && scale.labels.length > 2 && weightedKappa !== null;
  return text(
    truePositiveRate !== null &&
      `Of what the trusted judge passes, the cheap judge passes ${percent(truePositiveRate)} (the true-positive rate).`,
    trueNegativeRate !== null &&
      `Of what the trusted judge fails, the cheap judge fails ${percent(trueNegativeRate)} (the true-negative rate).`,
    isGraded && meanShift !== null && describeShift(meanShift),
    kappa !== null && `Cohen's kappa is ${decimal(kappa)}.`,
    weighted && `Weighted kappa, which forgives near misses, is ${decimal(weightedKappa)}.`,
  );
}

export function confusionSection(comparison: Comparison): Section {
  const { overall, scale } = comparison;
  const title = "Verdict against verdict";
  if (overall.compared === 0) return section("confusion", title);
  const confusion = dropUnused(scale, overall.confusion);
  const isSmall = confusion.labels.length <= MOST_TABLED_LABELS;
  return section("confusion", title, [
    describeFit(comparison),
    text(!isSmall && overall.differing > 0 && "These are the commonest disagreements:"),
    isSmall ? countsTable(confusion) : commonestTable(scale, confusion),
    charts(confusionChart(scale, confusion)),
    chartNote("Green squares agree, and a stronger colour is a larger share of the trusted judge's verdict."),
    note("These are the compared rows.", !isSmall && "The JSON has all the counts."),
  ]);
}
