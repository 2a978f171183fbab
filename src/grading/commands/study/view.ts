import type { Message } from "../../../base/message.js";
import { asText } from "../../../base/message.js";
import type { Scale } from "../../../base/scale.js";
import { count, type Maybe, plural } from "../../../base/words.js";
import { openingSections } from "../../../report/answer.js";
import {
  appendix,
  type Block,
  charts,
  note,
  type Section,
  section,
  table,
  type View,
  warnings,
} from "../../../report/blocks.js";
import { intervalChart } from "../../../report/chart-parts.js";
import { methodSection, subtitleOf, warningsOf } from "../../../report/method.js";
import { cutoffText, dollars, percent, pValue, UNDEFINED } from "../../../report/numbers.js";
import { CERTIFICATE_TERM } from "../../blocks/certificate.js";
import { agreementColumns, disagreementSection, flipColumns, smallSliceNote } from "../../blocks/comparison.js";
import { nameSetting } from "../../blocks/comparison-answer.js";
import { confusionSection } from "../../blocks/confusion.js";
import { cutoffsInWords, leans, summarySections } from "../../blocks/finding.js";
import { directionChart } from "../../blocks/grading-charts.js";
import { rankingFinding, rankingSection } from "../../blocks/ranking.js";
import {
  BAR_TERMS,
  criteriaSectionBlocks,
  registrationBlocks,
  reviewBlocks,
  warnOfStanding,
} from "../../blocks/review.js";
import { directionColumns, findSharedScale, nameScale } from "../../blocks/scale-words.js";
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
function studyOpening(result: StudyResult): Section[] {
  const { comparisons } = result;
  const [lead, deciding] = [chooseLead(comparisons), findDeciding(result)];
  const asides = comparisons.filter((own) => own !== deciding && !own.review);
  const isAside = (warning: Message): boolean =>
    asides.some(({ name }) => asText(warning).startsWith(asText(inComparison(name, ""))));
  const onStanding = comparisons.flatMap(({ name, review }) =>
    (review ? warnOfStanding(review) : []).map((warning) => inComparison(name, warning)),
  );
  const reviews = comparisons.flatMap(({ name, review }) =>
    review ? reviewBlocks(review, `The review of ${name}`) : [],
  );
  // The lead's own ranking is in its summary.
  const rankings = comparisons.map(
    (own) => own !== lead && rankingFinding(finalOf(own), nameAt(own.name, finalOf(own))),
  );
  const otherWarnings = warningsOf(result).filter(isAside);
  return [
    ...openingSections(answerStudy(result), [...onStanding, ...warningsOf(result).filter((own) => !isAside(own))]),
    ...summarySections(finalOf(lead), { subject: `In ${lead.name}`, hasBar: lead.review !== null }),
    section("finding", reviews.length > 0 ? "The review in words" : null, reviews),
    section("rankings", "The ranking in other comparisons", rankings),
    section(
      "other-warnings",
      `${plural(otherWarnings.length, "warning")} on other comparisons`,
      warnings(otherWarnings),
    ),
  ];
}

function nameAt(name: string, comparison: Comparison): string {
  return `${name}, ${nameSetting(comparison)}`;
}

/** The sections of one comparison that depend on its cutoffs, which their titles name. `position` counts from 0. */
export function ownSections(
  name: string,
  position: number,
  comparison: Comparison,
): [ranking: Section, truth: Section] {
  const where = nameAt(name, comparison);
  return [
    { ...rankingSection(comparison), id: `ranking-${position + 1}`, title: `Does the ranking change? ${where}` },
    { ...truthSection(comparison), id: `truth-${position + 1}`, title: `Against the labels: ${where}` },
  ];
}

export function leadConfusionSection(name: string, comparison: Comparison): Section {
  const own = confusionSection(comparison);
  return { ...own, id: "lead-confusion", title: `${own.title}: ${nameAt(name, comparison)}`, isAppendix: true };
}

function resultsSection({ results, comparisons }: StudyResult, scale: Scale): Section {
  const cutoffOf = ({ cutoff, comparison }: StudyRow): string =>
    cutoff !== null
      ? cutoffText(cutoff)
      : comparisons.find(({ name }) => name === comparison)?.settings[0]?.live
        ? "as it ran"
        : "none";
  const nameOf = (row: StudyRow): string => `${row.comparison}, ${row.slice ?? "all rows"}, ${cutoffOf(row)}`;
  const verdicts = new Map(comparisons.map((own) => [own.name, nameScale(finalOf(own).scale)]));
  const measured = results.filter(({ compared }) => compared > 0).slice(0, 40);
  return section("results", "Results", [
    table<StudyRow>("Results by comparison and cutoff", results, [
      ["Comparison", ({ comparison }) => comparison],
      ["Slice", ({ slice }) => slice ?? ALL_ROWS, "name"],
      [...verdicts.values()].some((kind) => kind !== "pass/fail") && [
        "Verdicts",
        ({ comparison }) => verdicts.get(comparison) ?? "",
        "name",
      ],
      ["Cutoff", cutoffOf],
      ["Coverage", ({ coverage }) => percent(coverage)],
      ...agreementColumns(scale),
      ...flipColumns(scale),
    ]),
    smallSliceNote(results.map((row) => ({ ...row, name: nameOf(row) }))),
    charts(
      intervalChart(
        "Agreement with the reference",
        "Agreement, with 95% interval",
        measured.map((row) => ({ name: nameOf(row), value: row.agreement, interval: row.agreementInterval })),
      ),
      directionChart(
        scale,
        measured.map((row) => ({ ...row, name: nameOf(row) })),
      ),
    ),
    ...leanBlocks(comparisons, scale),
    ...floorBlocks(comparisons),
  ]);
}

function leanBlocks(comparisons: readonly StudyComparison[], scale: Scale): Maybe<Block>[] {
  const leaning = comparisons.flatMap(({ name, settings }) => {
    const slices = settings.flatMap(({ categories }) => (categories.length > 1 ? categories : []));
    const distinct = new Map(slices.map((slice) => [`${slice.cutoff} ${slice.category}`, { name, ...slice }]));
    return [...distinct.values()].filter(leans);
  });
  return [
    leaning.length > 0 && { kind: "subheading", text: "Categories that lean one way" },
    table<(typeof leaning)[number]>("Categories that lean one way", leaning.slice(0, 40), [
      ["Comparison", ({ name }) => name],
      ["Category", ({ category }) => category, "name"],
      ["Cutoff", ({ cutoff }) => cutoffText(cutoff ?? "none")],
      ["Compared", ({ compared }) => count(compared)],
      ...directionColumns(scale),
      ["p", (slice) => pValue(slice)],
      ["Holm's p", ({ pValueHolm }) => pValue({ pValue: pValueHolm })],
    ]),
  ];
}

function floorBlocks(comparisons: readonly StudyComparison[]): Maybe<Block>[] {
  const floors = comparisons.flatMap(({ name, settings: [own] }) => {
    const top = own ? topSlices(own) : [];
    const slices = top.length > 1 && top.length <= 8 ? top : [{ name: ALL_ROWS, floor: own?.overall.floor }];
    return slices.flatMap(({ name: slice, floor }) => (floor ? [{ name, slice, ...floor }] : []));
  });
  return [
    floors.length > 0 && { kind: "subheading", text: "The floor: the reference against itself" },
    table("Floors", floors, [
      ["Comparison", ({ name }) => name],
      ["Slice", ({ slice }) => slice, "name"],
      ["Measured on", ({ source }) => (source === "repeat" ? "a repeated run" : "escalated rows"), "name"],
      ["Rows", ({ compared }) => count(compared)],
      ["Agreement", ({ agreement }) => percent(agreement)],
    ]),
    note(
      floors.some(({ source }) => source === "escalated") &&
        "Where the first pass handles the easy rows, the escalated ones are the hard ones, so their floor flatters it.",
    ),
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
      ["All reference", (row) => dollars(row.allReference, scale) + isBilled(row.allReferenceBasis)],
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

export function viewStudy(result: StudyResult): View {
  const { comparisons } = result;
  const lead = chooseLead(comparisons);
  const scale = findSharedScale(comparisons.map((own) => finalOf(own).scale));
  const reviews = comparisons.flatMap(({ name, review }, index) =>
    review
      ? [
          section(`review-${index + 1}`, `The pass bar: ${name}`, [
            ...criteriaSectionBlocks(review),
            ...registrationBlocks(review),
          ]),
        ]
      : [],
  );
  const owns = comparisons.map((own, position) => ownSections(own.name, position, finalOf(own)));
  const ofLead = (part: Section): Section => ({ ...part, title: `${part.title}: ${lead.name}` });
  const runs = comparisons.map(({ name, inputs, settings }) => ({
    name,
    inputs,
    ...(settings[0] as Comparison).pairing,
  }));
  return {
    title: result.title,
    subtitle: `A study of ${plural(comparisons.length, "comparison")}`,
    sections: [
      ...studyOpening(result),
      ...reviews,
      resultsSection(result, scale),
      ...owns.map(([ranking]) => ranking),
      costSection(result),
      differencesSection(result),
      pooledSection(result.pooled, scale),
      choicesSection(result.choices, scale),
      ...owns.map(([, truth]) => truth),
      leadConfusionSection(lead.name, finalOf(lead)),
      ofLead(calibrationSection(lead.calibration, finalOf(lead).scale)),
      ofLead(disagreementSection(finalOf(lead))),
      appendix("funnel", "Which rows were compared", [
        table("Rows by comparison", runs, [
          ["Comparison", ({ name }) => name],
          ["Runs", ({ inputs }) => subtitleOf(inputs), "prose"],
          ["Comparable", ({ comparable }) => count(comparable)],
          ["Answer changed", ({ answerChanged }) => count(answerChanged)],
          ["Ungraded", ({ ungraded }) => count(ungraded)],
          ["Only in the reference", ({ onlyReference }) => count(onlyReference)],
          ["Only in the candidate", ({ onlyCandidate }) => count(onlyCandidate)],
        ]),
      ]),
      methodSection(result.inputs, [
        ...(reviews.length > 0 ? BAR_TERMS : []),
        result.choices.some(({ certificate }) => certificate) && CERTIFICATE_TERM,
        ...listGradingTerms(finalOf(lead).scale),
      ]),
    ],
  };
}
