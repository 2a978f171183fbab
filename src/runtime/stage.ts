import { largerSide } from "../base/cutoff.js";
import { InputError } from "../base/input-error.js";
import { isShare } from "../base/options.js";
import { foldLabel, isPassFail, type Label, type Scale, type ScaleOptions } from "../base/scale.js";
import type { Verdict } from "../base/verdict.js";
import { list, quote } from "../base/words.js";

export const SCALE_KEYS: readonly (keyof ScaleOptions)[] = ["scale", "labels", "tolerance"];

/** Options that name other verdicts than pass and fail. */
export type OnScale =
  { readonly scale: NonNullable<ScaleOptions["scale"]> } | { readonly labels: NonNullable<ScaleOptions["labels"]> };

/** What the trusted judge returns. */
export interface ReferenceAnswer<Given = Verdict> {
  /** Null where the grader gave none. */
  readonly verdict: Given | null;
  /** Why it gave none, for the row's error. */
  readonly reason?: string | undefined;
  /** Billed dollars. */
  readonly cost?: number | undefined;
}

/** What the cheap judge returns: a verdict with its own probability, or the probability of a pass. */
export type FirstAnswer<Given = Verdict> =
  | (ReferenceAnswer<Given> & { readonly probability?: number | undefined })
  | { readonly passProbability: number; readonly cost?: number | undefined };

/** One stage of a two-stage grader. To fail, it throws; an HTTP failure carries its `status`. */
export interface Grader<Input, Answer> {
  /** Goes into the identity, so name the pinned model, and the prompt's version if you keep one. */
  readonly name: string;
  grade(item: Input, options: { readonly signal: AbortSignal }): Answer | PromiseLike<Answer>;
  /** The body that `grade` sends for this item, for the row's `request_hash`. */
  request?(item: Input): string;
}

/** How one call ended. A failed call has no verdict, though it may have a bill. */
export interface Call {
  readonly verdict?: Label;
  readonly probability?: number;
  readonly cost?: number;
  readonly error?: unknown;
  /** The grader worked, and chose to give no verdict. */
  readonly abstained?: true;
  /** No reply came. */
  readonly threw?: true;
}

/** Whether the judge is shown to work. */
export function hasAnswered(call: Call | undefined): boolean {
  return call?.verdict !== undefined || call?.abstained === true;
}

export function requireGrader(grader: Partial<Grader<never, unknown>> | undefined, role: string): void {
  if (typeof grader?.name !== "string" || grader.name.trim() === "" || typeof grader.grade !== "function")
    throw new InputError(`${role} needs a name and a grade function: { name: "model", grade: async (item) => … }.`);
}

/** As the scale spells it, so that the log reads back under the same scale. */
function matchLabel(given: unknown, scale: Scale): Label | undefined {
  if (isPassFail(scale)) return given === "pass" || given === "fail" ? given : undefined;
  if (given === undefined || typeof given === "object") return undefined;
  const alike = scale.labels.filter((label) => foldLabel(label) === foldLabel(String(given)));
  return alike.length > 1 ? alike.find((label) => label === String(given).trim()) : alike[0];
}

export function readAnswer(answer: unknown, needsProbability: boolean, scale: Scale): Call {
  const { verdict: given, probability, passProbability, cost, reason } = Object(answer);
  const bill = Number.isFinite(cost) && cost >= 0 ? { cost } : {};
  if (needsProbability && given === undefined && isShare(passProbability) && isPassFail(scale))
    return { ...bill, verdict: passProbability >= 0.5 ? "pass" : "fail", probability: largerSide(passProbability) };
  if (given === null && isShare(probability)) {
    const missed = isPassFail(scale) ? "neither a pass nor a fail" : "none of the verdicts";
    return { ...bill, abstained: true, error: new Error(`the answer was ${missed}`) };
  }
  if (given === null && typeof reason === "string") return { ...bill, error: new Error(reason) };
  const verdict = matchLabel(given, scale);
  if (verdict === undefined) {
    const expected = isPassFail(scale) ? '"pass" or "fail"' : `one of ${list(scale.labels, 12, quote)}`;
    return { ...bill, error: new Error(`the verdict is ${quote(given)}; expected ${expected}`) };
  }
  if (!needsProbability) return { ...bill, verdict };
  return isShare(probability)
    ? { ...bill, verdict, probability }
    : { ...bill, error: new Error(`the probability is ${quote(probability)}; expected a number from 0 to 1`) };
}
