import { expect, test } from "vitest";
import { describeRun } from "../../src/grading/commands/describe/describe.js";
import { amountsAt, kindAt } from "../../src/grading/read/row-table.js";
import { readResponse } from "../../src/runtime/index.js";
import { readOne } from "../grading/read/read-one.js";
import { among, chat, chatWith, claude, toTokens } from "./fixtures.js";

const TEN = { scale: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10] };
const jevScore = { type: "score", score: 1.6, confidence: 0.5, probabilities: { 0: 0.1, 1: 0.2, 2: 0.7 } };
const levels = ["bad", "fair", "good"].map((label, value) => ({ label, value, probability: [0.6, 0.3, 0.1][value] }));
const decision = (answer) => ({ model: "m", answers: [{ name: null, ...answer }] });
const output = (content, more = {}) => ({
  status: "completed",
  error: null,
  output: [{ type: "reasoning" }, { type: "message", content }],
  ...more,
});

// 对 is e5 af b9, and 错 is e9 94 99.
const part = (bytes, probability) => ({ token: "\\x", bytes, logprob: Math.log(probability) });
const split = [
  { ...part([0xe5, 0xaf], 0.6), top_logprobs: [part([0xe5, 0xaf], 0.6), part([0xe9, 0x94, 0x99], 0.2)] },
  part([0xb9], 1),
];

const GRADED = [
  ["a noul", { answers: { ok: { type: "noul", noul: 0.07 } } }, {}, "fail", 0.93],
  ["a gateway's boolean", { type: "boolean", probability: 0.9 }, { pass: [false] }, "fail", 0.9],
  ["a predicate", decision({ type: "predicate", probability: 0.2 }), { labels: ["Yes", "No"] }, "No", 0.8],
  ["Jev's choice", { choice: "odd", confidence: 0.1, probabilities: { odd: 0.6 } }, { pass: ["ok"] }, "fail", 0.6],
  [
    "a typed choice",
    decision({
      type: "choice",
      choice: false,
      probabilities: [
        { value: true, probability: 0.1 },
        { value: false, probability: 0.9 },
      ],
    }),
    {},
    "fail",
    0.9,
  ],
  ["a score by number", jevScore, { scale: [0, 1, 2] }, "2", 0.7],
  ["a score on a scale from 1", jevScore, { scale: [1, 2, 3] }, "3", 0.7],
  ["a score under a mark", jevScore, { passAt: 2 }, "pass", 0.7],
  [
    "a score by name",
    decision({ type: "score", score: 0.5, probabilities: levels }),
    { labels: ["good", "fair", "bad"] },
    "bad",
    0.6,
  ],
  ["votes", ["yes", "PASS", true, "no", null], {}, "pass", 0.6],
  ["votes in percent", ["80%", "90%", "0,75", "20%"], { passAt: 0.7 }, "pass", 0.75],
  [
    "a choice in percent",
    { choice: "80%", probabilities: { "20%": 0.2, "80%": 0.5, "100%": 0.3 } },
    { passAt: 0.7 },
    "pass",
    0.8,
  ],
  ["spellings, summed", chat(among("Yes", 0.5, " yes", 0.1, "No", 0.2, "The", 0.2)), {}, "pass", 0.6],
  [
    "reasoning first",
    chat("No", " café", " errors.\n", "**Verdict:**", among(" Yes", 0.7, " No", 0.3), "."),
    {},
    "pass",
    0.7,
  ],
  [
    "JSON that goes on",
    chat('{"pass', among('":true', 0.8, '":false', 0.2), ',"why":"', "no", ' errors"}'),
    {},
    "pass",
    0.8,
  ],
  ["fenced JSON", chat('```json\n{"verdict": "', among("fail", 0.9, "pass", 0.1), '"}\n```'), {}, "fail", 0.9],
  ["in + correct", chat(among("in", 0.6, "correct", 0.2, "inc", 0.2), "correct"), {}, "fail", 0.8],
  ["the pronoun", chat(among("Yes", 0.6, "I", 0.2, "No", 0.2)), {}, "pass", 0.6],
  ["one letter", chat(among("C", 0.6, "I", 0.4)), {}, "pass", 0.6],
  ["F + AIL as a rival", chat(among("PASS", 0.6, "F", 0.4)), {}, "pass", 0.6],
  ["a tie against letters", chat(among("tie", 0.5, "A", 0.3, "B", 0.2)), { scale: ["B", "tie", "A"] }, "tie", 0.5],
  ["10 as one token", chat(among("10", 0.5, "1", 0.1, "9", 0.4)), TEN, "10", 0.5],
  ["10 as two tokens", chat(among("1", 0.8, "9", 0.2), among("0", 0.75, "\n", 0.25)), TEN, "10", 0.6],
  ["1, which might have been 10", chat(among("1", 0.8, "9", 0.2), among("\n", 0.75, "0", 0.25)), TEN, "1", 0.6],
  [
    "two words",
    chat(among("Not", 0.7, "Relevant", 0.3), " relevant"),
    { pass: ["relevant"], fail: ["not relevant"] },
    "fail",
    0.7,
  ],
  ["a letter in two tokens", chatWith("对", split), { pass: ["对"], fail: ["错"] }, "pass", 0.6],
  ["a rival at -9999", chat(among("Yes", 0.9, "No", 0)), {}, "pass", 0.9],
  ["a verdict at -9999", chat(among("Yes", 0, "No", 0.9)), {}, "pass", 0],
  ["float noise", chat(among("No", 0.7, " no", 0.1, "NO", 0.1)), {}, "fail", 0.9],
  ["no alternatives", chatWith("No", [{ token: "No", logprob: Math.log(0.8), top_logprobs: [] }]), {}, "fail", 0.8],
  ["only itself as an alternative", chat(among("No", 0.8)), {}, "fail", 0.8],
  [
    "tokens of hidden reasoning",
    chatWith("No", toTokens("No", "?", among("No", 0.6, "Yes", 0.4), "<|end|>")),
    {},
    "fail",
    0.6,
  ],
  ["tokens of another text", chatWith("No", toTokens("Yes")), {}, "fail", undefined],
  ["a limit of one token", chatWith("Yes", toTokens(among("Yes", 0.9, "No", 0.1)), "length"), {}, "pass", 0.9],
  ["a yes that fails", chat(among("Yes", 0.9, "No", 0.1)), { pass: [false] }, "fail", 0.9],
  ["a reply under a mark", chat(among("2", 0.5, "1", 0.25, "5", 0.25)), { passAt: 4 }, "fail", 0.75],
  [
    "the Responses API",
    output([{ type: "output_text", text: "No", logprobs: toTokens(among("No", 0.7, "Yes", 0.3)) }]),
    {},
    "fail",
    0.7,
  ],
  ["a confidence after the verdict", chatWith("Verdict: FAIL\nConfidence: 1.0"), {}, "fail", undefined],
  ["a confidence after the score", chatWith("Score: 5\nConfidence: 0.9"), { passAt: 4 }, "pass", undefined],
  ["the verdict first", chat("**Verdict:**", among(" No", 0.6, " Yes", 0.4), "\nIt errs."), {}, "fail", 0.6],
  ["criteria before the verdict", chatWith("Fluent: yes\nFinal verdict: no"), {}, "fail", undefined],
  ["a verdict among other labels", chatWith('{"verdict": "pass", "errors": "no"}'), {}, "pass", undefined],
  ["a confidence in JSON", chatWith('{"correct": false, "confidence": 1}'), {}, "fail", undefined],
  ["a rival that begins two labels", chat(among("0", 0.55, "-", 0.45)), { scale: [-2, -1, 0, 1, 2] }, "0", 0.55],
  [
    "a shared first word",
    chat(among("Model", 0.9), among(" A", 0.5)),
    { labels: ["Model A", "Model B"] },
    "Model A",
    0.45,
  ],
  ["levels that pass together", { score: 1, probabilities: { 0: 0.4, 1: 0.3, 2: 0.3 } }, { passAt: 1 }, "pass", 0.6],
  ["an Anthropic message", claude("It is right.\n\nPASS"), {}, "pass", undefined],
];

test.each(GRADED)(
  "%s reads alike in the runtime and the reader",
  async (_name, response, options, verdict, probability) => {
    expect(readResponse(response, options)).toEqual({ verdict, probability });
    for (const recorded of [response, JSON.stringify(response)]) {
      const { table } = await readOne([{ id: 1, verdict: recorded }], "candidate", options);
      expect({ ...kindAt(table, 0), ...amountsAt(table, 0) }).toMatchObject({
        verdict,
        firstVerdict: verdict,
        probability: probability ?? null,
      });
    }
  },
);

test.each([
  [chatWith("That is not correct"), {}, "the reply has no label"],
  [chatWith("The odds are 3:1"), {}, "the reply has no label"],
  [chatWith("Score: -1"), {}, "the reply has no label"],
  [chatWith("Errors: no", null, "length"), {}, "the reply was cut off"],
  [chatWith("1", null, "length"), TEN, "the reply was cut off"],
  [claude("I", "max_tokens"), {}, "the reply was cut off"],
  [
    output([], { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } }),
    {},
    "the reply was cut off",
  ],
  [claude("No", "refusal"), {}, "the grader refused"],
  [output([{ type: "refusal", refusal: "No" }]), {}, "the grader refused"],
  [decision({ type: "refusal" }), {}, "the grader refused"],
  [{ error: { message: "Slow down" } }, {}, "the request failed"],
  [["pass", "fail"], {}, "the top verdicts tie"],
  [{ score: 0.5, probabilities: { 0: 0.5, 1: 0.5 } }, {}, "the top verdicts tie"],
  [["ok", "odd", "odd"], { pass: ["ok"], fail: ["bad"] }, "the label is not one of the verdicts"],
])("%j is ungraded, with its reason", async (response, options, reason) => {
  expect(readResponse(response, options)).toEqual({ verdict: null, reason });
  const graded = { id: 2, verdict: options.pass?.[0] ?? 1 };
  const { ungradedReasons } = await describeRun([{ id: 1, verdict: response }, graded], options);
  expect(ungradedReasons).toEqual([{ reason, rows: 1 }]);
});

test.each([
  [chatWith("safe"), { pass: ["safe"] }, /name those that fail/],
  [jevScore, {}, /score of 3 levels/],
  [jevScore, { scale: [1, 2, 3, 4] }, /score of 3 levels/],
  [{ noul: 0.9 }, TEN, /a yes or a no/],
  [{ answers: [{ name: "a" }, { name: "b" }] }, {}, /"a" and "b".*\.answers\.0/],
  [{ choices: [...chatWith("Yes").choices, ...chatWith("No").choices] }, {}, /2 choices/],
])("%j is refused under %j", async (response, options, message) => {
  expect(() => readResponse(response, options)).toThrow(message);
  await expect(describeRun([{ id: 1, verdict: response }], options)).rejects.toThrow(message);
});

test("every ungraded row has a reason, which holds none of its text", async () => {
  const rows = [{ verdict: "pass" }, { verdict: "" }, { error: "secret" }, { verdict: "pass", error: "other" }];
  expect((await describeRun(rows.map((row, id) => ({ id, ...row })))).ungradedReasons).toEqual([
    { reason: "the row records an error", rows: 2 },
    { reason: "the verdict is empty", rows: 1 },
  ]);
});

test("scores from 1 to 5 do not quietly read as passes and ungraded rows", async () => {
  const rows = ["1", "4", "5"].map((text, id) => ({ id, verdict: chatWith(text) }));
  expect((await describeRun(rows)).warnings).toEqual([expect.stringMatching(/2 responses.*row 2.*`scale`/)]);
});

test("a file in which nothing is understood is refused, with the shape and not the text", async () => {
  const verdict = { answers: { ok: { type: "gauge", why: "secret" } } };
  await expect(describeRun([{ id: 1, verdict }])).rejects.toThrow('{answers: {ok: {type: "gauge", why: string}}}');
  const rules = { pass: ["a"], fail: ["b"] };
  await expect(describeRun([{ id: 1, verdict: { grade: 1 } }], rules)).rejects.toThrow("{grade: number}");
  await expect(describeRun([{ id: 1, verdict: chatWith("Good") }])).rejects.toThrow(/row 1: the reply has no label/);
});

test("a percentage under a mark above 1 is never a quiet fail", async () => {
  expect(readResponse(["80%"], { passAt: 70 }).verdict).toBeNull();
  await expect(describeRun([{ id: 1, verdict: ["80%"] }], { passAt: 70 })).rejects.toThrow("reads as a share");
});

test("a list that is named as a label is no list of votes, and an empty noul is ungraded", async () => {
  const rows = [[], ["toxic"], []].map((verdict, id) => ({ id, verdict }));
  expect(await describeRun(rows, { pass: ["[]"], fail: ['["toxic"]'] })).toMatchObject({ passed: 2, failed: 1 });
  const nouls = [{ noul: null, probabilities: {} }, { noul: 0.9 }].map((verdict, id) => ({ id, verdict }));
  expect(await describeRun(nouls)).toMatchObject({ passed: 1, ungraded: 1 });
});
