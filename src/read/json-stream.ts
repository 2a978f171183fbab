import { Assembler } from "stream-json/core/assembler.js";
import { jsonParser, type Token } from "stream-json/core/parser.js";
import { InputError } from "../input-error.js";
import { errorAt, type RecordSink } from "./format.js";
import { knownListPath, severalLists } from "./json.js";
import { exactNumber, withoutPythonNumbers } from "./json-text.js";
import { LIMITS, ROW_TOO_LONG } from "./limits.js";

const CHUNK_CHARACTERS = 2 ** 18;

/** Whole strings and what lies between them, up to the last comma: a place at which no word or string is cut. */
const UP_TO_LAST_COMMA = /^(?:[^",]*(?:"[^"\\]*(?:\\.[^"\\]*)*"[^",]*)*,)*/s;

/** Builds values from tokens, and hands each row over in place of adding it to its list. */
class RowAssembler extends Assembler {
  rows = 0;
  private list: unknown;
  private listPath: string | undefined;
  private readonly keys: string[] = [];

  constructor(
    private readonly name: string,
    private readonly sink: RecordSink,
  ) {
    super();
  }

  take(token: Token): void {
    if (token.name === "keyValue" && this.depth === 1) this.keys.push(token.value);
    if (token.name === "startObject" && this.depth <= 3 && Array.isArray(this.current) && this.current !== this.list)
      this.consider();
    if (token.name === "numberValue") this.stringValue(exactNumber(token.value) as unknown as string);
    else this.consume(token);
    if (this.current === this.list && Array.isArray(this.list) && this.list.length > 0)
      this.sink.take(this.list.pop(), ++this.rows);
  }

  private consider(): void {
    const path = this.path.join(".");
    const known = knownListPath(this.keys);
    if (known ? path !== known : this.depth > 2 && path !== "results.results") return;
    if (this.listPath !== undefined) throw severalLists(this.name, [this.listPath, path]);
    [this.list, this.listPath] = [this.current, path];
  }
}

/** Reads the rows of a JSON document that is too long to hold, of which `start` has been read. */
export async function streamRows(
  name: string,
  start: string,
  rest: AsyncIterable<string>,
  sink: RecordSink,
): Promise<void> {
  const parse = jsonParser({ streamValues: false, maxDepth: LIMITS.nesting });
  const assembler = new RowAssembler(name, sink);
  const fault = (message: string): InputError => errorAt(name, "item", assembler.rows + 1, message);
  let [held, sinceLastRow] = ["", 0];

  function feed(text: string): void {
    let tokens: Token[];
    try {
      tokens = (parse(withoutPythonNumbers(text)) as { values?: Token[] }).values ?? [];
    } catch (error) {
      throw fault(
        `the JSON is broken (${(error as Error).message}). Mend it or, if it has one object a line, add --format jsonl.`,
      );
    }
    const before = assembler.rows;
    for (const token of tokens) assembler.take(token);
    if (assembler.rows > before) sinceLastRow = 0;
  }
  function add(text: string): void {
    held += text;
    sinceLastRow += text.length;
    if (sinceLastRow > LIMITS.rowCharacters && !(assembler.rows > 0 && assembler.path[0] === "reductions"))
      throw fault(`${ROW_TOO_LONG}.`);
    const whole = text.includes(",") ? (UP_TO_LAST_COMMA.exec(held)?.[0] ?? "") : "";
    feed(whole);
    held = held.slice(whole.length);
  }

  for (let at = 0; at < start.length; at += CHUNK_CHARACTERS) add(start.slice(at, at + CHUNK_CHARACTERS));
  for await (const text of rest) add(text);
  feed(`${held} `);
  if (!assembler.done) throw new InputError(`${name} is cut off after item ${assembler.rows}: its JSON never closes.`);
}
