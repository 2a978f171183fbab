import { say } from "../../base/message.js";
import type { Answer } from "../../report/answer.js";
import { cutoffText } from "../../report/numbers.js";
import type { Bar } from "../bar/bar-schema.js";
import type { Judgement } from "../bar/judgement.js";
import { findLoosening } from "../bar/recut.js";
import { describeMiss } from "../blocks/breaches.js";
import { answerComparison } from "../blocks/comparison-answer.js";
import { answerVerdict } from "../blocks/review-answer.js";
import type { Cell, Tally } from "../pair/tally.js";
import type { Cut, PageData, Panel } from "./panel.js";

// The answer at a setting that the reader picked, which takes the place of the report's own.

const SEE_OWN = "see the report's own answer below";

const CANNOT_PROVE: Answer = {
  headline: "Not settled here: this page rounds the probabilities, and the bar's confidence needs them as recorded.",
  tone: "unsure",
  support: ["Some rows cannot be compared, and rounding could hide where they lie."],
  next: say`give these cutoffs to \`recut review\`, or ${SEE_OWN}.`,
};

function mayHideGaps(tally: Tally, { criteria }: Bar): boolean {
  const isGap = ({ probability, step }: Cell): boolean =>
    probability !== null && step !== "comparable" && step !== "unpaired";
  return criteria.some(({ confidence }) => confidence !== undefined) && tally.some(isGap);
}

export function answerUnderBar(
  { tally, isExactEverywhere }: { readonly tally: Tally; readonly isExactEverywhere: boolean },
  { content: bar, standing }: NonNullable<Panel["bar"]>,
  { setting, comparison }: Cut,
  judgement: Judgement,
  isOwn: boolean,
  subject: string | undefined,
): Answer {
  const { outcome } = judgement;
  if (outcome !== "fail" && !isExactEverywhere && mayHideGaps(tally, bar)) return CANNOT_PROVE;
  const isLooser = !isOwn && setting !== undefined && findLoosening(tally, bar, setting) !== null;
  const picked = `a setting picked after the results were seen${isLooser ? ", and looser than the bar's own" : ""}`;
  const against = `the pass bar at ${isOwn ? "the bar's own cutoffs" : picked}`;
  // Only the report's own answer knows whether this run may confirm an amendment.
  const isLatePass = outcome === "pass" && (!isOwn || standing === "amended");
  const next =
    isLatePass && !isOwn
      ? "put these cutoffs in the bar, register that with this run named as seen, and confirm it on a new run."
      : `${outcome === "pass" ? "" : "try other cutoffs, or "}${SEE_OWN}.`;
  return answerVerdict({ judgements: [{ judgement, against }], outcome, isLatePass, comparison, subject }, next);
}

export function answerWithoutBar(
  { concludes, goal }: PageData,
  { proved }: Panel,
  { comparison, cutoffs }: Cut,
  subject: string | undefined,
): Answer {
  const answer = answerComparison(comparison, { subject });
  if (!concludes) return answer;
  const miss = goal && describeMiss(comparison.overall, goal);
  const isPastProof = [...cutoffs.values()].some((cutoff) => typeof cutoff === "number" && cutoff < (proved ?? 0));
  const headline = miss
    ? `Not safe: at this setting ${miss}.`
    : isPastProof
      ? `Not proved: this setting is looser than ${cutoffText(proved)}, the cutoff proved for all rows, so the next run may do worse than these rows.`
      : "Exploring only: you picked this setting, and trying a setting proves nothing.";
  return {
    ...answer,
    headline,
    tone: miss ? "bad" : "unsure",
    support: [answer.headline, ...(answer.support ?? [])],
    next: miss ? `try a stricter cutoff, or ${SEE_OWN}.` : `confirm this setting on a new run, or ${SEE_OWN}.`,
  };
}
