import { InputError, LayoutError } from "../../base/input-error.js";
import { followKeys, isRecord, listOf } from "../../base/objects.js";
import { list, quote } from "../../base/words.js";
import type { DocumentLayout, KeyPath, RecordSink } from "./format.js";
import { isEmptyPage } from "./pages.js";

export function findLayout(document: unknown, { layouts }: RecordSink): DocumentLayout | undefined {
  return isRecord(document) ? layouts.find((layout) => layout.recognises(document)) : undefined;
}

/** No list is looked at past its first item, so the outline of a long document gives the same answer as the whole. */
export function findRows(name: string, document: unknown, sink: RecordSink): readonly KeyPath[] {
  if (!isRecord(document)) return [[]];
  const layout = findLayout(document, sink);
  if (layout?.refusal) throw new InputError(`${name} ${layout.refusal}`);
  if (layout?.rowsPaths) return layout.rowsPaths;
  const keys = Object.keys(document);
  if (keys.some((key) => sink.wants(key))) return [[]];
  const holdsRows = isEmptyPage(document) ? Array.isArray : (value: unknown) => isRecord(listOf(value)[0]);
  const lists = keys.filter((key) => holdsRows(document[key]));
  if (lists.length > 1)
    throw new LayoutError(`${name} holds several lists: ${list(lists.map(quote))}.`, "Save the rows alone.");
  return [lists];
}

/** Hands over the rows that `document` holds, after `streamed` that were taken out of it, and then its warning. */
export function takeRows(
  name: string,
  document: unknown,
  paths: readonly KeyPath[],
  sink: RecordSink,
  streamed: number = 0,
): void {
  const rows = paths.flatMap((path) => followKeys(document, path) ?? []);
  for (const [index, row] of rows.entries()) sink.take(row, streamed + index + 1);
  if (paths.flat().length > 0) sink.notePage?.(document);
  const warning = findLayout(document, sink)?.check?.(name, document, streamed + rows.length);
  if (warning) sink.warn(warning);
}
