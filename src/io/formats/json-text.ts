import { isInteger, type ParseOptions, parse } from "lossless-json";
import { LIMITS, TOO_DEEP } from "../files/limits.js";
import { RecordError } from "../files/place.js";

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/.source;
/** A string, to be left as it is, or one of the bare words that Python writes for a number that JSON lacks. */
const STRING_OR_PYTHON_NUMBER = new RegExp(`${STRING}|"[^]*|(-?Infinity|NaN)`, "g");
const STRING_OR_BRACKET = new RegExp(`${STRING}|"[^]*|[[\\]{}]`, "g");

export function withoutPythonNumbers(text: string): string {
  return /NaN|Infinity/.test(text)
    ? text.replace(STRING_OR_PYTHON_NUMBER, (match, bare?: string) => (bare ? "null" : match))
    : text;
}

function holdsMoreThan(most: number, character: string, text: string): boolean {
  let at = -1;
  for (let seen = 0; seen <= most; seen += 1) {
    at = text.indexOf(character, at + 1);
    if (at < 0) return false;
  }
  return true;
}

/** Looks before parsing, since a parser gives every level an object of its own. */
function requireShallow(text: string): void {
  if (
    text.length < 2 * LIMITS.nesting ||
    !["[", "{"].some((bracket) => holdsMoreThan(LIMITS.nesting / 2, bracket, text))
  )
    return;
  let depth = 0;
  for (const [part] of text.matchAll(STRING_OR_BRACKET)) {
    depth += part === "[" || part === "{" ? 1 : part === "]" || part === "}" ? -1 : 0;
    if (depth > LIMITS.nesting) throw new RecordError(`${TOO_DEEP}.`);
  }
}

/** `JSON.parse`, with Python's bare NaN and Infinity read as null. */
export function parseJson(text: string): unknown {
  requireShallow(text);
  try {
    return JSON.parse(text);
  } catch {
    return JSON.parse(withoutPythonNumbers(text));
  }
}

/** An integer too long for a double comes as a bigint, with every digit. */
export function exactNumber(digits: string): number | bigint {
  return digits.length > 15 && isInteger(digits) && !Number.isSafeInteger(Number(digits))
    ? BigInt(digits)
    : Number(digits);
}

/** True for a value that holds a number which `JSON.parse` has rounded. */
export function hasLostDigits(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return false;
  return (Array.isArray(value) ? value : Object.values(value)).some(hasLostDigits);
}

/** Keeps every digit, and is several times slower than `parseJson`. */
export function parseExactly(text: string): unknown {
  const options: ParseOptions = { parseNumber: exactNumber, onDuplicateKey: ({ newValue }) => newValue };
  return parse(withoutPythonNumbers(text), null, options);
}

/** Takes what is wanted from a value that was parsed from `text`. Only where that has lost digits is the text parsed again. */
export function pickExactly<Parsed, Picked>(text: string, parsed: Parsed, pick: (value: Parsed) => Picked): Picked {
  const picked = pick(parsed);
  return hasLostDigits(picked) ? pick(parseExactly(text) as Parsed) : picked;
}

export function parseJsonWhole(text: string): unknown {
  return pickExactly(text, parseJson(text), (value) => value);
}
