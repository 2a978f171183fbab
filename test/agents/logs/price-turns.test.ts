import { findProvider } from "@pydantic/genai-prices";
import { expect, test } from "vitest";
import { toHtml, traces } from "../../../src/index.js";
import { expectNear } from "../../helpers.js";

const usage = { prompt_tokens: 1000, completion_tokens: 100 };
const call = (model, date, response = {}, request = {}) => ({
  request: { model, messages: [{ role: "user", content: "Hello" }], ...request },
  response: { content: "Yes", usage, created: date && Date.parse(date) / 1000, ...response },
});
const priority = { service_tier: "priority" };

// Worked by hand from the table's rates, for 1,000 tokens in and 100 out.
test.each([
  ["before a rise", call("gemini-4-argon", "2026-11-30T23:59Z"), 0.003],
  ["after it", call("gemini-4-argon", "2026-12-01T00:00Z"), 0.006],
  ["off peak", call("deepseek-chat", "2026-11-01T16:30Z"), 0.00019],
  ["at the peak", call("deepseek-chat", "2026-11-01T16:29Z"), 0.00038],
  ["in the priority tier", call("gpt-5", "2026-11-01", priority), 0.0045],
  ["in the flex tier", call("gpt-5", "2026-11-01", { service_tier: "flex" }), 0.001125],
  ["that asked for priority in vain", call("gpt-5", "2026-11-01", { service_tier: "default" }, priority), 0.00225],
])("a call %s pays that rate", async (_name, record, dollars) => {
  const { totalCost, reportedCost } = await traces([[record]]);
  expect(totalCost.isReported).toBe(true);
  expectNear(reportedCost, dollars);
});

test.each([
  ["the priority tier", call("gpt-5", "2026-09-01", priority)],
  ["the scale tier", call("gpt-5", "2026-11-01", { service_tier: "scale" })],
  ["fast mode", call("claude-opus-5", "2026-11-01", { usage: { ...usage, speed: "fast" } })],
])("where the table lacks %s, the total is not the bill", async (name, record) => {
  const audit = await traces([[record]]);
  expect(audit).toMatchObject({
    reportedCost: null,
    totalCost: { isReported: false, basis: "usage", unpricedCharges: [name] },
    warnings: [expect.stringContaining(name)],
  });
  expect(await toHtml(audit)).toContain(`not counting ${name}`);
});

test("a call with no date is warned of where the date matters", async () =>
  expect((await traces([[call("gemini-4-argon", undefined), call("gpt-5", undefined)]])).warnings).toEqual([
    expect.stringMatching(/no date for 1 call/),
  ]));

test("rates by the time of day change only on the half hour, since they are kept for that long", () => {
  const times = JSON.stringify(findProvider({ providerId: "deepseek" })).match(/(?<=_time":"\d\d:)\d\d:\d\d/g);
  expect(times.length).toBeGreaterThan(0);
  expect(times.filter((time) => !/^[03]0:00$/.test(time))).toEqual([]);
});

test("your own prices need a cache rate only where the usage has such tokens", async () => {
  const price = { input: 5, output: 25 };
  const cached = call("gpt-5", undefined, { usage: { ...usage, prompt_tokens_details: { cached_tokens: 900 } } });
  await expect(traces([[cached]], { price })).rejects.toThrow(/cacheRead price is missing/);
  // 100 tokens at $5, 900 at $0.50 and 100 at $25 a million.
  expectNear((await traces([[cached]], { price: { ...price, cacheRead: 0.5 } })).reportedCost, 0.00345);
  expectNear((await traces([[call("gpt-5")]], { price })).reportedCost, 0.0075);
});
