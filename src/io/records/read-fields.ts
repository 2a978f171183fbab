import { InputError } from "../../base/input-error.js";
import type { Message } from "../../base/message.js";
import { fieldOption, option, say } from "../../base/message.js";
import { onNearSpellings } from "../../base/near-spellings.js";
import type { InputInfo } from "../../base/result.js";
import { quote, suggest } from "../../base/words.js";
import type { Step } from "../expressions/step.js";
import { placeIn, RecordError } from "../files/place.js";
import { FieldFinder, listColumns } from "./field-finder.js";
import type { FieldOptions } from "./file-options.js";
import type { Harness } from "./harness.js";
import { looseName } from "./paths.js";
import { readRecords, type Source } from "./records.js";
import { listSteps, pickSteps } from "./reshape-options.js";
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
  /** For a command whose files have sides: this file's share of `rows` and `derive`. */
  readonly steps?: readonly Step[];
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
  { names, harnesses, alsoWants = () => false, steps }: FieldsWanted<Name>,
  options: FieldOptions,
  take: (fields: Fields<Name>) => void,
): Promise<FieldsRead> {
  const given = new Map(Object.entries(options.fields ?? {}).map(([key, path]) => [looseName(key), { key, path }]));
  const unknown = [...given].find(([key]) => !names.some((name) => looseName(name) === key))?.[1];
  if (unknown)
    throw new InputError(
      say`${quote(unknown.key)} in ${option("fields")} names no field. ${suggest(unknown.key, names)}`,
    );
  const finder = new FieldFinder(
    names.map((name) => ({ name, path: given.get(looseName(name))?.path, byName: !given.has(looseName(name)) })),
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
  const { input, where, warnings, idleSteps } = await readRecords(source, "input", options, {
    harnesses,
    steps: steps ?? pickSteps(listSteps(options, []), undefined),
    wants: (column) => finder.wants(column) || alsoWants(column),
    take(record, place, json) {
      values = finder.findExactly(record, json);
      take({ record, place, json, get, name, require });
    },
  });
  if (idleSteps[0]) throw new InputError(idleSteps[0].reason);
  const missing = [...given.values()].find(
    ({ key, path }) => path !== "" && !Object.keys(finder.found).some((found) => looseName(found) === looseName(key)),
  );
  if (missing)
    throw new InputError(
      say`${where.name} has no ${quote(missing.path)}, which ${option("fields")} names for ${missing.key}. ${listColumns(finder.columns)}`,
    );
  return {
    input: { ...input, fields: finder.found },
    warnings: [...warnings, ...[...spellings].flatMap(([field, seen]) => onNearSpellings(`${field}s`, seen))],
    placeOf: (place) => placeIn(where, place),
  };
}
