import { InputError } from "../../base/input-error.js";
import { count, present } from "../../base/words.js";
import { placeIn, RecordError, SHARD_PLACES, type Whereabouts } from "../../io/files/place.js";
import { exactText, isError, isMissing, readName } from "../../io/records/values.js";
import { AT, type RowBuilder } from "./row-builder.js";

/** What a table's summary line has where the id stands. A composite id pads it with "+". */
export const TOTAL = /^\+*((grand |sub-?)?totals?|sum|average|mean|overall):?\+*$/i;

/** A record whose fields were found, before it is made a row. Its values are indexed by `AT`, and not kept. */
export interface FoundRecord {
  readonly record: Record<string, unknown>;
  readonly values: readonly unknown[];
  readonly place: number;
  /** Its source text, where it has one. */
  readonly json: string | undefined;
}

const OWN_TEXTS = [AT.answer, AT.context, AT.question_hash];

/** The quick way to tell most ids from a total. */
function endsInDigit(id: unknown): boolean {
  const last = typeof id === "string" ? id.charCodeAt(id.length - 1) : 0;
  return last >= 48 && last <= 57;
}

function shardOf(place: number): number {
  return Math.floor(place / SHARD_PLACES);
}

/** No sum gives an answer, an error or a verdict in words. */
function showsQuestion(values: readonly unknown[]): boolean {
  const isWorded = (value: unknown): boolean => !isMissing(value) && !/^\s*[-.]?\d/.test(exactText(value));
  return (
    OWN_TEXTS.some((field) => exactText(values[field]) !== "") ||
    isError(values[AT.error]) ||
    [AT.verdict, AT.pass_probability].some((field) => isWorded(values[field]))
  );
}

/**
 * Keeps rows of totals out of a run. A row that is named like a total is a question if it shows what no sum has, and a
 * total if it has no verdict. Where its figure could be a verdict, such as 1, its place and the other ids decide.
 */
export class TotalsFilter {
  private readonly totals: number[] = [];
  /** Named like a total, with a figure that could be a verdict, and with no question after them so far. */
  private trailing: FoundRecord[] = [];
  private readonly amidQuestions: number[] = [];
  private unclear: number | undefined;
  private areIdsNumbered = true;

  constructor(
    private readonly keep: (found: FoundRecord) => void,
    /** A builder of its own, since one remembers the faults that it meets. */
    private readonly openBuilder: () => RowBuilder,
    /** False for an engine's counts, whose order is not the file's. */
    private readonly isInOrder: boolean,
  ) {}

  take(found: FoundRecord): void {
    const { values, place } = found;
    if (this.trailing.length > 0 && shardOf((this.trailing[0] as FoundRecord).place) !== shardOf(place)) this.endFile();
    const isNumbered = endsInDigit(values[AT.id]) || /\d/.test(readName(values[AT.id], "id") ?? "");
    const isNamed = !isNumbered && TOTAL.test(readName(values[AT.id], "id") ?? "");
    if (!isNamed) this.areIdsNumbered &&= isNumbered;
    if (!isNamed || showsQuestion(values)) {
      if (this.trailing.length > 0) this.keepTrailing();
      this.keep(found);
    } else if (!this.hasVerdict(found)) this.totals.push(place);
    else if (this.isInOrder) this.trailing.push({ ...found, values: [...values] });
    else this.unclear ??= place;
  }

  /** Call after the last record. Gives what a reader must be told. */
  finish(where: Whereabouts, questions: number): string[] {
    this.endFile();
    if (this.unclear !== undefined)
      throw new InputError(
        `${placeIn(where, this.unclear)}: the id is that of a total, but the row could be a graded question. If it sums up other rows, delete it. ` +
          (this.isInOrder
            ? "If it is a question, give it an answer, or move it above another row."
            : "SQL keeps no order of rows, by which the default reader would tell."),
      );
    if (questions === 0 && this.totals.length > 0)
      throw new InputError(`${where.name} has only totals, and no question.`);
    const [[total, ...more], [doubtful]] = [this.totals.sort((a, b) => a - b), this.amidQuestions];
    return present([
      total !== undefined &&
        `${placeIn(where, total)}: left out as a row of totals${more.length > 0 ? `, with ${count(more.length)} more after it` : ""}.`,
      doubtful !== undefined &&
        this.areIdsNumbered &&
        `${placeIn(where, doubtful)}: the id is that of a total, but questions follow, so the row counts as one. If it sums up other rows, delete it.`,
    ]);
  }

  private hasVerdict({ values, place }: FoundRecord): boolean {
    try {
      return this.openBuilder().build(values, place, 1).verdict !== null;
    } catch (error) {
      if (error instanceof RecordError) return false;
      throw error;
    }
  }

  private keepTrailing(): void {
    for (const found of this.trailing.splice(0)) {
      this.amidQuestions.push(found.place);
      this.keep(found);
    }
  }

  /** Below "q1" and "q2", "sum" is a total. Below "min" and "max" it may be either. */
  private endFile(): void {
    for (const { place } of this.trailing.splice(0)) {
      if (this.areIdsNumbered) this.totals.push(place);
      else this.unclear ??= place;
    }
  }
}
