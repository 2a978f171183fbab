import { clears } from "../../../base/cutoff.js";
import { count, type Maybe, present } from "../../../base/words.js";
import {
  appendix,
  asAppendix,
  type Column,
  note,
  type Section,
  section,
  table,
  type View,
} from "../../../report/blocks.js";
import { frame } from "../../../report/frame.js";
import { warningsOf } from "../../../report/method.js";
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
import { curveBlocks } from "../../blocks/curve-charts.js";
import { figuresSection } from "../../blocks/key-figures.js";
import { criteriaSectionBlocks, registrationBlocks, warnOfStanding } from "../../blocks/review.js";
import { listGradingTerms } from "../../blocks/terms.js";
import { calibrationSection, truthByCutoff } from "../../blocks/truth.js";
import type { Comparison } from "../../measure/comparison.js";
import type { SweepPoint } from "../../measure/curve.js";
import { answerSweep } from "./answer.js";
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
  const repeated = ({ floor }: SweepPoint): number | null => (floor?.source === "repeat" ? floor.agreement : null);
  const columns: Maybe<Column<SweepPoint>>[] = [
    ["Cutoff", ({ cutoff }) => cutoffText(cutoff)],
    hasCost && ["Saving", ({ cost }) => percent(cost?.saving)],
    ["Coverage", ({ coverage }) => percent(coverage)],
    ...(rows.some(({ compared }) => compared > 0) ? [...agreementColumns(scale), ...flipColumns(scale)] : []),
    rows.some((point) => repeated(point) !== null) && ["Floor", (point) => percent(repeated(point))],
    hasCost && ["Est. cost", ({ cost }) => dollars(cost?.twoStage, cost?.allReference)],
    ["Handled", ({ handled }) => count(handled)],
  ];
  return section("cutoffs", "What each cutoff gives", [
    table("All rows by cutoff", rows, columns, (point) => point === marked),
    smallSliceNote(rows.map((point) => ({ ...point, name: `cutoff ${cutoffText(point.cutoff)}` }))),
    note(
      "The JSON has every cutoff, by category too.",
      "A cutoff read off these rows tends to look better here than on the next run.",
    ),
    truthByCutoff(rows),
  ]);
}

export function viewSweep(result: SweepResult): View {
  const { shown, review, certified, points, cutoffsAre } = result;
  const curves = curveBlocks(points, shown, { isComplete: cutoffsAre !== "given", marked: review?.comparison ?? null });
  return frame(result, {
    title: "Cutoff sweep",
    answer: answerSweep(result),
    warnings: [...(review ? warnOfStanding(review) : []), ...warningsOf(result)],
    detail: [
      figuresSection(shown, {
        remark: CUTOFF_REMARKS[result.shownBecause],
        hasBar: review !== null,
        breaches: review ? findFailures(review) : certified[0] && findMisses(shown, certified[0]),
      }),
      section("criteria", "The pass bar", review && [criteriaSectionBlocks(review), registrationBlocks(review)]),
      certificateSection(certified, shown.scale, review === null),
      cutoffsSection(selectReadable(result), shown),
      appendix("curves", "Coverage, agreement and cost by cutoff", curves),
      ...detailSections(shown).map((part) => (part.id === "scores" ? asAppendix(part) : part)),
      calibrationSection(result.calibration, shown.scale),
      disagreementSection(shown),
    ],
    terms: [certified.length > 0 && CERTIFICATE_TERM, ...listGradingTerms(shown.scale)],
  });
}
