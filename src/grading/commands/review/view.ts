import { asAppendix, section, type View } from "../../../report/blocks.js";
import { frame } from "../../../report/frame.js";
import { warningsOf } from "../../../report/method.js";
import type { ReviewResult } from "../../bar/judged-run.js";
import { findFailures } from "../../blocks/breaches.js";
import { detailSections, disagreementSection } from "../../blocks/comparison.js";
import { figuresSection } from "../../blocks/key-figures.js";
import { BAR_TERMS, criteriaSectionBlocks, registrationBlocks, warnOfStanding } from "../../blocks/review.js";
import { answerReview } from "../../blocks/review-answer.js";
import { listGradingTerms } from "../../blocks/terms.js";

export function viewReview(result: ReviewResult): View {
  const { comparison } = result;
  return frame(result, {
    title: "Pass-bar review",
    answer: answerReview(result),
    warnings: [...warnOfStanding(result), ...warningsOf(result)],
    detail: [
      figuresSection(comparison, {
        hasBar: true,
        breaches: findFailures(result),
        remark: result.beforeAmendments && "They are under the bar as amended.",
      }),
      section("criteria", "Criteria", criteriaSectionBlocks(result)),
      section("registration", "Registration", registrationBlocks(result)),
      ...detailSections(comparison).map((part) => (part.id === "ranking" ? part : asAppendix(part))),
      disagreementSection(comparison),
    ],
    terms: [...BAR_TERMS, ...listGradingTerms(comparison.scale)],
  });
}
