import { recordOf } from "../../../base/objects.js";
import { unwrapped } from "../../../io/records/values.js";
import { readApiCall } from "./api-call.js";
import { type Attributes, gatherNumbered, gatherUsage, type SpanConvention } from "./span-attributes.js";

const COUNTS = {
  input: ["prompt"],
  output: ["completion"],
  reads: ["prompt_details.cache_read"],
  writes: ["prompt_details.cache_write"],
  reasoning: ["completion_details.reasoning"],
  total: ["total"],
};

function findMessages(attributes: Attributes, prefix: string): unknown[] {
  return gatherNumbered(attributes, prefix).map((message) => {
    const blocks = gatherNumbered(message, "message.contents")
      .map((block) => ({ type: block["message_content.type"] ?? "text", text: block["message_content.text"] }))
      // A call that stands among the contents is among the message's calls too.
      .filter(({ type }) => type !== "tool_use");
    const calls = gatherNumbered(message, "message.tool_calls").map((call) => ({
      id: call["tool_call.id"],
      name: call["tool_call.function.name"],
      arguments: call["tool_call.function.arguments"],
    }));
    const [name, given] = [message["message.function_call_name"], message["message.function_call_arguments_json"]];
    return {
      // Anthropic's results come in the user's role.
      role: message["message.tool_call_id"] ? "tool" : message["message.role"],
      name: message["message.name"],
      content: blocks.length > 0 ? blocks : message["message.content"],
      tool_call_id: message["message.tool_call_id"],
      tool_calls: name ? [{ name, arguments: given }] : calls,
    };
  });
}

/** Arize's conventions, which flatten each message into attributes. */
export const readOpenInferenceSpan: SpanConvention = (attributes) => {
  if (attributes["openinference.span.kind"] !== "LLM") return undefined;
  // Some instruments set the kind, and otherwise use OpenTelemetry's names.
  if ("gen_ai.usage.input_tokens" in attributes && !("llm.token_count.prompt" in attributes)) return undefined;
  const settings = recordOf(unwrapped(attributes["llm.invocation_parameters"]));
  const tools = gatherNumbered(attributes, "llm.tools").map((tool) => unwrapped(tool["tool.json_schema"]));
  const messages = findMessages(attributes, "llm.input_messages");
  const raw = messages.length > 0 ? undefined : readApiCall(attributes["input.value"], attributes["output.value"]);
  return {
    instructions: raw?.instructions,
    messages: raw?.messages ?? messages,
    tools: tools.length > 0 ? tools : (settings.tools ?? settings.functions),
    reply: raw?.reply ?? findMessages(attributes, "llm.output_messages"),
    usage: gatherUsage(attributes, "llm.token_count.", COUNTS),
    model: attributes["llm.model_name"] ?? settings.model,
  };
};
