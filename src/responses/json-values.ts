import { type FoundLabel, matchLabel, PHRASE, type Statement } from "./match-label.js";
import type { Vocabulary } from "./vocabulary.js";

/** A string, with its colon if it is a key; or a number, a constant or a bracket. */
const JSON_PART = /("[^"\\]*(?:\\.[^"\\]*)*"?)(\s*:)?|-?\d[\d.eE+-]*|true|false|null|[{}[\]]/g;
const OBJECT_OPENS = /\{\s*["']/g;

/** A top-level key, and the start of its value: all of it, unless it is an object or a list. Both are JSON text. */
interface Member {
  readonly key: string;
  readonly value: string;
  readonly start: number;
  /** Its object stands inside a sentence, and so is likely the answer's. */
  readonly isQuoted: boolean;
}

/** Undefined for text that is not JSON. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `JSON.parse` would give no places, and only the last of two equal keys. */
function scanObject(text: string, from: number): { members: Member[]; end: number } {
  const members: Member[] = [];
  const isQuoted = /\p{L} `?$/u.test(text.slice(Math.max(0, from - 3), from));
  let [depth, key] = [0, ""];
  JSON_PART.lastIndex = from;
  for (let match = JSON_PART.exec(text); match; match = JSON_PART.exec(text)) {
    const { 0: part, 1: string = "", 2: colon, index } = match;
    if (part === "}" || part === "]") depth -= 1;
    else if (depth === 1 && colon) key = string;
    else if (depth === 1) members.push({ key, value: part, start: index, isQuoted });
    if (part === "{" || part === "[") depth += 1;
    if (depth === 0) return { members, end: index + 1 };
  }
  return { members, end: text.length };
}

/** The members of each JSON object in a text, the `rest` with those objects blanked, and each that does not parse. */
export function maskObjects(text: string): { members: Member[]; rest: string; broken: string[] } {
  const [objects, broken]: [Member[][], string[]] = [[], []];
  let rest = "";
  OBJECT_OPENS.lastIndex = 0;
  for (let opening = OBJECT_OPENS.exec(text); opening; opening = OBJECT_OPENS.exec(text)) {
    const { members, end } = scanObject(text, opening.index);
    const json = text.slice(opening.index, end);
    if (tryJson(json) === undefined) broken.push(json);
    else {
      objects.push(members);
      rest += text.slice(rest.length, opening.index) + " ".repeat(json.length);
    }
    OBJECT_OPENS.lastIndex = end;
  }
  return { members: objects.flat(), rest: rest + text.slice(rest.length), broken };
}

function readMember({ value, start }: Member, vocabulary: Vocabulary): FoundLabel | null {
  if (value === "{" || value === "[" || value === "null") return null;
  const text = String(JSON.parse(value));
  const found = matchLabel(text, 0, text.length, vocabulary);
  const offset = start + (value.startsWith('"') ? 1 : 0);
  return found && { ...found, start: offset + found.start, end: offset + found.end };
}

/** What the top-level keys that name the verdict state, the other keys that hold a label, and the prose around them. */
export function listJsonValues(
  text: string,
  vocabulary: Vocabulary,
): { named: Statement[]; otherKeys: string[]; prose: string; isBroken: boolean } {
  const { members, rest: prose, broken } = maskObjects(text);
  const [named, otherKeys, { names }]: [Statement[], string[], Vocabulary] = [[], [], vocabulary];
  for (const member of members) {
    const [key, value] = [JSON.parse(member.key) as string, readMember(member, vocabulary)];
    const isWeak = names.weak.test(key);
    if (!names.key.test(key)) otherKeys.push(...(value ? [key] : []));
    else if (isWeak && !value && PHRASE.test(member.value)) named.push({ force: "rival", value });
    else named.push({ force: member.isQuoted ? (isWeak ? "rival" : "weak") : isWeak ? "weak" : "firm", value });
  }
  return { named, otherKeys, prose, isBroken: broken.some((json) => names.quotedKey.test(json)) };
}
