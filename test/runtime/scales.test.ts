import { choice, noul, score } from "@typesafe-ai/sdk";
import { expect, test } from "vitest";
import { describeRun } from "../../src/grading/commands/describe/describe.js";
import { jevGrader, readResponse, twoStageGrader } from "../../src/runtime/index.js";
import { among, chat, chatWith, claude } from "../responses/fixtures.js";
import { answering, jevServer } from "./jev-server.js";

const scale = [1, 2, 3];
const reference = { name: "dear", grade: () => readResponse(claude("Score: 2"), { scale }) };
const gradeWith = (first) => twoStageGrader({ first, reference, scale, cutoff: 0.9 }).grade({ id: 1 });

test.each([
  [readResponse(chat(among("3", 0.9, "2", 0.1)), { scale }), { verdict: "3", decided_by: "first" }],
  [
    { verdict: 1, probability: 0.5 },
    { verdict: "2", first_verdict: "1", decided_by: "reference" },
  ],
  [
    { verdict: 4, probability: 1 },
    { verdict: "2", first_error: expect.stringContaining("the verdict is 4") },
  ],
  [{ passProbability: 1 }, { verdict: "2", first_verdict: null }],
  [readResponse(chatWith("Hm"), { scale }), { verdict: "2", first_error: "cheap judge: the reply has no label" }],
])("on a scale, the first answer %j is logged as %j, and reads back", async (answer, expected) => {
  const row = await gradeWith({ name: "cheap", grade: () => answer });
  expect(row).toMatchObject(expected);
  expect((await describeRun([row], { scale })).meanScore).toBe(Number(expected.verdict));
});

test("a reference's verdict outside the labels leaves the row ungraded", async () => {
  const row = await twoStageGrader({ reference, labels: ["a", "b"] }).grade({ id: 1 });
  expect(row).toMatchObject({ verdict: null, error: expect.stringContaining('one of "a" and "b"') });
});

test("Jev's score gives the likeliest level, and a question that cannot fit is refused at once", async () => {
  const { client } = await jevServer(
    answering(() => ({ type: "score", score: 1.9, confidence: 0.5, probabilities: { 0: 0, 1: 0.05, 2: 0.95 } })),
  );
  const build = (question, more = { scale }) => jevGrader(client, { model: "m", state: () => "s", question, ...more });
  const question = score("How good?", ["Wrong", "Partly right", "Right"]);
  expect(await gradeWith(build(question))).toMatchObject({ verdict: "3", probability: 0.95, decided_by: "first" });
  expect(() => build(question, {})).toThrow(/needs a `scale`/);
  expect(() => build(noul("Right?"))).toThrow(/choice.*or score/);
  expect(() => build(choice("Which?", { 1: null, 4: null }))).toThrow(/"4" is not in `scale`/);
});
