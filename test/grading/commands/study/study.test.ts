import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pairRuns, stability, study, sweep } from "../../../../src/index.js";
import { expectNear, folderWith, recut, runsOf } from "../../../helpers.js";

test("the sample study tells the published story", async () => {
  const { comparisons, results, pooled, choices, outcome } = await study("data/study.yaml");
  const { review } = comparisons[2];
  expect(review.criteriaBeforeRecut.map((criterion) => criterion.outcome)).toEqual(["pass", "fail", "pass", "pass"]);
  expect(review.criteriaBeforeRecut[1].checks[0]).toMatchObject({ value: 486 / 494, lenient: 6, strict: 2 });
  expect([outcome, review.recutTo]).toEqual(["pass", { recall: 0.95 }]);
  expect(results.map(({ agreement }) => (100 * agreement).toFixed(1)).join(" ")).toBe(
    "99.2 99.1 97.6 99.6 99.7 98.4 99.7 99.8",
  );
  expect(pooled[0]).toMatchObject({ slice: "recall", cutoff: 0.9, lenient: 9, strict: 3, descriptive: true });
  expectNear(pooled[0].pValue, 0.14599609375);
  expect(choices[0].trials.map(({ standing }) => standing)).toEqual(["in-sample", "held-out"]);
  expect(choices[3].certificate.rows).toBeLessThanOrEqual(854);
});

const kept = { verdict: "pass", probability: 1 };
const renamed = (rows, prefix) => rows.map((row) => ({ ...row, id: prefix + row.id }));

function studyOf(second, prefix, more = "") {
  const [one, two] = [runsOf([10, "pass", kept]), second];
  const yaml = `comparisons:\n  - { name: one, reference: r1.jsonl, candidate: c1.jsonl }\n  - { name: two, reference: r2.jsonl, candidate: c2.jsonl }\n${more}`;
  const files = {
    "r1.jsonl": one.reference,
    "c1.jsonl": one.candidate,
    "r2.jsonl": renamed(two.reference, prefix),
    "c2.jsonl": renamed(two.candidate, prefix),
  };
  return study(join(folderWith({ ...files, "study.yaml": yaml }), "study.yaml"));
}

test("shared questions get McNemar's test, and disjoint ones Fisher's", async () => {
  const second = runsOf([4, "pass", kept], [6, "fail", kept]);
  const [shared, disjoint] = [await studyOf(second, ""), await studyOf(second, "other-")];
  expect(shared.differences[0]).toMatchObject({ test: "mcnemar", discordant: [6, 0] });
  expectNear(shared.differences[0].pValue, 2 / 64);
  // Two tables are as extreme: 2 × C(10, 6) / C(20, 6).
  expect(disjoint.differences[0].test).toBe("fisher");
  expectNear(disjoint.differences[0].pValue, 420 / 38760);
  expect([shared, disjoint].map(({ pooled }) => pooled[0].descriptive)).toEqual([true, false]);
});

function studyOfGraders(instruments, more = "", fields = {}) {
  // Both keep ten easy rows. Only the second keeps six more, and is wrong on them.
  const files = instruments.map((instrument, index) => {
    const own = { verdict: "pass", instrument, ...fields };
    return runsOf([10, "pass", { ...own, probability: 1 }], [6, "fail", { ...own, probability: index ? 0.95 : 0.6 }]);
  });
  const yaml = `cutoffs: 0.9\ncomparisons:\n  - { name: one, reference: r.jsonl, candidate: 1.jsonl }\n  - { name: two, reference: r.jsonl, candidate: 2.jsonl }\n${more}`;
  const folder = folderWith({
    "r.jsonl": files[0].reference,
    "1.jsonl": files[0].candidate,
    "2.jsonl": files[1].candidate,
    "study.yaml": yaml,
  });
  return study(join(folder, "study.yaml"));
}

test("graders that differ only on rows that one of them keeps are told apart", async () => {
  const { differencesOnAllRows, differences } = await studyOfGraders(["x", "y"]);
  expect(differences[0]).toMatchObject({ rows: [10, 10], pValue: 1 });
  expect(differencesOnAllRows[0]).toMatchObject({ rows: [16, 16], rates: [0, 6 / 16], discordant: [0, 6] });
  expectNear(differencesOnAllRows[0].pValue, 2 / 64);
});

const LOG = { decided_by: "first" };

test.each([
  [["command-r", "command-r+"], {}, false],
  [["gpt+terse@1", "gpt+verbose@1"], {}, false],
  [['"a+b"+large@0.9', '"a+c"+large@0.9'], LOG, false],
  [["a+b+large@0.9", "a+c+large@0.9"], LOG, false],
  [["cheap+large@0.9", "cheap+large@*=0.9,recall=0.95"], LOG, true],
  [["cheap+", "cheap+"], {}, true],
])("the first passes %j, with %j, are one: %s", async (instruments, fields, areOne) => {
  const choices = "choices: [{ cutoff: 0.9, chosenOn: one }, { target: 0.5, chosenOn: [one, two] }]";
  const result = await studyOfGraders(instruments, choices, fields);
  expect(result.pooled.length).toBe(areOne ? 1 : 0);
  expect(result.choices[0].trials[1].standing).toBe(areOne ? "held-out" : "other grader");
  expect(result.choices[1].certificate !== null).toBe(areOne);
  expect(result.warnings.join()).not.toContain("assume");
});

test("first passes with no names are pooled on a stated assumption", async () => {
  const { pooled, warnings } = await studyOfGraders([undefined, undefined]);
  expect(pooled[0].firstPass).toBeNull();
  expect(warnings.join()).toContain("assume that it is one judge");
});

test("a category that a certificate left untested stays with the trusted judge in its trials", async () => {
  const [a, b] = ["a", "b"].map((category) => ({ ...kept, category }));
  const one = runsOf([100, "pass", a], [20, "fail", { ...b, probability: 0.6 }]);
  const two = runsOf([10, "pass", a], [5, "fail", b]);
  const folder = folderWith({
    "r1.jsonl": one.reference,
    "c1.jsonl": one.candidate,
    "r2.jsonl": renamed(two.reference, "other-"),
    "c2.jsonl": renamed(two.candidate, "other-"),
    "study.yaml": `comparisons:
  - { name: one, reference: r1.jsonl, candidate: c1.jsonl }
  - { name: two, reference: r2.jsonl, candidate: c2.jsonl }
choices: [{ target: 0.9, chosenOn: one }, { cutoff: 1, chosenOn: one }]`,
  });
  const [certified, stated] = (await study(join(folder, "study.yaml"))).choices;
  expect(certified.certificate.untested).toEqual(["b"]);
  expect(certified.trials[1]).toMatchObject({ standing: "held-out", coverage: 10 / 15, agreement: 1 });
  expect(stated.trials[1]).toMatchObject({ coverage: 1, agreement: 10 / 15 });
});

test("a pooled certificate counts each question once", async () => {
  const choice = "choices: [{ target: 0.8, chosenOn: [one, two] }]";
  const rowsWith = async (prefix) =>
    (await studyOf(runsOf([10, "pass", kept]), prefix, choice)).choices[0].certificate.rows;
  const second = runsOf([10, "pass", kept]);
  const clustered = { ...second, candidate: second.candidate.map((row) => ({ ...row, cluster: `of ${row.id}` })) };
  expect((await studyOf(clustered, "", choice)).choices[0].certificate.rows).toBe(10);
  expect([await rowsWith(""), await rowsWith("other-")]).toEqual([10, 20]);
});

test.each([
  ["instruments: { reference: opus }", /expects "opus", but .*r1.jsonl records no instrument/],
  ["cutoffs: { recal: 0.9 }", /line 4: "recal" is no category/],
  ["choices: [{ cutoff: 0.9, chosenOn: on }]", /line 4: "on" is no comparison.*Did you mean "one"/],
  ["price: 1", /line 4: "price" is not a known key. Did you mean "prices"/],
])("a study with %s is refused", async (more, message) => {
  await expect(studyOf(runsOf([3, "pass", kept]), "", more)).rejects.toThrow(message);
});

test("init writes a study that runs, shows no result, and overwrites nothing", () => {
  const { reference, candidate } = runsOf([100, "pass", { ok: "pass", probability: 1, category: 'a: "b"\n#' }]);
  const folder = folderWith({ "a.jsonl": reference, "b.jsonl": candidate });
  const command = "init a.jsonl b.jsonl --field candidate.verdict=ok --out plan";
  expect(recut(command, folder).status).toBe(0);
  expect(JSON.parse(recut("study plan/study.yaml --json", folder).stdout).outcome).toBe("pass");
  expect(readFileSync(join(folder, "plan/bar.yaml"), "utf8")).toContain("bar.schema.json");
  expect(recut(command, folder).stderr).toContain("already exists");
});

test("a certificate counts a cluster once, and names the categories that it hides", async () => {
  const runs = runsOf(
    [990, "pass", { ...kept, category: "a" }],
    [8, "pass", { ...kept, category: "b" }],
    [2, "fail", { ...kept, category: "b" }],
  );
  const certify = async (candidate) => sweep(await pairRuns({ ...runs, candidate }), { target: 0.99 }).certified[0];
  expect(await certify(runs.candidate)).toMatchObject({ cutoff: 1, rows: 1000, underTarget: ["b"] });
  expect(await certify(runs.candidate.map((row, index) => ({ ...row, cluster: index % 200 })))).toMatchObject({
    cutoff: null,
    rows: 200,
  });
});

test("stability pairs runs of one instrument, and refuses others", async () => {
  const run = (passes, instrument) =>
    Array.from({ length: 20 }, (_, id) => ({ id, answer: "a", verdict: id < passes, instrument }));
  const { steps } = await stability([run(10, "x"), run(12, "x"), run(17, "x")]);
  expect(steps.map(({ scores }) => scores.gained)).toEqual([2, 5, 7]);
  expectNear(steps[2].pValueHolm, (3 * 2) / 128);
  await expect(stability([run(10, "x"), run(10, "y")])).rejects.toThrow(/not graded by one instrument/);
  await expect(stability([run(10, "x"), run(10)])).rejects.toThrow(/no identity/);
});

test("stability refuses one file given twice, and warns of a copy", async () => {
  const rows = runsOf([3, "pass", kept]).candidate;
  const folder = folderWith({ "a.jsonl": rows, "b.jsonl": rows.slice(1), "copy.jsonl": rows });
  const [a, b, copy] = ["a", "b", "copy"].map((name) => join(folder, `${name}.jsonl`));
  await expect(stability([a, b, a])).rejects.toThrow(/same rows of .*a\.jsonl\. Give each run once/);
  await expect(stability([rows, rows])).rejects.toThrow(/Give each run once/);
  expect((await stability([a, b, copy])).warnings.join()).toContain(`${copy} is an exact copy of ${a}`);
});

test("a study applies a bar as a review does", async () => {
  const audited = { ...kept, category: "a", decided_by: "first", audit_verdict: "pass", audit_rate: 1 };
  const folder = folderWith({
    "log.jsonl": runsOf([9, "pass", audited], [1, "pass", { ...audited, audit_verdict: "fail" }]).candidate,
    "bar.yaml": `cutoffs: { "*": 0.9, b: never }
fields: { cluster: topic }
readsLogs: false
chosenOn: []
criteria: [{ minAgreement: 0.9 }]`,
    "study.yaml": "comparisons: [{ name: one, candidate: log.jsonl, bar: bar.yaml }]",
  });
  const { comparisons, warnings } = await study(join(folder, "study.yaml"));
  expect(comparisons[0].review.criteria[0].checks[0]).toMatchObject({ value: 9 / 10, outcome: "pass" });
  expect(warnings.join()).toContain('The bar has a cutoff for "b", of which this run has no row.');
  expect(warnings.join()).toContain("The bar's runs had clusters, and none are read here");
});

test("a sweep under a bar with no cutoffs shows the run as recorded, beside the certified cutoff", () => {
  const unsure = { verdict: "pass", probability: 0.6 };
  const runs = runsOf([200, "pass", kept], [200, "fail", { ...kept, verdict: "fail" }], [100, "fail", unsure]);
  const folder = folderWith({
    "r.jsonl": runs.reference,
    "c.jsonl": runs.candidate,
    "bar.yaml": "criteria: [{ minAgreement: 0.9 }]",
  });
  const { shown, atCertified } = JSON.parse(
    recut("sweep r.jsonl c.jsonl --bar bar.yaml --target 0.95 --json", folder).stdout,
  );
  expect(shown.overall).toMatchObject({ cutoff: null, handled: 500, agreement: 0.8 });
  expect(atCertified.overall).toMatchObject({ handled: 400, agreement: 1 });
});
