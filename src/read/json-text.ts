import { isInteger, parse } from "lossless-json";

/** A string, to be left as it is, or one of the bare words that Python writes for a number that JSON lacks. */
const STRING_OR_PYTHON_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?Infinity|NaN)/g;

function withoutPythonNumbers(text: string): string {
  return text.replace(STRING_OR_PYTHON_NUMBER, (match, bare?: string) => (bare ? "null" : match));
}

/** `JSON.parse`, with Python's bare NaN and Infinity read as null. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!/NaN|Infinity/.test(text)) throw error;
    return JSON.parse(withoutPythonNumbers(text));
  }
}

/** Several times slower, but an integer too long for a double comes as a bigint with every digit. */
export function parseJsonExactly(text: string): unknown {
  return parse(withoutPythonNumbers(text), null, {
    parseNumber: (digits) =>
      isInteger(digits) && !Number.isSafeInteger(Number(digits)) ? BigInt(digits) : Number(digits),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
