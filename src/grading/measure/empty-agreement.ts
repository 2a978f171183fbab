import { type Message, option, say } from "../../base/message.js";
import { isPassFail, type Label } from "../../base/scale.js";
import { byText, list, plural, quote } from "../../base/words.js";
import { cohenKappa, weightedKappa } from "../../stats/kappa.js";
import {
  type Cell,
  categoriesWhere,
  countRows,
  isCheckable,
  scaleOf,
  type Tally,
  trustedVerdict,
} from "../pair/tally.js";
import type { PairedTotals } from "./paired-totals.js";

/** The verdict that both judges gave to every checkable row, if there is one. Agreeing on it takes no skill. */
export function findOnlyVerdict(tally: Tally): { verdict: Label; rows: number } | null {
  const first = tally.find(isCheckable);
  const verdict = first && trustedVerdict(first);
  const differs = (cell: Cell): boolean => trustedVerdict(cell) !== verdict || (cell.first ?? cell.final) !== verdict;
  // A log's audits are a sample, so its other rows may still show that the graders tell answers apart.
  const showsOther = (cell: Cell): boolean =>
    (isCheckable(cell) && differs(cell)) || (cell.step === "unpaired" && (cell.final ?? verdict) !== verdict);
  return verdict && !tally.some(showsOther) ? { verdict, rows: countRows(tally, isCheckable) } : null;
}

/** The verdict that makes a proof empty: one that both judges always give, or a fail where the trusted judge passes nothing. */
export function findEmptyVerdict(tally: Tally): Label | null {
  const comparable = tally.filter(({ step }) => step === "comparable");
  const passesNothing = comparable.length > 0 && comparable.every(({ reference }) => reference === "fail");
  return passesNothing && isPassFail(scaleOf(tally)) ? "fail" : (findOnlyVerdict(tally)?.verdict ?? null);
}

/** A bar's criterion may rest on one such category, though the run as a whole has both verdicts. */
function warnOfCategories(tally: Tally): string[] {
  const passing = categoriesWhere(tally, (cell) => [cell.first, cell.final, trustedVerdict(cell)].includes("pass"));
  const failing = [...categoriesWhere(tally, isCheckable)].filter((category) => !passing.has(category));
  if (failing.length === 0) return [];
  return [
    `No row passes in either run in ${list(failing.sort(byText).map(quote), 5)}, so the agreement there does not show that the cheap judge would ever pass an answer.`,
  ];
}

function warnOfChance(pairs: PairedTotals): string[] {
  // A grader that is always one step off has a negative plain kappa, and may still follow the trusted judge closely.
  const kappa = (pairs.scale.ordered ? weightedKappa : cohenKappa)(pairs.confusion.counts);
  // A cheap judge that fails everything has a kappa of exactly 0.
  const failsAll = isPassFail(pairs.scale) && pairs.strict > 0 && pairs.total((verdict) => verdict === "pass") === 0;
  if (kappa === null || !(kappa < 0 || failsAll)) return [];
  return [
    `The judges agree no more often than chance would give (kappa is ${Number(kappa.toPrecision(2))}). Check that a verdict ` +
      "means the same in both runs. If it does, the agreement comes from one verdict being common, not from grading alike.",
  ];
}

export function warnOfEmptyAgreement(tally: Tally, compared: PairedTotals): Message[] {
  const only = findOnlyVerdict(tally);
  const hasPasses = isPassFail(scaleOf(tally));
  if (only && !hasPasses)
    return [
      `Both judges give ${quote(only.verdict)} to all ${plural(only.rows, "row")} that can be compared, so their agreement does not show that the cheap judge tells answers apart.`,
    ];
  if (only) {
    const [does, other] = only.verdict === "pass" ? ["pass", "fail"] : ["fail", "pass"];
    return [
      say`Both judges ${does} all ${plural(only.rows, "row")} that can be compared, so their agreement does not show that
        the cheap judge would ever ${other} an answer. Check how the verdicts are read (${option("passAt")}, ${option("pass")}), or add answers that should ${other}.`,
    ];
  }
  return [...(hasPasses ? warnOfCategories(tally) : []), ...warnOfChance(compared)];
}
