import { expect, test } from "vitest";
import { compare, pairRuns, toHtml } from "../../../src/index.js";
import { fileWith } from "../../helpers.js";

async function firstDisagreement(reference, candidate, options = {}) {
  const result = compare(
    await pairRuns({
      reference: fileWith("a.jsonl", [reference]),
      candidate: fileWith("b.jsonl", [candidate]),
      answers: true,
      ...options,
    }),
  );
  return result.disagreements[0];
}

const [trusted, cheap] = ["fail", "pass"].map((verdict) => ({ id: 1, answer: "4", verdict }));

test("an explanation comes from its column, a named one, or the judge's reply", async () => {
  const reply = { choices: [{ finish_reason: "stop", message: { content: "It adds up.\nVerdict: pass" } }] };
  expect(
    await firstDisagreement(
      { ...trusted, explanation: "Off by one.", question: "2 + 3?" },
      { ...cheap, verdict: reply },
    ),
  ).toMatchObject({
    question: "2 + 3?",
    answer: "4",
    firstExplanation: "It adds up.\nVerdict: pass",
    referenceExplanation: "Off by one.",
  });
  const options = {
    fields: { "reference.explanation": "grade.why" },
    derive: { "candidate.explanation": "join(' ', notes)" },
  };
  expect(
    await firstDisagreement(
      { ...trusted, grade: { why: "No." } },
      { ...cheap, notes: ["Looks", "fine"], context: "Sum" },
      options,
    ),
  ).toMatchObject({
    question: "Sum",
    firstExplanation: "Looks fine",
    referenceExplanation: "No.",
  });
});

test("a bare label explains nothing, and a misspelt column is refused", async () => {
  expect(await firstDisagreement(trusted, cheap)).toMatchObject({ question: null, firstExplanation: null });
  await expect(firstDisagreement(trusted, cheap, { fields: { explanation: "whi" } })).rejects.toThrow(
    'No file has "whi"',
  );
});

test.each([
  [
    "Inspect",
    (pass, why) => ({
      id: 1,
      epoch: 1,
      target: "5",
      input: [{ role: "user", content: "2 + 3?" }],
      output: { completion: "4" },
      scores: { qa: { value: pass ? "C" : "I", explanation: why } },
    }),
  ],
  [
    "promptfoo",
    (pass, reason) => ({
      success: pass,
      provider: { id: "m" },
      prompt: { raw: "p" },
      vars: { ask: "2 + 3?" },
      response: { output: "4" },
      gradingResult: { pass, reason: "All", componentResults: [{ pass, reason, assertion: { type: "llm-rubric" } }] },
    }),
  ],
  [
    "DeepEval",
    (success, reason) => ({
      input: "2 + 3?",
      actualOutput: "4",
      success,
      metricsData: [{ name: "Right", score: 0.5, success, reason }],
    }),
  ],
])("%s's log gives both", async (_name, toRecord) => {
  const has = (text) => expect.stringContaining(text);
  expect(await firstDisagreement(toRecord(false, "Off by one."), toRecord(true, "Close enough."))).toMatchObject({
    question: has("2 + 3?"),
    firstExplanation: has("Close enough."),
    referenceExplanation: has("Off by one."),
  });
});

test("a page shows them only where answers are asked for", async () => {
  const runs = { reference: [{ ...trusted, explanation: "Off by <one>." }], candidate: [cheap] };
  expect(await toHtml(compare(await pairRuns({ ...runs, answers: true })))).toContain("Off by &lt;one&gt;.");
  expect(await toHtml(compare(await pairRuns(runs)))).not.toContain("Off by");
});
