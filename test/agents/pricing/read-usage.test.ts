import { extractUsage, findProvider } from "@pydantic/genai-prices";
import { describe, expect, test } from "vitest";
import { readUsage } from "../../../src/agents/pricing/read-usage.js";
import { inputTokensOf } from "../../../src/agents/pricing/usage.js";
import { isUsageColumn } from "../../../src/agents/pricing/usage-counts.js";
import { billing } from "../../../src/index.js";

// One call throughout: 100 tokens in, 70 of them read from the cache and perhaps 20 written; 5 out and 3 of reasoning.
const read = { input: 30, cacheWrite: 0, cacheRead: 70, output: 8 };
const written = { input: 10, cacheWrite: 20, cacheRead: 70, output: 8 };

const chat = {
  prompt_tokens: 100,
  completion_tokens: 8,
  total_tokens: 108,
  prompt_tokens_details: { cached_tokens: 70 },
  completion_tokens_details: { reasoning_tokens: 3 },
};
const xai = { ...chat, completion_tokens: 5 };
const responses = { input_tokens: 100, output_tokens: 8, input_tokens_details: { cached_tokens: 70 } };
const anthropic = { input_tokens: 10, output_tokens: 8, cache_creation_input_tokens: 20, cache_read_input_tokens: 70 };
const bedrock = {
  inputTokens: 10,
  outputTokens: 8,
  totalTokens: 108,
  cacheReadInputTokens: 70,
  cacheWriteInputTokens: 20,
};
const gemini = {
  promptTokenCount: 90,
  toolUsePromptTokenCount: 10,
  cachedContentTokenCount: 70,
  cacheTokensDetails: [{ modality: "TEXT", tokenCount: 70 }],
  candidatesTokenCount: 5,
  thoughtsTokenCount: 3,
  totalTokenCount: 108,
};
const totals = { input_tokens: 100, output_tokens: 8, total_tokens: 108 };

describe("each token counts once", () => {
  test.each([
    ["OpenAI chat", chat, read],
    ["OpenAI responses", responses, read],
    ["xAI", xai, read],
    ["Anthropic", anthropic, written],
    ["Anthropic, with a wrapper's total that omits the cache", { ...anthropic, total_tokens: 18 }, written],
    ["Bedrock", bedrock, written],
    ["Gemini", gemini, read],
    ["Gemini, where the total shows the thoughts inside", { ...gemini, candidatesTokenCount: 8 }, read],
    [
      "Gemini's Python SDK",
      {
        prompt_token_count: 100,
        cached_content_token_count: 70,
        candidates_token_count: 5,
        thoughts_token_count: 3,
        total_token_count: null,
      },
      read,
    ],
    ["OpenRouter", { ...chat, prompt_tokens_details: { cached_tokens: 70, cache_write_tokens: 20 } }, written],
    ["LiteLLM", { ...chat, cache_read_input_tokens: 70, cache_creation_input_tokens: 20 }, written],
    [
      "LangChain",
      {
        ...totals,
        input_token_details: { cache_read: 70, cache_creation: 20 },
        output_token_details: { reasoning: 3 },
      },
      written,
    ],
    [
      "LangChain, with writes by lifetime",
      { ...totals, input_token_details: { cache_read: 70, cache_creation: 0, ephemeral_5m_input_tokens: 20 } },
      written,
    ],
    [
      "the AI SDK",
      {
        inputTokens: 100,
        cachedInputTokens: 70,
        inputTokenDetails: { noCacheTokens: 10, cacheReadTokens: 70, cacheWriteTokens: 20 },
        outputTokens: 8,
        outputTokenDetails: { textTokens: 5, reasoningTokens: 3 },
        totalTokens: 108,
      },
      written,
    ],
    [
      "an AI SDK provider",
      { inputTokens: { total: 100, noCache: 10, cacheRead: 70, cacheWrite: 20 }, outputTokens: { total: 8, text: 8 } },
      written,
    ],
    ["a table with its texts beside the counts", { ...chat, input: "Why?", output: "Because." }, read],
    ["Codex", { ...totals, cached_input_tokens: 70, reasoning_output_tokens: 3 }, read],
    ["Codex, with writes", { ...totals, cached_input_tokens: 70, cache_write_input_tokens: 20 }, written],
    [
      "Codex, with writes and no reads",
      { ...totals, cached_input_tokens: 0, cache_write_input_tokens: 90 },
      { input: 10, cacheWrite: 90, cacheRead: 0, output: 8 },
    ],
    ["Bedrock, under both names", { ...bedrock, cacheReadInputTokenCount: 70, cacheWriteInputTokenCount: 20 }, written],
    [
      "Bedrock's invocation metrics",
      { inputTokenCount: 10, outputTokenCount: 8, cacheReadInputTokenCount: 70, cacheWriteInputTokenCount: 20 },
      written,
    ],
    ["Inspect", { ...totals, input_tokens: 10, input_tokens_cache_read: 70, input_tokens_cache_write: 20 }, written],
    ["Inspect, with the cache inside", { ...totals, input_tokens_cache_read: 70 }, read],
    ["Langfuse", { input: 30, input_cache_read: 70, output: 5, output_reasoning: 3, total: 108 }, read],
  ])("%s", (_name, given, usage) =>
    expect(readUsage(given)).toMatchObject({ usage, mismatch: null, overlap: null, assumptions: [] }),
  );

  test.each([
    ["openai", "chat", chat],
    ["openai", "responses", responses],
    ["x-ai", "chat", xai],
    ["anthropic", "default", anthropic],
    ["aws", "default", bedrock],
    ["google", "default", gemini],
  ])("as genai-prices' extractor for %s (%s) counts it", (providerId, flavor, given) => {
    const theirs = extractUsage(findProvider({ providerId }), { usage: given, usageMetadata: given }, flavor).usage;
    const { usage } = readUsage(given);
    expect([inputTokensOf(usage), usage.cacheRead, usage.cacheWrite, usage.output]).toEqual([
      theirs.input_tokens,
      theirs.cache_read_tokens,
      theirs.cache_write_tokens ?? 0,
      theirs.output_tokens,
    ]);
  });
});

test("tokens that only the total holds are reported", () => {
  expect(readUsage({ prompt_tokens: 15, completion_tokens: 20, total_tokens: 175 })).toMatchObject({
    usage: { input: 15, output: 20 },
    unexplained: 140,
    mismatch: "the counts add up to 35 tokens, but total_tokens is 175",
  });
});

test("a total that omits Anthropic's cache counts does not move them into the input", () => {
  const given = { input_tokens: 100, cache_read_input_tokens: 70, output_tokens: 8, total_tokens: 108 };
  expect(readUsage(given)).toMatchObject({ usage: { input: 100, cacheRead: 70 }, unexplained: -70 });
});

test("without a total, reasoning is extra where it exceeds the output, and otherwise assumed inside", () => {
  const withReasoning = (tokens) => readUsage({ prompt_tokens: 1, completion_tokens: 10, reasoning_tokens: tokens });
  expect(withReasoning(11)).toMatchObject({ usage: { output: 21 }, assumptions: [] });
  expect(withReasoning(10)).toMatchObject({ usage: { output: 10 }, assumptions: [expect.stringMatching(/no total/)] });
});

test("AI SDK 5 is warned of, and its cached tokens are extra where they exceed the input", () => {
  expect(readUsage({ inputTokens: 30, cachedInputTokens: 70, outputTokens: 8, totalTokens: 38 })).toMatchObject({
    usage: read,
    mismatch: null,
    assumptions: [expect.stringMatching(/omits cache writes/)],
  });
});

test("one-hour writes are counted", () => {
  const cacheDetails = [
    { ttl: "1h", inputTokens: 15 },
    { ttl: "5m", inputTokens: 5 },
  ];
  expect(readUsage({ ...bedrock, cacheDetails })).toMatchObject({ usage: written, oneHourWrites: 15 });
  expect(readUsage({ ...anthropic, cache_creation: { ephemeral_1h_input_tokens: 20 } }).oneHourWrites).toBe(20);
  const langfuse = { input: 10, output: 8, total: 108, input_cache_read: 70, input_cache_creation: 0 };
  expect(
    readUsage({ ...langfuse, input_ephemeral_1h_input_tokens: 15, input_ephemeral_5m_input_tokens: 5 }),
  ).toMatchObject({ usage: written, oneHourWrites: 15, mismatch: null });
});

// The counts are those of the examples in Anthropic's pages on compaction, the advisor tool and fallback pricing.
describe("Anthropic's iterations", () => {
  const step = (type, input_tokens, output_tokens) => ({ type, input_tokens, output_tokens });
  const compacted = [step("compaction", 180_000, 3500), step("message", 23_000, 1000)];

  test.each([
    ["Anthropic's", { input_tokens: 23_000, output_tokens: 1000, iterations: compacted }],
    ["a gateway's sum", { prompt_tokens: 203_000, completion_tokens: 4500, iterations: compacted }],
    ["a table's", { input_tokens: 23_000, output_tokens: 1000, "usage.iterations": JSON.stringify(compacted) }],
  ])("a compaction counts once in %s usage", (_name, given) => {
    expect(readUsage(given)).toMatchObject({ usage: { input: 203_000, output: 4500 }, assumptions: [] });
  });

  test.each([
    [[step("message", 412, 89), step("advisor_message", 823, 1612), step("message", 1348, 442)], 1760, 531, 2435],
    [[step("message", 535, 0), step("fallback_message", 412, 264)], 412, 264, 535],
  ])("another model's tokens are kept apart", (iterations, input, output, otherModelTokens) => {
    expect(readUsage({ input_tokens: 412, output_tokens: output, iterations })).toMatchObject({
      usage: { input, output },
      extras: { otherModelTokens },
    });
  });
});

test.each([
  [{ ...anthropic, speed: "fast" }, written, /fast mode.*too low/],
  [{ ...anthropic, server_tool_use: { web_search_requests: 2 } }, written, /web searches.*too low/],
  [{ ...anthropic, inference_geo: "us" }, written, /US-only.*too low/],
  [{ ...anthropic, service_tier: "batch" }, written, /batch.*too high/],
  [{ ...totals, input_token_details: { flex_cache_read: 70, flex: 30 } }, read, /flex.*too high/],
  [{ ...totals, input_token_details: { priority_cache_read: 70, priority: 30 } }, read, /priority.*too low/],
])("what standard rates leave out is warned of: %#", async (given, usage, warning) => {
  expect(readUsage(given).usage).toEqual(usage);
  const { warnings } = await billing([{ model: "m", usage: given, cost: 1 }]);
  expect(warnings).toEqual([expect.stringMatching(warning)]);
});

test("standard billing and free tools are not warned of", () => {
  const server_tool_use = { web_search_requests: 0, web_fetch_requests: 3 };
  const given = { ...anthropic, speed: "standard", service_tier: "standard", server_tool_use, iterations: [] };
  expect(readUsage(given)).toMatchObject({ usage: written, assumptions: [] });
});

test.each(["cached_input_tokens", "cache_hits", "cacheRead"])(
  "%s is refused where nothing tells its meaning",
  (key) => {
    expect(() => readUsage({ input_tokens: 100, [key]: 70 })).toThrow(`"${key}"`);
  },
);

test("a table's reasoning and total are tokens only where their names say so", () => {
  const columns = ["reasoning", "total", "checks.total", "usage.total", "reasoning_tokens", "total_tokens"];
  expect(columns.filter(isUsageColumn)).toEqual(["usage.total", "reasoning_tokens", "total_tokens"]);
});
