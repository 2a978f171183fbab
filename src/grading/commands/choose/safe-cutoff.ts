import { clears } from "../../../base/cutoff.js";
import { getOrInsert } from "../../../base/group-by.js";
import { isPassFail } from "../../../base/scale.js";
import { binomialCdf } from "../../../stats/binomial.js";
import { errorBudget, MOST_ROWS, smallestWhere } from "../../../stats/rows-needed.js";
import { recordedCutoffs } from "../../measure/curve.js";
import { reachesAt, type Shortfall } from "../../measure/fair-sample.js";
import { type Cell, findDisagreement, scaleOf, type Tally } from "../../pair/tally.js";
import { countUnder, type FlipCounts, type Limits } from "../../proof/flip-limits.js";
import { BASE_OF, type Limit, listLimits } from "../../proof/limit.js";
import { ProofRows } from "../../proof/proof-rows.js";

/** What a cutoff flips among all rows that are evidence, and among those that a draw from their clusters took. */
type FlipsAtCutoff = Record<"all" | "drawn", { -readonly [Key in keyof FlipCounts]: FlipCounts[Key] }>;

function addFlip({ all, drawn }: FlipsAtCutoff, cell: Cell): void {
  const direction = findDisagreement(cell);
  if (direction === null) return;
  for (const counter of cell.independent ? [all, drawn] : [all]) {
    counter.differing += cell.rows;
    if (direction !== "differs") counter[direction] = (counter[direction] ?? 0) + cell.rows;
  }
}

/** The test of `choose`: exact binomial budgets, spent as the cutoff loosens. */
export class CutoffWalk {
  readonly rows: ProofRows;
  /** Before any row is handled. */
  private readonly start: FlipsAtCutoff;
  /** A log gives no first verdict for a row at this probability, so no cutoff can reach it. */
  private readonly blockedAt: number | null;

  constructor(
    tally: Tally,
    private readonly delta: number,
  ) {
    this.rows = new ProofRows(tally);
    const scale = scaleOf(tally);
    const countWhere = (counts: (cell: Cell) => boolean): FlipCounts => ({
      comparable: this.rows.count(counts),
      failures: isPassFail(scale) ? this.rows.count((cell) => counts(cell) && cell.reference === "fail") : null,
      differing: 0,
      lenient: scale.ordered ? 0 : null,
      strict: scale.ordered ? 0 : null,
    });
    this.start = { all: countWhere(() => true), drawn: countWhere(({ independent }) => independent) };
    const isBlocked = tally.some(({ first, final }) => first === null && final !== null);
    this.blockedAt = isBlocked ? recordedCutoffs(tally).blockedAt : null;
  }

  /** Each drawn row is one of this many; null where there was no draw. */
  get largestCluster(): number | null {
    const { all, drawn } = this.start;
    return drawn.comparable < all.comparable ? (this.rows.asked[0]?.largestCluster ?? 1) : null;
  }

  countAt(cutoff: number | null): FlipsAtCutoff {
    const counts = { all: { ...this.start.all }, drawn: { ...this.start.drawn } };
    for (const cell of this.rows.tested) {
      if (!clears(cell.probability, cutoff ?? "never")) break;
      addFlip(counts, cell);
    }
    return counts;
  }

  /**
   * The loosest cutoff that is shown to keep the limits, or null. Flips only grow as the cutoff falls. So to return a
   * cutoff that truly breaks a limit, the walk must pass the first such one, whose count is binomial with a rate over the
   * limit: that has a chance of at most `delta`, for all limits together. A draw from clusters can be lucky, so all rows
   * must pass too, which only lowers the risk.
   */
  findSafeCutoff(limits: Limits): number | null {
    const tests = listLimits(limits).flatMap((limit) => [this.budgetFor(limit, "drawn"), this.budgetFor(limit, "all")]);
    const { tested } = this.rows;
    const counts = this.countAt(null);
    let safe: number | null = null;
    for (const [index, cell] of tested.entries()) {
      const cutoff = cell.probability as number;
      if (this.blockedAt !== null && cutoff <= this.blockedAt) break;
      addFlip(counts, cell);
      if (tested[index + 1]?.probability === cutoff) continue;
      if (!tests.every((isKept) => isKept(counts, cutoff))) break;
      safe = cutoff;
    }
    return safe;
  }

  /** The rows for which the test allows fewer errors at a cutoff, since too few of them can be compared. */
  findShortfall(cutoff: number, limits: Limits): Shortfall | null {
    const discounts = listLimits(limits).map(({ test }) => this.rows.sample.discount(BASE_OF[test], reachesAt(cutoff)));
    return discounts.sort((a, b) => a.factor - b.factor)[0]?.shortfall ?? null;
  }

  /**
   * The further rows that would show a cutoff to be safe, if they were like these: 0 where these do, and null where none
   * would. `asIfFair` overlooks the gaps in the sample.
   */
  countRowsToProve(cutoff: number, limits: Limits, { asIfFair = false } = {}): number | null {
    const { all, drawn } = this.countAt(cutoff);
    const perDrawn = this.largestCluster ?? 1;
    const tests = listLimits(limits).map((limit) => {
      const factor = asIfFair ? 1 : this.rows.sample.discount(BASE_OF[limit.test], reachesAt(cutoff)).factor;
      return { allowed: factor * limit.bound, seen: countUnder(limit, all), ofDraw: countUnder(limit, drawn) };
    });
    if (tests.some(({ allowed, seen }) => seen.errors / seen.rows > allowed)) return null;
    const wouldShow = (moreDrawn: number): boolean =>
      tests.every(({ allowed, seen, ofDraw }) => {
        const isShown = ({ errors, rows }: typeof seen, growth: number): boolean =>
          binomialCdf(errors + growth * seen.errors, rows + growth * seen.rows, allowed) <= this.delta;
        const growth = moreDrawn / all.comparable;
        return isShown(ofDraw, growth) && isShown(seen, growth * perDrawn);
      });
    const moreDrawn = smallestWhere(wouldShow, 0, MOST_ROWS);
    return moreDrawn && moreDrawn * perDrawn;
  }

  /** Tells whether the counts at a cutoff are within a limit's budget. */
  private budgetFor(limit: Limit, among: keyof FlipsAtCutoff): (counts: FlipsAtCutoff, cutoff: number) => boolean {
    const factorAt = this.rows.sample.traceFactor(BASE_OF[limit.test]);
    const budgets = new Map<number, number>();
    return (counts, cutoff) => {
      const [{ errors, rows }, factor] = [countUnder(limit, counts[among]), factorAt(cutoff)];
      return errors <= getOrInsert(budgets, factor, () => errorBudget(rows, factor * limit.bound, this.delta));
    };
  }
}
