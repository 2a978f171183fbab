import { isOption, type Message, mapParts } from "./message.js";
import { isRecord } from "./objects.js";
import { REST } from "./options.js";

/** A word as a POSIX shell takes it. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A flag that repeats is singular, where its option holds them all. */
const SINGULARS: Readonly<Record<string, string>> = {
  fields: "field",
  groups: "group",
  prices: "price",
  models: "model",
  synonyms: "synonym",
};

export function nameFlag(option: string): string {
  const name = Object.hasOwn(SINGULARS, option) ? (SINGULARS[option] as string) : option;
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** `{ "*": 4, candidate: 1 }` gives `4` and `candidate=1`, and `{ reference: { recall: 2 } }` gives `reference.recall=2`. */
function listArguments(value: unknown, names: readonly string[]): string[] {
  if (value === undefined || value === null) return [];
  if (isRecord(value))
    return Object.entries(value).flatMap(([name, part]) =>
      listArguments(part, name === REST ? names : [...names, name]),
    );
  if (names.length === 0) return [value].flat().map(String);
  return [`${names.join(".")}=${joinList(value)}`];
}

function joinList(value: unknown): unknown {
  return Array.isArray(value) ? value.map((member) => String(member).replaceAll(",", "\\,")).join(",") : value;
}

/** These take their list as one argument, where others repeat. */
const LISTS = ["scale", "labels"];

/** Library options as the flags that give them. */
export function toFlags(options: object): string[] {
  return Object.entries(options).flatMap(([name, value]) =>
    listArguments(LISTS.includes(name) ? joinList(value) : value, []).map(
      (argument) => `${nameFlag(name)} ${shellWord(argument)}`,
    ),
  );
}

/** A message with its options as flags: those that the command has, where that is known. */
export function wordAsFlags(message: Message, hasFlag: (option: string) => boolean = () => true): Message {
  return mapParts(message, (part) => {
    if (!isOption(part) || !hasFlag(part.option)) return part;
    const { option, value } = part;
    return value === undefined || value === true ? nameFlag(option) : toFlags({ [option]: value }).join(" ");
  });
}
