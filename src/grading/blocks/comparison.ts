import { isPassFail, type Scale } from "../../base/scale.js";
import { count, type Maybe, plural, present, sentences } from "../../base/words.js";
import {
  type Blocks,
  type Column,
  charts,
  note,
  type Section,
  section,
  shownOf,
  type TableCell,
  table,
  text,
} from "../../report/blocks.js";
import {
  cutoffText,
  dollars,
  percent,
  percentRange,
  points,
  probabilityText,
  pValue,
  UNDEFINED,
} from "../../report/numbers.js";
import type { Comparison } from "../measure/comparison.js";
import { type Figures, READABLE_ROWS } from "../measure/figures.js";
import { type Disagreement, ROW_TEXTS } from "../pair/disagreements.js";
import { confusionSection } from "./confusion.js";
import { agreementCharts, funnelChart } from "./grading-charts.js";
import { isAlone } from "./key-figures.js";
import { rankingSection } from "./ranking.js";
import {
  capitalise,
  changeColumns,
  chooseWords,
  directionColumns,
  explainSteps,
  nameDirection,
  scoreText,
} from "./scale-words.js";
import { MOST_CATEGORIES, type Named, namedSlices, sliceTable } from "./slices.js";
import { peopleSection, truthSection } from "./truth.js";

/** With nothing compared, a count of 0 disagreements would read as a clean result. */
function ifCompared(cell: (slice: Figures) => TableCell): (slice: Figures) => TableCell {
  return (slice) => (slice.compared > 0 ? cell(slice) : UNDEFINED);
}

/** The agreement comes first, so that it is on the screen of a phone. */
export function agreementColumns(scale: Scale, target?: number): Column<Figures>[] {
  const disagreements: Column<Figures>[] = scale.ordered
    ? [...directionColumns(scale), ["p", (slice) => pValue(slice)]]
    : [["Differing", ({ differing }) => count(differing)]];
  return [
    ["Agreement", ({ agreement }) => percent(agreement, 1, target)],
    ["95% interval", ({ agreementInterval }) => percentRange(agreementInterval)],
    ["Compared", ({ compared, tooSmall }) => `${tooSmall && compared > 0 ? "† " : ""}${count(compared)}`],
    ...disagreements.map(([label, cell]): Column<Figures> => [label, ifCompared(cell)]),
  ];
}

export function flipColumns(scale: Scale): Column<Pick<Figures, "flipped" | "shift">>[] {
  return present([
    ["Flipped", ({ flipped }) => percent(flipped, 2)],
    isPassFail(scale) && ["Shift, points", ({ shift }) => (shift === null ? UNDEFINED : points(shift, 2))],
  ]);
}

export function smallSliceNote(slices: readonly Named<Figures>[]): Blocks {
  const small = slices.filter(({ tooSmall, compared }) => tooSmall && compared > 0);
  const describe = ({ name, differing, compared, agreementInterval }: Named<Figures>): string =>
    `${name}, where ${differing} of ${compared} still allows ${percent(1 - (agreementInterval?.[0] ?? 0), 0)} to disagree`;
  const allowances = `${small.slice(0, 6).map(describe).join("; ")}${small.length > 6 ? "; and others" : ""}`;
  return note(small.length > 0 && `† Too small to read, with under ${READABLE_ROWS} compared rows: ${allowances}.`);
}

export function leans({ pValue }: Figures): boolean {
  return pValue !== null && pValue < 0.05;
}

export const HOLM_COLUMN: Column<{ readonly pValueHolm?: number | null }> = [
  "Holm's p",
  ({ pValueHolm = null }) => pValue({ pValue: pValueHolm }),
];

export const ESCALATED_FLOOR =
  "A floor from escalated rows flatters the cheap judge, since those are the hard rows and it handles the easy ones.";

function describeFloor(comparison: Comparison): Maybe<string> {
  const { floor, agreementInterval: own } = comparison.overall;
  if (isAlone(comparison)) return null;
  if (!floor?.agreementInterval)
    return (
      own &&
      "The trusted judge's agreement with itself, the floor to read this against, was not measured: that takes a second run of it, given as the repeat."
    );
  const [low, high] = floor.agreementInterval;
  const stated = `the trusted judge agrees with itself on ${percent(floor.agreement)} of ${plural(floor.compared, "row")} (${percentRange(floor.agreementInterval)}).`;
  if (floor.source === "escalated") return `On the rows that the log escalated, ${stated}`;
  const relation = own && (own[1] < low ? "lies wholly below" : own[0] > high ? "lies wholly above" : "overlaps");
  return sentences(
    `Run again on the same rows, ${stated}`,
    relation && `The cheap judge's interval ${relation} that floor's.`,
  );
}

function agreementSection(comparison: Comparison): Section {
  const slices = namedSlices(comparison);
  const { overall, categories, scale } = comparison;
  const measured = slices.filter(({ compared }) => compared > 0);
  return section("agreement", measured.length > 0 ? "Agreement" : "Coverage", [
    text(describeFloor(comparison)),
    sliceTable("Agreement by slice", slices, [
      overall.cutoff === "mixed" && ["Cutoff", ({ cutoff }) => cutoffText(cutoff)],
      ["Coverage", ({ coverage }) => percent(coverage)],
      ...(measured.length > 0 ? agreementColumns(scale) : []),
      categories.length > 1 && categories.some(leans) && HOLM_COLUMN,
      measured.length > 0 && flipColumns(scale)[0],
      slices.some(({ floor }) => floor) && [
        "Floor",
        ({ floor }) => (floor ? `${percent(floor.agreement)} of ${count(floor.compared)}` : UNDEFINED),
      ],
      ["Handled", ({ handled }) => count(handled)],
      ["Rows", ({ rows }) => count(rows)],
    ]),
    smallSliceNote(slices),
    note(
      overall.clusters !== null &&
        `The compared rows come from ${plural(overall.clusters, "cluster")}, and every interval and p-value allows for that. None can allow for a kind of cluster that is too rare to be among them.`,
      slices.some(({ floor }) => floor?.source === "escalated") && ESCALATED_FLOOR,
      shownOf(categories.length, MOST_CATEGORIES, "the most disagreeing"),
    ),
    agreementCharts(scale, measured),
  ]);
}

function scoresSection(comparison: Comparison): Section {
  const { scores, scoresAtCutoff, pairing, scale, live } = comparison;
  const bySlice = namedSlices(comparison).flatMap((slice) => {
    const own = scoresAtCutoff ? slice.scoresAtCutoff : slice.scores;
    return own ? [{ ...own, name: slice.name }] : [];
  });
  const recorded = scoresAtCutoff && scores && { ...scores, name: live ? "All, as recorded" : "All, with no cutoff" };
  const score = chooseWords(scale).score;
  const changed = pairing.answerChanged > 0 ? ", changed answers included" : "";
  return section("scores", "The headline score", [
    text(
      scoresAtCutoff
        ? `The ${score} under the two-stage grader, on identical answers.`
        : scores && `The ${score} as the two runs recorded it${changed}.`,
      recorded && `The last line is ${live ? "as the two runs recorded it" : "for the cheap judge alone"}${changed}.`,
    ),
    sliceTable(`${capitalise(score)}s by slice`, present([...bySlice, recorded]), [
      ["Rows", (row) => count(row.rows)],
      ["Trusted judge", ({ reference }) => scoreText(scale, reference)],
      [scoresAtCutoff || live ? "Two-stage" : "Cheap judge", ({ candidate }) => scoreText(scale, candidate)],
      ...changeColumns(scale),
    ]),
    scores &&
      note(
        explainSteps(scale),
        `${isPassFail(scale) ? "Lenient and strict errors" : "Higher and lower verdicts"} cancel in a score, so a score that barely moves does not show that the judges agree.`,
      ),
  ]);
}

function compareWaysToPay({ cost, overall, wholeClusters: whole }: Comparison): Blocks {
  if (!cost || !whole) return null;
  const ways = [
    { ...cost, name: "For each row", spared: overall.handled, of: overall.rows },
    { ...whole, name: "Once for a whole cluster", spared: whole.handled, of: whole.clusters },
  ];
  return table("The saving, by how the trusted judge is paid", ways, [
    ["It is paid", ({ name }) => name],
    ["Saving", ({ saving }) => percent(saving)],
    ["Calls spared", ({ spared, of }) => `${count(spared)} of ${count(of)}`],
    ["Two-stage", ({ twoStage }) => dollars(twoStage, cost.allReference)],
  ]);
}

function costSection(comparison: Comparison): Section {
  const { cost } = comparison;
  if (!cost) return section("cost", "Cost");
  const firstShare = cost.twoStage > 0 ? cost.firstPass / cost.twoStage : null;
  const amountColumn = (name: string, amount: "allReference" | "twoStage"): Column<Figures> => [
    `${name}, ${cost[`${amount}Basis`] === "billed" ? "billed" : "estimated"}`,
    (slice) => dollars(slice.cost?.[amount], cost.allReference),
  ];
  return section("cost", "Cost", [
    text(
      firstShare !== null &&
        `The cheap judge itself costs ${dollars(cost.firstPass, cost.allReference)}, ${percent(firstShare)} of the total${firstShare < 0.1 ? ": coverage sets the saving, not its unit price" : ""}.`,
      cost.trainingRun &&
        `A training run of ${plural(cost.trainingRun.evals, "eval")} comes to ${dollars(cost.trainingRun.twoStage)} in place of ${dollars(cost.trainingRun.allReference)}.`,
    ),
    sliceTable("Cost by slice", namedSlices(comparison), [
      ["Saving", (slice) => percent(slice.cost?.saving)],
      ["Coverage", ({ coverage }) => percent(coverage)],
      amountColumn("Trusted judge alone", "allReference"),
      amountColumn("Two-stage", "twoStage"),
      ["Share of what remains", ({ costShare }) => percent(costShare)],
    ]),
    compareWaysToPay(comparison),
  ]);
}

export function funnelTable(steps: Readonly<Record<string, number>>): Blocks {
  return table("Where each question went", Object.entries(steps), [
    ["Questions", ([name]) => name],
    ["Count", ([, rows]) => count(rows)],
  ]);
}

function funnelSection(comparison: Comparison): Section {
  const { pairing, passRates, overall, scale } = comparison;
  const superseded =
    pairing.superseded &&
    `Not counted above: ${plural(pairing.superseded, "row")} that a retry or the rule for duplicates replaced.`;
  const ungraded = table("Why rows are ungraded", comparison.ungradedReasons, [
    ["Ungraded because", ({ reason }) => reason, "prose"],
    ["Judge", ({ role }) => (role === "reference" ? "trusted" : "cheap"), "name"],
    ["Rows", ({ rows }) => count(rows)],
  ]);
  if (isAlone(comparison)) return section("funnel", "Rows", [ungraded, note(superseded)]);
  const { identical, changed } = passRates;
  const [gives, among] = isPassFail(scale) ? ["passes", "of"] : ["gives a mean of", "to"];
  const score = (mean: number | null): string => scoreText(scale, mean);
  return section("funnel", "Which rows were compared", [
    text(
      `The trusted judge's run has ${plural(pairing.reference, "row")} and the cheap judge's ${count(pairing.candidate)}; ${count(pairing.joined)} join by id, and ${count(pairing.comparable)} of those are comparable.`,
      changed.reference !== null &&
        identical.reference !== null &&
        `Leaving out changed answers is not neutral: the trusted judge ${gives} ${score(identical.reference)} ${among} the identical answers and ${score(changed.reference)} ${among} those that changed (the cheap judge: ${score(identical.candidate)} and ${score(changed.candidate)}).`,
    ),
    funnelTable({
      "Comparable: graded in both, same answer": pairing.comparable,
      "Answer or context changed": pairing.answerChanged,
      "Ungraded in either run": pairing.ungraded,
      "Only in the trusted judge's run": pairing.onlyReference,
      "Only in the cheap judge's run": pairing.onlyCandidate,
    }),
    ungraded,
    note(superseded),
    charts(funnelChart(pairing, overall.compared)),
  ]);
}

const TEXT_HEADINGS = {
  question: "Question",
  answer: "Answer",
  firstExplanation: "The cheap judge says",
  referenceExplanation: "The trusted judge says",
};

export function disagreementTable(scale: Scale, rows: readonly Disagreement[]): Blocks {
  const has = (key: keyof Disagreement): boolean => rows.some((row) => (row[key] ?? null) !== null);
  const toDirectionCell = ({ direction }: Disagreement): TableCell =>
    direction === "differs" ? direction : { text: nameDirection(scale, direction), tone: direction };
  return table("Disagreeing rows", rows, [
    ["Id", ({ id }) => id, "code"],
    has("category") && ["Category", ({ category }) => category ?? UNDEFINED, "name"],
    scale.ordered && ["Direction", toDirectionCell, "name"],
    !isPassFail(scale) && ["Trusted judge", ({ reference }) => reference ?? UNDEFINED, "name"],
    !isPassFail(scale) && ["Cheap judge", ({ first }) => first ?? UNDEFINED, "name"],
    has("probability") && ["Probability", ({ probability }) => probabilityText(probability)],
    has("truth") && ["Truth", ({ truth }) => truth ?? UNDEFINED, "name"],
    ...ROW_TEXTS.filter(has).map(
      (key): Column<Disagreement> => [TEXT_HEADINGS[key], (row) => row[key] ?? "", "quotation"],
    ),
  ]);
}

export function disagreementSummary({ overall, disagreements, source, scale }: Comparison): string {
  const total = overall.differing;
  const order = scale.ordered ? `, ${chooseWords(scale).lenient} first` : "";
  if (total === 0) return "No compared row disagrees.";
  if (source === "tally") return "A tally holds no ids, so the disagreeing rows cannot be listed.";
  return disagreements.length < total
    ? `The list is capped: it holds the ${count(disagreements.length)} most confident of the ${count(total)} disagreeing rows${order}.`
    : `${total === 1 ? "The one disagreeing row" : `All ${count(total)} disagreeing rows${order}, ${order && "then "}by probability`}.`;
}

export function disagreementSection(comparison: Comparison): Section {
  const { overall, scale, disagreements } = comparison;
  const blocks = [text(disagreementSummary(comparison)), disagreementTable(scale, disagreements)];
  const hasAnswers = disagreements.some((row) => ROW_TEXTS.some((key) => row[key]));
  return { ...section("disagreements", "Disagreeing rows", overall.compared > 0 && blocks), isAppendix: !hasAnswers };
}

/** The detail that every report on two runs has, and that follows the cutoffs. */
export function detailSections(comparison: Comparison): Section[] {
  return [
    rankingSection(comparison),
    agreementSection(comparison),
    confusionSection(comparison),
    scoresSection(comparison),
    truthSection(comparison),
    peopleSection(comparison),
    costSection(comparison),
    funnelSection(comparison),
  ];
}
