/** Far above real use. Past one, the input is refused at once, before it can exhaust memory. */
export const LIMITS = {
  rowCharacters: 64 * 2 ** 20,
  columns: 20_000,
  categories: 5_000,
  nesting: 200,
} as const;

export const ROW_TOO_LONG = `the row is longer than the limit of ${LIMITS.rowCharacters / 2 ** 20} million characters`;
