import { present } from "../../base/words.js";
import { listSentences } from "../../report/answer.js";
import type { TestSuite } from "../../report/junit.js";
import type { Requirements, Review } from "../bar/judged-run.js";
import { checkLines } from "./checks.js";
import { warnOfStanding } from "./review.js";
import { answerReview, explainUnconfirmed } from "./review-answer.js";
import { settingInWords } from "./setting.js";

export function toReviewSuite(subject: string, review: Review, { requireOriginal }: Requirements): TestSuite {
  const { registration, bar } = review;
  const original = requireOriginal ? review.beforeAmendments : null;
  const history = [registration, ...bar.amendments.map(({ direction }) => `amended: ${direction}`)];
  const name = `${subject} (${original ? "as first registered" : history.join("; ")})`;
  const cases = checkLines(original ?? review).map((line) => ({
    name: `${line.number ?? "safeguard"}. ${line.slice}: ${line.asks}`,
    outcome: line.outcome,
    message: present([line.clause, line.evidence !== line.clause && line.evidence]).join("; "),
  }));
  const doubt = !original && explainUnconfirmed(review);
  return {
    name: review.recutTo
      ? `${name}, re-cut after looking to ${settingInWords(review.recutTo)} (at the bar's own cutoffs: ${review.outcomeBeforeRecut})`
      : name,
    cases: doubt
      ? [...cases, { name: "a new run confirms the amendment", outcome: "inconclusive", message: doubt }]
      : cases,
    remarks: [...listSentences(answerReview(review)), ...warnOfStanding(review)],
  };
}
