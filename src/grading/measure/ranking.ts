import { sortedGroups } from "../../base/group-by.js";
import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { buildScorer, type Label } from "../../base/scale.js";
import { byText, count } from "../../base/words.js";
import { visitClusters } from "../../stats/cluster-sums.js";
import { sum } from "../../stats/counts.js";
import { kendallTau, rankDescending } from "../../stats/ranks.js";
import { studentPValue } from "../../stats/special-functions.js";
import { type Cell, countRows, scaleOf, type Tally } from "../pair/tally.js";
import { averageScore, type CorrectedScore, correctScore } from "./corrected.js";
import { type CutoffMap, routeUnder } from "./route.js";

export interface RankedSystem {
  readonly system: string;
  /** Its rows that the trusted judge graded. */
  readonly rows: number;
  /** Of those, the rows with no cheap verdict on the same answer. The trusted judge's stands in both scores. */
  readonly withoutCheapVerdict: number;
  /** Its mean score by the trusted judge, and by the grader at the cutoffs in force. */
  readonly reference: number;
  readonly candidate: number;
  /** 1 is the best. Equal scores share a rank. */
  readonly referenceRank: number;
  readonly candidateRank: number;
}

/** Two systems that the graders put in opposite orders. */
export interface Swap {
  /** The one that the trusted judge prefers, and the one that the other grader does. */
  readonly higher: string;
  readonly lower: string;
  /** Of the gap between the two by the trusted judge's own verdicts. From 0.05 up, it cannot tell them apart. */
  readonly pValue: number;
}

export interface Ranking {
  /** In the trusted judge's order. */
  readonly systems: readonly RankedSystem[];
  /** Kendall's tau-b: 1 for the same order, −1 for the reverse. Null where a grader ties them all. */
  readonly kendallTau: number | null;
  readonly swaps: readonly Swap[];
  /** Rows that the trusted judge graded, but that name no system, and are left out. */
  readonly unnamed: number;
  /** Systems with no row that the trusted judge graded. */
  readonly unranked: readonly string[];
  /** Each system that has audits or fair labels, highest recorded score first. */
  readonly corrected: readonly (CorrectedScore & { readonly system: string })[];
}

/** Every pair is looked at, and may be listed. */
const MOST_SYSTEMS = 300;

/** What it takes to test one system's mean against another's: each cluster's pull on it, and that of the lone rows. */
interface Spread {
  readonly mean: number;
  readonly byCluster: ReadonlyMap<number, number>;
  readonly lone: { rows: number; variance: number };
}

function measureSpread(cells: Tally): Spread {
  const [mean, rows] = [averageScore(cells, ({ reference }) => reference), countRows(cells)];
  const [byCluster, lone] = [new Map<number, number>(), { rows: 0, variance: 0 }];
  const scoreOf = buildScorer(scaleOf(cells));
  for (const cell of cells) {
    const pull = (scoreOf(cell.reference as Label) - mean) / rows;
    const alone = visitClusters(cell, (cluster, shared) =>
      byCluster.set(cluster, (byCluster.get(cluster) ?? 0) + shared * pull),
    );
    lone.rows += alone;
    lone.variance += alone * pull ** 2;
  }
  return { mean, byCluster, lone };
}

/**
 * A t test of two means with a cluster-robust variance. Where the systems answered the same questions and those are the
 * clusters, a question's difficulty cancels, and this is the paired t test.
 */
function testGap(a: Spread, b: Spread): number {
  const names = new Set([...a.byCluster.keys(), ...b.byCluster.keys()]);
  const clusters = names.size + a.lone.rows + b.lone.rows;
  const shared = sum([...names].map((name) => ((a.byCluster.get(name) ?? 0) - (b.byCluster.get(name) ?? 0)) ** 2));
  const variance = (clusters / (clusters - 1)) * (shared + a.lone.variance + b.lone.variance);
  // With no spread at all, only the number of clusters speaks: each could have gone either way.
  if (!(variance > 0)) return Math.min(1, 2 * 0.5 ** Math.min(names.size + a.lone.rows, names.size + b.lone.rows));
  return studentPValue((a.mean - b.mean) / Math.sqrt(variance), clusters - 1);
}

/** Null where no systems were named. */
export function rankSystems(tally: Tally, cutoffs: CutoffMap): Ranking | null {
  if (tally.every(({ system }) => system === null)) return null;
  if (!scaleOf(tally).ordered)
    throw new InputError(
      say`${option("rankBy")} needs scores, and ${option("labels")} have no order. Use ${option("scale")}, or a pass and a fail.`,
    );
  // A system must not gain by the loss of its hard rows, which are those that a cheap judge most often fails on.
  const graded = tally.filter(({ reference }) => reference !== null);
  const bySystem = sortedGroups(
    graded.filter(({ system }) => system !== null),
    ({ system }) => system as string,
  );
  const names = [...new Set(tally.flatMap(({ system }) => system ?? []))].sort(byText);
  if (names.length > MOST_SYSTEMS)
    throw new InputError(
      say`${option("rankBy")} finds ${count(names.length)} systems, past the limit of ${MOST_SYSTEMS}. Name a coarser column.`,
    );

  const atCutoff = (cell: Cell): Label | null =>
    cell.step === "comparable" && routeUnder(cutoffs, cell) === "handled" ? cell.first : cell.reference;
  // Scores such as 0.1 add up differently in another order, which must not break a tie.
  const settle = (score: number): number => Number(score.toPrecision(13));
  const spreads = new Map(bySystem.map(([system, cells]) => [system, measureSpread(cells)]));
  const trusted = [...spreads.values()].map(({ mean }) => settle(mean));
  const tested = bySystem.map(([, cells]) => settle(averageScore(cells, atCutoff)));
  const [trustedRanks, testedRanks] = [rankDescending(trusted), rankDescending(tested)];
  const systems = bySystem
    .map(([system, cells], at) => ({
      system,
      rows: countRows(cells),
      withoutCheapVerdict: countRows(cells, ({ step }) => step !== "comparable"),
      reference: trusted[at] as number,
      candidate: tested[at] as number,
      referenceRank: trustedRanks[at] as number,
      candidateRank: testedRanks[at] as number,
    }))
    .sort((a, b) => a.referenceRank - b.referenceRank || a.candidateRank - b.candidateRank);
  const spreadOf = ({ system }: RankedSystem): Spread => spreads.get(system) as Spread;
  const swaps = systems.flatMap((high) =>
    systems
      .filter((low) => low.referenceRank > high.referenceRank && low.candidateRank < high.candidateRank)
      .map((low) => ({ higher: high.system, lower: low.system, pValue: testGap(spreadOf(high), spreadOf(low)) })),
  );
  return {
    systems,
    kendallTau: kendallTau(trusted, tested),
    swaps,
    unnamed: countRows(graded, ({ system }) => system === null),
    unranked: names.filter((name) => !spreads.has(name)),
    corrected: names
      .flatMap((system) =>
        correctScore(tally, (cell) => cell.system === system)
          .slice(-1)
          .map((score) => ({ system, ...score })),
      )
      .sort((a, b) => b.recorded - a.recorded),
  };
}
