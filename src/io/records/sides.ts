import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { entriesOf, REST } from "../../base/options.js";
import { quote, suggest } from "../../base/words.js";

/** One value for every file, or values by the file's side, where `"*"` stands for the rest. */
export type BySide<Value> = Value | Readonly<Record<string, Value>>;

/** `sides` are the names that the file answers to, the most exact first. */
export function pickForSide<Value extends string | number>(
  setting: BySide<Value> | undefined,
  sides: readonly string[],
): Value | undefined {
  const given = new Map(entriesOf(setting));
  return [...sides, REST].map((side) => given.get(side)).find((value) => value !== undefined);
}

/** A value for a side that has no file would be ignored. */
export function requireSides(
  setting: BySide<string | number> | undefined,
  sides: readonly string[],
  name: string,
): void {
  const stray = entriesOf(setting).find(([side]) => side !== REST && !sides.includes(side))?.[0];
  if (stray === undefined) return;
  const remedy = sides.length > 0 ? suggest(stray, [...new Set(sides)]) : "Leave out the side.";
  throw new InputError(say`${option(name)} is given for ${quote(stray)}, and no file has that side. ${remedy}`);
}
