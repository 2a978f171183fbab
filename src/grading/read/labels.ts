import { fieldOption, type Message, option, say } from "../../base/message.js";
import type { Scale } from "../../base/scale.js";
import { isPassFail, type Label, MOST_LABELS } from "../../base/scale.js";
import { USUAL_LABELS } from "../../base/verdict.js";
import { list, present, quote } from "../../base/words.js";
import { exactText, isMissing, toNumber, unwrapped } from "../../io/records/values.js";
import type { Vocabulary } from "../../responses/vocabulary.js";

const MOST_REMEMBERED = 1000;

/** Longer text may be a reply or an answer, which no warning holds. */
const quoteLabel = (label = ""): string =>
  label.length <= 30 && label.split(/\s/).length <= 3 ? quote(label) : "a longer text";

const usuallyPasses = (label: string): boolean => USUAL_LABELS.get(label) === "pass";

export interface Fault {
  readonly place: number;
  readonly message: Message;
}

/** Reads one column of verdicts, and remembers which rules it met. What is wrong is asked once the whole column has been seen. */
export class VerdictReader {
  /** Whether any value was a label that `pass` and `fail` could govern, and whether `passAt` decided any. */
  hasLabels = false;
  hasScores = false;
  /** The labels that fail only because `pass` came alone. */
  readonly failedByDefault = new Set<string>();
  /** The labels that no rule knows, each with the first place where it stood. */
  private readonly unknown = new Map<string, number>();
  private readonly namesMet = new Set<string>();
  private leftUngraded: string | undefined;
  private readonly remembered = new Map<unknown, Label | null>();
  private readonly hasPass: boolean;
  private hasPassed = false;
  private highestScore = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly field: string,
    private readonly vocabulary: Vocabulary,
  ) {
    this.hasPass = [...vocabulary.named.values()].includes("pass");
  }

  read(value: unknown, place: number): Label | null {
    if (value === undefined) return null;
    let verdict = this.remembered.get(value);
    if (verdict === undefined) {
      verdict = this.decide(value, place);
      this.hasPassed ||= verdict === "pass";
      const mayRecur = value === null || typeof value !== "object";
      if (mayRecur && this.remembered.size < MOST_REMEMBERED) this.remembered.set(value, verdict);
    }
    return verdict;
  }

  /** A trusted 1 or 0 is read as a pass or a fail. This is its verdict if the column turns out to hold scores. */
  readAsScore(value: unknown): Label | null {
    const { passAt, namedInColumns, spell, meaningOf } = this.vocabulary;
    const score = toNumber(value);
    if (passAt === undefined || (score !== 0 && score !== 1) || namedInColumns.has(spell(value))) return null;
    return meaningOf(value);
  }

  private decide(value: unknown, place: number): Label | null {
    const { scale, passAt, spell, namedInColumns, meaningOf } = this.vocabulary;
    const cell = typeof value === "object" ? exactText(value) : value;
    const label = spell(cell);
    const verdict = meaningOf(cell, label);
    if (verdict === null && isMissing(value)) return null;
    if (!isPassFail(scale)) return verdict ?? this.noteUnknown(label, place, MOST_LABELS);
    this.hasLabels = true;
    if (namedInColumns.has(label)) {
      this.namesMet.add(label);
      return verdict;
    }
    // Trusted labels come from another hand than the grader's, so the usual spellings hold under any rule.
    const usual = this.field === "truth" && USUAL_LABELS.get(label);
    if (usual) return usual;
    const score = toNumber(value);
    if (passAt !== undefined && !Number.isNaN(score)) {
      this.highestScore = Math.max(this.highestScore, score);
      this.hasScores = true;
      return verdict;
    }
    if (!this.hasPass) return verdict ?? this.noteUnknown(label, place, MOST_REMEMBERED);
    if (verdict === null) this.leftUngraded ??= label;
    else if (typeof unwrapped(value) === "object") return this.noteUnknown(label, place, MOST_REMEMBERED);
    else if (this.failedByDefault.size < MOST_REMEMBERED) this.failedByDefault.add(label);
    return verdict;
  }

  private noteUnknown(label: string, place: number, most: number): null {
    if (!this.unknown.has(label) && this.unknown.size < most) this.unknown.set(label, place);
    return null;
  }

  /** The fault and its place, once the whole column has been seen and every label can be listed. */
  get fault(): Fault | undefined {
    const [first] = this.unknown;
    if (!first) return undefined;
    const strays = [...this.unknown.keys()];
    const { scale, spell } = this.vocabulary;
    const known = [...this.remembered].filter(([, verdict]) => verdict !== null).map(([value]) => spell(value));
    const why = isPassFail(scale) ? explainUnknown(this.field, strays, known) : explainOffScale(strays, scale);
    return { place: first[1], message: say`${this.field} is ${quote(first[0])}, which is ${why}` };
  }

  /** A rule under which nothing passes, in a column that plainly has passes, was meant for another column. */
  get mismatch(): Message | undefined {
    const { passAt } = this.vocabulary;
    if (this.hasPassed) return undefined;
    if (passAt !== undefined && passAt > 1 && Math.abs(this.highestScore) <= 1) {
      return say`no ${this.field} reaches the ${option("passAt")} of ${passAt}: the highest is ${this.highestScore}. A percentage reads as a share, so 70% is ${option("passAt", 0.7)}. For scores on two scales, give each side its own, such as ${option("passAt", { reference: passAt })}.`;
    }
    const labels = [...this.failedByDefault];
    if (!labels.some(usuallyPasses)) return undefined;
    return say`${option("pass")} names none of the labels of ${this.field}, which are ${list(labels.map(quoteLabel), 12)}, so every row would fail. Add ${option("pass")} for each label that passes.`;
  }

  get cautions(): Message[] {
    const labels = [...this.failedByDefault];
    const unmet = [...this.vocabulary.namedInColumns.keys()].filter((label) => !this.namesMet.has(label));
    return present([
      // `pass` alone fails all else, which is rarely meant for a second label, or for one that usually passes.
      (labels.length > 1 || labels.some(usuallyPasses)) &&
        say`${list(labels.map(quoteLabel), 8)} count as fail, since ${option("pass")} does not name them. With ${option("fail", ["LABEL"])}, labels that neither names are ungraded.`,
      this.leftUngraded &&
        unmet.length > 0 &&
        `the label ${quoteLabel(this.leftUngraded)} is left ungraded, while no ${this.field} is ${list(unmet.map(quote), 4)}. Is one misspelt?`,
    ]);
  }
}

function explainUnknown(field: string, strays: readonly string[], known: readonly string[]): Message {
  const blank = field === "truth" ? "Where there is no trusted label, leave the cell empty. " : "";
  const all = [...new Set([...strays, ...known])];
  const steps = all.map(Number).sort((a, b) => a - b);
  const areSteps = steps.length <= 11 && steps.every(Number.isInteger);
  const onSteps = areSteps
    ? say`To compare the scores themselves, add ${option("scale", steps)}, with every step. `
    : "";
  const remedy = strays.every((label) => !Number.isNaN(Number(label)))
    ? say`${onSteps}To make a score a pass or a fail, give the lowest that passes with ${option("passAt")}; for the probability of a pass, use ${fieldOption("pass_probability")}.`
    : say`If that is a slip, mend the row. Otherwise name all the verdicts with ${option("scale")} (worst first) or ${option("labels")} (no order);
      or say which pass with ${option("pass", ["LABEL"])} (all others then fail), and add ${option("fail", ["LABEL"])} to leave the rest ungraded.`;
  return say`not a known label. The labels are ${list(all, 12, quote)}. ${blank}${remedy}`;
}

function explainOffScale(strays: readonly string[], { labels, ordered }: Scale): Message {
  const name = ordered ? "scale" : "labels";
  const isContinuous = strays.length === MOST_LABELS || strays.filter((label) => /^-?\d*\.\d+$/.test(label)).length > 1;
  const remedy = isContinuous
    ? say`For a continuous score, give the lowest that passes with ${option("passAt")}, in place of ${option(name)}.`
    : say`Add it to ${option(name)} if it is a verdict, or else mend the row.`;
  const others = strays.length > 1 ? ` Nor is ${list(strays.slice(1), 6, quote)}.` : "";
  return say`not among ${list(labels, 12, quote)}.${others} ${remedy}`;
}
