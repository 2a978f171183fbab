import xxhash from "xxhash-wasm";

export type TextHash = (text: string) => number;

/** Every hash is a whole number under this. */
export const HASHES = 2 ** 52;

let loaded: Promise<TextHash> | undefined;

/** 52 bits of XXH64, which a double holds exactly. Two different answers share a hash once in 4 × 10¹⁵ pairs. */
export function loadTextHash(): Promise<TextHash> {
  loaded ??= xxhash().then((api) => (text) => Number(api.h64(text) >> 12n));
  return loaded;
}

/** The letter keeps a spreadsheet from taking the digits for a number. */
export function hashToText(hash: number): string {
  return `h${hash.toString(16).padStart(13, "0")}`;
}

export function hashFromText(text: string): number | undefined {
  return /^h[0-9a-f]{13}$/i.test(text) ? Number.parseInt(text.slice(1), 16) : undefined;
}
