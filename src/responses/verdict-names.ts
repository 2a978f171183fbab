import { InputError } from "../base/input-error.js";
import { option, say } from "../base/message.js";
import { quote } from "../base/words.js";

/** Where a reply names its verdict. */
export interface VerdictNames {
  /** Matches a whole key of JSON. */
  readonly key: RegExp;
  /** Matches a name that a criterion or the graded answer may well use too. */
  readonly weak: RegExp;
  /** Finds such a key in JSON that does not parse. */
  readonly quotedKey: RegExp;
  /** Finds the name in prose, and ends where its value starts. A `heading` has no colon, and an `aside` is inside a sentence. */
  readonly inProse: RegExp;
}

const NAMES = "verdict|judge?ment|decision|grade|result|label|pass(?:ed)?|correct|overall";
const GAP = "[ _-]?";
/** Emphasis, and the marks of a heading or a list. A quote's marks are not among them. */
const MARKS = "[ \\t*_`#•-]{0,12}";
const WEAK = /^(?!.*(?:final|overall)).*(?:result|label|pass|correct)/i;
const RANGE = "(?: \\(\\d+ ?[-–] ?(?<top>\\d+)\\))?";

function spellKey(verdictKey: unknown): string {
  const words = typeof verdictKey === "string" ? verdictKey.match(/\p{Lu}?[^\p{Lu}\s_:-]+|\p{Lu}/gu) : null;
  if (!words) throw new InputError(say`${option("verdictKey")} is ${quote(verdictKey)}; expected a name.`);
  return words.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join(GAP);
}

/** The user's key replaces the usual names. Case, spaces, `_` and `-` do not matter. */
export function buildNames(verdictKey: string | undefined, takesScores: boolean): VerdictNames {
  const word = verdictKey === undefined ? `${NAMES}${takesScores ? "|score|rating" : ""}` : spellKey(verdictKey);
  const name = `(?:(?:final|overall|total|is)${GAP}){0,2}(?:${word})`;
  const subject = `${MARKS}(?:(?:the|my) )?${name}`;
  const forms = [
    `(?:^|[.!?][*_]{0,2} |。|,(?= my ))${subject}${RANGE}(?:[*_\`]{0,3}(?: is)? ?[:：]|(?<=verdict) (?:is|[-–—]) )`,
    `<${name}>`,
    `^\\|${subject}[*_ ]*\\|(?=[^|\\n]*\\|\\s*$)(?<=verdict[*_ ]*\\|)`,
    // Alone, "Pass" and "[correct]" are labels.
    `(?<heading>(?:^${subject}(?=[*_ \\r]*$)|\\[${name}\\])(?<!(?:pass|passed|correct)\\]?))`,
    `(?<aside>\\b(?<!^> )${verdictKey === undefined ? "verdict" : name}(?:[*_]{0,3} ?[:=—–]| is:? | (?:should|would) be ))`,
  ];
  return {
    weak: verdictKey === undefined ? WEAK : /(?!)/,
    key: new RegExp(`^${name}:?$`, "i"),
    quotedKey: new RegExp(`["']${name}["']\\s*:`, "i"),
    inProse: new RegExp(`(?:${forms.join("|")})[\\s*_✅❌]*`, "gim"),
  };
}
