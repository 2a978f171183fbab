import { isRecord, listOf, recordOf } from "../../../base/objects.js";

const CLASS = /^(human|ai|system|tool|function|chat)(message(chunk)?)?$/i;

/** LangChain saves a message as a constructor with `kwargs`, as a `type` with `data`, or as its own fields. */
function findFields(message: Record<string, unknown>): Record<string, unknown> {
  return [message.kwargs, message.data].find(isRecord) ?? message;
}

/** A reply keeps what its call cost, and who answered it. */
export function readLangChainBilling(message: unknown): { usage: unknown; model: unknown; provider: unknown } {
  const fields = findFields(recordOf(message));
  const metadata = recordOf(fields.response_metadata);
  return {
    usage: fields.usage_metadata ?? metadata.token_usage ?? metadata.tokenUsage ?? metadata.usage,
    model: metadata.model_name ?? metadata.model ?? metadata.model_id,
    provider: metadata.model_provider,
  };
}

/** A LangChain message as a plain one; any other as it is. */
export function flattenLangChainMessage(message: Record<string, unknown>): Record<string, unknown> {
  if (message.role !== undefined && message.additional_kwargs === undefined) return message;
  const fields = findFields(message);
  const className = message.type === "constructor" ? listOf(message.id).at(-1) : message.type;
  const role = fields.role ?? CLASS.exec(String(className))?.[1];
  if (role === undefined || !("content" in fields)) return message;
  const provided = recordOf(fields.additional_kwargs);
  const parsed = [...listOf(fields.tool_calls), ...listOf(fields.invalid_tool_calls)];
  return {
    role,
    name: fields.name,
    content: fields.content,
    tool_call_id: fields.tool_call_id,
    // The provider's own form of a call stands beside the parsed one.
    tool_calls: parsed.length > 0 ? parsed : provided.tool_calls,
    function_call: parsed.length > 0 ? undefined : provided.function_call,
  };
}
