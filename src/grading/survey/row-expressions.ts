import { isRecord } from "../../base/objects.js";
import type { Native } from "../../io/records/harness.js";

const DEEPEST = 3;
const MOST_KEYS = 50;

/** A key in JMESPath. */
function writeName(name: string): string {
  return /^(?!(let|in|null|true|false)$)[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name);
}

/** Makes an object of each list of cells. */
function nameCells(names: readonly string[]): string {
  return `[*].{${names.map((name, index) => `${writeName(name)}: [${index}]`).join(", ")}}`;
}

/** The lists of objects, and the maps whose values have a key in common, at `keys` or below. */
function listCollections(value: unknown, keys: readonly string[]): string[] {
  const path = keys.map(writeName).join(".") || "@";
  if (!isRecord(value)) return Array.isArray(value) && isRecord(value[0]) ? [path] : [];
  const members = Object.values(value);
  const isInAll = (key: string): boolean => members.every((member) => isRecord(member) && key in member);
  if (members.length > 1 && Object.keys(members[0] ?? {}).some(isInAll))
    return [`items(${path})[*].merge([1], {id: [0]})`];
  const inner = keys.length < DEEPEST ? Object.entries(value).slice(0, MOST_KEYS) : [];
  return inner.flatMap(([key, member]) => listCollections(member, [...keys, key]));
}

/** JMESPath expressions for where a JSON document's rows may be: among them, the tables of pandas' `to_json`. */
export function listRowsOfDocument(document: Native): string[] {
  const [names, members] = [Object.keys(document), Object.values(document)];
  const { columns, data } = document;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray))
    return [`data${nameCells(columns.map(String))}`];
  if (members.every((member) => member === null || typeof member !== "object"))
    return new Set(members).size < members.length ? [`items(@)${nameCells(["id", "verdict"])}`] : [];
  // A table that is stored by column pairs its cells by position, so every column must have the same keys in order.
  const [index, ...otherIndexes] = new Set(members.map((member) => Object.keys(member ?? {}).join()));
  const collections = listCollections(document, []);
  if (!index || otherIndexes.length > 0) return collections;
  if (members.every(Array.isArray))
    return collections.length > 0 ? collections : [`zip(${names.map(writeName).join(", ")})${nameCells(names)}`];
  const cells = names.map((name) => `values(${writeName(name)})`).join(", ");
  if (/^[\d,]+$/.test(index)) return [`zip(${cells})${nameCells(names)}`];
  // With an index of its own, a table has the shape of a map keyed by id.
  const byIndex = `zip(keys(${writeName(names[0] as string)}), ${cells})${nameCells(["id", ...names])}`;
  return names.length > MOST_KEYS ? collections : [...collections, byIndex];
}
