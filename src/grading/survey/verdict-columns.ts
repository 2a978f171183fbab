import { InputError } from "../../base/input-error.js";
import { omit } from "../../base/objects.js";
import { isMissing, toNumber } from "../../io/records/values.js";
import type { Role } from "../read/options.js";
import { planReading, type ReadingPlan } from "../read/plan.js";
import { readRun } from "../read/read-run.js";
import { listKinds } from "../read/row-table.js";
import { type Column, countsRows } from "./columns.js";
import { NAMES_A_QUESTION, NAMES_AN_ID } from "./id-columns.js";

/** A column that could hold a judge's grades. */
export interface VerdictColumn extends Column {
  /** Verdicts are what the reader takes as they are, under the user's own rule. */
  readonly holds: "verdicts" | "numbers from 0 to 1" | "scores" | "labels";
  readonly distinct: readonly unknown[];
}

const GOOD = "pass|passed|success|correct|correctness|ok|yes|resolved";
const GRADE = "verdict|judge|judgement|judgment|grader?|grades|decision|results?|scores?|rating";
const PROBABILITY = "p|prob|probability|confidence";
const hasWord = (words: string): RegExp => new RegExp(`\\b(${words})\\b`);
const NAMES_THE_GOOD = hasWord(GOOD);
const NAMES_A_GRADE = hasWord(`${GOOD}|${GRADE}|winner`);
const NAMES_A_PROBABILITY = hasWord(PROBABILITY);
const NAMES_THE_TRUTH = hasWord("gold|truth|gt|target|expected|human|label|key");
const NAMES_A_MEASURE = hasWord("index|epoch|attempt|seed|errors?|cached|cost|latency|seconds|ms|tokens|temperature");
/** Any other word may turn the meaning over, as in "toxicity score" or "not ok". */
const PLAIN_WORD = new RegExp(`^(${GOOD}|${GRADE}|${PROBABILITY}|is|of|final|llm|eval|reply|\\d+)$`);
const MOST_TRIED = 20;
const MOST_LABELS = 6;
const HIGHEST_STEP = 10;

async function areVerdicts(values: readonly unknown[], { role, rules }: ReadingPlan): Promise<boolean> {
  const rows = values.slice(0, MOST_TRIED).map((verdict, id) => ({ id, verdict }));
  try {
    const { table } = await readRun(
      planReading([{ source: rows, role }], omit(rules, "verdictKey", "tolerance")).files[0],
    );
    const verdicts = listKinds(table)
      .map(({ verdict }) => verdict)
      .filter((verdict) => verdict !== null);
    // Under `pass` alone, any text at all reads as a fail.
    return verdicts.length >= rows.length / 2 && (!rules.pass?.length || verdicts.includes("pass"));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function nameOtherValues(distinct: readonly unknown[]): VerdictColumn["holds"] | undefined {
  const numbers = distinct.map(toNumber);
  if (numbers.every((number) => number >= 0 && number <= 1)) return "numbers from 0 to 1";
  if (numbers.every(Number.isFinite)) return "scores";
  const areFew = distinct.length > 1 && distinct.length <= MOST_LABELS;
  return areFew && distinct.every((value) => typeof value === "string" && value.length <= 30) ? "labels" : undefined;
}

/** Those that are named for a grade come first, and other labels last. */
export async function listVerdictColumns(columns: readonly Column[], plan: ReadingPlan): Promise<VerdictColumn[]> {
  const found: VerdictColumn[] = [];
  for (const column of columns) {
    const { path, words, values } = column;
    const isOther = NAMES_A_MEASURE.test(words) || NAMES_A_QUESTION.test(words) || countsRows(column);
    if (NAMES_AN_ID.test(words) || (isOther && !NAMES_A_GRADE.test(words))) continue;
    const distinct = [...new Set(values)].filter((value) => !isMissing(value));
    if (distinct.length === 0 || found.some((outer) => path.startsWith(`${outer.path}.`))) continue;
    const holds = (await areVerdicts(distinct, plan)) ? "verdicts" : nameOtherValues(distinct);
    if (holds) found.push({ ...column, holds, distinct });
  }
  const rank = ({ words, holds }: VerdictColumn): number =>
    NAMES_A_GRADE.test(words) ? 0 : holds === "labels" ? 2 : 1;
  return found.sort((a, b) => rank(a) - rank(b));
}

/** The fields that a file's grades go to, and the steps of whole scores. */
export interface Grades {
  readonly verdict?: string | undefined;
  readonly pass_probability?: string | undefined;
  readonly steps?: readonly number[];
}

/** Only where one column can be the judge's, and its name or its values say which way it points. */
export function settleGrades(columns: readonly VerdictColumn[], role: Role): Grades | undefined {
  const isPlain = ({ words }: Column): boolean => words.split(" ").every((word) => PLAIN_WORD.test(word));
  const isProbability = ({ words, holds }: VerdictColumn): boolean =>
    holds === "numbers from 0 to 1" && NAMES_A_PROBABILITY.test(words);
  const rivals = columns.filter(
    ({ words, holds }) => !NAMES_THE_TRUTH.test(words) && (holds !== "labels" || NAMES_A_GRADE.test(words)),
  );
  const [probability, ...otherProbabilities] = rivals.filter(isProbability);
  const [column, ...others] = rivals.filter((rival) => !isProbability(rival));
  if (others.length > 0) return undefined;
  const isOfPass = probability && isPlain(probability) && NAMES_THE_GOOD.test(probability.words);
  const pass_probability = isOfPass && otherProbabilities.length === 0 ? probability.path : undefined;
  if (!column) return pass_probability ? { pass_probability } : undefined;

  const { path, holds, distinct } = column;
  const spellsVerdicts = distinct.every((value) => /^(pass|fail)(ed)?$/i.test(String(value)));
  if (!isPlain(column) && !spellsVerdicts) return undefined;
  if (holds === "verdicts") return role === "candidate" ? { verdict: path, pass_probability } : { verdict: path };
  const steps = distinct.map(toNumber);
  const areSteps = steps.every((step) => Number.isInteger(step) && step >= 0 && step <= HIGHEST_STEP);
  return areSteps ? { verdict: path, steps } : undefined;
}
