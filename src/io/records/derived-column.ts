import { InputError } from "../../base/input-error.js";
import { say } from "../../base/message.js";
import { isMissing } from "../../base/missing.js";
import { quote } from "../../base/words.js";
import { Expression } from "../expressions/expression.js";
import { nameStep, type Step } from "../expressions/step.js";
import { RecordError } from "../files/place.js";
import { buildSpellingTest } from "./paths.js";

/** One step of `derive`, in one source. */
export class DerivedColumn {
  readonly expression: Expression;
  /** Whether any row has had a value from it. */
  hasValues = false;
  private hasKeptOwn = false;
  private readonly isSpelling: (key: string) => boolean;

  constructor(readonly step: Step) {
    this.expression = new Expression(step);
    this.isSpelling = buildSpellingTest(step.column);
  }

  /** Replaces the row's own column in any spelling, since a field would find each. */
  addTo(row: Record<string, unknown>): void {
    const { column, side } = this.step;
    const value = this.expression.evaluate(row);
    // As with a field's path, a shared step leaves alone a file that lacks what it reads.
    const leavesAlone = value === null && side === undefined && this.expression.hasFoundNothing;
    if (this.hasKeptOwn && !leavesAlone) {
      throw new RecordError(
        say`this row has what ${nameStep(this.step)} reads, but earlier rows lacked it and kept their own ${quote(column)}. Say which file it is for.`,
      );
    }
    for (const key in row) {
      if (!this.isSpelling(key)) continue;
      if (leavesAlone) this.hasKeptOwn ||= !isMissing(row[key]);
      else if (key !== column) delete row[key];
    }
    if (leavesAlone) return;
    row[column] = value;
    this.hasValues ||= value !== null;
  }
}

/**
 * The columns that are wanted, each after the other derived ones that it reads. The order in which they were given
 * cannot decide that, since a bar's lock does not keep it.
 */
export function orderColumns(all: readonly DerivedColumn[], wants: (column: string) => boolean): DerivedColumn[] {
  const ordered = new Set<DerivedColumn>();
  function add(column: DerivedColumn, waiting: readonly DerivedColumn[]): void {
    if (ordered.has(column)) return;
    if (waiting.includes(column))
      throw new InputError(
        say`${nameStep(column.step)} reads a column that is derived from it. Give one another name.`,
      );
    for (const other of all)
      if (other !== column && column.expression.names.has(other.step.column)) add(other, [...waiting, column]);
    ordered.add(column);
  }
  for (const column of all) if (wants(column.step.column)) add(column, []);
  return [...ordered];
}
