import { largerSide } from "../../base/cutoff.js";
import { groupBy } from "../../base/group-by.js";
import { quote } from "../../base/words.js";
import { readShare } from "../../io/records/values.js";
import { sum } from "../../stats/counts.js";
import type { Line } from "../engine/duckdb.js";
import { EngineRefusal } from "../engine/refusal.js";
import type { SpreadCounts, SpreadSide } from "../engine/spread.js";
import type { FieldName } from "../read/options.js";
import { PICODOLLARS, type RowAmounts } from "../read/row.js";
import { type AmountsFeed, amountsIn } from "./amounts.js";
import { byImportance, type Disagreement } from "./disagreements.js";
import { idOf } from "./join.js";

/** The probability of a question whose count has the probability `counted`. */
function readSpread({ field }: SpreadCounts, number: unknown, counted: number | null): number | null {
  if (typeof number !== "number") return counted;
  const share = readShare(number, "probability") as number;
  return field === "probability" ? share : largerSide(share);
}

/** A line's part of one side of a count. A cost that SQL could not add up is the same on each row. */
function shareOut(spread: SpreadCounts, counted: RowAmounts, side: SpreadSide, line: Line): RowAmounts {
  if (counted.rows === 0) return counted;
  const rows = Number(line.row_count);
  function findCost(field: FieldName, whole: number | null): number | null {
    if (whole === null) return null;
    const picodollars = line[`${side}_${field}_sum`];
    return typeof picodollars === "number" ? picodollars / PICODOLLARS : (whole * rows) / counted.rows;
  }
  return {
    rows,
    probability: side === "candidate" ? readSpread(spread, line.number, counted.probability) : counted.probability,
    cost: findCost("cost", counted.cost),
    firstCost: findCost("first_cost", counted.firstCost),
    referenceCost: findCost("reference_cost", counted.referenceCost),
  };
}

/** Hands the tally the probability and the costs of each question that an engine counted. */
export function feedSpread(spread: SpreadCounts): AmountsFeed {
  const { places, lines } = spread;
  return (questions, take) => {
    const { runs, count, candidateRow, referenceRow } = questions;
    const counted = Array.from({ length: count }, (_, at) => ({
      at,
      own: amountsIn(runs.candidate, candidateRow[at] as number),
      trusted: amountsIn(runs.reference, referenceRow[at] as number),
    }));
    // A row of totals is no question, and an id under which the runs ask different things is two.
    const byPlace = groupBy(counted, ({ at }) => places.get(idOf(questions, at)));
    let unfed = sum(counted.map(({ own, trusted }) => own.rows || trusted.rows));
    for (const line of lines) {
      for (const { at, own, trusted } of byPlace.get(line.place) ?? []) {
        take(at, shareOut(spread, own, "candidate", line), shareOut(spread, trusted, "reference", line));
        unfed -= Number(line.row_count);
      }
    }
    if (unfed !== 0) throw new EngineRefusal("DuckDB tells apart ids that the default reader takes for one.");
  };
}

/** The rows that some counts stand for. */
export async function listSpread(spread: SpreadCounts, counted: readonly Disagreement[]): Promise<Disagreement[]> {
  const questions = await spread.listQuestions(counted.map(({ id }) => id));
  const rows = counted.flatMap((row) => {
    const listed = questions.get(spread.places.get(row.id));
    if (!listed) throw new EngineRefusal(`The judges write one verdict for ${quote(row.id)}, and mean two.`);
    return listed.map(({ id, number }) => ({
      ...row,
      id: id.normalize(),
      probability: readSpread(spread, number, row.probability),
    }));
  });
  return rows.sort(byImportance);
}
