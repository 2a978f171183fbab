import { isRecord, listOf, recordOf } from "../../../base/objects.js";
import { type BlockReader, OPAQUE, textOrOpaque, toText } from "./block.js";

function isMedia(block: Record<string, unknown>): boolean {
  return ["image", "document", "video", "audio"].some((key) => isRecord(block[key]));
}

function toTypedBlock(given: unknown): object {
  const block = recordOf(given);
  if (isMedia(block)) return { type: "media", source: null };
  return { type: "text", text: toText(block.text ?? block.json ?? block) };
}

/** A block of Bedrock's Converse has one key, which says what it is. Its text is written as Gemini's is. */
export const readBedrockBlock: BlockReader = (block) => {
  const { toolUse: call, toolResult: result, reasoningContent, guardContent, citationsContent } = block;
  if (isRecord(call)) return [{ is: "call", id: call.toolUseId, name: call.name, input: call.input }];
  if (isRecord(result))
    return [{ is: "result", id: result.toolUseId, content: listOf(result.content).map(toTypedBlock) }];
  if (isRecord(reasoningContent)) return textOrOpaque(recordOf(reasoningContent.reasoningText).text);
  if (isRecord(guardContent)) return textOrOpaque(recordOf(guardContent.text).text);
  if (isRecord(citationsContent))
    return listOf(citationsContent.content).flatMap((cited) => textOrOpaque(recordOf(cited).text));
  if (block.cachePoint) return [];
  return isMedia(block) ? OPAQUE : undefined;
};
