import { InputError } from "../../base/input-error.js";
import { fieldOption, type Message, say } from "../../base/message.js";
import { isRecord } from "../../base/objects.js";
import type { InputInfo } from "../../base/result.js";
import { count, plural, present, quote, sentences, suggest } from "../../base/words.js";
import { Expression } from "../expressions/expression.js";
import { nameStep, quoteStep, type Step } from "../expressions/step.js";
import { placeIn, RecordError, SHARD_PLACES, type Whereabouts } from "../files/place.js";
import { pickExactly } from "../formats/json-text.js";
import { DerivedColumn, orderColumns } from "./derived-column.js";
import { looseName } from "./paths.js";
import type { IdleStep } from "./reshape-options.js";

interface Reshaped {
  readonly summary: InputInfo["reshaped"];
  readonly idleSteps: readonly IdleStep[];
  readonly warnings: readonly Message[];
}

interface PlacedRecord {
  readonly record: unknown;
  readonly place: number;
  /** Its source text, where it has one. */
  readonly json: string | undefined;
  /** Columns that each of its rows keeps. */
  readonly shared: object | undefined;
}

/** A JSON document is one record, which its file's name is enough to find. */
function placeOfRecord(where: Whereabouts, place: number): string {
  return where.unit === "item" ? (where.shards[Math.floor(place / SHARD_PLACES)] ?? where.name) : placeIn(where, place);
}

function describeAbsent({ step, absent }: Expression): Message[] {
  return absent.map(
    ({ name, neighbours }) =>
      say`No record has ${quote(name)}, which ${nameStep(step)} reads. ${suggest(name, neighbours)}`,
  );
}

/** A field matches in any spelling and an expression does not, so this is an easy slip. */
function isMisspelt({ absent }: Expression): boolean {
  return absent.some(({ name, neighbours }) => neighbours.some((key) => looseName(key) === looseName(name)));
}

/** Applies `rows` and `derive` to one source, and notices where they do not do what was meant. */
export class Reshaper {
  readonly splitter: Expression | undefined;
  private readonly columns: readonly DerivedColumn[];
  private readonly unread: readonly Step[];
  private readonly expressions: readonly Expression[];
  private records = 0;
  private recordsWithoutRows = 0;
  private hasListRecords = false;
  /** Records that gave null, which unlike a filter's empty list may be no one's intent. */
  private readonly nulls = { count: 0, firstPlace: 0 };

  /** `isRead` says whether anything reads a column of this name. */
  constructor(steps: readonly Step[], isRead: (column: string) => boolean) {
    const rows = steps.find(({ option }) => option === "rows");
    const derived = steps.filter((step) => step !== rows).map((step) => new DerivedColumn(step));
    this.splitter = rows && new Expression(rows);
    this.columns = orderColumns(derived, isRead);
    this.unread = derived.filter((column) => !this.columns.includes(column)).map(({ step }) => step);
    this.expressions = present([this.splitter, ...this.columns.map(({ expression }) => expression)]);
  }

  mentions(column: string): boolean {
    return this.expressions.some(({ names }) => names.has(column));
  }

  get readsAll(): boolean {
    return this.expressions.some(({ readsAll }) => readsAll);
  }

  /** A record's rows, each with its place: the record's own or, in a whole document, its number among them. */
  listRows({ record, json, shared, place }: PlacedRecord, where: Whereabouts): [row: unknown, place: number][] {
    const withShared = (row: unknown): unknown => (shared && isRecord(row) ? { ...shared, ...row } : row);
    // A reshaped row has no source text to read a long integer from again, so that is done first.
    const whole = withShared(json === undefined ? record : pickExactly(json, record, (value) => value));
    if (!this.splitter) return [[whole, place]];
    const isDocument = where.unit === "item";
    try {
      const rows = this.split(this.splitter, whole, place);
      return rows.map((row, index) => [withShared(row), isDocument ? place + index : place]);
    } catch (error) {
      if (!(error instanceof RecordError)) throw error;
      throw new InputError(sentences(say`${placeOfRecord(where, place)}: ${error.detail}`, ...this.listDoubts()));
    }
  }

  private split(splitter: Expression, record: unknown, place: number): Record<string, unknown>[] {
    const given = splitter.evaluate(record);
    const rows: unknown[] = Array.isArray(given) ? given : given === null ? [] : [given];
    this.records += 1;
    this.hasListRecords ||= Array.isArray(record);
    if (rows.length === 0) this.recordsWithoutRows += 1;
    if (given === null && this.nulls.count++ === 0) this.nulls.firstPlace = place;
    if (rows.every(isRecord)) return rows;
    const stray = rows.find((row) => !isRecord(row));
    throw new RecordError(
      say`${quoteStep(splitter.step)} gave ${quote(stray)} as a row; expected an object with named fields.${Array.isArray(stray) ? " To flatten a list of lists, end it with | []." : ""}`,
    );
  }

  derive(row: Record<string, unknown>): Record<string, unknown> {
    if (this.columns.length === 0) return row;
    const copy: Record<string, unknown> = {};
    // A spread would miss inherited columns, and the row itself may be the caller's.
    for (const key in row) copy[key] = row[key];
    for (const column of this.columns) column.addTo(copy);
    return copy;
  }

  /** What may lie behind a fault in a row. */
  listDoubts(): Message[] {
    return this.expressions.flatMap(describeAbsent);
  }

  /** Why there are no rows, if there were records. */
  explainNoRows(name: string): Message | undefined {
    if (!this.splitter || this.records === 0) return undefined;
    return sentences(
      say`In ${name}, ${quoteStep(this.splitter.step)} gave no rows.`,
      ...describeAbsent(this.splitter),
      this.hasListRecords && "It is given the whole document, which is a list: reach its items with [*].",
    );
  }

  finish(where: Whereabouts): Reshaped {
    const inFile = (text: Message): Message => say`${where.name}: ${text}`;
    const explain = (expression: Expression): Message => inFile(sentences(...describeAbsent(expression)));
    const blind = this.columns.filter(({ expression }) => expression.hasFoundNothing);
    // Such as `typo != null`, which is false on every row.
    const wrong = blind.find(({ hasValues }) => hasValues)?.expression ?? this.expressions.find(isMisspelt);
    if (wrong) throw new InputError(explain(wrong));

    const idleSteps = [
      ...blind.map(({ step, expression }) => ({ step, reason: explain(expression) })),
      ...this.unread.map((step) => ({
        step,
        reason: say`${nameStep(step)} adds a column that nothing reads. Give it a field's name, or add ${fieldOption("NAME", step.column)}.`,
      })),
    ];
    const sided = idleSteps.find(({ step }) => step.side !== undefined);
    if (sided) throw new InputError(sided.reason);

    const used = this.columns.filter((column) => !blind.includes(column));
    const { splitter, nulls, records, recordsWithoutRows } = this;
    const warnings = present([
      ...present([splitter, ...used.map(({ expression }) => expression)])
        .flatMap((expression) => [...describeAbsent(expression), ...expression.warnings])
        .map(inFile),
      ...used.map(({ step, hasValues }) => !hasValues && inFile(say`${quoteStep(step)} gave null on every row.`)),
      splitter &&
        nulls.count > 0 &&
        say`${nameStep(splitter.step)} gave null for ${count(nulls.count)} of ${plural(records, "record")}, first at ${placeOfRecord(where, nulls.firstPlace)}. They are in no figure.`,
    ]);
    const derive = Object.fromEntries(used.map(({ step }) => [step.column, step.text]));
    const summary = { rows: splitter?.step.text ?? null, recordsWithoutRows, derive };
    return { summary: splitter || used.length > 0 ? summary : undefined, idleSteps, warnings };
  }
}
