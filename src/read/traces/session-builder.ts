import { countTokens } from "gpt-tokenizer";
import type { CountedTool, Part, Session, ToolDefinition, Turn } from "../../agents/conversation.js";
import type { Usage } from "../../agents/usage.js";
import { exactJson, shorten } from "../../words.js";
import type { TextHash } from "../text-hash.js";
import type { Exchange } from "./exchanges.js";
import { definitionsIn, type Piece, piecesOf } from "./messages.js";

/** The tokenizer is quadratic in a run without spaces, such as base64, so it gets long texts in slices. */
const SLICE = 8000;
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

export function tokensOf(text: string): number {
  let tokens = 0;
  for (let at = 0; at < text.length; at += SLICE) tokens += countTokens(text.slice(at, at + SLICE), AS_PLAIN_TEXT);
  return tokens;
}

export function definitionText({ name, description, parameters }: Omit<ToolDefinition, "server">): string {
  return exactJson({ name, description, parameters });
}

interface OpenSession {
  readonly turns: Turn[];
  /** Its last request. */
  context: readonly Part[];
}

/** The requests seen so far, as a tree of their parts. `waiting` holds the sessions whose last request ends here. */
interface Branch {
  readonly next: Map<Part, Branch>;
  readonly waiting: OpenSession[];
}

/** Turns exchanges into sessions. Each distinct text is tokenised once, and only its hash and count are kept. */
export class SessionBuilder {
  private readonly open: OpenSession[] = [];
  private readonly named = new Map<unknown, OpenSession>();
  private readonly responses = new Map<unknown, { session: OpenSession; history: readonly Part[] }>();
  private readonly root: Branch = { next: new Map(), waiting: [] };
  private readonly counts = new Map<number, number>();
  private readonly parts = new Map<string, Part>();
  private readonly toolsets = new Map<number, readonly CountedTool[]>();
  private readonly servers: ReadonlyMap<string, string | null>;
  private readonly given: readonly CountedTool[] | null;

  constructor(
    private readonly hash: TextHash,
    catalogue: readonly ToolDefinition[] | null,
    private readonly keepsText: boolean,
  ) {
    this.servers = new Map(catalogue?.map(({ name, server }) => [name, server]));
    this.given = catalogue && this.toolsetOf(catalogue);
  }

  get sessions(): Session[] {
    return this.open.map(({ turns }) => turns).filter((turns) => turns.length > 0);
  }

  add(exchange: Exchange, usage: Usage | null): void {
    const own = definitionsIn(exchange.tools);
    const common = {
      tools: own.length > 0 ? this.toolsetOf(own) : this.given,
      model: typeof exchange.model === "string" ? exchange.model : null,
    };
    const pieces = piecesOf(exchange.messages);
    if (exchange.form === "transcript") this.addTranscript(pieces, common);
    else this.addCall(exchange, pieces, { ...common, usage });
  }

  private addTranscript(pieces: readonly Piece[], common: Pick<Turn, "tools" | "model">): void {
    const { turns } = this.begin();
    let [added, output]: [Part[], Part[] | null] = [[], null];
    for (const piece of pieces) {
      if (piece.opensTurn) {
        output = [];
        turns.push({ ...common, added, restarts: turns.length === 0, output, usage: null });
        added = [];
      }
      const part = this.partOf(piece);
      added.push(part);
      if (piece.kind === "assistant" || piece.kind === "arguments") output?.push(part);
    }
  }

  private addCall(exchange: Exchange, pieces: readonly Piece[], common: Pick<Turn, "tools" | "model" | "usage">): void {
    const earlier = exchange.previousResponseId ? this.responses.get(exchange.previousResponseId) : undefined;
    const sent = pieces.map((piece) => this.partOf(piece));
    const context = earlier ? [...earlier.history, ...sent.filter(({ kind }) => kind !== "system")] : sent;
    const session =
      earlier?.session ?? (exchange.session ? this.sessionNamed(exchange.session) : this.sessionLeadingTo(context));
    const last = session.turns.at(-1);
    const restarts = !last || session.context.some((part, at) => context[at] !== part);
    const added = restarts ? context : context.slice(session.context.length);
    // A log of requests alone shows each reply only in the next one's history.
    if (last && !restarts && last.output.length === 0) {
      session.turns[session.turns.length - 1] = {
        ...last,
        output: added.filter(({ kind }) => kind === "assistant" || kind === "arguments"),
      };
    }
    const output = piecesOf(exchange.reply ?? []).map((piece) => this.partOf(piece));
    session.turns.push({ ...common, added, restarts, output });
    session.context = context;
    if (String(exchange.responseId).startsWith("resp"))
      this.responses.set(exchange.responseId, { session, history: [...context, ...output] });
  }

  private begin(): OpenSession {
    return this.open[this.open.push({ turns: [], context: [] }) - 1] as OpenSession;
  }

  private sessionNamed(name: unknown): OpenSession {
    if (!this.named.has(name)) this.named.set(name, this.begin());
    return this.named.get(name) as OpenSession;
  }

  /** A request continues the session whose last one is the longest start of it. System prompts may change on the way. */
  private sessionLeadingTo(context: readonly Part[]): OpenSession {
    let branch = this.root;
    let found: Branch | undefined;
    for (const part of context.filter(({ kind }) => kind !== "system")) {
      if (branch !== this.root && branch.waiting.length > 0) found = branch;
      if (!branch.next.has(part)) branch.next.set(part, { next: new Map(), waiting: [] });
      branch = branch.next.get(part) as Branch;
    }
    const session = found?.waiting.pop() ?? this.begin();
    branch.waiting.push(session);
    return session;
  }

  private tokensOnce(text: string, hash: number = this.hash(text)): number {
    if (!this.counts.has(hash)) this.counts.set(hash, tokensOf(text));
    return this.counts.get(hash) as number;
  }

  private partOf({ kind, tool, text }: Piece): Part {
    const hash = this.hash(text);
    const key = `${hash} ${kind} ${tool}`;
    const part = this.parts.get(key) ?? {
      kind,
      tool,
      tokens: this.tokensOnce(text, hash),
      excerpt: this.keepsText && kind === "results" ? shorten(text, 200) : null,
    };
    this.parts.set(key, part);
    return part;
  }

  private toolsetOf(tools: readonly ToolDefinition[]): readonly CountedTool[] {
    const texts = tools.map(definitionText);
    const key = this.hash(texts.join("\n"));
    const toolset =
      this.toolsets.get(key) ??
      tools.map((tool, at) => ({
        ...tool,
        server: tool.server ?? this.servers.get(tool.name) ?? null,
        tokens: this.tokensOnce(texts[at] ?? ""),
      }));
    this.toolsets.set(key, toolset);
    return toolset;
  }
}
