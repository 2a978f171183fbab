import { hash, randomInt } from "node:crypto";
import type { Cutoff } from "../base/cutoff.js";
import { InputError } from "../base/input-error.js";
import { quoteName } from "../base/instrument.js";
import { type BySlice, entriesOf, REST, requireShare } from "../base/options.js";
import { byText, quote } from "../base/words.js";

/** Each category's cutoff, in the one form that equal policies share. */
export interface Policy {
  readonly rest: Cutoff;
  readonly exceptions: ReadonlyMap<string, Cutoff>;
}

/** As the readers take a name, so that a row falls in the same category here and in the analysis. */
export function plainName(name: unknown): string {
  return String(name ?? "")
    .normalize()
    .trim();
}

export function readPolicy(cutoff: BySlice<Cutoff> | undefined): Policy {
  const entries = entriesOf(cutoff).map(([name, value]) => [plainName(name), value] as const);
  if (entries.length === 0 || Array.isArray(cutoff))
    throw new InputError("A cheap judge needs a cutoff, such as cutoff: 0.95 or cutoff: { recall: 0.95 }.");
  for (const [, value] of entries) if (value !== "never") requireShare(value, "A cutoff");
  const rest = new Map(entries).get(REST) ?? "never";
  return { rest, exceptions: new Map(entries.filter(([, value]) => value !== rest).sort(([a], [b]) => byText(a, b))) };
}

export function cutoffFor({ rest, exceptions }: Policy, category: unknown): Cutoff {
  return exceptions.get(plainName(category)) ?? rest;
}

/** `first+reference@0.95`, `first+reference@*=0.95,recall=0.9`, or the trusted judge's name alone. */
export function nameInstrument(first: string | undefined, reference: string, { rest, exceptions }: Policy): string {
  if (first === undefined) return quoteName(reference);
  const named = [...(rest === "never" ? [] : [[REST, rest] as const]), ...exceptions];
  const cutoffs = exceptions.size === 0 ? rest : named.map(([name, value]) => `${quoteName(name)}=${value}`).join(",");
  return `${quoteName(first)}+${quoteName(reference)}@${cutoffs}`;
}

/** With a row's id, decides whether it is audited. It is no part of the identity. */
export type Seed = number | string;

/** Twelve digits at most, which a spreadsheet keeps whole. */
export const SEEDS = 1e12;

/** What an unset variable becomes in a template. It would be the same in every run. */
const NO_TEXT = ["", "undefined", "null", "NaN"];

/** The seed that was given, or else a fresh one. */
export function readSeed(seed: Seed | undefined): Seed {
  if (seed === undefined) return randomInt(SEEDS);
  if (typeof seed === "string" ? !NO_TEXT.includes(seed.trim()) : Number.isFinite(seed)) return seed;
  throw new InputError(
    `seed is ${quote(seed)}; expected a finite number, or text that names the run. Leave it out for a fresh draw of audits.`,
  );
}

/** A number from 0 up to 1. By hash and not by a stream of draws, so that the order of the rows changes nothing. */
export function drawUnit(seed: Seed, key: string): number {
  return Number.parseInt(hash("sha256", `${seed}:${key}`).slice(0, 12), 16) / 16 ** 12;
}
