import { list, type Maybe } from "../../base/words.js";
import { type Block, note, shownOf, type TableCell, type Tone, table } from "../../report/blocks.js";
import type { Check } from "../bar/criteria.js";
import type { Judgement } from "../bar/judgement.js";
import { type CheckLine, checkLines } from "./checks.js";

export const TONE_OF: Readonly<Record<Check["outcome"], Tone>> = {
  pass: "good",
  fail: "bad",
  inconclusive: "unsure",
  skipped: "muted",
};

const MOST_LINES = 60;
const WORST_FIRST: readonly Check["outcome"][] = ["fail", "inconclusive", "pass", "skipped"];

export function criteriaBlocks(judgement: Omit<Judgement, "outcome">): Maybe<Block>[] {
  const all = checkLines(judgement);
  const judged = all.filter(({ number, outcome }) => number !== null || outcome !== "pass");
  const worstFirst = WORST_FIRST.flatMap((wanted) => judged.filter(({ outcome }) => outcome === wanted));
  const shown = worstFirst.filter(({ outcome }, index) => index < MOST_LINES || !["pass", "skipped"].includes(outcome));
  const outcomeOf = ({ outcome }: CheckLine): TableCell => ({ text: outcome, tone: TONE_OF[outcome] });
  const safe = all.filter((line) => !judged.includes(line));
  return [
    table("Criteria", shown, [
      ["Outcome", outcomeOf],
      ["Slice", ({ number, slice }) => (number === null ? slice : `${number}. ${slice}`), "name"],
      ["Value", ({ value }) => value],
      ["The bar asks", ({ asks }) => asks, "name"],
      ["Counts", ({ counts }) => counts, "name"],
      ["What the evidence shows", ({ evidence }) => evidence, "prose"],
    ]),
    note(
      safe.length > 0 &&
        `Lost rows are within the limits: ${list(safe.map(({ asks, value }) => `${value} ${asks.replace(/ ≤ (.*)/, " (at most $1)")}`))}.`,
      shownOf(judged.length, shown.length, "the worst"),
    ),
  ];
}
