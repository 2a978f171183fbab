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
  /** All the spellings that are looked for in a reply's text. */
  readonly spellings: ReadonlyMap<string, Label>;
  /** `pass` came alone, so that the labels which fail are not known. */
  readonly isOpen: boolean;
  /** What a yes and a no stand for, where the options leave no doubt. */
  readonly yesNo: YesNo | undefined;
  /** The verdict of a value that is known to be a label, such as a choice or a vote: the rule of a column. */
  meaningOf(value: unknown): Label | null;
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

function hasNumbers(named: Vocabulary["named"]): boolean {
  return [...named.keys()].some((spelling) => /^-?[\d.]+$/.test(spelling));
}

function buildForScale(scale: Scale, verdictKey: string | undefined): Vocabulary {
  const fold = buildFold(scale.labels.map((label) => [label]));
  const named = new Map(scale.labels.map((label) => [fold(label), label]));
  const meaningOf = (value: unknown): Label | null => named.get(fold(String(value ?? ""))) ?? null;
  const [yes, no] = [YES, NO].map((words) => scale.labels.find((label) => words.includes(foldLabel(label))));
  return {
    scale,
    passAt: undefined,
    verdictKey,
    names: buildNames(verdictKey, hasNumbers(named)),
    fold,
    named,
    spellings: named,
    isOpen: false,
    yesNo: yes === undefined || no === undefined ? undefined : { yes, no },
    meaningOf,
    judge: meaningOf,
  };
}

/** A yes passes, unless the user's labels say that the question asks for a fault. */
function chooseYesNo(pass: readonly string[], fail: readonly string[]): YesNo | undefined {
  const yesPasses = pass.some((label) => YES.includes(label)) || fail.some((label) => NO.includes(label));
  const yesFails = fail.some((label) => YES.includes(label)) || pass.some((label) => NO.includes(label));
  if (yesPasses && yesFails) return undefined;
  return yesFails ? { yes: "fail", no: "pass" } : { yes: "pass", no: "fail" };
}

function spellAs<Own extends Label>(spellings: readonly string[], verdict: Own): [string, Own][] {
  return spellings.map((spelling) => [spelling, verdict]);
}

/** The verdict of each label that the user gave. Rules that cannot hold are refused. */
export function nameLabels(pass: string[], fail: string[], passAt: number | undefined): Map<string, Verdict> {
  const both = pass.find((label) => fail.includes(label));
  if (both !== undefined)
    throw new InputError(say`The label ${quote(both)} is given to both ${option("pass")} and ${option("fail")}.`);
  if (passAt !== undefined && !Number.isFinite(passAt))
    throw new InputError(say`${option("passAt")} is ${quote(passAt)}; expected a number.`);
  return new Map<string, Verdict>([...spellAs(pass, "pass"), ...spellAs(fail, "fail")]);
}

export function buildVocabulary(options: VerdictOptions): Vocabulary {
  const scale = chooseScale(options);
  const { passAt, verdictKey } = options;
  if (!isPassFail(scale)) return buildForScale(scale, verdictKey);
  const listGiven = (given: VerdictOptions["pass"]): string[] => [given ?? []].flat().map(String);
  const fold = buildFold([options.pass, options.fail].map(listGiven));
  const [pass, fail] = [listGiven(options.pass).map(fold), listGiven(options.fail).map(fold)];
  const named = nameLabels(pass, fail, passAt);
  const yesNo = chooseYesNo(pass, fail);
  // To name one of true, false, yes and no settles them all, as it does for a yes-or-no answer.
  const synonyms =
    yesNo && [...named.keys()].some(isYesOrNo)
      ? [...spellAs([...YES, "t", "y"], yesNo.yes), ...spellAs([...NO, "f", "n"], yesNo.no)]
      : [];
  function meaningOf(value: unknown): Label | null {
    const spelling = fold(String(value ?? ""));
    const verdict = named.get(spelling) ?? judgeScore(spelling, passAt);
    if (verdict !== undefined || isMissing(value)) return verdict ?? null;
    if (pass.length === 0) return USUAL_LABELS.get(spelling) ?? null;
    return fail.length === 0 ? "fail" : null;
  }
  return {
    scale,
    passAt,
    verdictKey,
    names: buildNames(verdictKey, passAt !== undefined || hasNumbers(named)),
    fold,
    named,
    spellings: new Map([...(pass.length > 0 ? [] : USUAL_LABELS), ...synonyms, ...named]),
    isOpen: fail.length === 0 && !pass.every(isYesOrNo),
    yesNo,
    meaningOf,
    judge: meaningOf,
  };
}
