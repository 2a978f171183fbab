import { join } from "node:path";
import { expect, test } from "vitest";
import { choose, compare, pairRuns, review, study, sweep, toHtml, toTable } from "../../src/index.js";
import { folderWith, runsOf } from "../helpers.js";

const RUNS = runsOf(
  [600, "fail", { verdict: "pass", probability: 0.9 }],
  [368, "pass", { verdict: "fail", probability: 0.7 }],
  [3032, "pass", { verdict: "pass", probability: 0.99 }],
);
const FILES = {
  "a.jsonl": RUNS.reference,
  "b.jsonl": RUNS.candidate,
  "bar.yaml": "cutoffs: 0.7\ncriteria:\n  - { minAgreement: 0.99 }\n",
  "study.yaml": "comparisons:\n  - { name: one, reference: a.jsonl, candidate: b.jsonl, bar: bar.yaml }\n",
};

const ANALYSES = {
  compare: async () => compare(await pairRuns(RUNS)),
  sweep: async () => sweep(await pairRuns(RUNS), { cutoff: 0.7 }),
  choose: () => choose({ reference: RUNS.reference, candidates: [RUNS.candidate], maxFlipped: 0.4 }),
  review: () => review({ ...RUNS, bar: join(folderWith(FILES), "bar.yaml"), history: false }),
  study: () => study(join(folderWith(FILES), "study.yaml")),
};

function listCopies(result) {
  return [JSON.parse(JSON.stringify(result)), { ...result }, structuredClone(result)];
}

test.each(["sweep", "choose", "study"])("a copy of a %s gives the same page, with its sliders", async (name) => {
  const result = await ANALYSES[name]();
  const page = await toHtml(result);
  expect(page.includes('id="recut-data"')).toBe(true);
  for (const copy of listCopies(result)) expect((await toHtml(copy)) === page).toBe(true);
});

test.each(["compare", "sweep", "choose", "review"])("a copy of a %s lists every disagreeing row", async (name) => {
  const result = await ANALYSES[name]();
  const rows = toTable(result, "disagreements").objects();
  expect(rows.map(({ direction }) => direction)).toEqual([...Array(600).fill("lenient"), ...Array(368).fill("strict")]);
  for (const copy of listCopies(result)) expect(toTable(copy, "disagreements").objects()).toEqual(rows);
});
