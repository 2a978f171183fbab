import { expect, test } from "vitest";
import { compare, pairRuns, toText } from "../../../src/index.js";
import { runsOf } from "../../helpers.js";

/** By the trusted judge, "lucky" passes 6 of 10 and "steady" 8 of 10. `lose` is the fate of lucky's four failures. */
function runsWith(lose, namesInReference = true) {
  const kind = (count, system, verdict) => [
    count,
    verdict,
    { system, verdict, probability: 1 },
    namesInReference ? { system } : {},
  ];
  const { reference, candidate } = runsOf(
    kind(4, "lucky", "fail"),
    kind(6, "lucky", "pass"),
    kind(8, "steady", "pass"),
    kind(2, "steady", "fail"),
  );
  return { reference, candidate: candidate.flatMap((row, at) => (at < 4 ? lose(row) : row)), rankBy: "system" };
}

test.each([
  ["failed on them", (row) => ({ ...row, verdict: null, error: "timeout" })],
  ["has no row for them", () => []],
  ["graded other answers", (row) => ({ ...row, verdict: "pass", answer: "other" })],
])("a system does not win by its hard rows where the cheap judge %s", async (_, lose) => {
  const pairing = await pairRuns(runsWith(lose));
  for (const cutoff of [undefined, 0.9]) {
    const result = compare(pairing, { cutoff });
    expect(result.ranking.systems).toMatchObject([
      { system: "steady", rows: 10, withoutCheapVerdict: 0, reference: 0.8, candidate: 0.8, candidateRank: 1 },
      { system: "lucky", rows: 10, withoutCheapVerdict: 4, reference: 0.6, candidate: 0.6, candidateRank: 2 },
    ]);
    expect(toText(result).replace(/\s+/g, " ")).toContain("stands in for the cheap judge's on 4 of 10 rows of lucky");
  }
});

test("lost rows that only the cheap run would have named are counted, with the remedy", async () => {
  const result = compare(await pairRuns(runsWith(() => [], false)));
  expect(result.ranking.unnamed).toBe(4);
  expect(toText(result).replace(/\s+/g, " ")).toContain("4 rows with no system. Name it in the trusted judge's run");
});

test("rows that the trusted judge did not grade are in neither score", async () => {
  const runs = runsWith((row) => row);
  const reference = runs.reference.map((row, at) => (at < 10 ? { ...row, verdict: null } : row));
  expect(compare(await pairRuns({ ...runs, reference })).ranking).toMatchObject({
    systems: [{ system: "steady", rows: 10 }],
    unranked: ["lucky"],
  });
});
