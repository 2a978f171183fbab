/** Hebrew, Arabic and the other scripts that run from right to left. */
const LETTER = String.raw`(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]\p{M}*`;
/** What may stand between the words of one name. A comma or a bracket belongs to the sentence around it. */
const JOINER = String.raw`[\p{N} _/\u060c\u200c\u200d-]*|[.]`;
const OWN_NUMBER = String.raw`[ _-]?\p{Nd}+(?![\p{Nd}%]|[.,]\d)`;
const STRETCH = new RegExp(`${LETTER}(?:(?:${JOINER})${LETTER})*(?:${OWN_NUMBER})?`, "gu");

/**
 * Sets each right-to-left stretch of a sentence apart. Left alone, a browser takes the commas and figures after one as
 * part of it, and shows a list of names backwards, with each figure beside the wrong name.
 */
export function isolateRightToLeft(text: string, before: string, after: string): string {
  return text.replace(STRETCH, (stretch) => before + stretch + after);
}
