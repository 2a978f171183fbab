import { InputError } from "../../base/input-error.js";
import { quote } from "../../base/words.js";
import { isSameText, type Likeness } from "../read/likeness.js";
import { findTruth, isRated, listRatings, packRatings } from "../read/ratings.js";
import type { RowKind } from "../read/row.js";
import type { SettledRun } from "../read/run.js";
import type { Runs } from "./runs.js";
import { type Cell, EMPTY_CELL, type FunnelStep } from "./tally.js";

/** What one side table says of a question. Only a sheet of labels holds answers. */
export interface SideRow {
  readonly table: SettledRun;
  readonly kind: RowKind;
  readonly answer: "none" | "same" | "other";
}

/** All that decides how a question counts. */
export interface PairParts {
  readonly candidate: RowKind | undefined;
  readonly reference: RowKind | undefined;
  /** Null unless both have the id. Under `otherQuestion` the two are not paired, and there is no reference here. */
  readonly likeness: Likeness | null;
  /** The repeat's row, where it is of the reference's text. */
  readonly repeat: RowKind | undefined;
  readonly sides: readonly SideRow[];
}

/** Questions that count alike. */
export interface PairKind extends PairParts {
  /** Of one such question, with no probability, bill or cluster. */
  readonly cell: Cell;
  /** A side table labels this id, but for another answer. */
  readonly labelIsStale: boolean;
  /** A side table gives it another label than the run does. */
  readonly labelIsOverruled: boolean;
}

function findStep({ candidate, reference, likeness }: PairParts, runs: Runs): FunnelStep {
  if (!candidate) return "onlyReference";
  if (!reference) return runs.reference ? "onlyCandidate" : "unpaired";
  if (reference.verdict === null || candidate.verdict === null) return "ungraded";
  return isSameText(likeness) ? "comparable" : "answerChanged";
}

/** `nameRow` names one such question, for a message. */
export function describePair(parts: PairParts, runs: Runs, nameRow: () => string): PairKind {
  const { candidate, reference, repeat, sides } = parts;
  const { scale } = runs.candidate.table;
  const step = findStep(parts, runs);
  const rows = [candidate, reference, ...sides.map(({ kind }) => kind)];
  const findFirst = (field: "category" | "system"): string | null => rows.find((row) => row?.[field])?.[field] ?? null;
  const category = findFirst("category");
  const labelling = candidate ? sides.filter(({ kind }) => isRated(kind)) : [];
  const moved = labelling.find(({ kind, answer }) => answer !== "none" && kind.category && kind.category !== category);
  if (moved) {
    throw new InputError(
      `${moved.table.input.name} drew ${quote(nameRow())} from the category ${quote(moved.kind.category)}, but here it is in ${quote(category)}. ` +
        "Labels are weighted by the categories that they were drawn from: read the runs with those.",
    );
  }
  const given = labelling.flatMap(({ kind, answer }) => (answer === "other" ? [] : listRatings(kind, scale)));
  // A run's own labels are often a copy of a side table's, so they are no further rater.
  const labelled = [candidate, step === "comparable" ? reference : undefined].find((row) => row && isRated(row));
  const truth = labelled ? labelled.truth : findTruth(given);
  // A sheet's row was drawn even if it is blank, or labels another answer.
  const isDrawn = ({ table, answer }: SideRow): boolean =>
    answer !== "none" && (table.seal?.isIntact !== false || runs.randomLabels === true);
  const cell: Cell = {
    ...EMPTY_CELL,
    scale,
    category,
    system: findFirst("system"),
    step,
    decidedBy: candidate?.decidedBy ?? null,
    first: candidate?.firstVerdict ?? null,
    final: candidate?.verdict ?? null,
    reference: reference?.verdict ?? null,
    repeat: repeat && repeat.decidedBy !== "first" ? repeat.verdict : null,
    audit: candidate?.auditVerdict ?? null,
    auditRate: candidate && candidate.decidedBy !== "reference" ? candidate.auditRate : null,
    truth,
    ratings: labelled ? labelled.ratings : packRatings(given, scale),
    drawnForLabel: sides.some(isDrawn),
  };
  return {
    ...parts,
    cell,
    labelIsStale: labelling.some(({ answer }) => answer === "other"),
    labelIsOverruled: labelled !== undefined && given.some((label) => label !== truth),
  };
}
