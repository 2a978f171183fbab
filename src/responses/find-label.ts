import { listJsonValues, maskObjects } from "./json-values.js";
import { isStray, listBracketed, listEdgeLabels, listNamedValues, listSetOff } from "./line-values.js";
import { type FoundLabel, matchLabel, type Statement } from "./match-label.js";
import { REASONS, type Unread } from "./shape.js";
import type { Vocabulary } from "./vocabulary.js";

const REASONING_TAG = "(?:seed:)?(?:think|thinking|thought|thoughts|reasoning|scratchpad)";
const OPENING_TAG = `[<[◁]${REASONING_TAG}[>\\]▷]`;
const CLOSING_TAG = `[<[◁]/${REASONING_TAG}[>\\]▷]|<\\|end_(?:of_thought|thinking)\\|>|<\\|channel\\|>final<\\|message\\|>`;
const TAGS = new RegExp(`(${OPENING_TAG})|${CLOSING_TAG}`, "gi");

function isWholeJson(text: string): boolean {
  const json = text.trim().replace(/^```(json)?|```$/gi, "");
  return /^\s*\{/.test(json) && maskObjects(json).rest.trim() === "";
}

/**
 * Blanks each block of reasoning, so that every other word keeps its place, by which its token is found. A block with
 * no opening tag began with the reply. Undefined where one never closes.
 */
function blankReasoning(text: string): string | undefined {
  if (text.search(TAGS) < 0) return text;
  let [kept, blankTo] = ["", 0];
  let opening: number | undefined;
  for (const { 0: tag, 1: opens, index } of maskObjects(text).rest.matchAll(TAGS)) {
    const end = index + tag.length;
    const around = `${text.slice(Math.max(0, index - 2), index)}\0${text.slice(end, end + 2)}`;
    const isSpokenOf = /(["'`]|\w )\0(["'`.,]| [a-z])/.test(around);
    if (isSpokenOf && opening === undefined) continue;
    if (opens) opening ??= index;
    else if (opening === undefined) blankTo = end;
    else [kept, opening] = [kept + text.slice(kept.length, opening) + "\n".repeat(end - opening), undefined];
  }
  return opening === undefined ? "\n".repeat(blankTo) + (kept + text.slice(kept.length)).slice(blankTo) : undefined;
}

/** A limit of one token is usual for a grader, so a cut reply can be a label: unless it may have been going on to another. */
function mayBeUnfinished({ spelling, verdict }: FoundLabel, { spellings, named, passAt }: Vocabulary): boolean {
  const isPronoun = spelling === "i" && !named.has(spelling);
  // Under a pass mark, "0" may begin 0.9, and "1" may begin 10.
  const mayBeginPass = passAt !== undefined && verdict === "fail" && (spelling === "0" ? passAt < 1 : spelling === "1");
  const beginsOther = [...spellings].some(([other, label]) => label !== verdict && other.startsWith(spelling));
  return isPronoun || mayBeginPass || beginsOther;
}

/** All statements must agree. Without a firm one, so must the `doubts`, and no rival may be a mere phrase. */
function settle(statements: readonly Statement[], doubts: readonly FoundLabel[], keys: string[]): FoundLabel | Unread {
  const isFirm = statements.some(({ force }) => force === "firm");
  if (statements.some(({ force, value }) => !value && (force !== "rival" || !isFirm)))
    return { reason: REASONS.otherLabel };
  const stated = statements.flatMap(({ force, value }) => (force !== "rival" && value) || []);
  // The judge decides where it first says so: a repeat is all but certain, whatever its doubt.
  const [first] = stated.toSorted((a, b) => a.start - b.start);
  if (!first) return { reason: REASONS.noLabel, keys };
  const all = [...statements.flatMap(({ value }) => value ?? []), ...(isFirm ? [] : doubts)];
  if (all.some(({ verdict }) => verdict !== first.verdict)) return { reason: REASONS.severalLabels };
  return { ...first, outOf: stated.findLast(({ outOf }) => outOf)?.outOf };
}

/** For the arguments of tool calls, as JSON. */
export function findLabelInCalls(json: string, vocabulary: Vocabulary): FoundLabel | Unread {
  const { named, otherKeys, isBroken } = listJsonValues(json, vocabulary);
  return isBroken ? { reason: REASONS.brokenJson } : settle(named, [], otherKeys);
}

/** The one verdict that a reply gives, by name, as `[[label]]`, or on its first or last line. */
export function findLabel(reply: string, isCutOff: boolean, vocabulary: Vocabulary): FoundLabel | Unread {
  const text = blankReasoning(reply);
  if (text === undefined) return { reason: REASONS.cutOff };
  const whole = matchLabel(text, 0, text.length, vocabulary);
  if (whole) return isCutOff && mayBeUnfinished(whole, vocabulary) ? { reason: REASONS.cutOff } : whole;
  if (isCutOff && !isWholeJson(text)) return { reason: REASONS.cutOff };
  const { named, otherKeys, prose, isBroken } = listJsonValues(text, vocabulary);
  if (isBroken) return { reason: REASONS.brokenJson };
  const byName = [...named, ...listNamedValues(prose, vocabulary)];
  const bracketed = listBracketed(prose, vocabulary);
  const statements =
    vocabulary.verdictKey === undefined
      ? [...byName, ...bracketed, ...listEdgeLabels(prose, vocabulary)]
      : byName.length > 0
        ? byName
        : bracketed;
  const setOff = statements.some(({ force }) => force === "firm") ? [] : listSetOff(prose, vocabulary);
  const doubts = setOff.map(({ value }) => value).filter((value) => !isStray(value, vocabulary));
  return settle(statements, doubts, [...otherKeys, ...setOff.flatMap(({ key }) => key ?? [])]);
}
