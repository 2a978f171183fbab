import { getOrInsert, groupBy } from "../../base/group-by.js";
import { Trie } from "../../base/trie.js";
import type { Part, Session, Turn } from "./conversation.js";
import type { Exchange } from "./dialects/dialect.js";

/** One logged request and its reply, counted. */
export interface Call
  extends Pick<Exchange, "session" | "follows" | "conversation" | "isCompacted" | "time" | "identify"> {
  /** It gets its parts when the call is placed in its session. */
  readonly turn: Turn;
  readonly responseIds: readonly unknown[];
  readonly instructions: readonly Part[];
  readonly sent: readonly Part[];
  readonly output: readonly Part[];
  /** The tools that its reply calls. */
  readonly asked: readonly Pick<Part, "tool" | "callId">[];
}

interface OpenSession {
  readonly turns: Turn[];
  /** All that its last call had as input. */
  context: Part[];
}

/** A call in its session. A context only grows, so the call's messages stay in it from `start` to `end`. */
interface PlacedCall {
  readonly call: Call;
  readonly session: OpenSession;
  readonly context: readonly Part[];
  readonly start: number;
  readonly end: number;
}

function withoutSystem(parts: readonly Part[]): Part[] {
  return parts.filter(({ kind }) => kind !== "system");
}

/** A request continues the session whose last one is the longest start of it. System prompts may change on the way. */
function sessionLeadingTo(requests: Trie<OpenSession[]>, context: readonly Part[]): OpenSession {
  let branch = requests;
  let waiting: OpenSession[] | undefined;
  for (const part of withoutSystem(context)) {
    if (branch !== requests && branch.value?.length) waiting = branch.value;
    branch = branch.under(part);
  }
  const session = waiting?.pop() ?? { turns: [], context: [] };
  branch.value ??= [];
  branch.value.push(session);
  return session;
}

function addTurn(session: OpenSession, { turn, output }: Call, added: readonly Part[], restarts: boolean): void {
  const last = session.turns.at(-1);
  // A log of requests alone shows each reply only in the next one's history. A tool's run is no reply.
  if (last && !restarts && last.output.every(({ kind, tokens }) => kind === "arguments" && tokens === 0)) {
    const reply = added.filter(({ kind }) => ["assistant", "arguments", "unknown"].includes(kind));
    last.output = reply.concat(last.output.filter((part) => !reply.includes(part)));
  }
  session.turns.push(Object.assign(turn, { added, restarts, output }));
  if (restarts) session.context = [];
  for (const part of added) session.context.push(part);
}

function addWholeRequest(session: OpenSession, call: Call, context: readonly Part[]): void {
  const restarts = session.turns.length === 0 || session.context.some((part, at) => context[at] !== part);
  addTurn(session, call, restarts ? context : context.slice(session.context.length), restarts);
}

/** The call that each one follows, where it holds only what is new. */
function findEarlierCalls(calls: readonly Call[]): Map<Call, Call | undefined> {
  const byResponse = new Map<unknown, Call>();
  for (const call of calls) for (const id of call.responseIds) byResponse.set(id, call);
  const lastInConversation = new Map<unknown, Call>();
  const earlier = new Map<Call, Call | undefined>();
  for (const call of calls) {
    earlier.set(call, call.follows ? byResponse.get(call.follows) : lastInConversation.get(call.conversation));
    if (call.conversation) lastInConversation.set(call.conversation, call);
  }
  return earlier;
}

/** What a call adds to the history of the one before: that one's reply, and then its own messages. */
function listAdded({ sent }: Call, { output, asked }: Call): Part[] {
  function withTool(part: Part): Part {
    const isUnpaired = part.kind === "results" && part.tool === null;
    const call = isUnpaired && asked.find(({ callId }) => callId === part.callId);
    return call ? { kind: "results", tool: call.tool, tokens: part.tokens, excerpt: part.excerpt } : part;
  }
  return output.concat(sent.map(withTool));
}

/** All that a call was sent, with any history that it has from an earlier one. */
function listInput(call: Call, earlier: PlacedCall | undefined): Part[] {
  if (!earlier) return call.instructions.concat(call.sent);
  return call.instructions.concat(earlier.context.slice(earlier.start, earlier.end), listAdded(call, earlier.call));
}

function sortByTime(calls: readonly Call[]): readonly Call[] {
  const isTimed = calls.every(({ time }) => time !== undefined);
  return isTimed ? calls.toSorted((a, b) => (a.time as number) - (b.time as number)) : calls;
}

/** A request can only continue a shorter one. Those that name their session keep their order. */
function sortByLength(calls: readonly Call[]): Call[] {
  const measured = calls.map((call) => ({ call, length: call.session ? 0 : withoutSystem(call.sent).length }));
  return measured.sort((a, b) => a.length - b.length).map(({ call }) => call);
}

/** Gives each call its session, and its turn there. */
class Linker {
  readonly placed = new Map<Call, PlacedCall>();
  /** The requests seen so far, by their parts. Each holds the sessions whose last request it is. */
  private readonly requests = new Trie<OpenSession[]>();
  private readonly named = new Map<unknown, OpenSession>();

  constructor(private readonly followers: ReadonlyMap<Call | undefined, readonly Call[]>) {}

  /** Each branch is followed to its end before the next, so that the history restarts only once for each. */
  addWithFollowers(opener: Call): void {
    const stack: { call: Call; earlier?: PlacedCall }[] = [{ call: opener }];
    while (stack.length > 0) {
      const { call, earlier } = stack.pop() as (typeof stack)[number];
      if (this.placed.has(call)) continue;
      const placed = this.place(call, earlier);
      this.placed.set(call, placed);
      for (const follower of this.followers.get(call)?.toReversed() ?? [])
        stack.push({ call: follower, earlier: placed });
    }
  }

  private findSession(call: Call): OpenSession {
    if (!call.session) return sessionLeadingTo(this.requests, call.sent);
    return getOrInsert(this.named, call.session, () => ({ turns: [], context: [] }));
  }

  private place(call: Call, earlier: PlacedCall | undefined): PlacedCall {
    const session = earlier?.session ?? this.findSession(call);
    const inherited = call.isCompacted ? undefined : earlier;
    const continues = inherited !== undefined && inherited.call.turn === session.turns.at(-1);
    if (continues) addTurn(session, call, listAdded(call, inherited.call), false);
    else addWholeRequest(session, call, listInput(call, inherited));
    call.turn.lacksHistory = Boolean(call.follows) && !earlier && !call.isCompacted;
    const start = continues ? inherited.start : call.instructions.length;
    return { call, session, context: session.context, start, end: session.context.length };
  }
}

/** Gathers calls into sessions, whatever order they were logged in. */
export function linkCalls(logged: readonly Call[]): Session[] {
  const calls = sortByTime(logged);
  const earlierCalls = findEarlierCalls(calls);
  const followers = groupBy(calls, (call) => earlierCalls.get(call));
  const linker = new Linker(followers);
  for (const opener of sortByLength(followers.get(undefined) ?? [])) linker.addWithFollowers(opener);
  // Calls that follow one another in a circle have no opener, but they were still made.
  for (const call of calls) linker.addWithFollowers(call);
  return [...new Set(calls.flatMap((call) => linker.placed.get(call)?.session ?? []))].map(({ turns }) => turns);
}
