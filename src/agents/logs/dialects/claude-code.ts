import { hash } from "node:crypto";
import { getOrInsert } from "../../../base/group-by.js";
import { listOf, recordOf } from "../../../base/objects.js";
import { readAttachedMessage, ThreadSetup } from "../messages/claude-code-attachments.js";
import { describeShape } from "../messages/message.js";
import { type Dialect, type Exchange, toTime } from "./dialect.js";

/** A line of the log, which is a tree: a rewind starts a branch, and so may each of several parallel results. */
interface Line {
  readonly parent: Line | undefined;
  /** The id of a parent that is in another file. */
  readonly missingParent: unknown;
  /** The main conversation, or a subagent's. */
  readonly thread: string;
  /** The latest call at or above this line. */
  call: Call | undefined;
  isReply?: boolean;
  /** What the user said or the client attached, if this line is that. */
  message?: unknown;
  /** For the line that marks a compaction: the messages that it kept. */
  kept?: readonly unknown[];
}

/** One reply spans several lines, with a block on each and the usage so far. */
interface Call {
  /** The reply's and the request's, which a relay may give to every call. */
  readonly id: string;
  readonly requestId: unknown;
  readonly link: symbol;
  readonly start: Line;
  readonly time: number | undefined;
  readonly sessionId: unknown;
  /** Which of its thread's prompts it had. */
  readonly version: number;
  readonly lineIds: unknown[];
  readonly blocks: unknown[];
  readonly results: unknown[];
  model?: unknown;
  usage?: Record<string, unknown>;
}

/** Claude Code writes its own notices, and errors of the API, as replies of this model. */
const NO_MODEL = "<synthetic>";

/** The lines from `head` down to `tail`. None, where `tail` does not descend from it. */
function listBetween(head: Line | undefined, tail: Line | undefined): Line[] {
  const lines: Line[] = [];
  let line = tail;
  while (head && line) {
    lines.push(line);
    if (line === head) return lines.reverse();
    line = line.parent;
  }
  return [];
}

/** A reply's first line stands for all of its lines, and for its results. */
function listMessages(line: Line): unknown[] {
  const { call, message } = line;
  if (call?.start === line) return [{ role: "assistant", content: call.blocks }, ...call.results];
  return message ? [message] : [];
}

function countInput(usage: unknown): number {
  const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens } = recordOf(usage);
  return Number(input_tokens ?? 0) + Number(cache_read_input_tokens ?? 0) + Number(cache_creation_input_tokens ?? 0);
}

/** Results may come between the lines of one reply, but then its input is the same. */
function continuesReply({ parent, call }: Line, id: string, usage: unknown): boolean {
  if (call?.id !== id) return false;
  if (parent?.isReply) return true;
  const [before, own] = [countInput(call.usage), countInput(usage)];
  return before > 0 && own > 0 ? before === own : !parent?.message;
}

/** A resumed or forked conversation copies earlier calls into a file of its own, where their id tells them. */
class CallNames {
  private readonly inputs = new Map<string, number>();
  private readonly openings = new Map<string, string>();
  /** Ids that several calls have. Those calls go by their first line. */
  private readonly shared = new Set<string>();

  takeFile(calls: readonly Call[]): void {
    const inFile = new Set<string>();
    for (const { id, usage, blocks } of calls) {
      const opening = hash("sha1", JSON.stringify(blocks[0] ?? null));
      if (opening !== (this.openings.get(id) ?? opening)) this.shared.add(id);
      this.openings.set(id, opening);
      const input = countInput(usage);
      if (inFile.has(id) || (input > 0 && input !== (this.inputs.get(id) ?? input))) this.shared.add(id);
      if (input > 0) this.inputs.set(id, input);
      inFile.add(id);
    }
  }

  identify(id: string, firstLine: unknown): string {
    return this.shared.has(id) ? `${id} ${firstLine}` : id;
  }
}

/** The calls in one file. */
class Transcript {
  readonly calls: Call[] = [];
  /** Those that the client makes for itself, as for a compaction, by their request's id. */
  readonly sideCalls = new Map<unknown, Exchange>();
  private sideModel: unknown;
  private readonly setups = new Map<string, ThreadSetup>();
  private readonly lines = new Map<unknown, Line>();
  private readonly lastLines = new Map<string, Line>();
  private readonly unanswered = new Map<unknown, Call>();
  /** A forked subagent inherits the history up to this line of its parent's file. */
  private forkedAt: unknown;

  take(record: Record<string, unknown>): void {
    if (record.type === "fork-context-ref") this.forkedAt = record.parentLastUuid;
    if (record.uuid === undefined || this.lines.has(record.uuid)) return;
    const line = this.placeLine(record);
    const message = recordOf(record.message);
    if (record.type === "assistant" && message.model !== NO_MODEL) this.addReply(line, message, record);
    else if (record.type === "user") this.addUserMessage(line, message);
    else if (record.subtype === "compact_boundary") line.kept = this.listKept(recordOf(record.compactMetadata));
    else if (record.type === "attachment") this.addAttachment(line, record);
    line.call?.lineIds.push(record.uuid);
  }

  findSetup({ thread }: Line): ThreadSetup {
    return getOrInsert(this.setups, thread, () => new ThreadSetup());
  }

  private placeLine(record: Record<string, unknown>): Line {
    const agent = record.isSidechain ? (record.agentId ?? record.uuid) : "";
    const ownThread = `${record.sessionId} ${agent}`.trim();
    const parentId = record.parentUuid ?? record.logicalParentUuid ?? this.forkedAt;
    this.forkedAt = undefined;
    // A parent is sometimes never written. The line before stands in for it.
    const parent = parentId ? (this.lines.get(parentId) ?? this.lastLines.get(ownThread)) : undefined;
    const thread = parent?.thread ?? ownThread;
    const line = { parent, missingParent: parent ? undefined : parentId, thread, call: parent?.call };
    this.lines.set(record.uuid, line);
    this.lastLines.set(ownThread, line);
    return line;
  }

  private startCall(id: string, start: Line, { timestamp, sessionId, requestId }: Record<string, unknown>): Call {
    const { version } = this.findSetup(start);
    const [time, link] = [toTime(timestamp), Symbol("call")];
    const call = { id, requestId, link, start, time, sessionId, version, lineIds: [], blocks: [], results: [] };
    this.calls.push(call);
    return call;
  }

  private addReply(line: Line, message: Record<string, unknown>, record: Record<string, unknown>): void {
    const id = String(message.id ?? record.requestId ?? record.uuid);
    const call = continuesReply(line, id, message.usage) ? (line.call as Call) : this.startCall(id, line, record);
    line.call = call;
    line.isReply = true;
    call.model = message.model;
    const usage = recordOf(message.usage);
    if (Number(usage.output_tokens ?? 0) >= Number(call.usage?.output_tokens ?? 0)) call.usage = usage;
    for (const block of [message.content ?? []].flat()) {
      call.blocks.push(block);
      if (recordOf(block).type === "tool_use") this.unanswered.set(recordOf(block).id, call);
    }
  }

  /** A result goes with its call, since the next reply descends from only one of several parallel results. */
  private addUserMessage(line: Line, message: Record<string, unknown>): void {
    const ids = listOf(message.content).flatMap((block) => recordOf(block).tool_use_id ?? []);
    const asker = this.unanswered.get(ids[0]);
    for (const id of ids) this.unanswered.delete(id);
    if (asker) asker.results.push(message);
    else line.message = message;
  }

  private listKept({ preservedSegment }: Record<string, unknown>): unknown[] {
    const { headUuid, tailUuid } = recordOf(preservedSegment);
    return listBetween(this.lines.get(headUuid), this.lines.get(tailUuid)).flatMap(listMessages);
  }

  private addAttachment(line: Line, record: Record<string, unknown>): void {
    const attachment = recordOf(record.attachment);
    this.findSetup(line).take(attachment);
    if (attachment.type !== "prompt_snapshot") line.message = readAttachedMessage(record);
    if (attachment.type === "model_call") this.addSideCall(attachment, record);
  }

  /** One attachment says what was sent, and a later one what came. */
  private addSideCall({ sent, came }: Record<string, unknown>, { uuid, timestamp }: Record<string, unknown>): void {
    this.sideModel = recordOf(sent).model ?? this.sideModel;
    const { requestId, usage, model = this.sideModel } = recordOf(came);
    if (usage)
      this.sideCalls.set(requestId ?? uuid, { form: "sideCall", messages: [], usage, model, time: toTime(timestamp) });
  }
}

/** What a call was sent beyond the last reply: the lines above it, as far as that reply or a compaction. */
function findInput({ start }: Call): Pick<Exchange, "messages" | "follows" | "isCompacted"> {
  const said: unknown[] = [];
  let line = start;
  while (line.parent && !line.kept && !line.parent.isReply) {
    line = line.parent;
    if (line.message) said.push(line.message);
  }
  said.reverse();
  const earlier = line.parent?.call;
  if (line.kept)
    return { messages: [...said, ...line.kept], follows: earlier?.link ?? line.missingParent, isCompacted: true };
  return { messages: [...(earlier?.results ?? []), ...said], follows: earlier?.link ?? line.missingParent };
}

function toExchange(call: Call, setup: ThreadSetup, names: CallNames): Exchange {
  const { id, link, start, time, sessionId, version, lineIds, blocks, model, usage } = call;
  const { instructions, tools } = setup.findPrompt(version);
  const { messages, follows, isCompacted = false } = findInput(call);
  return {
    form: "call",
    instructions,
    tools,
    messages,
    follows,
    isCompacted,
    reply: [{ role: "assistant", content: blocks }],
    usage,
    model,
    time,
    session: start.thread,
    family: sessionId,
    identify: names.identify.bind(names, id, lineIds[0]),
    responseIds: [link, ...lineIds],
    omitsPrefix: tools === undefined,
    hasBuiltInTools: true,
    deferredNames: setup.deferredNames,
  };
}

function listToolUses(blocks: unknown): unknown[] {
  return listOf(blocks)
    .map(recordOf)
    .flatMap(({ type, id }) => (type === "tool_use" ? [id] : []));
}

const LINE_TYPE = /^(user|assistant|system|attachment|progress)$/;
/** Bookkeeping that does not name its conversation. */
const SIDE_RECORDS = /^(summary|file-history-.+|attribution-snapshot|fork-context-ref)$/;
/** Copies of what the other lines hold. */
const REQUEST_COPIES = /^api-request(-blob|-shape)?$/;
const MESSAGE_KEYS = ["message", "messages", "role", "request", "input", "response"];

export const claudeCode: Dialect = {
  name: "Claude Code",
  sideFiles: /[\\/](tool-results[\\/].+|memory[\\/].+\.md|agent-[^\\/]+\.meta\.json|sessions-index\.json)$/,
  claims(record) {
    if (typeof record.type !== "string") return false;
    if ("parentUuid" in record) return "uuid" in record && ("isSidechain" in record || record.type === "progress");
    if (REQUEST_COPIES.test(record.type)) return !("request" in record);
    const holdsNoMessage = !MESSAGE_KEYS.some((key) => key in record);
    return holdsNoMessage && (SIDE_RECORDS.test(record.type) || ("sessionId" in record && !("traceId" in record)));
  },
  open(add, notes) {
    let transcript = new Transcript();
    const [names, requests, sideCalls] = [new CallNames(), new Set<unknown>(), new Map<unknown, Exchange>()];
    // A subagent's progress repeats its replies. That hides a call only where its own file is missing.
    const [reported, read] = [new Set<unknown>(), new Set<unknown>()];
    return {
      take(record) {
        const progress = recordOf(recordOf(recordOf(record.data).message).message);
        for (const id of listToolUses(progress.content)) reported.add(id);
        if ("parentUuid" in record && !LINE_TYPE.test(String(record.type)))
          notes.add("unknownRecord", describeShape({ type: record.type, parentUuid: true }));
        transcript.take(record);
      },
      endFile() {
        names.takeFile(transcript.calls);
        for (const call of transcript.calls) {
          requests.add(call.requestId);
          for (const id of listToolUses(call.blocks)) read.add(id);
          add(toExchange(call, transcript.findSetup(call.start), names));
        }
        for (const [id, call] of transcript.sideCalls) sideCalls.set(id, call);
        transcript = new Transcript();
      },
      finish() {
        for (const id of reported) if (!read.has(id)) notes.add("missingSubagent");
        for (const [id, call] of sideCalls) if (!requests.has(id)) add(call);
      },
    };
  },
};
