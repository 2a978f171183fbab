import { InputError } from "../input-error.js";
import type { InputFile } from "./input-file.js";

export type Unit = "line" | "item" | "row";

/** Takes the records of an input, one at a time. */
export interface RecordSink {
  /** Whether a column's name is one that the reader of these records looks for. It finds a table's header. */
  wants(column: string): boolean;
  /** `json` is the record's source text, where it has one, for reading long integers again. */
  take(record: unknown, place: number, json?: string): void;
}

export interface Format {
  readonly name: string;
  /** What a record's place counts. */
  readonly unit: Unit;
  read(file: InputFile, sink: RecordSink): Promise<void>;
}

/** A fault in one record. Whoever knows the record's place turns it into an `InputError`. */
export class RecordError extends Error {}

export function errorAt(name: string, unit: Unit, place: number, message: string): InputError {
  return new InputError(`${name}, ${unit} ${place}: ${message}`);
}
