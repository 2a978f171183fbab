import { groupBy } from "../base/group-by.js";
import { listOf, recordOf } from "../base/objects.js";
import type { Native } from "../io/records/harness.js";
import { sum } from "../stats/counts.js";
import { findFault } from "./promptfoo-faults.js";

/** What a test, or a choice of its assertions, says about an answer. */
export interface Grade {
  /** A number is a score whose pass or fail the log does not hold. */
  readonly verdict: unknown;
  readonly score: unknown;
  readonly fault: string | undefined;
  readonly failReasons: readonly string[];
}

function listParts(result: Native): Native[] {
  return listOf(result.componentResults).map(recordOf);
}

/** A set has no `assertion`, and keeps its settings in its metadata. */
function readSettings(result: Native): Native {
  return recordOf(result.assertion ?? recordOf(result.metadata).assertionSet);
}

export function isWeightless(result: Native): boolean {
  return recordOf(result.assertion).weight === 0;
}

/** A test's results without the copies of its members that follow each set. */
function listOutermost(grading: Native): Native[] {
  const outermost: Native[] = [];
  let copies: Native[] = [];
  for (const part of listParts(grading)) {
    const copy = copies.shift();
    if (copy && copy.reason === part.reason && copy.pass === part.pass) continue;
    outermost.push(part);
    copies = listParts(part);
  }
  return outermost;
}

function findByMetric(results: readonly Native[], metric: string): Native[] {
  return results.flatMap((result) =>
    String(readSettings(result).metric) === metric ? [result] : findByMetric(listParts(result), metric),
  );
}

/**
 * The results that each name selects. A metric's name takes all of its assertions and sets. An assertion with no
 * metric goes by its type, which takes the first. Where a name repeats, `NAME-1`, `NAME-2` and so on take one each.
 */
export function nameAssertions(grading: Native): [string, Native[]][] {
  const namesakes = groupBy(listParts(grading), ({ assertion }) => {
    const { metric, type } = recordOf(assertion);
    return String(metric ?? type ?? "assertion");
  });
  const named = new Map<string, Native[]>();
  for (const [name, parts] of namesakes) {
    named.set(name, parts.slice(0, 1));
    if (parts.length > 1) for (const [index, part] of parts.entries()) named.set(`${name}-${index + 1}`, [part]);
  }
  const outermost = listOutermost(grading);
  const metrics = new Set(listParts(grading).map((part) => readSettings(part).metric));
  for (const metric of metrics) if (metric) named.set(String(metric), findByMetric(outermost, String(metric)));
  return [...named];
}

/** promptfoo overwrites the `pass` of an assertion of weight 0 with true, and leaves its reason and score. */
function recoverVerdict(result: Native): unknown {
  if (!isWeightless(result)) return result.pass;
  const { reason, score } = result;
  const { type, threshold } = readSettings(result);
  if (reason === "Assertion passed") return true;
  if (/^(Custom function|Python code|Ruby code) returned (true|false)/.test(String(reason))) return false;
  if (score === 0 || score === 1) return score === 1;
  const isThresholdOnScore = typeof threshold === "number" && !/^not-|euclidean$/.test(String(type));
  return isThresholdOnScore && typeof score === "number" ? score >= threshold : score;
}

/** The results under a set or a test that bear on its verdict, itself included. */
function listDeciding(result: Native): Native[] {
  const weighted = listParts(result).filter((part) => !isWeightless(part));
  return [result, ...weighted.flatMap(listDeciding)];
}

/** One outage leaves a row ungraded even beside a true fail: to keep only the fails of an outage would lower the score. */
function findFaultAmong(results: readonly Native[]): string | undefined {
  // A test or a set repeats the reason of a member that failed, without the metadata that tells what it is.
  const assertionReasons = new Set(results.filter(({ assertion }) => assertion).map(({ reason }) => reason));
  const isOwn = ({ assertion, reason, metadata }: Native): unknown =>
    assertion || recordOf(metadata).graderError || !assertionReasons.has(reason);
  return results.filter(isOwn).map(findFault).find(Boolean);
}

function listFailReasons(results: readonly Native[]): string[] {
  return results.filter((result) => recoverVerdict(result) === false).map(({ reason }) => String(reason ?? ""));
}

function hasNoWeight(result: Native): boolean {
  const members = listOutermost(result);
  return members.length > 0 && members.every(isWeightless);
}

export function gradeTest(result: Native): Grade {
  const grading = recordOf(result.gradingResult);
  // A scoring function may use any assertion, whatever its weight.
  const usesAll = Boolean(recordOf(result.testCase).assertScoringFunction);
  const deciding = listOutermost(grading)
    .filter((part) => usesAll || !isWeightless(part))
    .flatMap(listDeciding);
  return {
    verdict: result.success,
    score: hasNoWeight(grading) && !usesAll ? null : (result.score ?? grading.score),
    fault: findFaultAmong([grading, ...deciding]),
    failReasons: listFailReasons(deciding),
  };
}

/** Several assertions pass where all do, and score their weighted mean, in which a weight of 0 counts as 1. */
export function gradeAssertions(chosen: readonly Native[]): Grade {
  // A set whose members all weigh nothing always passes, so they speak for it.
  const results = chosen.flatMap((result) => (hasNoWeight(result) ? listParts(result) : [result]));
  const deciding = results.flatMap(listDeciding);
  const verdicts = results.map(recoverVerdict);
  const weigh = (result: Native): number => Number(readSettings(result).weight) || 1;
  const meanScore = sum(results.map((result) => Number(result.score) * weigh(result))) / sum(results.map(weigh));
  const [notPassed = true] = verdicts.filter((verdict) => verdict !== true).map((verdict) => verdict ?? null);
  return {
    verdict: verdicts.includes(false) ? false : notPassed,
    score: results.length === 1 ? results[0]?.score : meanScore,
    fault: findFaultAmong(deciding),
    failReasons: listFailReasons(deciding),
  };
}
