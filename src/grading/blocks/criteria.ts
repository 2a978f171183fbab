import type { Outcome } from "../../base/result.js";
import { count, list, type Maybe, plural } from "../../base/words.js";
import { type Block, note, type TableCell, type Tone, table } from "../../report/blocks.js";
import { chosenPercent, percent, pStatement, UNDEFINED } from "../../report/numbers.js";
import type { Check, CriterionResult } from "../bar/criteria.js";
import type { OriginalJudgement } from "../bar/judged-run.js";
import type { Judgement, Safeguard } from "../bar/judgement.js";
import { describeShortfall } from "../measure/shortfall.js";
import { chooseWords, countDirections, type ScaleWords, withinSteps } from "./scale-words.js";
import { ALL_ROWS } from "./slices.js";

export const TONE_OF: Readonly<Record<Check["outcome"], Tone>> = {
  pass: "good",
  fail: "bad",
  inconclusive: "unsure",
  skipped: "muted",
};
export const VERB_OF: Readonly<Record<Outcome, string>> = {
  pass: "passes",
  fail: "fails",
  inconclusive: "is inconclusive",
};

/** A check or a safeguard, in words. */
export interface CheckLine {
  readonly number: number | null;
  readonly slice: string;
  readonly asks: string;
  readonly value: string;
  readonly counts: string;
  readonly evidence: string;
  readonly outcome: Check["outcome"];
}

/** The end of a check's bounds that lies on the other side of the bar from its value, where they show nothing. */
export function findOpenEnd({ test, value, bound, evidence }: Check): { side: "low" | "high"; at: number } | null {
  if (evidence?.outcome !== "inconclusive" || value === null || bound === null) return null;
  const meetsBar = test === "minAgreement" ? value >= bound : value <= bound;
  const [low, high] = evidence.bounds;
  return (test === "minAgreement") === meetsBar ? { side: "low", at: low } : { side: "high", at: high };
}

function describeEvidence(check: Check): string {
  const { test, evidence, bound, outcome } = check;
  if (!evidence || bound === null)
    return bound === null
      ? "the floor was not measured on most of these rows, which takes a repeat of the reference run"
      : "";
  const [low, high] = evidence.bounds.map((end) => percent(end, test === "minAgreement" ? 1 : 2, bound));
  const level = chosenPercent(evidence.confidence);
  const [atLeast, atMost] = [`at least ${low} at ${level}`, `at most ${high} at ${level}`];
  const [atWorst, atBest] = test === "minAgreement" ? [atLeast, atMost] : [atMost, atLeast];
  if (evidence.outcome === "pass") return `shown: ${atWorst}`;
  if (evidence.outcome === "fail") return `shown to miss: ${atBest}`;
  // Only the end that lies across the bar is given: the two together would read as a second interval.
  const across = findOpenEnd(check)?.side === "low" ? `as low as ${low}` : `as high as ${high}`;
  const { shortfall, untested } = evidence;
  const gap = shortfall
    ? describeShortfall(shortfall)
    : untested.length > 0 && `it was not tested in ${list(untested, 3)}`;
  if (outcome === "fail") return `could be chance: the true rate could be ${across} at ${level}`;
  return `not shown: the true rate could be ${across} at ${level}${gap ? `, since ${gap}` : ""}`;
}

function describeLean(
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

type Words = Pick<CheckLine, "asks" | "value" | "counts" | "evidence">;

function describeCheck(check: Check, { criterion, scale }: CriterionResult): Words {
  const { value, bound, compared } = check;
  const words = chooseWords(scale);
  const disagreements = `${countDirections(scale, check, ", ")} of ${count(compared)}`;
  const plainly = (asks: string, value: string, of: string): Words => ({
    asks,
    value,
    counts: `of ${of}`,
    evidence: "",
  });
  const forClusters = check.clusters === null ? "" : `, allowing for ${plural(check.clusters, "cluster")}`;
  const shownAt = criterion.confidence ? `, shown at ${chosenPercent(criterion.confidence)}` : "";
  switch (check.test) {
    case "minAgreement": {
      const floor = bound === null ? "the floor" : `the floor, ${percent(bound, 1, value ?? undefined)}`;
      const least = criterion.minAgreement === "floor" || bound === null ? floor : chosenPercent(bound);
      const drawn =
        check.evidence && check.evidence.rows < compared ? `, on ${count(check.evidence.rows)} drawn rows` : "";
      const decimals =
        criterion.minAgreement === "floor" && value !== bound && percent(value) === percent(bound) ? 4 : 1;
      return {
        asks: `agreement${withinSteps(scale)} ≥ ${decimals > 1 ? `the floor, ${percent(bound, decimals)}` : least}${shownAt}`,
        value: percent(value, decimals, bound ?? undefined),
        counts: disagreements,
        evidence: describeEvidence(check) + drawn + (check.evidence ? forClusters : ""),
      };
    }
    case "maxFlipped":
    case "maxShift":
      return {
        asks: `${check.test === "maxFlipped" ? "flipped verdicts" : "shift in pass rate"} ≤ ${chosenPercent(bound ?? 0)}${shownAt}`,
        value: percent(value, 2, bound ?? undefined),
        counts: `${countDirections(scale, check, ", ")} of ${check.comparable > 0 ? count(check.comparable) : `${count(compared)} audited`}`,
        evidence: describeEvidence(check) + (check.evidence ? forClusters : ""),
      };
    case "maxMissed":
      return {
        asks: `failures that pass ≤ ${chosenPercent(bound ?? 0)}${shownAt}`,
        value: percent(value, 1, bound ?? undefined),
        counts: `${count(check.lenient ?? 0)} of ${check.failures === null ? `${count(compared)} audited` : plural(check.failures, "failure")}`,
        evidence:
          value === null ? "the reference fails no row" : describeEvidence(check) + (check.evidence ? forClusters : ""),
      };
    case "notLenientAt":
      return {
        asks: `not ${words.lenient} at p < ${bound}`,
        value: value === null ? UNDEFINED : pStatement({ pValue: value }, bound ?? undefined),
        counts: disagreements,
        evidence: describeLean(check, words),
      };
    case "maxLenient":
      return plainly(
        `${words.lenient} ≤ ${bound}`,
        value === null ? UNDEFINED : count(value),
        `${count(compared)} compared`,
      );
    case "minCoverage": {
      const counts = `${count(check.handled)} of ${count(check.rows)} rows`;
      return {
        asks: `coverage ≥ ${chosenPercent(bound ?? 0)}`,
        value: percent(value, 1, bound ?? undefined),
        counts,
        evidence: "",
      };
    }
    case "minCompared":
      return plainly(`compared ≥ ${count(bound ?? 0)}`, count(compared), `${count(check.rows)} rows`);
  }
}

function safeguardLine({ name, lost, rows, bound, outcome }: Safeguard): CheckLine {
  if (name === "nonePass") {
    const counts = `both graders fail all ${plural(rows, "row")}`;
    const evidence = "agreeing on that shows nothing, so check how the verdicts are read";
    return { number: null, slice: ALL_ROWS, asks: "answers that pass", value: "none", counts, evidence, outcome };
  }
  const what = {
    ungraded: "ungraded",
    onlyReference: "only in the reference",
    onlyCandidate: "only in the candidate",
    auditsUngraded: "audits with no verdict",
    closedToAudit: "rows handled with audits off",
  }[name];
  const [asks, counts] = [`${what} ≤ ${chosenPercent(bound)}`, `${count(lost)} of ${count(rows)} rows`];
  const evidence = outcome === "pass" ? "" : "the run may be broken";
  return { number: null, slice: ALL_ROWS, asks, value: percent(lost / rows, 1, bound), counts, evidence, outcome };
}

/** Stands for checks that could not be made at all. */
function toEmptyLine(number: number | null, slice: string, asks: string, evidence: string): CheckLine {
  return { number, slice, asks, value: UNDEFINED, counts: "", evidence, outcome: "inconclusive" };
}

export function checkLines({ criteria, safeguards }: Omit<Judgement, "outcome">): CheckLine[] {
  const lines = criteria.flatMap((result, index): CheckLine[] => {
    const number = index + 1;
    const own = result.checks.map((check): CheckLine => {
      const words = describeCheck(check, result);
      const isEmpty = check.compared === 0 && (check.outcome === "skipped" || check.outcome === "inconclusive");
      const evidence = isEmpty ? "nothing was compared" : words.evidence;
      return { number, slice: check.slice ?? ALL_ROWS, ...words, evidence, outcome: check.outcome };
    });
    const isUnexplained = result.outcome === "inconclusive" && !own.some(({ outcome }) => outcome === "inconclusive");
    const none = toEmptyLine(number, `each ${result.criterion.each}`, "a slice to judge", "nothing was compared");
    return isUnexplained ? [...own, none] : own;
  });
  return [...lines, ...safeguards.map(safeguardLine)];
}

/** A first version that cannot be applied has no checks, and must not read as a clean list of none. */
export function listOriginalLines(original: OriginalJudgement): CheckLine[] {
  if (original.fault === null) return checkLines(original);
  return [toEmptyLine(null, ALL_ROWS, "runs that it can be applied to", original.fault)];
}

export function lineInWords({ slice, asks, value, counts, evidence, outcome }: CheckLine): string {
  const where = slice === ALL_ROWS ? "over all rows" : `in ${slice}`;
  if (value === UNDEFINED) return `${where}, the bar asks for ${asks}, and ${evidence}`;
  return `${where}, the bar asks for ${asks} and the run gives ${value} (${counts}${outcome === "inconclusive" && evidence ? `; ${evidence}` : ""})`;
}

/** Why a review did not pass. */
export function reasonsFor(judgement: Judgement): string {
  const lines = checkLines(judgement).filter(({ outcome }) => outcome === judgement.outcome);
  return judgement.outcome === "pass" ? "" : `: ${list(lines.map(lineInWords), 2)}`;
}

const MOST_LINES = 60;
const WORST_FIRST: readonly Check["outcome"][] = ["fail", "inconclusive", "pass", "skipped"];

export function criteriaBlocks(judgement: Omit<Judgement, "outcome">): Maybe<Block>[] {
  const all = checkLines(judgement);
  const judged = all.filter(({ number, outcome }) => number !== null || outcome !== "pass");
  const worstFirst = WORST_FIRST.flatMap((wanted) => judged.filter(({ outcome }) => outcome === wanted));
  const shown = worstFirst.filter(({ outcome }, index) => index < MOST_LINES || !["pass", "skipped"].includes(outcome));
  const outcomeOf = ({ outcome }: CheckLine): TableCell => ({ text: outcome, tone: TONE_OF[outcome] });
  const safe = all.filter((line) => !judged.includes(line));
  return [
    table("Criteria", shown, [
      ["Outcome", outcomeOf],
      ["Slice", ({ number, slice }) => (number === null ? slice : `${number}. ${slice}`), "name"],
      ["Value", ({ value }) => value],
      ["The bar asks", ({ asks }) => asks, "name"],
      ["Counts", ({ counts }) => counts, "name"],
      ["What the evidence shows", ({ evidence }) => evidence, "prose"],
    ]),
    note(
      judgement.criteria.some(({ checks }) => checks.some(({ evidence }) => evidence)) &&
        "The evidence is one-sided, so it differs a little from the two-sided intervals elsewhere.",
      safe.length > 0 &&
        `Lost rows are within the limits: ${list(safe.map(({ asks, value }) => `${value} ${asks.replace(/ ≤ (.*)/, " (at most $1)")}`))}.`,
      shown.length < judged.length &&
        `${count(judged.length - shown.length)} more checks passed or were skipped; the JSON has all.`,
    ),
  ];
}
