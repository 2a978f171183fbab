import { count, list, type Maybe, plural, shortenApart } from "../../base/words.js";
import type { KeyFigure } from "../../report/blocks.js";
import { chosenPercent, percent } from "../../report/numbers.js";
import { type Judgement, listChecks } from "../bar/judgement.js";
import type { Comparison } from "../measure/comparison.js";
import type { Figures } from "../measure/figures.js";
import { countUnder, type FlipCounts, findBrokenLimit, type Limits } from "../proof/flip-limits.js";
import { ALL_ROWS } from "./slices.js";

const MOST_NAMED = 3;
const LONGEST_NAME = 60;

/** What a command was asked to prove: a sweep's target, or the limits of a choice. */
export type Goal = { readonly target: number } | Limits;

/** Where a comparison's own rows miss a pass bar or a goal. */
export interface Breaches {
  /** "Under the target". */
  readonly words: string;
  /** Groups and categories. Null is all rows. */
  readonly slices: readonly (string | null)[];
  /** A goal is for all rows together, so a slice that misses it fails nothing. */
  readonly isFailure: boolean;
}

/** "1.4% of verdicts flip", by the limit that these rows are over. */
export function describeExcess(counts: FlipCounts, limits: Limits): string {
  const limit = findBrokenLimit(counts, limits);
  const { errors, rows } = limit ? countUnder(limit, counts) : { errors: counts.differing, rows: counts.comparable };
  const towards = limit?.direction ? ` to a ${limit.direction === "lenient" ? "pass" : "fail"}` : "";
  const flips =
    limit?.test === "maxMissed" ? `${plural(rows, "failure")} pass` : `${plural(rows, "verdict")} flip${towards}`;
  return `${count(errors)} of ${flips}, or ${percent(errors / rows, 1, limit?.bound)}`;
}

/** How some rows miss a goal, where they do. */
export function describeMiss(figures: Figures, goal: Goal): Maybe<string> {
  if ("target" in goal)
    return (
      (figures.agreement ?? 1) < goal.target &&
      `it matches the trusted judge on ${percent(figures.agreement, 1, goal.target)} of ${plural(figures.compared, "answer")}, and the target is ${chosenPercent(goal.target)}`
    );
  const broken = findBrokenLimit(figures, goal);
  return broken && `${describeExcess(figures, goal)}, and the limit is ${chosenPercent(broken.bound)}`;
}

export function findMisses({ overall, groups, categories }: Comparison, goal: Goal): Breaches {
  const isTarget = "target" in goal;
  const rateErrors = ({ agreement, flipped }: Figures): number => (isTarget ? 1 - (agreement ?? 1) : (flipped ?? 0));
  const missing = [...groups, ...(categories.length > 1 ? categories : [])]
    .filter((slice) => describeMiss(slice, goal))
    .sort((a, b) => rateErrors(b) - rateErrors(a))
    .map((slice) => ("group" in slice ? slice.group : slice.category));
  const isFailure = Boolean(describeMiss(overall, goal));
  return {
    words: isTarget ? "Under the target" : "Over the limit",
    slices: isFailure ? [null, ...missing] : missing,
    isFailure,
  };
}

export function findFailures(judgement: Judgement): Breaches {
  const failed = listChecks(judgement, "fail");
  return { words: "Fails the pass bar", slices: [...new Set(failed.map(({ slice }) => slice))], isFailure: true };
}

/** The other key figures are for all rows, and can look fine while a slice fails. */
export function breachFigure({ words, slices, isFailure }: Breaches): Maybe<KeyFigure> {
  const named = slices.filter((slice) => slice !== null);
  const names = list(shortenApart(named, LONGEST_NAME), MOST_NAMED);
  if (slices.includes(null)) return { label: words, value: ALL_ROWS, detail: names && `also ${names}`, tone: "bad" };
  return (
    named.length > 0 && {
      label: words,
      value: plural(named.length, "slice"),
      detail: isFailure ? names : `${names}; all rows together keep it`,
      tone: isFailure ? "bad" : "unsure",
    }
  );
}
