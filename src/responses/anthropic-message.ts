import { joinTexts, listBlocks, readReply } from "./reply.js";
import type { Shape } from "./shape.js";

/** It has a verdict, and no probability. Its thinking is no part of the reply. */
export const readAnthropicMessage: Shape = ({ content, stop_reason: ending }, vocabulary) => {
  if (!Array.isArray(content)) return undefined;
  const calls = listBlocks(content, "tool_use").map(({ input }) => input);
  return readReply({ text: joinTexts(listBlocks(content, "text")), calls, ending }, vocabulary);
};
