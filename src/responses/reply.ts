import { InputError } from "../base/input-error.js";
import { type Message, option, say } from "../base/message.js";
import { listOf, recordOf } from "../base/objects.js";
import { exactJson } from "../base/words.js";
import { findLabel, findLabelInCalls } from "./find-label.js";
import { weighLabel } from "./logprobs.js";
import { REASONS, type Reading, type Reason } from "./shape.js";
import { judgeScore, type Vocabulary } from "./vocabulary.js";

/** What a language model wrote, whichever API recorded it. */
interface Reply {
  readonly text: string;
  /** The arguments of its tool calls, as objects or as JSON. */
  readonly calls?: readonly unknown[];
  /** With their logprobs, in OpenAI's form. */
  readonly tokens?: readonly unknown[];
  /** Its stop reason. */
  readonly ending?: unknown;
}

/** The stop reasons of OpenAI, Anthropic, Gemini, Ollama, Together and TGI. Any other one broke the reply off. */
const FINISHED = /^(|stop|end_turn|stop_sequence|eos|eos_token|completed|tool_use|tool_calls|function_call)$/i;
const UNFINISHED: readonly (readonly [RegExp, Reason])[] = [
  [/^(length|max_tokens|max_output_tokens|model_context_window_exceeded)$/i, REASONS.cutOff],
  [/^(refusal|content_filter|safety|recitation|blocklist|prohibited_content|spii)$/i, REASONS.refused],
  [/^(error|failed)$/i, REASONS.failed],
];

export const NEEDS_FAIL: Message = say`the verdict is in a reply's text, where a label that fails cannot be told from any other word. Beside ${option("pass")}, name those that fail with ${option("fail", ["LABEL"])}.`;

const LETTER_GRADE = /(?:grade|Grade|GRADE)[*"]{0,2}:[ *"]{0,4}[ABD][+-]?(?![ ]?[\w+-])/;
const NEEDS_SCALE = say`the grades are letters, among which C is not "correct". List them, worst first, with ${option("scale")}, or name them with ${option("pass")} and ${option("fail")}.`;

export function listBlocks(blocks: unknown, type: string): Record<string, unknown>[] {
  return listOf(blocks)
    .map(recordOf)
    .filter((block) => block.type === type);
}

export function joinTexts(blocks: readonly Record<string, unknown>[]): string {
  return blocks.map(({ text }) => (typeof text === "string" ? text : "")).join("");
}

function findStop(ending: string): Reason | undefined {
  if (FINISHED.test(ending)) return undefined;
  return UNFINISHED.find(([pattern]) => pattern.test(ending))?.[1] ?? REASONS.brokenOff;
}

export function readReply({ text, calls = [], tokens = [], ending }: Reply, vocabulary: Vocabulary): Reading {
  const stop = findStop(String(ending ?? ""));
  if (stop && (stop !== REASONS.cutOff || calls.length > 0)) return { reason: stop };
  if (vocabulary.isOpen) throw new InputError(NEEDS_FAIL);
  const json = calls.map((call) => (typeof call === "string" ? call : exactJson(call ?? {}))).join("\n");
  const found = calls.length > 0 ? findLabelInCalls(json, vocabulary) : findLabel(text, Boolean(stop), vocabulary);
  if ("reason" in found) {
    if (vocabulary.named.size === 0 && LETTER_GRADE.test(text || json)) throw new InputError(NEEDS_SCALE);
    return found;
  }
  // A score goes by the rule of a column, whose reader notes that the pass mark was used.
  const isScore = judgeScore(found.spelling, vocabulary.passAt) !== undefined;
  return {
    verdict: isScore ? vocabulary.judge(found.spelling) : found.verdict,
    outOf: found.outOf,
    text: [text, json].filter(Boolean).join("\n"),
    probability: calls.length > 0 ? undefined : weighLabel(found, text, tokens, vocabulary),
  };
}
