import { InputError } from "../input-error.js";
import { list, quote } from "../words.js";
import { type Format, RecordError, type RecordSink } from "./format.js";
import { unfinishedLogWarning } from "./harnesses/inspect.js";
import { countLineEnds, type InputFile } from "./input-file.js";
import { isRecord, parseJsonWhole } from "./json-text.js";

/** Up to this many characters, a document is parsed whole, which is several times faster. */
const WHOLE_CHARACTERS = 32 * 2 ** 20;

/** Where a document of a known kind keeps its rows, given the top-level keys seen so far. */
export function knownListPath(keys: readonly string[]): string | undefined {
  if (keys.includes("eval") && keys.includes("status")) return "samples";
  if (keys.includes("formatVersion") && keys.includes("analysis")) return "cells";
  return keys.includes("evalId") ? "results.results" : undefined;
}

export function severalLists(name: string, keys: readonly string[]): InputError {
  return new InputError(`${name} holds several lists: ${list(keys.map(quote))}. Save the rows alone.`);
}

export function parseDocument(name: string, text: string): unknown {
  try {
    return parseJsonWhole(text);
  } catch (error) {
    if (error instanceof RecordError) throw new InputError(`${name}: ${error.message}`);
    const position = Number(/position (\d+)/.exec((error as Error).message)?.[1] ?? text.length);
    throw new InputError(
      `${name}, line ${countLineEnds(text.slice(0, position)) + 1}: the JSON is broken or cut off near ` +
        `${quote(text.slice(Math.max(0, position - 30), position + 30))}. Mend it or, if it has one object a line, add --format jsonl.`,
    );
  }
}

function rowsIn(document: unknown, { name }: InputFile, sink: RecordSink): unknown[] {
  if (!isRecord(document)) return [document].flat();
  const keys = Object.keys(document);
  const path =
    knownListPath(keys) ??
    (isRecord(document.results) && Array.isArray(document.results.results) ? "results.results" : undefined);
  if (path) {
    const rows = [
      path.split(".").reduce((value: unknown, key) => (isRecord(value) ? value[key] : undefined), document) ?? [],
    ].flat();
    const warning = path === "samples" && unfinishedLogWarning(name, document, rows.length);
    if (warning) sink.warn(warning);
    return rows;
  }
  if (keys.includes("n-shot") && keys.includes("results")) {
    throw new InputError(
      `${name} holds lm-evaluation-harness's totals. Name the samples_*.jsonl file that --log_samples writes.`,
    );
  }
  const isWrapper = !keys.some((key) => sink.wants(key));
  const lists = keys.filter((key) => isWrapper && Array.isArray(document[key]) && isRecord(document[key][0]));
  if (lists.length > 1) throw severalLists(name, lists);
  return [lists[0] === undefined ? document : document[lists[0]]].flat();
}

/** An array of rows, or an object that holds one such array. */
export const json: Format = {
  name: "json",
  unit: "item",
  async read(file, sink) {
    let text = "";
    const chunks = file.text();
    for (let next = await chunks.next(); !next.done; next = await chunks.next()) {
      text += next.value;
      if (text.length > WHOLE_CHARACTERS)
        return (await import("./json-stream.js")).streamRows(file.name, text, chunks, sink);
    }
    for (const [index, record] of rowsIn(parseDocument(file.name, text), file, sink).entries())
      sink.take(record, index + 1);
  },
};
