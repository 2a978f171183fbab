import { countTokens } from "gpt-tokenizer";

/** Text of exactly that many tokens. */
export const words = (count, word = " the") => word.repeat(count);

/** A tool whose definition has exactly that many tokens. */
export function toolOf(name, tokens) {
  const parameters = { type: "object" };
  const frame = countTokens(JSON.stringify({ name, description: words(1), parameters })) - 1;
  return { name, description: words(tokens - frame), parameters };
}

export const callTokens = (name) => countTokens(`${name} {}`);
