import { quote } from "../../base/words.js";
import { isStringPart, type Lookups, readCellValue } from "./xlsx-values.js";
import { visitElements, type XmlElement } from "./xml.js";

/** Both count from 1. */
interface Position {
  readonly row: number;
  readonly column: number;
}

/** The position of a cell such as `B2`. */
function parseAddress(address: string): Position {
  const [, letters, digits] = /^\$?([A-Z]{1,3})\$?(\d+)$/.exec(address) ?? [];
  if (!letters) throw new Error(`${quote(address)} is no cell's address`);
  let column = 0;
  for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
  return { row: Number(digits), column };
}

interface Range {
  readonly first: Position;
  readonly last: Position;
}

/** Such as `B2:B9`. */
function parseRange(range: string): Range {
  const [first = "", last = first] = range.split(":");
  return { first: parseAddress(first), last: parseAddress(last) };
}

/** A worksheet, read in one pass. Only filled cells are held, however far apart they stand. */
export class Sheet {
  /** The numbers of the rows, and of the columns, that hold a value, in order. */
  readonly rows: number[] = [];
  readonly columns: readonly number[];
  /** The cells with a formula that was never calculated, which read as empty. */
  readonly uncalculated: { address: string; column: number }[] = [];
  /** Ranges whose value only the first cell holds. */
  private readonly merged: Range[] = [];
  /** By column number, then by the index in `rows`. */
  private readonly values = new Map<number, Map<number, unknown>>();

  constructor(xml: string, lookups: Lookups) {
    let previous: Position = { row: 1, column: 0 };
    let text = "";
    let hasFormula = false;
    /** Only the first cell of an array formula's range holds the formula. */
    let arrays: Range[] = [];
    const zeros: { address: string; column: number; index: number }[] = [];
    const calculatedColumns = new Set<number>();
    const takeCell = ({ attributes, parent }: XmlElement): void => {
      // A cell with no address follows the one before it.
      const implied = { row: Number(parent?.attributes.r ?? previous.row), column: previous.column + 1 };
      const { row, column } = attributes.r ? parseAddress(attributes.r) : implied;
      const address = attributes.r ?? `R${row}C${column}`;
      const isInOrder = row > previous.row || (row === previous.row && column > previous.column);
      if (!isInOrder) throw new Error(`the cell ${address} is out of order`);
      const value = readCellValue(text, attributes, lookups);
      this.add({ row, column }, value);
      if (
        hasFormula ||
        arrays.some(({ first, last }) => first.column <= column && column <= last.column && row <= last.row)
      ) {
        // A formula that gave empty text has the type "str".
        if (text === "" && attributes.t !== "str") this.uncalculated.push({ address, column });
        else if (value === 0 && lookups.awaitsCalculation) zeros.push({ address, column, index: this.rows.length - 1 });
        else if (typeof value === "number") calculatedColumns.add(column);
      }
      [previous, text, hasFormula] = [{ row, column }, "", false];
    };
    visitElements(xml, (element) => {
      const { name, parent, attributes } = element;
      const holdsValue = name === "v" && parent?.attributes.t !== "inlineStr";
      if (holdsValue || isStringPart(element)) text += element.text;
      else if (name === "f") {
        hasFormula = true;
        if (attributes.t === "array" && attributes.ref)
          arrays = [...arrays.filter(({ last }) => last.row >= previous.row), parseRange(attributes.ref)];
      } else if (name === "c") takeCell(element);
      else if (name === "row" && parent?.name === "sheetData")
        previous = { row: Number(attributes.r ?? previous.row) + 1, column: 0 };
      else if (name === "mergeCell" && attributes.ref) this.merged.push(parseRange(attributes.ref));
    });
    // XlsxWriter stores 0 for a formula unless it is given the result, as another number in the column shows that it was.
    for (const { address, column, index } of zeros.filter(({ column }) => !calculatedColumns.has(column))) {
      this.values.get(column)?.delete(index);
      this.uncalculated.push({ address, column });
    }
    this.columns = [...this.values.keys()].sort((a, b) => a - b);
  }

  /** One value for each of `columns`, in the row at this index of `rows`. */
  cellsAt(index: number): unknown[] {
    return this.columns.map((column) => this.values.get(column)?.get(index) ?? null);
  }

  /** A value that is merged down a column, as a category often is, belongs to each of those rows. */
  fillMergedBelow(headerIndex: number): void {
    const indexes = new Map(this.rows.map((row, index) => [row, index]));
    for (const { first, last } of this.merged) {
      const top = indexes.get(first.row) ?? -1;
      const column = this.values.get(first.column);
      if (top <= headerIndex || !column?.has(top)) continue;
      for (let index = top + 1; (this.rows[index] ?? Infinity) <= last.row; index += 1)
        column.set(index, column.get(top));
    }
  }

  private add({ row, column }: Position, value: unknown): void {
    if (value === null) return;
    if (this.rows.at(-1) !== row) this.rows.push(row);
    const filled = this.values.get(column) ?? new Map<number, unknown>();
    this.values.set(column, filled.set(this.rows.length - 1, value));
  }
}
