import { largerSide } from "../../base/cutoff.js";
import { groupBy } from "../../base/group-by.js";
import { readName, readShare } from "../../io/records/values.js";
import { sum } from "../../stats/counts.js";
import type { AmountsFeed } from "../pair/amounts.js";
import { amountsIn } from "../pair/amounts.js";
import type { Disagreement } from "../pair/disagreements.js";
import { byImportance } from "../pair/disagreements.js";
import { idOf } from "../pair/join.js";
import type { FieldName } from "../read/options.js";
import type { RowAmounts } from "../read/row.js";
import { PICODOLLARS } from "../read/row.js";
import { SUMMED_FIELDS } from "./count-columns.js";
import type { Line, Query } from "./duckdb.js";
import { EngineRefusal } from "./refusal.js";
import type { Additions, RunTable, Selection } from "./tally-sql.js";

// A million distinct probabilities would be a million counts, and each would go through the reader's rules. So the cheap
// judge's probability is no key of a count: each count lists its questions' own numbers, which go straight to the tally.

type Side = "candidate" | "reference";

/** What each count lists of its questions, beside their ids. */
export interface Spread {
  /** Undefined unless the cheap judge's run has just one of these. Two are checked against each other, row by row. */
  readonly field: "probability" | "pass_probability" | undefined;
  /** SQL for its plain number, which is null where the rules must see the value. */
  readonly number: string;
  /** The columns of costs. */
  readonly sums: readonly string[];
}

export function planSpread(tables: readonly RunTable[]): Spread {
  const keepFound = <Field extends FieldName>(side: Side, fields: readonly Field[]): Field[] =>
    fields.filter((field) => tables.some((table) => table.side === side && table.fields.has(field)));
  const sums = (["candidate", "reference"] as const).flatMap((side) =>
    keepFound(side, SUMMED_FIELDS).map((field) => `${side}_${field}_sum`),
  );
  const [field, other] = keepFound("candidate", ["probability", "pass_probability"]);
  if (!field || other) return { field: undefined, number: "CAST(NULL AS DOUBLE)", sums };
  // A recorded response may bring a probability of its own.
  const areBare = keepFound("candidate", ["verdict", "first_verdict"]).map(
    (own) => `NOT contains(candidate_${own}, '{') AND NOT contains(candidate_${own}, '[')`,
  );
  const parsed = `TRY_CAST(candidate_${field} AS DOUBLE)`;
  return {
    field,
    number: `CASE WHEN ${[`${parsed} BETWEEN 0 AND 1`, ...areBare].join(" AND ")} THEN ${parsed} END`,
    sums,
  };
}

/** All that the reader's rules ask of a plain probability is its side of a half. A count shows that of its first question. */
export function selectSpread({
  field,
  number,
  sums,
}: Spread): Required<Pick<Additions, "carried" | "totals">> & { keys: Selection } {
  const parts = ["question_id", "number", ...sums].map((name) => `${name} := ${name}`);
  return {
    keys: {
      is_likely: `${number} >= 0.5`,
      ...(field && { [`candidate_${field}`]: `CASE WHEN ${number} IS NULL THEN candidate_${field} END` }),
    },
    carried: { number },
    totals: { first_number: "arg_min(number, question_id)", members: `list(struct_pack(${parts.join(", ")}))` },
  };
}

/** The probability of a question whose count has the probability `counted`. */
function readSpread({ field }: Spread, number: unknown, counted: number | null): number | null {
  if (typeof number !== "number") return counted;
  const share = readShare(number, "probability") as number;
  return field === "probability" ? share : largerSide(share);
}

/** A line's part of one side of a count. A cost that SQL could not add up is the same on each row. */
function shareOut(spread: Spread, counted: RowAmounts, side: Side, line: Line): RowAmounts {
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

/** Each count's place in its table, by the id that its stand-ins are read under. */
export async function listPlaces(query: Query): Promise<Map<string | null, unknown>> {
  const counts = await query("SELECT CAST(rowid AS INTEGER) AS place, id FROM counts");
  return new Map(Array.from(counts, ({ place, id }) => [readName(id, "id"), place]));
}

const MEMBERS = "(SELECT CAST(rowid AS INTEGER) AS place, unnest(members, recursive := true) FROM counts)";

export async function feedSpread(
  spread: Spread,
  places: ReadonlyMap<string | null, unknown>,
  query: Query,
): Promise<AmountsFeed> {
  const sums = spread.sums.map((name) => `, CAST(SUM(${name}) AS DOUBLE) AS ${name}`).join("");
  const lines = await query(
    `SELECT place, number, CAST(COUNT(*) AS INTEGER) AS row_count${sums} FROM ${MEMBERS} GROUP BY place, number`,
  );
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
export async function listSpread(
  spread: Spread,
  places: ReadonlyMap<string | null, unknown>,
  counted: readonly Disagreement[],
  query: Query,
): Promise<Disagreement[]> {
  const byPlace = new Map(counted.map((row) => [places.get(row.id), row]));
  // One text for each count is several times quicker to fetch than a text for each row.
  const lines = await query(
    `SELECT place, CAST(to_json(list([to_json(question_id), to_json(number)])) AS VARCHAR) AS members
    FROM ${MEMBERS} WHERE place IN (${[-1, ...byPlace.keys()].join()}) GROUP BY place`,
  );
  const rows = [...lines].flatMap((line) => {
    const row = byPlace.get(line.place) as Disagreement;
    const members: [string, number | null][] = JSON.parse(line.members as string);
    return members.map(([id, number]) => ({
      ...row,
      id: id.normalize(),
      probability: readSpread(spread, number, row.probability),
    }));
  });
  return rows.sort(byImportance);
}
