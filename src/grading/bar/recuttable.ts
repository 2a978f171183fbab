import { thinned } from "../../base/cutoff-grid.js";
import { toFlags } from "../../base/flags.js";
import { groupBy } from "../../base/group-by.js";
import { pick } from "../../base/objects.js";
import { count, present, shorten, shortenMiddle } from "../../base/words.js";
import { sum } from "../../stats/counts.js";
import { listProbabilities } from "../measure/curve.js";
import { snapToGrid } from "../measure/grid-tally.js";
import { shortenCutoff } from "../measure/short-cutoff.js";
import { type CompareOptions, numericCutoffs } from "../measure/slices.js";
import { type Disagreement, LISTED_PER_DIRECTION, ROW_TEXTS } from "../pair/disagreements.js";
import { type PackedTally, packTally } from "../pair/packed-tally.js";
import type { Pairing } from "../pair/pairing.js";
import type { Tally, WholeTally } from "../pair/tally.js";
import type { Bar } from "./bar-schema.js";
import { type BarRecord, type BarStanding, findStanding } from "./judged-run.js";

/** A comparison, small enough for a report to hold and re-cut. It is plain JSON. */
export interface Recuttable extends Pick<Pairing, "source" | "superseded" | "mismatchedLabels" | "ungradedReasons"> {
  readonly name: string;
  /** Its place among the result's comparisons or judges, from 0. */
  readonly position: number;
  readonly tally: PackedTally;
  /** The cutoffs that a slider stops at, ascending. */
  readonly stops: readonly number[];
  /** False where the tally was snapped to the stops, and is exact only at them. */
  readonly isExactEverywhere: boolean;
  readonly disagreements: readonly Disagreement[];
  readonly hasCutAnswers: boolean;
  /** With the cutoffs at which the report opens. */
  readonly options: CompareOptions;
  /** What a reader should know of those cutoffs. */
  readonly remark: string;
  readonly bar: { readonly content: Bar; readonly standing: BarStanding } | null;
  /** `recut compare` with all but the cutoffs. Null where an input was not a file. */
  readonly command: string | null;
}

export interface Recuttables {
  /** Without those that have too many categories or clusters to fit. */
  readonly recuttables: readonly Recuttable[];
  /** The name of the one that a report opens on. */
  readonly leadName: string;
}

/** A comparison with all of its rows. */
export interface RecutSource extends Pick<Recuttable, "name" | "options" | "remark"> {
  readonly pairing: Pairing;
  readonly bar?: BarRecord | undefined;
}

/** Where a page has no room for whole answers, each is cut to this many characters. */
export const LONGEST_ANSWER = 400;

/** Characters of JSON in a page, which keep it to about 1.5 MB and a redraw within a frame or two. */
const ROOM = { tally: 150_000, disagreements: 110_000 };
/** Many small clusters or categories fit no grid in that room. A larger page is then better than one with no sliders. */
const LAST_RESORT = 5_000_000;
/** The least share of the room that a comparison gets, however many there are. */
const LEAST_SHARE = 0.1;
const COARSE_STOPS = [0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.999, 1];
const HUNDREDTHS = Array.from({ length: 101 }, (_, step) => step / 100);
const FINE_STOPS = [...HUNDREDTHS, 0.999];

function packIfFits(cells: Tally, room: number): PackedTally | null {
  // A cell takes at least "[0,0,P,1],", and a cluster in it "1,".
  const leastRoom = sum(
    cells.map(({ probability, clusters }) => 9 + `${probability}`.length + (clusters?.length ?? 0)),
  );
  const packed = leastRoom < room ? packTally(cells) : null;
  return packed && JSON.stringify(packed).length <= room ? packed : null;
}

/** The tally itself if it fits, or else on the finest grid at which it does. `fixed` are cutoffs that must stay exact. */
function fitTally(
  tally: WholeTally,
  fixed: readonly number[],
  share: number,
): Pick<Recuttable, "tally" | "stops" | "isExactEverywhere"> | null {
  const recorded = listProbabilities(tally);
  const toShort = (cutoff: number): number => shortenCutoff(tally, cutoff);
  const toStops = (cutoffs: readonly number[]): number[] => [...new Set([...cutoffs, ...fixed])].sort((a, b) => a - b);
  const whole = recorded.length <= 1000 && packIfFits(tally, ROOM.tally * share);
  if (whole)
    return { tally: whole, stops: toStops([...recorded.map(toShort), ...HUNDREDTHS]), isExactEverywhere: true };

  // Each grid is part of the one before, so each snaps the last one's smaller tally.
  let snapped: Tally = tally;
  for (const grid of [[...thinned(recorded, 600).map(toShort), ...FINE_STOPS], FINE_STOPS, COARSE_STOPS]) {
    snapped = snapToGrid(snapped, toStops(grid));
    const packed = packIfFits(snapped, (grid === COARSE_STOPS ? LAST_RESORT : ROOM.tally) * share);
    if (packed) return { tally: packed, stops: toStops(grid), isExactEverywhere: false };
  }
  return null;
}

/** The mark travels with the text, into a download too. */
function cutAnswer(row: Disagreement): Disagreement {
  const cut = ROW_TEXTS.flatMap((key) => {
    const whole = row[key] ?? "";
    const marked = `${(key.endsWith("Explanation") ? shortenMiddle : shorten)(whole, LONGEST_ANSWER)} [cut from ${count(whole.length)} characters]`;
    return whole.length > LONGEST_ANSWER ? [[key, marked]] : [];
  });
  return cut.length > 0 ? { ...row, ...Object.fromEntries(cut) } : row;
}

/** The list is in order of importance, so each category keeps its first rows of each direction. */
function keepFirst(all: readonly Disagreement[], most: number): Disagreement[] {
  const alike = groupBy(all, ({ direction, category }) => `${direction} ${category}`);
  const kept = new Set([...alike.values()].flatMap((rows) => rows.slice(0, most)));
  return all.filter((row) => kept.has(row));
}

/** Where the rows do not fit, long answers are cut first, and then rows are left out. */
function fitRows(all: readonly Disagreement[], room: number): Pick<Recuttable, "disagreements" | "hasCutAnswers"> {
  const measure = (rows: readonly Disagreement[]): number => JSON.stringify(rows).length;
  let rows = keepFirst(all, LISTED_PER_DIRECTION);
  if (measure(rows) <= room) return { disagreements: rows, hasCutAnswers: false };
  const hasCutAnswers = rows.some((row) => cutAnswer(row) !== row);
  rows = rows.map(cutAnswer);
  for (let most = LISTED_PER_DIRECTION; most >= 1 && measure(rows) > room; most = Math.floor(most * 0.7))
    rows = keepFirst(rows, most);
  return { disagreements: rows.slice(0, Math.floor((rows.length * room) / measure(rows))), hasCutAnswers };
}

function pack(source: RecutSource, position: number, share: number): Recuttable | null {
  const { name, pairing, options, remark, bar } = source;
  const { cutoff, groups, prices, evals } = options;
  const fitted = fitTally(pairing.tally, [cutoff, bar?.content.cutoffs].flatMap(numericCutoffs), share);
  if (!fitted) return null;
  const { commandLine } = pairing;
  return {
    name,
    position,
    ...fitted,
    ...pick(pairing, "source", "superseded", "mismatchedLabels", "ungradedReasons"),
    ...fitRows(pairing.disagreements, ROOM.disagreements * share),
    options: { cutoff, groups, prices, evals },
    remark,
    bar: bar ? { content: bar.content, standing: findStanding(bar) } : null,
    command: commandLine && ["recut compare", commandLine, ...toFlags({ groups, prices, evals })].join(" "),
  };
}

/** Fits some comparisons into one report. The lead gets most of the room. */
export function packRecuttables(sources: readonly RecutSource[], leadName: string): Recuttables {
  const [leadShare, otherShare] = [sources.length > 1 ? 0.6 : 1, Math.max(LEAST_SHARE, 0.6 / (sources.length - 1))];
  const packed = sources.map((own, position) => pack(own, position, own.name === leadName ? leadShare : otherShare));
  return { recuttables: present(packed), leadName };
}
