import { InputError } from "../base/input-error.js";
import { listOf, recordOf } from "../base/objects.js";

/** Its text is held as UTF-8, one byte to a character, since a token can be part of a letter. */
export interface Token {
  readonly bytes: string;
  readonly probability: number;
}

export function toBytes(text: string): string {
  return /[\u0080-\uffff]/.test(text) ? Buffer.from(text).toString("latin1") : text;
}

export function fromBytes(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}

/** Some servers list the token that ends the turn, which is no part of the text. */
const END_OF_TURN = /^<(\|.*\||｜.*｜|\/s|eos|end_of_turn)>$/;

/** Some give a tokenizer's own marks for a space and a line's end. */
const MARKS = new RegExp(toBytes("Ġ|▁|Ċ"), "g");
const decodeMark = (mark: string): string => (mark === toBytes("Ċ") ? "\n" : " ");

/** What 32-bit arithmetic can leave of a logprob of 0. */
const ROUNDING = 1e-6;

export function readToken(recorded: unknown): Token {
  const { token, bytes, logprob } = recordOf(recorded);
  if (typeof logprob === "number" && logprob > ROUNDING)
    throw new InputError(
      `a token's logprob is ${logprob}, and none can be above 0. If these are raw logits, have the server return logprobs, or read the reply's text alone.`,
    );
  // OpenAI's -9999, for a token too unlikely to be measured, comes to 0.
  const probability = typeof logprob === "number" ? Math.min(1, Math.exp(logprob)) : Number.NaN;
  const text = String(token ?? "");
  if (END_OF_TURN.test(text)) return { bytes: "", probability };
  const recordedBytes = listOf(bytes).map(Number);
  const marked = recordedBytes.length > 0 ? Buffer.from(recordedBytes).toString("latin1") : toBytes(text);
  return { bytes: /[\xc4\xe2]/.test(marked) ? marked.replace(MARKS, decodeMark) : marked, probability };
}

/**
 * The index of the token in which a stretch of the text starts; −1 where the tokens do not spell the text. They are
 * matched from either end, since they may also hold reasoning that the text leaves out, or a stop sequence.
 */
export function locateToken(tokens: readonly Token[], text: string, start: number, end: number): number {
  const spelled = tokens.map(({ bytes }) => bytes).join("");
  const trimEnd = (bytes: string): string => {
    let length = bytes.length;
    while (length > 0 && bytes.charCodeAt(length - 1) <= 32) length -= 1;
    return bytes.slice(0, length);
  };
  const [body, tail] = [trimEnd(spelled), trimEnd(toBytes(text.slice(start)))];
  const matchesEnd = body.endsWith(tail);
  if (!matchesEnd && !spelled.startsWith(toBytes(text.slice(0, end)))) return -1;
  let remaining = matchesEnd ? body.length - tail.length : toBytes(text.slice(0, start)).length;
  for (const [index, { bytes }] of tokens.entries()) {
    remaining -= bytes.length;
    if (remaining < 0) return index;
  }
  return -1;
}
