import { basename } from "node:path";
import { groupBy } from "../../../base/group-by.js";
import { InputError } from "../../../base/input-error.js";
import { type Message, say } from "../../../base/message.js";
import { distinctInputs, type InputInfo, type Outcome, type ResultOf, toResult } from "../../../base/result.js";
import { list, quote } from "../../../base/words.js";
import { describeYaml, type YamlFile } from "../../../io/files/yaml-file.js";
import { combined } from "../../bar/bar.js";
import { type Requirements, type Review, reviewPairing } from "../../bar/judged-run.js";
import { overlaid } from "../../bar/recut.js";
import { packRecuttables, type RecutSource, type Recuttables } from "../../bar/recuttable.js";
import { type Calibration, measureCalibration } from "../../measure/calibration.js";
import {
  type ComparedAtCutoffs,
  type Comparison,
  compareAtCutoffs,
  type SliceFigures,
} from "../../measure/comparison.js";
import { findSlices } from "../../measure/slices.js";
import { topSlices } from "../../measure/top-slices.js";
import { scaleOf } from "../../pair/tally.js";
import { type Difference, type Pooled, poolLines, testDifferences } from "./across-comparisons.js";
import { type ChoiceResult, tryChoice } from "./choices.js";
import { nameGraders } from "./graders.js";
import { chooseLead, inComparison, type Line, type StudyPart, type StudyRow } from "./parts.js";
import { linkUnits } from "./shared-clusters.js";
import type { StudyDocument } from "./study-schema.js";

export interface StudyComparison {
  readonly name: string;
  readonly inputs: readonly InputInfo[];
  /** At its own cutoffs, then at the review's re-cut, then at each of `alsoAt`. */
  readonly settings: readonly Comparison[];
  readonly review: Review | null;
  readonly calibration: readonly Calibration[];
}

export interface StudyResult extends ResultOf<"study", Recuttables> {
  readonly title: string;
  /** Of all reviews together, after any re-cut. Null with no bar. */
  readonly outcome: Outcome | null;
  /** The same, with each amended bar as first registered. Null where none was amended. */
  readonly outcomeBeforeAmendments: Outcome | null;
  /** What the exit code follows. */
  readonly decidingOutcome: Outcome | null;
  readonly results: readonly StudyRow[];
  readonly pooled: readonly Pooled[];
  /** In the share of all comparable rows whose verdict the two-stage grader flips. */
  readonly differencesOnAllRows: readonly Difference[];
  /** In agreement, on the rows that both cheap judges handle, and in the pass rate. */
  readonly differences: readonly Difference[];
  readonly choices: readonly ChoiceResult[];
  readonly comparisons: readonly StudyComparison[];
}

const MOST_SLICES = 8;

function listLines(part: StudyPart, { comparison, cutoffs }: ComparedAtCutoffs): Line[] {
  const top = topSlices(comparison);
  const shown =
    comparison.categories.length > 1 && top.length <= MOST_SLICES ? top.filter(({ handled }) => handled > 0) : [];
  const isWhole = shown.length === 0 || (shown.length > 1 && comparison.groups.length === 0);
  const toLine = (slice: string | null, members: readonly string[], figures: SliceFigures): Line => ({
    part,
    row: { comparison: part.name, slice, ...figures },
    cutoffs: new Map(members.map((member) => [member, cutoffs.get(member) ?? null])),
  });
  const lines = shown.map(({ name, members, ...figures }) => toLine(name, members, figures));
  return isWhole ? [toLine(null, [...cutoffs.keys()], comparison.overall), ...lines] : lines;
}

/** Lines with one key are the same slice at the same cutoffs, on the same scale. */
function identifyLine({ part, row, cutoffs }: Line): string {
  const distinct = new Set(cutoffs.values());
  return JSON.stringify([row.slice, scaleOf(part.pairing.tally), distinct.size === 1 ? [...distinct] : [...cutoffs]]);
}

function analyse(
  part: StudyPart,
  requirements: Requirements,
): { comparison: StudyComparison; lines: Line[]; source: RecutSource; warnings: Message[] } {
  const { name, pairing, options, barHistory, recut } = part;
  const slices = findSlices(pairing.tally, options.groups);
  const reviewed = barHistory && reviewPairing(pairing, barHistory, { ...options, cutoff: recut, ...requirements });
  const changes = [...(reviewed?.review.recutTo ? [reviewed.review.recutTo] : []), ...part.alsoAt];
  const cutoffs = [options.cutoff, ...changes.map((change) => overlaid(slices, options.cutoff, change))];
  const settings = cutoffs.map((cutoff) => ({ cutoff, ...compareAtCutoffs(pairing, { ...options, cutoff }) }));
  const lines = settings.flatMap((compared) => listLines(part, compared));
  const warnings = [...settings, ...(reviewed ? [reviewed] : [])].flatMap((own) => own.warnings);
  return {
    comparison: {
      name,
      inputs: pairing.inputs,
      settings: settings.map(({ comparison }) => comparison),
      review: reviewed?.review ?? null,
      calibration: measureCalibration(pairing.tally),
    },
    source: {
      name,
      pairing,
      options: { ...options, cutoff: settings[reviewed?.review.recut ? 1 : 0]?.cutoff },
      remark: "",
      bar: barHistory?.bar,
    },
    lines: [...new Map(lines.map((line) => [identifyLine(line), line])).values()],
    warnings: warnings.map((warning) => inComparison(name, warning)),
  };
}

export function analyseStudy(
  file: YamlFile<StudyDocument>,
  parts: readonly StudyPart[],
  bars: readonly InputInfo[],
  requirements: Requirements,
): StudyResult {
  const { title = basename(file.name), choices = [] } = file.data;
  const analysed = parts.map((part) => {
    try {
      return analyse(part, requirements);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(say`In the comparison ${quote(part.name)}: ${error.detail}`);
    }
  });
  const comparisons = analysed.map(({ comparison }) => comparison);
  const lines = analysed.flatMap((own) => own.lines);
  const alike = [...groupBy(lines, identifyLine).values()];
  const unitOf = linkUnits(parts);
  const reviews = comparisons.flatMap(({ review }) => review ?? []);
  const combine = (pick: (review: Review) => Outcome): Outcome | null =>
    reviews.length > 0 ? combined(reviews.map(pick)) : null;
  const isAmended = reviews.some(({ beforeAmendments }) => beforeAmendments);
  const pooled = alike.flatMap((same) => poolLines(same, unitOf));
  const chosen = choices.map((choice) => tryChoice(choice, parts, unitOf));
  const printed = {
    title,
    outcome: combine(({ outcome }) => outcome),
    outcomeBeforeAmendments: isAmended
      ? combine((review) => review.outcomeBeforeAmendments ?? review.outcomeBeforeRecut ?? review.outcome)
      : null,
    decidingOutcome: combine(({ decidingOutcome }) => decidingOutcome),
    results: lines.map(({ row }) => row),
    pooled,
    ...testDifferences(parts, alike, unitOf),
    choices: chosen,
    comparisons,
    inputs: distinctInputs([describeYaml(file, "study"), ...bars, ...parts.flatMap(({ pairing }) => pairing.inputs)]),
    warnings: [...analysed.flatMap(({ warnings }) => warnings), ...warnOfUnnamedGraders(parts, pooled, chosen)],
  };
  const sources = analysed.map(({ source }) => source);
  return toResult("study", printed, packRecuttables(sources, chooseLead(comparisons).name));
}

function warnOfUnnamedGraders(
  parts: readonly StudyPart[],
  pooled: readonly Pooled[],
  chosen: readonly ChoiceResult[],
): string[] {
  const together = [
    ...pooled.map(({ comparisons }) => comparisons),
    ...chosen.map(({ chosenOn, trials }) => [...chosenOn, ...trials.map(({ comparison }) => comparison)]),
  ];
  const joined = new Set(together.filter((names) => new Set(names).size > 1).flat());
  const unnamed = parts.filter((part) => joined.has(part.name) && nameGraders(part).first === null);
  if (unnamed.length === 0) return [];
  return [
    `The cheap judge has no name in ${list(unnamed, 5, ({ name }) => quote(name))}, so pooled and held-out figures assume that it is one judge throughout. ` +
      "If it is not, disregard them, and record each judge's name in an instrument column.",
  ];
}
