import { fieldOption, type Message, say } from "../../../base/message.js";
import { isRecord, withoutUndefined } from "../../../base/objects.js";
import { list, present, quote } from "../../../base/words.js";
import { HARNESSES } from "../../../harnesses/harnesses.js";
import { pickExactly } from "../../../io/formats/json-text.js";
import { Composite, listHeads, looseName } from "../../../io/records/paths.js";
import type { Source } from "../../../io/records/records.js";
import { exactText } from "../../../io/records/values.js";
import type { Item } from "../../../runtime/log-row.js";
import { FIELDS, type FieldName, ITEM_FIELDS } from "../../read/options.js";
import { revisitRows } from "../../read/read-run.js";
import { AT, type NamedRow } from "../../read/row-builder.js";
import type { SettledRun } from "../../read/run.js";
import type { FoundRecord } from "../../read/totals-filter.js";
import type { JudgedRow } from "./judged-row.js";

/** What a judge is given of a row. */
export interface ItemColumns {
  /** recut's own fields, under their usual names. */
  readonly fields: Item;
  /** The record's columns, but for those that tell of a verdict. */
  readonly own: Record<string, unknown>;
}

/** Marks the rows of a file that asks for verdicts. */
export const ASK_COLUMN = "recut_ask";

/** What else tells of an earlier grading, beside the fields that decide a figure. */
const LOG_COLUMNS = [
  "explanation",
  "first_error",
  "audit_error",
  "audit_seed",
  "request_hash",
  "request_hash_of",
  "run_hash",
  ASK_COLUMN,
];

function tellsOfGrading(field: string): boolean {
  return field !== "system" && !ITEM_FIELDS.includes(field as FieldName);
}

/** The loose names of the columns that give a verdict, a probability, the truth or a bill, directly or by an expression. */
async function listGradingColumns({ input, plan }: SettledRun): Promise<Set<string>> {
  const paths = Object.entries(input.fields).flatMap(([field, path]) => (tellsOfGrading(field) ? listHeads(path) : []));
  const explanation = plan.shownFields.find(({ name }) => name === "explanation")?.path;
  const columns = new Set([
    ...paths,
    ...(explanation ? listHeads(explanation) : []),
    ...[...FIELDS.filter(tellsOfGrading), ...LOG_COLUMNS].map(looseName),
  ]);
  if (plan.steps.length === 0) return columns;
  const { Expression } = await import("../../../io/expressions/expression.js");
  // A set visits what is added to it during the loop.
  for (const column of columns)
    for (const step of plan.steps.filter((own) => looseName(own.column) === column))
      for (const name of new Expression(step).names) columns.add(looseName(name));
  return columns;
}

/** Reads some rows again, for all that a judge needs of them. Gives a warning where that leaves out more than a verdict. */
export async function readItems(
  source: Source,
  run: SettledRun,
  rows: readonly JudgedRow[],
  take: (row: JudgedRow, columns: ItemColumns) => void,
): Promise<Message[]> {
  const byIndex = new Map(rows.map((row) => [row.index, row]));
  const grading = await listGradingColumns(run);
  // A harness's record holds its grader's verdict in many places.
  const harness = HARNESSES.find(({ name }) => name === run.harness);
  const shown = new Set(harness?.questionKeys ?? run.columns.filter((column) => !grading.has(looseName(column))));
  const nested = new Set<string>();

  function visit({ record, values, json }: FoundRecord, { id, category, cluster }: NamedRow, index: number): void {
    const row = byIndex.get(index);
    if (!row) return;
    const own: Record<string, unknown> = {};
    for (const [column, value] of Object.entries(json ? pickExactly(json, record, (all) => all) : record)) {
      if (shown.has(column) && !grading.has(looseName(column))) own[column] = plainValue(value);
      else if (!harness && isRecord(value)) nested.add(column);
    }
    const question = harness?.tell?.(record).question;
    if (question) own.question = plainValue(question);
    const [context, answer] = [AT.context, AT.answer].map((field) => plainValue(values[field]));
    const fields = withoutUndefined({
      id,
      category: category ?? undefined,
      cluster: cluster ?? undefined,
      context,
      answer,
    });
    take(row, { fields, own });
  }

  await revisitRows(source, run, visit, true);
  const inside = [...nested].filter((column) => !Object.values(run.input.fields).includes(column));
  return present([
    inside.length > 0 &&
      say`The judges are not given ${list(inside, 5, quote)}, since a verdict, a probability or the truth is read from inside. To pass on a part of it, add ${fieldOption("context", `${inside[0]}.KEY`)}.`,
  ]);
}

/** As JSON can hold it. An integer too long for a number becomes text. */
function plainValue(value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Composite || Array.isArray(value))
    return (Array.isArray(value) ? value : value.parts).map(plainValue);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, plainValue(part)]));
}

/** recut's fields keep their names. A column that has one of those and holds something else, such as an answer key, becomes `own_NAME`. */
export function toItem({ fields, own }: ItemColumns): Item {
  const item: Record<string, unknown> = { ...fields };
  for (const [column, value] of Object.entries(own)) {
    if (!Object.hasOwn(fields, column)) item[column] = value;
    else if (exactText(value) !== exactText(item[column])) item[`own_${column}`] = value;
  }
  return item as unknown as Item;
}

/** A column named id keeps its own value, so that the options that read the run also read the verdicts that come back. */
export function toAskedRow({ fields, own }: ItemColumns): Record<string, unknown> {
  const idColumn = Object.keys(own).find((column) => looseName(column) === "id");
  return { ...toItem({ fields: idColumn ? { ...fields, id: own[idColumn] as string } : fields, own }) };
}
