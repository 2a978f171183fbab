import { describe, expect, test } from "vitest";
import { billing } from "../../../../src/index.js";
import { fileWith } from "../../../helpers.js";

describe("billing", () => {
  /** At $3, $0.30 and $15 a million, with no cache write. */
  const call = ([input, cacheRead, output], extra = 0) => ({
    model: "house-model",
    usage: { input, cacheRead, output },
    cost: (3 * input + 0.3 * cacheRead + 15 * output) / 1e6 + extra,
  });
  const shapes = Array.from({ length: 12 }, (_, at) => [
    100 + 370 * at,
    ((at * 7) % 5) * 900,
    20 + ((at * 5) % 11) * 40,
  ]);

  test("recovers the rates, past a call with another charge, which it names", async () => {
    const { models, misfits } = await billing(
      fileWith(
        "calls.jsonl",
        shapes.map((shape, at) => call(shape, at === 4 ? 0.01 : 0)),
      ),
    );
    expect(models[0]).toMatchObject({ fitted: 11, rates: { input: 3, cacheWrite: null, cacheRead: 0.3, output: 15 } });
    expect(models[0].medianRelativeError).toBeLessThan(1e-9);
    expect(misfits).toMatchObject([{ place: expect.stringMatching(/line 5$/), reason: expect.stringMatching(/more/) }]);
  });

  test("reasoning outside the output is billed as output, and a call that does not add up is named", async () => {
    const calls = shapes.map(([input, , output], at) => ({
      ...call([input, 0, output + 10 * at]),
      usage: {
        prompt_tokens: input,
        completion_tokens: output,
        reasoning_tokens: at === 3 ? 0 : 10 * at,
        total_tokens: input + output + 10 * at,
      },
    }));
    const { models, misfits } = await billing(calls);
    expect(models[0]).toMatchObject({ fitted: 11, rates: { input: 3, output: 15 } });
    expect(misfits).toMatchObject([{ reason: "the counts add up to 1,390 tokens, but total_tokens is 1,420" }]);
  });

  test("a lone call at ten times its list price sets no rate", async () => {
    const { models, misfits } = await billing([{ model: "claude-opus-4-5", usage: { input: 1e6 }, cost: 50 }]);
    expect([models[0].fitted, models[0].rates.input, misfits[0].expected]).toEqual([0, null, 5]);
  });

  test("gives no rate where input and output always come in one proportion", async () => {
    const { models } = await billing([1, 2, 3, 4].map((times) => call([100 * times, 0, 10 * times])));
    expect(Object.values(models[0].rates)).toEqual([null, null, null, null]);
  });

  test("gives no error where any rates would fit, and marks them unchecked", async () => {
    const { models } = await billing([call([100, 0, 10]), call([10, 0, 100])]);
    expect(models[0]).toMatchObject({ medianRelativeError: null, unchecked: ["input", "output"] });
  });
});
