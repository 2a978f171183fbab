import { InputError } from "../../base/input-error.js";
import { isOption, mapParts } from "../../base/message.js";
import { isRecord } from "../../base/objects.js";
import { entriesOf } from "../../base/options.js";
import type { InputInfo } from "../../base/result.js";
import type { FileOptions } from "../../io/records/file-options.js";
import { readRecords } from "../../io/records/read-records.js";
import type { Source } from "../../io/records/records.js";
import { findDefinitions, type ToolDefinition } from "./messages/definitions.js";

/** `format` is for a command's other files, so a catalogue can change only its name. */
function withoutFormatOption(error: unknown): never {
  if (!(error instanceof InputError)) throw error;
  const byName = (format: unknown): string => (format ? `the ending .${format} to its name` : "the file's ending");
  throw new InputError(
    mapParts(error.detail, (part) => (isOption(part) && part.option === "format" ? byName(part.value) : part)),
  );
}

/** For each `tools/list` result, the keys that lead to it and whether another page follows. */
function listPages(given: unknown, path: string): [path: string, hasNext: boolean][] {
  if (Array.isArray(given)) return given.flatMap((entry) => listPages(entry, path));
  if (!isRecord(given)) return [];
  const own = `${path}/${given.server_name ?? given.server ?? given.name ?? ""}`;
  if (Array.isArray(given.tools)) return [[own, Boolean(given.nextCursor ?? given.next_cursor)]];
  return Object.entries(given).flatMap(([key, value]) => listPages(value, `${own}/${key}`));
}

/** A catalogue seldom comes from the same program as the other files, so it takes only the encoding that names it. */
export async function readCatalogue(
  source: Source,
  encoding: FileOptions["encoding"],
): Promise<{ tools: ToolDefinition[]; input: InputInfo; otherEncoding: FileOptions["encoding"] }> {
  const { catalogue, ...others } = Object.fromEntries(entriesOf(encoding));
  const tools: ToolDefinition[] = [];
  const hasLastPage = new Map<string, boolean>();
  function take(record: Record<string, unknown>): void {
    for (const tool of findDefinitions(record)) tools.push(tool);
    for (const [path, hasNext] of listPages(record, "")) hasLastPage.set(path, hasLastPage.get(path) || !hasNext);
  }
  // Any key may be a server's name, so a document is taken whole.
  const plan = { encoding: catalogue, encodingSide: "catalogue" };
  const { input } = await readRecords(source, "catalogue", plan, { wants: () => true, take }).catch(
    withoutFormatOption,
  );
  if ([...hasLastPage.values()].includes(false)) {
    throw new InputError(
      `${input.name} lacks the last page of a tools/list result: its nextCursor says that more tools follow. Save every page, one a line.`,
    );
  }
  if (tools.length === 0) {
    throw new InputError(
      `${input.name} holds no tools. Expected an MCP tools/list result, a list of servers that each have tools, or OpenAI's or Anthropic's tool array.`,
    );
  }
  return { tools, input: { ...input, rows: tools.length }, otherEncoding: others };
}
