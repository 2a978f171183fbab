import { isRecord, listOf, recordOf } from "../../../base/objects.js";
import { unwrapped } from "../../../io/records/values.js";
import { isMessage } from "../messages/message.js";
import type { Exchange } from "./dialect.js";
import { readAutomaticCalls, readGeminiRequest, readGeminiResponse } from "./gemini.js";

export const MESSAGE_KEYS = ["messages", "traj", "conversation", "input"];

/** A list of anything else may stand under the same keys, as texts to embed do under `input`. */
function isMessageList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.every(isRecord) && value.some(isMessage);
}

function openBody(given: unknown): Record<string, unknown> {
  const outer = recordOf(unwrapped(given));
  const body = unwrapped(outer.body);
  return isRecord(body) ? body : outer;
}

function findMessages(body: Record<string, unknown>, isCall: boolean): unknown[] | undefined {
  const listed = MESSAGE_KEYS.map((key) => unwrapped(body[key])).find(isMessageList);
  if (listed || !isCall) return listed;
  if (typeof body.input === "string" && "model" in body) return [{ role: "user", content: body.input }];
  // The provider may hold all of the input.
  return body.previous_response_id || body.conversation ? [] : undefined;
}

/** OpenAI's chat and responses, Anthropic's messages and Bedrock's Converse differ only in names. */
function readRequest(body: Record<string, unknown>, isCall: boolean): Omit<Exchange, "form"> | undefined {
  const messages = findMessages(body, isCall);
  return (
    messages && {
      instructions: body.system ?? body.instructions ?? body.system_prompt,
      messages,
      tools: unwrapped(body.tools ?? body.functions ?? recordOf(body.toolConfig ?? body.kwargs).tools),
      model: body.model ?? body.modelId,
      tier: body.service_tier ?? body.speed,
      follows: body.previous_response_id,
      conversation: typeof body.conversation === "string" ? body.conversation : recordOf(body.conversation).id,
    }
  );
}

function findReply(response: Record<string, unknown>): unknown[] | undefined {
  const message = recordOf(listOf(response.choices)[0]).message ?? recordOf(response.output).message;
  if (isRecord(message)) return [{ role: "assistant", ...message }];
  if (Array.isArray(response.output)) return response.output;
  if (isMessage(response)) return [response];
  if (isMessageList(response.messages)) return response.messages;
  return response.content ? [{ role: "assistant", content: response.content }] : undefined;
}

export function readResponse(given: unknown): Pick<Exchange, "reply" | "usage" | "model" | "time" | "tier"> {
  const value = unwrapped(given);
  if (typeof value === "string") return { reply: value ? [{ role: "assistant", content: value }] : undefined };
  if (isMessageList(value)) return { reply: value };
  // The AI SDK's `ai.response.toolCalls`.
  if (recordOf(listOf(value)[0]).toolName) return { reply: [{ role: "assistant", tool_calls: value }] };
  const response = openBody(value);
  return (
    readGeminiResponse(response) ?? {
      reply: findReply(response),
      usage: response.usage ?? response.usage_metadata,
      model: response.model,
      tier: response.service_tier ?? recordOf(response.serviceTier).type,
      time: [response.created, response.created_at].find((time) => typeof time === "number"),
    }
  );
}

/** A whole conversation, in the shape of a request. */
export function readTranscript(record: Record<string, unknown>): Exchange | undefined {
  const request = readGeminiRequest(record, false) ?? readRequest(record, false);
  return request && { ...request, form: "transcript", usage: record.usage };
}

function joinResponse(request: Omit<Exchange, "form">, givenResponse: unknown): Exchange {
  const [response, answer] = [openBody(givenResponse), readResponse(givenResponse)];
  const hasFailed = Boolean(response.error) && !answer.reply?.length;
  // A stream is logged as a list of its events.
  const whole = recordOf(listOf(unwrapped(givenResponse))[0] ?? response);
  const isUnread = !answer.reply && !hasFailed && Object.keys(whole).length > 0;
  return {
    ...request,
    ...readAutomaticCalls(request.messages, response),
    ...answer,
    form: "call",
    model: answer.model ?? request.model,
    // A provider may serve a request in another tier than it asks for.
    tier: answer.tier ?? request.tier,
    responseIds: [response.id ?? response.responseId ?? response.response_id],
    conversation: request.conversation ?? recordOf(response.conversation).id,
    notRun: hasFailed ? "failed" : undefined,
    unreadResponse: isUnread ? whole : undefined,
  };
}

/** A request to any provider's API, with its response. Most tracing tools keep the two much as they were sent. */
export function readApiCall(givenRequest: unknown, givenResponse: unknown): Exchange | undefined {
  const body = openBody(givenRequest);
  const request = readGeminiRequest(body, true) ?? readRequest(body, true);
  return request && joinResponse(request, givenResponse);
}

/** The same, where a tracing tool's input may be the bare messages or prompt, or may have been withheld. */
export function readTracedCall(input: unknown, output: unknown): Exchange {
  const given = unwrapped(input);
  const messages = typeof given === "string" ? [{ role: "user", content: given }] : given;
  const request = Array.isArray(messages) ? { messages } : messages;
  const unread = [request].filter(isRecord).filter((own) => Object.keys(own).length > 0);
  return readApiCall(request, output) ?? joinResponse({ messages: unread }, output);
}
