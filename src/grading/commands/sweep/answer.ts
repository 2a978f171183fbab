import { type Message, say } from "../../../base/message.js";
import type { Scale } from "../../../base/scale.js";
import { list } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { chosenPercent, cutoffText, percent } from "../../../report/numbers.js";
import { remarkOn } from "../../blocks/certificate.js";
import { describeLeanIn, describeRanking } from "../../blocks/comparison-answer.js";
import { CHECK_VERDICTS, JUDGE_SENTENCES } from "../../blocks/lean.js";
import { losesFirstPlace } from "../../blocks/ranking.js";
import { describeGain, describeWholeClusters } from "../../blocks/saving.js";
import { withinSteps } from "../../blocks/scale-words.js";
import type { Comparison } from "../../measure/comparison.js";
import { describeShortfall, MEND_SHORTFALL } from "../../measure/shortfall.js";
import type { Certificate } from "../../proof/certificate.js";

const MOST_NAMED = 3;

function adviseUnproved({ withheld, moreRows, naive }: Certificate): Message {
  if (withheld === "oneVerdict") return CHECK_VERDICTS;
  if (withheld === "unfairSample") return `${MEND_SHORTFALL}, and test again.`;
  if (!withheld && moreRows === null && naive.shortCutoff !== null)
    return say`to prove a stricter cutoff, write it into a pass bar and review a new run: ${cutoffText(naive.shortCutoff)} just meets the target here, on
      ${percent(naive.coverage, 0)} of the answers. Or try \`recut choose\`, which limits the share of all verdicts that change.`;
  return moreRows === null
    ? say`keep the trusted judge, or try \`recut choose\`, which limits the share of all verdicts that change.`
    : "have both judges grade that many more, and only then test again.";
}

function answerUnproved(all: Certificate, slices: readonly Certificate[], claim: string): Answer {
  const proved = slices.flatMap(({ category, shortCutoff: cutoff }) =>
    cutoff === null ? [] : `${cutoffText(cutoff)} for ${category}`,
  );
  return {
    headline: `Not proven: at no cutoff is the cheap judge shown to ${claim}.`,
    tone: "unsure",
    support: [
      remarkOn(all),
      proved.length > 0 && `For some questions a cutoff is proved: ${list(proved, MOST_NAMED)}.`,
    ],
    next: adviseUnproved(all),
  };
}

/** The first certificate is for all rows. `atCutoff` is the comparison at that one's cutoff, if it has one. */
export function answerCertificates(
  all: Certificate,
  slices: readonly Certificate[],
  scale: Scale,
  atCutoff: Comparison,
): Answer {
  const claim = `match the trusted judge${withinSteps(scale)} on ${chosenPercent(all.target)} of the answers that it grades, on average`;
  if (all.cutoff === null) return answerUnproved(all, slices, claim);
  const exceptions = remarkOn(all);
  const butNot = all.untested.length > 0 ? `, with the cutoff "never" for ${list(all.untested, MOST_NAMED)},` : "";
  const isDearer = all.saving !== null && all.saving <= 0;
  const changedWinner = losesFirstPlace(atCutoff.ranking?.systems ?? []) && describeRanking(atCutoff);
  return {
    headline: `At a cutoff of ${cutoffText(all.shortCutoff)}, the cheap judge is proved to ${claim}.`,
    tone: exceptions || isDearer || changedWinner ? "unsure" : "good",
    support: [
      `In these runs it matched on ${percent(all.agreement, 1, all.target)}, and the risk that the proof is wrong is at most ${chosenPercent(all.delta)}.`,
      describeLeanIn(atCutoff),
      `There it ${describeGain(all)}.`,
      !changedWinner && !exceptions && describeRanking(atCutoff),
    ],
    caveats: [
      exceptions,
      describeWholeClusters(atCutoff),
      changedWinner,
      all.shortfall && `The test allowed fewer errors, since ${describeShortfall(all.shortfall)}.`,
    ],
    mostSentences: JUDGE_SENTENCES,
    next: isDearer
      ? "keep the trusted judge, since this cutoff saves nothing."
      : say`write that cutoff into a pass bar with \`recut init\`${butNot || ","} register it, and review the next run against it.`,
  };
}
