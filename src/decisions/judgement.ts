import { MOST_LOST } from "../grading/cautions.js";
import type { Cutoff } from "../grading/cutoff.js";
import { ledgerAt } from "../grading/ledger.js";
import { numericCutoffs, tallyFor } from "../grading/levels.js";
import type { BySlice } from "../grading/settings.js";
import { type Cell, countRows, isJoined, isLogAlone, type Tally } from "../grading/tally.js";
import { type Bar, combined, type Outcome } from "./bar.js";
import { type CriterionResult, judgeCriterion } from "./criteria.js";

/** A limit on lost rows. Past it the run may be broken, and the review is inconclusive. */
export interface Safeguard {
  readonly name: "ungraded" | "onlyReference" | "onlyCandidate";
  readonly lost: number;
  readonly rows: number;
  readonly bound: number;
  readonly outcome: Outcome;
}

export interface Judgement {
  readonly outcome: Outcome;
  /** In the bar's order. */
  readonly criteria: readonly CriterionResult[];
  readonly safeguards: readonly Safeguard[];
}

function safeguardsOf(tally: Tally, { maxUngraded = MOST_LOST, maxUnjoined = MOST_LOST }: Bar): Safeguard[] {
  type Counts = (cell: Cell) => boolean;
  function safeguard(name: Safeguard["name"], bound: number, isLost: Counts, isCounted: Counts): Safeguard {
    const [lost, rows] = [countRows(tally, isLost), countRows(tally, (cell) => isLost(cell) || isCounted(cell))];
    return { name, lost, rows, bound, outcome: lost / rows > bound ? "inconclusive" : "pass" };
  }
  if (isLogAlone(tally))
    return [
      safeguard(
        "ungraded",
        maxUngraded,
        ({ final }) => final === null,
        () => true,
      ),
    ];
  return (["ungraded", "onlyReference", "onlyCandidate"] as const).map((name) =>
    safeguard(name, name === "ungraded" ? maxUngraded : maxUnjoined, ({ step }) => step === name, isJoined),
  );
}

export function judgementOf(whole: Tally, bar: Bar, cutoff: BySlice<Cutoff> | undefined): Judgement {
  const tally = tallyFor(whole, numericCutoffs(cutoff));
  const { ledger } = ledgerAt(tally, { groups: bar.groups, cutoff });
  const isAlone = isLogAlone(tally);
  const criteria = bar.criteria.map((criterion) => judgeCriterion(criterion, ledger, isAlone));
  const safeguards = safeguardsOf(tally, bar);
  return { outcome: combined([...criteria, ...safeguards].map(({ outcome }) => outcome)), criteria, safeguards };
}
