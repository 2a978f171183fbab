import { isDeepStrictEqual } from "node:util";
import { isRecord, listOf, recordOf } from "../../../base/objects.js";
import { sum } from "../../../stats/counts.js";
import { splitIntoPieces } from "../messages/pieces.js";
import { readResponse } from "./api-call.js";
import { type Dialect, type Exchange, toTime } from "./dialect.js";

type Range = readonly [start: number, end: number];

interface PooledCall {
  readonly id: symbol;
  readonly ranges: readonly Range[];
  readonly reply: readonly unknown[];
}

const ATTACHMENT = "attachment://";

/** Inspect stores each long text once, and refers to it. */
function resolveAttachments(value: unknown, attachments: Record<string, unknown>): unknown {
  if (typeof value === "string")
    return value.startsWith(ATTACHMENT) ? (attachments[value.slice(ATTACHMENT.length)] ?? value) : value;
  if (Array.isArray(value)) return value.map((own) => resolveAttachments(own, attachments));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, own]) => [key, resolveAttachments(own, attachments)]));
}

/** A scorer's calls are not the agent's. Older logs mark a scorer with steps, and newer ones with spans. */
function listAgentCalls(events: readonly unknown[]): Record<string, unknown>[] {
  const scorerSpans = new Set<unknown>();
  const calls: Record<string, unknown>[] = [];
  let isInScorerStep = false;
  for (const event of events.map(recordOf)) {
    const isScorer = /^scorers?$/.test(String(event.type));
    if (event.event === "span_begin" && (isScorer || scorerSpans.has(event.parent_id))) scorerSpans.add(event.id);
    if (event.event === "step" && isScorer) isInScorerStep = event.action === "begin";
    if (event.event === "model" && !isInScorerStep && !scorerSpans.has(event.span_id)) calls.push(event);
  }
  return calls;
}

/** The pool's messages in a call's ranges, less the first `skipped`. */
function listPooled(pool: readonly unknown[], ranges: readonly Range[], skipped: number): unknown[] {
  let left = skipped;
  return ranges.flatMap(([start, end]) => {
    const own = Math.min(left, end - start);
    left -= own;
    return pool.slice(start + own, end);
  });
}

/** True where the ranges go through all of the earlier ones, of which only the last may have grown. */
function extendsRanges(ranges: readonly Range[], earlier: readonly Range[]): boolean {
  return earlier.every(([start, end], at) => {
    const [ownStart, ownEnd = 0] = ranges[at] ?? [];
    return ownStart === start && (at === earlier.length - 1 ? ownEnd >= end : ownEnd === end);
  });
}

/** A range names a long history in a few bytes, so a call that continues the one before is given only what is new. */
function readPooledInput(
  pool: readonly unknown[],
  ranges: readonly Range[],
  earlier: PooledCall | undefined,
): Pick<Exchange, "messages" | "follows"> {
  if (earlier && extendsRanges(ranges, earlier.ranges)) {
    const [reply, ...messages] = listPooled(pool, ranges, sum(earlier.ranges.map(([start, end]) => end - start)));
    const isSameReply = isDeepStrictEqual(splitIntoPieces([reply]), splitIntoPieces(earlier.reply));
    if (isSameReply) return { messages, follows: earlier.id };
  }
  return { messages: listPooled(pool, ranges, 0) };
}

/** A run may be there as both `.eval` and `.json`. */
function toIdentify(uuid: unknown): Exchange["identify"] {
  return () => uuid;
}

function readSample(sample: Record<string, unknown>): Exchange[] {
  const resolve = (value: unknown): unknown => resolveAttachments(value, recordOf(sample.attachments));
  const calls = listAgentCalls(listOf(sample.events));
  if (calls.length === 0)
    return [{ form: "transcript", messages: listOf(resolve(sample.messages)), model: sample.model }];
  // Newer logs keep each message once, and a call has ranges of them.
  const pool = listOf(resolve(recordOf(sample.events_data).messages ?? sample.message_pool));
  const session = Symbol("sample");
  const exchanges: Exchange[] = [];
  let earlier: PooledCall | undefined;
  for (const call of calls) {
    const [id, ranges] = [Symbol("call"), listOf(call.input_refs) as Range[]];
    const input =
      ranges.length > 0 ? readPooledInput(pool, ranges, earlier) : { messages: listOf(resolve(call.input)) };
    const response = readResponse(resolve(call.output));
    const notRun = call.error ? "failed" : call.cache === "read" ? "cached" : undefined;
    const [tools, model] = [resolve(call.tools), call.model ?? response.model];
    const marks = { session, responseIds: [id], time: toTime(call.timestamp), identify: toIdentify(call.uuid) };
    exchanges.push({ ...response, ...input, ...marks, form: "call", tools, model, notRun });
    if (!notRun) earlier = ranges.length > 0 ? { id, ranges, reply: response.reply ?? [] } : undefined;
  }
  return exchanges;
}

/** A sample of an Inspect log. Its events hold each call's input, tools and usage. */
export const inspect: Dialect = {
  name: "Inspect",
  sharedKeys: ["messages", "input"],
  claims: (record) => "epoch" in record && "target" in record && [record.messages, record.events].every(Array.isArray),
  open: (add) => ({
    take(sample) {
      for (const exchange of readSample(sample)) add(exchange);
    },
  }),
};
