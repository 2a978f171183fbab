import { byText } from "../words.js";
import type { Stage, Verdict } from "./row.js";
import { stageCode, verdictCode } from "./row-table.js";

/** Where a question ends in the pairing funnel. `unpaired` is a row of a log that is read with no reference run. */
export const FUNNEL = [
  "comparable",
  "answerChanged",
  "ungraded",
  "onlyCandidate",
  "onlyReference",
  "unpaired",
] as const;
export type FunnelStep = (typeof FUNNEL)[number];

/** A count of questions that are alike in all that any figure depends on. */
export interface Cell {
  readonly category: string | null;
  readonly probability: number | null;
  readonly step: FunnelStep;
  readonly decidedBy: Stage | null;
  readonly first: Verdict | null;
  readonly final: Verdict | null;
  readonly reference: Verdict | null;
  /** The repeated reference run's verdict, where it graded the same answer. */
  readonly repeat: Verdict | null;
  readonly audit: Verdict | null;
  readonly auditRate: number | null;
  readonly truth: Verdict | null;
  /** False where another row stands for this one's cluster. */
  readonly independent: boolean;
  readonly rows: number;
  /**
   * Billed sums, in picodollars: whole numbers add to the same total in any order. Rows with and without a bill never
   * share a cell, so a sum covers all of its cell's rows or is null.
   */
  readonly firstBill: number | null;
  readonly referenceBill: number | null;
  /** One figure for both of a row's calls. */
  readonly combinedBill: number | null;
  /** What the reference run paid for these questions. */
  readonly baselineBill: number | null;
}

/** Every figure of a comparison is a function of this. The tallies of disjoint questions add: join their cells. */
export type Tally = readonly Cell[];

export const PICODOLLARS = 1e12;

/** The category of rows that have none, where others do. */
export const UNCATEGORISED = "(none)";

export function categoryOf(cell: Pick<Cell, "category">): string {
  return cell.category ?? UNCATEGORISED;
}

export function isJoined({ step }: Cell): boolean {
  return step === "comparable" || step === "answerChanged" || step === "ungraded";
}

/** True for a row whose first-pass verdict has a reference verdict to be checked against. */
export function isCheckable({ step, audit }: Cell): boolean {
  return step === "comparable" || (step === "unpaired" && audit !== null);
}

/** The verdict that a checkable row's first pass is checked against. */
export function checkOf(cell: Cell): Verdict | null {
  return cell.step === "unpaired" ? cell.audit : cell.reference;
}

/** All of a cell's key but its category, probability and audit rate, as one integer. */
function kindOf(cell: Cell): number {
  return (
    FUNNEL.indexOf(cell.step) |
    (stageCode(cell.decidedBy) << 3) |
    (verdictCode(cell.first) << 5) |
    (verdictCode(cell.final) << 7) |
    (verdictCode(cell.reference) << 9) |
    (verdictCode(cell.repeat) << 11) |
    (verdictCode(cell.audit) << 13) |
    (verdictCode(cell.truth) << 15) |
    (Number(cell.independent) << 17) |
    (Number(cell.firstBill === null) << 18) |
    (Number(cell.referenceBill === null) << 19) |
    (Number(cell.combinedBill === null) << 20) |
    (Number(cell.baselineBill === null) << 21)
  );
}

type OpenCell = { -readonly [Key in keyof Cell]: Cell[Key] };

/** Merges cells, of one row or many, into a tally whose order does not depend on theirs. */
export class TallyBuilder {
  /** By category, kind and audit rate, then probability: the last may have a million values, the others few. */
  private readonly categories = new Map<string | null, Map<number | string, Map<number | null, OpenCell>>>();

  add(cell: Cell): void {
    if (cell.rows === 0) return;
    const kinds = entryOf(this.categories, cell.category);
    const levels = entryOf(kinds, cell.auditRate === null ? kindOf(cell) : `${kindOf(cell)} ${cell.auditRate}`);
    const open = levels.get(cell.probability);
    if (!open) {
      levels.set(cell.probability, { ...cell });
      return;
    }
    open.rows += cell.rows;
    if (open.firstBill !== null) open.firstBill += cell.firstBill ?? 0;
    if (open.referenceBill !== null) open.referenceBill += cell.referenceBill ?? 0;
    if (open.combinedBill !== null) open.combinedBill += cell.combinedBill ?? 0;
    if (open.baselineBill !== null) open.baselineBill += cell.baselineBill ?? 0;
  }

  /** The cells, highest probability first, which is the order in which a loosening cutoff takes them in. */
  finish(): Tally {
    const inKeyOrder = <Value>(map: Map<unknown, Value>): Value[] =>
      [...map].sort(([a], [b]) => byText(`${typeof a}${a}`, `${typeof b}${b}`)).map(([, value]) => value);
    return inKeyOrder(this.categories)
      .flatMap(inKeyOrder)
      .flatMap((levels) => [...levels.values()])
      .sort((a, b) => (b.probability ?? -1) - (a.probability ?? -1));
  }
}

function entryOf<Key, InnerKey, Value>(outer: Map<Key, Map<InnerKey, Value>>, key: Key): Map<InnerKey, Value> {
  let inner = outer.get(key);
  if (!inner) {
    inner = new Map();
    outer.set(key, inner);
  }
  return inner;
}

export function tallyOf(cells: Iterable<Cell>): Tally {
  const builder = new TallyBuilder();
  for (const cell of cells) builder.add(cell);
  return builder.finish();
}

export function countRows(tally: Tally, counts: (cell: Cell) => boolean): number {
  let rows = 0;
  for (const cell of tally) if (counts(cell)) rows += cell.rows;
  return rows;
}

/** The categories' names in order; none where no row has one. */
export function categoriesOf(tally: Tally): string[] {
  const names = new Set<string | null>();
  for (const cell of tally) names.add(cell.category);
  if (names.size === 1 && names.has(null)) return [];
  return [...new Set([...names].map((category) => categoryOf({ category })))].sort(byText);
}

/** True for a live log that is read with no reference run. */
export function isLogAlone(tally: Tally): boolean {
  return tally[0]?.step === "unpaired";
}

export function wasOpenToAudit({ step, audit, auditRate }: Cell): boolean {
  return step === "unpaired" && (audit ?? auditRate) !== null;
}

/** The rates at which a log's audits were drawn. */
export function auditRatesOf(cells: Tally): Set<number | null> {
  return new Set(cells.filter(wasOpenToAudit).map(({ auditRate }) => auditRate));
}
