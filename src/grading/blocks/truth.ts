import { type Message, option, say } from "../../base/message.js";
import { PASS_FAIL, type Scale } from "../../base/scale.js";
import { count, list, plural, present, quote, sentences } from "../../base/words.js";
import {
  appendix,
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
import { cutoffText, decimal, percent, percentRange, points, pValue, UNDEFINED } from "../../report/numbers.js";
import type { Accuracy, Truth } from "../measure/accuracy.js";
import type { Calibration } from "../measure/calibration.js";
import type { Comparison } from "../measure/comparison.js";
import type { SweepPoint } from "../measure/curve.js";
import { reliabilityChart } from "./grading-charts.js";
import { isTwoStage } from "./key-figures.js";
import { changeRange, withinSteps } from "./scale-words.js";
import { type Named, namedSlices, sliceTable } from "./slices.js";

function gradersOf({ reference, first, twoStage, rows }: Truth, hasStages: boolean): Named<Accuracy>[] {
  return present([
    reference && { ...reference, name: "The trusted judge alone" },
    first && { ...first, name: first.rows < rows ? "The cheap judge, where recorded" : "The cheap judge alone" },
    hasStages && twoStage && { ...twoStage, name: "Two-stage" },
  ]);
}

const ACCURACY_COLUMNS: readonly Column<Accuracy>[] = [
  ["Right", ({ right, labelled }) => `${count(right)} of ${count(labelled)}`],
  ["Accuracy", ({ accuracy }) => percent(accuracy)],
  ["95% interval", ({ interval }) => percentRange(interval)],
  ["Right where the trusted judge is wrong", ({ againstReference: test }) => (test ? count(test.better) : UNDEFINED)],
  ["The reverse", ({ againstReference: test }) => (test ? count(test.worse) : UNDEFINED)],
  ["p", ({ againstReference: test }) => (test ? pValue(test) : UNDEFINED)],
];

function explainSample({ categories }: Comparison, truth: Truth, graders: readonly Accuracy[]): Message {
  const { labelled, drawn, blank } = truth;
  if (drawn === 0)
    return say`The labelled rows are not known to be a random draw, so they give no accuracy for all rows. If they are one, add ${option("randomLabels")}.`;
  const lacking = categories
    .filter((slice) => slice.rows > 0 && !slice.truth?.drawn)
    .map(({ category }) => quote(category));
  if (graders.some(({ accuracy }) => accuracy === null))
    return `There is no overall accuracy while a category has no label that was drawn at random${lacking.length > 0 ? `: ${list(lacking, 5)}` : ""}.`;
  return sentences(
    `Accuracy is weighted by each category's size${drawn < labelled ? `, and rests on the ${plural(drawn, "label")} that were drawn at random` : ""}.`,
    blank > 0 && `Its interval allows for any label on ${plural(blank, "drawn row")} with none.`,
  );
}

export function truthSection(comparison: Comparison): Section {
  const { truth, scale } = comparison;
  if (!truth) return section("truth", "Against the labels");
  const graders = gradersOf(truth, isTwoStage(comparison));
  const isSample = truth.labelled < truth.rows;
  const slices = namedSlices(comparison).filter((slice) => slice.truth);
  return section("truth", "Against the labels", [
    text(
      `Of ${plural(truth.rows, "row")}, ${isSample ? count(truth.labelled) : "all"} have a trusted label.`,
      scale.tolerance > 0 && `Right here means right${withinSteps(scale)}.`,
      isSample && explainSample(comparison, truth, graders),
    ),
    table("Accuracy by judge", graders, [["Judge", ({ name }) => name], ...ACCURACY_COLUMNS]),
    slices.length > 1 &&
      sliceTable("Accuracy by slice", slices, [
        ["Labelled", (slice) => count(slice.truth?.labelled ?? 0)],
        ["Trusted judge", (slice) => percent(slice.truth?.reference?.accuracy)],
        ["Cheap judge", (slice) => percent(slice.truth?.first?.accuracy)],
        isTwoStage(comparison) && ["Two-stage", (slice) => percent(slice.truth?.twoStage?.accuracy)],
      ]),
    note(isSample && "The counts and the paired tests are of the labelled rows, unweighted."),
  ]);
}

export function peopleSection({ people, scale }: Comparison): Section {
  if (!people) return section("people", "Against several raters");
  const judges = present([
    people.first && { ...people.first, name: "The cheap judge" },
    people.reference && { ...people.reference, name: "The trusted judge" },
  ]);
  return section("people", "Against several raters", [
    text(
      `On ${plural(people.items, "answer")} with two ratings or more, two raters agree${withinSteps(scale)} ${percent(people.agreement)} of the time: that is the floor from people.`,
      `Krippendorff's alpha is ${decimal(people.alpha)}, where 1 is full agreement and 0 is chance.`,
      people.ties && `The raters tie on ${count(people.ties)}, which so have no label.`,
    ),
    table("Each judge as one more rater", judges, [
      ["Judge", ({ name }) => name],
      ["Agrees with a rater", ({ agreement }) => percent(agreement)],
      ["Gap to the floor, points", ({ gap }) => points(gap)],
      ["95% interval", ({ interval }) => changeRange(PASS_FAIL, interval)],
      ["Answers", ({ items }) => count(items)],
    ]),
  ]);
}

export function truthByCutoff(points: readonly SweepPoint[]): Blocks {
  const rows = points.flatMap(({ cutoff, truth }) =>
    truth?.twoStage?.againstReference ? { cutoff, ...truth.twoStage } : [],
  );
  return table("Two-stage accuracy by cutoff", rows, [
    ["Two-stage, at cutoff", ({ cutoff }) => cutoffText(cutoff)],
    ...ACCURACY_COLUMNS,
  ]);
}

export function calibrationSection(calibration: readonly Calibration[], scale: Scale): Section {
  if (calibration.length === 0) return appendix("calibration", "Calibration", []);
  const hasPasses = calibration.some(({ asPassProbability }) => asPassProbability);
  return appendix("calibration", "Calibration", [
    table("Calibration", calibration, [
      ["Against", ({ against }) => (against === "truth" ? "The labels" : "The trusted judge")],
      ["Rows", ({ rows }) => count(rows)],
      ["ECE", ({ ece }) => decimal(ece)],
      ["Brier", ({ brier }) => decimal(brier)],
      ["AUROC", ({ auroc }) => decimal(auroc)],
      hasPasses && ["ECE of P(pass)", ({ asPassProbability }) => decimal(asPassProbability?.ece)],
      hasPasses && ["AUROC of P(pass)", ({ asPassProbability }) => decimal(asPassProbability?.auroc)],
    ]),
    charts(...calibration.map(reliabilityChart)),
    chartNote("Points under the dashed line are overconfident."),
    note(
      "ECE is the mean gap between the stated probability and how often a verdict holds, over ten equal bins, and Brier the mean squared error: lower is better. AUROC is the chance that a verdict that holds has a higher probability than one that does not, which is what a cutoff relies on.",
      scale.tolerance > 0 &&
        `A verdict holds if it is right${withinSteps(scale)}, which makes the cheap judge look underconfident.`,
    ),
  ]);
}
