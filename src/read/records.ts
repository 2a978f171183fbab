import { InputError } from "../input-error.js";
import { quote } from "../words.js";
import { errorAt, RecordError, type RecordSink, type Unit } from "./format.js";
import { formatOf } from "./formats.js";
import { InputFile } from "./input-file.js";
import { isRecord } from "./json-text.js";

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

/** A file's path, rows from memory, or either with a function that maps each row. */
export type Source = string | Rows | MappedSource;

export interface FileOptions {
  /** For text that is not UTF-8. */
  readonly encoding?: string | undefined;
  /** Overrides the format that is recognised from the file. */
  readonly format?: string | undefined;
}

export interface Provenance {
  readonly name: string;
  readonly format: string;
  readonly unit: Unit;
  readonly sha256: string | null;
  readonly rows: number;
}

export interface RowSink extends Pick<RecordSink, "wants"> {
  take(record: Record<string, unknown>, place: number, json?: string): void;
}

export function unpack(source: Source, role: string): MappedSource & { readonly name: string } {
  const isRows = (value: unknown): value is Rows =>
    typeof value === "object" && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value);
  const mapped = typeof source === "string" || isRows(source) ? { from: source } : source;
  if (typeof mapped?.from !== "string" && !isRows(mapped?.from)) {
    throw new InputError(`The ${role} is ${quote(source)}; expected a path, a list of rows, or { from, map }.`);
  }
  return { ...mapped, name: typeof mapped.from === "string" ? mapped.from : (mapped.name ?? `the ${role} rows`) };
}

/** Feeds every record of a source to a sink, and puts the place on whatever the sink objects to. */
export async function readRecords(
  source: Source,
  role: string,
  options: FileOptions,
  sink: RowSink,
): Promise<Provenance> {
  const { from, name, map } = unpack(source, role);
  let unit: Unit = "row";
  let rows = 0;

  function mapped(record: unknown): unknown {
    try {
      return map ? map(record) : record;
    } catch (error) {
      throw new RecordError(`the map function threw: ${error instanceof Error ? error.message : quote(error)}`);
    }
  }
  function take(original: unknown, place: number, json?: string): void {
    try {
      const record = mapped(original);
      if (!isRecord(record))
        throw new RecordError(`the row is ${quote(record)}; expected an object with named fields.`);
      rows += 1;
      sink.take(record, place, map ? undefined : json);
    } catch (error) {
      throw error instanceof RecordError ? errorAt(name, unit, place, error.message) : error;
    }
  }

  let origin: Pick<Provenance, "format" | "sha256"> = { format: "memory", sha256: null };
  if (typeof from === "string") {
    const file = await InputFile.open(from, options.encoding);
    const format = await formatOf(file, options.format);
    unit = format.unit;
    if (file.head.trim() !== "") await format.read(file, { wants: (column) => sink.wants(column), take });
    origin = { format: format.name, sha256: file.sha256 };
  } else {
    for await (const record of from) take(record, rows + 1);
  }
  if (rows === 0)
    throw new InputError(`${name} is empty: it has no rows. Check that the run finished and wrote its log.`);
  return { name, unit, rows, ...origin };
}
