// Vega draws a misspelt field as an empty chart, or as one group, and reports nothing.

import type { TopLevelSpec } from "vega-lite";
import { InputError } from "../base/input-error.js";
import { isRecord } from "../base/objects.js";
import { quote, suggest } from "../base/words.js";

export type Spec = Readonly<Record<string, unknown>>;

/** The keys under which a channel or a transform names the fields that it reads. */
const FIELD_KEYS = /^(field|groupby|fold|flatten|pivot|density|quantile|regression|loess|on|impute|key|lookup)$/;
const EXPRESSION_KEYS = /^(calculate|filter|and|or|not)$/;
/** What lies under these may read other rows than the view's, or the columns that Vega-Lite adds. */
const FOREIGN_KEYS = /^(from|scale|axis|legend|header|test)$/;
/** A quoted text is matched first, so that nothing inside one is taken for a field. */
const DATUM_FIELD = /"[^"]*"|'[^']*'|\bdatum(?:\.([\p{L}\p{N}_$]+)|\[(["'])([^\\]*?)\2\])/gu;

/** `a.b` and `a[0]` read the column `a`, and `a\.b` the column `a.b`. */
function toColumn(field: string): string {
  return (field.split(/(?<!\\)[.[]/)[0] as string).replaceAll("\\", "");
}

function listColumnsRead(part: unknown, key: string = ""): string[] {
  if (Array.isArray(part)) return part.flatMap((member) => listColumnsRead(member, key));
  if (typeof part === "string") {
    if (EXPRESSION_KEYS.test(key))
      return [...part.matchAll(DATUM_FIELD)].flatMap((found) => found[1] ?? found[3] ?? []);
    return FIELD_KEYS.test(key) ? [toColumn(part)] : [];
  }
  // A count ignores its field.
  if (!isRecord(part) || FOREIGN_KEYS.test(key) || part.aggregate === "count" || part.op === "count") return [];
  // In a channel, these two keys name no field.
  const isField = (own: string): boolean => (own === "value" && "pivot" in part) || (own === "stack" && "as" in part);
  return Object.entries(part).flatMap(([own, value]) => listColumnsRead(value, isField(own) ? "field" : own));
}

/** Empty where the rows are not known before the chart is drawn. */
function listRows(data: unknown): Spec[] {
  if (!isRecord(data) || data.values === undefined || data.format) return [];
  if (Array.isArray(data.values)) return data.values.map((row) => (isRecord(row) ? row : { data: row }));
  // Vega takes one plain object as a row, but would take a table or a set for one too.
  if (typeof data.values === "object" && Symbol.iterator in Object(data.values))
    throw new InputError("The chart's data.values is not a list of rows. For an Arquero table, give table.objects().");
  return [];
}

/** Only Vega knows which columns a transform leaves. One that cannot run alone, as on a parameter, leaves them unknown. */
async function applyTransform(rows: readonly Spec[], transform: Spec): Promise<Spec[]> {
  const [vega, { compile }] = await Promise.all([import("vega"), import("../report/vega-lite.js")]);
  try {
    const alone = { data: { values: rows.map((row) => ({ ...row })) }, transform: [transform], mark: "point" };
    const { spec } = compile(alone as unknown as TopLevelSpec);
    const view = await new vega.View(vega.parse(spec), { renderer: "none", logLevel: vega.None }).runAsync();
    return view.finalize().data(String(spec.marks?.[0]?.from?.data));
  } catch {
    return [];
  }
}

function requireColumns(reader: string, part: unknown, rows: readonly Spec[] | undefined): void {
  const read = listColumnsRead(part).filter((column) => column !== "");
  if (read.length === 0) return;
  if (!rows) throw new InputError("The chart has no data. Give it rows, as in data: { values: rows }.");
  const unknown = rows.length > 0 && read.find((column) => !rows.some((row) => column in row));
  if (!unknown) return;
  const columns = [...new Set(rows.flatMap(Object.keys))];
  throw new InputError(
    `The chart's ${reader} reads the field ${quote(unknown)}, which no row has there. ${suggest(unknown, columns)}`,
  );
}

/** Follows the rows through each transform and into each view, and refuses a field that they lack at that point. */
export async function requireKnownFields(spec: Spec, inherited?: readonly Spec[], shared: Spec = {}): Promise<void> {
  let rows = spec.data === undefined ? inherited : listRows(spec.data);
  for (const [index, transform] of [spec.transform].flat().filter(isRecord).entries()) {
    requireColumns(`transform ${index + 1}`, transform, rows ?? []);
    // A filter changes no column, and may rightly leave no row.
    if (rows?.length && !("filter" in transform)) rows = await applyTransform(rows, transform);
  }
  requireColumns("facet", spec.facet, rows);
  requireColumns("repeat", { field: isRecord(spec.repeat) ? Object.values(spec.repeat) : spec.repeat }, rows ?? []);
  const encoding = { ...shared, ...(isRecord(spec.encoding) && spec.encoding) };
  for (const [channel, definition] of "mark" in spec ? Object.entries(encoding) : [])
    requireColumns(channel, definition, rows);
  const parts = [spec.layer, spec.hconcat, spec.vconcat, spec.concat, spec.spec].flat().filter(isRecord);
  for (const part of parts) await requireKnownFields(part, rows, part.data === undefined ? encoding : {});
}
