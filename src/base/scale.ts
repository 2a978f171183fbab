import { InputError } from "./input-error.js";
import { option, say } from "./message.js";
import { quote } from "./words.js";

/** A verdict: one of a scale's labels, spelled as the scale spells it. */
export type Label = string;

/** The verdicts that a grader can give. */
export interface Scale {
  /** Worst first, where they have an order. */
  readonly labels: readonly Label[];
  readonly ordered: boolean;
  /** Verdicts that are at most this many steps apart count as agreeing. */
  readonly tolerance: number;
}

export interface ScaleOptions {
  /** Ordered verdicts, worst first: `[1, 2, 3, 4, 5]` or `["B", "tie", "A"]`. */
  readonly scale?: readonly (string | number | boolean)[] | undefined;
  /** Verdicts with no order. */
  readonly labels?: readonly (string | number | boolean)[] | undefined;
  /** On a scale, how many steps apart two verdicts may be and still agree: 0 by default. */
  readonly tolerance?: number | undefined;
}

export const PASS_FAIL: Scale = { labels: ["fail", "pass"], ordered: true, tolerance: 0 };

export const MOST_LABELS = 100;

export function isPassFail({ labels, ordered }: Scale): boolean {
  return ordered && labels.length === 2 && labels[0] === "fail" && labels[1] === "pass";
}

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)$/;

/** What the spellings of one label share: "Tie " is "tie", and "4.0" is "4". */
export function foldLabel(text: string): string {
  const folded = text.trim().normalize().toLowerCase();
  return NUMBER.test(folded) ? String(Number(folded)) : folded;
}

/** `foldLabel`, but it keeps the case that alone tells two verdicts apart, as with "m" and "M". Each list spells one verdict. */
export function buildFold(verdicts: readonly (readonly string[])[]): (text: string) => string {
  const folded = verdicts.flatMap((spellings) => [...new Set(spellings.map(foldLabel))]);
  const cased = new Set(folded.filter((label, at) => folded.indexOf(label) !== at && !NUMBER.test(label)));
  if (cased.size === 0) return foldLabel;
  return (text) => (cased.has(foldLabel(text)) ? text.trim().normalize() : foldLabel(text));
}

function readLabels(name: "scale" | "labels", given: unknown): Label[] {
  const labels = Array.isArray(given) ? given.map((label) => String(label).trim().normalize()) : [];
  if (labels.length < 2 || labels.includes(""))
    throw new InputError(
      say`${option(name)} is ${quote(given)}; expected two verdicts or more, as in ${option(name, ["low", "mid", "high"])}.`,
    );
  if (labels.length > MOST_LABELS)
    throw new InputError(
      say`${option(name)} has more than the limit of ${MOST_LABELS} verdicts. For a continuous score, use ${option("passAt")}.`,
    );
  const folded = labels.map(buildFold(labels.map((label) => [label])));
  const twice = labels.find((_, at) => folded.indexOf(folded[at] as string) !== at);
  if (twice !== undefined) throw new InputError(say`${option(name)} names ${quote(twice)} twice.`);
  return labels;
}

/** Pass/fail, unless the options name other verdicts. */
export function readScale({ scale, labels, tolerance = 0 }: ScaleOptions): Scale {
  if (scale !== undefined && labels !== undefined)
    throw new InputError(
      say`Give ${option("scale")} for verdicts with an order, or ${option("labels")} for those without, but not both.`,
    );
  const ordered = labels === undefined;
  const own = ordered ? readLabels("scale", scale ?? PASS_FAIL.labels) : readLabels("labels", labels);
  if (tolerance !== 0 && (scale === undefined || own.length === 2))
    throw new InputError(
      say`${option("tolerance")} counts steps, so it needs a ${option("scale")} of three verdicts or more.`,
    );
  // With the whole scale within the tolerance, nothing could disagree.
  if (!Number.isInteger(tolerance) || tolerance < 0 || tolerance > own.length - 2)
    throw new InputError(
      say`${option("tolerance")} is ${quote(tolerance)}; expected a whole number of steps, from 0 to ${own.length - 2}.`,
    );
  const read = { labels: own, ordered, tolerance };
  return isPassFail({ ...read, labels: own.map(foldLabel) }) ? PASS_FAIL : read;
}

/** Which way a verdict differs from the trusted one. Labels have no order, so they only differ. */
export type Direction = "lenient" | "strict" | "differs";

/** The one rule of agreement. Null where the two agree. */
export function findDirection({ labels, ordered, tolerance }: Scale, verdict: Label, trusted: Label): Direction | null {
  if (verdict === trusted) return null;
  if (!ordered) return "differs";
  const steps = labels.indexOf(verdict) - labels.indexOf(trusted);
  if (Math.abs(steps) <= tolerance) return null;
  return steps > 0 ? "lenient" : "strict";
}

/** What each label adds to a mean score: its own value where the labels are rising numbers, else its step. A pass is 1. */
export function listScores({ labels }: Scale): readonly number[] {
  const rise = labels.every((label, at) => NUMBER.test(label) && (at === 0 || Number(label) > Number(labels[at - 1])));
  return rise ? labels.map(Number) : [...labels.keys()];
}

export function findScoreRange(scale: Scale): readonly [lowest: number, highest: number] {
  const scores = listScores(scale);
  return [scores[0] as number, scores.at(-1) as number];
}

export function measureRange(scale: Scale): number {
  const [lowest, highest] = findScoreRange(scale);
  return highest - lowest;
}

export function buildScorer(scale: Scale): (label: Label) => number {
  const scores = listScores(scale);
  return (label) => scores[scale.labels.indexOf(label)] as number;
}
