import { expect, test } from "vitest";
import { compare, diff, pairRuns } from "../../../../src/index.js";
import { seededRandom } from "../../../../src/stats/random.js";

const [DRAWS, ROWS, SCALE] = [200, 240, [1, 2, 3, 4, 5]];
const clip = (score) => Math.min(5, Math.max(1, score));

/** The share of seeded draws in which an interval holds its true value. With 200, under 92% would be rare at a true 95%. */
async function measureCoverage(draw) {
  const random = seededRandom(24);
  let covered = 0;
  for (let at = 0; at < DRAWS; at += 1) {
    const { interval, truth } = await draw(random);
    covered += Number(interval[0] <= truth && truth <= interval[1]);
  }
  return covered / DRAWS;
}

/** A pass rate that goes from 60% to 65%, under a cheap judge that passes more of the new run's failures. */
function drawLogs(random, clusterSize) {
  const luck = Array.from({ length: ROWS }, () => (random() < 0.5 ? -0.2 : 0.2));
  return [0, 1].map((side) =>
    Array.from({ length: ROWS }, (_, id) => {
      const cluster = Math.floor(id / clusterSize);
      const trusted = random() < 0.6 + side * (0.05 + luck[cluster]) ? "pass" : "fail";
      const verdict = random() < (side ? 0.4 : 0.05) ? "pass" : trusted;
      return { id, cluster, verdict, ...(random() < 0.25 && { audit_rate: 0.25, audit_verdict: trusted }) };
    }),
  );
}

test.each([1, 10])(
  "the corrected difference covers in clusters of %d, where the recorded one does not",
  async (size) => {
    const coverageOf = (pick) =>
      measureCoverage(async (random) => ({ ...pick((await diff(...drawLogs(random, size))).overall), truth: 0.05 }));
    expect(await coverageOf(({ corrected }) => corrected)).toBeGreaterThan(0.92);
    expect(await coverageOf((recorded) => recorded)).toBeLessThan(0.7);
  },
);

test("the corrected difference covers on a scale", async () => {
  const coverage = await measureCoverage(async (random) => {
    const runs = [0, 1].map((side) =>
      Array.from({ length: ROWS }, (_, id) => {
        const trusted = 2 + Math.floor(3 * random());
        return {
          id,
          verdict: trusted + Number(random() < 0.3 * side),
          ...(random() < 0.25 && { audit_rate: 0.25, audit_verdict: trusted }),
        };
      }),
    );
    return { ...(await diff(...runs, { scale: SCALE })).overall.corrected, truth: 0 };
  });
  expect(coverage).toBeGreaterThan(0.92);
});

test.each([
  ["one chance of a label", 0.2, 0.2],
  ["chances that differ a little", 0.2, 0.3],
  ["chances that differ fivefold", 0.1, 0.5],
])("the corrected mean covers with %s", async (_name, ...chances) => {
  const coverage = await measureCoverage(async (random) => {
    const rows = Array.from({ length: ROWS }, (_, id) => {
      const verdict = 1 + Math.floor(5 * random());
      return { id, category: id % 2, verdict, people: clip(verdict - (id % 2) - Math.floor(2 * random())) };
    });
    const candidate = rows.map((row) => ({ ...row, truth: random() < chances[row.category] ? row.people : null }));
    const [corrected] = compare(await pairRuns({ candidate, scale: SCALE, randomLabels: true })).corrected;
    return { ...corrected, truth: rows.reduce((total, { people }) => total + people, 0) / ROWS };
  });
  expect(coverage).toBeGreaterThan(0.92);
});

test("a judge's gap to the raters covers", async () => {
  const coverage = await measureCoverage(async (random) => {
    const rate = (right) => (random() < right ? "pass" : "fail");
    const candidate = Array.from({ length: 60 }, (_, id) => ({
      id,
      verdict: rate(0.8),
      truth: [rate(0.9), rate(0.9), rate(0.9)],
    }));
    // Two raters agree with the chance 0.9² + 0.1², and the judge with one with 0.8 × 0.9 + 0.2 × 0.1.
    return { ...compare(await pairRuns({ candidate })).people.first, truth: 0.74 - 0.82 };
  });
  expect(coverage).toBeGreaterThan(0.92);
});
