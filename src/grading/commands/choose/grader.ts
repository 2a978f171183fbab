import type { Cutoff } from "../../../base/cutoff.js";
import { thinned } from "../../../base/cutoff-grid.js";
import { InputError } from "../../../base/input-error.js";
import { type OrNull, pick } from "../../../base/objects.js";
import type { BySlice } from "../../../base/options.js";
import type { Label } from "../../../base/scale.js";
import { count } from "../../../base/words.js";
import { recordedCutoffs, usableCutoffs, walkCutoffs } from "../../measure/curve.js";
import { findEmptyVerdict } from "../../measure/empty-agreement.js";
import type { Shortfall } from "../../measure/fair-sample.js";
import { type Cost, type Figures, measureCost, measureCounts } from "../../measure/figures.js";
import { type GridTally, shrinkFor } from "../../measure/grid-tally.js";
import { type Ledger, ledgerAt } from "../../measure/ledger.js";
import { shortenCutoff } from "../../measure/short-cutoff.js";
import type { Prices } from "../../measure/slices.js";
import { countFunnel } from "../../pair/funnel.js";
import type { Pairing } from "../../pair/pairing.js";
import type { Tally } from "../../pair/tally.js";
import { type FlipCounts, findBrokenLimit, type Limits } from "../../proof/flip-limits.js";
import { CutoffWalk } from "./safe-cutoff.js";

/** A cheap judge's run, paired with the trusted judge's. */
export interface Candidate {
  readonly name: string;
  readonly pairing: Pairing;
  readonly prices: Prices | undefined;
}

const POINT_FIGURES = ["handled", "coverage", "differing", "lenient", "strict", "flipped", "shift", "missed"] as const;

/** One cheap judge at one cutoff, over all of its rows. */
export interface ChoicePoint extends Pick<Figures, (typeof POINT_FIGURES)[number] | "cost"> {
  readonly cutoff: number;
  /** The shortest number that handles the same rows, which is the one to set. */
  readonly shortCutoff: number;
  readonly saving: number | null;
}

/** A category that, on these rows, is over a limit that all rows together keep. */
export interface WorseCategory extends FlipCounts, Pick<Figures, "flipped"> {
  readonly category: string;
}

/** Why a grader cannot be chosen. */
export interface Obstacle {
  readonly reason: "costsMore" | "errsTooOften" | "tooFewRows" | "unfairSample" | "oneVerdict";
  /** For `unfairSample`: the rows of which too few can be compared. */
  readonly shortfall: Shortfall | null;
  /** For `oneVerdict`: what the trusted judge gave to every row. */
  readonly verdict: Label | null;
  /** The strictest cutoff that saves anything; with no prices, the strictest of all. Null where none saves. */
  readonly firstUseful: ChoicePoint | null;
  /** The further rows that would show that cutoff to be safe, at the rates seen. Null where none would. */
  readonly moreRows: number | null;
}

/** A grader at its loosest safe cutoff. With no such cutoff, its figures are null. */
export interface GraderChoice extends OrNull<ChoicePoint>, Pick<Figures, "rows" | "comparable" | "failures"> {
  readonly name: string;
  /** Categories with too few compared rows at the cutoff. They go to the trusted judge. */
  readonly untested: readonly string[];
  /** The comparable rows that are evidence or, where they share clusters, those of them that the draw took. */
  readonly tested: number;
  /** What the cutoff flips among those. */
  readonly testedFlips: FlipCounts;
  readonly isDrawn: boolean;
  /** Rows that are compared less often than the rest, for which the proof allowed fewer flips. */
  readonly shortfall: Shortfall | null;
  readonly worse: readonly WorseCategory[];
  readonly obstacle: Obstacle | null;
}

const CURVE_POINTS = 100;
const FINE_POINTS = 2000;

const NO_POINT = Object.fromEntries(
  ["cutoff", "shortCutoff", ...POINT_FIGURES, "saving", "cost"].map((key) => [key, null]),
) as OrNull<ChoicePoint>;

/** With no prices, any row that is handled may. */
function mayPay(cost: Cost | null): boolean {
  return cost === null || cost.twoStage < cost.allReference;
}

function requireRowsToTest({ name, pairing }: Candidate, { rows }: CutoffWalk): void {
  if (rows.asked.length > 0) return;
  const { joined, answerChanged, ungraded } = countFunnel(pairing.tally, null);
  throw new InputError(
    `No row of ${name} that has a probability can be compared with the trusted judge: of ${count(joined)} in both runs, ${count(answerChanged)} have a ` +
      `changed answer and ${count(ungraded)} are ungraded. Have both judges grade the very same answers.`,
  );
}

/** One candidate's safe cutoffs, one for each set of limits, and its figures at those and along its whole curve. */
export class Contender {
  /** Strictest cutoff first. */
  readonly curve: readonly ChoicePoint[];
  readonly tally: GridTally;
  private readonly walk: CutoffWalk;
  private readonly emptyVerdict: Label | null;
  private readonly safeCutoffs: ReadonlyMap<Limits, number | null>;

  constructor(
    readonly candidate: Candidate,
    allLimits: readonly Limits[],
    delta: number,
  ) {
    const { tally } = candidate.pairing;
    this.walk = new CutoffWalk(tally, delta);
    requireRowsToTest(candidate, this.walk);
    this.emptyVerdict = findEmptyVerdict(tally);
    const findSafe = (limits: Limits): number | null => (this.emptyVerdict ? null : this.walk.findSafeCutoff(limits));
    this.safeCutoffs = new Map(allLimits.map((limits) => [limits, findSafe(limits)]));
    const safe = [...this.safeCutoffs.values()].filter((cutoff) => cutoff !== null);
    const cutoffs = [...new Set([...usableCutoffs(tally, CURVE_POINTS), ...safe])].sort((a, b) => b - a);
    this.tally = shrinkFor(tally, [...cutoffs, ...cutoffs.map((cutoff) => shortenCutoff(tally, cutoff))]);
    this.curve = this.traceCurve(this.tally, cutoffs);
  }

  /** The options that apply a cutoff to the tested categories or, with null, to none. */
  optionsAt(cutoff: number | null): { cutoff: BySlice<Cutoff>; prices: Prices | undefined } {
    return { cutoff: cutoff === null ? "never" : this.walk.rows.settingAt(cutoff), prices: this.candidate.prices };
  }

  chooseUnder(limits: Limits | null): GraderChoice {
    const cutoff = (limits && this.safeCutoffs.get(limits)) ?? null;
    const { ledger } = ledgerAt(this.tally, this.optionsAt(cutoff));
    const point = this.curve.find((own) => own.cutoff === cutoff) ?? NO_POINT;
    const worse = ledger.categories.flatMap((account): WorseCategory[] => {
      const own = pick(measureCounts(account), "comparable", "failures", "differing", "lenient", "strict", "flipped");
      return limits && findBrokenLimit(own, limits) ? [{ category: account.name as string, ...own }] : [];
    });
    const { drawn } = this.walk.countAt(cutoff);
    return {
      name: this.candidate.name,
      ...point,
      untested: this.walk.rows.listUntested(cutoff ?? 0),
      ...pick(measureCounts(ledger.overall), "rows", "comparable", "failures"),
      tested: drawn.comparable,
      testedFlips: drawn,
      isDrawn: this.walk.largestCluster !== null,
      shortfall: limits && cutoff !== null ? this.walk.findShortfall(cutoff, limits) : null,
      worse: worse.sort((a, b) => (b.flipped ?? 0) - (a.flipped ?? 0)),
      obstacle: limits && this.findObstacle(point, limits),
    };
  }

  private findObstacle(point: OrNull<ChoicePoint>, limits: Limits): Obstacle | null {
    if (point.cutoff !== null && mayPay(point.cost)) return null;
    const blank = { shortfall: null, verdict: null, firstUseful: null, moreRows: null };
    if (this.emptyVerdict) return { reason: "oneVerdict", ...blank, verdict: this.emptyVerdict };

    const firstUseful = this.findFirstUseful(point.cutoff ?? Number.POSITIVE_INFINITY);
    const moreRows = firstUseful && this.walk.countRowsToProve(firstUseful.cutoff, limits);
    const shortfall = firstUseful ? this.findGapInTheWay(firstUseful, moreRows, limits) : this.findCostlyGap();
    if (shortfall) return { reason: "unfairSample", ...blank, shortfall, firstUseful };
    const found = { ...blank, firstUseful, moreRows: moreRows || null };
    if (point.cutoff !== null || firstUseful === null) return { reason: "costsMore", ...found };
    return { reason: moreRows === null && firstUseful.differing > 0 ? "errsTooOften" : "tooFewRows", ...found };
  }

  /** A gap in the sample stops a proof if these rows, or more like them, would give one without it. */
  private findGapInTheWay({ cutoff }: ChoicePoint, moreRows: number | null, limits: Limits): Shortfall | null {
    const shortfall = this.walk.findShortfall(cutoff, limits);
    const ifFair = shortfall && this.walk.countRowsToProve(cutoff, limits, { asIfFair: true });
    return ifFair === 0 || (ifFair !== null && moreRows === null) ? shortfall : null;
  }

  /** The largest category that is too thin to test, where the grader would pay for itself if all could be. */
  private findCostlyGap(): Shortfall | null {
    const [largest] = [...this.walk.rows.sample.thin.values()].sort((a, b) => b.rows - a.rows);
    const loosest = this.curve.at(-1)?.cutoff;
    if (!largest || loosest === undefined) return null;
    const { ledger } = ledgerAt(this.tally, { cutoff: loosest, prices: this.candidate.prices });
    return mayPay(measureCost(ledger.overall)) ? largest : null;
  }

  /** The curve is on a grid, so the recorded cutoffs that lead up to its first useful point are tried too. */
  private findFirstUseful(under: number): ChoicePoint | null {
    const isUseful = (point: ChoicePoint): boolean => point.cutoff < under && point.handled > 0 && mayPay(point.cost);
    const at = this.curve.findIndex(isUseful);
    const [onGrid, before] = [this.curve[at], this.curve[at - 1]?.cutoff ?? Number.POSITIVE_INFINITY];
    if (!onGrid) return null;
    const { tally } = this.candidate.pairing;
    const between = recordedCutoffs(tally).cutoffs.filter((cutoff) => cutoff > onGrid.cutoff && cutoff < before);
    const tried = thinned(between, FINE_POINTS).filter((cutoff) => cutoff > onGrid.cutoff);
    return (tried.length > 0 && this.traceCurve(tally, tried).find(isUseful)) || onGrid;
  }

  private traceCurve(tally: Tally, cutoffs: readonly number[]): ChoicePoint[] {
    const { pairing, prices } = this.candidate;
    function measure(cutoff: number, { overall }: Ledger): ChoicePoint {
      const shortCutoff = shortenCutoff(pairing.tally, cutoff);
      const [figures, cost] = [pick(measureCounts(overall), ...POINT_FIGURES), measureCost(overall)];
      return { cutoff, shortCutoff, ...figures, saving: cost?.saving ?? null, cost };
    }
    return walkCutoffs(tally, { prices }, cutoffs, measure, this.walk.rows.openings);
  }
}
