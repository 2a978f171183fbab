import { isRecord } from "../base/objects.js";
import { exactJson, shorten } from "../base/words.js";
import { readAnswers } from "./answers.js";
import { readAnthropicMessage } from "./anthropic-message.js";
import { readBatchLine } from "./batch-line.js";
import { readChatCompletion } from "./chat-completion.js";
import { readChoice } from "./choice.js";
import { readGeminiResponse } from "./gemini-response.js";
import { listJsonValues } from "./json-values.js";
import { readReply } from "./reply.js";
import { readResponsesCompletion } from "./responses-completion.js";
import { readScore } from "./score.js";
import { REASONS, type Reading, type Shape } from "./shape.js";
import type { Vocabulary } from "./vocabulary.js";
import { readVotes } from "./votes.js";
import { readYesNo } from "./yes-no.js";

const readFailure: Shape = ({ type, error, scoring_failed }) => {
  if (type === "refusal") return { reason: REASONS.refused };
  return (error && error !== "none") || scoring_failed === true ? { reason: REASONS.failed } : undefined;
};

/** The first that knows a response reads it. */
const SHAPES: readonly Shape[] = [
  readYesNo,
  readChoice,
  readScore,
  readAnswers,
  readBatchLine,
  readChatCompletion,
  readResponsesCompletion,
  readAnthropicMessage,
  readGeminiResponse,
  readFailure,
];

/** The one rule by which the reader and the runtime understand a response. Undefined for a value that is none. */
export function interpretResponse(response: unknown, vocabulary: Vocabulary): Reading | undefined {
  if (Array.isArray(response)) return readVotes(response, vocabulary);
  if (!isRecord(response)) return undefined;
  const readInner = (inner: unknown): Reading =>
    (isRecord(inner) && interpretResponse(inner, vocabulary)) || { reason: REASONS.unknownShape };
  // A judge's own JSON may have a `message` or a `content` beside its verdict.
  const { key, weak } = vocabulary.names;
  const namesVerdict = (name: string): boolean =>
    typeof response[name] !== "object" && key.test(name) && !weak.test(name);
  const isLoose = ("message" in response || "content" in response) && !("model" in response);
  for (const readShape of isLoose && Object.keys(response).some(namesVerdict) ? [readFailure] : SHAPES) {
    const reading = readShape(response, vocabulary, readInner);
    if (reading) return reading;
  }
  return undefined;
}

/** For a value that no API wraps: the judge's own text, or its JSON, parsed. Undefined for any other. */
export function interpretBareReply(reply: unknown, vocabulary: Vocabulary): Reading | undefined {
  if (typeof reply === "string") return readReply({ text: reply }, vocabulary);
  if (!isRecord(reply)) return undefined;
  const { named, otherKeys } = listJsonValues(exactJson(reply), vocabulary);
  return named.length + otherKeys.length > 0 ? readReply({ text: "", calls: [reply] }, vocabulary) : undefined;
}

const IDENTIFIER = /^[a-z_][a-z_.]{0,39}\d?$|^\d{1,2}$/i;

/** A value's keys and kinds, without its text: `{answers: {ok: {type: "gauge", level: number}}}`. */
export function sketchShape(value: unknown, depth: number = 6): string {
  if (typeof value !== "object" || value === null) return value === null ? "null" : typeof value;
  if (depth === 0) return "…";
  if (Array.isArray(value)) return `[${value.length > 0 ? sketchShape(value[0], depth - 1) : ""}]`;
  const parts = Object.entries(value)
    .slice(0, 12)
    .map(([key, part]) => {
      const namesKind = (key === "type" || key === "object") && typeof part === "string" && IDENTIFIER.test(part);
      return `${IDENTIFIER.test(key) ? key : "…"}: ${namesKind ? JSON.stringify(part) : sketchShape(part, depth - 1)}`;
    });
  return shorten(`{${parts.join(", ")}}`, 400);
}
