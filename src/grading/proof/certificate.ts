import { type Cutoff, clears } from "../../base/cutoff.js";
import { sortedGroups } from "../../base/group-by.js";
import type { BySlice } from "../../base/options.js";
import {
  certifyCutoff,
  type FactorAt,
  type Level,
  listCertified,
  moreRowsToCertify,
  naiveCutoff,
} from "../../stats/certify.js";
import { countClusters, sumMoments } from "../../stats/cluster-sums.js";
import { sum } from "../../stats/counts.js";
import type { Claim } from "../../stats/rows-needed.js";
import { countAudits } from "../measure/audits.js";
import { findEmptyVerdict } from "../measure/empty-agreement.js";
import { reachesAt, type Shortfall } from "../measure/fair-sample.js";
import { measureFigures } from "../measure/figures.js";
import { shrinkFor } from "../measure/grid-tally.js";
import { Ledger } from "../measure/ledger.js";
import { shortenCutoff } from "../measure/short-cutoff.js";
import { type CompareOptions, cellsBySlice } from "../measure/slices.js";
import { findClustering } from "../pair/clusters.js";
import {
  type Cell,
  findDisagreement,
  isCheckable,
  listAuditRates,
  type Tally,
  type WholeTally,
} from "../pair/tally.js";
import { categoryOf } from "../read/row.js";
import { ProofRows } from "./proof-rows.js";

/** A cutoff, and what it gives on all of the slice's rows. */
export interface CutoffChoice {
  readonly cutoff: number | null;
  /** The shortest number that handles the same rows, which is the one to set. */
  readonly shortCutoff: number | null;
  readonly coverage: number | null;
  readonly agreement: number | null;
  readonly saving: number | null;
}

/** `cutoff` is the loosest that is shown to meet the target; null means "cannot certify". */
export interface Certificate extends CutoffChoice, Claim {
  /** A category's or a group's name; null for all rows. */
  readonly category: string | null;
  /** The rows that the test used: comparable, with a probability, and at most one from each cluster. */
  readonly rows: number;
  /** What `rows` and `moreRows` count. */
  readonly unit: "row" | "cluster";
  /** With clusters: the rows that those were drawn from. Each had a chance of one in the largest cluster's size. */
  readonly drawnFrom: { readonly rows: number; readonly largestCluster: number | null } | null;
  /** Why there is no cutoff, where more rows are not the remedy. */
  readonly withheld: "allRowsMiss" | "mixedDraws" | "unfairSample" | "oneVerdict" | null;
  /** Rows that are compared less often than the rest, for which the test allowed fewer errors. */
  readonly shortfall: Shortfall | null;
  /** The loosest cutoff that meets the target on these very rows. */
  readonly naive: CutoffChoice;
  /** With no cutoff: the further rows that it would take at the error rates seen, or null where none would do. */
  readonly moreRows: number | null;
  /** The same if no further row disagreed. */
  readonly moreRowsAtBest: number | null;
  /** The slice's categories whose own agreement is under the target at the cutoff. */
  readonly underTarget: readonly string[];
  /** Those with too few rows to test. The cutoff is not certified for them, and its figures send them to the trusted judge. */
  readonly untested: readonly string[];
}

/** The probability down to which a cutoff can be checked: a row with no first verdict, or never audited, ends that. */
function findCheckedAbove(cells: Tally): number {
  if (listAuditRates(cells).size > 1 || countAudits(cells).closed > 0) return Number.POSITIVE_INFINITY;
  const isUncheckable = ({ final, first, step, decidedBy }: Cell): boolean =>
    final !== null && (first === null || (step === "unpaired" && decidedBy === "reference"));
  return cells.find(isUncheckable)?.probability ?? -1;
}

/** Sums the cells that are above a probability, by their own. */
function toLevels(checked: Tally, above: number = -1): Level[] {
  const levels: { probability: number; rows: number; errors: number }[] = [];
  for (const cell of checked) {
    const { probability, rows } = cell;
    if (probability === null || probability <= above) continue;
    if (levels.at(-1)?.probability !== probability) levels.push({ probability, rows: 0, errors: 0 });
    const level = levels.at(-1) as (typeof levels)[number];
    level.rows += rows;
    if (findDisagreement(cell) !== null) level.errors += rows;
  }
  return levels;
}

function categoriesUnder(cells: Tally, cutoff: number, target: number): string[] {
  const handled = cells.filter((cell) => isCheckable(cell) && clears(cell.probability, cutoff));
  const categories = sortedGroups(handled, categoryOf);
  const under = categories.filter(([, own]) => !meetsTarget(toLevels(own), cutoff, target));
  return categories.length > 1 ? under.map(([category]) => category) : [];
}

function countLevelRows(levels: readonly Level[]): number {
  return sum(levels.map(({ rows }) => rows));
}

/** A cell that the draw left out. A slice whose own rows share no cluster needs no draw, however large another's are. */
function findUndrawn(cells: Tally, { clustering }: Ledger): Cell | undefined {
  if (clustering === "none") return undefined;
  const checked = cells.filter(isCheckable);
  const areIndependent = clustering === "named" && countClusters(sumMoments(checked, () => 0)) === null;
  return areIndependent ? undefined : checked.find(({ independent }) => !independent);
}

/** The rows to test. Where they share clusters, `drawn` holds those that the draw took; otherwise it is `all`. */
interface Trial {
  readonly all: readonly Level[];
  readonly drawn: readonly Level[];
  readonly claim: Claim;
  readonly factorAt?: FactorAt | undefined;
}

function meetsTarget(levels: readonly Level[], cutoff: number, target: number): boolean {
  const handled = levels.filter(({ probability }) => clears(probability, cutoff));
  const rows = countLevelRows(handled);
  return (rows - sum(handled.map(({ errors }) => errors))) / rows >= target;
}

/** A draw from clusters can be lucky, so its cutoff is never looser than that of all rows. That only lowers the risk. */
function runTrial({ all, drawn, claim, factorAt }: Trial): Pick<Certificate, "cutoff" | "withheld"> {
  const ofAllRows = certifyCutoff(all, claim, factorAt);
  if (drawn === all) return { cutoff: ofAllRows, withheld: null };
  const ofDraw = listCertified(drawn, claim, factorAt);
  const cutoff = ofDraw.findLast((own) => clears(own, ofAllRows ?? "never"));
  if (cutoff !== undefined && meetsTarget(all, cutoff, claim.target)) return { cutoff, withheld: null };
  const isRefuted = ofDraw.length > 0 || (all.length > 0 && naiveCutoff(all, claim.target) === null);
  return { cutoff: null, withheld: isRefuted ? "allRowsMiss" : null };
}

/** A gap in the sample stops a proof if these rows, or more like them, would give one without it. */
function isStoppedByGap({ factorAt, ...fair }: Trial): boolean {
  const wouldProve = (factor?: FactorAt): boolean => moreRowsToCertify(fair.drawn, fair.claim, "same", factor) !== null;
  return runTrial(fair).cutoff !== null || (wouldProve() && !wouldProve(factorAt));
}

function decide(trial: Trial, cells: Tally, isEmpty: boolean): Pick<Certificate, "cutoff" | "withheld"> {
  if (isEmpty) return { cutoff: null, withheld: "oneVerdict" };
  if (trial.drawn !== trial.all && findClustering(cells) === "mixed") return { cutoff: null, withheld: "mixedDraws" };
  const outcome = runTrial(trial);
  return outcome.cutoff === null && isStoppedByGap(trial) ? { cutoff: null, withheld: "unfairSample" } : outcome;
}

/** `isEmpty` is about the whole run: one slice of a sound run may well have a single verdict. */
export function certifySlice(
  category: string | null,
  cells: Tally,
  ledger: Ledger,
  claim: Claim,
  isEmpty: boolean,
  proof: ProofRows = new ProofRows(cells),
): Certificate {
  const [above, undrawn] = [findCheckedAbove(cells), findUndrawn(cells, ledger)];
  const all = toLevels(proof.tested, above);
  const isDrawn = ({ independent }: Cell): boolean => independent;
  const drawn = undrawn ? toLevels(proof.tested.filter(isDrawn), above) : all;
  const factorAt = proof.sample.traceFactor("handled");
  const { cutoff, withheld } = decide({ all, drawn, claim, factorAt }, cells, isEmpty);
  const naive = naiveCutoff(proof.sample.thin.size > 0 ? toLevels(proof.asked, above) : all, claim.target);

  const found = [cutoff, naive].filter((own) => own !== null);
  const shrunk = found.length > 0 ? shrinkFor(cells, found) : [];
  function choiceAt(at: number | null, leftOut: readonly string[] = []): CutoffChoice {
    if (at === null) return { cutoff: null, shortCutoff: null, coverage: null, agreement: null, saving: null };
    const { coverage, agreement, cost } = measureFigures(ledger.accountAt(shrunk, at, new Set(leftOut)));
    return { cutoff: at, shortCutoff: shortenCutoff(cells, at), coverage, agreement, saving: cost?.saving ?? null };
  }
  const needsRows = cutoff === null && !withheld;
  const untested = cutoff === null ? [] : proof.listUntested(cutoff);
  const under = cutoff === null ? [] : categoriesUnder(shrunk, cutoff, claim.target);
  return {
    category,
    ...choiceAt(cutoff, untested),
    ...claim,
    rows: countLevelRows(drawn),
    unit: undrawn ? "cluster" : "row",
    drawnFrom: undrawn ? { rows: countLevelRows(all), largestCluster: undrawn.largestCluster } : null,
    withheld,
    shortfall: proof.sample.discount("handled", reachesAt(cutoff ?? 0)).shortfall,
    naive: choiceAt(naive),
    moreRows: needsRows ? moreRowsToCertify(drawn, claim, "same", factorAt) : null,
    moreRowsAtBest: needsRows ? moreRowsToCertify(drawn, claim, "none", factorAt) : null,
    underTarget: under.filter((name) => !untested.includes(name)),
    untested,
  };
}

/** One certificate for all rows, then one for each group and each category. `setting` is the first as cutoffs to apply. */
export function certifySlices(
  tally: WholeTally,
  options: CompareOptions,
  claim: Claim,
): { certified: Certificate[]; setting: BySlice<Cutoff> | null } {
  const ledger = new Ledger(shrinkFor(tally, []), options);
  const [ofAllRows, isEmpty] = [new ProofRows(tally), findEmptyVerdict(tally) !== null];
  const certified = [...cellsBySlice(tally, ledger.slices)].map(([name, cells]) =>
    certifySlice(name, cells, ledger, claim, isEmpty, name === null ? ofAllRows : undefined),
  );
  const cutoff = certified[0]?.shortCutoff ?? null;
  return { certified, setting: cutoff === null ? null : ofAllRows.settingAt(cutoff) };
}
