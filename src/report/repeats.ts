import { groupBy } from "../base/group-by.js";
import { asText, type Message, say } from "../base/message.js";
import { list, present } from "../base/words.js";

const MOST_NAMED = 5;

/** Warnings that differ only in one of `names`, such as a file's, become the first of them, which then names the rest. */
export function mergeRepeats(warnings: readonly Message[], names: readonly string[]): Message[] {
  // "2.csv" is a part of "12.csv".
  const longestFirst = names.toSorted((a, b) => b.length - a.length);
  const named = warnings.map((warning) => {
    const text = asText(warning);
    const name = longestFirst.find((own) => text.includes(own));
    return { warning, name, pattern: name ? text.replaceAll(name, "\0") : text };
  });
  return [...groupBy(named, ({ pattern }) => pattern).values()].flatMap(([first, ...repeats]) => {
    const others = [...new Set(present(repeats.map(({ name }) => name !== first?.name && name)))];
    return others.length > 0
      ? say`${first?.warning} The same goes for ${list(others, MOST_NAMED)}.`
      : (first?.warning ?? []);
  });
}
