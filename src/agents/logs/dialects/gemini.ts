import { isRecord, listOf, readEitherCase, recordOf } from "../../../base/objects.js";
import { unwrapped } from "../../../io/records/values.js";
import { findReplies, isMessage } from "../messages/message.js";
import { type Exchange, toTime } from "./dialect.js";

/** The SDKs also take a bare text or part wherever they take a message. */
function listParts(content: unknown): unknown[] {
  return [content].flat().flatMap((own) => (isRecord(own) && own.parts ? own.parts : own));
}

/** REST has the settings beside `contents`, and the SDKs have them in `config`. */
export function readGeminiRequest(body: Record<string, unknown>, isCall: boolean): Omit<Exchange, "form"> | undefined {
  if (!body.contents) return undefined;
  const contents = [unwrapped(body.contents)].flat();
  if (!contents.some(isMessage) && !(isCall && "model" in body)) return undefined;
  const settings = [body, recordOf(body.config)];
  const find = (key: string): unknown => settings.map((own) => readEitherCase(own, key)).find(Boolean);
  const instructions = find("systemInstruction");
  return {
    instructions: instructions && listParts(instructions),
    messages: contents.map((content) => (isMessage(content) ? content : { role: "user", parts: [content] })),
    tools: find("tools"),
    model: body.model,
  };
}

export function readGeminiResponse(
  response: Record<string, unknown>,
): Pick<Exchange, "reply" | "usage" | "model" | "time"> | undefined {
  // Google's agent kit keeps only the first candidate's content.
  const content = recordOf(listOf(response.candidates)[0] ?? response).content;
  if (!response.candidates && !response.usageMetadata && !recordOf(content).parts) return undefined;
  return {
    reply: content ? [{ ...recordOf(content), role: "model" }] : [],
    usage: readEitherCase(response, "usageMetadata"),
    model: readEitherCase(response, "modelVersion"),
    time: toTime(readEitherCase(response, "createTime")),
  };
}

/** With automatic function calling, the response has the last call's whole input: the request, and each round since. */
export function readAutomaticCalls(
  requested: readonly unknown[],
  response: Record<string, unknown>,
): Pick<Exchange, "messages" | "automaticCalls"> | undefined {
  const history = listOf(readEitherCase(response, "automaticFunctionCallingHistory"));
  if (history.length === 0) return undefined;
  const automaticCalls = findReplies(history).length - findReplies(requested).length;
  return automaticCalls > 0 ? { messages: history, automaticCalls } : undefined;
}
