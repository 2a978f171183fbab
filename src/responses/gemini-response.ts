import { readEitherCase as get, listOf, recordOf } from "../base/objects.js";
import { joinTexts, readReply } from "./reply.js";
import { REASONS, requireOne, type Shape } from "./shape.js";

function toToken(candidate: unknown): object {
  return { token: get(candidate, "token"), logprob: get(candidate, "logProbability") };
}

/** A response of Gemini's, or one of its candidates. */
export const readGeminiResponse: Shape = (response, vocabulary) => {
  if (get(get(response, "promptFeedback"), "blockReason")) return { reason: REASONS.refused };
  const candidates = Array.isArray(response.candidates) ? response.candidates : [response];
  const [candidate] = candidates;
  const [content, ending] = [get(get(candidate, "content"), "parts"), get(candidate, "finishReason")];
  if (!Array.isArray(content) && (candidate === response || !ending)) return undefined;
  requireOne(candidates, "candidates");
  const parts = listOf(content).map(recordOf);
  const logprobs = get(candidate, "logprobsResult");
  const top = listOf(get(logprobs, "topCandidates"));
  const tokens = listOf(get(logprobs, "chosenCandidates")).map((chosen, at) => ({
    ...toToken(chosen),
    top_logprobs: listOf(get(top[at], "candidates")).map(toToken),
  }));
  const calls = parts.flatMap((part) => get(get(part, "functionCall"), "args") ?? []);
  return readReply({ text: joinTexts(parts.filter(({ thought }) => !thought)), calls, tokens, ending }, vocabulary);
};
