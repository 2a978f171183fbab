import { InputError } from "../../base/input-error.js";
import { type Message, option, say } from "../../base/message.js";
import { quote } from "../../base/words.js";
import { RecordError } from "../../io/files/place.js";
import { parseJsonWhole } from "../../io/formats/json-text.js";
import { readAmount } from "../../io/records/values.js";
import type { FieldName } from "../read/options.js";
import type { ReadingPlan } from "../read/plan.js";
import { type ReadRun, readRun } from "../read/read-run.js";
import { mayBeResponse } from "../read/response-reader.js";
import { PICODOLLARS } from "../read/row.js";
import { readStage } from "../read/row-builder.js";
import {
  COMPARED_FIELDS,
  type Presence,
  presenceColumn,
  SUMMED,
  SUMMED_FIELDS,
  type TextMatch,
  WITHHELD,
} from "./count-columns.js";
import { EngineRefusal } from "./refusal.js";

// An engine hands back counts of questions that are alike. One row stands in for each count, and goes through the
// default reader's own rules with the count as its weight.

/** One count: its columns by name, and an `id` that no other has. */
export type CountLine = Readonly<Record<string, unknown>>;

export interface CountedRun {
  readonly name: string;
  readonly side: string;
  readonly plan: ReadingPlan;
  /** The column of a stand-in that each field goes in. */
  readonly labels: ReadonlyMap<FieldName, string>;
  /** The run's other columns, for messages. */
  readonly columns: readonly string[];
  /** True where a null may be a key that the row lacks. */
  readonly mayLackKeys: boolean;
  /** Where a count's rows are, in words that follow the run's name. */
  describe(id: string): string;
}

/** Texts that stand to "a" as the real ones stand to the reference's. */
const STAND_IN_TEXTS: Readonly<Record<Exclude<TextMatch, "unknown">, string>> = {
  same: "a",
  spacing: "a ",
  other: "b",
};

const ON_IDS: Readonly<Record<Exclude<Presence, "once">, string>> = {
  repeated: "the id is there more than once, and SQL cannot tell which row stands.",
  "no id": "the id is empty.",
  "odd id":
    "the id is a decimal number, a list, an object or a time that is not plainly in UTC, which SQL spells in its own way.",
};

/** Few texts are distinct, and parsing each anew would take longer than all else. */
const MOST_REMEMBERED = 1000;

function rememberingParser(): (json: string) => unknown {
  const parsed = new Map<string, unknown>();
  return (json) => {
    if (parsed.has(json)) return parsed.get(json);
    const value = parseJsonWhole(json);
    if (parsed.size < MOST_REMEMBERED) parsed.set(json, value);
    return value;
  };
}

export function explainWithheld(field: FieldName): Message {
  return say`The ${field} is an object or a long text, as a judge's reply is, and SQL could count it only by returning it whole.
      Give the bare ${field} a column or a path of its own or, if replies may leave the warehouse, print the query with ${option("answers")}.`;
}

type FieldReader = (line: CountLine, rows: number) => unknown;

function buildFieldReader(side: string, field: FieldName): FieldReader {
  const [column, parse] = [`${side}_${field}`, rememberingParser()];
  const isEmpty = (line: CountLine): boolean => (line[column] ?? "") === "";
  const readRaw: FieldReader = (line) => {
    if (line[column] === WITHHELD) throw new RecordError(say`the query withheld a value. ${explainWithheld(field)}`);
    try {
      return isEmpty(line) ? null : parse(String(line[column]));
    } catch {
      throw new RecordError(`${field} is ${quote(line[column])}, which is not JSON.`);
    }
  };
  if (COMPARED_FIELDS.includes(field)) {
    return (line) => {
      if (isEmpty(line)) return null;
      if (Object.hasOwn(STAND_IN_TEXTS, String(line[column]))) return STAND_IN_TEXTS[line[column] as "same"];
      throw new RecordError(`the ${field} is a decimal number or an object, and SQL cannot tell whether it changed.`);
    };
  }
  if (!SUMMED_FIELDS.includes(field)) return readRaw;
  return (line, rows) => {
    if (line[column] === SUMMED) return Number(line[`${column}_sum`]) / PICODOLLARS;
    const raw = readRaw(line, rows);
    const each = readAmount(raw, field);
    return each === null ? raw : (Math.round(each * PICODOLLARS) * rows) / PICODOLLARS;
  };
}

/** A recorded response fills a field that its row lacks, but not one that is null, and the engine cannot tell the two apart. */
function requireClearResponse(record: Record<string, unknown>, labels: CountedRun["labels"]): void {
  const valueIn = (field: FieldName): unknown => (labels.has(field) ? record[labels.get(field) as string] : undefined);
  const isUnclear =
    valueIn("verdict") === null
      ? mayBeResponse(valueIn("pass_probability")) || mayBeResponse(valueIn("probability"))
      : valueIn("probability") === null &&
        mayBeResponse(valueIn("verdict")) &&
        readStage(valueIn("decided_by")) === "reference";
  if (isUnclear) throw new RecordError("the row has a recorded response beside an empty verdict or probability.");
}

/** Reads one side of the counts as a run. Its `input` is still that of rows from memory. */
export async function readStandIns(lines: Iterable<CountLine>, run: CountedRun): Promise<ReadRun> {
  const fields = [...run.labels].filter(([field]) => field !== "id");
  const readers = fields.map(([field, label]) => ({ label, read: buildFieldReader(run.side, field) }));
  const [idLabel, presence] = [run.labels.get("id") as string, presenceColumn(run.side)];
  const [ids, counts]: [string[], number[]] = [[], []];
  const nameRow = (id: string): string => `${run.name}, ${run.describe(id)}`;

  function toRecord(line: CountLine): Record<string, unknown> {
    const rows = Number(line.row_count);
    if (!Number.isSafeInteger(rows) || rows < 1) throw new RecordError(`row_count is ${quote(line.row_count)}.`);
    if (line[presence] !== "once")
      throw new RecordError(ON_IDS[line[presence] as "no id"] ?? `${presence} is ${quote(line[presence])}.`);
    const record: Record<string, unknown> = ids.length > 0 ? {} : Object.fromEntries(run.columns.map((name) => [name]));
    record[idLabel] = line.id;
    for (const { label, read } of readers) record[label] = read(line, rows);
    if (run.mayLackKeys) requireClearResponse(record, run.labels);
    ids.push(String(line.id));
    counts.push(rows);
    return record;
  }

  function* listRecords(): Generator<object> {
    for (const line of lines) {
      try {
        if (line[presence]) yield toRecord(line);
      } catch (error) {
        if (!(error instanceof RecordError)) throw error;
        throw new EngineRefusal(say`${line.id === null ? run.name : nameRow(String(line.id))}: ${error.detail}`);
      }
    }
    if (ids.length === 0) throw new InputError(`${run.name} is empty: it has no rows.`);
  }

  const file = { source: { from: listRecords(), name: run.name }, plan: run.plan };
  return readRun(file, {
    standIns: { countAt: (place) => counts[place - 1] as number, name: (place) => nameRow(ids[place - 1] as string) },
  });
}
