import { type Cutoff, clears } from "../../base/cutoff.js";
import { thinned } from "../../base/cutoff-grid.js";
import { groupBy } from "../../base/group-by.js";
import { InputError } from "../../base/input-error.js";
import { fieldOption, say } from "../../base/message.js";
import type { Pairing } from "../pair/pairing.js";
import type { Cell, Tally, WholeTally } from "../pair/tally.js";
import { categoryOf } from "../read/row.js";
import type { Account } from "./account.js";
import type { Truth } from "./accuracy.js";
import { type Figures, measureFigures } from "./figures.js";
import { shrinkFor } from "./grid-tally.js";
import { Ledger } from "./ledger.js";
import { routeAt, routeBelowCutoff } from "./route.js";
import type { CompareOptions } from "./slices.js";

/** One slice at one cutoff of a sweep. */
export interface SweepPoint extends Figures {
  /** A category's or a group's name; null for all rows. */
  readonly category: string | null;
  readonly cutoff: number;
  readonly truth: Truth | null;
}

export function measurePoint(cutoff: number, ledger: Ledger, account: Account = ledger.overall): SweepPoint {
  return { category: account.name, cutoff, ...measureFigures(account), truth: ledger.measureTruth(account) };
}

export function hasProbabilities(tally: Tally): boolean {
  return tally.some((cell) => cell.probability !== null);
}

/** Each once, highest first. */
export function listProbabilities(tally: Tally): number[] {
  const listed: number[] = [];
  for (const { probability } of tally)
    if (probability !== null && probability !== listed.at(-1)) listed.push(probability);
  return listed;
}

export function requireProbabilities({ tally, inputs }: Pairing): void {
  if (hasProbabilities(tally)) return;
  const candidate = inputs.find(({ role }) => role === "candidate");
  const reference = inputs.find(({ role }) => role === "reference");
  const remedy =
    reference && ("probability" in reference.fields || "pass_probability" in reference.fields)
      ? `The trusted judge's run, ${reference.name}, has them: swap the files, so that the trusted judge's run comes first.`
      : say`Name the column with ${fieldOption("candidate.probability")} (the probability of the judge's own verdict) or
        ${fieldOption("candidate.pass_probability")} (the probability of a pass). Jev's confidence is neither.
        \`recut describe\` lists a file's columns.`;
  throw new InputError(
    say`${candidate?.name ?? "The cheap judge's run"} has no probabilities to apply a cutoff to. ${remedy}`,
  );
}

/**
 * The recorded probabilities that can serve as a cutoff for all rows, highest first. They end where a log has an
 * escalated row without the cheap judge's verdict; `blockedAt` is that row's probability.
 */
export function recordedCutoffs(tally: Tally): { cutoffs: number[]; blockedAt: number | null } {
  const cutoffs: number[] = [];
  for (const { probability, first, final } of tally) {
    if (probability === null || final === null) continue;
    if (first === null) return { cutoffs: cutoffs.filter((cutoff) => cutoff > probability), blockedAt: probability };
    if (probability !== cutoffs.at(-1)) cutoffs.push(probability);
  }
  return { cutoffs, blockedAt: null };
}

/**
 * Loosens one cutoff for all rows through `cutoffs`, highest first, and moves each cell once. A category in `openings`
 * goes straight to the trusted judge until the cutoff has come down to its own.
 */
export function walkCutoffs<Measured>(
  whole: Tally,
  options: CompareOptions,
  cutoffs: readonly number[],
  measure: (cutoff: number, ledger: Ledger) => Measured,
  openings: ReadonlyMap<string, Cutoff> = new Map(),
): Measured[] {
  const tally = shrinkFor(whole, cutoffs);
  const ledger = new Ledger(tally, options);
  const closed = groupBy(
    tally.filter((cell) => openings.has(categoryOf(cell))),
    categoryOf,
  );
  const isClosed = (cell: Cell): boolean => closed.has(categoryOf(cell));
  for (const cell of tally) ledger.post(cell, isClosed(cell) ? "direct" : routeBelowCutoff(cell));
  let next = 0;
  return cutoffs.map((cutoff) => {
    for (let cell = tally[next]; cell && clears(cell.probability, cutoff); cell = tally[++next]) {
      if (isClosed(cell)) continue;
      ledger.post(cell, routeBelowCutoff(cell), -1);
      ledger.post(cell, routeAt(cell, cutoff));
    }
    for (const [category, cells] of closed) {
      const opening = openings.get(category);
      if (typeof opening !== "number" || !clears(opening, cutoff)) continue;
      for (const cell of cells) {
        ledger.post(cell, "direct", -1);
        ledger.post(cell, routeAt(cell, cutoff));
      }
      closed.delete(category);
    }
    return measure(cutoff, ledger);
  });
}

/** `thinned`, less any grid point that rounding down took past the last usable cutoff. */
export function usableCutoffs(tally: WholeTally, most: number): number[] {
  const { cutoffs, blockedAt } = recordedCutoffs(tally);
  return thinned(cutoffs, most).filter((cutoff) => blockedAt === null || cutoff > blockedAt);
}
