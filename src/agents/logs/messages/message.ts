import { isRecord, listOf, recordOf } from "../../../base/objects.js";
import { unwrapped } from "../../../io/records/values.js";
import { findContent, readAiSdkPart } from "./ai-sdk-parts.js";
import { readBedrockBlock } from "./bedrock-blocks.js";
import { type Block, type BlockReader, toText } from "./block.js";
import { readGeminiPart } from "./gemini-parts.js";
import { flattenLangChainMessage } from "./langchain-messages.js";
import { readCall, readTypedBlock } from "./typed-blocks.js";

export interface ChatMessage {
  readonly speaker: "system" | "user" | "assistant" | "tool";
  readonly blocks: readonly Block[];
  /** The responses API gives one reply as several items, which have no role. */
  readonly isItem: boolean;
}

/** The AI SDK's come first: their types end in a tool's name, such as `end_call`, which may look like another type. */
const BLOCK_READERS: readonly BlockReader[] = [readAiSdkPart, readTypedBlock, readGeminiPart, readBedrockBlock];

const SPEAKERS = new Map<string, ChatMessage["speaker"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["model", "assistant"],
  ["ai", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
  ["ipython", "tool"],
  ["observation", "tool"],
]);
/** Where other programs keep what a message says or calls. To pass over one would leave the message empty. */
const UNREAD_KEYS = [
  "text",
  "message",
  "value",
  "tool_calls",
  "toolCalls",
  "toolInvocations",
  "tool_call",
  "tool_uses",
];

export function describeShape(record: Record<string, unknown>): string {
  const entries = Object.entries(record).filter(([, value]) => value !== null && value !== undefined);
  const labels = entries.map(([key, value]) =>
    /^(type|role|kind)$/.test(key) && /^[\w.-]{1,40}$/.test(String(value)) ? `${key}: ${value}` : key.slice(0, 40),
  );
  return `{ ${[...labels.slice(0, 6), ...(labels.length > 6 ? ["…"] : [])].join(", ")} }`;
}

function findBlocks(block: Record<string, unknown>): readonly Block[] | undefined {
  for (const read of BLOCK_READERS) {
    const blocks = read(block);
    if (blocks) return blocks;
  }
  return undefined;
}

function orUnknown(blocks: readonly Block[] | undefined, given: Record<string, unknown>): readonly Block[] {
  const isKnown = blocks?.every((block) => block.is !== "call" || typeof block.name === "string");
  return blocks && isKnown ? blocks : [{ is: "unknown", shape: describeShape(given) }];
}

function readContent(content: unknown): readonly Block[] {
  return [content || []]
    .flat()
    .flatMap((block) => (isRecord(block) ? orUnknown(findBlocks(block), block) : { is: "text", text: toText(block) }));
}

/** Some logs have a call both in the content and beside it. Gemini's has no id in the content, so its name must do. */
function readCallsBeside(message: Record<string, unknown>, content: readonly Block[]): readonly Block[] {
  const calls = [...listOf(unwrapped(message.tool_calls)), ...(message.function_call ? [message.function_call] : [])];
  const known = new Set<unknown>(content.flatMap((block) => (block.is === "call" && (block.id || block.name)) || []));
  return calls
    .map(recordOf)
    .filter(({ id, name }) => !known.has(id) && !known.has(name))
    .flatMap((call) => orUnknown([readCall(call)], call));
}

function readItem(item: Record<string, unknown>): ChatMessage | undefined {
  const blocks = typeof item.type === "string" || "text" in item ? findBlocks(item) : undefined;
  const isModel = blocks?.[0]?.is === "call" || /^(reasoning|program|mcp_approval_request)$/.test(String(item.type));
  return blocks && { speaker: isModel ? "assistant" : "user", blocks: orUnknown(blocks, item), isItem: true };
}

function findSpeaker({ role, parts, type, author }: Record<string, unknown>): ChatMessage["speaker"] | undefined {
  // What another agent wrote is input to this one.
  if (type === "agent_message" && author !== undefined) return "user";
  // Gemini lets the user's role be left out.
  return SPEAKERS.get(String(role ?? (Array.isArray(parts) ? "user" : "")).toLowerCase());
}

export function isMessage(given: unknown): boolean {
  const message = flattenLangChainMessage(recordOf(given));
  return findSpeaker(message) !== undefined || (typeof message.type === "string" && readItem(message) !== undefined);
}

/** The places of the model's own messages. */
export function findReplies(messages: readonly unknown[]): number[] {
  const speakers = messages.map((message) => findSpeaker(flattenLangChainMessage(recordOf(message))));
  return speakers.flatMap((speaker, at) => (speaker === "assistant" ? at : []));
}

/** Reads a message of any API that is known. Whatever else it holds comes back as an unknown block. */
export function readMessage(given: unknown): ChatMessage {
  const message = flattenLangChainMessage(recordOf(given));
  const speaker = findSpeaker(message);
  if (speaker === undefined)
    return readItem(message) ?? { speaker: "user", blocks: orUnknown(undefined, message), isItem: false };
  const content = findContent(message);
  const own = readContent(speaker === "tool" ? listOf(content) : content);
  if (speaker === "tool" && !own.some((block) => block.is === "result")) {
    // Inspect sends a tool's error in place of its content.
    const result = recordOf(message.error).message ?? content;
    const [id, name] = [message.tool_call_id, message.name ?? message.function];
    if (result !== undefined) return { speaker, blocks: [{ is: "result", id, name, content: result }], isItem: false };
  }
  const blocks = [...own, ...readCallsBeside(message, own)];
  const hasCalls = blocks.some((block) => block.is === "call");
  const unread = UNREAD_KEYS.filter((key) => (key.startsWith("tool") ? !hasCalls : blocks.length === 0));
  const isUnread = unread.some((key) => [unwrapped(message[key]) || []].flat().length > 0);
  return { speaker, blocks: isUnread ? [...blocks, ...orUnknown(undefined, message)] : blocks, isItem: false };
}
