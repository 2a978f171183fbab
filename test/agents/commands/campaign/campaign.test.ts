import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { PRICE_TABLE } from "../../../../src/agents/pricing/find-listing.js";
import { campaign, toText } from "../../../../src/index.js";
import { expectNear, fileWith } from "../../../helpers.js";

const price = { input: 1, cacheWrite: 2, cacheRead: 0.1, output: 5 };
const options = { baseline: "plain", price };
/** A run of that many dollars. */
const run = (task, arm, dollars, more = {}) => ({ task, arm, usage: { input: dollars * 1e6 }, ...more });
const textOf = (result) => toText(result).replace(/\s+/g, " ");

describe("the saving", () => {
  const rows = [
    run("a", "plain", 10),
    run("b", "plain", 2),
    run("a", "trim", 4),
    run("a", "trim", 6),
    run("b", "trim", 3),
  ];

  test("averages repetitions within a task, and then weighs tasks the same", async () => {
    const [, trim] = (await campaign(rows, { ...options, monthlyRuns: 100 })).arms;
    expect(trim).toMatchObject({ meanCost: 4, baselineCost: 6, saving: 1 / 3, meanTaskSaving: 0, monthlyCost: 400 });
    expect([trim.bestTask, trim.worstTask]).toEqual([
      { task: "a", saving: 0.5 },
      { task: "b", saving: -0.5 },
    ]);
    // A quarter of the resamples of two tasks draw either one twice.
    expect(trim.savingInterval).toEqual([-0.5, 0.5]);
  });

  test("is on the shared tasks where an arm lacks some, and says so", async () => {
    const { arms, warnings } = await campaign([...rows, run("c", "plain", 1000)], options);
    expect(arms[1]).toMatchObject({ tasks: 2, baselineCost: 6, saving: 1 / 3 });
    expect(warnings.join()).toMatch(/"trim".* 2 tasks .*"c"/);
  });

  test("of two techniques together is flagged where one alone saves more", async () => {
    const arms = Object.entries({ plain: 10, skills: 5, trim: 8, both: 6 }).map(([arm, cost]) => run("a", arm, cost));
    const { interference } = await campaign(arms, options);
    expect(interference[0]).toEqual({ arm: "both", part: "skills", task: null, saving: 0.4, partSaving: 0.5 });
    expect(interference.filter(({ part }) => part === "trim")).toEqual([]);
  });
});

describe("prices", () => {
  const usage = { input: 1e6, cacheWrite: 2e6, cacheRead: 10e6, output: 1e6 };

  test("the same tokens are billed four ways", async () => {
    const { repriced } = await campaign([{ task: "a", arm: "plain", usage }], options);
    expect(Object.fromEntries(repriced.map(({ billing, meanCost }) => [billing, meanCost]))).toEqual({
      measured: 1 + 4 + 1 + 5,
      freshAtWriteRate: 2 + 4 + 1 + 5,
      freshAtPlainRate: 1 + 2 + 1 + 5,
      noCaching: 1 + 2 + 10 + 5,
    });
  });

  test("a helper of $1 that spares 4 million tokens breaks even at $0.25 a million", async () => {
    const rows = [run("a", "plain", 10), run("a", "trim", 6, { helperTokens: 2e6 })];
    const [, trim] = (await campaign(rows, { ...options, helperPrice: 0.5 })).arms;
    expect(trim).toMatchObject({ meanCost: 7, helperShare: 1 / 7, breakEvenInputPrice: 0.25, cheaper: "arm" });
    await expect(campaign(rows, options)).rejects.toThrow(/helperPrice/);
  });

  test("a break-even is a plain input price, however the tokens are billed", async () => {
    const rows = [run("a", "plain", 10), run("a", "trim", 6, { helperTokens: 2e6 })];
    const { repriced } = await campaign(rows, { ...options, helperPrice: 0.5 });
    // At twice the input price, 4 million tokens are worth the helper's $1 where that price is $0.125.
    const atWriteRate = repriced.find(({ arm, billing }) => arm === "trim" && billing === "freshAtWriteRate");
    expect(atWriteRate.breakEvenInputPrice).toBe(0.125);
  });

  test("with no break-even, the side that always wins is named", async () => {
    const result = await campaign([run("a", "plain", 10), run("a", "trim", 11, { helperTokens: 1e6 })], {
      ...options,
      helperPrice: 1,
    });
    expect(result.arms[1]).toMatchObject({ breakEvenInputPrice: null, cheaper: "baseline" });
    expect(textOf(result)).toMatch(/always dearer/);
  });

  test("the bundled table gives a model's list price, and its date is that of the pinned release", async () => {
    const { pricings } = await campaign([run("a", "plain", 1)], { baseline: "plain", models: ["claude-opus-4-5"] });
    // Anthropic's published prices.
    expect(pricings[0].rates).toEqual({ input: 5, cacheWrite: 6.25, cacheRead: 0.5, output: 25 });
    expect(JSON.parse(readFileSync("package.json", "utf8")).dependencies["@pydantic/genai-prices"]).toBe(
      PRICE_TABLE.version,
    );
  });

  test("an unknown model lists near names, and --price", () =>
    expect(campaign([run("a", "plain", 1)], { baseline: "plain", models: ["claud-opus-4-5"] })).rejects.toThrow(
      /"claude-opus-4-5".*`price:/,
    ));
});

describe("tokens outside the counts", () => {
  /** A million tokens in, for $1, and 0.1 million of visible output, for $0.50. */
  const xai = (arm, reasoning, isStated = true) => ({
    task: "a",
    arm,
    usage: {
      prompt_tokens: 1e6,
      completion_tokens: 1e5,
      total_tokens: 11e5 + reasoning,
      ...(isStated && { completion_tokens_details: { reasoning_tokens: reasoning } }),
    },
  });

  test("reasoning that the total shows to be extra is priced as output", async () => {
    const { arms, warnings } = await campaign([xai("plain", 1e5), xai("lean", 9e5)], options);
    expect([arms.map(({ meanCost }) => meanCost), warnings]).toEqual([[2, 6], []]);
  });

  test("likewise from a table's columns", async () => {
    const table = "task,arm,prompt_tokens,completion_tokens,reasoning_tokens,total_tokens,reasoning\n";
    const file = fileWith("runs.csv", `${table}a,plain,1000000,100000,100000,1200000,Looks right\n`);
    expect((await campaign(file, options)).arms[0].meanCost).toBe(2);
  });

  test("those that only the total holds are in the opening", async () => {
    const result = await campaign([xai("plain", 0), xai("lean", 9e5, false)], options);
    expect(result.warnings).toEqual([expect.stringMatching(/1 run of "lean".*total_tokens by 900,000 tokens/)]);
    expect(textOf(result)).toMatch(/Do not rely on these costs.*"lean" costs \$6.00 a run.*== Arms/);
  });

  test("a helper's blank count is warned of", async () => {
    const rows = [run("a", "plain", 1), ...[5, null].map((helperTokens) => run("a", "trim", 1, { helperTokens }))];
    const { warnings } = await campaign(rows, { ...options, helperPrice: 1 });
    expect(warnings).toEqual([expect.stringMatching(/helperTokens is empty in 1 run of "trim"/)]);
  });

  test("a run that may hold a long-context call is warned of", async () => {
    const rows = [run("a", "plain", 1, { turns: 2 }), run("a", "trim", 1, { turns: 50 })];
    const { warnings } = await campaign(rows, { baseline: "plain", models: ["gemini-2.5-pro"] });
    expect(warnings).toEqual([expect.stringMatching(/200,000 .*, and 1 run of "plain" may/)]);
  });
});

describe("several models", () => {
  test("the opening names one on which the winner costs more", async () => {
    // At $0.25 a million, 10 million tokens cost $2.50, and 6 million with $2 of helper $3.50.
    const rows = [run("a", "plain", 10), run("a", "trim", 6, { helperTokens: 2e6 })];
    const result = await campaign(rows, { ...options, helperPrice: 1, models: ["claude-opus-4-5", "gpt-5-mini"] });
    expect(textOf(result)).toMatch(/20.0% over 1 task. But it costs more .* prices of gpt-5-mini \(40.0% more\)\./);
  });

  test("one model at two providers is priced twice", async () => {
    const models = ["azure/gpt-4o", "gpt-4o", "openai/gpt-4o"];
    const { pricings } = await campaign([run("a", "plain", 1)], { baseline: "plain", models });
    expect(pricings.map(({ model }) => model)).toEqual(["gpt-4o (Microsoft Azure)", "gpt-4o (OpenAI)"]);
  });
});

describe("quality", () => {
  const runs = (task, arm, outcomes) => outcomes.map((passed) => run(task, arm, 1, { passed }));
  const resultOf = (...rows) => campaign(rows.flat(), options);

  test("3 of 3 against 0 of 3 is too few to tell: 2 of the 20 splits are as far apart", async () => {
    const result = await resultOf(runs("a", "plain", [true, true, true]), runs("a", "trim", [false, false, false]));
    expect(result.arms[1].quality).toMatchObject({ difference: -1, distinguishable: false });
    expectNear(result.arms[1].quality.pValue, 0.1, 0.1);
    expect(textOf(result)).toMatch(
      /0.0% of checks against the baseline's 100.0%.*3 runs cannot tell that gap from chance/,
    );
  });

  test("a collapse on one task is shown, though the other tasks are level", async () => {
    const [all, none] = [Array(6).fill(true), Array(6).fill(false)];
    const level = ["b", "c", "d"].flatMap((task) => [runs(task, "plain", all), runs(task, "trim", all)]);
    const { quality } = (await resultOf(...level, runs("a", "plain", all), runs("a", "trim", none))).arms[1];
    expect(quality).toMatchObject({ difference: -0.25, distinguishable: true });
    expectNear(quality.pValue, 2 / 924, 0, 0.0015);
  });
});

test.each([
  [{ input: -1 }, /line 2.*-1/],
  [{ prompt_tokens: 10, prompt_tokens_details: { cached_tokens: 20 } }, /line 2.*overlap/],
])("the usage %j is named by its line", (usage, message) =>
  expect(
    campaign(fileWith("runs.jsonl", [run("a", "plain", 1), { task: "a", arm: "trim", usage }]), options),
  ).rejects.toThrow(message),
);

describe("what would pass for a saving", () => {
  const level = ["plain", "trim"].map((arm) => run("a", arm, 1, { passed: true, helperTokens: 0 }));

  test.each([
    { usage: { input: 0 }, helperTokens: 500 },
    { usage: null, error: "timeout", helperTokens: 0 },
  ])("a crashed run, %j, is left out", async (more) => {
    const { arms, warnings } = await campaign([...level, run("a", "trim", 0, more)], { ...options, helperPrice: 1 });
    expect([arms[1].saving, warnings]).toEqual([0, [expect.stringMatching(/^Left out.*1 run of "trim"/)]]);
  });

  test.each([
    [{ error: "timeout", passed: false, usage: undefined }, /^Counted as recorded.*1 run of "trim"/],
    [{}, /no outcome.*1 run of "trim"/],
    [{ passed: 4, checks: 4 }, /another number of checks/],
    [{ passed: true, task: "A" }, /"A" and "a" differ only in case/],
  ])("a run with %j is warned of", async (more, warning) => {
    expect((await campaign([...level, run("a", "trim", 0.1, more)], options)).warnings[0]).toMatch(warning);
  });

  test("arms on different models are warned of", async () => {
    const { warnings } = await campaign(
      level.map((row) => ({ ...row, model: `${row.arm}-model` })),
      options,
    );
    expect(warnings).toEqual([expect.stringMatching(/several models/)]);
  });

  test("an arm that is shown to be worse does not lead the report", async () => {
    const six = (arm, dollars, passed) => Array(6).fill(run("a", arm, dollars, { passed }));
    const result = await campaign(
      [...six("plain", 10, true), ...six("reckless", 1, false), ...six("safe", 8, true)],
      options,
    );
    expect(textOf(result)).toMatch(/^At your prices, "safe" costs.* reckless 0.0% 100.0% worse/);
  });
});

describe("the advice to switch", () => {
  const opus = { baseline: "plain", models: ["claude-opus-5"] };
  const openingOf = (result) => textOf(result).split("==")[0];
  /** The same runs on each of ten tasks. */
  const repeat = (arm, ...runs) =>
    Array.from({ length: 10 }, (_, task) => runs.map((more) => ({ task, arm, ...more }))).flat();
  const passing = (usage) => ({ usage, passed: true });
  const plain = repeat("plain", passing({ input: 10_000 }));
  const cheap = passing({ input: 7000 });
  const timeout = { error: "timeout", usage: { input: 90_000 } };

  describe("with one-hour cache writes", () => {
    const writing = (lifetime, tokens) =>
      passing({
        input_tokens: 10,
        output_tokens: 100,
        cache_creation: { [`ephemeral_${lifetime}_input_tokens`]: tokens },
      });
    const rows = [...repeat("plain", writing("5m", 20_000)), ...repeat("new", writing("1h", 16_000))];

    test("rests on their own rate", async () => {
      const result = await campaign(rows, opus);
      // $0.00255 of input and output, and 16,000 writes at $10 a million, or at $5 as plain input.
      const costs = result.repriced.filter(({ arm }) => arm === "new").map(({ meanCost }) => meanCost.toFixed(5));
      expect(costs).toEqual(["0.16255", "0.16256", "0.08255", "0.08255"]);
      expect(result.arms[1].baselineCost).toBeCloseTo(0.12755, 12);
      expect(result.warnings).toEqual([]);
      expect(openingOf(result)).toMatch(/27.4% more.*Next: keep "plain"/);
    });

    test("is withheld where the prices lack that rate and it would reverse the answer", async () => {
      const result = await campaign(rows, { baseline: "plain", price: { input: 5, cacheWrite: 6.25, output: 25 } });
      expect(openingOf(result)).toMatch(/Do not rely.*"new" costs \$0.163 a run against \$0.128.*Next: price the runs/);
      expect(result.warnings).toEqual([expect.stringMatching(/last an hour, in 10 runs of "new".*your prices/)]);
    });
  });

  test("is withheld where only one side pays a charge that is not priced", async () => {
    const fast = (arm, input_tokens) => repeat(arm, passing({ input_tokens, speed: "fast" }));
    expect(openingOf(await campaign([...plain, ...fast("new", 7000)], opus))).toMatch(
      /Do not rely.*fast mode.*Next: compare what/,
    );
    expect(openingOf(await campaign([...fast("plain", 10_000), ...fast("new", 7000)], opus))).toMatch(/Next: switch/);
  });

  test.each([
    [
      "most runs fail",
      repeat("new", cheap, timeout, timeout),
      /20 of 30 runs of "new" and 0 of 10 runs of "plain"; the cost and quality leave out.*Next: keep "plain"/,
    ],
    [
      "one run fails",
      [...repeat("new", cheap), { task: 0, arm: "new", ...timeout }],
      /1 of 11 runs of "new".*Next: before you switch, check/,
    ],
    ["every run fails", repeat("new", timeout), /only the baseline.*10 of 10 runs of "new".*Next: find why/],
  ])("is withheld where %s", async (_name, rows, opening) => {
    expect(openingOf(await campaign([...plain, ...rows], opus))).toMatch(opening);
  });

  test("passes over an arm that fails for a dearer one that does not", async () => {
    const rows = [...plain, ...repeat("new", cheap, timeout, timeout), ...repeat("safe", passing({ input: 9000 }))];
    const result = await campaign(rows, opus);
    expect(result.failures[0]).toEqual({ arm: "new", runs: 30, failed: 20, leftOut: 20 });
    expect(openingOf(result)).toMatch(/"safe" costs.*20 of 30 runs of "new".*Next: switch to "safe"/);
  });
});
