import { type FoundLabel, LONGEST_LABEL, matchLabel, type Stated } from "./match-label.js";
import type { Vocabulary } from "./vocabulary.js";

/**
 * Where a label may end: at punctuation, a reason, or the top of its scale. Before any other word it is only the start
 * of a phrase, as in "No errors", "A good answer" or "pass or fail".
 */
const LABEL_ENDS =
  /$|[.,;:!](?!\d)|[。，；(<—✅❌]| [-–|] (?!\d)|(?<=\*|\]) (?![/|]|or )| (?:because|since|as|due to)\b|(?<=\d[*\]]{0,2}) ?(?:\/|out of) ?(\d+)/gi;

/** A label may hold some punctuation of its own. */
const MOST_ENDS = 8;

/** "4/10" is no 4 on a scale up to 5, and "1/3" is no pass. */
function isTopScore(top: string, { scale, passAt }: Vocabulary): boolean {
  return passAt === undefined ? scale.labels.at(-1) === top : passAt > 1 && passAt <= Number(top);
}

export function listBracketed(text: string, from: number, to: number, vocabulary: Vocabulary): Stated[] {
  return [...text.slice(from, to).matchAll(/\[\[[^[\]\n]+\]\]/g)].map(({ 0: whole, index }) =>
    matchLabel(text, from + index, from + index + whole.length, vocabulary),
  );
}

/** The longest label that the rest of the line starts with, or else that line's `[[label]]`. */
function readValue(text: string, from: number, vocabulary: Vocabulary): Stated[] {
  const [line = ""] = text.slice(from, from + LONGEST_LABEL).split("\n", 1);
  for (const { 1: top, index } of [...line.matchAll(LABEL_ENDS)].slice(0, MOST_ENDS).reverse()) {
    const found = matchLabel(text, from, from + index, vocabulary);
    if (found) return [top === undefined || isTopScore(top, vocabulary) ? found : null];
  }
  return listBracketed(text, from, from + line.length, vocabulary);
}

/** "Correct: C" names the right option, and a "1." under a heading starts a list. */
function isLookalike(name: string, { spelling, end }: FoundLabel, text: string, { named }: Vocabulary): boolean {
  if (/correct/i.test(name) && /^[a-z]$/.test(spelling) && !named.has(spelling)) return true;
  return name.includes("\n") && /^(\d+|.)$/.test(spelling) && /^[.:)*]+ +\S/.test(text.slice(end, end + 8));
}

/** A heading, or a name before a block of code, states nothing unless a label follows. */
export function listNamedValues(text: string, vocabulary: Vocabulary): Stated[] {
  return [...text.matchAll(vocabulary.names.inProse)].flatMap(({ 0: name, index, groups }) => {
    const from = index + name.length;
    const values = readValue(text, from, vocabulary).filter(
      (found) => !found || !isLookalike(name, found, text, vocabulary),
    );
    const isTitle = groups?.heading !== undefined || from === text.length || text.startsWith("```json", from);
    return values.length > 0 || isTitle ? values : [null];
  });
}

/** A last line after a colon or a question answers that, as in "Needs review?" and then "Yes". */
export function listEdgeLabels(text: string, vocabulary: Vocabulary): Stated[] {
  const lines = [...text.matchAll(/\S[^\n]*/g)];
  const isAnswer = /[:：?？][\s*_]*$/.test(lines.at(-2)?.[0] ?? "");
  return [lines[0], isAnswer ? undefined : lines.at(-1)].flatMap(
    (line) => (line && matchLabel(text, line.index, line.index + line[0].length, vocabulary)) ?? [],
  );
}

/** The short headings that a label follows, any of which the user may mean as the verdict's name. */
export function listHeadings(text: string, vocabulary: Vocabulary): string[] {
  return [...text.matchAll(/^[ *_#-]*(\p{L}[\p{L}_?]{0,20}(?: [\p{L}?]{1,20}){0,2})\*{0,2}[:：][\s*]*/gmu)].flatMap(
    ({ 0: whole, 1: heading = "", index }) => (readValue(text, index + whole.length, vocabulary)[0] ? heading : []),
  );
}
