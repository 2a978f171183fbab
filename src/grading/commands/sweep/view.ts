import { clears } from "../../../base/cutoff.js";
import { say } from "../../../base/message.js";
import { count, lowerFirst, present } from "../../../base/words.js";
import { type Answer, openingSections } from "../../../report/answer.js";
import { appendix, asAppendix, note, type Section, section, table, type View } from "../../../report/blocks.js";
import { methodSection, subtitleOf, warningsOf } from "../../../report/method.js";
import { cutoffText, dollars, percent } from "../../../report/numbers.js";
import { findFailures, findMisses } from "../../blocks/breaches.js";
import { CERTIFICATE_TERM, certificateSection } from "../../blocks/certificate.js";
import {
  agreementColumns,
  detailSections,
  disagreementSection,
  flipColumns,
  smallSliceNote,
} from "../../blocks/comparison.js";
import { answerComparison } from "../../blocks/comparison-answer.js";
import { curveBlocks } from "../../blocks/curve-charts.js";
import { figuresSection } from "../../blocks/key-figures.js";
import { criteriaSectionBlocks, registrationBlocks, warnOfStanding } from "../../blocks/review.js";
import { answerReview } from "../../blocks/review-answer.js";
import { cutoffsInWords } from "../../blocks/setting.js";
import { listGradingTerms } from "../../blocks/terms.js";
import { calibrationSection, truthByCutoff } from "../../blocks/truth.js";
import type { Comparison } from "../../measure/comparison.js";
import type { SweepPoint } from "../../measure/curve.js";
import type { Certificate } from "../../proof/certificate.js";
import { answerCertificates } from "./answer.js";
import { CUTOFF_REMARKS, type SweepResult } from "./sweep.js";

const USUAL_CUTOFFS = [0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.999];
const MOST_TABLE_ROWS = 16;

/** Of the points for all rows: the loosest, the strictest, and those that the usual cutoffs come to. */
export function selectReadable({ points, forViews }: SweepResult): SweepPoint[] {
  const curve = points
    .filter(({ category }) => category === null)
    .map((point, index) => ({ ...point, cutoff: forViews?.shortCutoffs[index] ?? point.cutoff }));
  if (curve.length <= MOST_TABLE_ROWS) return curve;
  const wanted = [0, ...USUAL_CUTOFFS].map((cutoff) => curve.find((point) => clears(point.cutoff, cutoff)));
  return curve.filter((point) => wanted.includes(point) || point === curve.at(-1));
}

/** Where all rows have one cutoff, it has a row of its own, which stands out. */
export function cutoffsSection(points: readonly SweepPoint[], { overall, scale }: Comparison): Section {
  const { cutoff: inForce } = overall;
  const marked = typeof inForce === "number" && { ...overall, category: null, cutoff: inForce };
  const others = points.filter(({ cutoff }) => cutoff !== inForce);
  const rows = present([...others, marked]).sort((a, b) => a.cutoff - b.cutoff);
  const hasCost = rows.some(({ cost }) => cost);
  return section("cutoffs", "What each cutoff gives", [
    table<SweepPoint>(
      "All rows by cutoff",
      rows,
      [
        ["Cutoff", ({ cutoff }) => cutoffText(cutoff)],
        hasCost && ["Saving", ({ cost }) => percent(cost?.saving)],
        ["Coverage", ({ coverage }) => percent(coverage)],
        ...(rows.some(({ compared }) => compared > 0) ? [...agreementColumns(scale), ...flipColumns(scale)] : []),
        rows.some(({ floor }) => floor?.source === "repeat") && [
          "Floor",
          ({ floor }) => percent(floor?.source === "repeat" ? floor.agreement : null),
        ],
        hasCost && ["Est. cost", ({ cost }) => dollars(cost?.twoStage, cost?.allReference)],
        ["Handled", ({ handled }) => count(handled)],
      ],
      (point) => point === marked,
    ),
    smallSliceNote(rows.map((point) => ({ ...point, name: `cutoff ${cutoffText(point.cutoff)}` }))),
    note(
      "The JSON has every cutoff, by category too.",
      "A cutoff read off these rows tends to look better here than on the next run.",
    ),
    truthByCutoff(rows),
  ]);
}

/** An opening names only a few of the categories that are under the target, so those must be the worst. */
function withWorstFirst(all: Certificate, points: SweepResult["points"]): Certificate {
  const agreements = new Map<string | null, number | null>();
  for (const { category, cutoff, agreement } of points) {
    const isReached = clears(cutoff, all.cutoff ?? "never");
    if (isReached && !agreements.has(category)) agreements.set(category, agreement);
  }
  const agreementIn = (category: string): number => agreements.get(category) ?? 1;
  return { ...all, underTarget: all.underTarget.toSorted((a, b) => agreementIn(a) - agreementIn(b)) };
}

function answerSweep({
  review,
  certified: [all, ...slices],
  points,
  shown,
  shownBecause,
  atCertified,
}: SweepResult): Answer {
  if (review) return answerReview(review);
  if (all) {
    const answer = answerCertificates(withWorstFirst(all, points), slices, shown.scale, atCertified ?? shown);
    const isElsewhere = shownBecause === "given" && all.cutoff !== null && shown.overall.cutoff !== all.shortCutoff;
    const elsewhere = isElsewhere && `The figures below are for the setting that you gave, ${cutoffsInWords(shown)}.`;
    return { ...answer, caveats: [...(answer.caveats ?? []), elsewhere] };
  }
  const answer = answerComparison(shown);
  return shownBecause === "example"
    ? { ...answer, headline: say`For example: ${lowerFirst(answer.headline)}` }
    : answer;
}

export function viewSweep(result: SweepResult): View {
  const { shown, review, certified, points, cutoffsAre } = result;
  return {
    title: "Cutoff sweep",
    subtitle: subtitleOf(result.inputs),
    sections: [
      ...openingSections(answerSweep(result), [...(review ? warnOfStanding(review) : []), ...warningsOf(result)]),
      figuresSection(shown, {
        remark: CUTOFF_REMARKS[result.shownBecause],
        hasBar: review !== null,
        breaches: review ? findFailures(review) : certified[0] && findMisses(shown, certified[0]),
      }),
      section(
        "criteria",
        "The pass bar",
        review ? [...criteriaSectionBlocks(review), ...registrationBlocks(review)] : [],
      ),
      certificateSection(certified, shown.scale, review === null),
      cutoffsSection(selectReadable(result), shown),
      appendix(
        "curves",
        "Coverage, agreement and cost by cutoff",
        curveBlocks(points, shown, { isComplete: cutoffsAre !== "given", marked: review?.comparison ?? null }),
      ),
      ...detailSections(shown).map((part) => (part.id === "scores" ? asAppendix(part) : part)),
      calibrationSection(result.calibration, shown.scale),
      disagreementSection(shown),
      methodSection(result.inputs, [result.certified.length > 0 && CERTIFICATE_TERM, ...listGradingTerms(shown.scale)]),
    ],
  };
}
