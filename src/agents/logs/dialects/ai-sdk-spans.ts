import { listOf, recordOf } from "../../../base/objects.js";
import { unwrapped } from "../../../io/records/values.js";
import { gatherUsage, type SpanConvention } from "./span-attributes.js";

const COUNTS = {
  input: ["inputTokens", "promptTokens"],
  output: ["outputTokens", "completionTokens"],
  reads: ["inputTokenDetails.cacheReadTokens", "cachedInputTokens"],
  writes: ["inputTokenDetails.cacheWriteTokens"],
  reasoning: ["outputTokenDetails.reasoningTokens", "reasoningTokens"],
  total: ["totalTokens"],
};

/** The Vercel AI SDK's spans from before it took up OpenTelemetry's names. Only `doGenerate` and `doStream` are calls. */
export const readAiSdkSpan: SpanConvention = (attributes) => {
  if (!/\.do(Generate|Stream)$/.test(String(attributes["ai.operationId"]))) return undefined;
  const text = attributes["ai.response.text"] ?? attributes["ai.response.object"];
  const calls = listOf(unwrapped(attributes["ai.response.toolCalls"]));
  const content = [...(text ? [text] : []), ...calls.map((call) => ({ ...recordOf(call), type: "tool-call" }))];
  // Before version 6, the SDK's own counts leave out Anthropic's cache writes.
  const { anthropic } = recordOf(unwrapped(attributes["ai.response.providerMetadata"]));
  const hasWrites = "ai.usage.inputTokenDetails.cacheWriteTokens" in attributes;
  const own = gatherUsage(attributes, "ai.usage.", COUNTS);
  const providers = hasWrites ? undefined : recordOf(anthropic).usage;
  // A stream's first event has only the start of the output.
  const output_tokens = recordOf(own).output_tokens ?? recordOf(providers).output_tokens;
  return {
    messages: listOf(unwrapped(attributes["ai.prompt.messages"])),
    tools: listOf(unwrapped(attributes["ai.prompt.tools"])).map(unwrapped),
    reply: content.length > 0 ? [{ role: "assistant", content }] : [],
    usage: providers ? { ...recordOf(providers), output_tokens } : own,
    model: attributes["ai.response.model"] ?? attributes["ai.model.id"],
  };
};
