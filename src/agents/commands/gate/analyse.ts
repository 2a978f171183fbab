import { clears } from "../../../base/cutoff.js";
import { thinned } from "../../../base/cutoff-grid.js";
import { sortedGroups } from "../../../base/group-by.js";
import type { ResultOf } from "../../../base/result.js";
import { byText } from "../../../base/words.js";
import { type Interval, share, sum } from "../../../stats/counts.js";
import { exactBounds } from "../../../stats/intervals.js";

export interface GateRow {
  readonly task: string;
  readonly item: string;
  /** Null for an item that was never scored. */
  readonly score: number | null;
  readonly needed: boolean;
  readonly size: number | null;
  readonly variant: string | null;
}

export interface GatePoint {
  readonly variant: string | null;
  readonly threshold: number;
  readonly kept: number;
  readonly neededKept: number;
  /** Of all needed items; one that was never scored counts as missed. */
  readonly recall: number | null;
  /** 95% Clopper-Pearson, with an item's repetitions counted as one trial. */
  readonly recallInterval: Interval | null;
  /** Of the tasks that need anything: those with every needed item kept, in every repetition. */
  readonly tasksComplete: number;
  readonly sizeKept: number | null;
  readonly sizeShare: number | null;
}

/** One item of one task, over its repetitions. */
export interface ItemScores {
  readonly task: string;
  readonly item: string;
  readonly needed: boolean;
  readonly repetitions: number;
  readonly unscored: number;
  readonly lowest: number | null;
  readonly highest: number | null;
}

export interface GateVariant {
  readonly variant: string | null;
  readonly rows: number;
  readonly needed: number;
  readonly neededUnscored: number;
  readonly tasksWithNeeds: number;
  /** The highest that keeps every needed item that has a score. */
  readonly highestSafeThreshold: number | null;
  /** From there down to the next score of an item that is not needed, or to 0. Any smaller drop keeps nothing more. */
  readonly margin: number | null;
  /** What to set: the highest safe threshold, less room for noise in the scores. */
  readonly suggested: GatePoint | null;
  /** Each task in turn, at the highest safe threshold of the others. Needed items without a score are left out. */
  readonly leaveOneTaskOut: {
    readonly tasks: number;
    readonly tasksComplete: number;
    readonly needed: number;
    readonly neededKept: number;
  } | null;
  /** The figures, and the lists below, are at the threshold given, or else the highest safe one. */
  readonly at: GatePoint | null;
  /** Needed, and under the threshold in every repetition. */
  readonly misses: ItemList;
  /** Not needed, and kept in every repetition. */
  readonly falsePositives: ItemList;
  readonly unscored: ItemList;
  /** Kept in some repetitions and not in others. */
  readonly crossing: ItemList;
  /** For the chart: every item of the tasks whose needed items score lowest, within a limit. */
  readonly charted: readonly ItemScores[];
}

export interface ItemList {
  readonly count: number;
  readonly items: readonly ItemScores[];
}

export interface GateResult extends ResultOf<"gate"> {
  readonly points: readonly GatePoint[];
  /** These three are null with several variants, which are never pooled. */
  readonly needed: number | null;
  readonly neededUnscored: number | null;
  readonly highestSafeThreshold: number | null;
  readonly variants: readonly GateVariant[];
}

const MOST_LISTED = 100;
const MOST_THRESHOLDS = 1000;
/** Rules of thumb: the least room for noise, and the room where no repetition shows how far a score moves. */
const ROOM = { least: 0.05, unmeasured: 0.1 };
const CHARTED = { tasks: 20, items: 60 };

function itemOf(rows: readonly GateRow[]): ItemScores {
  const { task, item, needed } = rows[0] as GateRow;
  let [lowest, highest, unscored] = [2, -1, 0];
  for (const { score } of rows) {
    if (score === null) unscored += 1;
    else [lowest, highest] = [Math.min(lowest, score), Math.max(highest, score)];
  }
  return {
    task,
    item,
    needed,
    repetitions: rows.length,
    unscored,
    lowest: highest < 0 ? null : lowest,
    highest: highest < 0 ? null : highest,
  };
}

interface Task {
  readonly items: readonly ItemScores[];
  /** The lowest score of a needed item; infinite with none. */
  readonly lowestNeeded: number;
}

/** Lowers the threshold through `thresholds`, highest first, and passes each row once. */
function sweepThresholds(rows: readonly GateRow[], tasks: readonly Task[], thresholds: readonly number[]): GatePoint[] {
  const needed = rows.filter((row) => row.needed).length;
  const trials = sum(tasks.map(({ items }) => items.filter((item) => item.needed).length));
  const size = rows.every((row) => row.size !== null || row.score === null)
    ? sum(rows.map((row) => row.size ?? 0))
    : null;
  const completeAt = tasks.filter(
    ({ items, lowestNeeded }) => lowestNeeded <= 1 && !items.some((item) => item.needed && item.unscored > 0),
  );
  let [kept, neededKept, sizeKept, tasksComplete] = [0, 0, 0, 0];
  completeAt.sort((a, b) => b.lowestNeeded - a.lowestNeeded);
  return thresholds.map((threshold) => {
    for (let row = rows[kept]; row && clears(row.score, threshold); row = rows[++kept]) {
      neededKept += Number(row.needed);
      sizeKept += row.size ?? 0;
    }
    while (clears(completeAt[tasksComplete]?.lowestNeeded ?? null, threshold)) tasksComplete += 1;
    const recall = share(neededKept, needed);
    return {
      variant: rows[0]?.variant ?? null,
      threshold,
      kept,
      neededKept,
      recall,
      recallInterval: recall === null ? null : exactBounds({ successes: recall * trials, trials }, 0.025),
      tasksComplete,
      sizeKept: size === null ? null : sizeKept,
      sizeShare: size === null ? null : share(sizeKept, size),
    };
  });
}

/** Only the task with the lowest needed score can fall under the others' threshold. */
function leaveOneTaskOut(rows: readonly GateRow[], byLowest: readonly Task[]): GateVariant["leaveOneTaskOut"] {
  const scored = byLowest.filter(({ lowestNeeded }) => lowestNeeded <= 1);
  if (!scored[1]) return null;
  const needed = rows.filter((row) => row.needed && row.score !== null);
  const neededKept = needed.filter(({ score }) => clears(score, (scored[1] as Task).lowestNeeded)).length;
  return {
    tasks: scored.length,
    tasksComplete: scored.length - Number(neededKept < needed.length),
    needed: needed.length,
    neededKept,
  };
}

/** The lowest needed score, less the most that a needed item's score moved between repetitions, rounded down. */
function suggestThreshold(lowestNeeded: number, items: readonly ItemScores[]): number {
  const repeated = items.filter(({ needed, repetitions, unscored }) => needed && repetitions - unscored > 1);
  const room = repeated.reduce(
    (widest, { lowest, highest }) => Math.max(widest, (highest ?? 0) - (lowest ?? 0)),
    repeated.length > 0 ? ROOM.least : ROOM.unmeasured,
  );
  const hundredths = Number((100 * (lowestNeeded - room)).toFixed(6));
  return Math.max(0, Math.floor(hundredths)) / 100;
}

export function analyseVariant(
  unsorted: readonly GateRow[],
  thresholds: readonly number[] | undefined,
  given: number | undefined,
): { variant: GateVariant; points: GatePoint[] } {
  const tasks = sortedGroups(unsorted, ({ task }) => task)
    .map(([, own]): Task => {
      // One path of a tool's result may be critical in one call and not in another.
      const items = sortedGroups(own, ({ item, needed }) => `${item} ${needed}`).map(([, repetitions]) =>
        itemOf(repetitions),
      );
      return {
        items,
        lowestNeeded: items.reduce((least, { needed, lowest }) => Math.min(least, (needed ? lowest : null) ?? 2), 2),
      };
    })
    .sort((a, b) => a.lowestNeeded - b.lowestNeeded);
  const rows = unsorted.toSorted((a, b) => (b.score ?? -1) - (a.score ?? -1));
  const safe = tasks[0] && tasks[0].lowestNeeded <= 1 ? tasks[0].lowestNeeded : null;
  const threshold = given ?? safe;
  const recorded = rows.flatMap(({ score }, index) =>
    score === null || score === rows[index - 1]?.score ? [] : score,
  );
  const swept = [
    ...new Set(thresholds ?? [...thinned(recorded, MOST_THRESHOLDS), ...(safe === null ? [] : [safe])]),
  ].sort((a, b) => b - a);

  const items = tasks.flatMap((task) => task.items);
  const isKept = (score: number | null): boolean => threshold !== null && clears(score, threshold);
  const byScore = (a: ItemScores, b: ItemScores): number =>
    (b.highest ?? 0) - (a.highest ?? 0) || byText(a.task, b.task);
  function listOf(holds: (item: ItemScores) => boolean): ItemList {
    const found = items.filter(holds);
    return { count: found.length, items: found.sort(byScore).slice(0, MOST_LISTED) };
  }
  const nextBelow =
    safe === null ? undefined : rows.find(({ score, needed }) => !needed && score !== null && score < safe)?.score;
  const measureAt = (value: number): GatePoint | null => sweepThresholds(rows, tasks, [value])[0] ?? null;
  const variant: GateVariant = {
    variant: rows[0]?.variant ?? null,
    rows: rows.length,
    needed: rows.filter(({ needed }) => needed).length,
    neededUnscored: rows.filter(({ needed, score }) => needed && score === null).length,
    tasksWithNeeds: tasks.filter((task) => task.items.some(({ needed }) => needed)).length,
    highestSafeThreshold: safe,
    margin: safe === null ? null : Number((safe - (nextBelow ?? 0)).toPrecision(12)),
    suggested: safe === null ? null : measureAt(suggestThreshold(safe, items)),
    leaveOneTaskOut: leaveOneTaskOut(rows, tasks),
    at: threshold === null ? null : measureAt(threshold),
    misses: listOf(({ needed, highest }) => needed && highest !== null && !isKept(highest)),
    falsePositives: listOf(({ needed, lowest, unscored }) => !needed && unscored === 0 && isKept(lowest)),
    unscored: listOf(({ needed, unscored }) => needed && unscored > 0),
    crossing: listOf(({ lowest, highest }) => isKept(highest) && !isKept(lowest)),
    charted: tasks.slice(0, CHARTED.tasks).flatMap((task) =>
      task.items
        .filter(({ highest }) => highest !== null)
        .sort((a, b) => Number(b.needed) - Number(a.needed) || byScore(a, b))
        .slice(0, CHARTED.items),
    ),
  };
  return { variant, points: sweepThresholds(rows, tasks, swept).reverse() };
}
