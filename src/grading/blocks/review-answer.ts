import { shellWord } from "../../base/flags.js";
import { type Message, say } from "../../base/message.js";
import { entriesOf } from "../../base/options.js";
import type { Outcome } from "../../base/result.js";
import { count, list, lowerFirst, type Maybe, plural, present } from "../../base/words.js";
import type { Answer } from "../../report/answer.js";
import { hideFolders } from "../../report/method.js";
import { cutoffInProse, cutoffText, roughly } from "../../report/numbers.js";
import type { Check } from "../bar/criteria.js";
import { findStanding, type OriginalJudgement, type Review } from "../bar/judged-run.js";
import { type Judgement, listChecks } from "../bar/judgement.js";
import type { Comparison } from "../measure/comparison.js";
import { MEND_SHORTFALL } from "../measure/shortfall.js";
import { describeGap, findOpenEnd, NOTHING_CHECKED, TONE_OF, wordCheck, wordSafeguard } from "./checks.js";
import { describeLeanIn, describeMatches, describeUse, startSentence } from "./comparison-answer.js";
import { JUDGE_SENTENCES } from "./lean.js";
import { describeRanking, describeUpset } from "./ranking.js";
import { describeWholeClusters } from "./saving.js";
import { capitalise } from "./scale-words.js";
import { cutoffsInWords, settingInWords } from "./setting.js";

const LABELS: Readonly<Record<Outcome, string>> = { pass: "Passed", fail: "Failed", inconclusive: "Not proven yet" };
const VERBS: Readonly<Record<Outcome, string>> = { pass: "met", fail: "missed", inconclusive: "is not shown to meet" };

/** A run against one form of its bar. */
interface BarJudgement {
  readonly judgement: Judgement & Partial<OriginalJudgement>;
  /** Follows "met" or "missed". */
  readonly against: string;
  /** Starts a sentence on it, where a run has several. */
  readonly when?: string;
}

interface Verdict {
  /** What was fixed first comes first. */
  readonly judgements: readonly [...BarJudgement[], BarJudgement];
  readonly outcome: Outcome;
  /** The pass rests on a bar or a cutoff that may have been fitted to these very rows. */
  readonly isLatePass: boolean;
  readonly comparison: Comparison;
  readonly subject?: string | undefined;
}

/** With the slices that a pass says nothing about. */
function describeLeftOut(judgement: Judgement, { pairing }: Comparison): Maybe<string> {
  const unchecked = judgement.outcome === "pass" ? listChecks(judgement, "skipped") : [];
  const skipped = [...new Set(unchecked.flatMap(({ slice }) => slice ?? []))];
  const gaps = present([
    pairing.answerChanged > 0 &&
      `${count(pairing.answerChanged)} of ${plural(pairing.joined, "answer")}, which changed between the runs`,
    skipped.length > 0 && `all of ${list(skipped, 4)}, where nothing could be checked`,
  ]);
  return gaps.length > 0 && `The check leaves out ${gaps.join(", and ")}.`;
}

/** A criterion with no confidence is met by its value alone. This names the one whose true rate may be furthest off. */
function describeUnshownPass({ criteria }: Judgement): Maybe<string> {
  const doubts = criteria.flatMap((result) =>
    result.checks.flatMap((check) => {
      const end = check.outcome === "pass" && findOpenEnd(check);
      return end ? { ...wordCheck(check, result), gap: Math.abs(end.at - (check.bound ?? 0)) } : [];
    }),
  );
  const [widest] = doubts.toSorted((a, b) => b.gap - a.gap);
  return widest && `${capitalise(widest.clause)}.`;
}

/** Names the widest miss of the first criterion with any. `when`, such as "At the bar's own cutoffs", starts the sentence. */
function describeMiss({ outcome, criteria, safeguards }: Judgement, when: string | undefined): string {
  const measureGap = ({ value, bound }: Check): number => Math.abs((value ?? 0) - (bound ?? 0));
  const checks = criteria.flatMap((result) =>
    result.checks.toSorted((a, b) => measureGap(b) - measureGap(a)).map((check) => wordCheck(check, result)),
  );
  const [first, ...others] = [...safeguards.map(wordSafeguard), ...checks].filter((line) => line.outcome === outcome);
  const too = outcome === "fail" ? "failed too" : `${others.length === 1 ? "is" : "are"} open too`;
  const more = others.length > 0 ? `; ${plural(others.length, "more check")} ${too}` : "";
  return startSentence(when, `${first?.clause ?? NOTHING_CHECKED}${more}.`);
}

function describeEvidence({ judgements, comparison, outcome, isLatePass }: Verdict): Maybe<string> {
  const isConfirmed = outcome === "pass" && !isLatePass && judgements.at(-1)?.judgement.outcome === "pass";
  const missed = isConfirmed ? undefined : judgements.find(({ judgement }) => judgement.outcome !== "pass");
  if (missed?.judgement.fault) return startSentence(missed.when, "the bar could not be applied to these runs.");
  if (missed) return describeMiss(missed.judgement, judgements.length > 1 ? missed.when : undefined);
  const doubt = describeUnshownPass((judgements.at(-1) as BarJudgement).judgement);
  return doubt || (comparison.overall.compared > 0 && `It ${describeMatches(comparison)}.`);
}

/** The next step where a pass is no reason to switch, since a bar limits neither the cost nor the ranking. */
function adviseAgainst(comparison: Comparison): Maybe<string> {
  if ((comparison.cost?.saving ?? 1) <= 0)
    return "keep the trusted judge, since at these prices the cheap one saves nothing.";
  return (
    describeUpset(comparison) &&
    "keep the trusted judge for ranking systems, since the cheap one picks another winner although it meets the bar."
  );
}

export function answerVerdict(verdict: Verdict, next: Message): Answer {
  const { judgements, outcome, isLatePass, comparison, subject } = verdict;
  const clauses = judgements.map(({ judgement, against }, index) => {
    const earlier = judgements[index - 1]?.judgement.outcome;
    const joint = earlier === undefined ? "" : earlier === judgement.outcome ? ", and " : ", but ";
    return `${joint}${VERBS[judgement.outcome]} ${against}`;
  });
  const where = subject === undefined ? "" : `${lowerFirst(subject)}, `;
  const objection = (outcome === "pass" || isLatePass) && adviseAgainst(comparison);
  return {
    headline: `${isLatePass ? "Not confirmed yet" : LABELS[outcome]}: ${where}the cheap judge ${clauses.join("")}.`,
    tone: isLatePass || objection ? "unsure" : TONE_OF[outcome],
    support: [
      describeEvidence(verdict),
      // The setting comes first, since the evidence may be about another.
      describeUse(comparison),
      describeLeanIn(comparison),
      describeRanking(comparison),
    ],
    caveats: [
      describeWholeClusters(comparison),
      describeLeftOut((judgements.at(-1) as BarJudgement).judgement, comparison),
    ],
    mostSentences: JUDGE_SENTENCES,
    next: objection || next,
  };
}

/** The run at the bar's own cutoffs, before any re-cut. */
export function judgeAtOwnCutoffs(review: Review): Judgement {
  return {
    outcome: review.outcomeBeforeRecut ?? review.outcome,
    criteria: review.criteriaBeforeRecut ?? review.criteria,
    safeguards: review.safeguards,
  };
}

/** Only the cutoffs that were raised or, where those are many, all of them, which is shorter. */
function describeRecut({ recutTo, comparison }: Review, word = cutoffText): string {
  return entriesOf(recutTo ?? undefined).length > 3
    ? cutoffsInWords(comparison, word)
    : settingInWords(recutTo ?? undefined, word);
}

function listJudgements(review: Review): Verdict["judgements"] {
  const { recutTo, beforeAmendments, bar } = review;
  const atOwnCutoffs = judgeAtOwnCutoffs(review);
  const earlier =
    beforeAmendments && beforeAmendments.outcome !== atOwnCutoffs.outcome
      ? [{ judgement: beforeAmendments, against: "the pass bar as first registered", when: "Before it was amended" }]
      : [];
  const own = {
    judgement: atOwnCutoffs,
    against: `the ${findStanding(bar)} pass bar`,
    when: recutTo ? "At the bar's own cutoffs" : "Under the amended bar",
  };
  if (!recutTo) return [...earlier, own];
  const recut = `it with the cutoff raised to ${describeRecut(review, cutoffInProse)} after the results were seen`;
  return [...earlier, own, { judgement: review, against: recut, when: "At the raised cutoff" }];
}

/** The run passes, but only by a bar or a cutoff that may have been fitted to it. */
export function passesLate({ outcome, outcomeBeforeRecut, amendedPass }: Review): boolean {
  const isUnconfirmed = amendedPass !== null && amendedPass !== "confirmed";
  return outcome === "pass" && (isUnconfirmed || (outcomeBeforeRecut ?? "pass") !== "pass");
}

/** Records the bar as it stands, and that these runs were seen. */
function writeRegistration({ bar, runs }: Review, { amends }: { amends: boolean }): Message {
  const [path, ...seen] = hideFolders([bar.name, ...new Set(runs.map(({ name }) => name))]).map(shellWord);
  const areFiles = runs.every((run) => run.seen !== null);
  const needsReason = amends && bar.registeredAt !== null;
  return say`\`recut register ${path}${needsReason ? ' --reason "…"' : ""} --seen ${areFiles ? seen.join(" ") : "RUN…"}\``;
}

/** Why a pass under an amended bar does not count. */
export function explainUnconfirmed({ amendedPass }: Review): Maybe<string> {
  const reasons = {
    confirmed: null,
    unnamed: "The amendment does not say which runs prompted it, so it may have been fitted to this one.",
    seen: "This run was seen before the amendment, so it cannot confirm it.",
    noFingerprint:
      "A tally, or rows from memory, may be of the very run that prompted the amendment: only a run's own file shows that it is new.",
  };
  return amendedPass && reasons[amendedPass];
}

function adviseOnPass(review: Review): Message {
  const { recutTo, bar, runs, amendedPass } = review;
  if (recutTo)
    return say`put ${describeRecut(review)} in the bar, run ${writeRegistration(review, { amends: true })}, and confirm it on a new run.`;
  if (bar.registeredAt === null)
    return "register the bar and confirm this on a new run, since nothing shows that the bar was set first.";
  if (amendedPass === "unnamed")
    return say`name the runs that prompted the amendment, and confirm it on another; if it was this run, that is ${writeRegistration(review, { amends: false })}.`;
  if (amendedPass === "noFingerprint")
    return "review the runs' own files, or register the amended bar under a new name before the next run.";
  if (runs.some(({ seen }) => seen))
    return "confirm this on a new run, since the bar may have been fitted to this one.";
  const gap = explainGap(review);
  if (gap) return `before you switch, ${MEND_SHORTFALL}, since ${gap}.`;
  return describeUnshownPass(review)
    ? "put the cheap judge into production only if you can accept that doubt, or else add a confidence to the bar and review a larger run."
    : say`put the cheap judge into production as tested, and check its logs with \`recut watch\`.`;
}

function isEndless({ evidence, moreRows }: Check): boolean {
  return evidence?.outcome === "inconclusive" && moreRows === null;
}

/** Where more of the same rows would leave a check open because they are no fair sample: why. */
function explainGap(judgement: Judgement): Maybe<string> {
  const endless = listChecks(judgement, judgement.outcome === "pass" ? "pass" : "inconclusive").filter(isEndless);
  return endless.map(({ evidence }) => evidence && describeGap(evidence)).find(Boolean);
}

function adviseOnDoubt(review: Review): string {
  if (review.safeguards.some(({ outcome }) => outcome !== "pass"))
    return "find the cause, mend the run, and review it again.";
  if (review.moreRows !== null) {
    const isClustered = listChecks(review, "inconclusive").some(({ clusters }) => clusters !== null);
    return `grade about ${roughly(review.moreRows)} more answers${isClustered ? " in new clusters" : ""}, and only then review again, since each look adds to the risk of a wrong answer.`;
  }
  const gap = explainGap(review);
  if (gap) return `${MEND_SHORTFALL}, since ${gap}.`;
  const endless = listChecks(review, "inconclusive").find(isEndless);
  if (!endless) return "make a run that has what is missing, and review that.";
  const reason =
    endless.test === "maxShift"
      ? "with a confidence, the lenient and the strict share must each be under the limit, even where they cancel"
      : "the run is too close to the limit, or has too few clusters";
  return `try a stricter cutoff or a better judge, since more answers like these would not settle it: ${reason}.`;
}

function adviseOnFailure(review: Review): Message {
  if (review.wouldPassAt)
    return say`raise the cutoff to ${settingInWords(review.wouldPassAt)}, run ${writeRegistration(review, { amends: true })}, and confirm it on a new run.`;
  const failed = listChecks(review, "fail").map(({ test }) => test);
  if (failed.every((test) => test === "minCompared")) return "grade more answers, and review that run.";
  if (failed.every((test) => test === "minCompared" || test === "minCoverage"))
    return say`look with \`recut sweep\` for a lower cutoff that grades enough answers, run ${writeRegistration(review, { amends: true })}, and confirm it on a new run.`;
  return "keep the trusted judge or try a better cheap one, since no stricter cutoff was found that passes.";
}

function advise(review: Review): Message {
  if (review.outcome === "pass") return adviseOnPass(review);
  if (review.decidingOutcome === "pass")
    return "settle which form of the bar holds before you switch, since only the first is met.";
  return review.outcome === "inconclusive" ? adviseOnDoubt(review) : adviseOnFailure(review);
}

export function answerReview(review: Review, subject?: string): Answer {
  const { decidingOutcome: outcome, comparison } = review;
  const isLatePass = passesLate(review) && outcome !== "fail";
  const answer = answerVerdict(
    { judgements: listJudgements(review), outcome, isLatePass, comparison, subject },
    advise(review),
  );
  return { ...answer, caveats: [explainUnconfirmed(review), ...(answer.caveats ?? [])] };
}
