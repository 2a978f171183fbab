import { isPassFail } from "../../base/scale.js";
import { count, type Maybe, plural, sentences } from "../../base/words.js";
import { type Block, note, text } from "../../report/blocks.js";
import { percent, percentRange } from "../../report/numbers.js";
import type { Comparison } from "../measure/comparison.js";
import type { CorrectedScore } from "../measure/corrected.js";

function describeCorrection(score: CorrectedScore): string {
  const { by, rows, checked, unchecked, blank, recorded, estimate, interval } = score;
  const checker =
    by === "audit"
      ? `Going by ${plural(checked, "audit")}, the reference alone would`
      : `Going by ${plural(checked, "label")}, whoever gave them would`;
  return sentences(
    `The candidate's recorded pass rate is ${percent(recorded)}, on ${plural(rows, "row")}.`,
    `${checker} have passed ${percent(estimate)} (95% interval ${percentRange(interval)}): that is the corrected score.`,
    unchecked > 0 &&
      `No ${by === "audit" ? "audit" : "label"} speaks for ${count(unchecked)} of the rows, which widens the interval.`,
    blank > 0 &&
      `${plural(blank, "drawn row has", "drawn rows have")} no label for this answer, and the interval allows for any: fill in the sheet to narrow it.`,
  );
}

export function correctedFinding({ corrected, scale, truth, overall, pairing }: Comparison): Maybe<Block> {
  if (isPassFail(scale)) return text(...corrected.map(describeCorrection));
  const isAudited = pairing.reference === 0 && overall.compared > 0;
  return note(
    scale.ordered &&
      (isAudited || truth !== null) &&
      "A corrected score, from audits or labels, is not available on a scale yet. It is for verdicts that pass or fail.",
  );
}
