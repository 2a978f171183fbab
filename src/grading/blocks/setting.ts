import { getOrInsert } from "../../base/group-by.js";
import { type BySlice, entriesOf, REST } from "../../base/options.js";
import { list, present } from "../../base/words.js";
import { cutoffInProse, cutoffText } from "../../report/numbers.js";
import type { Comparison } from "../measure/comparison.js";
import { topSlices } from "../measure/top-slices.js";

/** The rarest cutoff comes first, so that a long list does not hide the exception. */
function groupByCutoff(entries: readonly (readonly [name: string, cutoff: string])[]): [string, string[]][] {
  const namesAt = new Map<string, string[]>();
  for (const [name, cutoff] of entries) getOrInsert(namesAt, cutoff, () => []).push(name);
  return [...namesAt].sort(([, a], [, b]) => a.length - b.length);
}

export function settingInWords(cutoffs: BySlice<number | string> | undefined, word = cutoffText): string {
  const entries = entriesOf(cutoffs).map(([name, cutoff]) => [name, word(cutoff)] as const);
  const named = groupByCutoff(entries.filter(([name]) => name !== REST));
  const parts = named.map(([cutoff, names]) => `${cutoff} for ${list(names, 3)}`);
  const [, rest] = entries.find(([name]) => name === REST) ?? [];
  return list(present([...parts, rest && (parts.length > 0 ? `${rest} for the rest` : rest)]), 5);
}

/** "0.90 for recall and 0.95 for non-recall". */
export function cutoffsInWords(comparison: Comparison, word = cutoffText): string {
  const { overall, categories } = comparison;
  if (overall.cutoff !== "mixed") return word(overall.cutoff);
  const top = topSlices(comparison);
  const slices = top.some(({ cutoff }) => cutoff === "mixed")
    ? categories.map((slice) => ({ ...slice, name: slice.category }))
    : top;
  const ordered = groupByCutoff(slices.map(({ name, cutoff }) => [name, word(cutoff)]));
  const rest = ordered.at(-1)?.[1];
  const describe = (names: string[]): string => (names === rest && names.length > 2 ? "the rest" : list(names, 3));
  return list(ordered, 5, ([cutoff, names]) => `${cutoff} for ${describe(names)}`);
}

export function nameSetting(comparison: Comparison): string {
  const { overall, live } = comparison;
  if (overall.cutoff === null) return live ? "as it ran" : "with no cutoff";
  if (overall.cutoff === "never") return "switched off";
  return `at ${overall.cutoff === "mixed" ? "cutoffs" : "a cutoff"} of ${cutoffsInWords(comparison, cutoffInProse)}`;
}
