import { setTimeout as sleep } from "node:timers/promises";
import { noul } from "@typesafe-ai/sdk";
import { describe, expect, test } from "vitest";
import { classifyFailure } from "../../src/runtime/failures.js";
import { readResponse } from "../../src/runtime/index.js";
import { claude } from "../responses/fixtures.js";
import { jevServer } from "./jev-server.js";
import { RESPONSES, THROWN_BY, thrownAfterRetries } from "./provider-errors.js";
import { drain, failing, itemsOf, setUp } from "./stages.js";

const SURE = { verdict: "pass", probability: 1 };
const numberOf = ({ id }) => Number(id.slice(1));
const callsOf = (stage) => stage.grade.mock.calls.length;
const flagged = () => failing(403, "Your input was flagged by moderation");

describe("a provider's error", () => {
  const cases = Object.keys(THROWN_BY).flatMap((provider) => RESPONSES[provider].map((row) => [provider, ...row]));

  test.each(cases)("%s, %i %j is %s", (provider, status, body, kind) => {
    expect(classifyFailure(THROWN_BY[provider](status, body))).toBe(kind);
    expect(classifyFailure(thrownAfterRetries(status, body))).toBe(kind);
  });

  test.each(RESPONSES.jev)("jev, %i %j is %s", async (status, body, kind) => {
    const { client } = await jevServer(() => ({ status, body }));
    const request = { model: "jev-1.13.0", state: "a", questions: { ok: noul("Right?") } };
    expect(classifyFailure(await client.systemOne(request).catch((error) => error))).toBe(kind);
  });

  test("with no status goes by its codes, since its message may quote a reply", () => {
    expect(classifyFailure({ message: "In the stream", code: "insufficient_quota" })).toBe("configuration");
    expect(classifyFailure(new SyntaxError('"credit balance" is not valid JSON'))).toBe("passing");
  });

  test("is read under a wrapper, and where it refers to itself", () => {
    const error = { response: { status: 429, data: { error: { code: "insufficient_quota" } } }, body: { size: 1n } };
    error.cause = error;
    expect(classifyFailure(new Error("The judge failed", { cause: error }))).toBe("configuration");
  });
});

describe.each(["first", "reference"])("in a batch, where the %s stage", (role) => {
  /** The stage fails where `fault` gives something, and else works. */
  async function run(count, fault, options) {
    const stages = setUp({ [role]: (item) => fault(numberOf(item)) ?? SURE });
    return { ...stages, ...(await drain(stages.grader.gradeAll(itemsOf(count), options))) };
  }

  test("runs out of quota, no more calls start", async () => {
    const empty = Object.assign(new Error("429"), { status: 429, code: "insufficient_quota" });
    const stages = await run(200, (at) => (at >= 3 ? Promise.reject(empty) : undefined), { concurrency: 1 });
    expect([stages.error, callsOf(stages.first), callsOf(stages.reference)]).toEqual([
      empty,
      4,
      role === "first" ? 0 : 4,
    ]);
  });

  test.each([
    ["a moderated 403", flagged],
    ["a moderated 422", () => failing(422, "Rejected by the content policy")],
    ["a bare 403", () => failing(403)],
    ["a bare 422", () => failing(422)],
  ])("gives %s for its first row and a later one, the rest are graded", async (_name, fault) => {
    const { rows, error } = await run(30, (at) => (at % 20 === 0 ? fault() : sleep(1, SURE)));
    const failed = rows.filter((row) => row[role === "first" ? "first_error" : "error"]).map(numberOf);
    expect([rows.length, failed, error]).toEqual([30, [0, 20], undefined]);
    expect(rows.filter(({ verdict }) => verdict === null)).toHaveLength(role === "first" ? 0 : 2);
  });

  test("refuses a dozen rows in its replies, that is no outage", async () => {
    const { rows, error } = await run(20, (at) => (at < 12 ? readResponse(claude("", "refusal")) : undefined));
    expect([rows.length, error]).toEqual([20, undefined]);
  });

  test("refuses every row and gives no reason, ten calls are made", async () => {
    const stages = await run(200, () => failing(403));
    expect([callsOf(stages[role]), stages.error.cause.status]).toEqual([10, 403]);
    expect(stages.rows.filter(({ verdict }) => verdict)).toEqual([]);
  });

  test.each([
    ["a rate limit", () => failing(429)],
    ["a bare 403", () => failing(403)],
    ["answers with no verdict", () => ({ cost: 0.1 })],
  ])("turns to %s for good, the batch stops", async (_name, fault) => {
    const stages = await run(200, (at) => (at >= 3 ? fault() : undefined), { concurrency: 1 });
    // Ten failures slow it down, and then it has ten lone calls, or ninety.
    const [judge, failures] = role === "first" ? ["cheap", 20] : ["trusted", 100];
    expect(stages.error.message).toMatch(`The ${judge} judge failed ${failures} calls in a row`);
    expect(callsOf(stages[role])).toBe(3 + failures);
    expect(callsOf(stages.reference)).toBeLessThanOrEqual(3 + failures);
  });

  test("fails all the calls of one moment, at a high concurrency, the batch goes on", async () => {
    const fault = (at) => (at >= 1 && at <= 64 ? sleep(2).then(() => failing(529)) : undefined);
    const { rows, error } = await run(200, fault, { concurrency: 64 });
    expect([rows.length, error]).toEqual([200, undefined]);
  });

  test("fails every other row, the batch goes on", async () => {
    const { rows, error } = await run(200, (at) => (at % 2 ? failing(503) : undefined));
    expect([rows.length, error]).toEqual([200, undefined]);
  });
});

describe("rows that the cheap judge turns away", () => {
  test.each([
    [200, 200, flagged],
    [200, 200, () => failing(413)],
    [1500, 1000, flagged],
  ])("cost no trusted call where they are all %i", async (count, calls, fault) => {
    const { grader, first, reference } = setUp({ first: fault });
    const { error } = await drain(grader.gradeAll(itemsOf(count)));
    expect(error.message).toMatch(/took no item.*Check its prompt/);
    expect([callsOf(first), callsOf(reference)]).toEqual([calls, 0]);
  });

  test("go to the trusted judge once an ordinary row has followed them", async () => {
    const { grader, reference } = setUp({ first: (item) => (numberOf(item) < 80 ? flagged() : SURE) });
    const { rows, error } = await drain(grader.gradeAll(itemsOf(100)));
    expect([rows.length, callsOf(reference), error]).toEqual([100, 80, undefined]);
  });

  test("stop a batch at fifty in a row for their content, but not for their length", async () => {
    const turningTo = (fault) =>
      drain(
        setUp({ first: (item) => (numberOf(item) < 3 ? SURE : fault()) }).grader.gradeAll(itemsOf(200), {
          concurrency: 1,
        }),
      );
    expect((await turningTo(flagged)).error.message).toMatch(/turned away 50 items in a row/);
    expect((await turningTo(() => failing(413))).rows).toHaveLength(200);
  });
});

test("one item at a time, refusals with no reason go to the trusted judge only ten in a row", async () => {
  const { grader, reference } = setUp({ first: ({ id }) => (id === "ok" ? SURE : failing(403)) });
  await grader.grade({ id: "ok" });
  for (const item of itemsOf(10)) await grader.grade(item);
  await expect(grader.grade({ id: "a" })).rejects.toMatchObject({ status: 403 });
  expect(callsOf(reference)).toBe(10);
});
