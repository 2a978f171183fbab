import { shortenApart } from "../base/words.js";
import { measureColumns } from "./text-width.js";

// Widths here are in columns of text, as a terminal counts them.

const WIDEST_BESIDE = 20;
const WIDEST_LINE = 50;

/** Users' names, each on one line and about `columns` wide at most. Those that would read the same get their number. */
export function toChartLabels(names: readonly string[], columns: number): string[] {
  const lines = names.map((name) => name.replace(/\p{Cc}|[\u2028\u2029]/gu, " "));
  const [narrow, wide] = [shortenApart(lines, columns), shortenApart(lines, Math.floor(columns / 2))];
  const labels = narrow.map((label, index) => (measureColumns(label) <= columns ? label : (wide[index] as string)));
  const isShared = (label: string, index: number): boolean =>
    labels.some((other, at) => other === label && lines[at] !== lines[index]);
  return labels.map((label, index) => (isShared(label, index) ? `${label} #${index + 1}` : label));
}

/** Breaks after a space, slash or hyphen where the rest then fits the second line. */
function breakInTwo(label: string): string[] {
  if (measureColumns(label) <= WIDEST_LINE) return [label];
  const characters = [...label];
  const splits = characters
    .map((_character, at) => [characters.slice(0, at).join(""), characters.slice(at).join("")] as const)
    .filter((lines) => lines.every((line) => measureColumns(line) <= WIDEST_LINE));
  return [...(splits.findLast(([first]) => /[ /_・-]$/.test(first)) ?? splits.at(-1) ?? [label])];
}

/** Each label's lines, and whether they leave a phone's chart too little room to stand beside it. */
export function breakLabels(names: readonly string[]): { labels: string[][]; areLong: boolean } {
  const whole = toChartLabels(names, 2 * WIDEST_LINE - 5);
  return { labels: whole.map(breakInTwo), areLong: whole.some((label) => measureColumns(label) > WIDEST_BESIDE) };
}
