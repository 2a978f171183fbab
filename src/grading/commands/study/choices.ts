import { present } from "../../../base/words.js";
import { listMembers } from "../../bar/recut.js";
import { hasProbabilities } from "../../measure/curve.js";
import { findEmptyVerdict } from "../../measure/empty-agreement.js";
import { type Figures, measureFigures } from "../../measure/figures.js";
import { Ledger } from "../../measure/ledger.js";
import { cellsIn, findSlices } from "../../measure/slices.js";
import { drawFromClusters, shuffleKey } from "../../pair/cluster-draw.js";
import { type Cell, isCheckable, type Tally } from "../../pair/tally.js";
import { mergeCells } from "../../pair/tally-builder.js";
import { type Certificate, certifySlice } from "../../proof/certificate.js";
import { readClaim } from "../../proof/claim.js";
import { listIds } from "../../read/id-list.js";
import { categoryOf } from "../../read/row.js";
import { areOtherGraders } from "./graders.js";
import type { StudyPart } from "./parts.js";
import type { UnitOf } from "./shared-clusters.js";
import type { Choice } from "./study-schema.js";

export interface Trial extends Figures {
  readonly comparison: string;
  /**
   * `in-sample` where the choice saw this comparison, or the same gradings in another. `other grader` where its graders
   * have other names than those that the choice saw, so that it is no test of the choice.
   */
  readonly standing: "in-sample" | "held-out" | "other grader";
  /** The slice's questions that the choice saw as well, if with other answers or verdicts. */
  readonly sharedQuestions: number;
}

export interface ChoiceResult {
  readonly slice: string | null;
  readonly chosenOn: readonly string[];
  /** Null where the target cannot be certified. Comparisons of different graders have no certificate either. */
  readonly cutoff: number | null;
  readonly certificate: Certificate | null;
  readonly trials: readonly Trial[];
}

function membersIn({ pairing, options }: StudyPart, slice: string | undefined): readonly string[] {
  return listMembers(findSlices(pairing.tally, options.groups), slice ?? null);
}

/** Several runs as one tally. One of its gradings stands for each question, and the questions go through the clusters' draw. */
function pooledTally(parts: readonly StudyPart[], members: ReadonlySet<string>, unitOf: UnitOf): Tally {
  const gradings = new Map<string, { order: string; cell: Cell }>();
  for (const part of parts) {
    for (const [id, { cell }] of part.questions) {
      if (!isCheckable(cell) || cell.probability === null || !members.has(categoryOf(cell))) continue;
      const [order, earlier] = [shuffleKey(id, part.name), gradings.get(id)];
      if (!earlier || order < earlier.order) gradings.set(id, { order, cell });
    }
  }
  const ids = [...gradings.keys()];
  const units = ids.map(unitOf);
  const clusters = units.reduce((most, unit) => Math.max(most, unit + 1), 0);
  const clusterOf = (at: number): number => units[at] as number;
  const draw = drawFromClusters({ rows: ids.keys(), clusters, clusterOf, ids: listIds(ids), idIndexOf: (at) => at });
  const drawn = new Set(draw.taken.map((at) => gradings.get(ids[at] as string)?.cell));
  const cells = parts.flatMap((part) => [...part.questions.values()].map(({ cell }) => cell));
  return mergeCells(
    cells.map((cell) => ({ ...cell, independent: drawn.has(cell), largestCluster: draw.largest, clusters: null })),
  );
}

function certify(choice: Choice, seen: readonly StudyPart[], unitOf: UnitOf): Certificate | null {
  const [first] = seen;
  if (!first || choice.cutoff !== undefined) return null;
  if (seen.some((part) => seen.some((other) => areOtherGraders(part, other)))) return null;
  const members = seen.flatMap((part) => membersIn(part, choice.in));
  const tally = seen.length > 1 ? pooledTally(seen, new Set(members), unitOf) : first.pairing.tally;
  const [ledger, isEmpty] = [new Ledger(tally, first.options), findEmptyVerdict(tally) !== null];
  return certifySlice(choice.in ?? null, cellsIn(tally, members), ledger, readClaim(choice), isEmpty);
}

/** True where two comparisons hold the very same gradings of the questions that they share, whatever their files. */
function areOneRun(ids: readonly string[], part: StudyPart, other: StudyPart): boolean {
  const gradingIn = ({ questions }: StudyPart, id: string): string =>
    `${questions.get(id)?.cell.probability} ${questions.get(id)?.cell.first}`;
  const shared = ids.filter((id) => (other.questions.get(id)?.cell.probability ?? null) !== null);
  return shared.length > 0 && shared.every((id) => gradingIn(part, id) === gradingIn(other, id));
}

function findTrialStanding(ids: readonly string[], part: StudyPart, seen: readonly StudyPart[]): Trial["standing"] {
  if (seen.some((other) => areOneRun(ids, part, other))) return "in-sample";
  return seen.every((other) => areOtherGraders(part, other)) ? "other grader" : "held-out";
}

export function tryChoice(choice: Choice, parts: readonly StudyPart[], unitOf: UnitOf): ChoiceResult {
  const seen = parts.filter(({ name }) => choice.chosenOn.includes(name));
  const certificate = certify(choice, seen, unitOf);
  const seenUnits = new Set(
    seen.flatMap(({ questions }) =>
      [...questions].flatMap(([id, { cell }]) => (cell.probability === null ? [] : unitOf(id))),
    ),
  );
  const cutoff = choice.cutoff ?? certificate?.shortCutoff ?? null;
  const untested = new Set(certificate?.untested);

  function trialOn(part: StudyPart, at: number): Trial | null {
    const members = membersIn(part, choice.in);
    const cells = cellsIn(part.pairing.tally, members);
    if (!hasProbabilities(cells)) return null;
    const wanted = new Set(members);
    const ids = [...part.questions]
      .filter(([, { cell }]) => wanted.has(categoryOf(cell)) && cell.probability !== null)
      .map(([id]) => id);
    return {
      comparison: part.name,
      standing: findTrialStanding(ids, part, seen),
      sharedQuestions: ids.filter((id) => seenUnits.has(unitOf(id))).length,
      ...measureFigures(new Ledger(part.pairing.tally, part.options).accountAt(cells, at, untested)),
    };
  }
  const trials = cutoff === null ? [] : present(parts.map((part) => trialOn(part, cutoff)));
  return { slice: choice.in ?? null, chosenOn: choice.chosenOn, cutoff, certificate, trials };
}
