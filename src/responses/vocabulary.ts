import { reachesMark } from "../base/cutoff.js";
import { InputError } from "../base/input-error.js";
import { option, say } from "../base/message.js";
import { isMissing } from "../base/missing.js";
import {
  buildFold,
  foldLabel,
  isPassFail,
  type Label,
  readScale,
  type Scale,
  type ScaleOptions,
} from "../base/scale.js";
import { toNumber } from "../base/to-number.js";
import { USUAL_LABELS, type Verdict } from "../base/verdict.js";
import { quote } from "../base/words.js";
import { buildNames, type VerdictNames } from "./verdict-names.js";

export interface VerdictOptions extends ScaleOptions {
  /** Labels that pass. Alone, they make every other label fail; with `fail`, the rest is ungraded. */
  readonly pass?: readonly (string | number | boolean)[] | undefined;
  readonly fail?: readonly (string | number | boolean)[] | undefined;
  /** Turns a numeric score into a verdict: this or more passes. */
  readonly passAt?: number | undefined;
  /** The key or heading under which a reply gives its verdict, in place of the usual names. */
  readonly verdictKey?: string | undefined;
}

/** The words in which a grader gives its verdicts. All spellings are folded. */
export interface Vocabulary {
  readonly scale: Scale;
  readonly passAt: number | undefined;
  readonly verdictKey: string | undefined;
  readonly names: VerdictNames;
  fold(text: string): string;
  /** The spellings that the user gave. */
  readonly named: ReadonlyMap<string, Label>;
  /** `fold` for a value of a column, where a number has more spellings than in prose, such as "4,0" and "80%". */
  spell(value: unknown): string;
  /** `named`, as `spell` spells them. */
  readonly namedInColumns: ReadonlyMap<string, Label>;
  /** All the spellings that are looked for in a reply's text. */
  readonly spellings: ReadonlyMap<string, Label>;
  /** `pass` came alone, so that the labels which fail are not known. */
  readonly isOpen: boolean;
  /** What a yes and a no stand for, where the options leave no doubt. */
  readonly yesNo: YesNo | undefined;
  /** The verdict of a value that is known to be a label: a cell, a choice or a vote. `spelling` spares spelling it again. */
  meaningOf(value: unknown, spelling?: string): Label | null;
  /** The same for a label that the grader gave, which a file's reader also takes note of. */
  judge(value: unknown): Label | null;
}

export interface YesNo {
  readonly yes: Label;
  readonly no: Label;
}

const YES = ["true", "yes"];
const NO = ["false", "no"];

export function isYesOrNo(spelling: string): boolean {
  return YES.includes(spelling) || NO.includes(spelling);
}

/** The scale that these options give. Rules that make a pass or a fail have no place on another. */
export function chooseScale(options: ScaleOptions & Partial<Record<"pass" | "fail" | "passAt", unknown>>): Scale {
  const scale = readScale(options);
  const rule = (["pass", "fail", "passAt"] as const).find((name) => options[name] !== undefined);
  if (rule === undefined || isPassFail(scale)) return scale;
  throw new InputError(
    say`${option(rule)} makes each verdict a pass or a fail, and ${option(scale.ordered ? "scale" : "labels")} keeps it as it is. Give one or the other.`,
  );
}

/** The verdict of a numeric score under a pass mark; undefined without either. */
export function judgeScore(spelling: string, passAt: number | undefined): Verdict | undefined {
  if (passAt === undefined || !/^-?\d+(\.\d+)?$/.test(spelling)) return undefined;
  return reachesMark(Number(spelling), passAt) ? "pass" : "fail";
}

/** The verdict that a word of a reply spells, if any. */
export function lookUp(spelling: string, { named, passAt, spellings }: Vocabulary): Label | undefined {
  return named.get(spelling) ?? judgeScore(spelling, passAt) ?? spellings.get(spelling);
}

function findYesNo({ labels }: Scale): YesNo | undefined {
  const [yes, no] = [YES, NO].map((words) => labels.find((label) => words.includes(foldLabel(label))));
  return yes === undefined || no === undefined ? undefined : { yes, no };
}

/** A yes passes, unless the user's labels say that the question asks for a fault. */
function chooseYesNo(pass: readonly string[], fail: readonly string[]): YesNo | undefined {
  const yesPasses = pass.some((label) => YES.includes(label)) || fail.some((label) => NO.includes(label));
  const yesFails = fail.some((label) => YES.includes(label)) || pass.some((label) => NO.includes(label));
  if (yesPasses && yesFails) return undefined;
  return yesFails ? { yes: "fail", no: "pass" } : { yes: "pass", no: "fail" };
}

function spellAs(spellings: readonly string[], verdict: Label): [string, Label][] {
  return spellings.map((spelling) => [spelling, verdict]);
}

function requireSoundRules(pass: readonly string[], fail: readonly string[], passAt: number | undefined): void {
  const both = pass.find((label) => fail.includes(label));
  if (both !== undefined)
    throw new InputError(say`The label ${quote(both)} is given to both ${option("pass")} and ${option("fail")}.`);
  if (passAt !== undefined && !Number.isFinite(passAt))
    throw new InputError(say`${option("passAt")} is ${quote(passAt)}; expected a number.`);
}

/** A caller that has read its `scale` already gives no rule that makes a pass or a fail. */
export function buildVocabulary(options: VerdictOptions, scale: Scale = chooseScale(options)): Vocabulary {
  const { passAt, verdictKey } = options;
  const hasOwnLabels = !isPassFail(scale);
  const [pass = [], fail = []] = [options.pass, options.fail].map((labels) => [labels ?? []].flat().map(String));
  const fold = buildFold(hasOwnLabels ? scale.labels.map((label) => [label]) : [pass, fail]);
  const given = hasOwnLabels
    ? scale.labels.flatMap((label) => spellAs([label], label))
    : [...spellAs(pass, "pass"), ...spellAs(fail, "fail")];
  const named = new Map(given.map(([label, verdict]) => [fold(label), verdict]));
  const namedInColumns = new Map(given.map(([label, verdict]) => [spell(label), verdict]));
  requireSoundRules(pass.map(spell), fail.map(spell), passAt);
  const usual: Vocabulary["named"] = hasOwnLabels || pass.length > 0 ? new Map() : USUAL_LABELS;
  const yesNo = hasOwnLabels ? findYesNo(scale) : chooseYesNo(pass.map(fold), fail.map(fold));
  // To name one of true, false, yes and no settles them all, as it does for a yes-or-no answer.
  const synonyms =
    yesNo && !hasOwnLabels && [...named.keys()].some(isYesOrNo)
      ? [...spellAs([...YES, "t", "y"], yesNo.yes), ...spellAs([...NO, "f", "n"], yesNo.no)]
      : [];
  const takesScores = passAt !== undefined || [...named.keys()].some((spelling) => /^-?[\d.]+$/.test(spelling));

  function spell(value: unknown): string {
    const number = toNumber(value);
    return Number.isNaN(number) ? fold(String(value ?? "")) : String(number);
  }

  function meaningOf(value: unknown, spelling: string = spell(value)): Label | null {
    // A scale's own spelling comes first, since "1" and "1,000" may both be on it.
    const verdict = (hasOwnLabels && named.get(fold(String(value ?? "")))) || namedInColumns.get(spelling);
    // A label such as "none" would otherwise stand for a missing value.
    if (verdict !== undefined || isMissing(value)) return verdict ?? null;
    const score = toNumber(value);
    if (passAt !== undefined && !Number.isNaN(score)) return reachesMark(score, passAt) ? "pass" : "fail";
    return pass.length > 0 && fail.length === 0 ? "fail" : (usual.get(spelling) ?? null);
  }

  /** "80%" is 0.8, and so under a mark of 70. A file's reader refuses such a column, which one reply cannot show. */
  function judge(value: unknown): Label | null {
    const isOffScale = passAt !== undefined && passAt > 1 && typeof value === "string" && /\d\s*%\s*$/.test(value);
    return isOffScale ? (namedInColumns.get(spell(value)) ?? null) : meaningOf(value);
  }

  return {
    scale,
    passAt,
    verdictKey,
    names: buildNames(verdictKey, takesScores),
    fold,
    named,
    spell,
    namedInColumns,
    spellings: new Map([...usual, ...synonyms, ...named]),
    isOpen: fail.length === 0 && !pass.map(fold).every(isYesOrNo),
    yesNo,
    meaningOf,
    judge,
  };
}
