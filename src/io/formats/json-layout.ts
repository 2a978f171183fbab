import { InputError, LayoutError } from "../../base/input-error.js";
import { isRecord, listOf, recordOf } from "../../base/objects.js";
import { list, quote } from "../../base/words.js";
import type { DocumentLayout, RecordSink } from "./format.js";
import { isEmptyPage } from "./pages.js";

export interface RowsPlace {
  /** The keys that lead to the rows; none where the document is itself the list, or the only row. */
  readonly path: readonly string[];
  readonly laterPath?: readonly string[] | undefined;
  readonly layout?: DocumentLayout;
}

export function findLayout(document: unknown, { layouts }: RecordSink): DocumentLayout | undefined {
  return isRecord(document) ? layouts.find((layout) => layout.recognises(document)) : undefined;
}

/** No list is looked at past its first item, so the outline of a long document gives the same answer as the whole. */
export function findRows(name: string, document: unknown, sink: RecordSink): RowsPlace {
  if (!isRecord(document)) return { path: [] };
  const layout = findLayout(document, sink);
  if (layout?.refusal) throw new InputError(`${name} ${layout.refusal}`);
  if (layout?.rowsPath) return { path: layout.rowsPath, laterPath: layout.laterRowsPath, layout };
  const keys = Object.keys(document);
  if (keys.some((key) => sink.wants(key))) return { path: [] };
  const holdsRows = isEmptyPage(document) ? Array.isArray : (value: unknown) => isRecord(listOf(value)[0]);
  const lists = keys.filter((key) => holdsRows(document[key]));
  if (lists.length > 1)
    throw new LayoutError(`${name} holds several lists: ${list(lists.map(quote))}.`, "Save the rows alone.");
  return { path: lists };
}

/** Hands over the rows that `document` holds, after `streamed` that were taken out of it, and then its warning. */
export function takeRows(
  name: string,
  document: unknown,
  { path, laterPath, layout }: RowsPlace,
  sink: RecordSink,
  streamed: number = 0,
): void {
  const follow = (keys: readonly string[]): unknown =>
    keys.reduce((value: unknown, key) => recordOf(value)[key], document) ?? [];
  const rows = (laterPath ? [path, laterPath] : [path]).flatMap(follow);
  for (const [index, row] of rows.entries()) sink.take(row, streamed + index + 1);
  if (path.length > 0) sink.notePage?.(document);
  const warning = layout?.check?.(name, document, streamed + rows.length);
  if (warning) sink.warn(warning);
}
