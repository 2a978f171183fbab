import { byKind, TOKEN_KINDS, type Usage } from "../agents/usage.js";
import { quote } from "../words.js";
import { RecordError } from "./format.js";
import { recordOf } from "./json-text.js";
import { looseName } from "./paths.js";
import { countOf, isMissing, unwrapped } from "./values.js";

export interface ReadUsage {
  readonly usage: Usage;
  /** Set where the cached tokens exceed the input that holds them. They are then cut to fit, reads first. */
  readonly overlap: string | null;
  readonly cost: unknown;
  readonly isOwnKey: boolean;
}

const OWN = TOKEN_KINDS.map(looseName);
const KEYS = new Set([
  ...OWN,
  "prompttokens",
  "completiontokens",
  "inputtokens",
  "outputtokens",
  "cachereadinputtokens",
  "cachecreationinputtokens",
  "cachedtokens",
  "cachewritetokens",
  "cachereadtokens",
]);

/** A table holds a usage object as columns, such as `input` or `usage.prompt_tokens`. */
export function isUsageColumn(column: string): boolean {
  return KEYS.has(looseName(column.replace(/^.*\./, "")));
}

/**
 * The one reader of usage objects. OpenAI's and OpenRouter's input count holds the cached tokens; Anthropic's and ours
 * leave them out. Reasoning tokens are inside the output count in all of them.
 */
export function usageOf(given: unknown): ReadUsage {
  const object = recordOf(unwrapped(given));
  const details = recordOf(object.prompt_tokens_details ?? object.input_tokens_details);
  const entries = [...Object.entries(object), ...Object.entries(details)].filter(([, value]) => !isMissing(value));
  const values = new Map(entries.map(([key, value]) => [looseName(key.replace(/^.*\./, "")), { key, value }]));
  /** A proxy may give one count under two names, and leave the other at zero. */
  function tokens(...names: string[]): number | null {
    const counts = names.flatMap((name) => values.get(name) ?? []).map(({ key, value }) => countOf(value, key) ?? 0);
    return counts.length > 0 ? Math.max(...counts) : null;
  }
  const extras = { cost: object.cost, isOwnKey: object.is_byok === true };
  const stated = tokens("prompttokens", "inputtokens");
  if (stated === null) {
    if (!OWN.some((name) => values.has(name))) {
      throw new RecordError(
        `the usage is ${quote(given)}; expected input, cacheWrite, cacheRead and output, or OpenAI's, Anthropic's or OpenRouter's own object.`,
      );
    }
    const unknown = entries.find(([key]) => /cach/i.test(key) && !OWN.includes(looseName(key.replace(/^.*\./, ""))));
    if (unknown) throw new RecordError(`the usage has ${quote(unknown[0])}; expected cacheWrite and cacheRead.`);
    return { usage: byKind((kind) => tokens(looseName(kind)) ?? 0), overlap: null, ...extras };
  }
  const read = tokens("cachedtokens", "cachereadinputtokens", "cachereadtokens") ?? 0;
  const written = tokens("cachewritetokens", "cachecreationinputtokens", "cachecreationtokens") ?? 0;
  const output = tokens("completiontokens", "outputtokens") ?? 0;
  const isAnthropic =
    !values.has("prompttokens") &&
    !["cachedtokens", "cachewritetokens", "cachereadtokens"].some((name) => values.has(name));
  if (isAnthropic)
    return { usage: { input: stated, cacheWrite: written, cacheRead: read, output }, overlap: null, ...extras };
  const cacheRead = Math.min(read, stated);
  const cacheWrite = Math.min(written, stated - cacheRead);
  const overlap =
    read + written > stated ? `${read} tokens read and ${written} written overlap, in an input of ${stated}` : null;
  return { usage: { input: stated - cacheRead - cacheWrite, cacheWrite, cacheRead, output }, overlap, ...extras };
}
