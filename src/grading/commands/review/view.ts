import { openingSections } from "../../../report/answer.js";
import type { Section, View } from "../../../report/blocks.js";
import { section } from "../../../report/blocks.js";
import { methodSection, subtitleOf, warningsOf } from "../../../report/method.js";
import type { ReviewResult } from "../../bar/judged-run.js";
import {
  agreementSection,
  costSection,
  disagreementSection,
  funnelSection,
  scoresSection,
} from "../../blocks/comparison.js";
import { confusionSection } from "../../blocks/confusion.js";
import { summarySections } from "../../blocks/finding.js";
import {
  BAR_TERMS,
  criteriaSectionBlocks,
  registrationBlocks,
  reviewBlocks,
  warnOfStanding,
} from "../../blocks/review.js";
import { answerReview } from "../../blocks/review-answer.js";
import { listGradingTerms } from "../../blocks/terms.js";
import { truthSection } from "../../blocks/truth.js";

export function viewReview(result: ReviewResult): View {
  const { comparison } = result;
  const asAppendix = (part: Section): Section => ({ ...part, isAppendix: true });
  return {
    title: "Pass-bar review",
    subtitle: subtitleOf(result.inputs),
    sections: [
      ...openingSections(answerReview(result), [...warnOfStanding(result), ...warningsOf(result)]),
      ...summarySections(comparison, {
        hasBar: true,
        remark: result.beforeAmendments && "They are under the bar as amended.",
      }),
      section("finding", "The review in words", reviewBlocks(result)),
      section("criteria", "Criteria", criteriaSectionBlocks(result)),
      section("registration", "Registration", registrationBlocks(result)),
      ...[agreementSection, confusionSection, scoresSection, truthSection, costSection, funnelSection].map((part) =>
        asAppendix(part(comparison)),
      ),
      disagreementSection(comparison),
      methodSection(result.inputs, [...BAR_TERMS, ...listGradingTerms(comparison.scale)]),
    ],
  };
}
