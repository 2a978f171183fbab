import { listOf, recordOf } from "../base/objects.js";
import { joinTexts, listBlocks, readReply } from "./reply.js";
import { REASONS, type Shape } from "./shape.js";

/** A response of OpenAI's Responses API. Its reply is the last message: reasoning and commentary come before. */
export const readResponsesCompletion: Shape = ({ output, status, error, incomplete_details }, vocabulary) => {
  if (!Array.isArray(output)) return undefined;
  if (error) return { reason: REASONS.failed };
  const content = listBlocks(output, "message").findLast(({ phase }) => phase !== "commentary")?.content;
  if (listBlocks(content, "refusal").length > 0) return { reason: REASONS.refused };
  const parts = listBlocks(content, "output_text");
  return readReply(
    {
      text: joinTexts(parts),
      calls: listBlocks(output, "function_call").map((call) => call.arguments),
      tokens: parts.flatMap(({ logprobs }) => listOf(logprobs)),
      ending: recordOf(incomplete_details).reason ?? status,
    },
    vocabulary,
  );
};
