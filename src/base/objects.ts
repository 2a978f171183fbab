export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A value as an object, so that a missing or odd part of a log reads as an empty one. */
export function recordOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function followKeys(value: unknown, keys: readonly string[]): unknown {
  return keys.reduce((holder, key) => recordOf(holder)[key], value);
}

export function pick<Whole extends object, Key extends keyof Whole>(whole: Whole, ...keys: Key[]): Pick<Whole, Key> {
  return Object.fromEntries(keys.map((key) => [key, whole[key]])) as Pick<Whole, Key>;
}

export function omit<Whole extends object, Key extends keyof Whole>(whole: Whole, ...keys: Key[]): Omit<Whole, Key> {
  return Object.fromEntries(Object.entries(whole).filter(([key]) => !keys.includes(key as Key))) as Omit<Whole, Key>;
}

/** Google's REST API and JavaScript SDK write camelCase. Its Python SDK writes snake_case, with null for what is not set. */
export function readEitherCase(value: unknown, camelCase: string): unknown {
  const record = recordOf(value);
  return record[camelCase] ?? record[camelCase.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];
}

export function withoutUndefined<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}

/** The same keys, each null until it is known. */
export type OrNull<Fields> = { readonly [Key in keyof Fields]: Fields[Key] | null };
