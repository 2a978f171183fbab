import { byText } from "../../base/words.js";
import { clusteredBounds } from "../../stats/cluster-robust.js";
import { addBadCluster, type ClusterMoments, repeatMoments, sumMoments } from "../../stats/cluster-sums.js";
import type { Interval } from "../../stats/counts.js";
import type { Base, Shortfall } from "../measure/fair-sample.js";
import { isHandledAsRun } from "../measure/route.js";
import { type Cell, categoriesWhere, countRows, isCheckable, isLogAlone, type Tally } from "../pair/tally.js";
import { categoryOf } from "../read/row.js";
import { countLog } from "./audited-log.js";
import { BASE_OF, isError, type Limit } from "./limit.js";
import { ProofRows } from "./proof-rows.js";

/** A slice at cutoffs that were fixed beforehand. */
export interface FixedSetting {
  readonly cells: Tally;
  readonly isHandled: (cell: Cell) => boolean;
  /** A stored tally names no clusters, so its bounds rest on its draw, whose rows are independent. */
  readonly usesDraw: boolean;
}

/** Each bound is wrong with the chance `tail`. `growth` supposes so many times these rows, with the same rates. */
type BoundsAt = (tail: number, growth: number) => Interval | null;

/** One-sided bounds on a share, and the gaps in the sample that widened them. */
export interface BoundedShare {
  readonly rows: number;
  readonly boundsAt: BoundsAt;
  readonly shortfall: Shortfall | null;
  /** Categories that are handled and were not tested. The bounds allow for all of their rows being wrong. */
  readonly untested: readonly string[];
}

/** A sample may lack a rare and wholly bad kind of cluster, so the bound that can pass a bar allows for one more. */
export function boundErrors(moments: ClusterMoments): BoundsAt {
  const boundsOf = (own: ClusterMoments, tail: number): Interval | null =>
    clusteredBounds({ successes: own.total, trials: own.rows }, own, tail);
  return (tail, growth) => {
    const grown = repeatMoments(moments, growth);
    const [asSeen, atWorst] = [boundsOf(grown, tail), boundsOf(addBadCluster(grown), tail)];
    return asSeen && atWorst && [asSeen[0], Math.max(asSeen[1], atWorst[1])];
  };
}

function mapBounds(boundsAt: BoundsAt, change: (bounds: Interval) => Interval): BoundsAt {
  return (tail, growth) => {
    const bounds = boundsAt(tail, growth);
    return bounds && change(bounds);
  };
}

/** The failures are those recorded, less the strict errors and with the lenient ones. Each end takes two bounds. */
function boundMissedInLog(cells: Tally, audits: Tally, passing: BoundsAt, handled: number): BoundsAt {
  const asRun = countLog(cells);
  const [lenient, strict] = (["lenient", "strict"] as const).map((direction) =>
    boundErrors(sumMoments(audits, (cell) => isError(cell, direction))),
  ) as [BoundsAt, BoundsAt];
  const handledFails = countRows(cells, (cell) => cell.first === "fail" && isHandledAsRun(cell));
  return (tail, growth) => {
    const [passed, up, down] = [passing, lenient, strict].map((boundsAt) => boundsAt(tail / 2, growth));
    if (!passed || !up || !down) return null;
    const [fewest, most] = [passed[0] * handled, passed[1] * handled];
    const surelyFailed = asRun.failed - Math.min(handledFails, down[1] * asRun.handled);
    return [fewest / (asRun.failed + up[1] * asRun.handled), most / (surelyFailed + most)];
  };
}

/** In a category that the cheap judge grades, a row that it gave no probability cannot flip, and would dilute the rest. */
function withoutOutages({ cells, isHandled }: FixedSetting): Tally {
  const asked = categoriesWhere(cells, ({ probability }) => probability !== null);
  return cells.filter((cell) => cell.probability !== null || isHandled(cell) || !asked.has(categoryOf(cell)));
}

function boundInLog({ test, direction }: Limit, setting: FixedSetting): BoundedShare {
  const { isHandled, usesDraw } = setting;
  const cells = withoutOutages(setting);
  const audits = cells.filter((cell) => isCheckable(cell) && (cell.independent || !usesDraw));
  const errors = sumMoments(audits.filter(isHandled), (cell) => isError(cell, direction));
  const { rows, handled } = countLog(cells, isHandled);
  const ofHandled = boundErrors(errors);
  const byBase: Record<Base, () => BoundsAt> = {
    handled: () => ofHandled,
    all: () => mapBounds(ofHandled, ([low, high]) => [(low * handled) / rows, (high * handled) / rows]),
    failed: () => boundMissedInLog(cells, audits, ofHandled, handled),
  };
  return { rows: errors.rows, boundsAt: byBase[BASE_OF[test]](), shortfall: null, untested: [] };
}

function boundInRuns({ test, direction }: Limit, { cells, isHandled, usesDraw }: FixedSetting): BoundedShare {
  const base = BASE_OF[test];
  const proof = new ProofRows(cells, (cell) => cell.probability !== null || isHandled(cell));
  const isInBase = (cell: Cell): boolean =>
    base === "all" || (base === "handled" ? isHandled(cell) : cell.reference === "fail");
  const counts = (cell: Cell): boolean => isInBase(cell) && (cell.independent || !usesDraw);
  const errors = sumMoments(
    [...proof.asked, ...proof.direct].filter(counts),
    (cell) => isHandled(cell) && isError(cell, direction),
  );
  const { factor, shortfall } = proof.sample.discount(base, (own) => own.some(isHandled));
  const worth = (factor * proof.count(counts)) / errors.rows;

  const tested = categoriesWhere(proof.tested, isHandled);
  const unchecked = cells.filter((cell) => isHandled(cell) && !tested.has(categoryOf(cell)));
  const uncheckedShare = (proof.sample.rate * countRows(unchecked)) / proof.count(isInBase);
  return {
    rows: errors.rows,
    boundsAt: mapBounds(boundErrors(errors), ([low, high]) => [low, Math.min(1, high / worth + (uncheckedShare || 0))]),
    shortfall,
    untested: [...categoriesWhere(unchecked, () => true)].sort(byText),
  };
}

/** The size of a shift is at most the larger of its two directions, and at least the gap between their bounds. */
function boundShift(lenient: BoundsAt, strict: BoundsAt): BoundsAt {
  return (tail, growth) => {
    const [up, down] = [lenient(tail, growth), strict(tail, growth)];
    return up && down && [Math.max(0, up[0] - down[1], down[0] - up[1]), Math.max(up[1], down[1])];
  };
}

/** Bounds the share that one test of a bar names. `limits` are that test's own: two for a shift, and else one. */
export function boundTest(limits: readonly Limit[], setting: FixedSetting): BoundedShare | null {
  const bound = isLogAlone(setting.cells) ? boundInLog : boundInRuns;
  const [first, second] = limits.map((limit) => bound(limit, setting));
  if (!first) return null;
  if (second) return { ...first, boundsAt: boundShift(first.boundsAt, second.boundsAt) };
  if (limits[0]?.test !== "minAgreement") return first;
  return { ...first, boundsAt: mapBounds(first.boundsAt, ([low, high]) => [1 - high, 1 - low]) };
}
