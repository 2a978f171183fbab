import { InputError } from "../base/input-error.js";
import type { Label } from "../base/scale.js";
import type { Vocabulary } from "./vocabulary.js";

/** Why a response has no verdict. They are few and fixed, so that they can be counted and hold no answer's text. */
export const REASONS = {
  failed: "the request failed",
  refused: "the grader refused",
  noAnswer: "the response has no answer",
  cutOff: "the reply was cut off",
  brokenOff: "the reply did not finish",
  noLabel: "the reply has no label",
  severalLabels: "the reply has several labels",
  otherLabel: "the label is not one of the verdicts",
  brokenJson: "the reply's JSON is not valid",
  tie: "the top verdicts tie",
  unknownShape: "the response's shape is not understood",
} as const;

export type Reason = (typeof REASONS)[keyof typeof REASONS];

export interface Unread {
  readonly reason: Reason;
  /** The keys or headings under which a reply that names no verdict does have a label. */
  readonly keys?: readonly string[];
}

/** What a response says. A probability that it recorded is left unchecked, for the caller to word the fault. */
export type Reading =
  | { readonly probabilityOfYes: unknown }
  | {
      readonly verdict: Label | null;
      readonly probability: unknown;
      readonly outOf?: string | undefined;
      readonly text?: string;
    }
  | Unread;

/** Reads one kind of response, and gives undefined for any other. `readInner` reads a response that this one wraps. */
export type Shape = (
  response: Record<string, unknown>,
  vocabulary: Vocabulary,
  readInner: (inner: unknown) => Reading,
) => Reading | undefined;

export function requireOne(replies: readonly unknown[], key: string): void {
  if (replies.length > 1)
    throw new InputError(
      `the response has ${replies.length} ${key}. Name one, by ending the field's path in .${key}.0.`,
    );
}

/** The entry with the most weight; undefined where several share it. */
export function findHeaviest<Key>(weights: ReadonlyMap<Key, number>): [Key, number] | undefined {
  const [first, second] = [...weights].sort(([, a], [, b]) => b - a);
  return first?.[1] === second?.[1] ? undefined : first;
}
