import { isRecord, listOf, recordOf } from "../../../base/objects.js";
import { ScriptTools, withServerInName } from "./codex-tools.js";
import type { Exchange } from "./dialect.js";

export interface Line {
  readonly type: unknown;
  readonly payload: Record<string, unknown>;
  readonly time: number | undefined;
  /** Its place in a paginated history. */
  readonly ordinal: unknown;
}

/** A call's usage, and a name for it that a copy in another file shares. */
interface Count {
  readonly usage: Record<string, unknown>;
  readonly key: string;
}

interface Call {
  /** Its count's, or else its place. */
  key: string;
  readonly exchange: Exchange & {
    usage: unknown;
    readonly reply: unknown[];
    readonly responseIds: unknown[];
    readonly toolsRun: string[];
    readonly toolsNamed: string[];
  };
}

type Kinship = "subagent" | "fork" | null;

function isFromModel({ type, role }: Record<string, unknown>): boolean {
  return role === "assistant" || /^reasoning$|_call$/.test(String(type));
}

function subtractUsage(total: Record<string, unknown>, before: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(total).map(([key, own]) => [key, typeof own === "number" ? own - Number(before[key] ?? 0) : own]),
  );
}

function isCount({ payload }: Line): boolean {
  return payload.type === "token_count" && isRecord(payload.info);
}

/** How many lines are history from the parent. Where Codex does not say, those before the first prompt with a count. */
function countInherited(lines: readonly Line[], meta: Record<string, unknown>, kinship: Kinship): number {
  const start = meta.subagent_history_start_ordinal;
  if (typeof start === "number") return lines.filter(({ ordinal }, at) => Number(ordinal ?? at) < start).length;
  const firstCount = lines.findIndex(isCount);
  if (kinship === null || (kinship === "fork" && firstCount < 0)) return 0;
  const uncounted = firstCount < 0 ? lines : lines.slice(0, firstCount);
  return 1 + uncounted.findLastIndex(({ type, payload }) => type === "response_item" && isPrompt(payload));
}

function isPrompt({ type, role }: Record<string, unknown>): boolean {
  return type === "agent_message" || role === "user" || role === "developer";
}

/** Cuts a rollout into calls. A call's count comes before its items in older versions, and after them in newer. */
export class Rollout {
  readonly calls: Call[] = [];
  private last: Call | undefined;
  /** The call that may still get more items, or its count. */
  private open: Call | undefined;
  private waitingCount: Count | undefined;
  private sent: unknown[] = [];
  private isCompacted = false;
  private total: Record<string, unknown> = {};
  private readonly instructions: unknown;
  private model: unknown;
  private tier: unknown;
  private isInherited = false;
  readonly scripts = new ScriptTools();
  /** The place in another rollout that this one goes on from. */
  private readonly base: string | undefined;
  /** The call before each of the user's turns, to roll back to. */
  private readonly turnStarts: (Call | undefined)[] = [];
  private readonly hasCounts: boolean;
  private readonly hasMessages: boolean;

  constructor(lines: readonly Line[], meta: Record<string, unknown>, kinship: Kinship) {
    const { thread_id: baseThread, end_ordinal_exclusive: baseEnd = 0 } = recordOf(meta.history_base);
    this.base = baseThread ? `${baseThread} before ${baseEnd}` : undefined;
    this.instructions = lines.map(({ payload }) => recordOf(payload.base_instructions).text).find(Boolean);
    this.hasCounts = lines.some(isCount);
    this.hasMessages = lines.some(({ type, payload }) => type === "response_item" && payload.type === "message");
    const inherited = countInherited(lines, meta, kinship);
    // A reverted thread keeps its id, while its places are those of a new rollout.
    const mayBeBase = meta.history_mode === "paginated" && meta.id !== baseThread;
    for (const [at, line] of lines.entries()) {
      this.isInherited = at < inherited;
      this.take(line);
      if (mayBeBase && !this.isCompacted)
        this.last?.exchange.responseIds.push(`${meta.id} before ${Number(line.ordinal ?? Number(baseEnd) + at) + 1}`);
    }
    this.endTurn();
  }

  private take({ type, payload, time }: Line): void {
    if (type === "turn_context") this.applySettings(payload);
    else if (type === "response_item" && this.isSent(payload)) this.addItem(withServerInName(payload), time);
    else if (type === "compacted") this.compact(payload);
    else if (type === "event_msg") this.addEvent(payload, time);
  }

  private applySettings({ model = this.model, service_tier: tier = this.tier }: Record<string, unknown>): void {
    [this.model, this.tier] = [model, tier];
  }

  /** The model never sees a snapshot of the working tree. Its base instructions count once, though a message has them. */
  private isSent({ type, role, content }: Record<string, unknown>): boolean {
    if (role !== "developer" || !this.instructions) return type !== "ghost_snapshot";
    return listOf(content).length !== 1 || recordOf(listOf(content)[0]).text !== this.instructions;
  }

  private addEvent(event: Record<string, unknown>, time: number | undefined): void {
    if (event.type === "token_count") this.addCount(recordOf(event.info));
    if (event.type === "thread_rolled_back") this.rollBack(Number(event.num_turns));
    if (event.type === "user_message" || recordOf(event.item).type === "UserMessage") this.turnStarts.push(this.last);
    // These are all of the settings, so one without a tier ends it.
    if (isRecord(event.thread_settings)) this.applySettings({ service_tier: null, ...event.thread_settings });
    const tool = this.scripts.readEvent(event);
    if (tool) this.calls.at(-1)?.exchange.toolsRun.push(tool);
    // Events repeat the messages for the screen, so they count only where the messages themselves are missing.
    const role = { user_message: "user", agent_message: "assistant" }[String(event.type)];
    if (typeof role === "string" && !this.hasMessages) this.addItem({ role, content: event.message }, time);
  }

  private addItem(item: Record<string, unknown>, time: number | undefined): void {
    const named = this.scripts.readItem(item);
    if (this.isInherited || !isFromModel(item)) {
      if (item.role !== undefined || isPrompt(item)) this.endTurn();
      this.sent.push(item);
      return;
    }
    // Older versions write each of several parallel calls with its result, and only the counts tell the replies apart.
    const isParallel = this.hasCounts && String(item.type).endsWith("_call");
    const continues = !this.waitingCount && (this.sent.length === 0 || isParallel);
    const call = continues && this.open ? this.open : this.startCall(time);
    call.exchange.reply.push(item);
    call.exchange.toolsNamed.push(...named);
    if (!call.exchange.usage && item.call_id) call.key += ` ${item.call_id}`;
  }

  private startCall(time: number | undefined): Call {
    const exchange: Call["exchange"] = {
      form: "call",
      instructions: this.instructions,
      messages: this.sent,
      reply: [],
      toolsRun: [],
      toolsNamed: [],
      usage: this.waitingCount?.usage,
      model: this.model,
      tier: this.tier,
      time,
      responseIds: [Symbol("call")],
      follows: this.last?.exchange.responseIds[0] ?? this.base,
      isCompacted: this.isCompacted,
      omitsPrefix: true,
    };
    const call = { key: this.waitingCount?.key ?? String(this.calls.length), exchange };
    this.calls.push(call);
    [this.last, this.open, this.sent, this.isCompacted, this.waitingCount] = [call, call, [], false, undefined];
    return call;
  }

  /** `total_token_usage` is cumulative, and an event is repeated whenever the rate limits change. */
  private addCount({ total_token_usage: total, last_token_usage: last }: Record<string, unknown>): void {
    if (!isRecord(total) || JSON.stringify(total) === JSON.stringify(this.total)) return;
    const count = {
      usage: isRecord(last) ? last : subtractUsage(total, this.total),
      key: JSON.stringify([total, last]),
    };
    this.total = total;
    if (count.usage.input_tokens === 0 || this.isInherited) return;
    if (this.open && !this.open.exchange.usage) {
      [this.open.key, this.open.exchange.usage] = [count.key, count.usage];
      this.open = undefined;
      return;
    }
    if (this.waitingCount) this.endTurn();
    this.waitingCount = count;
  }

  /** A count with no items is still a call that was billed, such as the one that writes a summary. */
  private endTurn(): void {
    if (this.waitingCount) this.startCall(this.last?.exchange.time);
    this.open = undefined;
  }

  private compact({ replacement_history: history, message }: Record<string, unknown>): void {
    this.endTurn();
    const items = listOf(history)
      .map(recordOf)
      .filter((item) => this.isSent(item))
      .map(withServerInName);
    this.sent = history ? items : [{ role: "user", content: message }];
    this.isCompacted = true;
  }

  private rollBack(turns: number): void {
    this.endTurn();
    const dropped = turns > 0 ? this.turnStarts.splice(-turns) : [];
    if (dropped.length > 0) [this.last, this.sent] = [dropped[0], []];
  }
}
