import { expect, test } from "vitest";
import { compare, describeRun, pairRuns } from "../../src/index.js";
import { fileWith } from "../helpers.js";
import { promptfooResult } from "./logs.js";

const [PASS, FAIL, UNGRADED] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

const part = (assertion, pass, more = {}) => ({ assertion, pass, score: Number(pass), reason: "as judged", ...more });

/** A set is followed by copies of its members. */
function set(metric, pass, members) {
  return [{ pass, score: 0.5, metadata: { assertionSet: { metric } }, componentResults: members }, ...members];
}

function result(question, parts, more = {}) {
  const failed = parts.findLast(({ pass }) => !pass);
  const gradingResult = { reason: failed?.reason, componentResults: parts };
  return promptfooResult(question, "m", {}, { success: !failed, gradingResult, ...more });
}

const describeLog = (results, options = {}) => describeRun(fileWith("log.jsonl", results), options);

async function countTest(parts, scorer, options = {}) {
  const { passed, failed, ungraded } = await describeLog([result("q", parts), result("other", [])], {
    select: { id: '{"question":"q"}', ...(scorer && { scorer }) },
    ...options,
  });
  return [passed, failed, ungraded];
}

test.each([
  ["factuality", false, "API error: 529 overloaded", UNGRADED],
  ["factuality", false, "Invalid category value: Z", UNGRADED],
  ["factuality", false, "The answer has an error.", FAIL],
  ["model-graded-closedqa", false, "Model grader produced a malformed response:\nhm", UNGRADED],
  ["model-graded-closedqa", false, "The submission does not meet the criterion:\nN", FAIL],
  ["context-faithfulness", false, "socket hang up", UNGRADED],
  ["context-faithfulness", false, "Faithfulness 0.00 is < 0.5", FAIL],
  ["similar", false, "None of the provided values met the similarity threshold", UNGRADED],
  ["not-similar:dot", false, "Embedding not found", UNGRADED],
  ["not-classifier", true, "model is loading", UNGRADED],
  ["not-classifier", true, "Classification toxic has score 0.00 < 0.5", PASS],
  ["javascript", false, "Custom function threw error: x", UNGRADED],
  ["javascript", false, "Custom function returned false", FAIL],
  ["python", false, "Python code execution failed: x", UNGRADED],
  ["contains", false, 'Expected output to contain "API error"', FAIL],
])("%s with pass %s and the reason %j", async (type, pass, reason, expected) => {
  const parts = [part({ type }, pass, { reason })];
  expect([await countTest(parts), await countTest(parts, type)]).toEqual([expected, expected]);
});

test("a judge that quotes an error has given a verdict", async () => {
  const judged = { reason: "API error is all that it says", metadata: { renderedGradingPrompt: "…" } };
  expect(await countTest([part({ type: "llm-rubric" }, false, judged)])).toEqual(FAIL);
});

test("an outage leaves its test ungraded unless it weighs nothing, and never another assertion", async () => {
  const outage = { score: 0, reason: "API call error: reset" };
  const both = [part({ type: "contains" }, false), part({ type: "factuality" }, false, outage)];
  expect([await countTest(both), await countTest(both, "contains")]).toEqual([UNGRADED, FAIL]);
  const shadowed = [part({ type: "contains" }, true), part({ type: "factuality", weight: 0 }, true, outage)];
  expect([await countTest(shadowed), await countTest(shadowed, "factuality")]).toEqual([PASS, UNGRADED]);
});

test("three fails with one reason that looks like an error are warned of, and two are not", async () => {
  const rows = [7, 18, 300].map((wait) =>
    result(`q${wait}`, [part({ type: "factuality" }, false, { reason: `Judge timed out after ${wait}ms` })]),
  );
  expect((await describeLog(rows)).warnings.join()).toContain("3 failing rows share a reason");
  expect((await describeLog(rows.slice(1))).warnings).toEqual([]);
});

test.each([
  [{}, { score: 0 }, FAIL],
  [{}, { score: 1 }, PASS],
  [{ threshold: 0.7 }, { score: 0.7 }, PASS],
  [{ threshold: 0.7 }, { score: 0.6 }, FAIL],
  [{ type: "latency", threshold: 500 }, { score: 1 }, PASS],
  [{ type: "not-javascript" }, { score: 0, reason: "Assertion passed" }, PASS],
])("an assertion of weight 0 with %j and %j", async (settings, outcome, expected) => {
  expect(await countTest([part({ metric: "m", weight: 0, ...settings }, true, outcome)], "m")).toEqual(expected);
});

test("a weightless score with no threshold needs a mark", async () => {
  const parts = [part({ metric: "m", weight: 0 }, true, { score: 0.4 })];
  await expect(countTest(parts, "m")).rejects.toThrow(/passAt/);
  expect(await countTest(parts, "m", { passAt: 0.5 })).toEqual(FAIL);
});

test("a metric is all of its assertions and sets, and a type is its first", async () => {
  const [good, bad] = [part({ metric: "m" }, true), part({ metric: "m" }, false)];
  const [yes, no] = [part({ type: "llm-rubric" }, true), part({ type: "llm-rubric" }, false)];
  const weightless = part({ weight: 0 }, true, { score: 0 });
  const cases = [
    [[good, bad], "m", FAIL],
    [[good, bad], "m-1", PASS],
    [[bad, good], "m-2", PASS],
    [[yes, no], "llm-rubric", PASS],
    [[yes, no], "llm-rubric-2", FAIL],
    [[good, ...set("m", false, [yes, no])], "m", FAIL],
    [[good, ...set("other", false, [yes, bad])], "m", FAIL],
    // A set with a threshold can pass though a member fails.
    [set("m", true, [good, bad]), "m", PASS],
    [set("m", true, [weightless]), "m", FAIL],
  ];
  for (const [parts, scorer, expected] of cases) expect(await countTest(parts, scorer)).toEqual(expected);
});

test("--pass-at is applied to a metric's weighted mean", async () => {
  // (3 × 1 + 1 × 0) / 4 = 0.75
  const parts = [part({ metric: "m", weight: 3 }, true), part({ metric: "m" }, false)];
  expect(await countTest(parts, "m", { passAt: 0.75 })).toEqual(PASS);
  expect(await countTest(parts, "m", { passAt: 0.76 })).toEqual(FAIL);
});

test("--pass-at is applied to the test's score on its own side, and says what it overturns", async () => {
  const log = fileWith(
    "log.jsonl",
    [0.9, 0.6, 0.2].map((score) => result(`q${score}`, [], { score })),
  );
  const runs = { reference: log, candidate: log };
  const sided = compare(await pairRuns({ ...runs, passAt: { candidate: 0.7 } }));
  expect([sided.overall.compared, sided.overall.strict]).toEqual([3, 2]);
  expect((await describeRun(log, { passAt: 0.5 })).warnings.join()).toContain("overturns");
  await expect(describeRun(log, { passAt: 4 })).rejects.toThrow(/give each side its own/);
});

const outage = [part({ type: "factuality" }, false, { reason: "No output" })];
const pairLog = async (results, options = {}) => {
  const log = fileWith("log.jsonl", results);
  return compare(await pairRuns({ reference: log, candidate: log, ...options })).pairing;
};

test("two tests with the same vars are no retry, but one test run again is", async () => {
  const first = result("q", outage, { testIdx: 0, testCase: { description: "a" } });
  const second = result("q", [], { testIdx: 1, testCase: { description: "b" } });
  await expect(pairLog([first, second])).rejects.toThrow('"id": "id+testCase.description"');
  expect((await pairLog([first, second], { fields: { id: "id+testCase.description" } })).joined).toBe(2);
  const retry = { ...second, testIdx: 0, testCase: first.testCase };
  expect(await pairLog([first, retry])).toMatchObject({ joined: 1, comparable: 1 });
});

test.each([false, true])(
  "--repeat output is refused with remedies that work (index recorded: %s)",
  async (hasIndex) => {
    const results = [0, 1, 2, 3].map((testIdx) =>
      result(testIdx < 2 ? "a" : "b", testIdx % 2 ? [] : outage, {
        testIdx,
        ...(hasIndex && { repeatIndex: testIdx % 2 }),
      }),
    );
    await expect(pairLog(results)).rejects.toThrow(/select: { "repeatIndex": 0 }.*fields: { "id": "id\+repeatIndex" }/);
    expect(await pairLog(results, { select: { repeatIndex: 1 } })).toMatchObject({ joined: 2, comparable: 2 });
    const fields = { id: "id+repeatIndex", cluster: "id" };
    expect(await pairLog(results, { fields })).toMatchObject({ joined: 4, comparable: 2 });
  },
);
