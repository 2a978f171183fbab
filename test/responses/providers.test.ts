import { expect, test } from "vitest";
import { describeRun } from "../../src/grading/commands/describe/describe.js";
import { amountsAt, kindAt } from "../../src/grading/read/row-table.js";
import { readResponse } from "../../src/runtime/index.js";
import { readOne } from "../grading/read/read-one.js";
import { among, chat, chatWith, claude, toTokens } from "./fixtures.js";

const { log } = Math;
const message = (content, more = {}) => ({ role: "assistant", content, ...more });
const calling = (...all) =>
  message("Verdict: pass", { tool_calls: all.map((own) => ({ function: { arguments: own } })) });
const no = toTokens(among("No", 0.7, "Yes", 0.2));
const gemini = (parts, more = {}) => ({ candidates: [{ content: { parts }, finishReason: "STOP", ...more }] });
const weighed = (key) => [0.7, 0.2].map((mass, at) => ({ token: ["No", "Yes"][at], [key]: log(mass) }));
const [camel, snake] = [weighed("logProbability"), weighed("log_probability")];
const flat = { tokens: ["No"], token_logprobs: [log(0.7)], top_logprobs: [{ No: log(0.7), Yes: log(0.2) }] };
const entry = (token, mass, ...top) => ({ token, logprob: log(mass), top_logprobs: top });

test.each([
  ["Ollama's chat", { message: message("No"), done: true, done_reason: "stop", logprobs: no }, 0.7],
  ["Ollama's generate", { response: "No", done: true, logprobs: no }, 0.7],
  ["Together", { choices: [{ message: message("No"), finish_reason: "eos", logprobs: flat }] }, 0.7],
  [
    "Gemini",
    gemini([{ text: "Verdict: yes", thought: true }, { text: "No" }], {
      logprobsResult: { chosenCandidates: [camel[0]], topCandidates: [{ candidates: camel }] },
    }),
    0.7,
  ],
  [
    "Gemini's Python client",
    gemini([{ text: "No", function_call: null }], {
      logprobs_result: { chosen_candidates: [snake[0]], top_candidates: [{ candidates: snake }] },
    }),
    0.7,
  ],
  ["OpenAI's tool call", { choices: [{ message: calling('{"verdict": "fail"}'), finish_reason: "tool_calls" }] }],
  ["Ollama's tool call", { message: calling({ pass: false }), done: true }],
  ["Gemini's tool call", gemini([{ text: "Yes" }, { functionCall: { args: { verdict: "fail" } } }])],
  ["a call in Responses", { status: "completed", output: [{ type: "function_call", arguments: '{"grade": "I"}' }] }],
  [
    "Anthropic's tool call",
    { stop_reason: "tool_use", content: [...claude("Yes").content, { type: "tool_use", input: { verdict: "fail" } }] },
  ],
  ["marks for a space", chat(among("No", 0.5, "ĠNo", 0.2, "▁no", 0.1, "ĠYes", 0.2)), 0.8],
  ["the written token under a mark", chatWith("No", [entry(" No", 0.4, entry("▁No", 0.4), entry("Yes", 0.1))]), 0.4],
  ["blank rivals", chatWith("No", [entry("No", 0.6, entry("", 0.6), entry("", 0.4))]), 0.6],
  ["little mass on any label", chat(among("No", 0.02, "The", 0.9)), 0.02],
  ["a placeholder", chatWith("No", [entry("No", 1)])],
  ["a placeholder with blank rivals", chatWith("No", [entry("No", 1, entry("", 1), entry("", 1))])],
  ["a rival before the emphasis", chat("Verdict:", among(" **", 0.55, " PASS", 0.45), among("FAIL", 0.8), "**"), 0.44],
  ["a measured 0", chat(among("No", 1, "Yes", 1e-20)), 1],
  ["two certain rivals", chat(among("No", 1, "Yes", 1))],
  ["a repeat", chat("Verdict:", among(" No", 0.6, " Yes", 0.4), "\nGrade:", among(" No", 0.99, " Yes", 0.01)), 0.6],
])("%s gives a fail", (_name, response, probability = undefined) => {
  expect(readResponse(response)).toEqual({ verdict: "fail", probability });
});

test.each([
  [claude("Yes", "server_timeout"), "the reply did not finish"],
  [claude("Yes", "pause_turn"), "the reply did not finish"],
  [chatWith("Yes", null, "insufficient_system_resource"), "the reply did not finish"],
  [{ message: message("Yes"), done: false }, "the reply did not finish"],
  [{ message: message("Verdict: yes"), done: true, done_reason: "length" }, "the reply was cut off"],
  [{ message: calling({ pass: true }), finish_reason: "length" }, "the reply was cut off"],
  [{ message: calling({ query: "year" }) }, "the reply has no label"],
  [{ message: calling({ pass: true }, { pass: false }) }, "the reply has several labels"],
  [{ candidates: [{ finishReason: "SAFETY" }] }, "the grader refused"],
  [{ promptFeedback: { blockReason: "OTHER" } }, "the grader refused"],
  [{ custom_id: "a", response: { status_code: 400 }, error: { code: null } }, "the request failed"],
])("%j is ungraded", (response, reason) => {
  expect(readResponse(response)).toEqual({ verdict: null, reason });
});

test("labels that differ only in case have each their own mass", () => {
  const reply = { ...chat(among("M", 0.7, "m", 0.2)).choices[0], finish_reason: "length" };
  expect(readResponse(reply, { labels: ["m", "M"] })).toEqual({ verdict: "M", probability: 0.7 });
  expect(readResponse(reply, { pass: ["m"], fail: ["M"] })).toEqual({ verdict: "fail", probability: 0.7 });
});

test("a choice keeps its verdict, with the mass of all options that mean it", () => {
  const probabilities = { none: 0.4, slow: 0.35, wrong: 0.25 };
  const read = (choice) => readResponse({ choice, probabilities }, { pass: ["none"] });
  expect(read("slow")).toEqual({ verdict: "fail", probability: 0.6 });
  expect(read("none")).toEqual({ verdict: "pass", probability: 0.4 });
});

test("raw logits refuse the file", async () => {
  const verdict = chatWith("No", [{ token: "No", logprob: 21.5 }]);
  await expect(describeRun([{ id: 1, verdict }])).rejects.toThrow(/row 1.*logprob is 21.5.*logits/);
});

test.each([[["no", "no"]], [chatWith("No", no)], [{ noul: 0.01 }]])(
  "a named probability outranks %j",
  async (verdict) => {
    const { table } = await readOne([{ id: 1, verdict, own: 0.6 }], "candidate", { fields: { probability: "own" } });
    expect({ ...kindAt(table, 0), ...amountsAt(table, 0) }).toMatchObject({ verdict: "fail", probability: 0.6 });
  },
);

test("a 0 beside scoring_failed is ungraded, at any depth", async () => {
  const scores = [true, "False", "TRUE", null].map((scoring_failed, id) => ({ id, value: 0, scoring_failed }));
  const expected = { failed: 2, ungradedReasons: [{ reason: "the row says scoring_failed", rows: 2 }] };
  expect(await describeRun(scores, { fields: { verdict: "value" } })).toMatchObject(expected);
  const nested = scores.map(({ id, ...score }) => ({ id, scores: [score] }));
  expect(await describeRun(nested, { fields: { verdict: "scores.0.value" } })).toMatchObject(expected);
});
