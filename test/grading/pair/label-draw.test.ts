import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { packTally, unpackTally } from "../../../src/grading/pair/packed-tally.js";
import { tallyTable } from "../../../src/grading/pair/tally-table.js";
import { compare, pairRuns, sample, study, toText } from "../../../src/index.js";
import { expectNear, fileWith, folderWith, recut } from "../../helpers.js";

const rowsOf = (count, build?) =>
  Array.from({ length: count }, (_, id) => ({ id, verdict: "pass", answer: "a", ...build?.(id) }));
/** Only the ten rows that looked wrong were labelled. */
const overrides = rowsOf(400, (id) => ({ truth: id < 10 ? "fail" : null }));
const compareRuns = async (options) => compare(await pairRuns(options));

function expectBounds(estimate, interval, expected) {
  for (const [at, value] of [estimate, ...interval].entries()) expectNear(value, expected[at], 1e-8);
}

/** A sheet of 40 of 400 rows: 27 pass, 3 fail, and the last 10 are as `finish` leaves them. */
async function fillSheet(finish = (rows) => rows) {
  const out = join(folderWith(), "labels.csv");
  const { seal } = await sample({ candidate: rowsOf(400), out, size: 40 });
  const { data } = Papa.parse<Record<string, string>>(readFileSync(out, "utf8"), {
    header: true,
    skipEmptyLines: true,
  });
  const labelled = data.slice(0, 30).map((row, at) => ({ ...row, truth: at < 27 ? "pass" : "fail" }));
  writeFileSync(out, Papa.unparse([...labelled, ...finish(data.slice(30))]));
  return { questions: out, seal, ids: data.map(({ id }) => Number(id)) };
}

// SciPy's exact limits: of 27 in 30; and the lower of 27 in 40 with the upper of 37 in 40.
const OF_LABELLED = [0.9, 0.7347115495257919, 0.9788828629702774];
const WITH_BLANKS = [0.9, 0.5087051245215516, 0.9842578201489585];

test("labels of unknown origin give counts, but no score or accuracy, and the report says what to do", async () => {
  const result = await compareRuns({ candidate: overrides });
  expect(result.corrected).toEqual([]);
  expect(result.truth).toMatchObject({ labelled: 10, drawn: 0, first: { right: 0, accuracy: null, interval: null } });
  expect(toText(result).replace(/\s+/g, " ")).toMatch(/10 labels cannot correct a score.*randomLabels.*recut sample/);
});

test("they count on the user's word, or where every row has one", async () => {
  const sworn = await compareRuns({ candidate: overrides, randomLabels: true });
  expect(sworn).toMatchObject({ corrected: [{ checked: 10, estimate: 0 }], warnings: [] });
  const whole = await compareRuns({ candidate: rowsOf(8, (id) => ({ truth: id < 2 ? "fail" : "pass" })) });
  expect(whole).toMatchObject({ corrected: [{ estimate: 0.75 }], truth: { first: { accuracy: 0.75 } }, warnings: [] });
});

test("the user's word must be plain, and about something", async () => {
  await expect(pairRuns({ candidate: overrides, randomLabels: "false" as never })).rejects.toThrow("true or false");
  await expect(pairRuns({ candidate: rowsOf(3), randomLabels: true })).rejects.toThrow("governs nothing");
});

test("a sheet's blank rows could be either, for the score and the accuracy alike", async () => {
  const { questions, seal } = await fillSheet();
  rmSync(seal);
  const { corrected, truth } = await compareRuns({ candidate: rowsOf(400), questions });
  expect([corrected, truth]).toMatchObject([[{ checked: 30, blank: 10 }], { drawn: 30, blank: 10 }]);
  expectBounds(corrected[0].estimate, corrected[0].interval, WITH_BLANKS);
  expectBounds(truth.first.accuracy, truth.first.interval, WITH_BLANKS);
});

test("so could the rows whose answer changed since they were labelled", async () => {
  const { questions, ids } = await fillSheet((rows) => rows.map((row) => ({ ...row, truth: "pass" })));
  const candidate = rowsOf(400, (id) => ids.slice(30).includes(id) && { answer: "new" });
  const [score] = (await compareRuns({ candidate, questions })).corrected;
  expectBounds(score.estimate, score.interval, WITH_BLANKS);
});

test("other labels beside a sheet do not move its score", async () => {
  const { questions, ids } = await fillSheet();
  const candidate = rowsOf(400, (id) => !ids.includes(id) && id % 2 === 0 && { truth: "fail" });
  const { corrected, truth, warnings } = await compareRuns({ candidate, questions });
  expectBounds(corrected[0].estimate, corrected[0].interval, WITH_BLANKS);
  expectNear(truth.first.accuracy, 0.9);
  expect(warnings.join()).toMatch(/\d+ of the \d+ labels cannot/);
});

test("a sheet that lost its blank rows is no fair draw, unless the user says so", async () => {
  const runs = { candidate: rowsOf(400), questions: (await fillSheet(() => [])).questions };
  expect((await compareRuns(runs)).corrected).toEqual([]);
  const [score] = (await compareRuns({ ...runs, randomLabels: true })).corrected;
  expectBounds(score.estimate, score.interval, OF_LABELLED);
});

test("nor is a sheet a draw of rows that came later", async () => {
  const { questions } = await fillSheet();
  const { corrected, warnings } = await compareRuns({ candidate: rowsOf(800), questions });
  expect([corrected, warnings[0]]).toEqual([[], expect.stringContaining("drawn from fewer rows")]);
  expect((await compareRuns({ candidate: rowsOf(402), questions })).corrected).toHaveLength(1);
});

test("a stored tally and a report's page remember the draw; an older tally needs the user's word", async () => {
  const pairing = await pairRuns({ candidate: rowsOf(400), questions: (await fillSheet()).questions });
  expect(unpackTally(packTally(pairing.tally))).toEqual(pairing.tally);
  const { cells } = tallyTable(pairing);
  const [stored] = (await compareRuns({ tally: fileWith("tally.csv", Papa.unparse([...cells])) })).corrected;
  expectBounds(stored.estimate, stored.interval, WITH_BLANKS);

  const tally = cells.map(({ drawn_for_label: _drawn, ...older }) => ({ ...older, format_version: 1 }));
  expect((await compareRuns({ tally })).corrected).toEqual([]);
  const [sworn] = (await compareRuns({ tally, randomLabels: true })).corrected;
  expectBounds(sworn.estimate, sworn.interval, OF_LABELLED);
});

test("the engine and a study take the user's word too", async () => {
  const comparisons = "[{ name: a, candidate: run.jsonl }, { name: b, candidate: run.jsonl, randomLabels: false }]";
  const folder = folderWith({
    "run.jsonl": overrides,
    "study.yaml": `randomLabels: true\ncomparisons: ${comparisons}\n`,
  });
  const counted = await compareRuns({ candidate: join(folder, "run.jsonl"), engine: "duckdb", randomLabels: true });
  expect(counted.corrected).toMatchObject([{ checked: 10 }]);
  const result = await study(join(folder, "study.yaml"));
  expect(result.comparisons.map(({ settings }) => settings[0].corrected.length)).toEqual([1, 0]);
});

test("on the command line it is a flag, which a report's own command repeats", async () => {
  const folder = folderWith({ "run.jsonl": overrides });
  const { commandLine } = await pairRuns({ candidate: join(folder, "run.jsonl"), randomLabels: true });
  expect(commandLine).toBe("run.jsonl --random-labels");
  expect(JSON.parse(recut(`compare ${commandLine} --json`, folder).stdout).corrected).toHaveLength(1);
  expect(recut("compare run.jsonl --brief", folder).stdout).toContain("--random-labels");
});
