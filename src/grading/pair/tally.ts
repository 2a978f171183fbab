import { type Direction, findDirection, type Label, PASS_FAIL, type Scale } from "../../base/scale.js";
import type { Stage } from "../../base/verdict.js";
import { byText } from "../../base/words.js";
import type { RowsByCluster } from "../../stats/cluster-sums.js";
import type { Ratings } from "../read/ratings.js";
import { categoryOf } from "../read/row.js";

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
  /** The verdicts that its labels are from. All cells of a tally share it. */
  readonly scale: Scale;
  readonly category: string | null;
  /** Null unless systems are ranked. */
  readonly system: string | null;
  readonly probability: number | null;
  readonly step: FunnelStep;
  readonly decidedBy: Stage | null;
  readonly first: Label | null;
  readonly final: Label | null;
  readonly reference: Label | null;
  /** The repeated reference run's verdict, where it graded the same answer. */
  readonly repeat: Label | null;
  readonly audit: Label | null;
  readonly auditRate: number | null;
  readonly truth: Label | null;
  /** Where several raters labelled the answer. `truth` is then their most frequent label. */
  readonly ratings: Ratings | null;
  /** True for a row that is known to have been drawn at random for a label, whether it then got one or not. */
  readonly drawnForLabel: boolean;
  /** False for a row of a cluster that the certificates' draw did not take. */
  readonly independent: boolean;
  /** The size of the largest cluster in that draw. Null with no clusters, and in a stored tally of format 1. */
  readonly largestCluster: number | null;
  readonly rows: number;
  /** Null where no row shares a cluster, and in a stored tally, which holds no names. */
  readonly clusters: RowsByCluster | null;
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

/** One row of which nothing is known. */
export const EMPTY_CELL: Cell = {
  scale: PASS_FAIL,
  category: null,
  system: null,
  probability: null,
  step: "unpaired",
  decidedBy: null,
  first: null,
  final: null,
  reference: null,
  repeat: null,
  audit: null,
  auditRate: null,
  truth: null,
  ratings: null,
  drawnForLabel: false,
  independent: true,
  largestCluster: null,
  rows: 1,
  clusters: null,
  firstBill: null,
  referenceBill: null,
  combinedBill: null,
  baselineBill: null,
};

/** Every figure of a comparison is a function of this. The tallies of disjoint questions add: join their cells. */
export type Tally = readonly Cell[];

/** A tally with every probability as it was recorded, which calibration and certificates need. */
export type WholeTally = Tally & { readonly grid?: never };

export function isJoined({ step }: Cell): boolean {
  return step === "comparable" || step === "answerChanged" || step === "ungraded";
}

/** True for a row whose first-pass verdict has a reference verdict to be checked against. */
export function isCheckable({ step, audit }: Cell): boolean {
  return step === "comparable" || (step === "unpaired" && audit !== null);
}

/** True for a row that a sample for people to label may draw, and so one that their labels speak for. */
export function canBeLabelled({ step, final }: Cell): boolean {
  return step === "comparable" || (step === "unpaired" && final !== null);
}

/** A row's verdict as it would stand had no audit overruled it. */
export function verdictBeforeAudit({ final, first, decidedBy }: Cell): Label | null {
  return final === null || decidedBy === "reference" ? final : first;
}

/** The verdict that a checkable row's cheap verdict is checked against. */
export function trustedVerdict(cell: Cell): Label | null {
  return cell.step === "unpaired" ? cell.audit : cell.reference;
}

/** How a checkable row's cheap verdict differs from its trusted verdict. Null where it agrees, or gave no verdict. */
export function findDisagreement(cell: Cell): Direction | null {
  const trusted = trustedVerdict(cell);
  return cell.first === null || trusted === null ? null : findDirection(cell.scale, cell.first, trusted);
}

export function scaleOf(tally: Tally): Scale {
  return tally[0]?.scale ?? PASS_FAIL;
}

export function countRows(tally: Tally, counts: (cell: Cell) => boolean = () => true): number {
  let rows = 0;
  for (const cell of tally) if (counts(cell)) rows += cell.rows;
  return rows;
}

export function categoriesWhere(tally: Tally, holds: (cell: Cell) => boolean): Set<string> {
  return new Set(tally.filter(holds).map(categoryOf));
}

/** The categories' names in order; none where no row has one. */
export function listCategories(tally: Tally): string[] {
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
export function listAuditRates(cells: Tally): Set<number | null> {
  return new Set(cells.filter(wasOpenToAudit).map(({ auditRate }) => auditRate));
}
