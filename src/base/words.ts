import { closest, distance } from "fastest-levenshtein";
import { joinMessages, type Message, mapParts, say } from "./message.js";
import { isRecord } from "./objects.js";

/** Intl takes 15 ms to start, which whole numbers are spared. */
export function count(value: number): string {
  return Number.isSafeInteger(value) ? String(value).replace(/\B(?=(\d{3})+$)/g, ",") : value.toLocaleString("en-US");
}

/** "1 row", "1,200 rows". */
export function plural(value: number, one: string, many: string = `${one}s`): string {
  return `${count(value)} ${value === 1 ? one : many}`;
}

export function shorten(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function shortenMiddle(text: string, most: number): string {
  if (text.length <= most) return text;
  const end = text.slice(-Math.floor(most / 2)).replace(/^[\udc00-\udfff]/, "");
  return shorten(text, most - end.length) + end;
}

/** Names cut to a length, each at its end unless that would make it read like another. Then the part that differs stays. */
export function shortenApart(names: readonly string[], most: number): string[] {
  const alike = new Map<string, string[]>();
  for (const name of new Set(names)) alike.set(shorten(name, most), [...(alike.get(shorten(name, most)) ?? []), name]);
  const apart = new Map<string, string>();
  for (const [cut, group] of alike) {
    if (group.length === 1) {
      apart.set(group[0] as string, cut);
      continue;
    }
    const [first = "", ...others] = group;
    let shared = 0;
    while (others.every((other) => other[shared] === first[shared])) shared += 1;
    const keptToDifference = (name: string): string => shorten(name, shared + Math.floor(most / 2));
    for (const name of group) apart.set(name, shortenMiddle(keptToDifference(name), most));
  }
  return names.map((name) => apart.get(name) as string);
}

/** A user's value, as a message quotes it. */
export function quote(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(shorten(value, 80));
  return shorten(typeof value === "object" ? exactJson(value) : String(value), 80);
}

/** JSON in which a long integer keeps its digits, as text. */
export function exactJson(value: unknown): string {
  return JSON.stringify(value, (_key, part: unknown) => (typeof part === "bigint" ? String(part) : part));
}

/** JSON with every object's keys in order, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, part: unknown) => {
    if (!isRecord(part)) return typeof part === "bigint" ? String(part) : part;
    return Object.fromEntries(Object.entries(part).sort(([a], [b]) => byText(a, b)));
  });
}

/** "a, b and c", or "a, b and 7 more" past the limit. */
export function list(items: readonly (string | number)[], most?: number): string;
export function list(items: readonly Message[], most?: number): Message;
export function list<Item>(items: readonly Item[], most: number, word: (item: Item) => string): string;
export function list<Item>(items: readonly Item[], most: number, word: (item: Item) => Message): Message;
export function list(items: readonly unknown[], most: number = 20, word?: (item: unknown) => Message): Message {
  const shown = items.slice(0, most).map((item) => (word ? word(item) : say`${item as Message}`));
  if (items.length > most) shown.push(`${count(items.length - most)} more`);
  return shown.length < 2 ? (shown[0] ?? "") : say`${joinMessages(shown.slice(0, -1), ", ")} and ${shown.at(-1)}`;
}

/** What follows a name that matched nothing: the nearest valid name, if one is near, and the valid ones. */
export function suggest(name: string, valid: readonly string[]): string {
  if (valid.length === 0) return "There are none to choose from.";
  const nearest = valid.find((other) => other.toLowerCase() === name.toLowerCase()) ?? closest(name, valid);
  const isNear = distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, name.length / 2);
  return `${isNear ? `Did you mean ${quote(nearest)}? ` : ""}Valid: ${list(valid.map(quote))}.`;
}

/** Orders text by code unit: the same on every machine, whatever its locale. */
export function byText(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}

/** Lets a view write `condition && block`. */
export type Maybe<Value> = Value | false | null | undefined | "" | 0;

export function present<Value>(values: readonly Maybe<Value>[]): Value[] {
  return values.filter((value): value is Value => Boolean(value));
}

export function sentences(...parts: Maybe<string>[]): string;
export function sentences(...parts: Maybe<Message>[]): Message;
export function sentences(...parts: Maybe<Message>[]): Message {
  return joinMessages(present(parts), " ");
}

export function lowerFirst(text: string): string;
export function lowerFirst(text: Message): Message;
export function lowerFirst(text: Message): Message {
  return mapParts(text, (part, index) =>
    index === 0 && typeof part === "string" ? part.replace(/^./, (letter) => letter.toLowerCase()) : part,
  );
}
