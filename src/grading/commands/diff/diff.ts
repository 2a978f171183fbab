import { InputError } from "../../../base/input-error.js";
import { option, say } from "../../../base/message.js";
import { omit, pick } from "../../../base/objects.js";
import { numeric, type OptionsOf } from "../../../base/option-specs.js";
import { requireKnownOptions } from "../../../base/options.js";
import { type InputInfo, type ResultOf, toResult } from "../../../base/result.js";
import { isPassFail, type Label, measureRange, readScale, type Scale } from "../../../base/scale.js";
import { byText, quote, sentences } from "../../../base/words.js";
import { nameRowsOf } from "../../../harnesses/text-ids.js";
import { sharingPipes } from "../../../io/files/pipes.js";
import type { Source } from "../../../io/records/records.js";
import { findSharedInstrument, measureChange, type RunChange } from "../../measure/change.js";
import type { ChangeOutcome, Decision } from "../../measure/change-decision.js";
import type { SliceChange } from "../../measure/change-sums.js";
import type { Scores } from "../../measure/scores.js";
import { splitAtLimit } from "../../pair/disagreements.js";
import { readRandomLabels } from "../../pair/label-draw.js";
import { PAIR_OPTIONS } from "../../pair/options.js";
import { listSideTables, rereadable } from "../../pair/pair-runs.js";
import { countLevels } from "../../pair/pairing-warnings.js";
import type { Cell } from "../../pair/tally.js";
import { checkTwoRuns, readSourcedRuns, type SourcedRun } from "../../proof/two-judges.js";
import { READ_OPTIONS } from "../../read/options.js";
import { planReading, type RunFile } from "../../read/plan.js";
import { type RowTexts, readTexts } from "../../read/row-texts.js";
import type { SettledRun } from "../../read/run.js";

export const DIFF_OPTIONS = {
  maxDrop: numeric("<size>", "fail where the score fell by more than this: 0.01 is one point of a pass rate"),
  ...omit(READ_OPTIONS, "labels"),
  ...pick(PAIR_OPTIONS, "questions", "randomLabels"),
  answers: { ...PAIR_OPTIONS.answers, help: "show the question and both answers, where a verdict changed" },
};

export type DiffOptions = OptionsOf<typeof DIFF_OPTIONS>;

const RECORDED = ["difference", "interval", "pValue", "gained", "lost"] as const;

/** The new run against the old, in all questions or one category. */
export interface DiffSlice extends Omit<SliceChange, "scores" | "gate">, Pick<Scores, (typeof RECORDED)[number]> {
  /** Those that both runs graded. The two scores, their difference and its test are as recorded on these. */
  readonly questions: number;
  readonly old: number;
  readonly new: number;
}

/** A question whose verdict is another in the new run. The texts are null unless answers were asked for. */
export interface ChangedQuestion
  extends Readonly<Record<"question" | "oldAnswer" | "newAnswer" | "explanation", string | null>> {
  readonly id: string;
  readonly category: string | null;
  readonly change: "gained" | "lost";
  readonly old: Label;
  readonly new: Label;
  /** Null where a run has no answers. */
  readonly isSameAnswer: boolean | null;
}

export interface DiffResult
  extends ResultOf<"diff", { readonly unlisted: readonly ChangedQuestion[] }>,
    Pick<RunChange, "funnel" | "answerChanged" | "flippedOnSameAnswer"> {
  readonly outcome: ChangeOutcome;
  readonly maxDrop: number | null;
  readonly gate: Decision["gate"];
  readonly instrument: string | null;
  readonly scale: Scale;
  /** True where a run shows a cheap judge's verdicts, and no check corrects them. */
  readonly isUnchecked: boolean;
  readonly overall: DiffSlice;
  readonly categories: readonly (DiffSlice & { readonly category: string; readonly pValueHolm: number })[];
  /** Lost first, up to a limit for each kind. */
  readonly changes: readonly ChangedQuestion[];
}

function toSlice({ scores, gate: _gate, ...change }: SliceChange): DiffSlice {
  const recorded = pick(scores, ...RECORDED);
  return { questions: scores.rows, old: scores.reference, new: scores.candidate, ...recorded, ...change };
}

function requireDrop(maxDrop: number, scale: Scale): void {
  const half = measureRange(scale) / 2;
  if (typeof maxDrop === "number" && maxDrop >= 0 && maxDrop < half) return;
  const remedy = isPassFail(scale)
    ? say` For one point, write ${option("maxDrop", 0.01)}.`
    : " It counts in the scale's own scores.";
  throw new InputError(say`${option("maxDrop")} is ${quote(maxDrop)}; expected 0 or more, and under ${half}.${remedy}`);
}

const ON_ONE_RUN = say`Give the old run and the new one or, if the file holds both, tell them apart with
  ${option("select", { "old.COLUMN": "VALUE", "new.COLUMN": "OTHER" })} or ${option("fields", { "old.verdict": "COLUMN", "new.verdict": "OTHER" })}.`;

/** Whether anything shows that a run's judge is not the last word. */
function hasCheapVerdicts(run: SettledRun): boolean {
  if (countLevels(run) > 1 || "truth" in run.input.fields) return true;
  return run.table.kinds.some(({ decidedBy }) => decidedBy === "first");
}

async function addTexts(changes: readonly ChangedQuestion[], files: readonly SourcedRun[]): Promise<ChangedQuestion[]> {
  const ids = new Set(changes.map(({ id }) => id));
  const [before, after] = await Promise.all(files.map((file) => readTexts(file.source, file, ids)));
  return changes.map((row) => {
    const [from, to] = [before?.get(row.id), after?.get(row.id)] as [RowTexts, RowTexts];
    const question = to.question ?? from.question;
    return { ...row, question, oldAnswer: from.answer, newAnswer: to.answer, explanation: to.explanation };
  });
}

async function measureDiff(sources: readonly [Source, Source], options: DiffOptions): Promise<DiffResult> {
  const { maxDrop, answers } = options;
  const files = sources.map((source, at): RunFile => ({ source, role: "candidate", side: at === 0 ? "old" : "new" }));
  const reading = planReading([...files, ...listSideTables(options.questions)], options);
  if (maxDrop !== undefined) requireDrop(maxDrop, readScale(options));
  const runs = await readSourcedRuns(reading);
  const [old, next, ...questions] = runs as [SourcedRun, SourcedRun, ...SettledRun[]];
  const onCopy = checkTwoRuns(old, next, ON_ONE_RUN);
  const { instrument, warnings } = findSharedInstrument([old, next]);

  const { scale } = next.table;
  const nameRow = nameRowsOf(answers ? [] : [old.input, next.input]);
  const changed: ChangedQuestion[] = [];
  function onChange(id: string, cell: Cell, isSameAnswer: boolean | null): void {
    const [from, to] = [cell.reference, cell.final] as [Label, Label];
    const change = scale.labels.indexOf(to) > scale.labels.indexOf(from) ? "gained" : "lost";
    const texts = { question: null, oldAnswer: null, newAnswer: null, explanation: null };
    changed.push({ id: nameRow(id), category: cell.category, change, old: from, new: to, isSameAnswer, ...texts });
  }
  const change = measureChange([old, next], { questions, randomLabels: readRandomLabels(options), maxDrop, onChange });
  if (!change.overall)
    throw new InputError(
      sentences(
        `No question has a verdict in both ${old.input.name} and ${next.input.name}.`,
        ...change.warnings,
        say`\`recut describe\` says why rows are ungraded.`,
      ),
    );
  const stepsOf = (row: ChangedQuestion): number =>
    Math.abs(scale.labels.indexOf(row.new) - scale.labels.indexOf(row.old));
  changed.sort((a, b) => byText(b.change, a.change) || stepsOf(b) - stepsOf(a) || byText(a.id, b.id));
  const rows = answers ? await addTexts(changed, [old, next]) : changed;
  const { listed, unlisted } = splitAtLimit(rows, (row) => row.change);
  const { overall, categories } = change;
  const found = {
    outcome: overall.outcome,
    maxDrop: maxDrop ?? null,
    gate: overall.gate,
    instrument,
    scale,
    isUnchecked: !overall.corrected && [old, next].some(hasCheapVerdicts),
    overall: toSlice(overall),
    categories: categories.map((own) => ({ category: own.category, ...toSlice(own), pValueHolm: own.pValueHolm })),
    ...pick(change, "funnel", "answerChanged", "flippedOnSameAnswer"),
    changes: listed,
    inputs: runs.map(({ input, plan }) => ({ ...input, role: plan.side as InputInfo["role"] })),
    warnings: [...onCopy, ...warnings, ...runs.flatMap((run) => run.warnings), ...change.warnings],
  };
  return toResult("diff", found, { unlisted });
}

/**
 * Whether the new run is better than the old, on the same questions and under one judge, corrected by that judge's checks.
 * @example
 * (await diff("data/audited-1.jsonl", "data/audited-4.jsonl")).outcome; // "unclear"
 */
export async function diff(old: Source, next: Source, options: DiffOptions = {}): Promise<DiffResult> {
  requireKnownOptions(options, DIFF_OPTIONS, "diff");
  const before = await rereadable(old, "old run");
  const after = old === next ? before : await rereadable(next, "new run");
  return sharingPipes(() => measureDiff([before, after], options));
}
