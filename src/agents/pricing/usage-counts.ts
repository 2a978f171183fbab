import { isRecord } from "../../base/objects.js";
import { looseName } from "../../io/records/paths.js";
import { isMissing, readCount, toNumber } from "../../io/records/values.js";
import { CHARGE_COLUMN } from "./other-charges.js";

/** What providers and SDKs call each count. Case and punctuation are ignored; a dot leads into a nested object. */
const NAMES = {
  /** Ours and Langfuse's. */
  ownInput: ["input"],
  ownOutput: ["output"],
  ownReads: ["cacheRead"],
  ownWrites: ["cacheWrite"],
  /** It holds the cached tokens, whatever those are called: LiteLLM puts Anthropic's names beside it. */
  prompt: ["prompt_tokens", "promptTokenCount", "inputTokens.total"],
  input: ["input_tokens", "inputTokenCount"],
  /** Gemini's results of its built-in tools, billed as input. */
  toolInput: ["toolUsePromptTokenCount"],
  uncached: ["noCacheTokens", "inputTokens.noCache"],
  readsInside: [
    "cached_tokens",
    "cache_read_tokens",
    "prompt_cache_hit_tokens",
    "cachedContentTokenCount",
    "cached_prompt_text_tokens",
    "input_token_details.cache_read",
    "inputTokens.cacheRead",
  ],
  writesInside: ["cache_write_tokens", "input_token_details.cache_creation", "inputTokens.cacheWrite"],
  /** Anthropic's and Bedrock's. Codex uses Bedrock's name for writes that are inside. */
  readsOutside: ["cache_read_input_tokens", "cacheReadInputTokenCount"],
  writesOutside: [
    "cache_creation_input_tokens",
    "cache_creation_tokens",
    "cache_write_input_tokens",
    "cacheWriteInputTokenCount",
  ],
  /** Codex's, the AI SDK's, Inspect's and Langfuse's: inside or outside, by version and provider. */
  readsEitherWay: ["cached_input_tokens", "input_tokens_cache_read", "input_cache_read", "input_cached_tokens"],
  writesEitherWay: ["input_tokens_cache_write", "input_cache_creation"],
  fiveMinuteWrites: ["ephemeral_5m_input_tokens", "input_ephemeral_5m_input_tokens"],
  oneHourWrites: ["ephemeral_1h_input_tokens", "input_ephemeral_1h_input_tokens"],
  output: [
    "completion_tokens",
    "output_tokens",
    "outputTokenCount",
    "candidatesTokenCount",
    "responseTokenCount",
    "outputTokens.total",
  ],
  reasoning: [
    "reasoning_tokens",
    "reasoning_output_tokens",
    "output_token_details.reasoning",
    "outputTokens.reasoning",
    "output_reasoning",
    "output_reasoning_tokens",
    "reasoning",
  ],
  /** Gemini's reasoning, which stands outside its output. */
  thoughts: ["thoughtsTokenCount"],
  total: ["total_tokens", "totalTokenCount", "total"],
} as const;

export type CountName = keyof typeof NAMES;
/** Each count that a usage object states, with the key that it stands under. */
export type StatedCounts = ReadonlyMap<CountName, { readonly key: string; readonly tokens: number }>;

const COUNT_BY_NAME = new Map(
  Object.entries(NAMES).flatMap(([count, names]) =>
    names.map((name) => [looseName(name), count as CountName] as const),
  ),
);
const HOLDS_COUNTS = /^(prompt|input|cache|completion|output)/i;
const NOT_A_CACHE_COUNT = /miss|ephemeral|cost|discount|ttl|rate|ratio|audio|image|text|cached_tokens_details/i;
/** In a table, these columns are more often a grader's reasons and a number of checks than tokens. */
const TOO_COMMON_FOR_A_COLUMN = /^(?!.*(usage|token)).*(reasoning|total)$/i;
/** LangChain puts the service tier into a count's name, as in `flex_cache_read`. */
const SERVICE_TIER = /(flex|priority)_(?=cache|reasoning)/;

/** Every row repeats the same few keys. Past this many, they are data, and are not remembered. */
const MOST_KEYS = 1000;
const COUNT_BY_KEY = new Map<string, CountName | undefined>();

function nameCount(key: string): CountName | undefined {
  if (COUNT_BY_KEY.has(key)) return COUNT_BY_KEY.get(key);
  const steps = key.replace(SERVICE_TIER, "").split(".").map(looseName);
  const name = COUNT_BY_NAME.get(steps.slice(-2).join(".")) ?? COUNT_BY_NAME.get(steps.at(-1) ?? "");
  if (COUNT_BY_KEY.size < MOST_KEYS) COUNT_BY_KEY.set(key, name);
  return name;
}

/** A table holds a usage object as columns, such as `input` or `usage.prompt_tokens`. */
export function isUsageColumn(column: string): boolean {
  const isCount = nameCount(column) !== undefined && !TOO_COMMON_FOR_A_COLUMN.test(column);
  return isCount || /cach/i.test(column) || CHARGE_COLUMN.test(column);
}

function flattenCounts(object: Record<string, unknown>, prefix: string = ""): [key: string, value: unknown][] {
  return Object.entries(object).flatMap(([key, value]): [string, unknown][] => {
    if (isRecord(value)) return HOLDS_COUNTS.test(key) ? flattenCounts(value, `${prefix}${key}.`) : [];
    return isMissing(value) ? [] : [[prefix + key, value]];
  });
}

/** Bedrock lists its cache writes by how long they last. */
function flattenCacheDetails({ cacheDetails }: Record<string, unknown>): [key: string, value: unknown][] {
  const details = Array.isArray(cacheDetails) ? cacheDetails.filter(isRecord) : [];
  return details.map(({ ttl, inputTokens }) => [`ephemeral_${ttl}_input_tokens`, inputTokens]);
}

/** Finds the counts in a usage object, and the first cache count whose name is new to us. */
export function findCounts(usage: Record<string, unknown>): { counts: StatedCounts; unknownCacheKey: string | null } {
  const counts = new Map<CountName, { key: string; tokens: number }>();
  let unknownCacheKey: string | null = null;
  const entries = [...flattenCounts(usage), ...flattenCacheDetails(usage)].map(([key, value]) => ({
    key,
    value,
    name: nameCount(key),
  }));
  const hasProviderNames = entries.some(({ name }) => name === "prompt" || name === "input");
  for (const { key, value, name } of entries) {
    // Beside a provider's counts, a table's `input` and `output` are usually the texts themselves.
    if (hasProviderNames && (name === "ownInput" || name === "ownOutput")) continue;
    if (name === undefined) {
      if (/cach/i.test(key) && toNumber(value) > 1 && !NOT_A_CACHE_COUNT.test(key)) unknownCacheKey ??= key;
      continue;
    }
    // A proxy may give one count under two names, and leave the other at zero.
    const tokens = readCount(value, key) ?? 0;
    if (tokens >= (counts.get(name)?.tokens ?? 0)) counts.set(name, { key, tokens });
  }
  return { counts, unknownCacheKey };
}
