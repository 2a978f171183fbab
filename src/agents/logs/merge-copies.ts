import { allTokensOf } from "../pricing/usage.js";
import type { Call } from "./link-calls.js";

/** A copy may be cut short, have its usage set to zero, lack the lines before it, or bear the time of the copying. */
const FULLNESS: readonly ((call: Call) => number)[] = [
  ({ turn: { usage } }) => (usage ? allTokensOf(usage) : 0),
  ({ output }) => output.length,
  ({ sent }) => sent.length,
  ({ follows }) => (follows ? 1 : 0),
  ({ time }) => -Number(time),
];

/** The fuller copy, which goes by the ids of both. */
function mergeTwo(copy: Call, kept: Call): Call {
  const firstDifference = FULLNESS.map((measure) => measure(copy) - measure(kept)).find(Boolean) ?? 0;
  const fuller = firstDifference > 0 ? copy : kept;
  fuller.turn.families = [...new Set([...kept.turn.families, ...copy.turn.families])];
  return { ...fuller, responseIds: [...new Set([...kept.responseIds, ...copy.responseIds])] };
}

/** Some relays give every response one id, so the id makes a copy only where all else agrees too. */
function nameByResponse({ responseIds: [id], session, time, sent, output, turn }: Call): string | undefined {
  if (typeof id !== "string" || id === "" || typeof session === "symbol") return undefined;
  const sizes = [sent, output].map((parts) => parts.reduce((hash, { tokens }) => (31 * hash + tokens + 1) | 0, 0));
  return `${id} ${session} ${time} ${sizes} ${turn.billedAs.model} ${turn.usage?.output}`;
}

/** Each call once, however many files or lines hold it. */
export function mergeCopies(logged: readonly Call[]): Call[] {
  const calls = new Map<unknown, Call>();
  for (const call of logged) {
    const name = call.identify?.() ?? nameByResponse(call) ?? call;
    const kept = calls.get(name);
    calls.set(name, kept ? mergeTwo(call, kept) : call);
  }
  return [...calls.values()];
}
