import { count, plural } from "../../../base/words.js";
import { note, table, type View } from "../../../report/blocks.js";
import { frame } from "../../../report/frame.js";
import { chosenPercent, percent } from "../../../report/numbers.js";
import type { PlanResult } from "./plan.js";

export function viewPlan(result: PlanResult): View {
  const { target, delta, sizes, powered } = result;
  const claim = `${chosenPercent(target)} agreement at ${chosenPercent(1 - delta)} confidence`;
  const answer = {
    headline: `Showing ${claim} takes ${plural(sizes[0]?.rows ?? 0, "compared row")} if none disagrees.`,
    support: [
      powered &&
        `If the true agreement is ${chosenPercent(powered.agreement)}, ${count(powered.rows)} rows pass with a chance of ${percent(powered.chance, 0, powered.power)}, allowing ${plural(powered.errors, "disagreement")}.`,
      powered &&
        powered.steadyFrom > powered.rows &&
        `A few more rows can lower that chance; from ${count(powered.steadyFrom)} on it stays at ${chosenPercent(powered.power)} or more.`,
    ],
    next: "plan more questions than that, since a row counts only where the cheap judge is sure enough and both judges graded the same answer.",
    more: [
      table("Rows needed", sizes, [
        ["Disagreements", ({ errors }) => count(errors)],
        ["Rows needed", ({ rows }) => count(rows)],
        powered && ["Chance of passing", ({ chance }) => percent(chance)],
      ]),
      note(
        "These are independent compared rows, at a cutoff fixed beforehand, by the one-sided exact binomial test. An eval needs more questions: divide by the coverage, and by the share of answers that stay identical. Certifying a cutoff from the data takes more again.",
      ),
    ],
  };
  return frame(result, { title: "Sample size", subtitle: claim, answer });
}
