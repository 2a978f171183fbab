import type { Cutoff } from "../../base/cutoff.js";
import type { BySlice } from "../../base/options.js";
import type { Outcome } from "../../base/result.js";
import { isPassFail } from "../../base/scale.js";
import { countAudits } from "../measure/audits.js";
import { MOST_LOST } from "../measure/cautions.js";
import { findOnlyVerdict } from "../measure/empty-agreement.js";
import { shrinkFor } from "../measure/grid-tally.js";
import { ledgerAt } from "../measure/ledger.js";
import { cellsBySlice, numericCutoffs } from "../measure/slices.js";
import { countRows, isJoined, isLogAlone, scaleOf, type Tally } from "../pair/tally.js";
import { combined } from "./bar.js";
import type { Bar } from "./bar-schema.js";
import { type Check, type CriterionResult, judgeCriterion } from "./criteria.js";

/** A limit on rows that are lost, or that show nothing. Past it the run may be broken, and the review is inconclusive. */
export interface Safeguard {
  readonly name: "ungraded" | "onlyReference" | "onlyCandidate" | "auditsUngraded" | "closedToAudit" | "nonePass";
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

export function listChecks({ criteria }: Judgement, outcome: Check["outcome"]): Check[] {
  return criteria.flatMap(({ checks }) => checks).filter((check) => check.outcome === outcome);
}

function checkSafeguards(tally: Tally, { maxUngraded = MOST_LOST, maxUnjoined = MOST_LOST }: Bar): Safeguard[] {
  function safeguard(name: Safeguard["name"], bound: number, lost: number, rows: number): Safeguard {
    return { name, lost, rows, bound, outcome: lost / rows > bound ? "inconclusive" : "pass" };
  }
  if (isLogAlone(tally)) {
    const { handled, drawn, failed, closed } = countAudits(tally);
    const [ungraded, rows] = [countRows(tally, ({ final }) => final === null), countRows(tally)];
    return [
      safeguard("ungraded", maxUngraded, ungraded, rows),
      ...(failed > 0 ? [safeguard("auditsUngraded", maxUngraded, failed, drawn)] : []),
      ...(closed > 0 ? [safeguard("closedToAudit", maxUnjoined, closed, handled)] : []),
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

/** Two runs in which nothing passes agree fully, and are far more often misread than right. */
function guardAgainstNoPass(tally: Tally): Safeguard[] {
  const only = findOnlyVerdict(tally);
  if (only?.verdict !== "fail" || !isPassFail(scaleOf(tally))) return [];
  return [{ name: "nonePass", lost: only.rows, rows: only.rows, bound: 1, outcome: "inconclusive" }];
}

export function judgeRun(
  whole: Tally,
  bar: Bar,
  cutoff: BySlice<Cutoff> | undefined,
  { estimatesRows = true }: { estimatesRows?: boolean } = {},
): Judgement {
  const tally = shrinkFor(whole, numericCutoffs(cutoff));
  const { ledger, cutoffs } = ledgerAt(tally, { groups: bar.groups, cutoff });
  const cells = cellsBySlice(whole, ledger.slices);
  const run = { ledger, cutoffs, cells, isLogAlone: isLogAlone(tally), estimatesRows };
  const criteria = bar.criteria.map((criterion) => judgeCriterion(criterion, run));
  const safeguards = [...checkSafeguards(tally, bar), ...guardAgainstNoPass(tally)];
  return { outcome: combined([...criteria, ...safeguards].map(({ outcome }) => outcome)), criteria, safeguards };
}

/** The further rows, of the same mix, that would settle an inconclusive review. Null where rows alone would not. */
export function countRowsToSettle(judgement: Judgement, rows: number): number | null {
  const open = listChecks(judgement, "inconclusive");
  const isBroken = judgement.safeguards.some(({ outcome }) => outcome !== "pass");
  if (judgement.outcome !== "inconclusive" || isBroken || open.length === 0) return null;
  if (open.some(({ moreRows }) => moreRows === null)) return null;
  return Math.ceil(open.reduce((most, check) => Math.max(most, ((check.moreRows ?? 0) * rows) / check.rows), 0));
}
