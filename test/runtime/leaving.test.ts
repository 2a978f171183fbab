import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { twoStageGrader } from "../../src/runtime/index.js";
import { drain, itemsOf, setUp } from "./stages.js";

const idsOf = (rows) => rows.map(({ id }) => id).sort();
const askedOf = (stage) => idsOf(stage.grade.mock.calls.map(([item]) => item));

test("after a break, the calls in flight end with their verdicts, and no more start", async () => {
  let release = () => {};
  const slow = new Promise((resolve) => (release = resolve));
  const { grader, first } = setUp({
    async reference({ id }, { signal }) {
      await (id === "q0" ? sleep(20) : slow);
      signal.throwIfAborted();
      return { verdict: "fail", cost: 0.1 };
    },
  });
  const batch = grader.gradeAll(itemsOf(100), { concurrency: 4 });
  for await (const _row of batch) break;
  const unread = batch.unread();
  release();
  expect(await unread).toMatchObject(["q1", "q2", "q3"].map((id) => ({ id, verdict: "fail", reference_cost: 0.1 })));
  expect([askedOf(first), await batch.unread()]).toEqual([["q0", "q1", "q2", "q3"], []]);
});

test("the caller's signal still cuts short the calls of a batch that was left", async () => {
  const controller = new AbortController();
  const { grader } = setUp({
    reference: ({ id }, { signal }) => sleep(id === "q0" ? 20 : 60_000, { verdict: "pass" }, { signal }),
  });
  const batch = grader.gradeAll(itemsOf(9), { concurrency: 2, signal: controller.signal });
  for await (const _row of batch) break;
  controller.abort();
  expect(await batch.unread()).toMatchObject([{ id: "q1", verdict: null, first_verdict: "pass", first_cost: 0.001 }]);
});

test("billed rows that were waiting for the cheap judge's first verdict are not lost", async () => {
  const { grader } = setUp({ first: ({ id }) => (id === "q4" ? { passProbability: 1 } : { cost: 0.001 }) });
  const batch = grader.gradeAll(itemsOf(9), { concurrency: 1 });
  const { value } = await batch.next();
  expect(idsOf([value, ...(await batch.unread())])).toEqual(["q0", "q1", "q2", "q3", "q4"]);
});

test("a batch that was read to its end, or never begun, has nothing unread", async () => {
  const { grader, first } = setUp();
  expect([await grader.gradeAll(itemsOf(5)).unread(), askedOf(first)]).toEqual([[], []]);
  const batch = grader.gradeAll(itemsOf(5));
  expect([(await drain(batch)).rows.length, await batch.unread()]).toEqual([5, []]);
});

test("however and whenever a loop is left, each item that was paid for comes exactly once", async () => {
  const leaving = fc.record({
    how: fc.constantFrom("break", "throw", "abort", "abort and break"),
    after: fc.integer({ min: 1, max: 12 }),
    concurrency: fc.integer({ min: 1, max: 16 }),
    waits: fc.array(fc.nat(3), { minLength: 30, maxLength: 30 }),
  });
  const property = fc.asyncProperty(leaving, async ({ how, after, concurrency, waits }) => {
    const { grader, first, reference } = setUp({
      first: ({ wait }) => sleep(wait, { passProbability: wait % 2 ? 1 : 0.6, cost: 0.001 }),
      reference: ({ wait }) => sleep(3 - wait, { verdict: "fail", cost: 0.1 }),
    });
    const controller = new AbortController();
    const items = waits.map((wait, at) => ({ id: `q${at}`, wait }));
    const batch = grader.gradeAll(items, { concurrency, signal: controller.signal });
    const rows = [];
    async function loop() {
      for await (const row of batch) {
        if (rows.push(row) !== after) continue;
        if (how === "throw") throw new Error("left");
        if (how.includes("abort")) controller.abort(new Error("left"));
        if (how.includes("break")) break;
      }
    }
    await loop().catch(({ message }) => expect(message).toBe("left"));
    rows.push(...(await batch.unread()));
    expect(idsOf(rows)).toEqual(askedOf(first));
    expect(idsOf(rows.filter((row) => row.reference_cost))).toEqual(askedOf(reference));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([0, 3])("unread() ends a loop that waits on an idle source, after %i items", async (items) => {
  async function* idle() {
    for (let at = 0; at < items; at += 1) yield { id: `q${at}` };
    await new Promise(() => {});
  }
  const judge = { name: "judge", grade: async () => ({ verdict: "pass", probability: 1 }) };
  const batch = twoStageGrader({ cutoff: 0.9, first: judge, reference: judge }).gradeAll(idle());
  for (let at = 0; at < items; at += 1) await batch.next();
  const waiting = batch.next();
  expect(await batch.unread()).toEqual([]);
  expect((await waiting).done).toBe(true);
});
