import { thinned } from "../../base/cutoff-grid.js";
import { toFlags } from "../../base/flags.js";
import { entriesOf, REST } from "../../base/options.js";
import { count, shorten } from "../../base/words.js";
import type { Answer } from "../../report/answer.js";
import { section, type View } from "../../report/blocks.js";
import { sum } from "../../stats/counts.js";
import { condenseCutoffs } from "../bar/recut.js";
import { findRecuttables, type Recuttable } from "../bar/recuttable.js";
import { answerReview } from "../blocks/review-answer.js";
import { answerRival } from "../commands/choose/answer.js";
import type { ChooseResult } from "../commands/choose/choice.js";
import type { StudyResult } from "../commands/study/analyse.js";
import { chooseLead } from "../commands/study/answer.js";
import type { SweepResult } from "../commands/sweep/sweep.js";
import { selectReadable } from "../commands/sweep/view.js";
import { recordedCutoffs } from "../measure/curve.js";
import { snapToGrid } from "../measure/grid-tally.js";
import { cellsBySlice, numericCutoffs } from "../measure/levels.js";
import { type CompareOptions, findSlices, resolveCutoffs, type Slices } from "../measure/slices.js";
import { type Disagreement, LISTED_PER_DIRECTION } from "../pair/disagreements.js";
import type { Tally, WholeTally } from "../pair/tally.js";
import {
  type Control,
  LONGEST_ANSWER,
  type PackedTally,
  type PageData,
  type Panel,
  packTally,
  unpackTally,
} from "./panel.js";

/** Characters of JSON in a page, which keep it to about 1.5 MB and a redraw within a frame or two. */
const ROOM = { tally: 150_000, disagreements: 110_000 };
/** Many small clusters or categories fit no grid in that room. A larger page is then better than one with no sliders. */
const LAST_RESORT = 500_000;
const MOST_CONTROLS = 8;
/** The least share of the room that a comparison gets, however many there are. */
const LEAST_SHARE = 0.1;
const COARSE_STOPS = [0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.999, 1];
const HUNDREDTHS = Array.from({ length: 101 }, (_, step) => step / 100);

function packIfFits(cells: Tally, room: number): PackedTally | null {
  const leastRoom = sum(cells.map(({ clusters }) => 10 + 4 * (clusters?.size ?? 0)));
  const packed = leastRoom < room ? packTally(cells) : null;
  return packed && JSON.stringify(packed).length <= room ? packed : null;
}

/** The tally itself if it fits, or else on the finest grid at which it does. `fixed` are cutoffs that must stay exact. */
function fitTally(
  tally: WholeTally,
  fixed: readonly number[],
  share: number,
): Pick<Panel, "tally" | "stops" | "isExactEverywhere"> | null {
  const recorded: number[] = [];
  for (const { probability } of tally)
    if (probability !== null && probability !== recorded.at(-1)) recorded.push(probability);
  const toStops = (cutoffs: readonly number[]): number[] => [...new Set([...cutoffs, ...fixed])].sort((a, b) => a - b);
  const whole = recorded.length <= 1000 && packIfFits(tally, ROOM.tally * share);
  if (whole) return { tally: whole, stops: toStops([...recorded, ...HUNDREDTHS]), isExactEverywhere: true };

  // Each grid is part of the one before, so each snaps the last one's smaller tally.
  let snapped: Tally = tally;
  for (const grid of [[...thinned(recorded, 600), ...HUNDREDTHS, 0.999], [...HUNDREDTHS, 0.999], COARSE_STOPS]) {
    snapped = snapToGrid(snapped, toStops(grid));
    const packed = packIfFits(snapped, grid === COARSE_STOPS ? LAST_RESORT : ROOM.tally * share);
    if (packed) return { tally: packed, stops: toStops(grid), isExactEverywhere: false };
  }
  return null;
}

/** The mark travels with the text, into a download too. */
function cutAnswer(row: Disagreement): Disagreement {
  if (row.answer === null || row.answer.length <= LONGEST_ANSWER) return row;
  return { ...row, answer: `${shorten(row.answer, LONGEST_ANSWER)} [cut from ${count(row.answer.length)} characters]` };
}

/** The list is in order of importance, so each category keeps its first rows of each direction. */
function keepFirst(all: readonly Disagreement[], most: number): Disagreement[] {
  const taken = new Map<string, number>();
  return all.filter(({ direction, category }) => {
    const key = `${direction} ${category}`;
    taken.set(key, (taken.get(key) ?? 0) + 1);
    return (taken.get(key) as number) <= most;
  });
}

/** Where the rows do not fit, long answers are cut first, and then rows are left out. */
function fitRows(all: readonly Disagreement[], room: number): Pick<Panel, "disagreements" | "hasCutAnswers"> {
  const measure = (rows: readonly Disagreement[]): number => JSON.stringify(rows).length;
  let rows = keepFirst(all, LISTED_PER_DIRECTION);
  if (measure(rows) <= room) return { disagreements: rows, hasCutAnswers: false };
  const hasCutAnswers = rows.some((row) => cutAnswer(row) !== row);
  rows = rows.map(cutAnswer);
  for (let most = LISTED_PER_DIRECTION; most >= 1 && measure(rows) > room; most = Math.floor(most * 0.7))
    rows = keepFirst(rows, most);
  return { disagreements: rows.slice(0, Math.floor((rows.length * room) / measure(rows))), hasCutAnswers };
}

/** The groups and the categories outside them, if they are few. Else the groups, and what has a cutoff of its own. */
function chooseShown(slices: Slices, { cutoff }: CompareOptions): string[] {
  const grouped = new Set([...slices.groups.values()].flat());
  const top = [...slices.categories.filter((name) => !grouped.has(name)), ...slices.groups.keys()];
  if (top.length <= MOST_CONTROLS) return top.length > 1 ? top : [];
  const apart =
    entriesOf(cutoff).length > 0 ? Object.keys(condenseCutoffs(slices, resolveCutoffs(slices, cutoff))) : [];
  return [...apart.filter((name) => name !== REST), ...slices.groups.keys()].slice(0, MOST_CONTROLS);
}

/** A slider ends at its slice's lowest probability or, in a log, above the first row that has no first verdict. */
function findLowestStop(cells: Tally, stops: readonly number[]): number | undefined {
  const { cutoffs, blockedAt } = recordedCutoffs(cells);
  const lowest = cutoffs.at(-1);
  if (lowest === undefined) return undefined;
  if (blockedAt !== null) return stops.find((stop) => stop > blockedAt);
  return stops.findLast((stop) => stop <= lowest) ?? stops[0];
}

function listControls(tally: Tally, options: CompareOptions, stops: readonly number[]): Control[] {
  const slices = findSlices(tally, options.groups);
  const [cells, shown] = [cellsBySlice(tally, slices), [REST, ...chooseShown(slices, options)]];
  // A category that is itself called `*` cannot be given a cutoff of its own.
  const settable = slices.categories.length > 1 ? slices.categories.filter((name) => name !== REST) : [];
  const categories = settable.map((name) => [name, [name]] as const);
  return [[REST, slices.parts] as const, ...categories, ...slices.groups].flatMap(([name, members]) => {
    const lowest = findLowestStop(cells.get(name === REST ? null : name) ?? [], stops);
    return lowest === undefined ? [] : { name, members, lowest, isShown: shown.includes(name) };
  });
}

function writeCommand({ pairing, options: { groups, prices, evals } }: Recuttable): string | null {
  return pairing.commandLine && ["recut compare", pairing.commandLine, ...toFlags({ groups, prices, evals })].join(" ");
}

type RecuttableResult = SweepResult | StudyResult | ChooseResult;

function answerPanel(result: RecuttableResult, position: number): Answer | null {
  if (result.analysis === "choose") return answerRival(result, position);
  const own = result.analysis === "study" ? result.comparisons[position] : undefined;
  return own?.review ? answerReview(own.review, `In ${own.name}`) : null;
}

function buildPanel(source: Recuttable, position: number, answer: Answer | null, share: number): Panel | null {
  const { name, pairing, options, remark, bar } = source;
  const fixed = [options.cutoff, bar?.content.cutoffs].flatMap(numericCutoffs);
  const fitted = fitTally(pairing.tally, fixed, share);
  const controls = fitted ? listControls(unpackTally(fitted.tally), options, fitted.stops) : [];
  if (!fitted || controls.length === 0) return null;
  const { cutoff, groups, prices, evals } = options;
  return {
    name,
    position,
    ...fitted,
    source: pairing.source,
    superseded: pairing.superseded,
    mismatchedLabels: pairing.mismatchedLabels,
    ...fitRows(pairing.disagreements, ROOM.disagreements * share),
    options: { cutoff, groups, prices, evals },
    remark,
    answer,
    bar,
    controls,
    command: writeCommand(source),
  };
}

/** The comparison that a page opens on, and whether a review, a proof or a choice stands behind its opening. */
function findLead(result: RecuttableResult): { leadName: string | undefined; concludes: boolean } {
  switch (result.analysis) {
    case "study":
      return { leadName: chooseLead(result.comparisons).name, concludes: result.outcome !== null };
    case "choose":
      return { leadName: result.shownGrader, concludes: true };
    case "sweep":
      return {
        leadName: findRecuttables(result)[0]?.name,
        concludes: result.certified.length > 0 || result.review !== null,
      };
  }
}

/** What a report embeds to re-cut itself. Null for a result that has no cutoff to move, or too many categories or clusters to fit. */
export function buildPageData(result: RecuttableResult, { sections }: View): PageData | null {
  const sources = findRecuttables(result);
  const { leadName, concludes } = findLead(result);
  const [leadShare, otherShare] = [sources.length > 1 ? 0.6 : 1, Math.max(LEAST_SHARE, 0.6 / (sources.length - 1))];
  const panels = sources.flatMap((source, position) => {
    const isLead = source.name === leadName;
    const answer = isLead ? null : answerPanel(result, position);
    return buildPanel(source, position, answer, isLead ? leadShare : otherShare) ?? [];
  });
  const lead = panels.findIndex(({ name }) => name === leadName);
  if (lead < 0) return null;
  const opening = sections.slice(
    0,
    sections.findIndex(({ id }) => id === "figures"),
  );
  const concluded = opening.flatMap(({ id, blocks }) => (id === "warnings" ? [] : blocks));
  return {
    layout: result.analysis,
    panels,
    lead,
    opening,
    ownAnswer: concludes ? section("own-answer", "The report's own answer, at its own cutoffs", concluded) : null,
    limits:
      result.analysis === "choose"
        ? { maxFlipped: result.maxFlipped, maxShift: result.maxShift, maxMissed: result.maxMissed }
        : null,
    points: result.analysis === "sweep" ? selectReadable(result) : null,
  };
}
