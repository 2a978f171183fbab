import { listJsonValues, maskObjects } from "./json-values.js";
import { listBracketed, listEdgeLabels, listHeadings, listNamedValues } from "./line-values.js";
import { type FoundLabel, matchLabel, type Stated } from "./match-label.js";
import { REASONS, type Unread } from "./shape.js";
import type { Vocabulary } from "./vocabulary.js";

const REASONING_TAG = "(?:seed:)?(?:think|thinking|thought|thoughts|reasoning|scratchpad)";
const REASONING_OPENS = new RegExp(`^\\s*[<[◁]${REASONING_TAG}[>\\]▷]`, "i");
const CLOSING_TAG = `(?:[<[◁]/${REASONING_TAG}[>\\]▷]|<\\|end_(?:of_thought|thinking)\\|>|<\\|channel\\|>final<\\|message\\|>)`;
/** A tag between quotes is only spoken of. */
const REASONING_CLOSES = new RegExp(`(?<!["'\`])${CLOSING_TAG}|${CLOSING_TAG}(?!["'\`])`, "gi");

function isWholeJson(text: string): boolean {
  const json = text.trim().replace(/^```(json)?|```$/gi, "");
  return /^\s*\{/.test(json) && maskObjects(json).rest.trim() === "";
}

/** Blank lines keep each later word in its place, by which its token is found. */
function blankReasoning(text: string): string {
  const tag = [...text.matchAll(REASONING_CLOSES)].at(-1);
  const end = tag && !isWholeJson(text) ? tag.index + tag[0].length : 0;
  return "\n".repeat(end) + text.slice(end);
}

/** A limit of one token is usual for a grader, so a cut reply can be a label: unless it may have been going on to another. */
function mayBeUnfinished({ spelling, verdict }: FoundLabel, { spellings, named, passAt }: Vocabulary): boolean {
  const isPronoun = spelling === "i" && !named.has(spelling);
  // Under a pass mark, "0" may begin 0.9, and "1" may begin 10.
  const mayBeginPass = passAt !== undefined && verdict === "fail" && (spelling === "0" ? passAt < 1 : spelling === "1");
  const beginsOther = [...spellings].some(([other, label]) => label !== verdict && other.startsWith(spelling));
  return isPronoun || mayBeginPass || beginsOther;
}

/** One verdict or none. Undefined where nothing was stated. */
function settle(values: readonly Stated[]): FoundLabel | Unread | undefined {
  if (values.includes(null)) return { reason: REASONS.otherLabel };
  // The judge decides where it first says so: a repeat is all but certain, whatever its doubt.
  const [first, ...others] = (values as FoundLabel[]).toSorted((a, b) => a.start - b.start);
  return others.some(({ verdict }) => verdict !== first?.verdict) ? { reason: REASONS.severalLabels } : first;
}

/** For the arguments of tool calls, as JSON. */
export function findLabelInCalls(json: string, vocabulary: Vocabulary): FoundLabel | Unread {
  const { named, otherKeys } = listJsonValues(json, vocabulary);
  return settle(named) ?? { reason: REASONS.noLabel, keys: otherKeys };
}

/** The verdict that a reply names; else its `[[label]]`; else a first or last line that is only a label. */
export function findLabel(reply: string, isCutOff: boolean, vocabulary: Vocabulary): FoundLabel | Unread {
  const text = blankReasoning(reply);
  const whole = matchLabel(text, 0, text.length, vocabulary);
  if (whole) return isCutOff && mayBeUnfinished(whole, vocabulary) ? { reason: REASONS.cutOff } : whole;
  if (REASONING_OPENS.test(text) || (isCutOff && !isWholeJson(text))) return { reason: REASONS.cutOff };
  const { named, otherKeys, prose } = listJsonValues(text, vocabulary);
  return (
    // JSON beside prose may be a quotation of the answer, so it does not outrank a line.
    settle([...named, ...listNamedValues(prose, vocabulary)]) ??
    settle(listBracketed(prose, 0, prose.length, vocabulary)) ??
    settle(vocabulary.verdictKey === undefined ? listEdgeLabels(prose, vocabulary) : []) ?? {
      reason: REASONS.noLabel,
      keys: [...otherKeys, ...listHeadings(prose, vocabulary)],
    }
  );
}
