import { InputError } from "../../base/input-error.js";
import { fieldOption, type Message, option, say } from "../../base/message.js";
import { onNearSpellings } from "../../base/near-spellings.js";
import type { InputInfo } from "../../base/result.js";
import { quote } from "../../base/words.js";
import { placeIn, RecordError } from "../files/place.js";
import { FieldFinder, listColumns } from "./field-finder.js";
import type { FieldOptions } from "./file-options.js";
import { listFieldSettings, planFile } from "./file-plan.js";
import type { Harness } from "./harness.js";
import { readRecords } from "./read-records.js";
import type { Source } from "./records.js";
import { haveOneName, keepForSide } from "./sides.js";
import { readName } from "./values.js";

/** One record's fields. It is valid only during the call that receives it. */
export interface Fields<Name extends string> {
  readonly record: Record<string, unknown>;
  readonly place: number;
  /** The record's source text, where it has one. */
  readonly json: string | undefined;
  get(name: Name): unknown;
  /** A field that every row must have, as text. */
  name(name: Name): string;
  /** Fails where no row so far has had the field. */
  require(name: Name): unknown;
}

export interface FieldsWanted<Name extends string> {
  readonly names: readonly Name[];
  /** Those whose files may hold the records. */
  readonly harnesses: readonly Harness[];
  /** For columns that are read from the record itself. */
  readonly alsoWants?: (column: string) => boolean;
  /** For a command whose files have sides: this file's, and those of all. */
  readonly side?: string;
  readonly sides?: readonly string[];
}

export interface FieldsRead {
  readonly input: InputInfo;
  readonly warnings: readonly Message[];
  placeOf(place: number): string;
}

/** The fields that rows are grouped by, so that a second spelling would split a group. */
const GROUPING = ["task", "arm", "item", "tool", "model"];
const MOST_SPELLINGS = 2000;

/** Reads any format into named fields, for the analyses whose rows are not gradings. */
export async function readFields<const Name extends string>(
  source: Source,
  { names, harnesses, alsoWants = () => false, side, sides = [] }: FieldsWanted<Name>,
  options: FieldOptions,
  take: (fields: Fields<Name>) => void,
): Promise<FieldsRead> {
  const plan = planFile(options, side, sides);
  const given = keepForSide(listFieldSettings(options.fields, names, sides), side, haveOneName);
  const finder = new FieldFinder(
    names.map((name) => {
      const path = given.find((setting) => setting.name === name)?.value;
      return { name, path, byName: path === undefined };
    }),
  );
  const spellings = new Map(GROUPING.map((field) => [field, new Set<string>()]));
  let values: readonly unknown[] = [];
  const get = (name: Name): unknown => values[names.indexOf(name)];
  function require(name: Name): unknown {
    if (finder.isFound(names.indexOf(name))) return get(name);
    throw new RecordError(say`there is no ${name}. ${listColumns(finder.columns)} Name it with ${fieldOption(name)}.`);
  }
  function name(field: Name): string {
    const text = readName(require(field), field);
    if (text === null) throw new RecordError(`the ${field} is empty. Give the row one, or delete it.`);
    const seen = spellings.get(field);
    if (seen && seen.size < MOST_SPELLINGS) seen.add(text);
    return text;
  }
  const { input, where, warnings, idleSteps } = await readRecords(source, "input", plan, {
    harnesses,
    wants: (column) => finder.wants(column) || alsoWants(column),
    take(record, place, json) {
      values = finder.findExactly(record, json);
      take({ record, place, json, get, name, require });
    },
  });
  if (idleSteps[0]) throw new InputError(idleSteps[0].reason);
  const missing = given.find(({ name, value }) => value !== "" && !(name in finder.found));
  if (missing)
    throw new InputError(
      say`${where.name} has no ${quote(missing.value)}, which ${option("fields")} names for ${missing.key}. ${listColumns(finder.columns)}`,
    );
  return {
    input: { ...input, fields: finder.found },
    warnings: [...warnings, ...[...spellings].flatMap(([field, seen]) => onNearSpellings(`${field}s`, seen))],
    placeOf: (place) => placeIn(where, place),
  };
}
