import { InputError } from "../../base/input-error.js";
import { quote } from "../../base/words.js";

/** Objects from memory. An Arquero table is such an iterable. */
export type Rows = Iterable<object> | AsyncIterable<object>;

export interface MappedSource {
  readonly from: string | Rows;
  /** What reports call rows from memory. */
  readonly name?: string;
  /** Turns a row of your own shape into one with recut's fields. */
  // biome-ignore lint/suspicious/noExplicitAny: the row's shape is the caller's, and notebook cells do not declare it
  readonly map?: (row: any) => object;
}

/** The path of a file or a folder of shards, rows from memory, or either with a function that maps each row. */
export type Source = string | Rows | MappedSource;

export function unpack(source: Source, role: string): MappedSource & { readonly name: string } {
  const isRows = (value: unknown): value is Rows =>
    typeof value === "object" && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value);
  const mapped = typeof source === "string" || isRows(source) ? { from: source } : source;
  if (typeof mapped?.from !== "string" && !isRows(mapped?.from)) {
    throw new InputError(`The ${role} is ${quote(source)}; expected a path, a list of rows, or { from, map }.`);
  }
  return { ...mapped, name: typeof mapped.from === "string" ? mapped.from : (mapped.name ?? `the ${role} rows`) };
}
