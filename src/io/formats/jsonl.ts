import { option, say } from "../../base/message.js";
import type { InputFile } from "../files/input-file.js";
import { LIMITS, ROW_TOO_LONG } from "../files/limits.js";
import { errorAt, RecordError } from "../files/place.js";
import { type Format, type RecordSink, showFault } from "./format.js";
import { parseJson } from "./json-text.js";

export async function readJsonLines(
  file: InputFile,
  sink: Pick<RecordSink, "take" | "takeBrokenLine" | "isAgentLog">,
): Promise<void> {
  let line = 0;
  function takeLine(text: string, isLast: boolean): void {
    line += 1;
    // Files joined with `cat` keep their byte-order marks, which `trim` counts as space.
    if (text.length > LIMITS.rowCharacters) throw errorAt(file.name, "line", line, `${ROW_TOO_LONG}.`);
    const json = text.trim();
    if (json === "") return;
    let record: unknown;
    try {
      record = parseJson(json);
    } catch (error) {
      if (error instanceof RecordError) throw errorAt(file.name, "line", line, error.detail);
      const hasBareReturns = /\}\r\s*\{/.test(json);
      if (sink.takeBrokenLine && !hasBareReturns) {
        sink.takeBrokenLine(line);
        return;
      }
      const remedy = hasBareReturns
        ? "Its lines end in a bare carriage return: save it with LF or CRLF line ends."
        : isLast
          ? "The file seems to be cut off here: finish the run, or delete this line."
          : say`Each line must be one whole JSON object: mend or delete this one, or name another format with ${option("format")}.`;
      throw errorAt(file.name, "line", line, say`${showFault(json, "the line", sink)} is not valid JSON. ${remedy}`);
    }
    sink.take(record, line, json);
  }

  // Only \n ends a line: answers hold U+2028 and other separators unescaped.
  let unfinished = "";
  for await (const chunk of file.text({ mayBeCutOff: sink.isAgentLog })) {
    let start = 0;
    for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n", start)) {
      takeLine(unfinished + chunk.slice(start, end), false);
      unfinished = "";
      start = end + 1;
    }
    unfinished += chunk.slice(start);
    if (unfinished.length > LIMITS.rowCharacters) throw errorAt(file.name, "line", line + 1, `${ROW_TOO_LONG}.`);
  }
  takeLine(unfinished, true);
}

export const jsonl: Format = {
  name: "jsonl",
  unit: "line",
  read: readJsonLines,
};
