import { asText, type Message, say } from "../base/message.js";
import { list } from "../base/words.js";

const MOST_NAMED = 5;

/** Warnings that differ only in one of `names`, such as a file's, become the first of them, which then names the rest. */
export function mergeRepeats(warnings: readonly Message[], names: readonly string[]): Message[] {
  const merged: { warning: Message; others: string[] }[] = [];
  const byPattern = new Map<string, (typeof merged)[number]>();
  for (const warning of warnings) {
    const text = asText(warning);
    const patterns = names.flatMap((name) =>
      text.includes(name) ? { name, pattern: text.replaceAll(name, "\0") } : [],
    );
    const repeat = patterns.find(({ pattern }) => byPattern.has(pattern));
    if (repeat) {
      byPattern.get(repeat.pattern)?.others.push(repeat.name);
      continue;
    }
    const first = { warning, others: [] };
    merged.push(first);
    for (const { pattern } of patterns) byPattern.set(pattern, first);
  }
  return merged.map(({ warning, others }) =>
    others.length > 0 ? say`${warning} The same goes for ${list(others, MOST_NAMED)}.` : warning,
  );
}
