import { auditsOf } from "../grading/audits.js";
import { MOST_LOST } from "../grading/cautions.js";
import type { Cutoff } from "../grading/cutoff.js";
import { ledgerAt } from "../grading/ledger.js";
import { numericCutoffs, tallyFor } from "../grading/levels.js";
import type { BySlice } from "../grading/settings.js";
import { countRows, isJoined, isLogAlone, type Tally } from "../grading/tally.js";
import { type Bar, combined, type Outcome } from "./bar.js";
import { type CriterionResult, judgeCriterion } from "./criteria.js";

/** A limit on lost rows. Past it the run may be broken, and the review is inconclusive. */
export interface Safeguard {
  readonly name: "ungraded" | "onlyReference" | "onlyCandidate" | "auditsUngraded" | "closedToAudit";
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
  function safeguard(name: Safeguard["name"], bound: number, lost: number, rows: number): Safeguard {
    return { name, lost, rows, bound, outcome: lost / rows > bound ? "inconclusive" : "pass" };
  }
  if (isLogAlone(tally)) {
    const { kept, drawn, failed, closed } = auditsOf(tally);
    const [ungraded, rows] = [countRows(tally, ({ final }) => final === null), countRows(tally, () => true)];
    return [
      safeguard("ungraded", maxUngraded, ungraded, rows),
      ...(failed > 0 ? [safeguard("auditsUngraded", maxUngraded, failed, drawn)] : []),
      ...(closed > 0 ? [safeguard("closedToAudit", maxUnjoined, closed, kept)] : []),
    ];
  }
  return (["ungraded", "onlyReference", "onlyCandidate"] as const).map((name) =>
    safeguard(
      name,
      name === "ungraded" ? maxUngraded : maxUnjoined,
      countRows(tally, ({ step }) => step === name),
      countRows(tally, (cell) => cell.step === name || isJoined(cell)),
    ),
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
