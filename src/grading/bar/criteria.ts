import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { pick } from "../../base/objects.js";
import type { Outcome } from "../../base/result.js";
import type { Scale } from "../../base/scale.js";
import { clusteredMcNemar, countEffectiveClusters } from "../../stats/cluster-robust.js";
import { share } from "../../stats/counts.js";
import { exactMcNemar } from "../../stats/mcnemar.js";
import type { Account } from "../measure/account.js";
import { type Counts, measureCounts, READABLE_ROWS } from "../measure/figures.js";
import type { Ledger } from "../measure/ledger.js";
import type { PairedTotals } from "../measure/paired-totals.js";
import { type CutoffMap, routeUnder } from "../measure/route.js";
import type { Cell, Tally } from "../pair/tally.js";
import { boundTest } from "../proof/bounds.js";
import { BASE_OF, listLimits, requireFittingScale } from "../proof/limit.js";
import { combined, TESTS, type Test } from "./bar.js";
import type { Criterion } from "./bar-schema.js";
import { type Evidence, judgeValue, type Ruling, weighEvidence } from "./evidence.js";

const CHECK_COUNTS = [
  "rows",
  "handled",
  "compared",
  "comparable",
  "failures",
  "lenient",
  "strict",
  "differing",
] as const;

/** One test of one slice. */
export interface Check extends Pick<Counts, (typeof CHECK_COUNTS)[number]> {
  /** A category or a group; null for all rows. */
  readonly slice: string | null;
  readonly test: Test;
  /** `skipped`: one of `each`'s slices, in which nothing was compared. */
  readonly outcome: Outcome | "skipped";
  /** The share, p-value or count that was judged. */
  readonly value: number | null;
  /** What the bar asks for. Null for a floor that was not measured. */
  readonly bound: number | null;
  /** The clusters that the bounds and the p-value allow for; null where they take rows as independent. */
  readonly clusters: number | null;
  /** For an agreement, a flipped or missed share, or a shift's size. */
  readonly evidence: Evidence | null;
  /** Where only evidence is lacking: the further rows of this slice that would settle it, at the rates seen. */
  readonly moreRows: number | null;
  /** For `notLenientAt`: the slice is small, and its disagreements would pass even if all were lenient. */
  readonly tooSmallToFail: boolean;
}

export interface CriterionResult {
  readonly criterion: Criterion;
  /** The verdicts that it was judged on. */
  readonly scale: Scale;
  readonly outcome: Outcome;
  readonly checks: readonly Check[];
}

/** A run at its cutoffs, ready to be judged. */
export interface JudgedRun {
  readonly ledger: Ledger;
  readonly cutoffs: CutoffMap;
  readonly isLogAlone: boolean;
  /** Each slice's, with their probabilities as recorded, by which a proof finds gaps in its sample. */
  readonly cells: ReadonlyMap<string | null, Tally>;
  /** A search through many cutoffs has no use for `moreRows`, which is slow. */
  readonly estimatesRows: boolean;
}

/** A repeat that reaches under half of the compared rows is cut off or of another model, and is not this slice's floor. */
function measureFloor({ repeatFloor, compared }: Account): number | null {
  return 2 * repeatFloor.rows < compared.rows ? null : share(repeatFloor.agreed, repeatFloor.rows);
}

function judgeLeniency(counts: PairedTotals, bound: number): Ruling {
  const { lenient, strict, leanings } = counts;
  const { pValue } = clusteredMcNemar(counts, leanings.moments);
  const atWorst = exactMcNemar({ lenient: lenient + strict, strict: 0 }).pValue;
  const tooSmallToFail = counts.rows < READABLE_ROWS && atWorst >= bound;
  // So few clusters could all lean one way by chance. Rows that plainly lean must not pass for that reason alone.
  const areTooFew = 2 * 0.5 ** countEffectiveClusters(leanings.moments) >= bound;
  const isUntestable = areTooFew && exactMcNemar(counts).pValue < bound;
  const ifLenient = pValue < bound ? "fail" : isUntestable ? "inconclusive" : "pass";
  return { value: pValue, bound, outcome: lenient > strict ? ifLenient : "pass", tooSmallToFail };
}

function judge(test: Test, criterion: Criterion, counts: Counts, account: Account, run: JudgedRun): Ruling {
  const written = criterion[test] as number | "floor";
  if (test === "notLenientAt") return judgeLeniency(account.compared, written as number);
  const value = {
    minAgreement: counts.agreement,
    maxFlipped: counts.flipped,
    maxShift: counts.shift && Math.abs(counts.shift),
    maxMissed: counts.missed,
    maxLenient: counts.lenient,
    minCoverage: counts.coverage,
    minCompared: counts.compared,
  }[test];
  const side = test.startsWith("min") ? "least" : "most";
  const bound = written === "floor" ? measureFloor(account) : written;
  const asWritten = judgeValue(value, side, bound);
  if (!(test in BASE_OF)) return asWritten;

  const { clustering } = run.ledger;
  const isHandled = (cell: Cell): boolean => routeUnder(run.cutoffs, cell) === "handled";
  const setting = { cells: run.cells.get(account.name) ?? [], isHandled, usesDraw: clustering !== "named" };
  const bounded = value === null || clustering === "mixed" ? null : boundTest(listLimits({ [test]: bound }), setting);
  return weighEvidence(asWritten, side, bounded, criterion.confidence);
}

function runCheck(test: Test, criterion: Criterion, account: Account, run: JudgedRun): Check {
  const counts = measureCounts(account);
  const ruling = judge(test, criterion, counts, account, run);
  // An empty slice has no lenient errors either, so it never passes on that. A minimum for each slice still binds.
  const isMinimum = test === "minCoverage" || test === "minCompared";
  const isJudged =
    counts.compared > 0 || (counts.rows > 0 && (criterion.each ? isMinimum : test === "minCoverage" && run.isLogAlone));
  const isSkipped = criterion.each && account.checked.rows === 0;
  const growth = isJudged && run.estimatesRows ? ruling.findGrowth?.() : null;
  return {
    slice: account.name,
    test,
    outcome: isJudged ? ruling.outcome : isSkipped ? "skipped" : "inconclusive",
    value: isJudged || isMinimum ? ruling.value : null,
    bound: ruling.bound,
    ...pick(counts, ...CHECK_COUNTS, "clusters"),
    evidence: ruling.evidence ?? null,
    moreRows: growth ? Math.ceil((growth - 1) * counts.rows - 1e-9) : null,
    tooSmallToFail: isJudged && (ruling.tooSmallToFail ?? false),
  };
}

function accountsFor(criterion: Criterion, ledger: Ledger): readonly Account[] {
  if (criterion.each === "group") return ledger.groups;
  if (criterion.each === "category") return ledger.categories.length > 0 ? ledger.categories : [ledger.overall];
  return ledger.accounts.filter(({ name }) => name === (criterion.in ?? null));
}

export function judgeCriterion(criterion: Criterion, run: JudgedRun): CriterionResult {
  const { ledger } = run;
  requireFittingScale(ledger.scale, listLimits(criterion), (test) => `The bar's ${test}`);
  const tests = TESTS.filter((test) => criterion[test] !== undefined);
  const needsOrder = tests.find((test) => test === "notLenientAt" || test === "maxLenient");
  if (needsOrder && !ledger.scale.ordered)
    throw new InputError(
      say`The bar's ${needsOrder} has no meaning for ${option("labels")}, of which none is more lenient than another. Remove it, or use ${option("scale")}.`,
    );
  const checks = tests.flatMap((test) =>
    accountsFor(criterion, ledger).map((account) => runCheck(test, criterion, account, run)),
  );
  const outcomeOf = (test: Test): Outcome =>
    combined(checks.filter((check) => check.test === test).map(({ outcome }) => outcome));
  return { criterion, scale: ledger.scale, outcome: combined(tests.map(outcomeOf)), checks };
}
