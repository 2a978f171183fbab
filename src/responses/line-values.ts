import { type FoundLabel, LONGEST_LABEL, matchLabel, PHRASE, type Stated, type Statement } from "./match-label.js";
import { isYesOrNo, type Vocabulary } from "./vocabulary.js";

/**
 * Where a label may end: at punctuation, a reason, or the top of its scale. Before any other word it is only the start
 * of a phrase, as in "No errors", "A good answer" or "pass or fail".
 */
const LABEL_ENDS =
  /(?<=\d[*\]]{0,2}) ?\(?(?:\/|(?:stars )?out of) ?(\d+)|$|[.,;:!](?!\d)|[。，；(<—✅❌]| [-–|](?= \D|\s*$)|(?<=\*|\]) (?![/|(]|or |out )| (?:because|since|as|due to|stars?(?! out))\b/gi;
/** A label may hold some punctuation of its own. */
const MOST_ENDS = 8;
/** A word that ends a clause, as a second verdict would. One after "not" or "expected:" is no verdict. */
const CLAUSE_END = /(?<![\p{L}']|not |n't |expected:? )\p{L}{2,}(?=[*\]]*\s*(?:[.,;!(|]|$))/giu;
const REASON_FOLLOWS = /^[*_\]]*(?: [-–] | ?— ?|[.!][*_]* | because |:[*_]* (?=\S+ \S))\D/;

function lineAt(text: string, from: number): string {
  return text.slice(from, from + LONGEST_LABEL).split("\n", 1)[0] as string;
}

/** Prose is full of "1" and "I". */
export function isStray({ spelling }: FoundLabel, { named, passAt }: Vocabulary): boolean {
  return spelling.length === 1 && !named.has(spelling) && passAt === undefined;
}

/** "4/10" is no 4 on a scale up to 5, and "1/3" is no pass. */
function withTop(found: Stated, outOf: string | undefined, { scale, passAt }: Vocabulary): Stated {
  if (!found || outOf === undefined) return found;
  const fits = passAt === undefined ? scale.labels.at(-1) === outOf : passAt > 1 && passAt <= Number(outOf);
  return fits ? { ...found, outOf } : null;
}

/** The longest label that the rest of the line starts with. Undefined where it starts with none. */
function readValue(text: string, from: number, vocabulary: Vocabulary): Stated | undefined {
  for (const { 1: top, index } of [...lineAt(text, from).matchAll(LABEL_ENDS)].slice(0, MOST_ENDS).reverse()) {
    const found = matchLabel(text, from, from + index, vocabulary);
    if (found) return withTop(found, top, vocabulary);
  }
  return undefined;
}

/** The other labels in the rest of a line, as in "Pass (format), Fail (accuracy)" and "so it fails". */
function listRivals(text: string, from: number, vocabulary: Vocabulary): Statement[] {
  return [...lineAt(text, from).matchAll(CLAUSE_END)].flatMap(({ 0: word, index }) => {
    const match = (length: number): Stated => matchLabel(text, from + index, from + index + length, vocabulary);
    const value = match(word.length) ?? match(word.replace(/(?<=ss)es$|s$/i, "").length);
    // Later in a reason, a yes or a no is the graded answer's.
    return value && (index <= 3 || !isYesOrNo(value.spelling)) ? { force: "rival", value } : [];
  });
}

/** "Correct: C" names the right option, "Passed: 1" counts, "1." starts a list, and "No, it is fine" a sentence. */
function isLookalike(name: string, found: FoundLabel, text: string, vocabulary: Vocabulary): boolean {
  const [{ spelling, end }, { named, verdictKey }] = [found, vocabulary];
  if (isStray(found, vocabulary) && (/\d/.test(spelling) ? /passed/i : /correct/i).test(name)) return true;
  const isAsked = verdictKey !== undefined || named.has(spelling) || /correct|pass/i.test(name);
  if (!isAsked && /^(yes|no)$/.test(spelling) && text[end] === ",") return true;
  return name.includes("\n") && /^(\d+|.)$/.test(spelling) && /^[.:)*]+ +\S/.test(text.slice(end, end + 8));
}

/** A heading, or a name before a block of code, states nothing unless a label follows. */
export function listNamedValues(text: string, vocabulary: Vocabulary): Statement[] {
  return [...text.matchAll(vocabulary.names.inProse)].flatMap(({ 0: name, index, groups = {} }): Statement[] => {
    const from = index + name.length;
    const [found, line] = [readValue(text, from, vocabulary), lineAt(text, from)];
    const force = groups.aside ? "rival" : vocabulary.names.weak.test(name) ? "weak" : "firm";
    if (found !== undefined && !(found && isLookalike(name, found, text, vocabulary))) {
      const value = withTop(found, groups.top, vocabulary);
      return [{ force, value }, ...(found ? listRivals(text, found.end, vocabulary) : [])];
    }
    const bracketed = /\b(not|never) /i.test(line.split("[[", 1)[0] as string)
      ? []
      : listBracketed(line, vocabulary, from);
    if (groups.aside || bracketed.length > 0) return bracketed.map(({ value }) => ({ force, value }));
    if (groups.heading || from === text.length || line.startsWith("```json")) return [];
    const isRemark = (force === "weak" || /overall\W*$/i.test(name)) && PHRASE.test(line) && !/\d|\[\[/.test(line);
    return isRemark
      ? [{ force: "rival", value: null }, ...listRivals(text, from, vocabulary)]
      : [{ force, value: null }];
  });
}

/** Brackets around anything but a label may be code, and a box often holds the graded answer. */
export function listBracketed(text: string, vocabulary: Vocabulary, offset: number = 0): Statement[] {
  return [...text.matchAll(/\[\[[^[\]\n]+\]\]|(?<=\\boxed\{)\p{L}{2,}(?=\})/gu)].map(({ 0: whole, index }) => {
    const found = matchLabel(text, index, index + whole.length, vocabulary);
    const value = found && { ...found, start: offset + found.start, end: offset + found.end };
    return { force: !value ? "rival" : whole.startsWith("[") ? "firm" : "weak", value };
  });
}

/** A first or last line that is a label, alone or before its reason. A last line after a colon or a question answers that. */
export function listEdgeLabels(text: string, vocabulary: Vocabulary): Statement[] {
  const lines = [...text.matchAll(/\S[^\n]*/g)];
  const isAnswer = /(?<!my (?:evaluation|assessment))[:：?？][\s*_]{0,9}$/i.test(lines.at(-2)?.[0] ?? "");
  return lines.flatMap(({ 0: line, index }, at): Statement[] => {
    const isEdge = at === 0 || (at === lines.length - 1 && !isAnswer);
    const alone = isEdge && matchLabel(text, index, index + line.length, vocabulary);
    if (alone) return [{ force: at > 0 && /^["“]/.test(line) ? "rival" : "firm", value: alone }];
    const value = readValue(text, index, vocabulary);
    if (!value || /^(.|[\d.-]+)$/.test(value.spelling) || /^\W*correct\W*:/i.test(line)) return [];
    if (!REASON_FOLLOWS.test(lineAt(text, value.end))) return [];
    // Several such lines are a list of criteria, so one in the middle can contradict.
    return [{ force: isEdge ? "firm" : "rival", value }, ...listRivals(text, value.end, vocabulary)];
  });
}

/** Every label that is set off by a heading, a tag, emphasis or a line of its own. The user may mean its `key` as the name. */
export function listSetOff(text: string, vocabulary: Vocabulary): { key: string | undefined; value: FoundLabel }[] {
  const marks =
    /^[ *_#-]{0,12}(\p{L}[\p{L}_?]{0,20}(?: [\p{L}?]{1,20}){0,2})\*{0,2}[:：][\s*]*|<\w+>\s*|\*\*(?=[\p{L}\d])|\n(?=\p{L}+\.?$)/gmu;
  return [...text.matchAll(marks)].flatMap(({ 0: whole, 1: key, index }) => {
    const value = readValue(text, index + whole.length, vocabulary);
    return value ? { key, value } : [];
  });
}
