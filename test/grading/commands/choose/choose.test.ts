import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { choose, register, registeredCutoffs, review, toHtml, toText, watch } from "../../../../src/index.js";
import { twoStageGrader } from "../../../../src/runtime/index.js";
import { expectNear, folderWith, jsonl, recut, runsOf } from "../../../helpers.js";
import { POPULATIONS, simulateChoices } from "./simulate-choices.js";

const pass = (probability, more = {}) => ({ verdict: "pass", probability, ...more });
const fail = (probability, more = {}) => ({ verdict: "fail", probability, ...more });
const prices = { first: 0.001, reference: 0.01 };

/** 1,000 rows. Down to each cutoff, the lenient and strict flips are 0.99: 3 and 0; 0.9: 3 and 1; 0.8: 4 and 4; 0.6: 104 and 4. */
const { reference, candidate } = runsOf(
  [497, "pass", pass(0.99)],
  [3, "fail", pass(0.99)],
  [199, "pass", pass(0.9)],
  [1, "pass", fail(0.9)],
  [96, "pass", pass(0.8)],
  [1, "fail", pass(0.8)],
  [3, "pass", fail(0.8)],
  [100, "fail", pass(0.6)],
  [100, "pass", pass(0.6)],
);
const chooseOne = (options, runs = { reference, candidate }) =>
  choose({ reference: runs.reference, candidates: [{ from: runs.candidate, name: "cheap" }], ...options });
const named = (...names) => names.map((name) => ({ from: candidate, name }));

// SciPy: the largest k with binom.cdf(k, 1000, 0.01) under 0.05 is 4, and under 0.025 it is 3.
describe("the cutoff", () => {
  test("is the last before the budget is spent, and its figures are over all rows", async () => {
    const { choice } = await chooseOne({ maxFlipped: 0.01, prices });
    expect(choice).toMatchObject({
      name: "cheap",
      cutoff: 0.9,
      handled: 700,
      lenient: 3,
      strict: 1,
      flipped: 0.004,
      shift: 0.002,
    });
    // $1 for the first pass and $3 for the reference, against $10.
    expectNear(choice.saving, 0.6);
  });

  test("a limit on the shift gives each direction the budget, and both limits hold together", async () => {
    expect((await chooseOne({ maxShift: 0.01 })).choice.cutoff).toBe(0.8);
    expect((await chooseOne({ maxShift: 0.01, maxFlipped: 0.01 })).choice.cutoff).toBe(0.9);
  });

  test("two graders share the risk", async () => {
    const { graders } = await choose({ reference, candidates: named("a", "b"), maxFlipped: 0.01 });
    expect(graders.map(({ cutoff }) => cutoff)).toEqual([0.99, 0.99]);
  });

  test("does not reach a row for which a log has no first verdict", async () => {
    const log = runsOf(
      [600, "pass", pass(0.99, { decided_by: "first" })],
      [1, "pass", pass(0.9, { decided_by: "reference" })],
      [399, "fail", fail(0.8, { decided_by: "reference", first_verdict: "fail" })],
    );
    expect((await chooseOne({ maxFlipped: 0.01 }, log)).choice).toMatchObject({ cutoff: 0.99, handled: 600 });
  });

  test("on a scale, a flip is a miss by more than the tolerance, and there is no shift", async () => {
    const runs = runsOf([900, 3, { verdict: 3, probability: 0.9 }], [100, 3, { verdict: 4, probability: 0.7 }]);
    const options = { maxFlipped: 0.01, scale: [1, 2, 3, 4, 5] };
    expect((await chooseOne(options, runs)).choice).toMatchObject({ cutoff: 0.9, shift: null });
    expect((await chooseOne({ ...options, tolerance: 1 }, runs)).choice.cutoff).toBe(0.7);
    await expect(chooseOne({ ...options, maxShift: 0.01 }, runs)).rejects.toThrow("not pass or fail");
  });

  test("rows in clusters count once for each", async () => {
    const inClusters = (size) => ({
      reference,
      candidate: candidate.map((row, at) => ({ ...row, cluster: at % (1000 / size) })),
    });
    const [grader] = (await chooseOne({ maxFlipped: 0.01 }, inClusters(5))).graders;
    // 0.99²⁰⁰ is 0.13, so 200 rows can show nothing.
    expect(grader).toMatchObject({ cutoff: null, tested: 200, comparable: 1000, obstacle: { reason: "tooFewRows" } });
    expect(grader.obstacle.moreRows % 5).toBe(0);
  });
});

describe("the choice", () => {
  test("is the cheapest grader, or with no prices the one that handles most", async () => {
    const timid = candidate.map((row, at) => (at < 100 ? { ...row, probability: 0.1 } : row));
    const options = { reference, candidates: [{ from: timid, name: "timid" }, ...named("bold")], maxFlipped: 0.02 };
    expect((await choose(options)).choice.name).toBe("bold");
    const priced = await choose({ ...options, prices: { reference: 0.01, first: { "*": 0.0001, bold: 0.005 } } });
    expect(priced.choice.name).toBe("timid");
    expect(toText(priced)).toContain("bold would save 30%");
  });

  test("a grader that ran on the easy rows only does not win by its share", async () => {
    const candidates = [{ from: candidate.slice(0, 497), name: "partial" }, ...named("whole")];
    expect((await choose({ reference, candidates, maxFlipped: 0.02, prices })).choice.name).toBe("whole");
  });

  test.each([
    [
      "costs as much as the trusted judge alone, or more, at any cutoff",
      { maxFlipped: 0.01, prices: { first: 0.02, reference: 0.01 } },
    ],
    // $7.50 and $3 against $10; a saving starts at 0.8, with 8 flips. SciPy: 5,903 more rows show 0.8% to be under 1%.
    ["costs 5% more .* about 6,000 more rows", { maxFlipped: 0.01, prices: { first: 0.0075, reference: 0.01 } }],
    ["errs too often: even at its strictest cutoff, 0.99, 3 of 1,000 verdicts flip, or 0.3%", { maxFlipped: 0.002 }],
    ["is not proved safe yet: 1,000 rows are too few", { maxFlipped: 0.005 }],
  ])("keeps the reference where the grader %s", async (reason, options) => {
    const result = await chooseOne(options);
    expect(result.choice).toBeNull();
    expect(toText(result)).toMatch(new RegExp(`^Keep the trusted judge.\n.*\ncheap ${reason}`));
  });

  test("with no limit, four are explored and nothing is chosen", async () => {
    const result = await chooseOne({ prices });
    expect(result).toMatchObject({ choice: null, graders: [{ cutoff: null }] });
    expect(result.explored.map(({ maxFlipped, graders }) => [maxFlipped, graders[0].cutoff])).toEqual([
      [0.005, null],
      [0.01, 0.9],
      [0.02, 0.8],
      [0.05, 0.8],
    ]);
    expect(toText(result)).toMatch(/^Exploring only/);
  });

  test("names a category that is worse than the promise, and sends an untested one to the reference", async () => {
    const runs = runsOf(
      [800, "pass", pass(0.9, { category: "easy" })],
      [96, "pass", pass(0.9, { category: "hard" })],
      [4, "fail", pass(0.9, { category: "hard" })],
      [100, "pass", pass(null, { category: "unscored" })],
      [50, "pass", pass(0.9, { category: "changed", answer: "other" })],
    );
    const result = await chooseOne({ maxFlipped: 0.01, prices }, runs);
    expect(result.choice).toMatchObject({ handled: 900, cutoffs: { "*": 0.9, unscored: "never", changed: "never" } });
    // 900 first passes and 150 of the reference, against 1,050 of the reference.
    expectNear(result.choice.saving, 1 - 2.4 / 10.5);
    expect(result.graders[0].curve[0].saving).toBe(result.choice.saving);
    expect(toText(result)).toContain("it does worse in hard (4 of 100 verdicts flip, or 4.0%)");
    expect(toText(result)).toContain("not tested in changed and unscored, which the trusted judge grades alone");
  });

  test("untested rows with no category reach the reference in production too", async () => {
    const runs = runsOf(
      [800, "pass", pass(0.9, { category: "a" })],
      [100, "fail", fail(0.9, { category: "a" })],
      [100, "pass", pass(null)],
    );
    expect((await chooseOne({ maxFlipped: 0.01 }, runs)).choice.cutoffs).toEqual({ "*": "never", a: 0.9 });
  });

  test.each([{ maxFlipped: 0.02 }, { maxFlipped: 0.001 }, {}])("takes ten lines at most, with %o", async (limits) => {
    const candidates = [1, 2, 3, 4, 5, 6, 7, 8].map((at) => ({
      from: candidate.slice(60 + at),
      name: `grader\n${at}`,
    }));
    const lines = toText(await choose({ reference, candidates, ...limits }))
      .trimEnd()
      .split("\n");
    expect(lines).toHaveLength(10);
    expect(lines.at(-1)).toMatch(/\d+ more warnings are in the HTML report/);
  });

  test("the report charts each grader, with its certified point, and has sliders", async () => {
    const page = await toHtml(await choose({ reference, candidates: named("a", "<b>"), maxFlipped: 0.01, prices }));
    expect(page).toContain("The saving against flipped verdicts, for &lt;b&gt;.");
    expect(JSON.parse(/id="recut-data"[^>]*>(.*?)<\/script>/s.exec(page)[1]).panels.map(({ name }) => name)).toEqual([
      "a",
      "<b>",
    ]);
  });
});

describe("bad input", () => {
  test.each([
    [{ candidates: named("a", "a") }, 'Two cheap judges are named "a"'],
    [{ candidates: [] }, "one cheap judge's run or more"],
    [{ prices: { first: { chaep: 0.001 }, reference: 0.01 } }, 'Did you mean "cheap"?'],
    [{ maxFlipped: 1 }, "For 1%, write `maxFlipped: 0.01`"],
    [{ maxShift: 0.5 }, "For 0.5%, write `maxShift: 0.005`"],
    [{ maxFlipped: 0 }, "nothing ever flips"],
    [{ delta: 0.95 }, "For 95% confidence, write 0.05"],
    [{ candidates: [reference] }, "has no probabilities"],
    [{ candidates: [candidate.map((row) => ({ ...row, answer: "b" }))] }, "1,000 have a changed answer"],
    [{ maxFlipped: undefined, out: "bar.yaml" }, "has no bar to write"],
    [
      { candidates: named("a", "b"), prices: { first: { a: 0.001 }, reference: 0.01 } },
      "For b: The cost needs a price",
    ],
  ])("%# is refused with its remedy", async (options, message) => {
    await expect(chooseOne({ maxFlipped: 0.01, ...options })).rejects.toThrow(message);
  });

  test("a bar is never written over, nor written for no choice", async () => {
    const folder = folderWith({ "mine.yaml": "criteria: []" });
    await expect(chooseOne({ maxFlipped: 0.01, out: join(folder, "mine.yaml") })).rejects.toThrow("already exists");
    const result = await chooseOne({ maxFlipped: 0.001, out: join(folder, "new.yaml") });
    expect([result.bar, existsSync(join(folder, "new.yaml"))]).toEqual([null, false]);
  });
});

test("on the command line, a candidate takes its file's name, and the reference is read once", () => {
  const folder = folderWith({ "gpt-3.5.jsonl": candidate, "b.c.jsonl": candidate });
  const args =
    "choose - gpt-3.5.jsonl b.c.jsonl --max-flipped 0.01 --price first=0.002 --price first.b.c=0.001 --price reference=0.01 --json";
  const { choice, graders } = JSON.parse(recut(args, folder, { input: jsonl(reference) }).stdout);
  expect([choice.name, ...graders.map(({ name }) => name)]).toEqual(["b.c", "gpt-3.5", "b.c"]);
});

test("two runs become a bar, a live grader and a watch, with nothing typed again", async () => {
  // The offline runs have their own columns and labels, and the live log has neither.
  const offline = (rows) =>
    rows.map(({ id, verdict, probability }) => ({
      item: id,
      grade: verdict === "pass" ? "RIGHT" : "WRONG",
      sure: probability,
    }));
  const folder = folderWith({ "big.jsonl": offline(reference), "small.jsonl": offline(candidate) });
  const [big, small, bar] = ["big.jsonl", "small.jsonl", "bar.yaml"].map((name) => join(folder, name));
  const fields = {
    id: "item",
    "reference.verdict": "grade",
    "candidate.verdict": "grade",
    "candidate.probability": "sure",
  };
  await choose({ reference: big, candidates: [small], fields, pass: ["RIGHT"], maxFlipped: 0.01, out: bar });
  await register(bar);
  expect((await review({ reference: big, candidate: small, bar, requireRegistered: true })).outcome).toBe("pass");

  async function runLive(seed, firstOf) {
    const grader = twoStageGrader({
      first: { name: "small", grade: async ({ at }) => firstOf(candidate[at], at) },
      reference: { name: "big", grade: async ({ at }) => ({ verdict: reference[at].verdict }) },
      cutoff: await registeredCutoffs(bar),
      audit: 0.3,
      seed,
    });
    expect(grader.instrument).toBe("small+big@0.9");
    const rows = [];
    for await (const row of grader.gradeAll(candidate.map(({ id }, at) => ({ id, at })))) rows.push(row);
    writeFileSync(join(folder, `run-${seed}.jsonl`), jsonl(rows));
    return join(folder, `run-${seed}.jsonl`);
  }
  const healthy = [await runLive(1, (row) => row), await runLive(2, (row) => row)];
  expect(await watch(healthy, { bar })).toMatchObject({ outcome: "quiet", warnings: [] });
  expect((await review({ candidate: healthy[0], bar })).comparison.overall.handled).toBe(700);
  const drifted = await runLive(3, (row, at) => (at % 5 === 0 ? { ...row, verdict: "fail" } : row));
  expect(await watch([...healthy, drifted], { bar })).toMatchObject({ outcome: "alarm", alarmAt: 3 });
  expect(readFileSync(bar, "utf8")).toContain("cutoffs: 0.9\n");
});

test.each(Object.keys(POPULATIONS))("a false promise stays within its risk: %s", async (name) => {
  const { broken, chosen, naive } = await simulateChoices(name);
  expect(broken).toBeLessThanOrEqual(0.05);
  // The simulation could have shown a fault: cutoffs were given, and one read off the rows often breaks its limit.
  expect(chosen).toBeGreaterThan(0.3);
  expect(naive).toBeGreaterThan(0.15);
});

describe("the reason to keep the reference", () => {
  test("rests on the first recorded cutoff that saves, and not on the chart's grid", async () => {
    // 1,000 distinct probabilities. 553 handled rows pay for the first pass, and the rows after the 555th are all wrong.
    const runs = runsOf(
      ...Array.from({ length: 1000 }, (_, at) => [1, at < 555 ? "pass" : "fail", pass((100_000 - 37 * at) / 100_000)]),
    );
    const { graders } = await chooseOne({ maxFlipped: 0.001, prices: { first: 0.5525, reference: 1 } }, runs);
    expect(graders[0].obstacle).toMatchObject({ reason: "tooFewRows", firstUseful: { handled: 553, differing: 0 } });
  });

  test("is the cost, where the reference is free", async () => {
    const result = await chooseOne({ maxFlipped: 0.01, prices: { first: 1, reference: 0 } });
    expect([result.choice, result.graders[0].obstacle.reason]).toEqual([null, "costsMore"]);
    expect(toText(result)).toContain("try a cheaper judge");
  });
});

test("a chosen bar marks its own runs as seen, and takes a later run that lacks an untested category", async () => {
  const rows = (list) => list.map((row) => ({ ...row, category: "main" }));
  const rare = { id: "rare-1", category: "rare", verdict: "pass" };
  const folder = folderWith({
    "reference.jsonl": jsonl([...rows(reference), rare]),
    "cheap.jsonl": jsonl([...rows(candidate), rare]),
  });
  const [trusted, cheap, bar] = ["reference.jsonl", "cheap.jsonl", "bar.yaml"].map((name) => join(folder, name));
  await choose({ reference: trusted, candidates: [cheap], maxFlipped: 0.01, out: bar });
  const same = await review({ reference: trusted, candidate: cheap, bar, history: false });
  expect(same.runs.map(({ seen }) => seen)).toEqual([true, true]);
  const later = await review({ reference: rows(reference), candidate: rows(candidate), bar, history: false });
  expect(later.outcome).toBe("pass");
  expect(later.warnings.join()).toContain('a cutoff for "rare"');
});
