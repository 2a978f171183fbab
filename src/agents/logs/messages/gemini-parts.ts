import { isRecord, readEitherCase, recordOf } from "../../../base/objects.js";
import { type BlockReader, OPAQUE } from "./block.js";

export const readGeminiPart: BlockReader = (part) => {
  // LangChain adds a type that repeats the part's key.
  if (part.type !== undefined && !isRecord(part[String(part.type)])) return undefined;
  if (typeof part.text === "string") return [{ is: "text", text: part.text }];
  const read = (key: string): unknown => readEitherCase(part, key);
  const [call, response] = [read("functionCall"), read("functionResponse")];
  if (isRecord(call)) return [{ is: "call", id: call.id, name: call.name, input: call.args }];
  if (isRecord(response)) return [{ is: "result", id: response.id, name: response.name, content: response.response }];
  const [code, outcome] = [read("executableCode"), read("codeExecutionResult")];
  if (code) return [{ is: "call", id: null, name: "code_execution", input: recordOf(code).code }];
  if (outcome) return [{ is: "result", id: null, name: "code_execution", content: recordOf(outcome).output }];
  return ["inlineData", "fileData", "thoughtSignature"].some(read) ? OPAQUE : undefined;
};
