import { count, plural, sentences } from "../../base/words.js";
import { percent } from "../../report/numbers.js";
import type { Shortfall } from "./fair-sample.js";

function namePart({ category, probabilities, verdict }: Shortfall): string {
  const traits = sentences(
    category !== null && `in ${category}`,
    verdict !== null && `to which the cheap judge gave "${verdict}"`,
  );
  if (traits) return traits;
  if (probabilities === null) return "with no probability";
  const [low, high] = probabilities.map((probability) => Number(probability.toPrecision(4)));
  return low === high ? `at a probability of ${low}` : `with a probability from ${low} to ${high}`;
}

/** "only 3 of the 400 answers in legal can be compared, against 80% of all" */
export function describeShortfall(shortfall: Shortfall): string {
  const { rows, comparable, usualShare } = shortfall;
  const some = comparable === 0 ? "none" : `${comparable / rows < usualShare ? "only " : ""}${count(comparable)}`;
  return `${some} of the ${plural(rows, "answer")} ${namePart(shortfall)} can be compared, against ${percent(usualShare, 0)} of all`;
}

export const MEND_SHORTFALL = "have the trusted judge grade all answers, or a random sample of them";
