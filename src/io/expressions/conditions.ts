import { isMissing } from "../../base/missing.js";
import { toNumber } from "../../base/to-number.js";
import { quote } from "../../base/words.js";

/** Null is unknown. */
export type Truth = boolean | null;

/** A boolean, or a table's spelling of one; undefined for anything else. */
export function readBoolean(value: unknown): boolean | undefined {
  if (typeof value === "boolean") return value;
  const word = typeof value === "string" ? value.trim().toLowerCase() : "";
  return word === "true" || word === "false" ? word === "true" : undefined;
}

/** JMESPath takes each of these as true, since it is there. Its writer probably meant a no. */
export function looksFalse(value: unknown): boolean {
  return toNumber(value) === 0 || (typeof value === "string" && /^\s*(false|f|no|n)\s*$/i.test(value));
}

export function suggestComparison(value: unknown, name: string): string {
  if (readBoolean(value) !== undefined) return `from_json(lower(${name}))`;
  return Number.isNaN(toNumber(value)) ? `${name} == 'TEXT'` : `to_number(${name}) != \`0\``;
}

function refuse(value: unknown, name: string, fault: string): never {
  throw new Error(
    `${quote(value)} ${fault}. To test the value, write ${suggestComparison(value, name)}; to test that there is one, ${name} != null`,
  );
}

/** JMESPath's own rule: null, false and whatever is empty are false. */
export function isFilled(value: unknown): boolean {
  if (value === null || value === undefined || value === false || value === "") return false;
  return typeof value !== "object" || value instanceof Date || Object.keys(value).length > 0;
}

/** For a condition that decides a value. Absence is unknown here, so bare text or a number could never test false. */
export function readCondition(value: unknown, name: string): Truth {
  if (isMissing(value)) return null;
  if (typeof value === "object") return isFilled(value);
  return readBoolean(value) ?? refuse(value, name, "is neither true nor false");
}

/** For a filter, where `[?error]` asks whether there is one and `[?bad]` whether it is true. */
export function readFilterTest(value: unknown, name: string): boolean {
  if (looksFalse(value)) refuse(value, name, "may mean false, but a filter takes any text or number as true");
  return !isMissing(value) && isFilled(value);
}
