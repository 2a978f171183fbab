import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { numeric, type OptionsOf } from "../../base/option-specs.js";
import { requireShare } from "../../base/options.js";
import { quote } from "../../base/words.js";
import type { Claim } from "../../stats/rows-needed.js";
import type { LimitTest } from "./limit.js";

export const CLAIM_OPTIONS = {
  target: numeric("<agreement>", "the agreement to prove"),
  delta: numeric("<chance>", "the risk of a wrong proof (default: 0.05)"),
};
export type ClaimOptions = OptionsOf<typeof CLAIM_OPTIONS>;

export const MOST_DELTA = 0.25;

export function readDelta(delta: number = 0.05): number {
  if (typeof delta === "number" && delta > 0 && delta <= MOST_DELTA) return delta;
  throw new InputError(
    say`${option("delta")} is ${quote(delta)}; expected more than 0 and at most ${MOST_DELTA}. For 95% confidence, write 0.05.`,
  );
}

export function readClaim({ target, delta }: ClaimOptions): Claim {
  if (target === undefined) throw new InputError(say`Give the agreement to show, such as ${option("target", 0.99)}.`);
  requireShare(target, "The target");
  if (target === 0 || target === 1) {
    throw new InputError(`The target is ${target}, which no number of rows can put to the test. Try 0.99.`);
  }
  return { target, delta: readDelta(delta) };
}

/** A coin flips half of all verdicts, so a larger limit is a percentage that was meant as a share. */
const LARGEST_LIMIT = 0.5;

export function readLimit(limit: number | undefined, name: LimitTest): number | null {
  if (limit === undefined) return null;
  if (typeof limit === "number" && limit > 0 && limit < LARGEST_LIMIT) return limit;
  const isPercent = typeof limit === "number" && limit >= LARGEST_LIMIT && limit < 100 * LARGEST_LIMIT;
  const remedy = isPercent
    ? say`For ${limit}%, write ${option(name, Number(`${limit}e-2`))}.`
    : say`${limit === 0 ? "No number of rows can show that nothing ever flips. " : ""}For 1%, write ${option(name, 0.01)}.`;
  const base = name === "maxMissed" ? "the trusted judge's fails" : "all verdicts";
  throw new InputError(
    say`${option(name)} is ${quote(limit)}; expected a share of ${base}, over 0 and under ${LARGEST_LIMIT}. ${remedy}`,
  );
}
