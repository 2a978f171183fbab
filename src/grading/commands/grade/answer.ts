import { type Message, option, say } from "../../../base/message.js";
import { count, type Maybe, plural } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { chosenPercent, dollars, percent, percentRange } from "../../../report/numbers.js";
import { describeErrors } from "../../blocks/lean.js";
import { describeSaving } from "../../blocks/saving.js";
import { chooseWords, scoreText } from "../../blocks/scale-words.js";
import { MOST_LOST } from "../../measure/cautions.js";
import type { Proof } from "./methods.js";
import { JUDGE_NAMES } from "./spending.js";
import { countFound, type GradeResult } from "./summary.js";

type Finished = GradeResult & { readonly [Key in "overall" | "verdicts" | "found"]: NonNullable<GradeResult[Key]> };
type Proved = Finished & Proof;

/** Under this share of the calls spared, the cheap judge was not worth asking. */
const LEAST_WORTH_KEEPING = 0.05;

function savedNothing({ coverage, cost }: Proved): boolean {
  return (coverage ?? 0) < LEAST_WORTH_KEEPING || (cost?.saving ?? 1) <= 0;
}

function describeBill({ cost }: GradeResult): string {
  return cost ? `${dollars(cost.twoStage)} in place of about ${dollars(cost.allReference)}` : "";
}

function describeSplit(result: Finished): Message {
  const { rows, overall, cost, coverage } = result;
  const split = `The trusted judge graded ${plural(rows - overall.kept, "row")}, and the cheap judge alone the other ${count(overall.kept)} (${percent(coverage, 0)})`;
  if (!cost || cost.saving === null)
    return say`${split}; for the saving in dollars, add ${option("prices")} for each judge.`;
  return `${split}, which ${describeSaving(cost.saving, result.keptDiffering === null ? "saved" : "saves")}: ${describeBill(result)}.`;
}

/** Why nothing was saved, and what would help. */
function findCause({ overall, rows, rate, stop, found }: Proved): { cause: string; remedy: string } {
  if (overall.kept >= LEAST_WORTH_KEEPING * rows)
    return { cause: "the cheap judge cost more than the calls that it spared", remedy: "try a cheaper judge" };
  if (overall.withoutCheapVerdict > rows / 2)
    return { cause: "most of the cheap judge's calls failed", remedy: "mend what the log's first_error names" };
  if (!stop || rate >= 0.9)
    return {
      cause: `so small a limit on ${plural(rows, "row")} takes a check of nearly every one`,
      remedy: "grade more rows at once",
    };
  if (2 * countFound(found, "failed") > found.length)
    return { cause: "the trusted judge's calls failed on the first checks", remedy: "mend what the log's error names" };
  const kept = overall.kept === 0 ? "none" : `only ${count(overall.kept)}`;
  return {
    cause: `the cheap judge erred even where it was surest, so its verdict stands on ${kept} of the ${count(rows)} rows`,
    remedy: "try a better judge, or the trusted one alone",
  };
}

function describeNoSaving(result: Proved): string {
  const { overall, cost } = result;
  return `This run saved nothing${overall.kept > 0 && (cost?.saving ?? 1) > 0 ? " to speak of" : ""}: ${findCause(result).cause}${cost ? ` (${describeBill(result)})` : ""}.`;
}

function describeScore({ score, verdicts, scale, only }: Finished): Maybe<Message> {
  if (verdicts.meanScore === null) return null;
  const among = verdicts.ungraded > 0 ? " of the graded rows" : "";
  const recorded = `The ${chooseWords(scale).score}${among} is ${scoreText(scale, verdicts.meanScore)}`;
  if (!score)
    return only
      ? `${recorded}.`
      : say`${recorded} as graded; \`recut compare\` on the log corrects it for the cheap judge's errors.`;
  if (score.interval[0] === score.interval[1]) return `${recorded}.`;
  return `${recorded} as graded; the trusted judge alone would give about ${percent(score.estimate)} (95% interval ${percentRange(score.interval)}).`;
}

function describeChecks({ overall, found, scale, verdicts, budget }: Finished): Maybe<string> {
  if (overall.checked === 0) return null;
  const [lenient, strict] = [countFound(found, "lenient"), countFound(found, "strict")];
  const checks = `On the ${plural(overall.checked, "row")} that ${overall.checked === 1 ? "was" : "were"} checked among its surer ones, the cheap judge`;
  const errors =
    overall.differing === 0
      ? "never differed"
      : scale.ordered
        ? `${describeErrors(scale, lenient)}, against ${count(strict)} the other way`
        : `differed on ${count(overall.differing)}`;
  const worstCase =
    budget &&
    verdicts.failed !== null &&
    `; at worst, ${plural(budget, "failure passes", "failures pass")} unseen beside the ${count(verdicts.failed)} that were caught`;
  return `${checks} ${errors}${worstCase || ""}.`;
}

function describeUngraded({ overall, found, stopAfter }: Finished): Maybe<string> {
  const failed = stopAfter === null ? 0 : countFound(found, "failed");
  const onStop =
    failed > 0 ? `; ${count(failed)} of those were checks, which count as disagreements and so cut the saving` : "";
  return (
    overall.ungraded > 0 &&
    `${plural(overall.ungraded, "row is", "rows are")} ungraded, since a judge's call failed${onStop}.`
  );
}

function losesManyRows({ overall, rows }: Finished): boolean {
  return overall.ungraded > MOST_LOST * rows;
}

function adviseOnUngraded({ inputs }: Finished): Message {
  const how =
    inputs[0]?.role === "answers"
      ? say`mend what the log's error names, and run this again with ${option("retry")}`
      : "have them graded, and add their verdicts in another file";
  return say`the ungraded rows may be the hard ones, so before you report the score, ${how}.`;
}

function describeCheapFailures({ overall: { withoutCheapVerdict }, rows }: Finished): Maybe<string> {
  return (
    withoutCheapVerdict > MOST_LOST * rows &&
    `The cheap judge gave no verdict on ${plural(withoutCheapVerdict, "row")}, which went to the trusted judge.`
  );
}

function adviseAfterProof(result: Proved): Message {
  const { log, keptDiffering } = result;
  if (losesManyRows(result)) return adviseOnUngraded(result);
  if (savedNothing(result)) return `use these verdicts, and next time ${findCause(result).remedy}.`;
  if (log === null && keptDiffering === null) return say`add ${option("out", "run.jsonl")} to write the graded run.`;
  const onChoose = say`if many more runs like this one will follow, \`recut choose\` on one whole trusted run saves more`;
  return log === null ? say`${onChoose}.` : say`use the verdicts in ${log}; ${onChoose}.`;
}

function announceProof(result: Proved): Answer {
  const { rows, budget, maxFlipped, delta, keptDiffering, scale } = result;
  const differ = scale.tolerance > 0 ? `over ${plural(scale.tolerance, "step")} from` : "different from";
  const { ungraded } = result.overall;
  const most =
    budget === 0
      ? "none"
      : `at most ${count(budget)} (${chosenPercent(maxFlipped)}${ungraded > 0 ? " of its rows" : ""})`;
  const promise = `${most} of this run's ${plural(rows - ungraded, "verdict")} ${budget > 1 ? "are" : "is"} ${differ} the trusted judge's`;
  const isBroken = (keptDiffering ?? 0) > budget;
  return {
    headline: isBroken
      ? `This replay is one of the ${chosenPercent(delta)} of draws that break the promise: ${count(keptDiffering ?? 0)} kept verdicts differ from the trusted judge's, and the limit is ${count(budget)}.`
      : `Proved, with a ${chosenPercent(delta)} risk of being wrong: ${promise}.`,
    tone: isBroken ? "bad" : savedNothing(result) || losesManyRows(result) ? "unsure" : "good",
    support: [
      savedNothing(result) ? describeNoSaving(result) : describeSplit(result),
      keptDiffering !== null &&
        !isBroken &&
        result.overall.kept > 0 &&
        `This was a replay of a whole trusted run, by which ${plural(keptDiffering, "kept verdict differs", "kept verdicts differ")}.`,
      describeScore(result),
      result.overall.kept > 0 && describeChecks(result),
    ],
    caveats: [describeUngraded(result), describeCheapFailures(result)],
    next: adviseAfterProof(result),
    mostSentences: 7,
  };
}

function announceRun(result: Finished): Answer {
  const { rows, only, log, overall } = result;
  const graded = plural(rows - overall.ungraded, "row");
  if (only)
    return {
      headline: `The ${JUDGE_NAMES[only]} judge graded ${graded}, into ${log}.`,
      support: [describeScore(result), describeUngraded(result)],
      next: losesManyRows(result)
        ? adviseOnUngraded(result)
        : say`give both judges' runs of these answers to \`recut choose\`, the trusted one first.`,
    };
  return {
    headline: `Graded ${graded} at the bar's cutoffs, into ${log}; the promise is the bar's, and about the average.`,
    support: [describeSplit(result), describeScore(result), describeChecks(result)],
    caveats: [describeUngraded(result), describeCheapFailures(result)],
    next:
      overall.checked > 0
        ? say`add this log to those that you give \`recut watch\`.`
        : say`give ${option("audit")} a larger share next time, since nothing here shows whether the cheap judge has drifted.`,
    mostSentences: 6,
  };
}

function askForMore(result: GradeResult): Answer {
  const { missing, rounds, pause, ask, budget, log, calls } = result;
  const round = budget === null || rounds.length === 0 ? "" : ` in round ${rounds.length} of 2`;
  const needed = `${plural(missing, "row")} still ${missing === 1 ? "needs" : "need"} the ${rounds.length === 0 ? "cheap" : "trusted"} judge${round}`;
  const headline = `Not finished${budget === null ? "" : ", so nothing is proved yet"}: ${needed}.`;
  if (pause) {
    const made = `${plural(calls.first, "cheap call")} and ${plural(calls.reference, "trusted call")}`;
    const cause = pause.failure ?? say`It stopped at ${option(pause.reason)}, after ${made}.`;
    const next = `${pause.failure ? "once the judge works again, " : ""}run the same command again to go on.`;
    const support = [cause, `What was graded is in ${log}, and is not paid for again.`];
    return { headline, tone: "unsure", support, next };
  }
  return {
    headline,
    tone: "unsure",
    support: [
      rounds.length === 1
        ? "These are a random draw, and any row with no cheap verdict; their verdicts decide how many round 2 needs."
        : `These are the rows that the cheap judge was least sure of; its verdict stands on ${count(result.kept ?? 0)} others.`,
    ],
    next:
      ask === null
        ? say`add ${option("ask", `round-${rounds.length}.jsonl`)} to write those rows to a file.`
        : `have the trusted judge give each row of ${ask} a verdict, and run this again with that file added after the others.`,
  };
}

export function answerGrade(result: GradeResult): Answer {
  if (result.outcome === "waiting") return askForMore(result);
  return result.outcome === "proved" ? announceProof(result as Proved) : announceRun(result as Finished);
}
