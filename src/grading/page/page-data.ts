import { pick } from "../../base/objects.js";
import { entriesOf, REST } from "../../base/options.js";
import type { Answer } from "../../report/answer.js";
import type { View } from "../../report/blocks.js";
import { condenseCutoffs } from "../bar/recut.js";
import type { Recuttable } from "../bar/recuttable.js";
import type { Goal } from "../blocks/breaches.js";
import { answerReview } from "../blocks/review-answer.js";
import { answerRival } from "../commands/choose/answer.js";
import type { ChooseResult } from "../commands/choose/choice.js";
import type { StudyResult } from "../commands/study/analyse.js";
import type { SweepResult } from "../commands/sweep/sweep.js";
import { selectReadable } from "../commands/sweep/view.js";
import { recordedCutoffs } from "../measure/curve.js";
import { type CompareOptions, cellsBySlice, findSlices, resolveCutoffs, type Slices } from "../measure/slices.js";
import { unpackTally } from "../pair/packed-tally.js";
import type { Tally } from "../pair/tally.js";
import type { Control, PageData, Panel } from "./panel.js";

const MOST_CONTROLS = 8;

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

function listControls({ tally: packed, options, stops }: Recuttable): Control[] {
  const tally = unpackTally(packed);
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

type RecuttableResult = SweepResult | StudyResult | ChooseResult;

function answerPanel(result: RecuttableResult, position: number): Answer | null {
  if (result.analysis === "choose") return answerRival(result, position);
  const own = result.analysis === "study" ? result.comparisons[position] : undefined;
  return own?.review ? answerReview(own.review, `In ${own.name}`) : null;
}

function findGoal(result: RecuttableResult): Goal | null {
  if (result.analysis === "choose") return pick(result, "maxFlipped", "maxShift", "maxMissed");
  return result.analysis === "sweep" && result.certified[0] ? pick(result.certified[0], "target") : null;
}

function findProved(result: RecuttableResult, position: number): number | null {
  if (result.analysis === "study") return null;
  return (result.analysis === "choose" ? result.graders : result.certified)[position]?.shortCutoff ?? null;
}

/** What a report embeds to re-cut itself. Null for a result that has no cutoff to move, or too many categories or clusters to fit. */
export function buildPageData(result: RecuttableResult, { sections }: View): PageData | null {
  const { recuttables = [], leadName } = result.forViews ?? {};
  const panels = recuttables.flatMap((own): Panel[] => {
    const controls = listControls(own);
    if (controls.length === 0) return [];
    const answer = own.name === leadName ? null : answerPanel(result, own.position);
    return [{ ...own, controls, answer, proved: findProved(result, own.position) }];
  });
  const lead = panels.findIndex(({ name }) => name === leadName);
  if (lead < 0) return null;
  const goal = findGoal(result);
  const blocks = sections.find(({ id }) => id === "warnings")?.blocks ?? [];
  return {
    layout: result.analysis,
    panels,
    lead,
    answer: sections.filter(({ id }) => id === "answer" || id === "finding"),
    caveats: blocks.filter((block) => "isCaveat" in block),
    warnings: blocks.flatMap((block) => (block.kind === "warning" && !block.isCaveat ? block.text : [])),
    concludes: goal !== null || panels[lead]?.bar !== null,
    goal,
    points: result.analysis === "sweep" ? selectReadable(result) : null,
  };
}
