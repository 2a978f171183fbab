import { groupBy } from "../../../base/group-by.js";
import type { Scale } from "../../../base/scale.js";
import type { Seed } from "../../../runtime/policy.js";
import { smallestWhere } from "../../../stats/rows-needed.js";
import { findDiscord, hasCheapVerdict, type JudgedRow } from "./judged-row.js";
import { levelOf, type Routing, tieBreakOf } from "./methods.js";

/** A drawn row, at about its place among the rows from the surest down. */
export interface PlacedCheck {
  readonly place: number;
  readonly probability: number;
  readonly agrees: boolean;
}

/** The rows in order of probability, thinned for a chart. */
export interface Order {
  readonly curve: readonly { readonly place: number; readonly probability: number }[];
  readonly checks: readonly PlacedCheck[];
  /** The rows with a cheap verdict, and those of them up to the stop. */
  readonly rows: number;
  readonly upToStop: number;
}

const CURVE_POINTS = 200;
const MOST_CHECKS = 250;

function takeEvenly<Member>(members: readonly Member[], most: number): Member[] {
  const step = Math.ceil(members.length / most);
  return members.filter((_member, at) => at % step === 0);
}

export function traceOrder(all: readonly JudgedRow[], seed: Seed, scale: Scale, { found, stop }: Routing): Order {
  const rows = all.filter(hasCheapVerdict);
  const levels = new Float64Array(rows.map(levelOf)).sort().reverse();
  const countWhile = (holds: (level: number) => boolean): number =>
    smallestWhere((at) => at >= levels.length || !holds(levels[at] as number), 0, levels.length) as number;
  // Rows that tie are in the order of a uniform hash, which so gives a row's place among them without a sort.
  function placeOf(row: JudgedRow): number {
    const own = levelOf(row);
    const [above, through] = [countWhile((level) => level > own), countWhile((level) => level >= own)];
    return Math.round(above + tieBreakOf(seed, row) * (through - above));
  }
  const drawn = groupBy(
    rows.filter(({ isDrawn }) => isDrawn),
    (row) => findDiscord(scale, row) === null,
  );
  const shown = new Set([...[...drawn.values()].flatMap((own) => takeEvenly(own, MOST_CHECKS)), ...found]);
  const step = Math.max(1, Math.ceil(levels.length / CURVE_POINTS));
  const places = [...Array.from({ length: Math.ceil(levels.length / step) }, (_, at) => at * step), levels.length];
  return {
    curve: places.map((place) => ({ place, probability: levels[Math.min(place, levels.length - 1)] ?? 0 })),
    checks: [...shown].map((row) => ({
      place: placeOf(row),
      probability: levelOf(row),
      agrees: findDiscord(scale, row) === null,
    })),
    rows: rows.length,
    upToStop: stop ? placeOf(stop) : rows.length,
  };
}
