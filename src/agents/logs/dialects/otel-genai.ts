import { listOf, pick } from "../../../base/objects.js";
import { unwrapped } from "../../../io/records/values.js";
import { readApiCall } from "./api-call.js";
import type { Exchange } from "./dialect.js";
import { type Attributes, gatherNumbered, gatherUsage, type SpanConvention } from "./span-attributes.js";

const COUNTS = {
  input: ["input_tokens", "prompt_tokens"],
  output: ["output_tokens", "completion_tokens"],
  reads: ["cache_read.input_tokens", "cache_read_input_tokens", "input_tokens.cached"],
  writes: [
    "cache_write.input_tokens",
    "cache_creation.input_tokens",
    "cache_creation_input_tokens",
    "input_tokens.cache_write",
  ],
  reasoning: ["reasoning.output_tokens", "reasoning_tokens"],
  total: ["total_tokens"],
};

function findMessages(attributes: Attributes, current: string, older: string): unknown[] {
  const given = unwrapped(attributes[current]);
  // An exporter's limit on length leaves JSON that cannot be parsed.
  if (given) return Array.isArray(given) ? given : [{ [`${current}, cut off`]: true }];
  return gatherNumbered(attributes, older).map((message) => {
    const isBlocks = typeof message.content === "string" && message.content.startsWith('[{"type"');
    const content = isBlocks ? unwrapped(message.content) : message.content;
    const role = message.role ?? (older.endsWith("completion") ? "assistant" : "user");
    return { ...message, role, content, tool_calls: gatherNumbered(message, "tool_calls") };
  });
}

function findContent(attributes: Attributes): Pick<Exchange, "instructions" | "messages" | "tools" | "reply"> {
  const messages = findMessages(attributes, "gen_ai.input.messages", "gen_ai.prompt");
  if (messages.length === 0) {
    const google = readApiCall(attributes["gcp.vertex.agent.llm_request"], attributes["gcp.vertex.agent.llm_response"]);
    return google ? pick(google, "instructions", "messages", "tools", "reply") : { messages };
  }
  const definitions = unwrapped(attributes["gen_ai.tool.definitions"]);
  return {
    instructions: unwrapped(attributes["gen_ai.system_instructions"]),
    messages,
    tools: definitions ? listOf(definitions).map(unwrapped) : gatherNumbered(attributes, "llm.request.functions"),
    reply: findMessages(attributes, "gen_ai.output.messages", "gen_ai.completion").slice(0, 1),
  };
}

/** OpenTelemetry's GenAI conventions, with the older names of OpenLLMetry and of Google's agent kit. */
export const readGenAiSpan: SpanConvention = (attributes) => {
  if (/embed/i.test(String(attributes["gen_ai.operation.name"] ?? attributes["llm.request.type"]))) return undefined;
  const [content, usage] = [findContent(attributes), gatherUsage(attributes, "gen_ai.usage.", COUNTS)];
  if (!usage && content.messages.length === 0) return undefined;
  return {
    ...content,
    usage,
    model: attributes["gen_ai.response.model"] ?? attributes["gen_ai.request.model"],
  };
};
