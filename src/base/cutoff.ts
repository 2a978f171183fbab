/** A probability, or `never`: the whole slice goes to the trusted judge. */
export type Cutoff = number | "never";

/** Every decimal of this many digits has a 32-bit float of its own. */
const FLOAT32_DIGITS = 6;
const SHARE_SCALE = 10 ** FLOAT32_DIGITS;
/** Two shares that are further apart keep their order, whatever `undoFloat32` makes of them. */
const FLOAT32_REACH = 2e-7;

function countDigits(value: number): number {
  return value.toExponential().replace(/e.*|\D/g, "").length;
}

/**
 * The short decimal that a value was before it passed through a 32-bit float: 0.9499999881 and 0.949999988079071 are
 * 0.95. Only that float's own digits count, so 0.99999999, which is merely near 1, stays as it is.
 */
export function undoFloat32(value: number): number {
  const size = Math.abs(value);
  const scale = size <= 1 ? SHARE_SCALE : 10 ** Math.max(0, FLOAT32_DIGITS - Math.ceil(Math.log10(size)));
  const short = Math.round(value * scale) / scale;
  const stored = Math.fround(value);
  if (short === value || Math.fround(short) !== stored) return value;
  return Number(stored.toPrecision(countDigits(value))) === value ? short : value;
}

/** The one cutoff rule. A tie stays with the cheap judge, also where float32 has blurred either number. */
export function clears(probability: number | null, cutoff: Cutoff): boolean {
  if (probability === null || cutoff === "never") return false;
  if (Math.abs(probability - cutoff) > FLOAT32_REACH) return probability > cutoff;
  return undoFloat32(probability) >= undoFloat32(cutoff);
}

/** The larger side of P(pass), free of float noise: 1 − 0.07 is 0.9299999999999999, which would miss 0.93. */
export function largerSide(passProbability: number): number {
  const pass = undoFloat32(passProbability);
  return undoFloat32(Math.round(Math.max(pass, 1 - pass) * 1e15) / 1e15);
}

/** Tools that add a tiny number against division by zero write 0.9999999999 for 1. */
export function reachesMark(score: number, mark: number): boolean {
  return undoFloat32(score) >= undoFloat32(mark) - 1e-9;
}
