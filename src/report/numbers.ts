import { count } from "../base/words.js";
import type { Interval } from "../stats/counts.js";

export const UNDEFINED = "–";

/** A half rounds away from zero, as by hand. In binary it may lie just under: `toFixed` gives 2.17 for 2.175. */
function rounded(value: number, decimals: number): string {
  return (value * (1 + 4 * Number.EPSILON)).toFixed(decimals);
}

/** Takes as many decimals as it needs to stay on the right side of 0, 100% and `bar`: 0.9996 is not "100.0%". */
export function percent(value: number | null | undefined, decimals: number = 1, bar?: number): string {
  if (value === null || value === undefined) return UNDEFINED;
  if (bar === undefined && value > 0.99999 && value < 1) return "99.999%";
  const marks = [0, 1, bar ?? 1];
  const misleads = (digits: number): boolean => {
    const shown = Number(`${rounded(value * 100, digits)}e-2`);
    return marks.some((mark) => Math.sign(shown - mark) !== Math.sign(value - mark));
  };
  let digits = decimals;
  while (digits < 12 && misleads(digits)) digits += 1;
  return `${rounded(value * 100, digits).replace("-", "−")}%`;
}

/** A share that someone chose, with just its own digits: 98.7%, 99%. */
export function chosenPercent(value: number): string {
  return `${Number((value * 100).toPrecision(12))}%`;
}

export function percentRange(interval: Interval | null | undefined): string {
  return interval ? `${percent(interval[0]).slice(0, -1)}–${percent(interval[1])}` : UNDEFINED;
}

/** A change, with its sign. One that would round to zero keeps its first digit. */
export function signed(value: number, decimals: number): string {
  const size = Math.abs(value);
  const digits = size > 0 && size < 0.5 / 10 ** decimals ? size.toPrecision(1) : rounded(size, decimals);
  return `${value > 0 ? "+" : value < 0 ? "−" : ""}${digits}`;
}

/** A difference of two shares, in points. */
export function points(value: number, decimals: number = 1): string {
  return signed(100 * value, decimals);
}

/** Two significant digits, or more where those would land on the other side of `level`. */
export function pValue(
  test: { readonly pValue: number | null; readonly log10PValue?: number | null },
  level: number = 0.05,
): string {
  const p = test.pValue;
  if (p === null) return UNDEFINED;
  if (p < 1e-300) return `<1e${Math.ceil(test.log10PValue ?? -300)}`;
  if (p < 0.0001) return p.toExponential(1);
  let digits = 2;
  while (digits < 12 && Math.sign(Number(p.toPrecision(digits)) - level) !== Math.sign(p - level)) digits += 1;
  return p.toPrecision(digits);
}

/** "p = 0.016", "p < 1e-320". */
export function pStatement(test: Parameters<typeof pValue>[0], level?: number): string {
  const shown = pValue(test, level);
  return shown.startsWith("<") ? `p < ${shown.slice(1)}` : `p = ${shown}`;
}

/** Cents, or three significant digits of a small amount. Amounts that share a `scale` align in a column. */
export function dollars(value: number | null | undefined, scale: number = value ?? 0): string {
  if (value === null || value === undefined) return UNDEFINED;
  const size = Math.abs(scale);
  const digits = size > 0 && size < 1 ? Math.min(10, 2 - Math.floor(Math.log10(size))) : 2;
  const amount = Math.abs(value).toLocaleString("en-US", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
  return value > 0 && !/[1-9]/.test(amount) ? `<$${amount.slice(0, -1)}1` : `${value < 0 ? "−" : ""}$${amount}`;
}

/** Every digit of a cutoff, since a rounded one is another cutoff. */
export function cutoffText(cutoff: number | string | null): string {
  if (typeof cutoff !== "number") return cutoff ?? UNDEFINED;
  return Number(cutoff.toFixed(2)) === cutoff ? cutoff.toFixed(2) : String(cutoff);
}

/** Four decimals, and more towards 1, where confident judges crowd. Null for a number that is short as it is. */
function countShownDecimals(probability: number): number | null {
  const decimals = Math.max(4, 2 - Math.floor(Math.log10(1 - probability)));
  return decimals > 12 || Number(probability.toFixed(decimals + 2)) === probability ? null : decimals;
}

/** A long cutoff that a user gave, for a sentence that only describes. It is rounded up, to the safe side, and says so. */
export function cutoffInProse(cutoff: number | string | null): string {
  const decimals = typeof cutoff === "number" && countShownDecimals(cutoff);
  if (!decimals) return cutoffText(cutoff);
  return `${Math.ceil(cutoff * 10 ** decimals) / 10 ** decimals} (rounded up)`;
}

/** A recorded probability or score, which nobody has to type: "0.9048…". */
export function probabilityText(probability: number | null): string {
  const decimals = probability !== null && countShownDecimals(probability);
  return decimals ? `${probability.toFixed(decimals + 8).slice(0, -8)}…` : cutoffText(probability);
}

export function decimal(value: number | null | undefined, digits: number = 3): string {
  return value === null || value === undefined ? UNDEFINED : rounded(value, digits).replace("-", "−");
}

/** A price with its own digits: $5, $6.25, $0.042. */
export function rateText(rate: number | null): string {
  return rate === null ? UNDEFINED : `$${Number(rate.toPrecision(4))}`;
}

export function whole(value: number | null): string {
  return value === null ? UNDEFINED : count(Math.round(value) + 0);
}

/** An estimate from a projection deserves two digits, rounded up. */
export function roughly(rows: number): string {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(rows)) - 1);
  return count(Math.ceil(rows / unit) * unit);
}
