import { isRecord, listOf, recordOf } from "../../../base/objects.js";
import { type Block, type BlockReader, OPAQUE, textOrOpaque } from "./block.js";

const TEXT = /^((input_|output_|summary_|reasoning_)?text|refusal)$/;
const REASONING = /^((redacted_)?thinking|(redacted-)?reasoning|(context_)?compaction(_summary)?)$/;
const MEDIA = /^((input_|output_)?(image|audio|video|file)([_-](url|data|id))?|document|media|blob|uri)$/;
const CALL = /^((server_|mcp_)?tool_use|function(_call)?|custom(_tool_call)?|(server_)?tool_call)$/;
const RESULT = /(tool_result|_call_output|tool_call_response|^tool_search_output)$/;
/** What a provider adds, or looks up, for itself. The log does not show what the model then reads. */
const PROVIDERS_OWN =
  /^(item_reference|mcp_(list_tools|tool_listing|approval_(request|response))|program(_output)?|compaction_trigger|container_upload|fallback|encrypted_content)$/;
/** The responses API's built-in tools, such as `web_search_call`, which carry no name of their own. */
const HOSTED_CALL = /_call$/;

/** A call in a block, or in a message's `tool_calls`. OpenAI nests it, and Inspect's `function` is its name. */
export function readCall(call: Record<string, unknown>): Block {
  const own = [call.function, call.custom].find(isRecord) ?? call;
  return {
    is: "call",
    id: call.call_id ?? call.id ?? call.toolCallId,
    name: own.name ?? call.name ?? call.toolName ?? call.function,
    input: own.arguments ?? own.input ?? own.args,
  };
}

function readHostedCall(block: Record<string, unknown>, type: string): Block[] {
  const [id, content] = [block.call_id ?? block.id, block.output ?? block.outputs ?? block.results];
  const name = block.server_label ?? type.replace(HOSTED_CALL, "");
  const input = block.arguments ?? block.action ?? block.code ?? block.queries ?? block.operation;
  return [{ is: "call", id, name, input }, ...(content ? [{ is: "result" as const, id, content }] : [])];
}

function readSearchResult({ source, title, content }: Record<string, unknown>): readonly Block[] | undefined {
  const texts = listOf(content).map((passage) => recordOf(passage).text);
  const isText = texts.length > 0 && texts.every((text) => typeof text === "string");
  return isText ? [{ is: "text", text: [source, title, ...texts].filter(Boolean).join("\n") }] : undefined;
}

/** The blocks that name their `type`: OpenAI's, Anthropic's, OpenTelemetry's, LangChain's and Inspect's. */
export const readTypedBlock: BlockReader = (block) => {
  const type = String(block.type);
  if (TEXT.test(type)) {
    const text = block.text ?? block.refusal ?? block.content;
    return typeof text === "string" ? [{ is: "text", text }] : undefined;
  }
  if (REASONING.test(type))
    return block.redacted ? OPAQUE : textOrOpaque(block.thinking ?? block.text ?? block.reasoning ?? block.content);
  // LangChain's form of Bedrock's reasoning.
  if (type === "reasoning_content") return textOrOpaque(recordOf(block.reasoning_content ?? block.reasoningText).text);
  // .NET names a part by its class, where OpenTelemetry had no name for it.
  if (type === "Microsoft.Extensions.AI.TextReasoningContent")
    return textOrOpaque(recordOf(block.content).text || null);
  if (type === "search_result") return readSearchResult(block);
  if (MEDIA.test(type) || PROVIDERS_OWN.test(type)) return OPAQUE;
  // Inspect keeps the result of a provider's own tool with its call.
  if (CALL.test(type))
    return [readCall(block), ...(block.result ? [{ is: "result" as const, id: block.id, content: block.result }] : [])];
  if (HOSTED_CALL.test(type)) return readHostedCall(block, type);
  if (!RESULT.test(type)) return undefined;
  const content = block.content ?? block.output ?? block.response ?? block.result ?? block.tools;
  return [{ is: "result", id: block.tool_use_id ?? block.call_id ?? block.id, content }];
};
