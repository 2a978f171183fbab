import { hash } from "node:crypto";
import { expect, test } from "vitest";
import { addUpClusters, ClusterSums, packCluster } from "../../src/stats/cluster-sums.js";
import { seededRandom } from "../../src/stats/random.js";
import { drawRowsFromClusters } from "./simulate-clusters.js";

test("clusters are added up, in the order of their numbers", () => {
  const packed = [packCluster(7, 1), packCluster(0, 2), packCluster(7, 16_000_000), packCluster(15_999_999, 1)];
  expect(addUpClusters(packed)).toEqual([0, 2, 7, 16_000_001, 15_999_999, 1]);
});

test.each([1, 4096])("the moments are those of the definition, where clusters' numbers are %i apart", (gap) => {
  const [random, sums, byCluster] = [seededRandom(gap), new ClusterSums(), new Map()];
  for (let row = 0; row < 5000; row += 1) {
    const [cluster, value] = [gap * Math.floor(900 * random()), Math.floor(3 * random()) - 1];
    sums.add({ rows: 1, clusters: [cluster, 1] }, value);
    byCluster.set(cluster, [...(byCluster.get(cluster) ?? []), value]);
  }
  const total = (values) => values.reduce((sum, value) => sum + value, 0);
  const overClusters = (measure) => total([...byCluster.values()].map((own) => measure(own.length, total(own))));
  expect(sums.moments).toEqual({
    clusters: byCluster.size,
    rows: 5000,
    total: overClusters((_m, t) => t),
    sizesSquared: overClusters((m) => m * m),
    totalsSquared: overClusters((_m, t) => t * t),
    products: overClusters((m, t) => m * t),
  });
});

test.each(["q", 'say "q"', "a\\b", "a\tb", "\u007f", "é", "日本", "q".repeat(248)])(
  "of clusters of one size, the draw takes the row with the smallest SHA-256, where ids start with %j",
  (start) => {
    const rows = Array.from({ length: 60 }, (_, n) => ({ id: `${start}${n}`, cluster: n % 20 }));
    const hashOf = ({ id }) => hash("sha256", JSON.stringify(["", id]));
    const byHash = rows.toSorted((a, b) => (hashOf(a) < hashOf(b) ? -1 : 1));
    const expected = rows.slice(0, 20).map(({ cluster }) => byHash.find((row) => row.cluster === cluster));
    expect(drawRowsFromClusters(rows)).toEqual({ drawn: expected, largest: 3 });
  },
);
