import { recordOf } from "../../base/objects.js";
import { shorten } from "../../base/words.js";
import type { TextHash } from "../../io/records/text-hash.js";
import { type Part, type Session, type Turn, type TurnSetting, toTurn } from "./conversation.js";
import type { Exchange } from "./dialects/dialect.js";
import { findPeriod, type Period } from "./dialects/period.js";
import { type Call, linkCalls } from "./link-calls.js";
import { mergeCopies } from "./merge-copies.js";
import type { ToolDefinition } from "./messages/definitions.js";
import { type Piece, splitIntoPieces } from "./messages/pieces.js";
import { countTokens } from "./tokenizer.js";
import { Toolsets } from "./toolsets.js";

/** The tokenizer is quadratic in a run without spaces, such as base64, so it gets long texts in slices. */
const SLICE = 8000;
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

export function tokensOf(text: string): number {
  let tokens = 0;
  for (let at = 0; at < text.length; at += SLICE) tokens += countTokens(text.slice(at, at + SLICE), AS_PLAIN_TEXT);
  return tokens;
}

const UNKNOWN: Part = { kind: "unknown", tool: null, tokens: 0, excerpt: null };

export type Billed = Pick<Turn, "usage" | "oneHourWrites" | "billedAs">;

/** Turns exchanges into sessions. Each distinct text is tokenised once, and only its hash and count are kept. */
export class SessionBuilder {
  /** How many pieces were read, and how many of each unknown shape. */
  readonly pieces: { total: number; readonly unknown: Map<string, number> } = { total: 0, unknown: new Map() };
  private readonly transcripts: Session[] = [];
  /** Billed, but part of no session. */
  readonly sideCalls: Turn[] = [];
  private readonly calls: Call[] = [];
  /** Definitions that stand in the history after a response, by its id. */
  private readonly toolsInHistory = new Map<unknown, readonly unknown[]>();
  /** By the hash of their text. */
  private readonly parts = new Map<number, Part[]>();
  readonly toolsets: Toolsets;

  constructor(
    private readonly hash: TextHash,
    catalogue: readonly ToolDefinition[] | null,
    private readonly keepsText: boolean,
  ) {
    this.toolsets = new Toolsets(hash, tokensOf, catalogue);
  }

  finish(): { sessions: Session[]; period: Period | null; copies: number } {
    const withCatalogue = (turn: Turn): Turn => {
      const tools = turn.tools ?? this.toolsets.assumeLoaded(turn);
      return tools === turn.tools ? turn : { ...turn, tools };
    };
    const calls = mergeCopies(this.calls);
    return {
      sessions: [...this.transcripts, ...linkCalls(calls)].map((session) => session.map(withCatalogue)),
      period: this.transcripts.length > 0 ? null : findPeriod(calls.map(({ time }) => time)),
      copies: this.calls.length - calls.length,
    };
  }

  add(exchange: Exchange, billed: Billed): void {
    const { form, messages, identify, follows, conversation, isCompacted = false, omitsPrefix = false } = exchange;
    const isClient = omitsPrefix || exchange.hasBuiltInTools === true;
    const setting: TurnSetting = {
      usage: billed.usage,
      oneHourWrites: billed.oneHourWrites,
      billedAs: billed.billedAs,
      tools: this.toolsets.readOwn(this.findTools(exchange), isClient),
      omitsPrefix,
      deferredNames: exchange.deferredNames,
      clientSession: isClient ? String(exchange.session) : null,
      families: isClient ? [exchange.family ?? exchange.session] : [],
    };
    if (form === "sideCall") {
      this.sideCalls.push(toTurn(setting, [], true, []));
      return;
    }
    const read = (given: readonly unknown[]): Piece[] =>
      splitIntoPieces(given).map((piece) => this.notePiece(piece, setting));
    const count = (pieces: readonly Piece[]): Part[] => pieces.map((piece) => this.partOf(piece));
    const instructions = exchange.instructions ? read([{ role: "system", content: exchange.instructions }]) : [];
    if (form === "transcript") {
      this.addTranscript([...instructions, ...read(messages)], setting);
      return;
    }
    const reply = read(exchange.reply ?? []);
    this.calls.push({
      identify,
      setting,
      instructions: count(instructions),
      sent: count(read(messages)),
      output: count(reply).concat(this.listOtherUses(exchange, setting)),
      asked: reply.filter(({ kind }) => kind === "arguments").map(({ callId, tool }) => ({ callId, tool })),
      session: exchange.session ?? conversation,
      responseIds: exchange.responseIds ?? [],
      follows,
      conversation,
      isCompacted,
      time: billed.billedAs.date ?? exchange.time,
    });
  }

  /** The responses API also takes definitions as an item of the input, which later calls inherit with the rest. */
  private findTools({ tools, messages, follows, responseIds }: Exchange): unknown {
    const own = messages.filter((message) => recordOf(message).type === "additional_tools");
    const inherited = this.toolsInHistory.get(follows);
    if (own.length === 0 && !inherited) return tools;
    const items = [...(inherited ?? []), ...own];
    if (responseIds?.[0]) this.toolsInHistory.set(responseIds[0], items);
    return [tools, items];
  }

  /** They take no tokens, since the log does not show that the model read or wrote any for them. */
  private listOtherUses({ toolsRun = [], toolsNamed = [] }: Exchange, setting: TurnSetting): Part[] {
    return [...toolsRun, ...toolsNamed].map((logged, at) => ({
      kind: "arguments",
      tool: this.toolsets.noteUse(logged, setting),
      tokens: 0,
      excerpt: null,
      isOnlyNamed: at >= toolsRun.length,
    }));
  }

  /** Counts a piece, and gives its tool the name that the catalogue has. */
  private notePiece(piece: Piece, setting: TurnSetting): Piece {
    const { unknown } = this.pieces;
    this.pieces.total += 1;
    if (piece.kind === "unknown") unknown.set(piece.text, (unknown.get(piece.text) ?? 0) + 1);
    if (typeof piece.server === "string") this.toolsets.facts.resourceServers.add(piece.server);
    if (piece.tool === null) return piece;
    const tool = this.toolsets.noteUse(piece.tool, setting);
    return tool === piece.tool ? piece : { ...piece, tool };
  }

  private addTranscript(pieces: readonly Piece[], setting: TurnSetting): void {
    const turns: Turn[] = [];
    let [added, output]: [Part[], Part[] | null] = [[], null];
    for (const piece of pieces) {
      if (piece.opensTurn) {
        output = [];
        turns.push(toTurn(setting, added, turns.length === 0, output));
        added = [];
      }
      const part = this.partOf(piece);
      added.push(part);
      if (piece.isFromModel && piece.kind !== "results") output?.push(part);
    }
    if (turns.length > 0) this.transcripts.push(turns);
  }

  private partOf({ kind, tool, text, callId: given }: Piece): Part {
    if (kind === "unknown") return UNKNOWN;
    const callId = kind === "results" ? given : undefined;
    // Many calls have the same short result, and each must still find its own call.
    const hash = this.hash(callId === undefined ? text : `${callId} ${text}`);
    const alike = this.parts.get(hash) ?? [];
    const known = alike.find((part) => part.kind === kind && part.tool === tool);
    if (known) return known;
    const excerpt = this.keepsText && kind === "results" ? shorten(text, 200) : null;
    const part = { kind, tool, tokens: alike[0]?.tokens ?? tokensOf(text), excerpt, callId };
    this.parts.set(hash, alike.concat(part));
    return part;
  }
}
