import { recordOf } from "../../base/objects.js";
import { shorten } from "../../base/words.js";
import type { TextHash } from "../../io/records/text-hash.js";
import { readTier } from "../pricing/other-charges.js";
import type { ReadUsage } from "../pricing/read-usage.js";
import type { Part, Session, Turn } from "./conversation.js";
import type { Exchange } from "./dialects/dialect.js";
import { findPeriod, type Period, toDate } from "./dialects/period.js";
import { type Call, linkCalls } from "./link-calls.js";
import { mergeCopies } from "./merge-copies.js";
import type { ToolDefinition } from "./messages/definitions.js";
import { type Piece, splitIntoPieces } from "./messages/pieces.js";
import { tokensOf } from "./tokenizer.js";
import { Toolsets } from "./toolsets.js";

const UNKNOWN: Part = { kind: "unknown", tool: null, tokens: 0, excerpt: null };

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
    this.toolsets = new Toolsets(hash, catalogue);
  }

  finish(): { sessions: Session[]; period: Period | null; copies: number } {
    const calls = mergeCopies(this.calls);
    const sessions = [...this.transcripts, ...linkCalls(calls)];
    for (const session of sessions) for (const turn of session) turn.tools ??= this.toolsets.assumeLoaded(turn);
    return {
      sessions,
      period: this.transcripts.length > 0 ? null : findPeriod(calls.map(({ time }) => time)),
      copies: this.calls.length - calls.length,
    };
  }

  add(exchange: Exchange, reported: ReadUsage | null): void {
    const { form, messages, identify, follows, conversation, isCompacted = false } = exchange;
    const turn = this.openTurn(exchange, reported);
    if (form === "sideCall") {
      this.sideCalls.push(turn);
      return;
    }
    const read = (given: readonly unknown[]): Piece[] =>
      splitIntoPieces(given).map((piece) => this.notePiece(piece, turn));
    const count = (pieces: readonly Piece[]): Part[] => pieces.map((piece) => this.partOf(piece));
    const instructions = exchange.instructions ? read([{ role: "system", content: exchange.instructions }]) : [];
    if (form === "transcript") {
      this.addTranscript([...instructions, ...read(messages)], turn);
      return;
    }
    const reply = read(exchange.reply ?? []);
    this.calls.push({
      identify,
      turn,
      instructions: count(instructions),
      sent: count(read(messages)),
      output: count(reply).concat(this.listOtherUses(exchange, turn)),
      asked: reply.filter(({ kind }) => kind === "arguments").map(({ callId, tool }) => ({ callId, tool })),
      session: exchange.session ?? conversation,
      responseIds: exchange.responseIds ?? [],
      follows,
      conversation,
      isCompacted,
      time: turn.billedAs.date ?? exchange.time,
    });
  }

  /** A turn with no parts yet. */
  private openTurn(exchange: Exchange, reported: ReadUsage | null): Turn {
    const { model, provider, time, tier, session, omitsPrefix = false } = exchange;
    const isClient = omitsPrefix || exchange.hasBuiltInTools === true;
    return {
      added: [],
      restarts: true,
      tools: this.toolsets.readOwn(this.findTools(exchange), isClient),
      output: [],
      usage: reported?.usage ?? null,
      oneHourWrites: reported?.oneHourWrites ?? 0,
      billedAs: {
        model: typeof model === "string" ? model : null,
        provider: typeof provider === "string" ? provider : undefined,
        date: toDate(time),
        tier: reported ? reported.tier : readTier({}, tier),
        extras: reported?.extras ?? {},
      },
      pricing: null,
      omitsPrefix,
      unrecorded: 0,
      deferredNames: exchange.deferredNames,
      clientSession: isClient ? String(session) : null,
      families: isClient ? [exchange.family ?? session] : [],
      lacksHistory: false,
    };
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
  private listOtherUses({ toolsRun = [], toolsNamed = [] }: Exchange, turn: Turn): Part[] {
    return [...toolsRun, ...toolsNamed].map((logged, at) => ({
      kind: "arguments",
      tool: this.toolsets.noteUse(logged, turn),
      tokens: 0,
      excerpt: null,
      isOnlyNamed: at >= toolsRun.length,
    }));
  }

  /** Counts a piece, and gives its tool the name that the catalogue has. */
  private notePiece(piece: Piece, turn: Turn): Piece {
    const { unknown } = this.pieces;
    this.pieces.total += 1;
    if (piece.kind === "unknown") unknown.set(piece.text, (unknown.get(piece.text) ?? 0) + 1);
    if (typeof piece.server === "string") this.toolsets.facts.resourceServers.add(piece.server);
    if (piece.tool === null) return piece;
    const tool = this.toolsets.noteUse(piece.tool, turn);
    return tool === piece.tool ? piece : { ...piece, tool };
  }

  private addTranscript(pieces: readonly Piece[], turn: Turn): void {
    const turns: Turn[] = [];
    let [added, output]: [Part[], Part[] | null] = [[], null];
    for (const piece of pieces) {
      if (piece.opensTurn) {
        output = [];
        turns.push({ ...turn, added, restarts: turns.length === 0, output });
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
