import { type Certificate, type ClaimOptions, certificateOf, claimOf } from "../grading/certificate.js";
import { type Figures, figuresOf } from "../grading/figures.js";
import { drawOf } from "../grading/join.js";
import { Ledger } from "../grading/ledger.js";
import { cellsIn } from "../grading/levels.js";
import { slicesOf } from "../grading/settings.js";
import { type Cell, categoryOf, isCheckable, type Tally, tallyOf } from "../grading/tally.js";
import { inputOf, unitOf } from "./across.js";
import type { StudyPart } from "./study.js";

/** A cutoff that was picked by looking at some comparisons: stated, or else certified for a target. */
export interface Choice extends ClaimOptions {
  readonly in?: string | undefined;
  readonly chosenOn: readonly string[];
  readonly cutoff?: number | undefined;
}

export interface Trial extends Figures {
  readonly comparison: string;
  /** `in-sample` where the choice saw this comparison, or rows of its candidate's file. */
  readonly standing: "in-sample" | "held-out";
  /** The slice's questions that the choice saw as well, if with other answers or verdicts. */
  readonly sharedQuestions: number;
}

export interface ChoiceResult {
  readonly slice: string | null;
  readonly chosenOn: readonly string[];
  /** Null where the target cannot be certified. */
  readonly cutoff: number | null;
  readonly certificate: Certificate | null;
  readonly trials: readonly Trial[];
}

function membersIn({ pairing, options }: StudyPart, slice: string | undefined): readonly string[] {
  const { parts, groups } = slicesOf(pairing.tally, options.groups);
  return slice === undefined ? parts : (groups.get(slice) ?? [slice]);
}

/** Several runs as one tally, in which the row with the smallest hash of id and run stands for each question or cluster. */
function pooledTally(parts: readonly StudyPart[], slice: string | undefined): Tally {
  const chosen = new Map<string, { draw: string; cell: Cell }>();
  for (const part of parts) {
    for (const [id, { cell }] of part.questions) {
      if (!isCheckable(cell) || cell.probability === null) continue;
      const [unit, draw] = [unitOf(part, id), drawOf(id, part.name)];
      if (draw < (chosen.get(unit)?.draw ?? "g")) chosen.set(unit, { draw, cell });
    }
  }
  const standing = new Set([...chosen.values()].map(({ cell }) => cell));
  const cells = parts.flatMap((part) =>
    [...part.questions.values()].map(({ cell }) => ({ ...cell, independent: standing.has(cell) })),
  );
  return cellsIn(
    tallyOf(cells),
    parts.flatMap((part) => membersIn(part, slice)),
  );
}

function certify(choice: Choice, [first, ...others]: readonly StudyPart[]): Certificate | null {
  if (!first || choice.cutoff !== undefined) return null;
  const cells =
    others.length > 0
      ? pooledTally([first, ...others], choice.in)
      : cellsIn(first.pairing.tally, membersIn(first, choice.in));
  const ledger = others.length > 0 ? new Ledger(cells, {}) : new Ledger(first.pairing.tally, first.options);
  return certificateOf(choice.in ?? null, cells, ledger, claimOf(choice));
}

export function choiceOf(choice: Choice, parts: readonly StudyPart[]): ChoiceResult {
  const seen = parts.filter(({ name }) => choice.chosenOn.includes(name));
  const certificate = certify(choice, seen);
  const cutoff = choice.cutoff ?? certificate?.cutoff ?? null;

  function trialOn(part: StudyPart, at: number): Trial[] {
    const members = membersIn(part, choice.in);
    const cells = cellsIn(part.pairing.tally, members);
    if (!cells.some(({ probability }) => probability !== null)) return [];
    const wanted = new Set(members);
    const ids = [...part.questions]
      .filter(([, { cell }]) => wanted.has(categoryOf(cell)) && cell.probability !== null)
      .map(([id]) => id);
    const sawAny = (others: readonly StudyPart[]): number =>
      ids.filter((id) => others.some(({ questions }) => (questions.get(id)?.cell.probability ?? null) !== null)).length;
    const sameFile = seen.filter((other) => inputOf(other, "candidate")?.sha256 === inputOf(part, "candidate")?.sha256);
    return [
      {
        comparison: part.name,
        standing: sawAny(sameFile) > 0 ? "in-sample" : "held-out",
        sharedQuestions: sawAny(seen),
        ...figuresOf(new Ledger(part.pairing.tally, part.options).accountAt(cells, at)),
      },
    ];
  }
  const trials = cutoff === null ? [] : parts.flatMap((part) => trialOn(part, cutoff));
  return { slice: choice.in ?? null, chosenOn: choice.chosenOn, cutoff, certificate, trials };
}
