import { sortedGroups } from "../../../base/group-by.js";
import { InputError } from "../../../base/input-error.js";
import { option, say } from "../../../base/message.js";
import { requireWhole } from "../../../base/options.js";
import type { ResultOf } from "../../../base/result.js";
import type { Scale } from "../../../base/scale.js";
import { byText, quote } from "../../../base/words.js";
import { sum } from "../../../stats/counts.js";
import { shuffleKey } from "../../pair/cluster-draw.js";
import type { Questions } from "../../pair/join.js";
import { idOf, listQuestions, pairKindAt } from "../../pair/join.js";
import { canBeLabelled } from "../../pair/tally.js";
import { numberAt } from "../../read/number-column.js";
import { categoryOf } from "../../read/row.js";

export interface SampleStratum {
  readonly category: string;
  /** The rows that it was drawn from. */
  readonly size: number;
  readonly drawn: number;
}

export interface SampleResult extends ResultOf<"sample"> {
  readonly sheet: string;
  readonly seal: string;
  readonly seed: number;
  /** The verdicts that people may write. */
  readonly scale: Scale;
  /** Of the drawn ids and their answers' hashes. Filling in labels does not change it. */
  readonly fingerprint: string;
  readonly strata: readonly SampleStratum[];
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
function allocate(sizes: readonly number[], total: number): number[] {
  const floor = Math.min(FEWEST_IN_STRATUM, Math.floor(total / sizes.length));
  const strata = sizes.map((size) => ({ size, drawn: Math.min(size, floor) }));
  for (let left = Math.min(total, sum(sizes)) - sum(strata.map(({ drawn }) => drawn)); left > 0; left -= 1) {
    const thinnest = strata.reduce((best, next) =>
      (next.drawn + 0.5) / next.size < (best.drawn + 0.5) / best.size ? next : best,
    );
    thinnest.drawn += 1;
  }
  return strata.map(({ drawn }) => drawn);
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
  const shares = allocate(
    pools.map(([, pool]) => pool.length),
    size,
  );
  const byDraw = (a: DrawnRow, b: DrawnRow): number => byText(a.draw, b.draw);
  return {
    rows: pools
      .flatMap(([, pool], index) => pool.sort(byDraw).slice(0, shares[index]))
      .sort((a, b) => byText(a.draw.slice(32), b.draw.slice(32))),
    strata: pools.map(([category, pool], index) => ({ category, size: pool.length, drawn: shares[index] ?? 0 })),
  };
}
