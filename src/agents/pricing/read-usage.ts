import { listOf, recordOf } from "../../base/objects.js";
import { count, present, quote } from "../../base/words.js";
import { RecordError } from "../../io/files/place.js";
import type { Fields } from "../../io/records/read-fields.js";
import { isMissing, toNumber, unwrapped } from "../../io/records/values.js";
import { sum } from "../../stats/counts.js";
import {
  findExtras,
  listCharges,
  type OtherCharges,
  readDetail,
  readTier,
  warnOfCharge,
  withTier,
} from "./other-charges.js";
import { allTokensOf, byKind, type TokenKind, totalUsage, type Usage } from "./usage.js";
import { type CountName, findCounts, isUsageColumn, type StatedCounts } from "./usage-counts.js";

export interface ReadUsage {
  /** Its output holds the reasoning tokens, wherever the provider counted them. */
  readonly usage: Usage;
  /** Set where the cached tokens exceed the input that holds them. They are then cut to fit, reads first. */
  readonly overlap: string | null;
  /** The stated total less the four counts. Above zero, that many tokens are in no count and so in no cost. */
  readonly unexplained: number;
  /** The same in words, where it is not zero. */
  readonly mismatch: string | null;
  /** Warnings of what had to be assumed. They hold no figures, so a set keeps each once. */
  readonly assumptions: readonly string[];
  readonly cost: unknown;
  readonly isOwnKey: boolean;
  /** The part of `usage.cacheWrite` that lasts an hour. */
  readonly oneHourWrites: number;
  /** Counts that are not given, and that no total shows to be zero. They are zero in `usage`. */
  readonly blanks: readonly TokenKind[];
  /** Null for the standard one. */
  readonly tier: string | null;
  readonly extras: OtherCharges;
}

type TokenCounts = Omit<ReadUsage, "cost" | "isOwnKey" | "tier" | "extras">;

export const FOUR_COUNTS = "Give four counts that do not overlap: input, cacheWrite, cacheRead and output.";
const REASONING_ASSUMED =
  "Some usage has reasoning tokens and no total. They are taken to be part of the output count, as OpenAI's are. If they are extra, as xAI's and Gemini's are, costs are too low: add total_tokens.";
const CACHE_ASSUMED =
  "Some usage is in the form of AI SDK 5, which omits cache writes and does not say whether inputTokens holds cachedInputTokens. It is taken to, where they fit. For Claude, costs are then too low: log the provider's own usage.";

/** The counts as stated, which may overlap. */
interface Stated {
  readonly input: number;
  readonly reads: number;
  readonly writes: number;
  readonly output: number;
  readonly reasoning: number;
  readonly total: number | null;
}

/** Which counts come on top of the input and the output, rather than being part of them. */
interface Layout {
  readonly cacheIsExtra: boolean;
  readonly reasoningIsExtra: boolean;
}

function largest(counts: StatedCounts, ...names: CountName[]): number {
  return Math.max(...names.map((name) => counts.get(name)?.tokens ?? 0));
}

function mergeSynonyms(counts: StatedCounts): Stated {
  const writesByLifetime = largest(counts, "fiveMinuteWrites") + largest(counts, "oneHourWrites");
  return {
    input: largest(counts, "ownInput", "prompt", "input") + largest(counts, "toolInput"),
    reads: largest(counts, "ownReads", "readsInside", "readsOutside", "readsEitherWay"),
    writes: Math.max(
      writesByLifetime,
      largest(counts, "ownWrites", "writesInside", "writesOutside", "writesEitherWay"),
    ),
    output: largest(counts, "ownOutput", "output"),
    reasoning: largest(counts, "reasoning", "thoughts"),
    // Some SDKs fill in a total of 0 where the provider gave none.
    total: largest(counts, "total") || null,
  };
}

function addUp({ input, reads, writes, output, reasoning }: Stated, layout: Layout): number {
  return input + (layout.cacheIsExtra ? reads + writes : 0) + output + (layout.reasoningIsExtra ? reasoning : 0);
}

/** Whether the cached tokens come on top of the input count, by the names alone. Null where those do not say. */
function inferCacheIsExtra(counts: StatedCounts, { input, reads, writes }: Stated): boolean | null {
  const hasAny = (...names: CountName[]): boolean => names.some((name) => counts.has(name));
  const hasOwnNames = largest(counts, "ownReads", "ownWrites") > 0;
  if (!hasAny("prompt", "input")) {
    if (hasOwnNames) return true;
  } else if (hasAny("prompt", "uncached", "readsInside", "writesInside")) {
    if (!hasOwnNames) return false;
  } else if (!hasOwnNames && !hasAny("readsEitherWay", "writesEitherWay")) return true;
  return reads + writes === 0 || reads + writes > input ? true : null;
}

/** The layout that the names suggest, unless only another adds up to the stated total. Null where nothing tells. */
function chooseLayout(counts: StatedCounts, stated: Stated): Layout | null {
  const byName = inferCacheIsExtra(counts, stated);
  const reasoningMustBeExtra = stated.reasoning > stated.output;
  const likelyReasoning = reasoningMustBeExtra || counts.has("thoughts");
  // A total that leaves out Anthropic's cache counts is a wrapper's own sum, and no sign that the input holds them.
  const cacheChoices = byName === true ? [true] : [false, true];
  const reasoningChoices = reasoningMustBeExtra ? [true] : [likelyReasoning, !likelyReasoning];
  const fitting = cacheChoices
    .flatMap((cacheIsExtra) => reasoningChoices.map((reasoningIsExtra) => ({ cacheIsExtra, reasoningIsExtra })))
    .find((layout) => addUp(stated, layout) === stated.total);
  return fitting ?? (byName === null ? null : { cacheIsExtra: byName, reasoningIsExtra: likelyReasoning });
}

function countUnexplained(stated: Stated, layout: Layout): number {
  if (stated.total === null) return 0;
  const cacheCannotBeInside = layout.cacheIsExtra && stated.reads + stated.writes > stated.input;
  const totalOmitsCache = cacheCannotBeInside && stated.total === addUp(stated, { ...layout, cacheIsExtra: false });
  return totalOmitsCache ? 0 : stated.total - addUp(stated, layout);
}

function separateCounts({ input, reads, writes, output, reasoning }: Stated, layout: Layout): Usage {
  const allOutput = output + (layout.reasoningIsExtra ? reasoning : 0);
  if (layout.cacheIsExtra) return { input, cacheWrite: writes, cacheRead: reads, output: allOutput };
  const cacheRead = Math.min(reads, input);
  const cacheWrite = Math.min(writes, input - cacheRead);
  return { input: input - cacheRead - cacheWrite, cacheWrite, cacheRead, output: allOutput };
}

/** Providers write null for a cache that was not used, so only our own names for its counts can be blank. */
function listBlanks(object: Record<string, unknown>, counts: StatedCounts): TokenKind[] {
  const lacks = (...names: CountName[]): boolean => !names.some((name) => counts.has(name));
  const isBlankCell = (key: string): boolean => (key in object || `usage.${key}` in object) && !lacks("ownInput");
  return present([
    lacks("ownInput", "prompt", "input") && "input",
    lacks("ownWrites") && isBlankCell("cacheWrite") && "cacheWrite",
    lacks("ownReads") && isBlankCell("cacheRead") && "cacheRead",
    lacks("ownOutput", "output") && "output",
  ]);
}

function refuseCacheCount(key: string | undefined): never {
  throw new RecordError(
    `the usage has ${quote(key)}, and does not say whether the input count holds those tokens. ${FOUR_COUNTS}`,
  );
}

/**
 * Providers differ in whether the input count holds the cached tokens, and the output count the reasoning.
 * genai-prices' extractors must be told the provider, which a row rarely names and a gateway hides, so the names and
 * the stated total decide here. The tests hold the two to the same counts.
 */
function readTokenCounts(given: unknown): TokenCounts {
  const object = recordOf(unwrapped(given));
  const { counts, unknownCacheKey } = findCounts(object);
  const telling: CountName[] = ["prompt", "input", "ownInput", "ownOutput", "ownReads", "ownWrites"];
  if (!telling.some((name) => counts.has(name))) {
    throw new RecordError(
      `the usage is ${quote(given)}; expected input, cacheWrite, cacheRead and output, or a provider's own usage object.`,
    );
  }
  if (unknownCacheKey !== null) refuseCacheCount(unknownCacheKey);
  const stated = mergeSynonyms(counts);
  const layout =
    chooseLayout(counts, stated) ??
    refuseCacheCount([...counts.values()].find(({ key, tokens }) => tokens > 0 && /cach/i.test(key))?.key);
  const usage = separateCounts(stated, layout);
  const unexplained = countUnexplained(stated, layout);
  const { input, reads, writes, reasoning, total } = stated;
  const isOldAiSdk = counts.get("readsEitherWay")?.key.endsWith("cachedInputTokens") && !counts.has("uncached");
  const oneHourWrites = Math.min(largest(counts, "oneHourWrites"), usage.cacheWrite);
  return {
    usage,
    overlap:
      !layout.cacheIsExtra && reads + writes > input
        ? `${reads} tokens read and ${writes} written overlap, in an input of ${input}`
        : null,
    unexplained,
    mismatch:
      unexplained === 0
        ? null
        : `the counts add up to ${count(addUp(stated, layout))} tokens, but ${counts.get("total")?.key} is ${count(total ?? 0)}`,
    assumptions: present([
      reasoning > 0 && total === null && !layout.reasoningIsExtra && REASONING_ASSUMED,
      isOldAiSdk && reads > 0 && CACHE_ASSUMED,
    ]),
    oneHourWrites,
    blanks: total !== null && unexplained === 0 ? [] : listBlanks(object, counts),
  };
}

/**
 * Anthropic bills every step in `iterations`. A compaction runs on the call's own model, and an advisor on another.
 * After a fallback, the plain messages are the attempts of the model that declined.
 */
function readIterations(object: Record<string, unknown>): { own: TokenCounts[]; others: TokenCounts[] } {
  const steps = listOf(readDetail(object, "iterations"))
    .map(recordOf)
    .filter((step) => "type" in step);
  const answering = steps.some(({ type }) => type === "fallback_message") ? "fallback_message" : "message";
  const isOwn = ({ type }: Record<string, unknown>): boolean => type === answering || type === "compaction";
  return {
    own: steps.filter(isOwn).map(readTokenCounts),
    others: steps.filter((step) => !isOwn(step)).map(readTokenCounts),
  };
}

/** The one reader of usage objects. Some providers give the `tier` beside one. */
export function readUsage(given: unknown, tier?: unknown): ReadUsage {
  const object = recordOf(unwrapped(given));
  const top = readTokenCounts(given);
  const { own, others } = readIterations(object);
  const ofSteps = totalUsage(own.map(({ usage }) => usage));
  const extras = findExtras(object, sum(others.map(({ usage }) => allTokensOf(usage))));
  return {
    ...top,
    // Anthropic's top-level counts omit a compaction, but a gateway's may hold it, so the two are not added.
    usage: byKind((kind) => Math.max(top.usage[kind], ofSteps[kind])),
    oneHourWrites: Math.max(top.oneHourWrites, sum(own.map(({ oneHourWrites }) => oneHourWrites))),
    tier: readTier(object, tier),
    extras,
    cost: object.cost,
    isOwnKey: object.is_byok === true,
  };
}

/** A row's usage. Rows are priced at standard rates, so each of their other charges has a warning in `assumptions`. */
export function readUsageFields(
  fields: Fields<"usage">,
  mayLack: boolean = false,
): ReadUsage & { readonly otherCharges: OtherCharges } {
  const columns =
    fields.get("usage") === undefined ? Object.entries(fields.record).filter(([column]) => isUsageColumn(column)) : [];
  const isBlank = (value: unknown): boolean => isMissing(value) || toNumber(value) === 0;
  const isLacking = mayLack && [fields.get("usage"), ...columns.map(([, value]) => value)].every(isBlank);
  const given = isLacking ? { input: 0 } : columns.length > 0 ? Object.fromEntries(columns) : fields.require("usage");
  const read = readUsage(given, fields.record.service_tier);
  const otherCharges = withTier(read.extras, read.tier);
  const assumptions = [...read.assumptions, ...listCharges(otherCharges).map(warnOfCharge)];
  return Object.assign(read, { otherCharges, assumptions });
}
