import { type Calibration, calibrationOf } from "../grading/calibration.js";
import { type Comparison, comparisonOf, type SliceFigures } from "../grading/compare.js";
import type { Cutoff } from "../grading/cutoff.js";
import type { Pairing } from "../grading/pairing.js";
import { FORMAT_VERSION, type ResultOf } from "../grading/result.js";
import type { InputInfo } from "../grading/row.js";
import { type BySlice, type CompareOptions, cutoffsOf, slicesOf } from "../grading/settings.js";
import type { Cell } from "../grading/tally.js";
import { topSlices } from "../grading/top-slices.js";
import { InputError } from "../input-error.js";
import { quote } from "../words.js";
import { type Difference, differencesOf, type Pooled, pooledOf } from "./across.js";
import { combined, type Outcome } from "./bar.js";
import { type Choice, type ChoiceResult, choiceOf } from "./choices.js";
import { overlaid } from "./recut.js";
import { type Recuttable, withRecuttables } from "./recuttable.js";
import { type Provenance, type Review, reviewOf } from "./review.js";
import { unitsOf } from "./units.js";

/** One of a study's comparisons, read and ready. */
export interface StudyPart {
  readonly name: string;
  readonly pairing: Pairing;
  /** By id, for the tests across comparisons, which a tally cannot support. */
  readonly questions: ReadonlyMap<string, { readonly cell: Cell; readonly cluster: string | null }>;
  readonly options: CompareOptions;
  readonly alsoAt: readonly BySlice<Cutoff>[];
  readonly review: (Provenance & { readonly recut: BySlice<Cutoff> | undefined }) | null;
}

export interface StudyComparison {
  readonly name: string;
  readonly inputs: readonly InputInfo[];
  /** At its own cutoffs, then at the review's re-cut, then at each of `alsoAt`. */
  readonly settings: readonly Comparison[];
  readonly review: Review | null;
  readonly calibration: readonly Calibration[];
}

/** A line of the results table. */
export interface StudyRow extends SliceFigures {
  readonly comparison: string;
  /** A category or a group; null for all rows. */
  readonly slice: string | null;
}

export interface StudyResult extends ResultOf<"study"> {
  readonly title: string;
  /** Of all reviews together, after any re-cut. Null with no bar. */
  readonly outcome: Outcome | null;
  readonly results: readonly StudyRow[];
  readonly pooled: readonly Pooled[];
  readonly differences: readonly Difference[];
  readonly choices: readonly ChoiceResult[];
  readonly comparisons: readonly StudyComparison[];
}

/** A line of the results table, with what it takes to find its rows again. */
export interface Line {
  readonly part: StudyPart;
  readonly row: StudyRow;
  /** Of the slice's categories. */
  readonly cutoffs: ReadonlyMap<string, Cutoff | null>;
}

const MOST_SLICES = 8;

function linesOf(part: StudyPart, comparison: Comparison, cutoff: BySlice<Cutoff> | undefined): Line[] {
  const slices = slicesOf(part.pairing.tally, part.options.groups);
  const cutoffs = cutoffsOf(slices, cutoff);
  const top = topSlices(comparison);
  const shown =
    comparison.categories.length > 1 && top.length <= MOST_SLICES ? top.filter(({ handled }) => handled > 0) : [];
  const isWhole = shown.length === 0 || (shown.length > 1 && comparison.groups.length === 0);
  const whole = { figures: comparison.overall, name: null, members: slices.parts };
  return [
    ...(isWhole ? [whole] : []),
    ...shown.map(({ name, members, ...figures }) => ({ figures, name, members })),
  ].map(({ figures, name, members }) => ({
    part,
    row: { comparison: part.name, slice: name, ...figures },
    cutoffs: new Map(members.map((member) => [member, cutoffs.get(member) ?? null])),
  }));
}

/** Lines with one key are the same slice at the same cutoffs. */
export function keyOf({ row, cutoffs }: Line): string {
  const distinct = new Set(cutoffs.values());
  return JSON.stringify([row.slice, distinct.size === 1 ? [...distinct] : [...cutoffs]]);
}

function analyse(
  part: StudyPart,
  requireRegistered: boolean,
): { comparison: StudyComparison; lines: Line[]; recuttable: Recuttable; warnings: string[] } {
  const { name, pairing, options } = part;
  const slices = slicesOf(pairing.tally, options.groups);
  const { recut, ...provenance } = part.review ?? {};
  const reviewed =
    part.review && reviewOf(pairing, provenance as Provenance, { ...options, cutoff: recut, requireRegistered });
  const changes = [...(reviewed?.review.recutTo ? [reviewed.review.recutTo] : []), ...part.alsoAt];
  const settings = [options.cutoff, ...changes.map((change) => overlaid(slices, options.cutoff, change))].map(
    (cutoff) => ({
      cutoff,
      ...comparisonOf(pairing, { ...options, cutoff }),
    }),
  );
  const lines = settings.flatMap(({ comparison, cutoff }) => linesOf(part, comparison, cutoff));
  const warnings = new Set([...settings, ...(reviewed ? [reviewed] : [])].flatMap((own) => own.warnings));
  return {
    comparison: {
      name,
      inputs: pairing.inputs,
      settings: settings.map(({ comparison }) => comparison),
      review: reviewed?.review ?? null,
      calibration: calibrationOf(pairing.tally),
    },
    recuttable: {
      name,
      pairing,
      options: { ...options, cutoff: settings[reviewed?.review.recut ? 1 : 0]?.cutoff },
      opening: "",
      bar: part.review && { content: part.review.bar.content, isRegistered: part.review.bar.registeredAt !== null },
    },
    lines: [...new Map(lines.map((line) => [keyOf(line), line])).values()],
    warnings: [...warnings].map((warning) => `Comparison ${quote(name)}: ${warning}`),
  };
}

export function studyOf(
  title: string,
  parts: readonly StudyPart[],
  choices: readonly Choice[],
  requireRegistered: boolean,
): StudyResult {
  const analysed = parts.map((part) => inPart(part.name, () => analyse(part, requireRegistered)));
  const comparisons = analysed.map(({ comparison }) => comparison);
  const lines = analysed.flatMap((own) => own.lines);
  const alike = [...new Set(lines.map(keyOf))].map((key) => lines.filter((line) => keyOf(line) === key));
  const unitOf = unitsOf(parts);
  const outcomes = comparisons.flatMap(({ review }) => review?.outcome ?? []);
  const inputs = parts.flatMap(({ pairing }) => pairing.inputs);
  const result: StudyResult = {
    formatVersion: FORMAT_VERSION,
    analysis: "study",
    title,
    outcome: outcomes.length > 0 ? combined(outcomes) : null,
    results: lines.map(({ row }) => row),
    pooled: alike.flatMap((same) => pooledOf(same, unitOf)),
    differences: differencesOf(parts, alike, unitOf),
    choices: choices.map((choice) => choiceOf(choice, parts, unitOf)),
    comparisons,
    inputs: [...new Map(inputs.map((input) => [JSON.stringify(input), input])).values()],
    warnings: analysed.flatMap(({ warnings }) => warnings),
  };
  return withRecuttables(
    result,
    analysed.map(({ recuttable }) => recuttable),
  );
}

function inPart<Value>(name: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`In the comparison ${quote(name)}: ${error.message}`) : error;
  }
}
