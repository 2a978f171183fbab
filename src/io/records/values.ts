import { undoFloat32 } from "../../base/cutoff.js";
import { fieldOption, say } from "../../base/message.js";
import { isMissing } from "../../base/missing.js";
import { foldLabel } from "../../base/scale.js";
import { toNumber } from "../../base/to-number.js";
import { USUAL_LABELS } from "../../base/verdict.js";
import { exactJson, quote } from "../../base/words.js";
import { TOO_DEEP } from "../files/limits.js";
import { RecordError, RecordLayoutError } from "../files/place.js";
import { dateText, foldInstants } from "../formats/date-text.js";
import { hasLostDigits, parseJson } from "../formats/json-text.js";
import { Composite } from "./paths.js";

export { isMissing, toNumber };

/** Most names are printable ASCII with no space, and no colon of a time: these need no tidying. */
const NEEDS_TIDYING = /[^!-9;-~]/;

/** An id, category or other name, as text. Only an empty one is missing: "NA" may be a region, and "None" a kind. */
export function readName(value: unknown, field: string): string | null {
  if (typeof value === "string")
    return (NEEDS_TIDYING.test(value) ? foldInstants(value.normalize().trim()) : value) || null;
  if (value === undefined || value === null || Number.isNaN(value)) return null;
  if (value instanceof Composite) {
    const parts = value.parts.map((part) => readName(part, field));
    return parts.every((part) => part === null)
      ? null
      : parts.map((part) => (part ?? "").replace(/[\\+]/g, "\\$&")).join("+");
  }
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? null : dateText(value);
  if (typeof value === "object") {
    throw new RecordLayoutError(
      `${field} is ${quote(value)}; expected text or a number.`,
      say`Reach inside with ${fieldOption(field, "COLUMN.KEY")}.`,
    );
  }
  if (hasLostDigits(value)) {
    throw new RecordError(`${field} is ${value}, a number too long to have kept its digits. Store it as text.`);
  }
  return String(value);
}

/** An answer, exactly as it stands. A missing one reads as empty, since a table cannot tell the two apart. */
export function exactText(value: unknown): string {
  if (typeof value === "string") return value;
  if (value === undefined || value === null) return "";
  if (typeof value !== "object") return String(value);
  try {
    return exactJson(value instanceof Composite ? value.parts.map(exactText) : value);
  } catch {
    // Only a row from memory can get this far with such a value.
    throw new RecordError(`${TOO_DEEP}, or holds itself.`);
  }
}

/** From 0 to 1. It is read as it was before any 32-bit float, so that all spellings of 0.95 are one cutoff. */
export function readShare(value: unknown, field: string): number | null {
  if (typeof value === "number" && value > 0 && value <= 1) return undoFloat32(value);
  if (isMissing(value)) return null;
  const number = toNumber(value);
  if (number >= 0 && number <= 1) return undoFloat32(number + 0);
  const remedy =
    number > 1 && number <= 100
      ? "Divide percentages by 100, or write them with a % sign."
      : number < 0
        ? "If it is a log probability, store its exponential."
        : say`If this is the wrong column, name the right one with ${fieldOption(field)}.`;
  throw new RecordError(say`${field} is ${quote(value)}; expected a number from 0 to 1. ${remedy}`);
}

/** Dollars, or a count of tokens: zero or more. */
export function readAmount(value: unknown, field: string): number | null {
  if (isMissing(value)) return null;
  const bare = typeof value === "string" ? value.replace(/^\s*\$|\$\s*$/, "").trim() : value;
  if (typeof bare === "string" && /^[1-9]\d{0,2},\d{3}$/.test(bare)) {
    throw new RecordError(
      `${field} is ${quote(value)}, where the comma may mark decimals or thousands. Write it without one.`,
    );
  }
  const number = toNumber(bare);
  if (number >= 0 && number <= 1e12) return number;
  throw new RecordError(
    say`${field} is ${quote(value)}; expected a number, zero or more. To read another column or none, use ${fieldOption(field)} or ${fieldOption(field, "")}.`,
  );
}

export function readCount(value: unknown, field: string): number | null {
  if (isMissing(value)) return null;
  // In a whole number, groups of three after a comma or a space can only be thousands.
  const number = toNumber(
    typeof value === "string" && /^\s*\d{1,3}([, \u00a0\u202f]\d{3})+\s*$/.test(value)
      ? value.replace(/\D/g, "")
      : value,
  );
  if (Number.isSafeInteger(number) && number >= 0 && !/^\s*[1-9]\d{0,2}\.\d{3}\s*$/.test(String(value))) return number;
  throw new RecordError(`${field} is ${quote(value)}; expected a whole number, zero or more, with no point in it.`);
}

/** A yes or a no in any usual spelling; null where it is missing. */
export function yesOrNo(value: unknown, field: string): boolean | null {
  if (typeof value === "boolean") return value;
  if (isMissing(value)) return null;
  const number = toNumber(value);
  const verdict = USUAL_LABELS.get(Number.isNaN(number) ? foldLabel(exactText(value)) : String(number));
  if (!verdict) throw new RecordError(`${field} is ${quote(value)}; expected true or false, yes or no, or 1 or 0.`);
  return verdict === "pass";
}

/** Logs mark a row without an error in many ways. */
export function isError(value: unknown): boolean {
  if (isMissing(value) || value === false || value === 0 || value === 0n) return false;
  if (typeof value === "string") return !/^\s*(false|no|0|0\.0|\{\}|\[\])\s*$/i.test(value);
  if (typeof value !== "object" || value instanceof Error) return true;
  // A columnar file stores no error as a struct of nulls.
  return Object.values(value as object).some((part) => part !== null && part !== undefined);
}

/** A table holds an object or a list as JSON in a cell. Any other value is left as it is. */
export function unwrapped(value: unknown): unknown {
  try {
    return typeof value === "string" && /^[[{]/.test(value) ? parseJson(value) : value;
  } catch {
    return value;
  }
}
