import { recordOf } from "../../../base/objects.js";
import { unwrapped } from "../../../io/records/values.js";
import { type Block, toText } from "./block.js";
import { type ChatMessage, readMessage } from "./message.js";
import { readTypedBlock } from "./typed-blocks.js";

export const PART_KINDS = ["system", "user", "assistant", "arguments", "results"] as const;
export type PartKind = (typeof PART_KINDS)[number];

/** A piece of a conversation, before it is counted. `skipped` is an image or the like. */
export interface Piece {
  readonly kind: PartKind | "skipped" | "unknown";
  /** For arguments and results. Null for a result whose call is not among these messages. */
  readonly tool: string | null;
  /** For an unknown piece, its shape. */
  readonly text: string;
  /** For a call, and for a result whose call is not among these messages. */
  readonly callId?: unknown;
  /** For a call that asks an MCP server for its resources: that server. */
  readonly server?: unknown;
  /** The first piece of a model's reply. */
  opensTurn?: boolean;
  isFromModel?: boolean;
}

const SKIPPED: Piece = { kind: "skipped", tool: null, text: "" };
/** A tool's own data may have the `type` "file" or "image" too, but not these keys. */
const MEDIA_KEYS = ["source", "data", "image", "image_url", "audio", "video", "file_data", "file_id", "base64"];
/** As Codex and Claude Code name theirs: `read_mcp_resource`, `ListMcpResourcesTool`. */
const RESOURCE_TOOL = /mcp_?resource/i;
/** So many unanswered calls are remembered from earlier turns. */
const MOST_OPEN_CALLS = 100;

/** A result is a list of text and media, or else data that the model reads as JSON. */
function splitResult(content: unknown, toPiece: (text: string) => Piece): Piece[] {
  if (!Array.isArray(content)) return [toPiece(toText(content))];
  const pieces = content.map(recordOf).map((given): Piece | undefined => {
    const [block] = readTypedBlock(given) ?? [];
    if (block?.is === "text") return toPiece(block.text);
    return block?.is === "opaque" && MEDIA_KEYS.some((key) => key in given) ? { ...SKIPPED } : undefined;
  });
  if (!pieces.some(Boolean)) return [toPiece(toText(content))];
  return pieces.map((piece, at) => piece ?? toPiece(toText(content[at])));
}

/** Splits messages into pieces, marks where each reply starts, and gives each result the name of its tool. */
export function splitIntoPieces(messages: readonly unknown[]): Piece[] {
  const pieces: Piece[] = [];
  let open: Piece[] = [];

  /** Ids repeat in some logs and are missing in others, so a result belongs to the oldest open call that fits. */
  function closeCall({ id, name }: Block & { is: "result" }): string | null {
    const byName = open.findIndex(({ tool, callId }) => tool === name && (!id || !callId));
    const at = byName >= 0 ? byName : open.findIndex(({ callId }) => !id || !callId || callId === id);
    return (at < 0 ? undefined : open.splice(at, 1)[0]?.tool) ?? (typeof name === "string" ? name : null);
  }

  function toPieces(block: Block, { speaker }: ChatMessage): Piece[] {
    switch (block.is) {
      case "text":
        return [{ kind: speaker === "tool" ? "results" : speaker, tool: null, text: block.text }];
      case "call": {
        // Re-serialised, since a client may send back with other spacing what the model wrote.
        const input = unwrapped(block.input);
        const text = `${block.name} ${toText(input)}`;
        const server = RESOURCE_TOOL.test(String(block.name)) ? recordOf(input).server : undefined;
        const call: Piece = { kind: "arguments", tool: String(block.name), text, callId: block.id, server };
        open.push(call);
        return [call];
      }
      case "result": {
        const tool = closeCall(block);
        return splitResult(block.content, (text) => ({
          kind: "results",
          tool,
          text,
          callId: tool ? undefined : block.id,
        }));
      }
      case "unknown":
        return [{ kind: "unknown", tool: null, text: block.shape }];
      default:
        return block.is === "opaque" ? [{ ...SKIPPED }] : [];
    }
  }

  let before: ChatMessage | undefined;
  for (const message of messages.map(readMessage)) {
    const continuesReply = before?.speaker === "assistant" && (before.isItem || message.isItem);
    let opensTurn = message.speaker === "assistant" && !continuesReply;
    if (opensTurn) open = open.slice(-MOST_OPEN_CALLS);
    const start = pieces.length;
    for (const block of message.blocks) {
      opensTurn ||= block.is === "step";
      for (const piece of toPieces(block, message)) {
        piece.opensTurn = opensTurn;
        piece.isFromModel = message.speaker === "assistant";
        opensTurn = false;
        pieces.push(piece);
      }
    }
    if (opensTurn && pieces.length === start) pieces.push({ kind: "assistant", tool: null, text: "", opensTurn });
    before = message;
  }
  return pieces;
}
