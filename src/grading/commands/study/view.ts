import { asText, type Message } from "../../../base/message.js";
import type { Scale } from "../../../base/scale.js";
import { count, plural, quote } from "../../../base/words.js";
import { listSentences } from "../../../report/answer.js";
import {
  appendix,
  asAppendix,
  type Blocks,
  headed,
  note,
  type Section,
  section,
  table,
  text,
  type View,
  warnings,
} from "../../../report/blocks.js";
import { frame } from "../../../report/frame.js";
import { subtitleOf, warningsOf } from "../../../report/method.js";
import { cutoffText, dollars, percent, pValue, UNDEFINED } from "../../../report/numbers.js";
import { mergeRepeats } from "../../../report/repeats.js";
import { findFailures } from "../../blocks/breaches.js";
import { CERTIFICATE_TERM } from "../../blocks/certificate.js";
import {
  agreementColumns,
  disagreementSection,
  ESCALATED_FLOOR,
  flipColumns,
  HOLM_COLUMN,
  leans,
  smallSliceNote,
} from "../../blocks/comparison.js";
import { confusionSection } from "../../blocks/confusion.js";
import { agreementCharts } from "../../blocks/grading-charts.js";
import { figuresSection } from "../../blocks/key-figures.js";
import { rankingSection } from "../../blocks/ranking.js";
import { BAR_TERMS, criteriaSectionBlocks, registrationBlocks, warnOfStanding } from "../../blocks/review.js";
import { answerReview } from "../../blocks/review-answer.js";
import { directionColumns, findSharedScale, nameScale } from "../../blocks/scale-words.js";
import { cutoffsInWords, nameSetting } from "../../blocks/setting.js";
import { ALL_ROWS } from "../../blocks/slices.js";
import { listGradingTerms } from "../../blocks/terms.js";
import { calibrationSection, truthSection } from "../../blocks/truth.js";
import type { Comparison } from "../../measure/comparison.js";
import { topSlices } from "../../measure/top-slices.js";
import type { StudyComparison, StudyResult } from "./analyse.js";
import { answerStudy, finalOf, findDeciding } from "./answer.js";
import { chooseLead, inComparison, type StudyRow } from "./parts.js";
import { choicesSection, differencesSection, pooledSection } from "./view-across.js";

function settingName(comparison: Comparison): string {
  return comparison.overall.cutoff !== null ? cutoffsInWords(comparison) : comparison.live ? "as it ran" : "none";
}

/** Warnings on a comparison that the answer does not rest on stand apart, with the detail. */
function splitWarnings(result: StudyResult): { main: Message[]; aside: Message[] } {
  const [{ comparisons }, deciding] = [result, findDeciding(result)];
  const asides = comparisons.filter((own) => own !== deciding && !own.review);
  const isAside = (warning: Message): boolean =>
    asides.some(({ name }) => asText(warning).startsWith(asText(inComparison(name, ""))));
  const onStanding = comparisons.flatMap(({ name, review }) =>
    (review ? warnOfStanding(review) : []).map((warning) => inComparison(name, warning)),
  );
  const asidesLast = [...onStanding, ...warningsOf(result)].sort((a, b) => Number(isAside(a)) - Number(isAside(b)));
  const names = comparisons.map(({ name }) => quote(name));
  const all = mergeRepeats(asidesLast, names);
  return { main: all.filter((own) => !isAside(own)), aside: all.filter(isAside) };
}

/** The sections of one comparison that depend on its cutoffs, which their titles name. `position` counts from 0. */
export function ownSections(
  name: string,
  position: number,
  comparison: Comparison,
): Record<"ranking" | "truth" | "confusion", Section> {
  const where = `${name}, ${nameSetting(comparison)}`;
  const confusion = asAppendix(confusionSection(comparison));
  return {
    ranking: {
      ...rankingSection(comparison),
      id: `ranking-${position + 1}`,
      title: `Does the ranking change? ${where}`,
    },
    truth: { ...truthSection(comparison), id: `truth-${position + 1}`, title: `Against the labels: ${where}` },
    confusion: { ...confusion, id: "lead-confusion", title: `${confusion.title}: ${where}` },
  };
}

function resultsSection({ results, comparisons }: StudyResult, scale: Scale): Section {
  const isLive = new Map(comparisons.map(({ name, settings }) => [name, settings[0]?.live]));
  const cutoffOf = ({ cutoff, comparison }: StudyRow): string =>
    cutoffText(cutoff ?? (isLive.get(comparison) ? "as it ran" : "none"));
  const nameOf = (row: StudyRow): string => `${row.comparison}, ${row.slice ?? "all rows"}, ${cutoffOf(row)}`;
  const verdicts = new Map(comparisons.map((own) => [own.name, nameScale(finalOf(own).scale)]));
  const hasScales = [...verdicts.values()].some((kind) => kind !== "pass/fail");
  const named = results.map((row) => ({ ...row, name: nameOf(row) }));
  const measured = named.filter(({ compared }) => compared > 0).slice(0, 40);
  return section("results", "Results", [
    table<StudyRow>("Results by comparison and cutoff", results, [
      ["Comparison", ({ comparison }) => comparison],
      ["Slice", ({ slice }) => slice ?? ALL_ROWS, "name"],
      hasScales && ["Verdicts", ({ comparison }) => verdicts.get(comparison) ?? "", "name"],
      ["Cutoff", cutoffOf],
      ["Coverage", ({ coverage }) => percent(coverage)],
      ...agreementColumns(scale),
      ...flipColumns(scale),
    ]),
    smallSliceNote(named),
    agreementCharts(scale, measured),
    headed("Categories that lean one way", leanTable(comparisons, scale)),
    headed("The floor: the trusted judge against itself", floorBlocks(comparisons)),
  ]);
}

function leanTable(comparisons: readonly StudyComparison[], scale: Scale): Blocks {
  const leaning = comparisons.flatMap(({ name, settings }) => {
    const slices = settings.flatMap(({ categories }) => (categories.length > 1 ? categories : []));
    const distinct = new Map(slices.map((slice) => [`${slice.cutoff} ${slice.category}`, { name, ...slice }]));
    return [...distinct.values()].filter(leans);
  });
  return table<(typeof leaning)[number]>("Categories that lean one way", leaning.slice(0, 40), [
    ["Comparison", ({ name }) => name],
    ["Category", ({ category }) => category, "name"],
    ["Cutoff", ({ cutoff }) => cutoffText(cutoff ?? "none")],
    ["Compared", ({ compared }) => count(compared)],
    ...directionColumns(scale),
    ["p", (slice) => pValue(slice)],
    HOLM_COLUMN,
  ]);
}

function floorBlocks(comparisons: readonly StudyComparison[]): Blocks {
  const floors = comparisons.flatMap(({ name, settings: [own] }) => {
    const top = own ? topSlices(own) : [];
    const slices = top.length > 1 && top.length <= 8 ? top : [{ name: ALL_ROWS, floor: own?.overall.floor }];
    return slices.flatMap(({ name: slice, floor }) => (floor ? [{ name, slice, ...floor }] : []));
  });
  return [
    table("Floors", floors, [
      ["Comparison", ({ name }) => name],
      ["Slice", ({ slice }) => slice, "name"],
      ["Measured on", ({ source }) => (source === "repeat" ? "a repeated run" : "escalated rows"), "name"],
      ["Rows", ({ compared }) => count(compared)],
      ["Agreement", ({ agreement }) => percent(agreement)],
    ]),
    note(floors.some(({ source }) => source === "escalated") && ESCALATED_FLOOR),
  ];
}

function costSection({ comparisons }: StudyResult): Section {
  const rows = comparisons.flatMap(({ name, settings }) =>
    settings.flatMap((setting) => {
      const top = topSlices(setting).toSorted((a, b) => (b.costShare ?? 0) - (a.costShare ?? 0));
      return setting.cost ? [{ name, setting, ...setting.cost, dearest: top.length > 1 ? top[0] : undefined }] : [];
    }),
  );
  const evals = rows[0]?.trainingRun?.evals;
  const scale = Math.min(...rows.map(({ allReference }) => allReference));
  const isBilled = (basis: string): string => (basis === "billed" ? " billed" : "");
  return section("cost", "Cost of an eval", [
    table("Cost by comparison and cutoff", rows, [
      ["Comparison", ({ name }) => name],
      ["Cutoffs", ({ setting }) => settingName(setting), "name"],
      ["Rows", ({ setting }) => count(setting.overall.rows)],
      ["Trusted judge alone", (row) => dollars(row.allReference, scale) + isBilled(row.allReferenceBasis)],
      ["Two-stage", (row) => dollars(row.twoStage, scale) + isBilled(row.twoStageBasis)],
      ["Saving", ({ saving }) => percent(saving, 0)],
      evals !== undefined && [plural(evals, "eval"), ({ trainingRun }) => dollars(trainingRun?.twoStage, scale)],
      [
        "Most of what remains",
        ({ dearest }) => (dearest ? `${percent(dearest.costShare, 0)} in ${dearest.name}` : UNDEFINED),
      ],
    ]),
    note(rows.length > 0 && "A figure is an estimate unless it is marked as billed."),
  ]);
}

/** A review that the study's opening does not speak for has its own answer here. */
function reviewSection({ name, review }: StudyComparison, position: number, isInOpening: boolean): Section[] {
  if (!review) return [];
  const answer = !isInOpening && text(...listSentences(answerReview(review)));
  const blocks = [answer, criteriaSectionBlocks(review), registrationBlocks(review)];
  return [section(`review-${position + 1}`, `The pass bar: ${name}`, blocks)];
}

function funnelSection({ comparisons }: StudyResult): Section {
  const runs = comparisons.map((own) => ({ ...own, ...finalOf(own).pairing }));
  return appendix("funnel", "Which rows were compared", [
    table("Rows by comparison", runs, [
      ["Comparison", ({ name }) => name],
      ["Runs", ({ inputs }) => subtitleOf(inputs), "prose"],
      ["Comparable", ({ comparable }) => count(comparable)],
      ["Answer changed", ({ answerChanged }) => count(answerChanged)],
      ["Ungraded", ({ ungraded }) => count(ungraded)],
      ["Only in the trusted judge's run", ({ onlyReference }) => count(onlyReference)],
      ["Only in the cheap judge's run", ({ onlyCandidate }) => count(onlyCandidate)],
    ]),
  ]);
}

export function viewStudy(result: StudyResult): View {
  const { comparisons } = result;
  const lead = chooseLead(comparisons);
  const [shown, breaches] = [finalOf(lead), lead.review && findFailures(lead.review)];
  const scale = findSharedScale(comparisons.map((own) => finalOf(own).scale));
  const reviews = comparisons.flatMap((own, position) => reviewSection(own, position, own === findDeciding(result)));
  const owns = comparisons.map((own, position) => ownSections(own.name, position, finalOf(own)));
  const ofLead = (part: Section): Section => ({ ...part, title: `${part.title}: ${lead.name}` });
  const { main, aside } = splitWarnings(result);
  return frame(result, {
    title: result.title,
    subtitle: `A study of ${plural(comparisons.length, "comparison")}`,
    answer: answerStudy(result),
    warnings: main,
    detail: [
      figuresSection(shown, { subject: `In ${lead.name}`, hasBar: lead.review !== null, breaches }),
      section("other-warnings", `${plural(aside.length, "warning")} on other comparisons`, warnings(aside)),
      ...reviews,
      resultsSection(result, scale),
      ...owns.map(({ ranking }) => ranking),
      costSection(result),
      differencesSection(result),
      pooledSection(result.pooled, scale),
      choicesSection(result.choices, scale),
      ...owns.map(({ truth }) => truth),
      owns[comparisons.indexOf(lead)]?.confusion,
      ofLead(calibrationSection(lead.calibration, shown.scale)),
      ofLead(disagreementSection(shown)),
      funnelSection(result),
    ],
    terms: [
      ...(reviews.length > 0 ? BAR_TERMS : []),
      result.choices.some(({ certificate }) => certificate) && CERTIFICATE_TERM,
      ...listGradingTerms(shown.scale),
    ],
  });
}
