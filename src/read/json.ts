import { InputError } from "../input-error.js";
import { list, quote } from "../words.js";
import type { Format } from "./format.js";
import { countLineEnds, type InputFile } from "./input-file.js";
import { isRecord, parseJson, parseJsonExactly } from "./json-text.js";

async function readDocument(file: InputFile): Promise<unknown> {
  let text = "";
  for await (const chunk of file.text()) text += chunk;
  try {
    const document = parseJson(text);
    return /[:[,]\s*-?\d{16,}\s*[,\]}]/.test(text) ? parseJsonExactly(text) : document;
  } catch (error) {
    const position = Number(/position (\d+)/.exec((error as Error).message)?.[1] ?? text.length);
    throw new InputError(
      `${file.name}, line ${countLineEnds(text.slice(0, position)) + 1}: the JSON is broken or cut off near ` +
        `${quote(text.slice(Math.max(0, position - 30), position + 30))}. Mend it or, if it has one object a line, add --format jsonl.`,
    );
  }
}

/** An array of rows, or an object that holds one such array. */
export const json: Format = {
  name: "json",
  unit: "item",
  async read(file, sink) {
    const document = await readDocument(file);
    const isWrapper = isRecord(document) && !Object.keys(document).some((key) => sink.wants(key));
    const lists = Object.entries(isWrapper ? document : {}).filter(
      ([, value]) => Array.isArray(value) && isRecord(value[0]),
    );
    if (lists.length > 1) {
      throw new InputError(
        `${file.name} holds several lists: ${list(lists.map(([key]) => quote(key)))}. Save the rows alone.`,
      );
    }
    for (const [index, record] of [lists[0]?.[1] ?? document].flat().entries()) sink.take(record, index + 1);
  },
};
