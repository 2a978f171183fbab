// The build bundles this file: the package holds every encoding, in 28 MB.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

/** The tokenizer is quadratic in a run without spaces, such as base64, so it gets long texts in slices. */
const SLICE = 8000;
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

export function tokensOf(text: string): number {
  let tokens = 0;
  for (let at = 0; at < text.length; at += SLICE) tokens += countTokens(text.slice(at, at + SLICE), AS_PLAIN_TEXT);
  return tokens;
}
