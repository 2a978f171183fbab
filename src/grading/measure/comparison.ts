import { type Cutoff, clears } from "../../base/cutoff.js";
import { InputError } from "../../base/input-error.js";
import { fieldOption, type Message, option, say } from "../../base/message.js";
import { requireWhole } from "../../base/options.js";
import type { Scale } from "../../base/scale.js";
import { count } from "../../base/words.js";
import { share } from "../../stats/counts.js";
import { holm } from "../../stats/holm.js";
import { byImportance, type Disagreement, splitAtLimit, type UnlistedRows } from "../pair/disagreements.js";
import { countFunnel, type Funnel, type PassRates, passRatesAt } from "../pair/funnel.js";
import { warnOfUndrawnLabels } from "../pair/label-draw.js";
import type { Pairing } from "../pair/pairing.js";
import type { WholeTally } from "../pair/tally.js";
import { categoryOf } from "../read/row.js";
import type { Account } from "./account.js";
import type { Truth } from "./accuracy.js";
import { cautionsOn } from "./cautions.js";
import { type CorrectedScore, correctScore } from "./corrected.js";
import { requireProbabilities } from "./curve.js";
import { type Cost, type Figures, measureCost, measureFigures } from "./figures.js";
import { type GridTally, shrinkFor } from "./grid-tally.js";
import { type Ledger, ledgerAt } from "./ledger.js";
import type { Confusion } from "./paired-totals.js";
import { measurePeople, type People } from "./people.js";
import { type Ranking, rankSystems } from "./ranking.js";
import type { CutoffMap } from "./route.js";
import { measureScores, type Scores } from "./scores.js";
import { type CompareOptions, numericCutoffs } from "./slices.js";
import { measureWholeClusters, type WholeClusters } from "./whole-clusters.js";

export interface SliceFigures extends Figures {
  /** Null where the run is taken as recorded; `mixed` where the slice's categories have different ones. */
  readonly cutoff: Cutoff | "mixed" | null;
  /** Of the compared rows. */
  readonly confusion: Confusion;
  readonly scores: Scores | null;
  readonly scoresAtCutoff: Scores | null;
  /** This slice's share of what the two-stage grader costs in all. */
  readonly costShare: number | null;
  readonly truth: Truth | null;
}

export interface CategoryFigures extends SliceFigures {
  readonly category: string;
  /** Adjusted for the categories that have compared rows. */
  readonly pValueHolm: number | null;
}

export interface GroupFigures extends SliceFigures {
  readonly group: string;
  readonly members: readonly string[];
}

export interface EvalCost extends Cost {
  /** The same for several evals. Null unless their number was given. */
  readonly trainingRun: { readonly evals: number; readonly allReference: number; readonly twoStage: number } | null;
}

/** Two runs at one choice of cutoffs. */
export interface Comparison {
  /** A stored tally holds no ids, so it has no list of disagreeing rows. */
  readonly source: Pairing["source"];
  readonly scale: Scale;
  readonly pairing: Funnel;
  readonly passRates: { readonly identical: PassRates; readonly changed: PassRates };
  /** Whether the candidate is the log of a two-stage grader that ran. */
  readonly live: boolean;
  readonly overall: SliceFigures;
  readonly categories: readonly CategoryFigures[];
  readonly groups: readonly GroupFigures[];
  readonly scores: Scores | null;
  readonly scoresAtCutoff: Scores | null;
  /** From audits, and from labels. Empty with neither, and where verdicts have no order. */
  readonly corrected: readonly CorrectedScore[];
  readonly cost: EvalCost | null;
  /** `cost` counts each row by itself. Null where no rows share a cluster. */
  readonly wholeClusters: WholeClusters | null;
  readonly truth: Truth | null;
  /** Null unless an answer has several ratings. */
  readonly people: People | null;
  /** Null unless systems were named. */
  readonly ranking: Ranking | null;
  /** Labels that were left out, since they were given to another answer than the cheap judge's. */
  readonly mismatchedLabels: number | null;
  readonly ungradedReasons: Pairing["ungradedReasons"];
  /** The handled rows that disagree, lenient first, up to a limit for each direction. */
  readonly disagreements: readonly Disagreement[];
}

function withTrainingRun(cost: Cost | null, evals: number | undefined): EvalCost | null {
  if (evals === undefined) return cost && { ...cost, trainingRun: null };
  requireWhole(evals, "evals", 1);
  if (!cost) return null;
  return { ...cost, trainingRun: { evals, allReference: evals * cost.allReference, twoStage: evals * cost.twoStage } };
}

/** Each slice has a confusion matrix of its own. */
const MOST_CONFUSION_COUNTS = 5e6;

function requireRoomForConfusions({ accounts, scale }: Ledger): void {
  if (accounts.length * scale.labels.length ** 2 <= MOST_CONFUSION_COUNTS) return;
  throw new InputError(
    say`${count(accounts.length)} slices with ${scale.labels.length} verdicts are past the limit of ${count(MOST_CONFUSION_COUNTS)} counts. Name a coarser column with ${fieldOption("category")}.`,
  );
}

export function handledAmong(rows: readonly Disagreement[], cutoffs: CutoffMap): Disagreement[] {
  return rows.filter((row) => {
    const cutoff = cutoffs.get(categoryOf(row)) ?? null;
    return cutoff === null ? row.decidedBy !== "reference" : clears(row.probability, cutoff);
  });
}

export interface ComparedAtCutoffs extends UnlistedRows {
  readonly comparison: Comparison;
  readonly cutoffs: CutoffMap;
  readonly warnings: readonly Message[];
}

/** `shrunk` stands for the pairing's tally, where a smaller one that is exact at the cutoffs is at hand. */
export function compareAtCutoffs(
  pairing: Pairing,
  options: CompareOptions,
  shrunk: WholeTally | GridTally = pairing.tally,
  sample: WholeTally = pairing.tally,
): ComparedAtCutoffs {
  const tally = shrinkFor(shrunk, numericCutoffs(options.cutoff));
  const { ledger, cutoffs } = ledgerAt(tally, options);
  if ([...cutoffs.values()].some((cutoff) => typeof cutoff === "number")) requireProbabilities(pairing);
  requireRoomForConfusions(ledger);
  const funnel = countFunnel(tally, pairing.superseded);
  const warnings = [
    ...pairing.warnings,
    ...cautionsOn(tally, sample, funnel, ledger, options.prices ?? undefined),
    ...warnOfUndrawnLabels(tally),
  ];

  const wholeCost = measureCost(ledger.overall);
  if (options.evals !== undefined && !wholeCost)
    warnings.push(say`The cost of a training run needs prices: add ${option("prices")}.`);
  const empty = new Set(ledger.categories.filter(({ rows }) => rows === 0).map(({ name }) => name));
  function measureSlice(account: Account, members: readonly string[]): SliceFigures {
    const filled = members.filter((member) => !empty.has(member));
    const own = new Set((filled.length > 0 ? filled : members).map((member) => cutoffs.get(member) ?? null));
    const cutoff = own.size > 1 ? "mixed" : ([...own][0] ?? null);
    const figures = measureFigures(account);
    return {
      cutoff,
      ...figures,
      scores: measureScores(account.recorded),
      scoresAtCutoff: cutoff === null ? null : measureScores(account.twoStage),
      costShare: figures.cost && wholeCost && share(figures.cost.twoStage, wholeCost.twoStage),
      truth: ledger.measureTruth(account),
      confusion: account.compared.confusion,
    };
  }
  const overall = measureSlice(ledger.overall, ledger.slices.parts);
  const categories = ledger.categories.map((account) => {
    const category = account.name as string;
    return { category, ...measureSlice(account, [category]) };
  });
  const tested = categories.filter(({ compared }) => compared > 0);
  const adjusted = new Map(holm(tested.map(({ pValue }) => pValue ?? 1)).map((p, index) => [tested[index], p]));
  const { listed, unlisted } = splitAtLimit(handledAmong(pairing.disagreements, cutoffs), (row) => row.direction);

  const comparison: Comparison = {
    source: pairing.source,
    scale: ledger.scale,
    pairing: funnel,
    passRates: { identical: passRatesAt(tally, "comparable"), changed: passRatesAt(tally, "answerChanged") },
    live: tally.some((cell) => cell.decidedBy !== null),
    overall,
    categories: categories.map((slice) => ({
      ...slice,
      pValueHolm: ledger.scale.ordered ? (adjusted.get(slice) ?? 1) : null,
    })),
    groups: ledger.groups.map((account) => {
      const group = account.name as string;
      const members = ledger.slices.groups.get(group) ?? [];
      return { group, members, ...measureSlice(account, members) };
    }),
    scores: overall.scores,
    scoresAtCutoff: overall.scoresAtCutoff,
    corrected: correctScore(tally),
    cost: withTrainingRun(overall.cost, options.evals),
    wholeClusters: measureWholeClusters(tally, cutoffs, ledger.pricing, overall.cost),
    truth: overall.truth,
    people: measurePeople(tally),
    ranking: rankSystems(tally, cutoffs),
    mismatchedLabels: pairing.mismatchedLabels,
    ungradedReasons: pairing.ungradedReasons,
    disagreements: listed,
  };
  return { comparison, cutoffs, warnings, unlisted };
}

export function listAllDisagreements(
  { disagreements, overall, source }: Comparison,
  rest?: UnlistedRows,
): Disagreement[] {
  const rows = [...disagreements, ...(rest?.unlisted ?? [])].sort(byImportance);
  if (rows.length >= overall.differing) return rows;
  throw new InputError(
    source === "tally"
      ? "A tally holds no ids, so its disagreeing rows cannot be listed. Pair the runs themselves."
      : `This result, like those that the command line prints, holds only ${count(rows.length)} of the ${count(overall.differing)} disagreeing rows. Run the analysis in the library to get them all.`,
  );
}
