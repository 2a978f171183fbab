import { getOrInsert } from "../../base/group-by.js";
import { InputError } from "../../base/input-error.js";
import { fieldOption, type Message, say } from "../../base/message.js";
import { onNearSpellings } from "../../base/near-spellings.js";
import { buildScorer, findDirection, findScoreRange, type Label } from "../../base/scale.js";
import { byText, list, plural, present, quote } from "../../base/words.js";
import { nameRowsOf } from "../../harnesses/text-ids.js";
import type { Interval } from "../../stats/counts.js";
import { holm } from "../../stats/holm.js";
import { idOf, joinRuns, pairKindAt } from "../pair/join.js";
import { requireLabels } from "../pair/label-draw.js";
import { requireCommonIds } from "../pair/pairing.js";
import { numberClusters } from "../pair/question-clusters.js";
import type { Cell } from "../pair/tally.js";
import { categoryOf, type RowKind } from "../read/row.js";
import type { SettledRun } from "../read/run.js";
import { warnOfOtherScorers } from "../read/run-checks.js";
import { type Adjustment, adjustByAudits, adjustByLabels, isSheetOf } from "./adjusted-scores.js";
import { ChangeSums, type Correction, type SliceChange } from "./change-sums.js";
import type { Scores } from "./scores.js";

// The one measure of a change between two runs of one judge, for `diff` and `stability` alike.

export interface CategoryChange extends SliceChange {
  readonly category: string;
  /** Of the recorded change, adjusted for all categories. */
  readonly pValueHolm: number;
}

export interface RunChange {
  /** Where each question went. `paired` are those that both runs graded. */
  readonly funnel: Record<"paired" | "onlyOld" | "onlyNew" | "ungraded", number>;
  readonly overall: SliceChange | null;
  /** A category's outcome allows for testing them all. */
  readonly categories: readonly CategoryChange[];
  /** Of the paired questions: those whose verdict changed by more than the tolerance, and those with another answer. */
  readonly changed: number;
  readonly answerChanged: number;
  /** Verdicts that changed on an identical answer: the judge's own noise. Null where no answers were read. */
  readonly flippedOnSameAnswer: number | null;
  readonly warnings: readonly Message[];
}

export interface ChangeContext {
  readonly questions: readonly SettledRun[];
  readonly randomLabels: boolean;
  readonly maxDrop?: number | undefined;
  /** Sees each question whose verdict is another in the new run. */
  readonly onChange?: (id: string, cell: Cell, isSameAnswer: boolean | null) => void;
}

/** The one judge behind every run. Null where the runs do not record it. */
export function findSharedInstrument(runs: readonly SettledRun[]): { instrument: string | null; warnings: Message[] } {
  const [instrument = null, ...others] = new Set(runs.map(({ input }) => input.instruments[0] ?? null));
  const describe = ({ input }: SettledRun): string =>
    `${input.name} has ${input.instruments[0] ? quote(input.instruments[0]) : "no identity"}`;
  if (others.length > 0)
    throw new InputError(
      say`These runs were not graded by one instrument: ${list(runs, 6, describe)}. A change of score could be a change of judge.
        Grade them all with the same judges and limit: \`recut grade\` takes an old log as its answers.`,
    );
  const onNone =
    "The runs record no instrument, the column that names their judge, so nothing shows that one judge graded them all.";
  return { instrument, warnings: present([instrument === null && onNone, ...warnOfOtherScorers(runs)]) };
}

/** The checks that both runs have. Labels are nearer the truth than audits, so they come first. */
function chooseChecks(
  runs: readonly [SettledRun, SettledRun],
  { questions, randomLabels }: ChangeContext,
): { checks: (Correction & { adjustments: Adjustment[] }) | null; warnings: Message[] } {
  if (!runs[1].table.scale.ordered) return { checks: null, warnings: [] };
  const labels = runs.map((run) => adjustByLabels(run, questions, randomLabels));
  const hasAudits = runs.some(({ input }) => "audit_verdict" in input.fields);
  const kinds = { truth: labels.map(({ adjustment }) => adjustment), audit: hasAudits ? runs.map(adjustByAudits) : [] };
  const unplaced = questions.filter(
    (table) => "truth" in table.input.fields && !runs.some((run) => isSheetOf(table, run)),
  );
  const warnings = [
    ...labels.flatMap((own) => own.warnings),
    ...unplaced.map(
      ({ input }) =>
        say`The labels of ${input.name} are not used, since nothing shows which run's answers they are for. Put each run's in its own truth column, or draw a sheet from each with \`recut sample\`.`,
    ),
  ];
  for (const by of ["truth", "audit"] as const) {
    const adjustments = present(kinds[by]);
    const lowestRate = Math.min(...adjustments.map((own) => own.lowestRate));
    if (adjustments.length === 2) return { checks: { by, lowestRate, adjustments }, warnings };
    const checked = runs[kinds[by].findIndex(Boolean)];
    if (checked)
      warnings.push(
        `Only ${checked.input.name} has ${by === "audit" ? "audits" : "labels that are a fair draw"}, so they cannot correct the difference.`,
      );
  }
  return { checks: null, warnings };
}

export type Tested = Pick<SliceChange, "corrected" | "outcome"> & { readonly scores: Scores | null };

/** Holm's adjustment, of the recorded p-values and of the outcomes. */
export function adjustForMany<Own extends Tested>(measured: readonly Own[]): (Own & { readonly pValueHolm: number })[] {
  const recorded = holm(measured.map(({ scores }) => scores?.pValue ?? 1));
  const deciding = holm(measured.map(({ scores, corrected }) => (corrected ?? scores)?.pValue ?? 1));
  return measured.map((own, at) => ({
    ...own,
    pValueHolm: recorded[at] as number,
    corrected: own.corrected && { ...own.corrected, pValueHolm: deciding[at] as number },
    outcome: (deciding[at] as number) < 0.05 ? own.outcome : "unclear",
  }));
}

export function measureChange(runs: readonly [old: SettledRun, next: SettledRun], context: ChangeContext): RunChange {
  const { questions, randomLabels, maxDrop, onChange } = context;
  const [reference, candidate] = runs;
  const { scale } = candidate.table;
  const nameRow = nameRowsOf(runs.map(({ input }) => input));
  for (const other of [reference, ...questions]) requireCommonIds(other, candidate, nameRow);
  if (randomLabels) requireLabels([...runs, ...questions].some(({ input }) => "truth" in input.fields));
  const { checks, warnings } = chooseChecks(runs, context);
  const [ofOld, ofNew] = checks?.adjustments ?? [];
  const [scoreOf, anyScore] = [buildScorer(scale), findScoreRange(scale)];
  const rangeOf = (verdict: Label | null): Interval =>
    verdict === null ? anyScore : [scoreOf(verdict), scoreOf(verdict)];
  const hasAnswers = runs.every(({ input }) => "answer" in input.fields);

  const [overall, byCategory] = [new ChangeSums(scale), new Map<string | null, ChangeSums>()];
  const funnel = { paired: 0, onlyOld: 0, onlyNew: 0, ungraded: 0 };
  let [changed, answerChanged, flipped, otherQuestions] = [0, 0, 0, 0];
  const joined = joinRuns({ reference, candidate, questions });
  const clusters = numberClusters(joined)?.cluster;
  const slicesOf = joined.kinds.map(({ cell }) => [
    overall,
    getOrInsert(byCategory, cell.category, () => new ChangeSums(scale)),
  ]);
  function addQuestion(at: number): void {
    const [pair, slices] = [pairKindAt(joined, at), slicesOf[joined.kind[at] as number] as ChangeSums[]];
    const cluster = clusters && (clusters[at] as number) >= 0 ? (clusters[at] as number) : null;
    const { step, reference: before, final: after } = pair.cell;
    if (pair.likeness === "otherQuestion") otherQuestions += 1;
    if (before === null || after === null) {
      funnel[step === "onlyReference" ? "onlyOld" : step === "onlyCandidate" ? "onlyNew" : "ungraded"] += 1;
      for (const sums of slices) sums.addMissing(rangeOf(before), rangeOf(after));
      return;
    }
    // Two blanks are no sign of one answer.
    const isSameAnswer = hasAnswers ? pair.likeness === "same" : null;
    const hasChanged = findDirection(scale, after, before) !== null;
    funnel.paired += 1;
    changed += Number(hasChanged);
    answerChanged += Number(step === "answerChanged");
    flipped += Number(hasChanged && isSameAnswer);
    if (before !== after) onChange?.(idOf(joined, at), pair.cell, isSameAnswer);
    const from = ofOld?.adjust(pair.reference as RowKind, joined.referenceRow[at] as number);
    const to = ofNew?.adjust(pair.candidate as RowKind, joined.candidateRow[at] as number);
    for (const sums of slices) {
      sums.addRecorded(before, after, cluster);
      if (from && to) sums.addAdjusted(from, to, isSameAnswer === true, cluster);
      else if (isSameAnswer && scale.ordered) sums.addSameAnswer(scoreOf(after) - scoreOf(before), cluster);
    }
  }
  for (let at = 0; at < joined.count; at += 1) addQuestion(at);

  const named = byCategory.size === 1 && byCategory.has(null) ? [] : [...byCategory];
  const categories = named.flatMap(([category, sums]) =>
    present([sums.measure(checks)]).map((own) => ({ category: categoryOf({ category }), ...own })),
  );
  categories.sort((a, b) => byText(a.category, b.category));
  const names = categories.map(({ category }) => category);
  return {
    funnel,
    overall: overall.measure(checks, maxDrop),
    categories: adjustForMany(categories),
    changed,
    answerChanged,
    flippedOnSameAnswer: hasAnswers ? flipped : null,
    warnings: present([
      ...warnings,
      ...onNearSpellings("categories", names),
      otherQuestions > 0 &&
        say`${reference.input.name} and ${candidate.input.name} record different questions under ${plural(otherQuestions, "id")}, which are not paired. If only the prompt changed, add ${fieldOption("question_hash", "")}.`,
    ]),
  };
}
