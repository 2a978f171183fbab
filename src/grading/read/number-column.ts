type TypedArray = Uint8Array | Uint16Array | Uint32Array | Int32Array | Float64Array;

/** An array with room for so many values. Room is generous, since memory that was never written to is not yet taken. */
export function withRoom<Values extends TypedArray>(values: Values, needed: number): Values {
  if (needed <= values.length) return values;
  const larger = new (values.constructor as new (length: number) => Values)(4 * needed);
  larger.set(values);
  return larger;
}

/** A number for each row, with NaN for null. It ends at the last row that has one, so an unused column is empty. */
export interface NumberColumn {
  values: Float64Array;
  length: number;
}

export function emptyColumn(): NumberColumn {
  return { values: new Float64Array(0), length: 0 };
}

/** Rows come in their order. */
export function appendNumber(column: NumberColumn, index: number, value: number | null): void {
  if (value === null) return;
  if (index >= column.values.length) column.values = withRoom(column.values, index + 1);
  if (index > column.length) column.values.fill(Number.NaN, column.length, index);
  column.values[index] = value;
  column.length = index + 1;
}

export function numberAt({ values, length }: NumberColumn, index: number): number | null {
  const value = index >= 0 && index < length ? (values[index] as number) : Number.NaN;
  return Number.isNaN(value) ? null : value;
}

export function listNumbers({ values, length }: NumberColumn): Float64Array {
  return values.subarray(0, length);
}
