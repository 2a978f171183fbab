import { count, list, type Maybe, present } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { answerComparison } from "../../blocks/comparison-answer.js";
import { describeUpset } from "../../blocks/ranking.js";
import { answerReview, passesLate } from "../../blocks/review-answer.js";
import type { Comparison } from "../../measure/comparison.js";
import type { StudyComparison, StudyResult } from "./analyse.js";
import { chooseLead } from "./parts.js";

export function finalOf({ review, settings }: StudyComparison): Comparison {
  return settings[review?.recut ? 1 : 0] as Comparison;
}

/** With several reviews, the one that decides the study's outcome speaks for it. Of passes, a late one is the weakest. */
export function findDeciding({ comparisons, decidingOutcome }: StudyResult): StudyComparison {
  const deciding = comparisons.filter(({ review }) => review?.decidingOutcome === decidingOutcome);
  return deciding.findLast(({ review }) => review && passesLate(review)) ?? deciding.at(-1) ?? chooseLead(comparisons);
}

function countReviews({ comparisons }: StudyResult): Maybe<string> {
  const reviews = present(comparisons.map(({ review }) => review));
  const passed = reviews.filter(({ decidingOutcome }) => decidingOutcome === "pass");
  const late = passed.filter(passesLate).length;
  const afterChange = late > 0 ? `, ${count(late)} of them only after a change to the bar or the cutoff` : "";
  return (
    reviews.length > 1 &&
    `Of the study's ${count(reviews.length)} reviews, ${count(passed.length)} passed${afterChange}.`
  );
}

function describeUpsets(others: readonly StudyComparison[]): Maybe<string> {
  const upset = others.filter((own) => describeUpset(finalOf(own)));
  return upset.length > 0 && `In ${list(upset, 3, ({ name }) => name)}, the cheap judge changes which system is best.`;
}

export function answerStudy(result: StudyResult): Answer {
  const deciding = findDeciding(result);
  const subject = `In ${deciding.name}`;
  const answer = deciding.review
    ? answerReview(deciding.review, subject)
    : answerComparison(finalOf(deciding), { subject });
  const upsets = describeUpsets(result.comparisons.filter((own) => own !== deciding));
  return {
    ...answer,
    support: [...(answer.support ?? []), countReviews(result)],
    caveats: [upsets, ...(answer.caveats ?? [])],
  };
}
