import { fieldOption, say } from "../../base/message.js";
import type { Scale } from "../../base/scale.js";
import { count, list, type Maybe, plural, sentences } from "../../base/words.js";
import {
  type Blocks,
  charts,
  MOST_LISTED,
  note,
  type Section,
  section,
  shownOf,
  type TableCell,
  table,
  text,
} from "../../report/blocks.js";
import { decimal, pValue } from "../../report/numbers.js";
import type { Comparison } from "../measure/comparison.js";
import type { RankedSystem, Ranking, Swap } from "../measure/ranking.js";
import { rankChart } from "./grading-charts.js";
import { isTwoStage } from "./key-figures.js";
import { capitalise, chooseWords, explainSteps, scoreRange, scoreText } from "./scale-words.js";

const MOST_CHARTED = 40;

const ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/** "third", or "a tie with B for second and third". */
function namePlace(own: RankedSystem, systems: readonly RankedSystem[]): string {
  const ordinal = (rank: number): string => ORDINALS[rank - 1] ?? `place ${rank}`;
  const level = systems.filter((other) => other !== own && other.candidateRank === own.candidateRank);
  const [best, worst] = [ordinal(own.candidateRank), ordinal(own.candidateRank + level.length)];
  if (level.length === 0) return best;
  return `a tie with ${list(level, 3, ({ system }) => system)} for ${best} ${level.length === 1 ? "and" : "to"} ${worst}`;
}

function isReal({ pValue: p }: Swap): boolean {
  return p < 0.05;
}

function keepsRanks(systems: readonly RankedSystem[]): boolean {
  return systems.every(({ referenceRank, candidateRank }) => referenceRank === candidateRank);
}

function losesFirstPlace({ systems }: Ranking): boolean {
  return systems.some(({ referenceRank, candidateRank }) => referenceRank === 1 && candidateRank > 1);
}

function describeWinner(systems: readonly RankedSystem[], grader: string): string {
  const names = (some: readonly RankedSystem[]): string => list(some, 3, ({ system }) => system);
  const best = systems.filter(({ referenceRank }) => referenceRank === 1);
  const chosen = systems.filter(({ candidateRank }) => candidateRank === 1);
  const [winner] = best as [RankedSystem];
  const lead = `${names(chosen)} ${chosen.length > 1 ? "tie for first" : "comes first"}`;
  if (best.length > 1) return `The trusted judge ties ${names(best)} for first, and under ${grader} ${lead}.`;
  if (winner.candidateRank > 1)
    return `The best system changes: the trusted judge puts ${winner.system} first, but under ${grader} ${lead} and ${winner.system} falls to ${namePlace(winner, systems)}.`;
  return chosen.length > 1
    ? `${winner.system} is first by the trusted judge, but under ${grader} ${lead}.`
    : `${winner.system} stays first of ${count(systems.length)} systems under ${grader}.`;
}

export function describeRanking({ ranking }: Comparison): Maybe<string> {
  return ranking && ranking.systems.length > 1 && describeWinner(ranking.systems, "the cheap judge");
}

/** The same, only where the trusted judge's best system loses its place. */
export function describeUpset(comparison: Comparison): Maybe<string> {
  return comparison.ranking && losesFirstPlace(comparison.ranking) && describeRanking(comparison);
}

function describeSwaps({ systems, swaps }: Ranking): string {
  const pairs = (systems.length * (systems.length - 1)) / 2;
  if (swaps.length === 0)
    return keepsRanks(systems)
      ? "No two systems change order."
      : "No pair is reversed, but the two judges tie different systems.";
  const real = swaps.filter(isReal).length;
  const which =
    swaps.length === 1
      ? `the trusted judge itself ${real === 1 ? "can" : "cannot"} tell those two apart`
      : real === 0
        ? "the trusted judge itself cannot tell any of those apart"
        : `in ${count(real)} of those, the trusted judge can tell the two apart`;
  return `Of ${plural(pairs, "pair")} of systems, ${plural(swaps.length, "changes", "change")} order; ${which}.`;
}

/** Past this share of a system's rows, its score under the cheap judge is largely the trusted judge's own. */
const MOST_WITHOUT_VERDICT = 0.05;

/** Why an unchanged ranking may show less than it seems to. */
function describeRankingGaps({ systems, unnamed, unranked }: Ranking): string {
  const shareWithout = (own: RankedSystem): number => own.withoutCheapVerdict / own.rows;
  const thin = systems
    .filter((own) => shareWithout(own) > MOST_WITHOUT_VERDICT)
    .sort((a, b) => shareWithout(b) - shareWithout(a));
  const describe = ({ system, withoutCheapVerdict, rows }: RankedSystem): string =>
    `${count(withoutCheapVerdict)} of ${plural(rows, "row")} of ${system}`;
  return sentences(
    thin.length > 0 && `The trusted judge's verdict stands in for the cheap judge's on ${list(thin, 3, describe)}.`,
    unnamed > 0 &&
      `Left out: ${plural(unnamed, "row")} with no system. Name it in the trusted judge's run or a side table, or a system may gain by losing its hard rows.`,
    unranked.length > 0 && `Not ranked, with no row that the trusted judge graded: ${list(unranked, 5)}.`,
  );
}

function swapBlocks(swaps: readonly Swap[], grader: string, hasClusters: boolean): Blocks {
  const clearestFirst = swaps.toSorted((a, b) => a.pValue - b.pValue);
  const toRealCell = (swap: Swap): TableCell => (isReal(swap) ? { text: "yes", tone: "bad" } : "no");
  return [
    table("Pairs that change order", clearestFirst.slice(0, MOST_LISTED), [
      ["The trusted judge prefers", ({ higher }) => higher],
      [`${capitalise(grader)} prefers`, ({ lower }) => lower, "name"],
      ["Can the trusted judge tell them apart?", toRealCell, "name"],
      ["p", (swap) => pValue(swap)],
    ]),
    note(
      "p tests the gap between the two by the trusted judge's own verdicts, and is not adjusted for the number of pairs.",
      !hasClusters &&
        say`If the systems answered the same questions, name the question with ${fieldOption("cluster")}: the test is then paired, and sees smaller gaps.`,
      shownOf(swaps.length),
    ),
  ];
}

/** Under about this many checks a system, their noise reorders the systems more than the cheap judge's errors do. */
const CHECKS_TO_RANK_BY = 50;

function correctedBlocks({ corrected }: Ranking, scale: Scale): Blocks {
  const areFew = corrected.some(({ checked }) => checked < CHECKS_TO_RANK_BY);
  return [
    table("Corrected scores by system", corrected.slice(0, MOST_CHARTED), [
      ["System", ({ system }) => system],
      ["As recorded", ({ recorded }) => scoreText(scale, recorded)],
      ["Corrected", ({ estimate }) => scoreText(scale, estimate)],
      ["95% interval", ({ interval }) => scoreRange(scale, interval)],
      [corrected[0]?.by === "audit" ? "Audits" : "Labels", ({ checked }) => count(checked)],
    ]),
    note(
      areFew &&
        `With under about ${CHECKS_TO_RANK_BY} checks a system, the corrected order is less reliable than the recorded one: read the intervals, and do not rank by them.`,
      shownOf(corrected.length, MOST_CHARTED, "the best"),
    ),
  ];
}

export function rankingSection(comparison: Comparison): Section {
  const { ranking, scale, overall } = comparison;
  const title = "Does the ranking change?";
  if (!ranking) return section("ranking", title);
  const { systems, swaps } = ranking;
  const gaps = describeRankingGaps(ranking);
  const noRanking = "There is no ranking: that takes two systems, each with rows that the trusted judge's run graded.";
  const corrected = ranking.corrected.length > 0 && correctedBlocks(ranking, scale);
  if (systems.length < 2) return section("ranking", title, corrected || text(noRanking, gaps));
  const hasStandIns = systems.some(({ withoutCheapVerdict }) => withoutCheapVerdict > 0);
  const [grader, heading] = isTwoStage(comparison)
    ? ["the two-stage grader", "Two-stage"]
    : ["the cheap judge", "Cheap judge"];
  const tone =
    keepsRanks(systems) && !gaps ? "good" : losesFirstPlace(ranking) || swaps.some(isReal) ? "bad" : "unsure";
  const shown = systems.filter((own, place) => place < MOST_CHARTED || own.candidateRank === 1);
  const rows = systems.map((system) => system.rows);
  return section("ranking", title, [
    { kind: "status", tone, text: sentences(describeWinner(systems, grader), describeSwaps(ranking), gaps) },
    text(
      `Each system's ${chooseWords(scale).score} is taken on all its rows that the trusted judge graded.`,
      hasStandIns &&
        "Where the cheap judge gave no verdict, or graded another answer, the trusted judge's verdict counts in both scores.",
      explainSteps(scale),
      ranking.kendallTau !== null &&
        `Kendall's tau between the two orders is ${decimal(ranking.kendallTau, 2)}, where 1 is the same order.`,
      Math.min(...rows) < 0.9 * Math.max(...rows) &&
        "The systems have different numbers of rows, so they may not have faced the same questions.",
    ),
    charts(rankChart(shown, heading)),
    table("Systems", shown, [
      ["System", ({ system }) => system],
      ["Rows", (system) => count(system.rows)],
      hasStandIns && ["No cheap verdict", ({ withoutCheapVerdict }) => count(withoutCheapVerdict)],
      ["Trusted judge", ({ reference }) => scoreText(scale, reference)],
      ["Rank", ({ referenceRank }) => count(referenceRank)],
      [heading, ({ candidate }) => scoreText(scale, candidate)],
      ["Its rank", ({ candidateRank }) => count(candidateRank)],
    ]),
    note(shownOf(systems.length, shown.length, "the best")),
    corrected,
    swaps.length > 0 && swapBlocks(swaps, grader, overall.clusters !== null),
  ]);
}
