import { readName } from "../../io/records/values.js";
import type { FieldName } from "../read/options.js";
import { SUMMED_FIELDS } from "./count-columns.js";
import type { Line, Query } from "./duckdb.js";
import type { Additions, RunTable, Selection } from "./tally-sql.js";

// A million distinct probabilities would be a million counts, and each would go through the reader's rules. So the cheap
// judge's probability is no key of a count: each count lists its questions' own numbers, which go straight to the tally.

export type SpreadSide = "candidate" | "reference";

/** What each count lists of its questions. */
export interface Spread {
  /** Undefined unless the cheap judge's run has just one of these. Two are checked against each other, row by row. */
  readonly field: "probability" | "pass_probability" | undefined;
  /** SQL for its plain number, which is null where the rules must see the value. */
  readonly number: string;
  /** The columns of costs. */
  readonly sums: readonly string[];
  /** SQL that is true only where the judges surely agree, so that the question's id will not be asked for. */
  readonly agrees: string;
}

/** `hasOneRule`: a value means the same verdict in every run. */
export function planSpread(tables: readonly RunTable[], hasOneRule: boolean): Spread {
  const keepFound = <Field extends FieldName>(side: SpreadSide, fields: readonly Field[]): Field[] =>
    fields.filter((field) => tables.some((table) => table.side === side && table.fields.has(field)));
  const sums = (["candidate", "reference"] as const).flatMap((side) =>
    keepFound(side, SUMMED_FIELDS).map((field) => `${side}_${field}_sum`),
  );
  const [field, other] = keepFound("candidate", ["probability", "pass_probability"]);
  if (!field || other) return { field: undefined, number: "CAST(NULL AS DOUBLE)", sums, agrees: "FALSE" };
  // A recorded response may bring a probability of its own.
  const verdicts = keepFound("candidate", ["verdict", "first_verdict"]);
  const areBare = verdicts.map((own) => `NOT contains(candidate_${own}, '{') AND NOT contains(candidate_${own}, '[')`);
  const parsed = `TRY_CAST(candidate_${field} AS DOUBLE)`;
  const areComparable = hasOneRule && field === "probability" && keepFound("reference", ["verdict"]).length > 0;
  const areAlike = verdicts.map((own) => `candidate_${own} IN (reference_verdict, 'null')`);
  return {
    field,
    agrees: areComparable ? ["number IS NOT NULL", "reference_verdict <> 'null'", ...areAlike].join(" AND ") : "FALSE",
    number: `CASE WHEN ${[`${parsed} BETWEEN 0 AND 1`, ...areBare].join(" AND ")} THEN ${parsed} END`,
    sums,
  };
}

/** All that the reader's rules ask of a plain probability is its side of a half. A count shows that of its first question. */
export function selectSpread(spread: Spread): Required<Pick<Additions, "carried" | "totals">> & { keys: Selection } {
  const { field, number, sums, agrees } = spread;
  return {
    keys: {
      is_likely: `${number} >= 0.5`,
      ...(field && { [`candidate_${field}`]: `CASE WHEN ${number} IS NULL THEN candidate_${field} END` }),
    },
    carried: { number },
    totals: {
      first_number: "arg_min(number, question_id)",
      members: `list(struct_pack(id_hash := hash(question_id), ${["number", ...sums].join(", ")}))`,
      listed: `list(struct_pack(id := question_id, number)) FILTER ((${agrees}) IS NOT TRUE)`,
    },
  };
}

/** The numbers of the questions behind the counts. A count goes by the id that its stand-ins are read under. */
export interface SpreadCounts {
  readonly field: Spread["field"];
  readonly places: ReadonlyMap<string | null, unknown>;
  /** For each count's `place` and each `number` in it: the `row_count`, and the sums of costs. */
  readonly lines: Iterable<Line>;
  listQuestions(counts: readonly string[]): Promise<Map<unknown, { id: string; number: number | null }[]>>;
}

const MEMBERS = "SELECT CAST(rowid AS INTEGER) AS place, unnest(members, recursive := true) FROM counts";

export async function fetchSpread({ field, sums }: Spread, query: Query): Promise<SpreadCounts> {
  const counts = await query("SELECT CAST(rowid AS INTEGER) AS place, id FROM counts");
  const places = new Map(Array.from(counts, ({ place, id }) => [readName(id, "id"), place]));
  const totals = [
    "CAST(COUNT(*) AS INTEGER) AS row_count",
    ...sums.map((name) => `CAST(SUM(${name}) AS DOUBLE) AS ${name}`),
  ];
  return {
    field,
    places,
    lines: await query(`SELECT place, number, ${totals.join(", ")} FROM (${MEMBERS}) GROUP BY place, number`),
    async listQuestions(ids) {
      // One text for each count is several times quicker to fetch than a text for each row.
      const lines = await query(
        `SELECT CAST(rowid AS INTEGER) AS place, CAST(to_json(listed) AS VARCHAR) AS listed
        FROM counts WHERE rowid IN (${[-1, ...ids.map((id) => places.get(id))].join()})`,
      );
      return new Map(Array.from(lines, ({ place, listed }) => [place, JSON.parse(listed as string)]));
    },
  };
}
