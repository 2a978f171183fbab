import { Assembler } from "stream-json/core/assembler.js";
import { jsonParser, type Token } from "stream-json/core/parser.js";
import { InputError } from "../../base/input-error.js";
import { type Message, option, say } from "../../base/message.js";
import type { InputFile } from "../files/input-file.js";
import { LIMITS, ROW_TOO_LONG } from "../files/limits.js";
import { errorAt } from "../files/place.js";
import type { KeyPath, RecordSink } from "./format.js";
import { findLayout, findRows, takeRows } from "./json-layout.js";
import { exactNumber, withoutPythonNumbers } from "./json-text.js";

/** Whole strings and what lies between them, up to the last comma: a place at which no word or string is cut. */
const UP_TO_LAST_COMMA = /^(?:[^",]*(?:"[^"\\]*(?:\\.[^"\\]*)*"[^",]*)*,)*/s;

/** The keys that lead to the rows, if the part of the document that has been read can tell. */
type PathFinder = (documentSoFar: unknown) => KeyPath | undefined;

/** Builds a document's outline from tokens: rows are handed over, and lists outside them keep only their first item. */
class RowAssembler extends Assembler {
  document: unknown;
  /** Items that were handed over or dropped, and so no longer take memory. */
  released = 0;
  /** What stands at the rows' path: their list, or the only row. */
  holder: unknown;
  private holderDepth = Number.POSITIVE_INFINITY;

  constructor(
    private readonly findPath: PathFinder,
    private readonly sink: RecordSink,
    public rows: number = 0,
  ) {
    super();
  }

  take(token: Token): void {
    if (token.name === "numberValue") this.stringValue(exactNumber(token.value) as unknown as string);
    else this.consume(token);
    if (this.depth <= 1) this.document = this.current;
    if (this.depth < this.holderDepth) this.holderDepth = Number.POSITIVE_INFINITY;
    const hasOpened = token.name === "startArray" || token.name === "startObject";
    if (hasOpened && this.holder === undefined && this.isAtRows())
      [this.holder, this.holderDepth] = [this.current, this.depth];
    if (Array.isArray(this.current)) this.release(this.current);
  }

  private isAtRows(): boolean {
    const path = this.findPath(this.document);
    return path?.length === this.depth - 1 && this.path.every((key, index) => key === path[index]);
  }

  private release(items: unknown[]): void {
    const isRow = items === this.holder && items.length > 0;
    const isUnneeded = this.depth < this.holderDepth && items.length > 1;
    if (!isRow && !isUnneeded) return;
    const item = items.pop();
    this.released += 1;
    if (isRow) this.sink.take(item, ++this.rows);
  }
}

async function assemble(name: string, chunks: AsyncIterable<string>, assembler: RowAssembler): Promise<RowAssembler> {
  const parse = jsonParser({ streamValues: false, maxDepth: LIMITS.nesting });
  const fault = (message: Message): InputError => errorAt(name, "item", assembler.rows + 1, message);
  let [held, sinceRelease] = ["", 0];

  function feed(text: string): void {
    let tokens: Token[];
    try {
      tokens = (parse(withoutPythonNumbers(text)) as { values?: Token[] }).values ?? [];
    } catch (error) {
      throw fault(
        say`the JSON is broken (${(error as Error).message}). Mend it or, if it has one object a line, add ${option("format", "jsonl")}.`,
      );
    }
    const before = assembler.released;
    for (const token of tokens) assembler.take(token);
    if (assembler.released > before) sinceRelease = 0;
  }
  function add(text: string): void {
    held += text;
    sinceRelease += text.length;
    if (sinceRelease > LIMITS.rowCharacters) throw fault(`${ROW_TOO_LONG}.`);
    const whole = text.includes(",") ? (UP_TO_LAST_COMMA.exec(held)?.[0] ?? "") : "";
    feed(whole);
    held = held.slice(whole.length);
  }

  for await (const text of chunks) add(text);
  feed(`${held} `);
  if (!assembler.done) throw new InputError(`${name} is cut off after item ${assembler.rows}: its JSON never closes.`);
  return assembler;
}

/**
 * Reads the rows of a JSON document that is too long to hold; `chunks` is its text from the start. Any later key could
 * move the rows of an unknown layout, so such a document is read twice: for its outline, and then for its rows.
 */
export async function streamRows(
  file: Pick<InputFile, "name" | "text">,
  sink: RecordSink,
  chunks: AsyncIterable<string> = file.text(),
): Promise<void> {
  const findEarly: PathFinder = (soFar) => (Array.isArray(soFar) ? [] : findLayout(soFar, sink)?.rowsPaths?.[0]);
  let read = await assemble(file.name, chunks, new RowAssembler(findEarly, sink));
  const paths = findRows(file.name, read.document, sink);
  for (const path of read.holder === undefined ? paths : paths.slice(1))
    read = await assemble(file.name, file.text(), new RowAssembler(() => path, sink, read.rows));
  takeRows(file.name, read.document, paths.slice(-1), sink, read.rows);
}
