import { isRecord, listOf, recordOf } from "../../../base/objects.js";
import type { Block, BlockReader } from "./block.js";

const SHOWN_ONLY = /^(source(-.+)?|data-.+|tool-approval-(request|response))$/;

/** A part for the user interface holds a call together with its result. */
function readInvocation(part: Record<string, unknown>, name: unknown): Block[] {
  const [id, content] = [part.toolCallId, part.output ?? part.result ?? part.errorText];
  const call: Block = { is: "call", id, name, input: part.input ?? part.args };
  return content === undefined ? [call] : [call, { is: "result", id, content }];
}

/** The tool parts of the Vercel AI SDK. Version 4 has `args` and `result` where later ones have `input` and `output`. */
export const readAiSdkPart: BlockReader = (part) => {
  const [type, id, name] = [String(part.type), part.toolCallId, part.toolName];
  if (type === "step-start") return [{ is: "step" }];
  if (isRecord(part.toolInvocation)) return readInvocation(part.toolInvocation, part.toolInvocation.toolName);
  // A part for the user interface has a state, and its type names its tool, which may itself be "call" or "result".
  if (part.state === undefined || name !== undefined) {
    if (type === "tool-call") return [{ is: "call", id, name, input: part.input ?? part.args }];
    if (type === "tool-result" || type === "tool-error")
      return [
        { is: "result", id, name, content: recordOf(part.output).value ?? part.output ?? part.result ?? part.error },
      ];
  }
  if (SHOWN_ONLY.test(type)) return [];
  const isInvocation = id !== undefined && /^(dynamic-tool$|tool-)/.test(type);
  return isInvocation ? readInvocation(part, name ?? type.slice("tool-".length)) : undefined;
};

/** Early in version 4, the calls stand beside the text. Once all have their results, the text is taken to answer them. */
function joinInvocations(content: unknown, invocations: readonly unknown[]): unknown[] {
  const calls = invocations.map((toolInvocation) => ({ type: "tool-invocation", toolInvocation }));
  const text = [content || []].flat();
  return invocations.every((call) => "result" in recordOf(call)) ? [...calls, ...text] : [...text, ...calls];
}

/** Where version 4 marks no steps, one ends with its last call, as in the SDK's `convertToCoreMessages`. */
function markSteps(parts: readonly unknown[]): readonly unknown[] {
  const calls = parts.map((part) => recordOf(part).toolInvocation);
  if (!calls.some(isRecord) || parts.some((part) => recordOf(part).type === "step-start")) return parts;
  return parts.flatMap((part, at) => {
    const [before, own] = [calls[at - 1], calls[at]];
    const startsStep = isRecord(before) && (!isRecord(own) || own.step !== before.step);
    return startsStep ? [{ type: "step-start" }, part] : [part];
  });
}

/** A message's content, with the calls and steps of version 4's messages for a user interface in their places. */
export function findContent({ parts, content, toolInvocations }: Record<string, unknown>): unknown {
  if (Array.isArray(parts)) return markSteps(parts);
  const invocations = listOf(toolInvocations);
  return invocations.length > 0 ? markSteps(joinInvocations(content, invocations)) : (parts ?? content);
}
