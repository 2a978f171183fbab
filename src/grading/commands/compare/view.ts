import { appendix, type View } from "../../../report/blocks.js";
import { frame } from "../../../report/frame.js";
import { detailSections, disagreementSection } from "../../blocks/comparison.js";
import { answerComparison } from "../../blocks/comparison-answer.js";
import { curveBlocks } from "../../blocks/curve-charts.js";
import { figuresSection } from "../../blocks/key-figures.js";
import { listGradingTerms } from "../../blocks/terms.js";
import { calibrationSection } from "../../blocks/truth.js";
import type { CompareResult } from "./compare.js";

export function viewCompare(result: CompareResult): View {
  const hasProbabilities = result.curve.length > 0;
  return frame(result, {
    title: "Comparison of judges",
    answer: answerComparison(result, { hasProbabilities }),
    detail: [
      figuresSection(result),
      ...detailSections(result),
      appendix("curves", "At other cutoffs", hasProbabilities && curveBlocks(result.curve, result)),
      calibrationSection(result.calibration, result.scale),
      disagreementSection(result),
    ],
    terms: listGradingTerms(result.scale),
  });
}
