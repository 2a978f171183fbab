import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { entriesOf, REST } from "../../base/options.js";
import { quote, suggest } from "../../base/words.js";

/** One value for every file, or values by the file's side, where `"*"` stands for the rest. */
export type BySide<Value> = Value | Readonly<Record<string, Value>>;

/** One entry of an option whose keys are `[side.]name`. */
export interface Setting {
  /** As the user wrote it. */
  readonly key: string;
  readonly side: string | undefined;
  readonly name: string;
  readonly value: string;
}

/** `sides` are those that the command's files can have. Any other start is part of the name. */
export function splitSide(key: string, sides: readonly string[]): Pick<Setting, "key" | "side" | "name"> {
  const side = sides.find((own) => key.startsWith(`${own}.`));
  return { key, side, name: side ? key.slice(side.length + 1) : key };
}

/** What applies to one file: its side's own settings, then the shared ones that those do not replace. */
export function keepForSide<Own extends Pick<Setting, "side">>(
  settings: readonly Own[],
  side: string | undefined,
  isAlike: (one: Own, other: Own) => boolean,
): Own[] {
  const own = settings.filter((setting) => setting.side !== undefined && setting.side === side);
  return [...own, ...settings.filter((shared) => !shared.side && !own.some((other) => isAlike(shared, other)))];
}

export function haveOneName(one: Setting, other: Setting): boolean {
  return one.name === other.name;
}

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
