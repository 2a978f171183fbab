import { join } from "node:path";
import { expect, test } from "vitest";
import { compare, describeRun, pairedRows, pairRuns, requests, review, study } from "../../../src/index.js";
import { folderWith, recut, runsOf } from "../../helpers.js";

const rowsWith = (field, values) => values.map((value, id) => ({ id, answer: "a", [field]: value }));
const scores = rowsWith("verdict", [5, 2]);
const labels = rowsWith("verdict", ["pass", "fail"]);
const probabilities = rowsWith("pass_probability", [0.9, 0.6]);

test("two labels of a scale that could be one number stay apart", async () => {
  const counts = await describeRun(rowsWith("verdict", ["1", 1, "1,000"]), { scale: ["1", "1,000"] });
  expect(counts.verdicts).toEqual([2, 1]);
});

test("a score within 1e-9 under the mark reaches it", async () => {
  expect((await describeRun(rowsWith("verdict", [0.9999999999, 1, 0.99999999]), { passAt: 1 })).passed).toBe(2);
});

test.each([
  [{ reference: labels, candidate: probabilities, passAt: 0.7 }, /`passAt` of 0.7 governs nothing/],
  [{ reference: scores, candidate: probabilities, passAt: { reference: 4, candidate: 0.7 } }, /governs nothing/],
  [{ candidate: scores, passAt: { reference: 4, candidate: 4 } }, /no file has that side/],
  [{ reference: probabilities, candidate: probabilities, pass: ["good"] }, /govern nothing/],
  [{ reference: labels, candidate: labels, encoding: { canddate: "utf-8" } }, /Did you mean "candidate"/],
  [
    { reference: labels, candidate: probabilities.map((row) => ({ ...row, p: 0.99 })), fields: { probability: "p" } },
    /also has a pass_probability/,
  ],
])("a setting that would be ignored is refused: %#", async (options, message) => {
  await expect(pairRuns(options)).rejects.toThrow(message);
});

test("a shared mark need govern only one file, one comparison, or the runs that a bar was made on", async () => {
  expect(compare(await pairRuns({ reference: scores, candidate: probabilities, passAt: 4 })).overall.lenient).toBe(1);
  const folder = folderWith({
    "scores.jsonl": scores,
    "labels.jsonl": labels,
    "bar.yaml": "passAt: { reference: 4 }\ncriteria: [{ minCoverage: 1 }]",
    "study.yaml": `passAt: 4\ncomparisons:
      - { name: a, reference: scores.jsonl, candidate: labels.jsonl }
      - { name: b, reference: labels.jsonl, candidate: labels.jsonl }`,
  });
  expect((await study(join(folder, "study.yaml"))).results.map(({ agreement }) => agreement)).toEqual([1, 1]);
  expect((await review({ candidate: labels, bar: join(folder, "bar.yaml") })).outcome).toBe("pass");
});

test.each([
  [{}, [2, 1]],
  [{ pass: [false] }, [1, 2]],
  [{ fail: ["Yes"] }, [1, 2]],
  [{ pass: ["yes"], fail: ["no"] }, [2, 1]],
])("with %j, the yes-or-no answers 0.9, 0.5 and 0.1 pass and fail as %j", async (options, expected) => {
  const answers = rowsWith(
    "verdict",
    [0.9, 0.5, 0.1].map((noul) => ({ type: "noul", noul })),
  );
  const { passed, failed } = await describeRun(answers, options);
  expect([passed, failed]).toEqual(expected);
});

test("graders that agree less than chance are warned of", async () => {
  const turned = runsOf([5, "pass", { verdict: "fail" }], [5, "fail", { verdict: "pass" }]);
  expect(compare(await pairRuns(turned)).warnings).toEqual([expect.stringContaining("kappa is -1")]);
});

test("a negative index counts from the end, and never reads its positive twin", async () => {
  const content = [["fail", "fail", "pass"], ["pass"], []];
  expect(await describeRun(rowsWith("content", content), { fields: { verdict: "content.-1" } })).toMatchObject({
    passed: 2,
    failed: 0,
    ungraded: 1,
  });
  await expect(describeRun(rowsWith("content.1", ["pass"]), { fields: { verdict: "content.-1" } })).rejects.toThrow(
    /no verdict/,
  );
});

test("each side has its own encoding", async () => {
  const table = "id,answer,request,verdict\n1,20 °C,°,pass\n2,b,b,fail\n";
  const folder = folderWith({ "a.csv": table, "b.csv": Buffer.from(table, "latin1") });
  const run = (flags) => recut(`compare a.csv b.csv --json${flags}`, folder);
  expect(run("").stderr).toContain("--encoding candidate=windows-1252");
  expect(JSON.parse(run(" --encoding candidate=windows-1252").stdout).pairing.comparable).toBe(2);
  expect(JSON.parse(run(" --encoding windows-1252").stdout).warnings.join()).toContain("the other is garbled");
  expect(recut("compare a.csv a.csv --repeat b.csv", folder).stderr).toContain("--encoding repeat=");
  expect(recut("describe b.csv", folder).stderr).toContain("--encoding windows-1252");
  expect(recut("stability a.csv b.csv", folder).stderr).toContain("--encoding run2=windows-1252");
  expect(
    JSON.parse(recut("stability a.csv b.csv --encoding run2=latin1 --json", folder).stdout).steps[0].answerChanged,
  ).toBe(0);
  const [a, b] = ["a.csv", "b.csv"].map((name) => join(folder, name));
  expect((await requests(a, b, { encoding: { b: "windows-1252" } })).identical).toBe(2);
});

test("a named label that no row has is warned of, where others are left ungraded", async () => {
  const { warnings } = await describeRun(rowsWith("verdict", ["excellent", "bad"]), {
    pass: ["excelent"],
    fail: ["bad"],
  });
  expect(warnings).toEqual([expect.stringMatching(/"excellent" is left ungraded, while no verdict is "excelent"/)]);
});

test("two ids with one hash are two questions", async () => {
  // These collide under 32-bit FNV-1a.
  const run = (...ids) => ids.map((id) => ({ id, verdict: "pass" }));
  const { pairing } = compare(
    await pairRuns({
      reference: run("q", "costarring", "declinate", "macallums"),
      candidate: run("q", "liquid", "declinate"),
    }),
  );
  expect(pairing).toMatchObject({ joined: 2, onlyReference: 2, onlyCandidate: 1 });
});

test("a trusted 1 is a score in a column of scores, and a pass in a column of ones and zeros", async () => {
  const truthsOf = async (truths) => {
    const candidate = truths.map((truth, id) => ({ id, verdict: 5, truth }));
    return (await pairedRows({ candidate, passAt: 4 })).map(({ truth }) => truth);
  };
  expect(await truthsOf([1, "pass", 4, "1", 2])).toEqual(["fail", "pass", "pass", "fail", "fail"]);
  expect(await truthsOf([1, 0, "pass"])).toEqual(["pass", "fail", "pass"]);
});
