import { type Message, say } from "../../../base/message.js";
import { list, lowerFirst } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { chosenPercent, cutoffText, percent } from "../../../report/numbers.js";
import { remarkOn } from "../../blocks/certificate.js";
import { answerComparison, describeLeanIn } from "../../blocks/comparison-answer.js";
import { CHECK_VERDICTS, JUDGE_SENTENCES } from "../../blocks/lean.js";
import { describeRanking, describeUpset } from "../../blocks/ranking.js";
import { answerReview } from "../../blocks/review-answer.js";
import { describeGain, describeWholeClusters } from "../../blocks/saving.js";
import { withinSteps } from "../../blocks/scale-words.js";
import { cutoffsInWords } from "../../blocks/setting.js";
import type { Comparison } from "../../measure/comparison.js";
import { describeShortfall, MEND_SHORTFALL } from "../../measure/shortfall.js";
import type { Certificate } from "../../proof/certificate.js";
import type { SweepResult } from "./sweep.js";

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

/** An opening names only a few of the categories that are under the target, so those must be the worst. */
function withWorstFirst(all: Certificate, { categories }: Comparison): Certificate {
  const agreementIn = (name: string): number => categories.find(({ category }) => category === name)?.agreement ?? 1;
  return { ...all, underTarget: all.underTarget.toSorted((a, b) => agreementIn(a) - agreementIn(b)) };
}

/** The first certificate is for all rows. */
function answerCertificates(result: SweepResult, all: Certificate): Answer {
  const { certified, shown, shownBecause } = result;
  const claim = `match the trusted judge${withinSteps(shown.scale)} on ${chosenPercent(all.target)} of the answers that it grades, on average`;
  if (all.cutoff === null) return answerUnproved(all, certified.slice(1), claim);
  const atCutoff = result.atCertified ?? shown;
  const exceptions = remarkOn(withWorstFirst(all, atCutoff));
  const isElsewhere = shownBecause === "given" && shown.overall.cutoff !== all.shortCutoff;
  const butNot = all.untested.length > 0 ? `, with the cutoff "never" for ${list(all.untested, MOST_NAMED)},` : "";
  const isDearer = all.saving !== null && all.saving <= 0;
  const changedWinner = describeUpset(atCutoff);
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
      isElsewhere && `The figures below are for the setting that you gave, ${cutoffsInWords(shown)}.`,
    ],
    mostSentences: JUDGE_SENTENCES,
    next: isDearer
      ? "keep the trusted judge, since this cutoff saves nothing."
      : say`write that cutoff into a pass bar with \`recut init\`${butNot || ","} register it, and review the next run against it.`,
  };
}

export function answerSweep(result: SweepResult): Answer {
  const { review, certified, shown, shownBecause } = result;
  if (review) return answerReview(review);
  if (certified[0]) return answerCertificates(result, certified[0]);
  const answer = answerComparison(shown);
  if (shownBecause !== "example") return answer;
  return { ...answer, headline: say`For example: ${lowerFirst(answer.headline)}` };
}
