import type { SchemaElement, SchemaTree } from "hyparquet";
import { isRecord } from "../../base/objects.js";

type Restorer = (value: unknown) => unknown;

/** The shortest decimal that is stored as this float: in 32 bits 0.95 comes back as 0.949999988, which would miss 0.95. */
function asWritten(value: number, isStoredAs: (decimal: number) => boolean): number {
  for (let digits = 1; digits < 10; digits += 1) {
    const decimal = Number(value.toPrecision(digits));
    if (isStoredAs(decimal)) return decimal;
  }
  return value;
}

/** IEEE 754 binary16 has ten bits after the point, and no exponent under -14. */
function toHalf(value: number): number {
  const step = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(value))), -14) - 10);
  return Math.round(value / step) * step;
}

/** As a bigint, a small integer would be quoted in the JSON of the value that holds it. */
function narrowInteger(value: unknown): unknown {
  return typeof value === "bigint" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** The digits that a double always keeps. */
const SAFE_DIGITS = 15;

/** The library would round a long decimal to a double. Without its older mark, it comes as the stored integer. */
export function keepLongDecimals(schema: readonly SchemaElement[]): void {
  for (const element of schema) {
    const { type, converted_type, precision = 0, scale = 0 } = element;
    // Unmarked bytes of no fixed length would be decoded as text.
    if (converted_type !== "DECIMAL" || precision <= SAFE_DIGITS || type === "BYTE_ARRAY") continue;
    delete element.converted_type;
    element.logical_type = { type: "DECIMAL", precision, scale };
  }
}

function fromScaled(stored: bigint, scale: number): number | bigint {
  const unit = 10n ** BigInt(scale);
  return stored % unit === 0n ? (narrowInteger(stored / unit) as number | bigint) : Number(`${stored}e-${scale}`);
}

/** A decimal is stored as an integer, or as its bytes in big-endian two's complement. */
function decimalRestorer(scale: number): Restorer {
  // Rows that share an entry of a dictionary share its bytes.
  const known = new WeakMap<Uint8Array, number | bigint>();
  return (value) => {
    if (!(value instanceof Uint8Array)) return typeof value === "bigint" ? fromScaled(value, scale) : value;
    let size = 0;
    for (const byte of value) size = size * 256 + byte;
    const isShort = Number.isSafeInteger(size) && (value[0] ?? 0) < 128 && scale <= SAFE_DIGITS;
    if (isShort) return size / 10 ** scale;
    if (!known.has(value)) {
      const digits = Buffer.from(value.buffer, value.byteOffset, value.length).toString("hex");
      known.set(value, fromScaled(BigInt.asIntN(8 * value.length, BigInt(`0x${digits}`)), scale));
    }
    return known.get(value);
  };
}

function leafRestorer({ type, logical_type, converted_type }: SchemaElement): Restorer | undefined {
  if (logical_type?.type === "DECIMAL" && !converted_type) return decimalRestorer(logical_type.scale);
  if (type === "INT64") return narrowInteger;
  const round = type === "FLOAT" ? Math.fround : logical_type?.type === "FLOAT16" ? toHalf : undefined;
  return (
    round && ((value) => (typeof value === "number" ? asWritten(value, (decimal) => round(decimal) === value) : value))
  );
}

function buildItemRestorer({ element, children, path }: SchemaTree): Restorer | undefined {
  const [entries] = children;
  if (!entries) return leafRestorer(element);
  if (element.converted_type === "LIST" || element.converted_type === "MAP") {
    const restore = buildItemRestorer(entries.children.at(-1) ?? entries);
    return restore && eachWith(restore);
  }
  const parts = children.flatMap((child) => {
    const restore = buildRestorer(child);
    return restore ? [{ name: child.element.name, restore }] : [];
  });
  // The row itself is no struct, and a variant keeps each value's own shape.
  const isStruct = path.length > 0 && element.logical_type?.type !== "VARIANT";
  const padded = isStruct ? children.map((child) => child.element.name) : [];
  return (value) => {
    if (!isRecord(value)) return value;
    for (const { name, restore } of parts) if (name in value) value[name] = restore(value[name]);
    hideNulls(value, padded);
    return value;
  };
}

function eachWith(restore: Restorer): Restorer {
  return (value) => {
    if (Array.isArray(value)) return value.map(restore);
    return isRecord(value)
      ? Object.fromEntries(Object.entries(value).map(([key, part]) => [key, restore(part)]))
      : value;
  };
}

/** Gives a value's numbers and structs, however deep, back as they were written. Undefined where it has none. */
export function buildRestorer(node: SchemaTree): Restorer | undefined {
  const restore = buildItemRestorer(node);
  return restore && node.element.repetition_type === "REPEATED" && node.path.length > 0 ? eachWith(restore) : restore;
}

/**
 * A struct has every field that any row has, and fills the gaps with nulls that cannot be told from real ones. Hidden,
 * they are no part of the value's JSON, while a path to one still finds an empty cell and not a missing column.
 */
function hideNulls(struct: Record<string, unknown>, fields: readonly string[]): void {
  for (const field of fields)
    if ((struct[field] ?? null) === null)
      Object.defineProperty(struct, field, { value: null, enumerable: false, configurable: true });
}
