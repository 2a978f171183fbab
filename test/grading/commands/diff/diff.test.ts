import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { diff, sample, stability, toHtml, toTable, toText } from "../../../../src/index.js";
import { folderWith, recut } from "../../../helpers.js";

/** Two runs from `[count, the old row's fields, the new one's]`. A null is no row, and the answers differ unless given. */
function runsOf(...kinds) {
  const pairs = kinds.flatMap(([count, ...sides]) => Array.from({ length: count }, () => sides));
  const toRow = (side) => (sides, id) =>
    sides[side] ? { id, answer: `answer ${side}`, instrument: "judge", ...sides[side] } : [];
  return [pairs.flatMap(toRow(0)), pairs.flatMap(toRow(1))];
}

const [pass, fail] = [{ verdict: "pass" }, { verdict: "fail" }];
const GAINING = [
  [150, pass, pass],
  [20, fail, fail],
  [25, fail, pass],
  [5, pass, fail],
];

test("the recorded change has McNemar's exact test, and lists what was lost first", async () => {
  const result = await diff(...runsOf(...GAINING));
  // SciPy: binomtest(5, 30).pvalue
  expect(result.overall).toMatchObject({
    old: 0.775,
    new: 0.875,
    gained: 25,
    lost: 5,
    pValue: expect.closeTo(0.0003249142318964, 12),
  });
  expect(result).toMatchObject({ outcome: "better", gate: null, overall: { corrected: null, moreQuestions: null } });
  expect(toTable(result, "changes").array("change")).toEqual([...Array(5).fill("lost"), ...Array(25).fill("gained")]);
  expect((await diff(...runsOf(...GAINING).reverse())).outcome).toBe("worse");
});

test("an unclear change says how many more questions would settle it", async () => {
  const { outcome, overall } = await diff(
    ...runsOf([150, pass, pass], [20, fail, fail], [17, fail, pass], [13, pass, fail]),
  );
  const margin = (overall.interval[1] - overall.interval[0]) / 2;
  expect([outcome, overall.moreQuestions]).toEqual([
    "unclear",
    Math.ceil(200 * (((margin / 0.02) * 2.8016) / 1.96) ** 2) - 200,
  ]);
});

describe("audits", () => {
  const cheap = (verdict, audit) => ({
    verdict,
    decided_by: "first",
    probability: verdict === "pass" ? 0.9 : 0.8,
    ...(audit && { audit_rate: 0.25, audit_verdict: audit }),
  });
  // A quarter is audited. All that the new run gains is the cheap judge's error.
  const FLATTERED = [
    [240, cheap("pass"), cheap("pass")],
    [80, cheap("pass", "pass"), cheap("pass", "pass")],
    [60, cheap("fail"), cheap("pass")],
    [20, cheap("fail", "fail"), cheap("pass", "fail")],
  ];

  test("undo a gain that only flatters the cheap judge, in stability too", async () => {
    const result = await diff(...runsOf(...FLATTERED));
    // 60 differences of 1 and 20 of -3, and the pad of 3 / 0.25². SciPy: t.ppf(0.975, 399)
    const margin = (1.965927295920882 * Math.sqrt(240 / (1 - 1 / 400) + 48)) / 400;
    expect(result.overall).toMatchObject({
      difference: 0.2,
      corrected: { difference: 0, interval: [expect.closeTo(-margin, 9), expect.closeTo(margin, 9)] },
    });
    expect(toText(result)).toMatch(/^Unclear.*favours\sthe\snew\srun/s);
    const followed = await stability(runsOf(...FLATTERED));
    expect(followed.steps[0]).toMatchObject({ outcome: "unclear", corrected: result.overall.corrected });
    expect(toText(followed)).not.toContain("moves more than chance");
  });

  test("give stability's table both of its p-values", async () => {
    // As recorded, 80 gained and none lost have a p of 2 / 2⁸⁰. Corrected, the change is 0, and its p is 1.
    const printed = toText(await stability(runsOf(...FLATTERED)));
    expect(printed).toMatch(/ 80 +0 +1\.0 +1\.0 +400 /);
    expect(printed).toMatch(/corrected,\sp\sand\sHolm's\sp\stest\sthat\schange/);
  });

  test("start from the cheap verdict where they overruled it", async () => {
    const overruled = { ...cheap("fail", "fail"), first_verdict: "pass" };
    const { overall } = await diff(...runsOf(...FLATTERED.with(3, [20, cheap("fail", "fail"), overruled])));
    expect(overall).toMatchObject({ difference: 0.15, corrected: { difference: 0 } });
  });

  test("count an unchanged answer as no change, and the trusted judge's own rows as they are", async () => {
    const same = { answer: "same" };
    const trusted = (verdict) => ({ verdict, decided_by: "reference" });
    const { overall, flippedOnSameAnswer } = await diff(
      ...runsOf(
        ...FLATTERED,
        [30, { ...trusted("fail"), ...same }, { ...trusted("pass"), ...same }],
        [70, trusted("fail"), trusted("pass")],
      ),
    );
    expect([overall.corrected.difference, flippedOnSameAnswer]).toEqual([70 / 500, 30]);
  });

  test("allow for any verdict on rows that they could not reach", async () => {
    const closed = (verdict) => ({ ...cheap(verdict), audit_rate: 0 });
    const { outcome, overall } = await diff(...runsOf(...FLATTERED, [400, closed("fail"), closed("pass")]));
    expect([outcome, overall.corrected.difference]).toEqual(["unclear", 0.5]);
    expect(overall.corrected.interval[0]).toBeLessThan(-0.5);
  });

  test("of one run only correct nothing, and the answer says that nothing checks the judge", async () => {
    const [old, next] = runsOf(...FLATTERED);
    const result = await diff(
      old.map(({ audit_rate: _rate, audit_verdict: _verdict, ...row }) => row),
      next,
    );
    expect(result).toMatchObject({
      isUnchecked: true,
      overall: { corrected: null },
      warnings: [expect.stringContaining("Only the new run rows has audits")],
    });
  });
});

describe("labels", () => {
  const labelled = (verdict, truth) => ({ verdict, truth });
  const KINDS = [
    [300, fail, pass],
    [100, labelled("fail", "fail"), labelled("pass", "fail")],
  ];

  test("correct it only where they are a fair draw", async () => {
    expect(await diff(...runsOf(...KINDS))).toMatchObject({ outcome: "better", overall: { corrected: null } });
    expect((await diff(...runsOf(...KINDS), { randomLabels: true })).overall.corrected).toMatchObject({
      by: "truth",
      difference: 0,
    });
  });

  test("of a sheet go to the run that it was drawn from, and those of a bare table to neither", async () => {
    const [folder, runs] = [folderWith(), runsOf([400, fail, pass])];
    const questions = [];
    for (const [at, candidate] of runs.entries()) {
      const { sheet } = await sample({ candidate, out: join(folder, `${at}.csv`), size: 100 });
      const filled = folderWith({ "labels.csv": readFileSync(sheet, "utf8").replace(/,,h/g, ",fail,h") });
      questions.push(join(filled, "labels.csv"));
    }
    expect((await diff(...runs, { questions })).overall.corrected).toMatchObject({
      difference: 0,
      checked: { old: 100, new: 100 },
    });
    const bare = await diff(...runs, { questions: runs[0].map(({ id }) => ({ id, truth: "fail" })) });
    expect(bare).toMatchObject({ overall: { corrected: null }, warnings: [expect.stringContaining("are not used")] });
  });
});

test("questions that are missing are counted, and leave it unclear where they could overturn it", async () => {
  const few = await diff(...runsOf(...GAINING, [1, pass, null], [1, null, fail], [1, pass, { verdict: null }]));
  expect(few).toMatchObject({ outcome: "better", funnel: { paired: 200, onlyOld: 1, onlyNew: 1, ungraded: 1 } });
  const many = await diff(...runsOf(...GAINING, [40, pass, { verdict: null }]), { maxDrop: 0.01 });
  expect(many).toMatchObject({ outcome: "unclear", gate: "inconclusive", overall: { moreQuestions: null } });
  expect(many.overall.decidingInterval[0]).toBeCloseTo((200 * many.overall.interval[0] - 40) / 240, 12);
  expect(toText(many)).toContain("could overturn that");
  // A question that failed before cannot have become worse.
  expect((await diff(...runsOf(...GAINING, [40, fail, { verdict: null }]))).outcome).toBe("better");
});

test("a category's outcome allows for testing them all", async () => {
  const inCategory = (category, gained) => [
    [gained, { ...fail, category }, { ...pass, category }],
    [50, { ...pass, category }, { ...pass, category }],
  ];
  const { categories } = await diff(...runsOf(...inCategory("a", 6), ...inCategory("b", 12), ...inCategory("c", 0)));
  // The exact p-values are 2 / 2⁶, 2 / 2¹² and 1.
  expect(categories.map(({ outcome, pValueHolm }) => [outcome, pValueHolm])).toEqual([
    ["unclear", expect.closeTo(2 / 32, 12)],
    ["better", expect.closeTo(3 / 2048, 12)],
    ["unclear", 1],
  ]);
});

test("clusters widen it, and a scale gives the change of its mean", async () => {
  const scored = (verdict, cluster) => ({ verdict, cluster });
  const runs = runsOf(
    [20, scored(3, "a"), scored(5, "a")],
    [20, scored(4, "b"), scored(4, "b")],
    [20, scored(4, "c"), scored(3, "c")],
  );
  const scale = [1, 2, 3, 4, 5];
  expect(await diff(...runs, { scale, fields: { cluster: "" } })).toMatchObject({
    outcome: "better",
    overall: { difference: 1 / 3 },
  });
  expect((await diff(...runs, { scale })).outcome).toBe("unclear");
});

describe("what the runs leave unknown", () => {
  const labelled = (verdict, truth, answer) => ({ verdict, truth, answer });

  test("a blank answer is never the same answer", async () => {
    const result = await diff(
      ...runsOf(
        [60, labelled("pass", "pass", ""), labelled("pass", "fail", "")],
        [140, labelled("pass", "pass", ""), labelled("pass", "pass", "")],
      ),
      { maxDrop: 0.02 },
    );
    expect(result).toMatchObject({ gate: "fail", overall: { corrected: { difference: -0.3 } } });
  });

  test.each([
    ["labels that fall", labelled("pass", "pass", "Done."), labelled("pass", "fail", "Done.")],
    ["verdicts that rise", { ...fail, answer: "Done." }, { ...pass, answer: "Done." }],
  ])("%s on identical answers settle nothing", async (_name, before, after) => {
    const runs = runsOf([60, before, after], [140, before, before]);
    expect((await diff(...runs)).outcome).toBe("unclear");
    expect(await diff(...runs, { maxDrop: 0 })).toMatchObject({ gate: "inconclusive" });
    expect(toText(await diff(...runs, { maxDrop: before.truth && 0.02 }))).toContain("one way on identical answers");
  });

  test("a gate needs the questions, the clusters and the exact test behind it", async () => {
    const gateOf = async (maxDrop, ...kinds) => (await diff(...runsOf(...kinds), { maxDrop })).gate;
    // A hundred questions hide a drop of 3.6 points once in forty runs: 0.964¹⁰⁰.
    const unchanged = [
      [50, pass, pass],
      [50, fail, fail],
    ];
    expect([await gateOf(0.035, ...unchanged), await gateOf(0.037, ...unchanged)]).toEqual(["inconclusive", "pass"]);
    expect(await gateOf(0, [500, pass, pass], [495, fail, fail], [5, pass, fail])).toBe("inconclusive");
    const inCluster = (cluster) =>
      GAINING.map(([count, before, after]) => [count, { ...before, cluster }, { ...after, cluster }]);
    expect(await gateOf(0.02, ...inCluster("a"), ...inCluster("b"))).toBe("inconclusive");
  });

  test("a category that no audit reached is not corrected", async () => {
    const row = (category, verdict, audit) => ({
      category,
      verdict,
      ...(audit && { audit_rate: 0.25, audit_verdict: audit }),
    });
    const { outcome, overall, categories } = await diff(
      ...runsOf(
        [300, row("a", "pass"), row("a", "pass")],
        [100, row("a", "pass", "pass"), row("a", "pass", "pass")],
        [300, row("b", "fail"), row("b", "pass")],
      ),
    );
    expect([outcome, overall.obstacle, overall.moreQuestions]).toEqual(["unclear", "unchecked", null]);
    expect(categories.map(({ corrected }) => corrected.interval[0] < -0.9)).toEqual([false, true]);
  });

  test("raters who tie could have meant either", async () => {
    const rated = (...truth) => ({ verdict: "pass", truth });
    const { overall } = await diff(
      ...runsOf([70, rated("pass", "pass"), rated("fail", "fail")], [30, rated("pass", "pass"), rated("pass", "fail")]),
    );
    expect(overall.corrected.difference).toBeCloseTo(-0.7, 12);
    expect(overall.corrected.interval[0]).toBe(-1);
  });

  test("stability gives the same reason", async () => {
    expect(toText(await stability(runsOf(...GAINING, [40, pass, { verdict: null }])))).toMatch(/could\soverturn\sthat/);
  });
});

test("texts show only where they are asked for, and stay text", async () => {
  const runs = runsOf(...GAINING, [
    1,
    { ...pass, question: "<b>Why?" },
    { ...fail, answer: "<i>So", explanation: "It is wrong." },
  ]);
  expect(await toHtml(await diff(...runs))).not.toMatch(/Why\?|It is wrong/);
  expect(await toHtml(await diff(...runs, { answers: true }))).toMatch(/&lt;b&gt;Why\?.*&lt;i&gt;So.*It is wrong\./);
});

test.each([
  ["old.jsonl new.jsonl --max-drop 0", 0, 'failures="0" errors="0" skipped="0"'],
  ["new.jsonl old.jsonl --max-drop 0.01", 1, 'failures="1"'],
  ["new.jsonl old.jsonl --max-drop 0.1", 3, 'errors="1"'],
  ["new.jsonl old.jsonl", 0, 'skipped="1"'],
  ["old.jsonl copy.jsonl --max-drop 0.05", 0, "exact copy"],
])("diff %s exits %d", (args, status, inJunit) => {
  const [old, next] = runsOf(...GAINING);
  const cwd = folderWith({ "old.jsonl": old, "new.jsonl": next, "copy.jsonl": old });
  expect(recut(`diff ${args} --junit diff.xml`, cwd).status).toBe(status);
  expect(readFileSync(join(cwd, "diff.xml"), "utf8")).toContain(inJunit);
});

const [OLD, NEW] = runsOf(...GAINING);
test.each([
  ["two instruments", [OLD, NEW.map((row) => ({ ...row, instrument: "other" }))], "not graded by one instrument"],
  ["no question in common", [OLD, NEW.map((row) => ({ ...row, id: `n${row.id}` }))], "No id is in both files"],
  [
    "no question graded in both",
    [OLD, NEW.map((row) => ({ ...row, verdict: null }))],
    "No question has a verdict in both",
  ],
  ["one file twice", ["data/audited-1.jsonl", "./data/audited-1.jsonl"], '"old.COLUMN"'],
  ["a drop of 1 for one point", [OLD, NEW, { maxDrop: 1 }], "For one point, write `maxDrop: 0.01`"],
])("%s is refused", async (_name, given, message) => {
  await expect(diff(...given)).rejects.toThrow(message);
});
