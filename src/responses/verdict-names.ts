import { InputError } from "../base/input-error.js";
import { option } from "../base/remedy.js";
import { quote } from "../base/words.js";

/** Where a reply names its verdict. */
export interface VerdictNames {
  /** Matches a whole key of JSON. */
  readonly key: RegExp;
  /** Finds such a key in JSON that does not parse. */
  readonly quotedKey: RegExp;
  /** Finds the name in prose, and ends where its value starts. The group `heading` is set where it has no colon. */
  readonly inProse: RegExp;
}

const NAMES = "verdict|judge?ment|decision|grade|result|label|pass(?:ed)?|correct|overall";
const GAP = "[ _-]?";
/** Emphasis, and the marks of a heading or a list. A quote's marks are not among them. */
const MARKS = "[ \\t*_`#•-]{0,12}";

function spellKey(verdictKey: unknown): string {
  const words = typeof verdictKey === "string" ? verdictKey.match(/\p{Lu}?[^\p{Lu}\s_:-]+|\p{Lu}/gu) : null;
  if (!words) throw new InputError(`${option("verdictKey")} is ${quote(verdictKey)}; expected a name.`);
  return words.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join(GAP);
}

/** The user's key replaces the usual names. Case, spaces, `_` and `-` do not matter. */
export function buildNames(verdictKey: string | undefined, takesScores: boolean): VerdictNames {
  const word = verdictKey === undefined ? `${NAMES}${takesScores ? "|score|rating" : ""}` : spellKey(verdictKey);
  const name = `(?:(?:final|overall|total|is)${GAP}){0,2}(?:${word})`;
  const subject = `${MARKS}(?:(?:the|my) )?${name}`;
  const forms = [
    `(?:^|[.!?][*_]{0,2} |。|,(?= my ))${subject}(?:[*_\`]{0,3}(?: is)? ?[:：]|(?<=verdict) (?:is|[-–—]) )`,
    `<${name}>`,
    // Alone, "Pass" and "[correct]" are labels.
    `(?<heading>(?:^${subject}(?=[*_ \\r]*$)|\\[${name}\\])(?<!(?:pass|passed|correct)\\]?))`,
  ];
  return {
    key: new RegExp(`^${name}:?$`, "i"),
    quotedKey: new RegExp(`["']${name}["']\\s*:`, "i"),
    inProse: new RegExp(`(?:${forms.join("|")})[\\s*_✅❌]*`, "gim"),
  };
}
