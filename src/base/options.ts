import { InputError } from "./input-error.js";
import { option, say } from "./message.js";
import { count, quote, suggest } from "./words.js";

/** One value for all rows, or values by category or group, where `"*"` stands for the rest. */
export type BySlice<Value> = Value | Readonly<Record<string, Value>>;

export type Groups = Readonly<Record<string, readonly string[]>>;

export const REST = "*";

export function entriesOf<Value extends number | string>(setting: BySlice<Value> | undefined): [string, Value][] {
  if (setting === undefined || setting === null) return [];
  return typeof setting === "object" ? Object.entries(setting) : [[REST, setting]];
}

export function isShare(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= 1;
}

export function requireShare(value: unknown, what: string): asserts value is number {
  if (isShare(value)) return;
  const isPercent = typeof value === "number" && value > 1 && value <= 100;
  const remedy = isPercent ? ` For ${value}%, write ${Number(`${value}e-2`)}.` : "";
  throw new InputError(`${what} is ${quote(value)}; expected a number from 0 to 1.${remedy}`);
}

export function requireWhole(value: number, name: string, least: number, most?: number): void {
  if (Number.isInteger(value) && value >= least && value <= (most ?? value)) return;
  const range = most === undefined ? `, ${least} or more` : ` from ${least} to ${count(most)}`;
  throw new InputError(say`${option(name)} is ${quote(value)}; expected a whole number${range}.`);
}

/** A misspelt option would otherwise be ignored, and give a figure for something that was not asked. */
export function requireKnownOptions(
  options: object,
  specs: Readonly<Record<string, object>> | readonly string[],
  caller: string,
): void {
  const known: readonly string[] = Array.isArray(specs) ? specs : Object.keys(specs);
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined)
    throw new InputError(`${caller} has no option ${quote(unknown)}. ${suggest(unknown, known)}`);
}
