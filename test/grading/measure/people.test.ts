import { join } from "node:path";
import { expect, test } from "vitest";
import { compare, pairRuns, toText } from "../../../src/index.js";
import { fileWith, folderWith, recut } from "../../helpers.js";

const RATINGS = [
  [1, 1, 2],
  [2, 2],
  [3, 3, 3, 4],
  [1, 5],
  [4, 4, 4],
  [2, 3, 3],
];
const RUN = [1, 2, 4, 1, 4, 5].map((verdict, id) => ({ id, verdict }));
const scale = [1, 2, 3, 4, 5];
const near = (value) => expect.closeTo(value, 9);

// NLTK's alpha, and NumPy's sums.
const PEOPLE = {
  items: 6,
  ties: 1,
  alpha: near(0.22448979591836737),
  agreement: near(0.5277777777777778),
  first: {
    agreement: near(0.5694444444444444),
    gap: near(1 / 24),
    interval: [near(1 / 24 - 0.8161756629197845), near(1 / 24 + 0.8161756629197845)],
  },
};

const raterFiles = () =>
  [0, 1, 2, 3].map((rater) =>
    fileWith(
      "labels.jsonl",
      RATINGS.flatMap((own, id) => (own[rater] ? { id, truth: own[rater] } : [])),
    ),
  );

test("several files, in any order, are raters, as is a list in a cell", async () => {
  const listed = RUN.map((row) => ({ ...row, truth: RATINGS[row.id] }));
  const inCsv = fileWith(
    "run.csv",
    `id,verdict,truth\n${listed.map(({ id, verdict, truth }) => `${id},${verdict},"[${truth.map((rating) => `'${rating}'`).join(", ")}]"`).join("\n")}`,
  );
  for (const runs of [
    { questions: raterFiles() },
    { questions: raterFiles().reverse() },
    { candidate: listed },
    { candidate: inCsv },
    {
      candidate: RUN.map((row) => ({ ...row, ...[null, null, null, null], ...RATINGS[row.id] })),
      fields: { truth: "0+1+2+3" },
    },
  ]) {
    // The most frequent labels are 1, 2, 3, none, 4 and 3.
    expect(compare(await pairRuns({ candidate: RUN, scale, ...runs }))).toMatchObject({
      people: PEOPLE,
      truth: { labelled: 5, blank: 1, first: { right: 3 } },
    });
  }
});

test("the trusted judge has a gap of its own, and labels have the nominal alpha", async () => {
  const reference = RATINGS.map(([verdict], id) => ({ id, verdict }));
  const { people } = compare(await pairRuns({ reference, candidate: RUN, questions: raterFiles(), labels: scale }));
  expect(people).toMatchObject({
    alpha: near(0.42342342342342343),
    reference: { agreement: near((2 / 3 + 1 + 3 / 4 + 1 / 2 + 1 + 1 / 3) / 6) },
  });
});

test("a tie widens a corrected mean only as far as its own ratings", async () => {
  const candidate = [
    [4, 4],
    [4, 4],
    [4, 4],
    [4, 5],
  ].map((truth, id) => ({ id, verdict: 4, truth }));
  const [{ interval }] = compare(
    await pairRuns({
      candidate: candidate.flatMap((row) =>
        Array.from({ length: 100 }, (_, copy) => ({ ...row, id: `${row.id}-${copy}` })),
      ),
      scale,
    }),
  ).corrected;
  expect(interval).toEqual([expect.closeTo(4, 1), near(4.25)]);
});

test("a stored tally keeps the ratings", async () => {
  const cwd = folderWith({ "run.jsonl": RUN.map((row) => ({ ...row, truth: RATINGS[row.id] })) });
  expect(recut("tally run.jsonl --scale 1,2,3,4,5 --out tally.csv", cwd).status).toBe(0);
  expect(compare(await pairRuns({ tally: join(cwd, "tally.csv") })).people).toMatchObject(PEOPLE);
});

test("one file is not two raters, and a run's own labels do not win in silence", async () => {
  const [file] = raterFiles();
  await expect(pairRuns({ candidate: RUN, questions: [file, file], scale })).rejects.toThrow(
    "would count as two raters",
  );
  const { warnings } = compare(
    await pairRuns({ candidate: RUN.map((row) => ({ ...row, truth: 1 })), questions: file, scale }),
  );
  expect(warnings).toEqual([expect.stringContaining("On 4 rows a side table has another label")]);
});

test("a run with labels alone opens with them", async () => {
  const text = toText(compare(await pairRuns({ candidate: RUN, questions: raterFiles(), scale })));
  expect(text).toMatch(/^The judge matched the raters' most frequent label on 3 of 5 answers/);
  expect(text).not.toContain("could not be checked");
});

test("a ranking has each system's corrected score", async () => {
  // Every label of b is one step under its verdict, and those of a are the same.
  const candidate = Array.from({ length: 120 }, (_, id) => {
    const [system, verdict] = id % 2 ? ["a", 2 + (id % 3)] : ["b", 3 + (id % 3)];
    return { id, system, verdict, truth: id < 30 ? verdict - Number(system === "b") : null };
  });
  const result = compare(await pairRuns({ candidate, scale, rankBy: "system", randomLabels: true }));
  expect(result.ranking.corrected).toMatchObject([
    { system: "b", recorded: 4, estimate: near(3), checked: 15 },
    { system: "a", recorded: 3, estimate: near(3), checked: 15 },
  ]);
  expect(toText(result)).toMatch(/do\snot\srank\sby\sthem/);
});
