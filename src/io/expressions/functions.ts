import {
  type InputSignature,
  type JSONValue,
  type TreeInterpreter,
  TYPE_ANY,
  TYPE_ARRAY,
  TYPE_ARRAY_NUMBER,
  TYPE_EXPREF,
} from "@jmespath-community/jmespath";
import { isBlank, isMissing } from "../../base/missing.js";
import { toNumber } from "../../base/to-number.js";
import { byText, exactJson, quote } from "../../base/words.js";
import { dateText } from "../formats/date-text.js";
import { hasLostDigits, parseJsonWhole } from "../formats/json-text.js";
import { addUp, divide, USE_TO_NUMBER } from "./arithmetic.js";

type Runtime = (typeof TreeInterpreter)["runtime"];

/** A value that is no text is left as it is, so one expression serves an export as CSV and as JSON. */
function fromJson(value: unknown): unknown {
  if (typeof value !== "string") return value;
  if (isMissing(value)) return null;
  try {
    return parseJsonWhole(value);
  } catch {
    throw new Error(`from_json was given ${quote(value)}, which is not JSON`);
  }
}

/** Reads a number in any locale. The library's own takes an empty cell for 0. */
function cellToNumber(value: unknown): unknown {
  if (isMissing(value)) return null;
  if (typeof value === "number" || typeof value === "bigint") return value;
  const text = typeof value === "string" ? value.trim() : "";
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text))
    throw new Error(`in ${quote(value)} the comma may mark decimals or thousands. Write it without one`);
  // Whether the expression goes on to divide by 100 cannot be told.
  if (text.endsWith("%"))
    throw new Error(
      `${quote(value)} is a percentage. A field reads one as it is; here, first remove its sign with trim`,
    );
  const number = toNumber(text);
  if (Number.isNaN(number)) throw new Error(`to_number was given ${quote(value)}, which is no number`);
  return hasLostDigits(number) && /^-?\d+$/.test(text) ? BigInt(text) : number;
}

/** The library's own fails on a long integer. */
function toText(value: unknown): string {
  if (typeof value === "string" || typeof value === "bigint") return String(value);
  if (value instanceof Date) return dateText(value);
  if (typeof value === "number" && hasLostDigits(value))
    throw new Error(`${value} is a number too long to have kept its digits. Store it as text`);
  return exactJson(value);
}

/** The one order of every function that needs one. As text, 10 would come before 9. */
function compareBy(keys: readonly unknown[]): (first: number, second: number) => number {
  if (keys.every((key) => typeof key === "number"))
    return (first, second) => Number(keys[first]) - Number(keys[second]);
  if (!keys.every((key) => typeof key === "string"))
    throw new Error(`${quote(keys)} cannot be put in order; expected all numbers or all text`);
  const number = keys.find((key) => !Number.isNaN(toNumber(key.replace(/[$,\s]/g, ""))));
  if (number !== undefined)
    throw new Error(`${quote(number)} is text, in whose order 10 comes before 9. ${USE_TO_NUMBER}`);
  return (first, second) => byText(String(keys[first]), String(keys[second]));
}

function sortBy(items: readonly unknown[], keys: readonly unknown[]): unknown[] {
  return [...items.keys()].sort(compareBy(keys)).map((index) => items[index]);
}

/** Of equals, the first is taken. A missing key could have been the least or the greatest, so that gives null. */
function pickBy(items: readonly unknown[], keys: readonly unknown[], direction: 1 | -1): unknown {
  if (keys.some(isBlank)) return null;
  const compare = compareBy(keys);
  let best = 0;
  for (let index = 1; index < items.length; index += 1) if (direction * compare(index, best) > 0) best = index;
  return items[best] ?? null;
}

/** Adds `from_json`, and replaces the library's functions that would give a wrong value with no error. */
export function addFunctions(runtime: Runtime): void {
  function define(
    name: string,
    types: (InputSignature | InputSignature["types"])[],
    run: (...values: never[]) => unknown,
  ): void {
    const signature = types.map((accepted) => (Array.isArray(accepted) ? { types: accepted } : accepted));
    runtime.register(name, (values) => run(...(values as never[])) as JSONValue, signature, { override: true });
  }

  define("from_json", [[TYPE_ANY]], fromJson);
  define("to_number", [[TYPE_ANY]], cellToNumber);
  define("to_string", [[TYPE_ANY]], toText);
  // The library's own would stop at a table's empty cell.
  define("not_null", [{ types: [TYPE_ANY], variadic: true }], (...values: unknown[]) =>
    values.find((value) => !isBlank(value)) ?? null);
  define("sum", [[TYPE_ARRAY_NUMBER]], addUp);
  define("avg", [[TYPE_ARRAY_NUMBER]], (numbers: number[]) =>
    numbers.length > 0 ? divide(addUp(numbers), numbers.length) : null);
  const orderings: Record<string, (items: unknown[], keys: unknown[]) => unknown> = {
    sort: sortBy,
    min: (items, keys) => pickBy(items, keys, -1),
    max: (items, keys) => pickBy(items, keys, 1),
  };
  for (const [name, order] of Object.entries(orderings)) {
    define(name, [[TYPE_ARRAY]], (items: JSONValue[]) => order(items, items));
    define(`${name}_by`, [[TYPE_ARRAY], [TYPE_EXPREF]], (items: JSONValue[], key: JSONValue) =>
      order(items, runtime.callFunction("map", [key, items]) as JSONValue[]),
    );
  }
}
