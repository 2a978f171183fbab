import { openingSections } from "../../../report/answer.js";
import { appendix, type View } from "../../../report/blocks.js";
import { methodSection, subtitleOf, warningsOf } from "../../../report/method.js";
import { detailSections, disagreementSection } from "../../blocks/comparison.js";
import { answerComparison } from "../../blocks/comparison-answer.js";
import { curveBlocks } from "../../blocks/curve-charts.js";
import { figuresSection } from "../../blocks/key-figures.js";
import { listGradingTerms } from "../../blocks/terms.js";
import { calibrationSection } from "../../blocks/truth.js";
import type { CompareResult } from "./compare.js";

export function viewCompare(result: CompareResult): View {
  const { curve } = result;
  return {
    title: "Comparison of judges",
    subtitle: subtitleOf(result.inputs),
    sections: [
      ...openingSections(answerComparison(result, { hasProbabilities: curve.length > 0 }), warningsOf(result)),
      figuresSection(result),
      ...detailSections(result),
      appendix("curves", "At other cutoffs", curve.length > 0 ? curveBlocks(curve, result) : []),
      calibrationSection(result.calibration, result.scale),
      disagreementSection(result),
      methodSection(result.inputs, listGradingTerms(result.scale)),
    ],
  };
}
