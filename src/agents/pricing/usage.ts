import { sum } from "../../stats/counts.js";

export const TOKEN_KINDS = ["input", "cacheWrite", "cacheRead", "output"] as const;
export type TokenKind = (typeof TOKEN_KINDS)[number];

/** Four counts that do not overlap. */
export type Usage = Readonly<Record<TokenKind, number>>;

/** Dollars a million tokens. */
export type Rates = Readonly<Record<TokenKind, number>>;

export function byKind<Value>(valueFor: (kind: TokenKind) => Value): Record<TokenKind, Value> {
  return {
    input: valueFor("input"),
    cacheWrite: valueFor("cacheWrite"),
    cacheRead: valueFor("cacheRead"),
    output: valueFor("output"),
  };
}

export function totalUsage(usages: readonly Usage[]): Usage {
  return byKind((kind) => sum(usages.map((usage) => usage[kind])));
}

export function inputTokensOf({ input, cacheWrite, cacheRead }: Usage): number {
  return input + cacheWrite + cacheRead;
}

export function allTokensOf(usage: Usage): number {
  return inputTokensOf(usage) + usage.output;
}
