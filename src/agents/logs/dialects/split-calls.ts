import { readLangChainBilling } from "../messages/langchain-messages.js";
import { findReplies } from "../messages/message.js";
import type { Exchange } from "./dialect.js";

/** The record's usage is that of the last call alone. */
function splitAutomaticCalls(last: Exchange, automaticCalls: number): Exchange[] {
  const { form, instructions, messages, tools, model, provider, session, time, responseIds } = last;
  const shared = { form, instructions, tools, model, provider, session, time, responseIds };
  const places = findReplies(messages).slice(-automaticCalls);
  return [...places.map((at) => ({ ...shared, messages: messages.slice(0, at), reply: [messages[at]] })), last];
}

/** Each call holds only what is new, so that a long conversation is read once. */
function splitAtReplies(transcript: Exchange): Exchange[] {
  const { instructions, messages, tools } = transcript;
  const conversation = Symbol("conversation");
  const places = findReplies(messages);
  return places.map((at, turn) => {
    const { usage, model = transcript.model, provider } = readLangChainBilling(messages[at]);
    const added = messages.slice((places[turn - 1] ?? -1) + 1, at);
    const reply = [messages[at]];
    return { form: "call", instructions, messages: added, tools, reply, usage, model, provider, conversation };
  });
}

/** The calls in a record that holds several: an SDK's own loop, or a conversation whose replies each have a usage. */
export function splitIntoCalls(exchange: Exchange): Exchange[] {
  if (exchange.automaticCalls) return splitAutomaticCalls(exchange, exchange.automaticCalls);
  const isBilledByReply =
    exchange.form === "transcript" && exchange.messages.some((message) => readLangChainBilling(message).usage);
  return isBilledByReply ? splitAtReplies(exchange) : [exchange];
}
