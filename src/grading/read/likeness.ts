import { numberAt } from "./number-column.js";
import type { Run } from "./run.js";

/** How the texts that two judges saw stand to each other. `spacing` is another answer, but only in outer spaces or line ends. */
export type Likeness = "same" | "bothEmpty" | "spacing" | "otherAnswer" | "otherContext" | "otherQuestion";

export function isSameText(likeness: Likeness | null): boolean {
  return likeness === "same" || likeness === "bothEmpty";
}

/** Compares a row of each of two runs, by their indexes. A field that either run lacks cannot differ. */
export function buildTextComparer(left: Run, right: Run): (leftIndex: number, rightIndex: number) => Likeness {
  const bothHave = (field: string): boolean => field in left.input.fields && field in right.input.fields;
  const [hasAnswers, hasContexts] = [bothHave("answer"), bothHave("context")];
  // Each harness records a question in its own way, so only like compares with like.
  const hasQuestions = bothHave("question_hash") && left.harness === right.harness;
  const [one, other] = [left.table, right.table];
  return (a, b) => {
    if (hasQuestions) {
      const [question, otherQuestion] = [numberAt(one.questionHash, a), numberAt(other.questionHash, b)];
      if (question !== otherQuestion && question !== null && otherQuestion !== null) return "otherQuestion";
    }
    const answer = numberAt(one.answerHash, a);
    const otherAnswer = numberAt(other.answerHash, b);
    if (hasAnswers && answer !== otherAnswer) {
      const isSpacing = (numberAt(one.trimmedHash, a) ?? answer) === (numberAt(other.trimmedHash, b) ?? otherAnswer);
      return isSpacing ? "spacing" : "otherAnswer";
    }
    if (hasContexts && numberAt(one.contextHash, a) !== numberAt(other.contextHash, b)) return "otherContext";
    return answer === null && otherAnswer === null ? "bothEmpty" : "same";
  };
}
