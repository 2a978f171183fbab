import { openingSections } from "../../../report/answer.js";
import { appendix, charts, note, type View } from "../../../report/blocks.js";
import { methodSection, subtitleOf, warningsOf } from "../../../report/method.js";
import {
  agreementSection,
  costSection,
  disagreementSection,
  funnelSection,
  scoresSection,
} from "../../blocks/comparison.js";
import { answerComparison } from "../../blocks/comparison-answer.js";
import { confusionSection } from "../../blocks/confusion.js";
import { curveCharts } from "../../blocks/curve-charts.js";
import { summarySections } from "../../blocks/finding.js";
import { rankingSection } from "../../blocks/ranking.js";
import { listGradingTerms } from "../../blocks/terms.js";
import { calibrationSection, truthSection } from "../../blocks/truth.js";
import type { CompareResult } from "./compare.js";

export function viewCompare(result: CompareResult): View {
  const { overall, curve } = result;
  const marker = typeof overall.cutoff === "number" ? overall.cutoff : null;
  const floor = overall.floor?.source === "escalated" ? overall.floor : null;
  return {
    title: "Grader comparison",
    subtitle: subtitleOf(result.inputs),
    sections: [
      ...openingSections(answerComparison(result, { hasProbabilities: curve.length > 0 }), warningsOf(result)),
      ...summarySections(result),
      rankingSection(result),
      agreementSection(result),
      confusionSection(result),
      scoresSection(result),
      truthSection(result),
      costSection(result),
      appendix(
        "curves",
        "At other cutoffs",
        curve.length === 0
          ? []
          : [
              charts(...curveCharts(curve, { marker, floor, isComplete: true })),
              note(
                "One cutoff for all rows.",
                marker !== null && "The vertical line marks this report's.",
                "recut sweep gives the figures, by category too.",
              ),
            ],
      ),
      calibrationSection(result.calibration, result.scale),
      funnelSection(result),
      disagreementSection(result),
      methodSection(result.inputs, listGradingTerms(result.scale)),
    ],
  };
}
