/** What a log holds of one request: its SHA-256, and its bytes unless only the hash was kept. */
export interface Sent {
  readonly hash: string;
  readonly body: Uint8Array | null;
}

export interface RequestDifference {
  readonly id: string;
  /** Of the first differing byte of UTF-8, from 0. Null where a side holds only a hash. */
  readonly offset: number | null;
  /** Null where that side's body has ended. */
  readonly byteA: number | null;
  readonly byteB: number | null;
  /** The text around that byte, with `answers` only. */
  readonly aroundA: string | null;
  readonly aroundB: string | null;
}

const BYTES_AROUND = 24;

export function locateDifference(
  id: string,
  { body: a }: Sent,
  { body: b }: Sent,
  withText: boolean,
): RequestDifference {
  if (!a || !b) return { id, offset: null, byteA: null, byteB: null, aroundA: null, aroundB: null };
  let offset = 0;
  while (offset < a.length && a[offset] === b[offset]) offset += 1;
  const around = (body: Uint8Array): string | null =>
    withText
      ? new TextDecoder().decode(body.subarray(Math.max(0, offset - BYTES_AROUND), offset + BYTES_AROUND))
      : null;
  return { id, offset, byteA: a[offset] ?? null, byteB: b[offset] ?? null, aroundA: around(a), aroundB: around(b) };
}
