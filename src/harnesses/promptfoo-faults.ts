import { recordOf } from "../base/objects.js";
import { plural, quote } from "../base/words.js";
import type { Native } from "../io/records/harness.js";

/** How promptfoo 0.121 to 0.126 begins the reason of an assertion that could not be graded. */
const OWN_FAULTS = [
  "Custom function threw error:",
  "Python code execution failed:",
  "Ruby code execution failed:",
  "Webhook error:",
  "Invalid regex pattern:",
  "Scoring function error:",
  "Assertion aggregation error:",
  "Moderation API error:",
  "Search rubric evaluation failed:",
  "Output does not require web search verification: Search rubric evaluation failed:",
  "Could not perform remote grading:",
  "Could not extract JSON from",
  "Error parsing output:",
  "Invalid category value:",
  "Factuality checker output did not match",
  "Model grader produced a malformed response",
  "Error grading select-best",
  "Some grading calls failed",
];

/** The usual errors of a grader's provider, which promptfoo passes on. A judge's own sentence has no colon there. */
const PROVIDER_FAULT =
  /^(API (call |response )?error( ?\(?\w*\)?:| \d{3}\b)|Rate limit exceeded:|Malformed response data:|No output$)/;

/** These types word every verdict in a fixed way, so any other reason is a provider's error, whatever it says. */
const FIXED_WORDING_TYPE =
  /^(not-)?(similar|classifier|answer-relevance|context-(faithfulness|recall|relevance)|model-graded-closedqa|select-best)\b/;
const FIXED_WORDING =
  /^(Similarity|Distance|Faithfulness|Recall|Relevance|Context relevance) -?\d|^(Maximum c|C)lassification .*score|^The submission |^Output (not )?selected/;

function hasLostItsWording({ assertion, score }: Native, reason: string): boolean {
  const type = String(recordOf(assertion).type);
  // An error scores 0, which `not-classifier` turns round like any other result.
  const errorScore = type === "not-classifier" ? 1 : 0;
  return FIXED_WORDING_TYPE.test(type) && score === errorScore && reason !== "" && !FIXED_WORDING.test(reason);
}

/** Why a result is no verdict, if it is none. Its `pass` tells nothing: `not-` and a weight of 0 can make it true. */
export function findFault(result: Native): string | undefined {
  const reason = String(result.reason ?? "");
  const { graderError, renderedGradingPrompt } = recordOf(result.metadata);
  if (graderError) return reason || "grader error";
  // The prompt is recorded only where a judge answered, and a judge may well quote an error in the answer it read.
  if (renderedGradingPrompt) return undefined;
  const isKnown = OWN_FAULTS.some((start) => reason.startsWith(start)) || PROVIDER_FAULT.test(reason);
  return isKnown || hasLostItsWording(result, reason) ? reason : undefined;
}

const LIKE_AN_ERROR =
  /error\b|exception\b|timed? ?out|rate.?limit|quota|overloaded|unavailable|unauthori[sz]ed|api.?key|ECONN|\b(40[13]|429|50[0-4]|529)\b/i;
const MANY_FAILS = 3;
const MOST_REASONS = 1000;

/** Request ids and waiting times differ between the errors of one outage. */
function openingOf(reason: string): string {
  const withoutNumbers = reason.slice(0, 200).replace(/\S*\d\S*/g, "#");
  return withoutNumbers.slice(0, 40);
}

/** Counts failing rows by those of their reasons that look like an error, since a custom grader words its own. */
export class SuspectReasons {
  private readonly groups = new Map<string, { readonly sign: string; rows: number }>();

  addRow(reasons: readonly string[]): void {
    // A plain check's reason begins with "Expected", and quotes the answer.
    const suspects = reasons.filter((reason) => !reason.startsWith("Expected ") && LIKE_AN_ERROR.test(reason));
    for (const [opening, reason] of new Map(suspects.map((reason) => [openingOf(reason), reason]))) {
      // Only the word that matched is shown: a judge's reason may quote the answer.
      const sign = LIKE_AN_ERROR.exec(reason)?.[0] ?? "";
      const group = this.groups.get(opening);
      if (group) group.rows += 1;
      else if (this.groups.size < MOST_REASONS) this.groups.set(opening, { sign, rows: 1 });
    }
  }

  warning(name: string): string | undefined {
    const [largest] = [...this.groups.values()].sort((a, b) => b.rows - a.rows);
    if (!largest || largest.rows < MANY_FAILS) return undefined;
    return `In ${name}, ${plural(largest.rows, "failing row")} share a reason that looks like an error, since it says ${quote(largest.sign)}. They count as fails. If the grader broke, grade them again.`;
  }
}
