import { expect, test } from "vitest";
import { packTally, unpackTally } from "../../../src/grading/pair/packed-tally.js";
import { pairedRows, pairRuns, sweep, toHtml } from "../../../src/index.js";

const rowsOf = (count, build) =>
  Array.from({ length: count }, (_, n) => ({ id: `q${n}`, verdict: "pass", ...build(n) }));

test("ids keep their text, and join, where only one run has a character past Latin-1", async () => {
  const reference = ["é", "a", "\u0161", "日本"].map((id) => ({ id, verdict: "fail" }));
  const rows = await pairedRows({ reference, candidate: ["a", "é"].map((id) => ({ id, verdict: "pass" })) });
  expect(rows.map(({ id, step }) => `${id} ${step}`)).toEqual([
    "a comparable",
    "é comparable",
    "š onlyReference",
    "日本 onlyReference",
  ]);
});

test("a field that few rows have is null on the rows before, between and after them", async () => {
  const rows = await pairedRows({ candidate: rowsOf(5000, (n) => n % 2000 === 1999 && { probability: 0.9 }) });
  expect(rows.filter(({ probability }) => probability !== null).map(({ id }) => id)).toEqual(["q1999", "q3999"]);
});

test("a clustered tally is the same in any order of the rows, and through a page", async () => {
  const candidate = rowsOf(900, (n) => ({ probability: n % 5 ? 0.9 : 0.7, cluster: n % 9 ? `c${n % 200}` : null }));
  const { tally } = await pairRuns({ reference: rowsOf(900, () => ({})), candidate });
  expect(
    (
      await pairRuns({
        reference: candidate.map(({ id }) => ({ id, verdict: "pass" })),
        candidate: candidate.toReversed(),
      })
    ).tally,
  ).toEqual(tally);
  expect(unpackTally(JSON.parse(JSON.stringify(packTally(tally))))).toEqual(tally);
});

test("a report of 150,000 rows in small clusters has its sliders", async () => {
  const candidate = rowsOf(150_000, (n) => ({ probability: 0.9 + (n % 7) / 100, cluster: `c${Math.floor(n / 3)}` }));
  const result = sweep(
    await pairRuns({ reference: rowsOf(150_000, (n) => n % 97 === 0 && { verdict: "fail" }), candidate }),
  );
  expect(result.forViews.recuttables).toHaveLength(1);
  expect((await toHtml(result)).length).toBeLessThan(2e6);
});
