import { sortedGroups } from "../../../base/group-by.js";
import { InputError } from "../../../base/input-error.js";
import { option, say } from "../../../base/message.js";
import { requireWhole } from "../../../base/options.js";
import { byText, quote } from "../../../base/words.js";
import { sum } from "../../../stats/counts.js";
import { shuffleKey } from "../../pair/cluster-draw.js";
import { idOf, listQuestions, pairKindAt, type Questions } from "../../pair/join.js";
import { canBeLabelled } from "../../pair/tally.js";
import { numberAt } from "../../read/number-column.js";
import { categoryOf } from "../../read/row.js";

export interface SampleStratum {
  readonly category: string;
  /** The rows that it was drawn from. */
  readonly size: number;
  readonly drawn: number;
}

export interface DrawnRow {
  readonly id: string;
  readonly category: string | null;
  readonly answerHash: number | null;
  readonly draw: string;
}

/** Enough that a small category is seen at all. */
const FEWEST_IN_STRATUM = 10;

/** A floor for every stratum, then one row at a time to the stratum that is sampled most thinly. */
function allocate(pools: readonly [category: string, rows: DrawnRow[]][], total: number): SampleStratum[] {
  const floor = Math.min(FEWEST_IN_STRATUM, Math.floor(total / pools.length));
  const strata = pools.map(([category, { length }]) => ({ category, size: length, drawn: Math.min(length, floor) }));
  const wanted = Math.min(total, sum(strata.map(({ size }) => size)));
  for (let left = wanted - sum(strata.map(({ drawn }) => drawn)); left > 0; left -= 1) {
    const thinnest = strata.reduce((best, next) =>
      (next.drawn + 0.5) / next.size < (best.drawn + 0.5) / best.size ? next : best,
    );
    thinnest.drawn += 1;
  }
  return strata;
}

const MOST_SAMPLED = 100_000;

/** Draws from the rows on which a label could be used: comparable ones or, in a run alone, graded ones. */
export function drawRows(joined: Questions, size: number, seed: number): { rows: DrawnRow[]; strata: SampleStratum[] } {
  if (!Number.isInteger(seed)) throw new InputError(`The seed is ${quote(seed)}; expected a whole number.`);
  requireWhole(size, "size", 1, MOST_SAMPLED);
  const all = listQuestions(joined, ({ cell }) => canBeLabelled(cell)).map((at): DrawnRow => {
    const id = idOf(joined, at);
    return {
      id,
      category: pairKindAt(joined, at).cell.category,
      answerHash: numberAt(joined.runs.candidate.table.answerHash, joined.candidateRow[at] as number),
      draw: shuffleKey(id, `sample ${seed}`),
    };
  });
  const pools = sortedGroups(all, categoryOf);
  if (pools.length === 0)
    throw new InputError("No row is graded on the same answer in every run, so there is nothing to label.");
  if (size < pools.length) {
    throw new InputError(
      say`A sample of ${size} cannot reach all ${pools.length} categories. Ask for more with ${option("size")}.`,
    );
  }
  const strata = allocate(pools, size);
  const byDraw = (a: DrawnRow, b: DrawnRow): number => byText(a.draw, b.draw);
  const rows = pools.flatMap(([, pool], index) => pool.sort(byDraw).slice(0, strata[index]?.drawn));
  return { rows: rows.sort((a, b) => byText(a.draw.slice(32), b.draw.slice(32))), strata };
}
