import type { Label } from "../base/scale.js";
import { lookUp, type Vocabulary } from "./vocabulary.js";

/** A label, and where it stands in a reply. */
export interface FoundLabel {
  readonly verdict: Label;
  readonly spelling: string;
  readonly start: number;
  readonly end: number;
  /** The top of its scale, as in "4/5". */
  readonly outOf?: string | undefined;
}

/** What a reply gives as its verdict: null where that is no label. */
export type Stated = FoundLabel | null;

/** A `firm` statement is the judge's own. A `weak` one may be a criterion's or the answer's. A `rival` can only contradict. */
export interface Statement {
  readonly force: "firm" | "weak" | "rival";
  readonly value: Stated;
}

/** Emphasis, quotes, brackets and full stops. A sign or a question mark changes the meaning, so it is not among them. */
export const OPENING = /[\s*_`#"'“‘「[(]/;
export const CLOSING = /[\s*_`"'”’」\]).!。！]/;

/** Words, where a label might have been. */
export const PHRASE = /^"?\p{L}[\p{L}']*,? \S/u;

/** No longer stretch is looked up, which keeps a long reply quick. */
export const LONGEST_LABEL = 300;

/** The label that fills this stretch of the text. Its own punctuation, as in "[[A]]", is tried before it is taken off. */
export function matchLabel(text: string, from: number, to: number, vocabulary: Vocabulary): Stated {
  const matchWithout = (opening: RegExp, closing: RegExp): Stated => {
    let [start, end] = [from, to];
    while (start < end && opening.test(text.charAt(start))) start += 1;
    while (start < end && closing.test(text.charAt(end - 1))) end -= 1;
    if (end - start > LONGEST_LABEL) return null;
    const spelling = vocabulary.fold(text.slice(start, end));
    const verdict = lookUp(spelling, vocabulary);
    return verdict === undefined ? null : { verdict, spelling, start, end };
  };
  return matchWithout(/\s/, /\s/) ?? matchWithout(/[\s*]/, /[\s*.]/) ?? matchWithout(OPENING, CLOSING);
}
