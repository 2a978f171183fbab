import { count, list, type Maybe, plural, present } from "../../base/words.js";
import type { Tone } from "../../report/blocks.js";
import { chosenPercent, percent, pStatement, UNDEFINED } from "../../report/numbers.js";
import type { Check, CriterionResult } from "../bar/criteria.js";
import type { Evidence } from "../bar/evidence.js";
import type { OriginalJudgement } from "../bar/judged-run.js";
import type { Judgement, Safeguard } from "../bar/judgement.js";
import { describeShortfall } from "../measure/shortfall.js";
import type { LimitTest } from "../proof/limit.js";
import { describeErrors } from "./lean.js";
import { chooseWords, countDirections, type ScaleWords, withinSteps } from "./scale-words.js";
import { ALL_ROWS } from "./slices.js";

/** A check or a safeguard in words: the cells of its line in a table, and a clause for an opening or for JUnit. */
export interface CheckLine {
  readonly number: number | null;
  readonly slice: string;
  readonly asks: string;
  readonly value: string;
  readonly counts: string;
  readonly evidence: string;
  readonly clause: string;
  readonly outcome: Check["outcome"];
}

export const TONE_OF: Readonly<Record<Check["outcome"], Tone>> = {
  pass: "good",
  fail: "bad",
  inconclusive: "unsure",
  skipped: "muted",
};

export const NOTHING_CHECKED = "none of its verdicts could be checked against the trusted judge";
const NO_FLOOR =
  "the bar is the trusted judge's agreement with itself, which takes a second run of that judge to measure";
const NO_FAILURE = "the trusted judge failed no answer, so nothing shows how many failures would pass";

/** The end of a check's bounds that lies on the other side of the bar from its value, where they show nothing. */
export function findOpenEnd({ test, value, bound, evidence }: Check): { side: "low" | "high"; at: number } | null {
  if (evidence?.outcome !== "inconclusive" || value === null || bound === null) return null;
  const meetsBar = test === "minAgreement" ? value >= bound : value <= bound;
  const [low, high] = evidence.bounds;
  return (test === "minAgreement") === meetsBar ? { side: "low", at: low } : { side: "high", at: high };
}

/** Why some bounds are wider than their rows alone would make them. */
export function describeGap({ shortfall, untested }: Evidence): Maybe<string> {
  if (shortfall) return describeShortfall(shortfall);
  return untested.length > 0 && `too few answers in ${list(untested, 3)} can be compared`;
}

function describeEvidence(check: Check): string {
  const { test, evidence, bound, outcome } = check;
  if (!evidence || bound === null) return "";
  const [low, high] = evidence.bounds.map((end) => percent(end, test === "minAgreement" ? 1 : 2, bound));
  const level = chosenPercent(evidence.confidence);
  const [atLeast, atMost] = [`at least ${low} at ${level}`, `at most ${high} at ${level}`];
  const [atWorst, atBest] = test === "minAgreement" ? [atLeast, atMost] : [atMost, atLeast];
  if (evidence.outcome === "pass") return `shown: ${atWorst}`;
  if (evidence.outcome === "fail") return `shown to miss: ${atBest}`;
  // Only the end that lies across the bar is given: the two together would read as a second interval.
  const across = findOpenEnd(check)?.side === "low" ? `as low as ${low}` : `as high as ${high}`;
  const gap = describeGap(evidence);
  if (outcome === "fail") return `could be chance: the true rate could be ${across} at ${level}`;
  return `not shown: the true rate could be ${across} at ${level}${gap ? `, since ${gap}` : ""}`;
}

function describeLeanTest(
  { value, bound, lenient, strict, clusters, outcome, tooSmallToFail }: Check,
  words: ScaleWords,
): string {
  if (tooSmallToFail)
    return `too few errors to test: it takes ${Math.floor(Math.log2(2 / (bound ?? 1))) + 1} ${words.lenient} to fail`;
  if (clusters !== null && outcome === "inconclusive")
    return `the rows lean ${words.lenient}, but come from too few clusters (${count(clusters)}) to test`;
  if ((strict ?? 0) > (lenient ?? 0) && (value ?? 1) < (bound ?? 0)) return `leans ${words.strict}`;
  return clusters === null ? "" : `allowing for ${plural(clusters, "cluster")}`;
}

type Words = Pick<CheckLine, "asks" | "value" | "counts" | "clause"> & { readonly evidence?: string };

/** The words for a test of a share, which has bounds. */
function wordShare(check: Check, { criterion, scale }: CriterionResult): Words {
  const { test, value, bound, compared, comparable, failures, clusters, evidence } = check;
  const isFloor = test === "minAgreement" && criterion.minAgreement === "floor";
  const looksLevel = isFloor && value !== bound && percent(value) === percent(bound);
  const decimals = looksLevel ? 4 : test === "maxFlipped" || test === "maxShift" ? 2 : 1;
  const share = percent(value, decimals, bound ?? undefined);
  const limit = isFloor ? percent(bound, decimals, value ?? undefined) : chosenPercent(bound ?? 0);
  const [errors, audited] = [countDirections(scale, check, ", "), `${count(compared)} audited`];
  const flips = `${errors} of ${comparable > 0 ? count(comparable) : audited}`;
  const { asks, counts, did } = {
    minAgreement: {
      asks: `agreement${withinSteps(scale)} ≥ ${isFloor ? `the floor${bound === null ? "" : `, ${limit}`}` : limit}`,
      counts: `${errors} of ${count(compared)}`,
      did: `matched the trusted judge${withinSteps(scale)} on ${share} of ${plural(compared, "answer")}`,
    },
    maxFlipped: { asks: `flipped verdicts ≤ ${limit}`, counts: flips, did: `changed ${share} of all verdicts` },
    maxShift: {
      asks: `shift in pass rate ≤ ${limit}`,
      counts: flips,
      did: `moved the pass rate by ${share} of all answers`,
    },
    maxMissed: {
      asks: `failures that pass ≤ ${limit}`,
      counts: `${count(check.lenient ?? 0)} of ${failures === null ? audited : plural(failures, "failure")}`,
      did: `let through ${share} of the trusted judge's failures`,
    },
  }[test as LimitTest];
  const end = check.outcome !== "fail" && findOpenEnd(check);
  const doubt = end ? `, but the true rate could be ${percent(end.at, decimals, bound ?? undefined)}` : "";
  const obstacle = bound === null ? NO_FLOOR : test === "maxMissed" && value === null && NO_FAILURE;
  const shown = present([
    describeEvidence(check),
    test === "minAgreement" && evidence && evidence.rows < compared && `on ${count(evidence.rows)} drawn rows`,
    evidence && clusters !== null && `allowing for ${plural(clusters, "cluster")}`,
  ]);
  return {
    asks: `${asks}${criterion.confidence ? `, shown at ${chosenPercent(criterion.confidence)}` : ""}`,
    value: share,
    counts,
    evidence: obstacle || shown.join(", "),
    clause: obstacle || `it ${did}${doubt}, and the bar ${test === "minAgreement" ? "is" : "allows"} ${limit}`,
  };
}

function wordTest(check: Check, result: CriterionResult): Words {
  const { value, compared, rows, outcome } = check;
  const [{ scale }, bound, words] = [result, check.bound ?? 0, chooseWords(result.scale)];
  const erred = `it ${describeErrors(scale, check.lenient ?? 0)}`;
  switch (check.test) {
    case "notLenientAt": {
      const untestable =
        outcome === "inconclusive" ? ", and they come from too few independent questions to test that" : "";
      const chance = outcome === "fail" ? ", which is more than chance explains" : untestable;
      return {
        asks: `not ${words.lenient} at p < ${bound}`,
        value: value === null ? UNDEFINED : pStatement({ pValue: value }, bound),
        counts: `${countDirections(scale, check, ", ")} of ${count(compared)}`,
        evidence: describeLeanTest(check, words),
        clause: `${erred}, against ${count(check.strict ?? 0)} the other way${chance}`,
      };
    }
    case "maxLenient":
      return {
        asks: `${words.lenient} ≤ ${bound}`,
        value: value === null ? UNDEFINED : count(value),
        counts: `of ${count(compared)} compared`,
        clause: `${erred}, and the bar allows ${count(bound)}`,
      };
    case "minCoverage":
      return {
        asks: `coverage ≥ ${chosenPercent(bound)}`,
        value: percent(value, 1, bound),
        counts: `${count(check.handled)} of ${count(rows)} rows`,
        clause: `it grades ${percent(value, 1, bound)} of answers, and the bar asks for ${chosenPercent(bound)}`,
      };
    case "minCompared":
      return {
        asks: `compared ≥ ${count(bound)}`,
        value: count(compared),
        counts: `of ${count(rows)} rows`,
        clause: `${plural(compared, "answer")} could be checked, and the bar asks for ${count(bound)}`,
      };
    default:
      return wordShare(check, result);
  }
}

export function wordCheck(check: Check, result: CriterionResult): Omit<CheckLine, "number"> {
  const { slice, outcome, compared } = check;
  const words = wordTest(check, result);
  const isEmpty = compared === 0 && (outcome === "skipped" || outcome === "inconclusive");
  const clause = `${slice === null ? "" : `in ${slice} `}${isEmpty ? NOTHING_CHECKED : words.clause}`;
  const evidence = isEmpty ? "nothing was compared" : (words.evidence ?? "");
  return { ...words, slice: slice ?? ALL_ROWS, evidence, clause, outcome };
}

const LOST_ROWS = {
  ungraded: "answers with no verdict",
  onlyReference: "answers missing from the cheap judge's run",
  onlyCandidate: "answers missing from the trusted judge's run",
  auditsUngraded: "audits with no verdict",
  closedToAudit: "answers graded with audits off",
} as const;

export function wordSafeguard({ name, lost, rows, bound, outcome }: Safeguard): CheckLine {
  const evidence = outcome === "pass" ? "" : "the run may be broken";
  const line = { number: null, slice: ALL_ROWS, evidence, outcome };
  if (name === "nonePass") {
    const counts = `both judges fail all ${plural(rows, "row")}`;
    const advice = "agreeing on that shows nothing, so check how the verdicts are read";
    const clause = `${evidence}: both judges fail every answer`;
    return { ...line, asks: "answers that pass", value: "none", counts, evidence: advice, clause };
  }
  const [what, counts] = [LOST_ROWS[name], `${count(lost)} of ${count(rows)}`];
  const clause = `${evidence && `${evidence}: `}it has ${counts} ${what}`;
  return { ...line, asks: `${what} ≤ ${chosenPercent(bound)}`, value: percent(lost / rows, 1, bound), counts, clause };
}

/** Stands for checks that could not be made at all. */
function toEmptyLine(number: number | null, slice: string, asks: string, evidence: string): CheckLine {
  return { number, slice, asks, value: UNDEFINED, counts: "", evidence, clause: evidence, outcome: "inconclusive" };
}

export function checkLines({ criteria, safeguards, fault }: Judgement & Partial<OriginalJudgement>): CheckLine[] {
  // A first version that cannot be applied has no checks, and must not read as a clean list of none.
  if (fault) return [toEmptyLine(null, ALL_ROWS, "runs that it can be applied to", fault)];
  const lines = criteria.flatMap((result, index): CheckLine[] => {
    const number = index + 1;
    const own = result.checks.map((check) => ({ number, ...wordCheck(check, result) }));
    const isUnexplained = result.outcome === "inconclusive" && !own.some(({ outcome }) => outcome === "inconclusive");
    const none = toEmptyLine(number, `each ${result.criterion.each}`, "a slice to judge", "nothing was compared");
    return isUnexplained ? [...own, none] : own;
  });
  return [...lines, ...safeguards.map(wordSafeguard)];
}
