import { InputError } from "../../base/input-error.js";
import type { Message } from "../../base/message.js";
import { quote } from "../../base/words.js";
import type { InputFile } from "../files/input-file.js";
import type { Unit } from "../files/place.js";

/** With no keys, it leads to the document itself: the list of rows, or the only row. */
export type KeyPath = readonly string[];

/** A kind of JSON document, as declared by whoever knows it. */
export interface DocumentLayout {
  /** May be asked of a document that is still being read, and whose lists are cut to their first item. */
  recognises(document: Record<string, unknown>): boolean;
  /** For each list of its rows, in order, the keys that lead to it. */
  readonly rowsPaths?: readonly KeyPath[];
  /** Why it has no rows to read, in words that follow the file's name. */
  readonly refusal?: string;
  /** A warning about the document as a whole, if it needs one. */
  check?(name: string, document: unknown, rows: number): string | undefined;
}

/** Takes the records of an input, one at a time. */
export interface RecordSink {
  /** Whether a column's name is one that the reader of these records looks for. It finds a table's header. */
  wants(column: string): boolean;
  /** `json` is the record's source text, where it has one, for reading long integers again. */
  take(record: unknown, place: number, json?: string): void;
  /** Where this is set, it is told of a line of JSONL that is not JSON, and the file is not refused for it. */
  readonly takeBrokenLine?: ((place: number) => void) | undefined;
  /** Told of the JSON document whose list held the rows, since it may be one page of several. */
  notePage?(document: unknown): void;
  warn(message: Message): void;
  /** The first that recognises a JSON document says where its rows are. */
  readonly layouts: readonly DocumentLayout[];
  /** Set where a JSON document is one record, whose rows the sink will find. */
  readonly takesDocuments?: boolean;
  /** Set for an agent's log. Its last line may still be being written, and no message may quote its text. */
  readonly isAgentLog?: boolean | undefined;
  /** Asked of a table with no clear header: throws if it is a known export that must not be read. */
  refuseExport(file: InputFile): void;
}

export interface Format {
  readonly name: string;
  /** What a record's place counts. */
  readonly unit: Unit;
  /** Columns whose values tell apart the runs that one file can hold. */
  readonly runKeys?: readonly string[];
  read(file: InputFile, sink: RecordSink): Promise<void>;
}

/** A faulty piece of a file, for a message: quoted or, where it may be a conversation, only named. */
export function showFault(text: unknown, name: string, { isAgentLog }: Pick<RecordSink, "isAgentLog">): string {
  return isAgentLog ? name : quote(text);
}

/** Runs a library's reader, whose every failure means that the file is not what it should be. */
export async function orDamaged<Value>(
  { name }: InputFile,
  kind: string,
  read: () => Value | Promise<Value>,
): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${name} is damaged, cut off, or not ${kind}: ${(error as Error).message}`);
  }
}
