import { isRecord, listOf, recordOf } from "../base/objects.js";
import { joinTexts, listBlocks, readReply } from "./reply.js";
import { REASONS, requireOne, type Shape } from "./shape.js";

/** OpenAI keeps its tokens under `content`, Ollama has the bare list, and Together a list for each property. */
function listTokens(logprobs: unknown): unknown[] {
  const { content, tokens, token_logprobs: own, top_logprobs: top } = recordOf(logprobs);
  if (listOf(tokens).length === 0) return listOf(content ?? logprobs);
  return listOf(tokens).map((token, at) => ({
    token,
    logprob: listOf(own)[at],
    top_logprobs: Object.entries(recordOf(listOf(top)[at])).map(([token, logprob]) => ({ token, logprob })),
  }));
}

/** A chat completion, or one of its choices; or a response of Ollama's, which is like a choice. */
export const readChatCompletion: Shape = (response, vocabulary) => {
  const choices = Array.isArray(response.choices) ? response.choices : [response];
  const choice = recordOf(choices[0]);
  const isGenerated = typeof choice.done === "boolean" && typeof choice.response === "string";
  const message = isGenerated ? { content: choice.response } : choice.message;
  if (!isRecord(message) || !("content" in message || "role" in message)) return undefined;
  requireOne(choices, "choices");
  if (message.refusal) return { reason: REASONS.refused };
  if (choice.done === false) return { reason: REASONS.brokenOff };
  const { content, tool_calls, function_call } = message;
  const functions = [...listOf(tool_calls).map((call) => recordOf(call).function), function_call].filter(isRecord);
  return readReply(
    {
      text: typeof content === "string" ? content : joinTexts(listBlocks(content, "text")),
      // A columnar file pads a message that has no call with one of nulls.
      calls: functions.flatMap((call) => call.arguments ?? []),
      tokens: listTokens(choice.logprobs),
      ending: choice.finish_reason ?? choice.done_reason ?? message.stop_reason,
    },
    vocabulary,
  );
};
