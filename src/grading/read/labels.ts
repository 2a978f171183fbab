import { reachesMark } from "../../base/cutoff.js";
import { fieldOption, type Message, option, say } from "../../base/message.js";
import { buildFold, type Label } from "../../base/scale.js";
import { USUAL_LABELS, type Verdict } from "../../base/verdict.js";
import { list, quote } from "../../base/words.js";
import { spellLabel } from "../../io/records/usual-labels.js";
import { exactText, isMissing, toNumber, unwrapped } from "../../io/records/values.js";
import { nameLabels, type VerdictOptions } from "../../responses/vocabulary.js";

/** `spellLabel`, but for the case that tells these verdicts apart. */
export function buildSpeller(verdicts: readonly (readonly unknown[])[]): (value: unknown) => string {
  const fold = buildFold(verdicts.map((spellings) => spellings.map(exactText)));
  return (value) => (Number.isNaN(toNumber(value)) ? fold(exactText(value)) : spellLabel(value));
}

const MOST_REMEMBERED = 1000;

/** Longer text may be a reply or an answer, which no warning holds. */
const quoteLabel = (label = ""): string =>
  label.length <= 30 && label.split(/\s/).length <= 3 ? quote(label) : "a longer text";

export interface Fault {
  readonly place: number;
  readonly message: Message;
}

/** Reads one column of verdicts. What is wrong with it is asked once the whole column has been seen. */
export interface VerdictReader {
  read(value: unknown, place: number): Label | null;
  /** A trusted 1 or 0 is read as a pass or a fail. This is its verdict if the column turns out to hold scores. */
  readAsScore?(value: unknown): Label | undefined;
  /** Whether any value was a label that `pass` and `fail` could govern, and whether `passAt` decided any. */
  readonly hasLabels: boolean;
  readonly hasScores: boolean;
  readonly fault: Fault | undefined;
  readonly mismatch: Message | undefined;
  readonly cautions: readonly Message[];
  /** The labels that fail only because `pass` came alone. */
  readonly failedByDefault?: ReadonlySet<string>;
}

/** Turns one column's labels into a pass or a fail, and remembers those that no rule named. */
export class LabelReader implements VerdictReader {
  /** Each with the first place where it stood. */
  readonly unknown = new Map<string, number>();
  readonly failedByDefault = new Set<string>();
  hasLabels = false;
  hasScores = false;
  private readonly namesMet = new Set<string>();
  private leftUngraded: string | undefined;
  private readonly named: ReadonlyMap<string, Verdict>;
  private readonly remembered = new Map<unknown, Verdict | null>();
  private readonly hasPass: boolean;
  private hasPassed = false;
  private highestScore = Number.NEGATIVE_INFINITY;
  private readonly hasFail: boolean;
  private readonly spell: (value: unknown) => string;

  /** Trusted labels come from another hand than the grader's, so for `truth` the usual spellings hold under any rule. */
  constructor(
    readonly field: string,
    private readonly options: VerdictOptions,
  ) {
    const [passing, failing] = [[options.pass ?? []].flat(), [options.fail ?? []].flat()];
    this.spell = buildSpeller([passing, failing]);
    const [pass, fail] = [passing.map(this.spell), failing.map(this.spell)];
    this.named = nameLabels(pass, fail, options.passAt);
    this.hasPass = pass.length > 0;
    this.hasFail = fail.length > 0;
  }

  read(value: unknown, place: number): Verdict | null {
    if (value === undefined) return null;
    let verdict = this.remembered.get(value);
    if (verdict === undefined) {
      verdict = this.decide(value, place);
      this.hasPassed ||= verdict === "pass";
      if (this.remembered.size < MOST_REMEMBERED && typeof value !== "object") this.remembered.set(value, verdict);
    }
    return verdict;
  }

  readAsScore(value: unknown): Verdict | undefined {
    const [{ passAt }, score] = [this.options, toNumber(value)];
    if (passAt === undefined || (score !== 0 && score !== 1) || this.named.has(spellLabel(value))) return undefined;
    return reachesMark(score, passAt) ? "pass" : "fail";
  }

  private decide(value: unknown, place: number): Verdict | null {
    const label = this.spell(value);
    const named = this.named.get(label);
    if (!named && isMissing(value)) return null;
    this.hasLabels = true;
    if (named) {
      this.namesMet.add(label);
      return named;
    }
    const usual = USUAL_LABELS.get(label);
    if (usual && this.field === "truth") return usual;
    const score = toNumber(value);
    if (this.options.passAt !== undefined && !Number.isNaN(score)) {
      this.highestScore = Math.max(this.highestScore, score);
      this.hasScores = true;
      return reachesMark(score, this.options.passAt) ? "pass" : "fail";
    }
    if (this.hasPass && this.hasFail) {
      this.leftUngraded ??= label;
      return null;
    }
    if (this.hasPass && typeof unwrapped(value) !== "object") {
      if (this.failedByDefault.size < MOST_REMEMBERED) this.failedByDefault.add(label);
      return "fail";
    }
    if (!usual && !this.unknown.has(label) && this.unknown.size < MOST_REMEMBERED) this.unknown.set(label, place);
    return usual ?? null;
  }

  /** The fault and its place, once the whole column has been seen and every label can be listed. */
  get fault(): Fault | undefined {
    const [first] = this.unknown;
    if (!first) return undefined;
    const labels = [...this.unknown.keys()];
    const known = [...this.remembered].filter(([, verdict]) => verdict !== null).map(([value]) => spellLabel(value));
    const blank = this.field === "truth" ? "Where there is no trusted label, leave the cell empty. " : "";
    const all = [...new Set([...labels, ...known])];
    const areNumbers = labels.every((label) => !Number.isNaN(Number(label)));
    const areSteps = areNumbers && all.length <= 11 && all.every((label) => Number.isInteger(Number(label)));
    const onSteps = say`To compare the scores themselves, add ${option(
      "scale",
      all.map(Number).sort((a, b) => a - b),
    )}, with every step. `;
    const remedy = areNumbers
      ? say`${areSteps ? onSteps : ""}To make a score a pass or a fail, give the lowest that passes with ${option("passAt")}; for the probability of a pass, use ${fieldOption("pass_probability")}.`
      : say`If that is a slip, mend the row. Otherwise name all the verdicts with ${option("scale")} (worst first) or ${option("labels")} (no order);
        or say which pass with ${option("pass", ["LABEL"])} (all others then fail), and add ${option("fail", ["LABEL"])} to leave the rest ungraded.`;
    return {
      place: first[1],
      message: say`${this.field} is ${quote(first[0])}, which is not a known label. The labels are ${list(all, 12, quote)}. ${blank}${remedy}`,
    };
  }

  /** A rule under which nothing passes, in a column that plainly has passes, was meant for another column. */
  get mismatch(): Message | undefined {
    const { passAt } = this.options;
    if (this.hasPassed) return undefined;
    if (passAt !== undefined && passAt > 1 && Math.abs(this.highestScore) <= 1) {
      return say`no ${this.field} reaches the ${option("passAt")} of ${passAt}: the highest is ${this.highestScore}. A percentage reads as a share, so 70% is ${option("passAt", 0.7)}. For scores on two scales, give each side its own, such as ${option("passAt", { reference: passAt })}.`;
    }
    const labels = [...this.failedByDefault];
    if (!labels.some((label) => USUAL_LABELS.get(label) === "pass")) return undefined;
    return say`${option("pass")} names none of the labels of ${this.field}, which are ${list(labels.map(quoteLabel), 12)}, so every row would fail. Add ${option("pass")} for each label that passes.`;
  }

  get cautions(): string[] {
    const unmet = [...this.named.keys()].filter((label) => !this.namesMet.has(label));
    const onUnmet = `the label ${quoteLabel(this.leftUngraded)} is left ungraded, while no ${this.field} is ${list(unmet.map(quote), 4)}. Is one misspelt?`;
    const cautions = [this.onFailedByDefault, this.leftUngraded && unmet.length > 0 && onUnmet];
    return cautions.filter((text): text is string => Boolean(text));
  }

  /** `pass` alone fails all else, which is rarely meant for a second label, or for one that usually passes. */
  private get onFailedByDefault(): Message | undefined {
    const labels = [...this.failedByDefault];
    if (labels.length < 2 && !labels.some((label) => USUAL_LABELS.get(label) === "pass")) return undefined;
    return say`${list(labels.map(quoteLabel), 8)} count as fail, since ${option("pass")} does not name them. With ${option("fail", ["LABEL"])}, labels that neither names are ungraded.`;
  }
}
