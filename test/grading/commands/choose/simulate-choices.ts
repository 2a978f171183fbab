import { PASS_FAIL } from "../../../../src/base/scale.js";
import { CutoffWalk } from "../../../../src/grading/commands/choose/safe-cutoff.js";
import { findBrokenLimit, NO_LIMITS } from "../../../../src/grading/proof/flip-limits.js";
import { seededRandom } from "../../../../src/stats/random.js";
import { drawRowsFromClusters } from "../../../stats/simulate-clusters.js";

const DELTA = 0.05;

/**
 * A row's probability is one of `levels`, all equally likely. A `lenient` or `strict` share of the rows at every level
 * flips, so the truth at a cutoff is that share times its coverage. In clusters, only the large ones flip, and wholly.
 */
const PLAIN = {
  runs: 1000,
  graders: 1,
  rows: 600,
  levels: 200,
  lenient: 0.04,
  strict: 0.02,
  limits: { ...NO_LIMITS, maxFlipped: 0.02 },
};
export const POPULATIONS = {
  "one grader": PLAIN,
  "three graders": { ...PLAIN, graders: 3, runs: 600 },
  "both limits": { ...PLAIN, lenient: 0.04, strict: 0.04, limits: { ...NO_LIMITS, maxFlipped: 0.04, maxShift: 0.02 } },
  "ties: ten probabilities": { ...PLAIN, levels: 10, lenient: 0.041, strict: 0.01 },
  "uneven clusters": {
    ...PLAIN,
    runs: 300,
    rows: 1500,
    lenient: 0.15,
    strict: 0,
    limits: { ...NO_LIMITS, maxFlipped: 0.05 },
    large: 4,
  },
};

function drawRows(random, { rows, levels, lenient, strict, large }) {
  const drawRow = (id, cluster, weight) => {
    const chance = random() / weight;
    const direction = chance < lenient ? "lenient" : chance < lenient + strict ? "strict" : null;
    const [first, reference] = { lenient: ["pass", "fail"], strict: ["fail", "pass"] }[direction] ?? ["pass", "pass"];
    return { id, cluster, probability: Math.ceil(random() * levels) / levels, first, final: first, reference };
  };
  if (!large) return Array.from({ length: rows }, () => drawRow("", null, 1));
  // Half of the rows are alone and right. The other half come as copies of one row, and flip twice as often.
  const name = () => String(random());
  const alone = Array.from({ length: rows / 2 }, () => drawRow(name(), null, 1e-12));
  const copies = (row) => Array.from({ length: large }, () => ({ ...row, id: name() }));
  return [
    ...alone,
    ...Array.from({ length: Math.round(rows / 2 / large) }, () => copies(drawRow("", name(), 2))).flat(),
  ];
}

function toCells(rows, isClustered) {
  const { drawn, largest } = drawRowsFromClusters(rows);
  const taken = new Set(drawn);
  for (const row of rows) {
    const independent = !isClustered || taken.has(row);
    Object.assign(row, {
      scale: PASS_FAIL,
      category: null,
      step: "comparable",
      rows: 1,
      independent,
      largestCluster: largest,
    });
  }
  return rows.sort((a, b) => b.probability - a.probability);
}

function readOffRows(cells, limits) {
  const counts = { differing: 0, lenient: 0, strict: 0 };
  let cutoff = null;
  for (const [at, { first, reference, probability }] of cells.entries()) {
    if (first !== reference)
      for (const count of ["differing", first === "pass" ? "lenient" : "strict"]) counts[count] += 1;
    if (findBrokenLimit({ ...counts, comparable: cells.length }, limits)) break;
    if (cells[at + 1]?.probability !== probability) cutoff = probability;
  }
  return cutoff;
}

/** The share of seeded runs in which any grader's cutoff truly breaks a limit: as certified, and as read off the rows. */
export function simulateChoices(name) {
  const [population, random] = [POPULATIONS[name], seededRandom(14)];
  const { runs, graders, levels, lenient, strict, limits, large } = population;
  function trulyBreaks(cutoff) {
    const coverage = cutoff === null ? 0 : 1 - cutoff + 1 / levels;
    const isOver = (rate, limit) => limit !== null && rate * coverage > limit + 1e-12;
    return isOver(lenient + strict, limits.maxFlipped) || isOver(Math.max(lenient, strict), limits.maxShift);
  }
  const totals = { broken: 0, chosen: 0, naive: 0 };
  for (let run = 0; run < runs; run += 1) {
    const samples = Array.from({ length: graders }, () => toCells(drawRows(random, population), large));
    const cutoffs = samples.map((cells) => new CutoffWalk(cells, DELTA / graders).findSafeCutoff(limits));
    totals.broken += Number(cutoffs.some(trulyBreaks));
    totals.chosen += Number(cutoffs.some((cutoff) => cutoff !== null));
    totals.naive += Number(samples.some((cells) => trulyBreaks(readOffRows(cells, limits))));
  }
  return Object.fromEntries(Object.entries(totals).map(([key, count]) => [key, count / runs]));
}
