import { recordOf } from "../base/objects.js";
import { REASONS, type Shape } from "./shape.js";

const ANTHROPIC_RESULTS: readonly unknown[] = ["succeeded", "errored", "canceled", "expired"];

/** Azure's line for a failed request has a status, and no body. */
export function isOpenaiBatchLine(line: Record<string, unknown>): boolean {
  const { response, error } = line;
  const hasFailed = Boolean(error) && (response === null || "status_code" in recordOf(response));
  return "custom_id" in line && (hasFailed || "body" in recordOf(response));
}

export function isAnthropicBatchLine(line: Record<string, unknown>): boolean {
  return "custom_id" in line && ANTHROPIC_RESULTS.includes(recordOf(line.result).type);
}

/** A line of the output of OpenAI's or Anthropic's batch API. */
export const readBatchLine: Shape = (line, _vocabulary, readInner) => {
  if (isAnthropicBatchLine(line)) {
    const { type, message } = recordOf(line.result);
    return type === "succeeded" ? readInner(message) : { reason: REASONS.failed };
  }
  if (!isOpenaiBatchLine(line)) return undefined;
  const { status_code: status, body } = recordOf(line.response);
  return line.error || Number(status) >= 300 ? { reason: REASONS.failed } : readInner(body);
};
