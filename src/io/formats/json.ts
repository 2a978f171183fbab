import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { countLineEnds, type InputFile } from "../files/input-file.js";
import { LIMITS } from "../files/limits.js";
import { RecordError } from "../files/place.js";
import { type Format, type RecordSink, showFault } from "./format.js";
import { findRows, takeRows } from "./json-layout.js";
import { parseJsonWhole } from "./json-text.js";
import { refusePrettyObjects } from "./unread-formats.js";

/** Up to this many characters, a document is parsed whole, which is several times faster. */
const WHOLE_CHARACTERS = 32 * 2 ** 20;

function parseDocument(name: string, text: string, sink: RecordSink): unknown {
  try {
    return parseJsonWhole(text);
  } catch (error) {
    if (error instanceof RecordError) throw new InputError(say`${name}: ${error.detail}`);
    refusePrettyObjects(name, text);
    const position = Number(/position (\d+)/.exec((error as Error).message)?.[1] ?? text.length);
    const near = showFault(text.slice(Math.max(0, position - 30), position + 30), `character ${position}`, sink);
    throw new InputError(
      say`${name}, line ${countLineEnds(text.slice(0, position)) + 1}: the JSON is broken or cut off near
        ${near}. Mend it or, if it has one object a line, add ${option("format", "jsonl")}.`,
    );
  }
}

async function* resume(read: readonly string[], rest: AsyncIterable<string>): AsyncGenerator<string> {
  yield* read;
  yield* rest;
}

async function readWhole(file: InputFile, sink: RecordSink): Promise<unknown> {
  const tooLong = (): InputError =>
    new InputError(
      say`${file.name} is past the limit of ${LIMITS.documentBytes / 2 ** 20} MB for a JSON document that ${option("rows")} is given whole.
        Save it with one record a line, or reshape its rows with ${option("derive")} alone: both stream.`,
    );
  if (file.size > LIMITS.documentBytes) throw tooLong();
  let text = "";
  for await (const chunk of file.text()) {
    text += chunk;
    if (text.length > LIMITS.documentBytes) throw tooLong();
  }
  return parseDocument(file.name, text, sink);
}

/** An array of rows, or an object that holds one such array. */
export const json: Format = {
  name: "json",
  unit: "item",
  async read(file, sink) {
    if (sink.takesDocuments) return sink.take(await readWhole(file, sink), 1);
    const read: string[] = [];
    let length = 0;
    const chunks = file.text();
    for (let next = await chunks.next(); !next.done; next = await chunks.next()) {
      read.push(next.value);
      length += next.value.length;
      if (length > WHOLE_CHARACTERS)
        return (await import("./json-stream.js")).streamRows(file, sink, resume(read, chunks));
    }
    const document = parseDocument(file.name, read.join(""), sink);
    takeRows(file.name, document, findRows(file.name, document, sink), sink);
  },
};
