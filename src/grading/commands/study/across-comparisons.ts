import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../../base/group-by.js";
import { isPassFail } from "../../../base/scale.js";
import { clusteredMcNemar } from "../../../stats/cluster-robust.js";
import { sumMoments } from "../../../stats/cluster-sums.js";
import { sum } from "../../../stats/counts.js";
import { fisherExact } from "../../../stats/fisher.js";
import { exactMcNemar } from "../../../stats/mcnemar.js";
import { routeUnder } from "../../measure/route.js";
import { type Cell, findDisagreement, isCheckable, scaleOf } from "../../pair/tally.js";
import { categoryOf } from "../../read/row.js";
import { findInput, nameGraders } from "./graders.js";
import type { Line, StudyPart, StudyRow } from "./parts.js";
import type { UnitOf } from "./shared-clusters.js";

/** Lenient against strict, summed over the comparisons that have one slice at one cutoff, from one cheap judge. */
export interface Pooled extends Pick<StudyRow, "slice" | "cutoff" | "compared"> {
  readonly lenient: number;
  readonly strict: number;
  readonly pValue: number;
  readonly comparisons: readonly string[];
  /** Its name. Null where the runs record none, and it is only assumed to be one grader. */
  readonly firstPass: string | null;
  /** Questions or clusters repeat among the pooled rows, so the p-value describes and does not test. */
  readonly descriptive: boolean;
}

/** Whether two comparisons differ. */
export interface Difference extends Pick<StudyRow, "slice" | "cutoff"> {
  /**
   * `flipped`: the share of comparable rows, handled or not, that get another verdict than the trusted judge's. `agreement`:
   * the cheap judge's with the trusted judge, on handled rows. `passRate`: by the trusted judge's own verdicts.
   */
  readonly measure: "flipped" | "agreement" | "passRate";
  readonly comparisons: readonly [string, string];
  /** McNemar's on the questions that the two share; Fisher's where they share none. */
  readonly test: "mcnemar" | "fisher";
  readonly rows: readonly [number, number];
  readonly rates: readonly [number, number];
  /** The shared questions on which only the one, or only the other, is flipped, agrees or passes. */
  readonly discordant: readonly [number, number] | null;
  readonly pValue: number;
  /** Fisher's test ignores clusters, so where they repeat its p-value describes and does not test. */
  readonly descriptive: boolean;
}

/** Each question's yes or no, for those that `outcomeOf` does not leave out. */
function collectOutcomes({ questions }: StudyPart, outcomeOf: (cell: Cell) => boolean | null): Map<string, boolean> {
  const outcomes = new Map<string, boolean>();
  for (const [id, { cell }] of questions) {
    const outcome = outcomeOf(cell);
    if (outcome !== null) outcomes.set(id, outcome);
  }
  return outcomes;
}

function findAgreements({ part, cutoffs }: Line): Map<string, boolean> {
  const isCompared = (cell: Cell): boolean =>
    cutoffs.has(categoryOf(cell)) && isCheckable(cell) && routeUnder(cutoffs, cell) === "handled";
  return collectOutcomes(part, (cell) => (isCompared(cell) ? findDisagreement(cell) === null : null));
}

export function poolLines(alike: readonly Line[], unitOf: UnitOf): Pooled[] {
  const measured = alike.filter(({ row }) => row.compared > 0 && row.lenient !== null);
  const byGraders = groupBy(measured, ({ part }) => JSON.stringify(nameGraders(part)));
  return [...byGraders.values()].flatMap((lines) => {
    const [first, second] = lines;
    if (!first || !second) return [];
    const total = (key: "compared" | "lenient" | "strict"): number => sum(lines.map(({ row }) => row[key] ?? 0));
    const counts = { compared: total("compared"), lenient: total("lenient"), strict: total("strict") };
    const units = new Set(lines.flatMap((line) => [...findAgreements(line).keys()].map(unitOf)));
    return {
      slice: first.row.slice,
      cutoff: first.row.cutoff,
      comparisons: lines.map(({ part }) => part.name),
      firstPass: nameGraders(first.part).first,
      ...counts,
      pValue: exactMcNemar(counts).pValue,
      descriptive: units.size < counts.compared,
    };
  });
}

type Test = Pick<Difference, "test" | "rows" | "rates" | "discordant" | "pValue" | "descriptive">;

type Outcomes = ReadonlyMap<string, boolean>;

function countYes(outcomes: Outcomes, ids: Iterable<string>): number {
  return [...ids].filter((id) => outcomes.get(id)).length;
}

function testDisjoint(left: Outcomes, right: Outcomes, unitOf: UnitOf): Test {
  const [a, b] = [countYes(left, left.keys()), countYes(right, right.keys())];
  const { pValue } = fisherExact([
    [a, left.size - a],
    [b, right.size - b],
  ]);
  const descriptive = new Set([...left.keys(), ...right.keys()].map(unitOf)).size < left.size + right.size;
  const rates = [a / left.size, b / right.size] as const;
  return { test: "fisher", rows: [left.size, right.size], rates, discordant: null, pValue, descriptive };
}

function testOutcomes(left: Outcomes, right: Outcomes, unitOf: UnitOf): Test[] {
  if (left.size === 0 || right.size === 0) return [];
  const shared = [...left.keys()].filter((id) => right.has(id));
  if (shared.length === 0) return [testDisjoint(left, right, unitOf)];
  const differing = shared.filter((id) => left.get(id) !== right.get(id));
  const discordant = [countYes(left, differing), countYes(right, differing)] as const;
  const questions = shared.map((id) => ({ id, rows: 1, clusters: [unitOf(id), 1] }));
  const gaps = sumMoments(questions, ({ id }) => Number(left.get(id)) - Number(right.get(id)));
  const { pValue } = clusteredMcNemar({ lenient: discordant[0], strict: discordant[1] }, gaps);
  const rates = [countYes(left, shared) / shared.length, countYes(right, shared) / shared.length] as const;
  return [{ test: "mcnemar", rows: [shared.length, shared.length], rates, discordant, pValue, descriptive: false }];
}

/** One comparison's yes or no for each question of a slice. */
interface Sample extends Pick<Difference, "slice" | "cutoff"> {
  readonly part: StudyPart;
  readonly outcomes: Outcomes;
}

function listPairs<Item>(items: readonly Item[]): [Item, Item][] {
  return items.flatMap((left, index) => items.slice(index + 1).map((right): [Item, Item] => [left, right]));
}

function testPairs(measure: Difference["measure"], pairs: readonly [Sample, Sample][], unitOf: UnitOf): Difference[] {
  return pairs.flatMap(([a, b]) => {
    const about = { measure, slice: a.slice, cutoff: a.cutoff, comparisons: [a.part.name, b.part.name] } as const;
    return testOutcomes(a.outcomes, b.outcomes, unitOf).map((test) => ({ ...about, ...test }));
  });
}

function areOneRun(a: Sample, b: Sample): boolean {
  return (
    findInput(a.part, "reference")?.sha256 === findInput(b.part, "reference")?.sha256 &&
    isDeepStrictEqual(a.outcomes, b.outcomes)
  );
}

/** Scores compare only under one judge, and a run does not differ from itself. */
function pairPassRates(parts: readonly StudyPart[]): [Sample, Sample][] {
  const passes = ({ reference }: Cell): boolean | null => (reference === null ? null : reference === "pass");
  const runs = parts
    .filter((part) => findInput(part, "reference") && isPassFail(scaleOf(part.pairing.tally)))
    .map((part): Sample => ({ part, slice: null, cutoff: null, outcomes: collectOutcomes(part, passes) }))
    .filter((run, index, all) => !all.slice(0, index).some((other) => areOneRun(run, other)));
  const judgeOf = ({ part }: Sample): string | undefined => findInput(part, "reference")?.instruments[0];
  return listPairs(runs).filter(([a, b]) => judgeOf(a) === judgeOf(b));
}

function findFlips({ part, cutoffs }: Line): Map<string, boolean> {
  return collectOutcomes(part, (cell) => {
    if (!cutoffs.has(categoryOf(cell)) || cell.step !== "comparable") return null;
    return routeUnder(cutoffs, cell) === "handled" && findDisagreement(cell) !== null;
  });
}

/** Every two lines that have one slice at one cutoff. */
function pairLines(alike: readonly (readonly Line[])[], findOutcomes: (line: Line) => Outcomes): [Sample, Sample][] {
  const toSample = (line: Line): Sample => ({ ...line.row, part: line.part, outcomes: findOutcomes(line) });
  return alike.filter((lines) => lines.length > 1).flatMap((lines) => listPairs(lines.map(toSample)));
}

/** `alike` holds the lines of each slice at each cutoff. */
export function testDifferences(
  parts: readonly StudyPart[],
  alike: readonly (readonly Line[])[],
  unitOf: UnitOf,
): Record<"differencesOnAllRows" | "differences", Difference[]> {
  const measured = alike.map((lines) => lines.filter(({ row }) => row.compared > 0));
  return {
    // The rows that both cheap judges handle are the easy ones. Judges differ on those that only one of them handles.
    differencesOnAllRows: testPairs("flipped", pairLines(alike, findFlips), unitOf),
    differences: [
      ...testPairs("agreement", pairLines(measured, findAgreements), unitOf),
      ...testPairs("passRate", pairPassRates(parts), unitOf),
    ],
  };
}
