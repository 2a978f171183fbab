import { calcPrice, findProvider } from "@pydantic/genai-prices";
import { expect, test } from "vitest";
import { findTariff, priceCall } from "../../../src/agents/pricing/prices.js";

const listedPricing = async (model, host?) => (await findTariff(model, host))?.() ?? null;

// Input rates from the providers' own price lists.
test.each([
  ["groq/openai/gpt-oss-120b", "Groq", 0.15],
  ["groq:llama-3.3-70b-versatile", "Groq", 0.59],
  ["groq/deepseek-r1-distill-llama-70b", "Groq", 0.75],
  ["us.anthropic.claude-sonnet-4-5-20250929-v1:0", "AWS Bedrock", 3.3],
  ["bedrock/converse/global.anthropic.claude-sonnet-4-5-20250929-v1:0", "AWS Bedrock", 3],
  ["arn:aws:bedrock:us-east-1:1:inference-profile/us.amazon.nova-pro-v1:0", "AWS Bedrock", 0.8],
  ["litellm_proxy/anthropic/claude-sonnet-4-20250514", "Anthropic", 3],
  ["openrouter/anthropic/claude-sonnet-4.5", "OpenRouter", 3],
  ["models/gemini-2.5-pro", "Google", 1.25],
  ["our-gateway/gpt-4o", "OpenAI", 2.5],
])("%s has the rate of %s", async (model, provider, input) => {
  expect(await listedPricing(model)).toMatchObject({ provider, rates: { input } });
});

// Input rates as the bundled table's data lists them.
test.each([
  ["anthropic/claude-opus-4.6-fast", "OpenRouter", 30],
  ["deepseek/deepseek-r1-distill-llama-8b", "OpenRouter", 0.04],
  ["mistralai/mistral-medium-3", "OpenRouter", 0.4],
  ["mistralai/pixtral-12b", "OpenRouter", 0.1],
  ["mistral/pixtral-12b", "Mistral", 0.15],
  ["deepseek/deepseek-chat", "Deepseek", 0.27],
])("%s is its own model at %s", async (model, provider, input) => {
  expect(await listedPricing(model)).toMatchObject({ provider, rates: { input } });
});

test("every priced id of OpenRouter's gets its own entry, there or at its maker", async () => {
  const ids = findProvider({ providerId: "openrouter" }).models.map(({ id }) => id);
  const isPriced = (id) => calcPrice({}, id, { providerId: "openrouter" })?.model_price.input_mtok !== undefined;
  for (const id of ids.filter((id) => /^(?!openrouter).*\//.test(id) && isPriced(id)))
    expect([id, id.split("/")[1]]).toContain((await listedPricing(id))?.model.toLowerCase());
});

test.each([
  ["ollama/deepseek-r1", undefined],
  ["groq/deepseek-chat", undefined],
  ["deepseek-r1:8b", undefined],
  ["ft:gpt-4o-2024-08-06:acme::abc", undefined],
  ["deepseek-r1:8b", "http://localhost:11434/v1/chat/completions"],
  ["deepseek/deepseek-r1", "http://localhost:1234/v1/chat/completions"],
  ["openai/gpt-oss-120b", "https://llm.example.com/v1"],
  ["mistral-small", "ollama.chat"],
  ["gpt-oss-120b", "openai.chat"],
])("%s at %s gets no other provider's rate", async (model, host) => {
  expect(await listedPricing(model, host)).toBeNull();
});

test.each([
  ["groq.chat", "openai/gpt-oss-120b", "Groq"],
  ["Groq", "openai/gpt-oss-120b", "Groq"],
  ["aws.bedrock", "amazon.nova-pro-v1:0", "AWS Bedrock"],
  ["gcp.vertex_ai", "claude-sonnet-4-5", "Google"],
  ["vertex.anthropic.messages", "claude-sonnet-4-5", "Google"],
  ["google_genai", "models/gemini-2.5-pro", "Google"],
  ["azure.ai.openai", "gpt-4o", "Microsoft Azure"],
  ["mistral_ai", "pixtral-12b", "Mistral"],
  ["xai.chat", "grok-3", "X AI"],
  ["openrouter.chat", "deepseek/deepseek-chat", "OpenRouter"],
  ["/v1/chat/completions", "deepseek-chat", "Deepseek"],
  ["litellm_proxy", "deepseek-chat", "Deepseek"],
  ["http://localhost:4000/v1", "gpt-4o", "OpenAI"],
  ["http://localhost:4000/v1", "groq/openai/gpt-oss-120b", "Groq"],
])("at %s, %s has the rate of %s", async (host, model, provider) => {
  expect(await listedPricing(model, host)).toMatchObject({ provider });
});

test.each(["groq", "https://api.groq.com/openai/v1/chat/completions"])("%s says who billed a call", async (host) => {
  expect((await listedPricing("openai/gpt-oss-120b", host)).rates.input).toBe(0.15);
});

test("past 200,000 input tokens, cached ones included, Gemini 2.5 Pro bills every token higher", async () => {
  const pricing = await listedPricing("gemini-2.5-pro");
  const usage = { input: 100_000, cacheWrite: 0, cacheRead: 100_000, output: 1000 };
  expect(priceCall(pricing, usage)).toBeCloseTo(0.125 + 0.0125 + 0.01, 12);
  expect(priceCall(pricing, { ...usage, input: 100_001 })).toBeCloseTo(0.2500025 + 0.025 + 0.015, 12);
});

test.each([150_000, 150_001])("one-hour writes and tiers cost what genai-prices says, at %i fresh", async (input) => {
  const usage = { input, cacheWrite: 30_000, cacheRead: 20_000, output: 500 };
  const theirs = {
    input_tokens: input + 50_000,
    cache_write_tokens: 30_000,
    cache_write_1h_tokens: 10_000,
    cache_read_tokens: 20_000,
    output_tokens: 500,
  };
  const expected = calcPrice(theirs, "claude-sonnet-4-5").total_price;
  expect(priceCall(await listedPricing("claude-sonnet-4-5"), usage, 10_000)).toBeCloseTo(expected, 12);
});
