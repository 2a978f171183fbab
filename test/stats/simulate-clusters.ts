import { drawFromClusters } from "../../src/grading/pair/cluster-draw.js";
import { boundErrors } from "../../src/grading/proof/bounds.js";
import { listIds } from "../../src/grading/read/id-list.js";
import { certifyCutoff } from "../../src/stats/certify.js";
import { clusteredBounds, clusteredMcNemar } from "../../src/stats/cluster-robust.js";
import { ClusterSums } from "../../src/stats/cluster-sums.js";
import { seededRandom } from "../../src/stats/random.js";

/** The share of seeded runs in which something holds. */
function shareOfRuns(runs, holds) {
  const random = seededRandom(11);
  return Array.from({ length: runs }, (_, run) => holds(random, run)).filter(Boolean).length / runs;
}

/** `valueIn` gives, for one cluster, a function that draws each row's value. By default, sizes run from 10 to 89. */
function drawSums(random, clusters, valueIn, sizeOf = (_cluster) => 10 + Math.floor(80 * random())) {
  const sums = new ClusterSums();
  const counts = new Map();
  for (let cluster = 0; cluster < clusters; cluster += 1) {
    const [size, value] = [sizeOf(cluster), valueIn()];
    const values = Array.from({ length: size }, value);
    for (const own of new Set(values)) {
      const rows = values.filter((other) => other === own).length;
      sums.add({ rows, clusters: [cluster, rows] }, own);
      counts.set(own, (counts.get(own) ?? 0) + rows);
    }
  }
  return { moments: sums.moments, counts };
}

/** The rows that the certificates' draw takes, and the size of the largest cluster. */
export function drawRowsFromClusters(rows) {
  const numbers = new Map([...new Set(rows.map(({ cluster }) => cluster))].map((name, number) => [name, number]));
  const { taken, largest } = drawFromClusters({
    rows: rows.keys(),
    clusters: numbers.size,
    clusterOf: (at) => (rows[at].cluster === null ? -1 : numbers.get(rows[at].cluster)),
    ids: listIds(rows.map(({ id }) => id)),
    idIndexOf: (at) => at,
  });
  return { drawn: taken.map((at) => rows[at]), largest };
}

function boundsOf({ moments }, tail) {
  return clusteredBounds({ successes: moments.total, trials: moments.rows }, moments, tail);
}

/** Each cluster errs one way only, and either way is as likely. */
function shareCalledLeaning(sizeOf?) {
  return shareOfRuns(2000, (random) => {
    const valueIn = () => {
      const direction = random() < 0.5 ? 1 : -1;
      return () => (random() < 0.2 ? direction : 0);
    };
    const { moments, counts } = drawSums(random, 25, valueIn, sizeOf);
    return clusteredMcNemar({ lenient: counts.get(1) ?? 0, strict: counts.get(-1) ?? 0 }, moments).pValue < 0.05;
  });
}

export const SIMULATIONS = {
  /** Most clusters err on 10%, and one in twenty on all rows, so the truth is 85.5%. 28% of samples hold no such cluster. */
  "rare bad clusters let a false bar of 86% pass": () =>
    shareOfRuns(2000, (random) => {
      const { moments } = drawSums(random, 25, () => {
        const rate = random() < 0.05 ? 1 : 0.1;
        return () => Number(random() < rate);
      });
      return boundErrors(moments)(0.05, 1)[1] <= 0.14;
    }),

  /** Each cluster's agreement is uniform from 60% to 100%, so the truth is 80%. */
  "the 95% interval misses the true agreement": () =>
    shareOfRuns(2000, (random) => {
      const sample = drawSums(random, 25, () => {
        const rate = 0.6 + 0.4 * random();
        return () => Number(random() < rate);
      });
      const [low, high] = boundsOf(sample, 0.025);
      return low > 0.8 || high < 0.8;
    }),

  /** One cluster in twenty is wrong on 40% of its rows, so the truth is 98%, and 28% of samples hold no such cluster. */
  "a false bar of 99% is shown at 95%": () =>
    shareOfRuns(2000, (random) => {
      const sample = drawSums(random, 25, () => {
        const rate = random() < 0.05 ? 0.6 : 1;
        return () => Number(random() < rate);
      });
      return boundsOf(sample, 0.05)[0] >= 0.99;
    }),

  "an even grader is called leaning at p < 0.05": () => shareCalledLeaning(),
  "the same, with one cluster of 400 rows among those of 20": () =>
    shareCalledLeaning((cluster) => (cluster === 0 ? 400 : 20)),

  /** One cluster in ten has six rows, and 13% of those disagree. All others are single and right: the truth is 94.8%. */
  "a false 95% is certified, with the errors in large clusters": () =>
    shareOfRuns(300, (random, run) => {
      const rows = Array.from({ length: 600 }, (_, cluster) => {
        const size = random() < 0.1 ? 6 : 1;
        return Array.from({ length: size }, (_row, at) => ({
          id: `${run} ${cluster} ${at}`,
          cluster,
          isWrong: size > 1 && random() < 0.13,
        }));
      }).flat();
      const { drawn } = drawRowsFromClusters(rows);
      const level = { probability: 1, rows: drawn.length, errors: drawn.filter(({ isWrong }) => isWrong).length };
      return certifyCutoff([level], { target: 0.95, delta: 0.05 }) !== null;
    }),
};
