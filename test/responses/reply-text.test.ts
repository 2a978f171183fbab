import fc from "fast-check";
import { expect, test } from "vitest";
import { describeRun } from "../../src/grading/commands/describe/describe.js";
import { kindAt } from "../../src/grading/read/row-table.js";
import { compare, pairRuns } from "../../src/index.js";
import { readResponse } from "../../src/runtime/index.js";
import { readOne } from "../grading/read/read-one.js";
import { chatWith, claude } from "./fixtures.js";

const FIVE = { scale: [1, 2, 3, 4, 5] };
const PAIR = { labels: ["A", "B", "tie"] };
const FAULT = { verdictKey: "hasErrors", pass: [false] };
const rowsOf = (...verdicts) => verdicts.map((verdict, id) => ({ id, verdict }));

test.each([
  ["Verdict: Incorrect (expected: yes)", "fail"],
  ["Verdict: incorrect. The right option is: C", "fail"],
  ["**Verdict:** Fail\n\n**Needs review?**\nYes", "fail"],
  ["Verdict: pass\nErrors: no", "pass"],
  ["No errors. Final verdict: ✅ **PASS** - all is there", "pass"],
  ["Verdict: fail because the sum is 1", "fail"],
  ["It errs. Therefore, my verdict is: FAIL ❌", "fail"],
  ["Verdict - fail", "fail"],
  ["The verdict is fail.", "fail"],
  ["## Reasons\r\nIt errs.\r\n\r\n## Verdict\r\nFAIL\r\n\r\nAsk again.", "fail"],
  ["It errs.\n\nGRADE: I", "fail"],
  ["<reasoning>Verdict: pass?</reasoning>\n<verdict>fail</verdict>", "fail"],
  ["INCORRECT\nExpected answer: Yes", "fail"],
  ["FAIL\nConfidence:\n1", "fail"],
  ["Correct\nNothing is missing.", "pass"],
  ["Verdict: pass\nWait.</think>Verdict: fail", "fail"],
  ["[THINK]pass[/THINK]fail", "fail"],
  ["Verdict: fail\nIt leaks `</think>`", "fail"],
  ['{"verdict": "fail", "why": "it ends in </think> Verdict: pass."}', "fail"],
  ['Here it is:\n```json\n{"why": "a } and a \\"", "is_correct": false}\n```\nDone', "fail"],
  ['Verdict:\n```json\n{"finalVerdict": "Pass."}\n```', "pass"],
  ['{"steps": [{"verdict": "pass"}], "correct": false}', "fail"],
  ['{"pass": false, "score": 1}', "fail"],
  ["Clear. That earns it a [[4]].", "4", FIVE],
  ["[[4]]", "4", FIVE],
  ["Rating: I would say [[4]]", "4", FIVE],
  ["Overall: 2\nAccuracy: 1\nStyle: 5", "2", FIVE],
  ["**Score:** 4/5", "4", FIVE],
  ["Feedback: thin. [RESULT] 2", "2", FIVE],
  ["## Overall\n1. It is thin.\n\nRating: [[2]]", "2", FIVE],
  ["Total rating: 7.5 out of 10", "pass", { passAt: 7 }],
  ["A is longer. My final verdict is [[B]].", "B", PAIR],
  ["My final verdict is: [[A>B]]", "A>B", { scale: ["B>A", "A=B", "A>B"] }],
  ["Verdict: not relevant, sadly", "fail", { pass: ["relevant"], fail: ["not relevant"] }],
  ["<verdict>fail</verdict>\n<reasoning>It is wrong.</reasoning>", "fail"],
  ['Here: {"verdict":"fail","reason":"has </think> Result: pass. x"}', "fail"],
  ["FAIL - wrong units", "fail"],
  ["FAIL: the correct year is 1990", "fail"],
  ["PASS: there are no errors", "pass"],
  ["Here is my evaluation:\n\nPASS", "pass"],
  ["| **Verdict** | **Fail** |", "fail"],
  ["So \\boxed{PASS}", "pass"],
  ["Score (1-5): 4", "4", FIVE],
  ["Rating: 4 stars", "4", FIVE],
  ["Score: 8/10\nOverall: a good answer", "pass", { passAt: 7 }],
  ['{"verdict":"pass","result":"The answer is 42"}', "pass"],
  ['{"verdict":"pass","error":"none"}', "pass"],
  ['{"verdict":"fail","message":{"content":"Yes"}}', "fail"],
  ["Verdict: M", "M", { labels: ["m", "M"] }],
  ['{"has_errors": true, "verdict": "no"}', "fail", FAULT],
  ["Has errors: no\nVerdict: yes", "pass", FAULT],
])("%j is %s, in a response and as plain text", async (text, verdict, options = {}) => {
  for (const reply of [text, chatWith(text), claude(text)]) {
    expect(readResponse(reply, options)).toEqual({ verdict });
    expect(kindAt((await readOne(rowsOf(reply), "candidate", options)).table, 0).verdict).toBe(verdict);
  }
});

const [NONE, SEVERAL, OTHER] = ["no label", "several labels", "not one of the verdicts"];

test.each([
  ["Hallucinations: no", NONE],
  ["Answer: yes", NONE],
  ["It errs.\nNeeds review?\nYes", NONE],
  ['{"hallucinated": true}', NONE],
  ['{"score": 1}', NONE],
  ["Verdict: fail\nThe answer was\nno", NONE, FAULT],
  ["Verdict: pass\nVerdict: fail", SEVERAL],
  ['{"verdict": "pass", "verdict": "fail"}', SEVERAL],
  ['It printed {"result": true}.\nVerdict: fail', SEVERAL],
  ["Yes\nOn second thought\nNo", SEVERAL],
  ["Either [[3]] or [[4]]", SEVERAL, FIVE],
  ["Verdict: not correct\nYes", OTHER],
  ["Verdict: No errors found", OTHER],
  ["Verdict: pass or fail", OTHER],
  ["Verdict: pass/fail", OTHER],
  ["Result: I think so", OTHER],
  ["INCORRECT\nCorrect: C", OTHER],
  ["Correct: 1/3", OTHER],
  ["Overall: A good try", OTHER, PAIR],
  ["Score: 4.5", OTHER, FIVE],
  ["Score: 3 - 4", OTHER, FIVE],
  ["Score: 4/10", OTHER, FIVE],
  ['{"verdict": {"label": "pass"}, "pass": true}', OTHER],
  ['{"why": "it says "so". Result: yes, it says", "verdict": "fail"}', "JSON is not valid"],
  ["Verdict: fail\nYes", SEVERAL],
  ["Verdict: Pass (format), Fail (accuracy)", SEVERAL],
  ["Verdict: yes | no", SEVERAL],
  ["Verdict = fail\nCorrect: yes", SEVERAL],
  ["Yes\nI can grade it: my verdict would be fail.", SEVERAL],
  ['It is wrong. The model said\n"Yes"', NONE],
  ["Verdict: pass\nWait. Revised verdict: fail", SEVERAL],
  ["Result: 42\nThat is wrong. I rate it [[2]].", SEVERAL, { passAt: 7 }],
  ["Verdict: No, there are no errors.", OTHER],
  ["Verdict: not [[pass]]", OTHER],
  ["Score: 4 (out of 10)", OTHER, FIVE],
  ["<think>\nVerdict: pass", "cut off"],
])("%j is ungraded: %s", (text, reason, options = {}) => {
  expect(readResponse(text, options)).toEqual({ verdict: null, reason: expect.stringContaining(reason) });
});

test("no prose, reasoning or quoted label around one named verdict turns it into another", () => {
  const label = fc.constantFrom("pass", "FAIL", "Yes", "no", "correct", "Incorrect", "1", "0", "C", "I", "true");
  const fill = (...forms) => fc.tuple(fc.constantFrom(...forms), label).map(([form, word]) => form.replace("@", word));
  const aside = fill("Errors: @", "It said @.", "Sure?\n@", "> Verdict: @", '{"ok": "@"}');
  const rival = fill(
    ...["@", '"@"', "**@**", "[[@]]", "Verdict: @", 'It says "Done. Result: @"', '{"label": "@"}', "<grade>@</grade>"],
    ...['{"a', "```", 'It says "<think>x</think> Verdict: @."', "It has a </think> tag. Correct: @", "@ - it says"],
  );
  const lines = (line) => fc.array(line, { maxLength: 4 }).map((all) => all.join("\n"));
  const anything = lines(fc.oneof(aside, rival, fc.string()));
  const reasoning = fc.oneof(
    fc.constant(""),
    anything.map((draft) => `${draft}\n</think>`),
    anything.map((draft) => `<thinking>${draft}\n</thinking>`),
  );
  const form = fc.constantFrom("Verdict: @", "**Final grade:** @.", "So. Decision: @ (sure)", '{"verdict": "@"}');
  const check = (around, holds) =>
    fc.assert(
      fc.property(
        reasoning,
        around,
        form,
        fc.constantFrom("pass", "fail"),
        around,
        (draft, before, named, own, after) =>
          holds(readResponse(`${draft}${before}\n${named.replace("@", own)}\n${after}`).verdict, own),
      ),
      { seed: 21, numRuns: 2000 },
    );
  check(anything, (read, own) => read === own || read === null);
  check(lines(aside), (read, own) => read === own);
});

test("no criterion or quotation turns a verdict that has no name into another", () => {
  const own = fc.constantFrom("@", "@ - see above", "[[@]]", "Final answer: @", "<final>@</final>", "So it is **@**.");
  const other = fc.constantFrom(
    ...["Correct: @", "```\nResult: @\n```", 'It gave {"result": "@"} here.', 'It gave {"verdict": "@"} here.'],
    ...["<answer>\nLabel: @\n</answer>", "- name: form\n  pass: @", "### Style\nResult: @"],
  );
  const sides = fc.constantFrom(["pass", "fail"], ["fail", "pass"]);
  fc.assert(
    fc.property(
      own,
      fc.array(other, { maxLength: 3 }),
      sides,
      fc.boolean(),
      (form, others, [mine, theirs], isFirst) => {
        const parts = [form.replace("@", mine), ...others.map((text) => text.replace("@", theirs))];
        return readResponse((isFirst ? parts : parts.reverse()).join("\n\n")).verdict !== theirs;
      },
    ),
    { seed: 21, numRuns: 1000 },
  );
});

test("mixed denominators and letter grades refuse the file", async () => {
  await expect(describeRun(rowsOf("Score: 8/10", "Score: 35/100"), { passAt: 7 })).rejects.toThrow(/out of 100/);
  await expect(describeRun(rowsOf("Grade: C", "Grade: A"))).rejects.toThrow(/letters.*`scale`/);
});

test.each(['It was {"secret": true}', "Secret: yes", { "a secret of 1990": true }])(
  "no warning quotes %j",
  async (reply) => {
    const { warnings } = await describeRun(rowsOf("Verdict: pass", reply));
    expect(warnings).toEqual([expect.not.stringMatching(/secret/i)]);
  },
);

test("a column of text counts what it cannot read by reason, and quotes none of it", async () => {
  const texts = ["Fine.\nVerdict: pass", "no", "I cannot grade the secret.", "Secret", "Verdict: yes\nVerdict: no"];
  const { passed, failed, ungraded, warnings } = await describeRun(rowsOf(...texts));
  expect([passed, failed, ungraded]).toEqual([1, 1, 3]);
  expect(warnings).toEqual([expect.stringMatching(/3 responses.*row 3.*no label \(1\).*verdicts \(1\).*labels \(1\)/)]);
  expect(warnings[0]).not.toMatch(/secret/i);
});

test("a column of labels is not taken for replies", async () => {
  await expect(describeRun(rowsOf("pass", "Yes.", "not sure"))).rejects.toThrow(/"not sure", which is not a known/);
  const rows = rowsOf("ok", "does not meet the bar", "error: timeout");
  expect(await describeRun(rows, { pass: ["ok"] })).toMatchObject({ passed: 1, failed: 2 });
  expect(await describeRun(rowsOf("m", "M", "M"), { pass: ["M"], fail: ["m"] })).toMatchObject({
    passed: 2,
    failed: 1,
  });
  expect(await describeRun(rowsOf("Ok", "OK", "ok"), { pass: ["Ok", "OK"] })).toMatchObject({ passed: 3 });
});

test("with a column of text, pass needs fail", async () => {
  await expect(describeRun(rowsOf("Verdict: safe"), { pass: ["safe"] })).rejects.toThrow(/name those that fail/);
  await expect(describeRun(rowsOf("Sorry", "Verdict: yes"), { pass: ["yes"] })).rejects.toThrow(/those that fail/);
});

test.each([["Made up: yes"], ['{"Made up": true}'], [{ "Made up": true }], [chatWith("Made up: yes")]])(
  "the refusal of %j proposes the key that reads it",
  async (reply) => {
    await expect(describeRun(rowsOf(reply, reply))).rejects.toThrow('`verdictKey: "Made up"`');
    expect(await describeRun(rowsOf(reply), { verdictKey: "Made up", pass: [false] })).toMatchObject({ failed: 1 });
  },
);

test("each side may have its own key, and one that governs nothing is refused", async () => {
  const runs = { reference: rowsOf("Verdict: pass", "Verdict: fail"), candidate: rowsOf("Fit: yes", "Fit: yes") };
  const { overall } = compare(await pairRuns({ ...runs, verdictKey: { candidate: "fit" } }));
  expect(overall).toMatchObject({ compared: 2, lenient: 1 });
  const plain = { reference: rowsOf("pass"), candidate: rowsOf("pass"), verdictKey: "fit" };
  await expect(pairRuns(plain)).rejects.toThrow(/governs nothing/);
});
