import { isShare, requireKnownOptions } from "../base/options.js";
import { exactJson, quote, shorten } from "../base/words.js";
import { classifyFailure } from "./failures.js";
import { askJev, type JevClient, type JevQuestion, requireClient } from "./jev-client.js";
import type { Scores } from "./preload-skills.js";
import { requireTimeout, withinTime } from "./time-limit.js";
import type { SearchableTool } from "./tool-search.js";
import { type Leaf, leavesOf } from "./trim-payload.js";

export interface JevScorerOptions {
  /** A pinned version: a threshold holds only for the model and the wording that it was measured on. */
  readonly model: string;
  /** The instructions of a skill's yes/no question. */
  readonly skillQuestion?: ((skill: SearchableTool) => unknown) | undefined;
  /** The instructions of a field's yes/no question. */
  readonly fieldQuestion?: ((leaf: Leaf) => unknown) | undefined;
  /** The longest that all the requests of one scoring may take: 30,000 by default. */
  readonly timeoutMs?: number | undefined;
}

/** The outcome of one scoring. */
export interface Scored {
  /** Empty after any failure, so that a payload passes untrimmed and no skill is preloaded. */
  readonly scores: Scores;
  /** What failed, or null. A scorer never throws, so log this. */
  readonly error: unknown;
  /** As the service reported them: a campaign's `helperTokens`. NaN, which JSON writes as null, where it did not. */
  readonly inputTokens: number;
}

/** `state` is what Jev reads beside each question: the task, and whatever else was measured with it. */
export interface JevScorer {
  skills(state: unknown, skills: readonly SearchableTool[], options?: { signal?: AbortSignal }): Promise<Scored>;
  fields(state: unknown, payload: unknown, options?: { signal?: AbortSignal }): Promise<Scored>;
}

/** A request holds 64k tokens, and the state with any one question 32k. */
const REQUEST_TOKENS = 64_000;
const STATE_TOKENS = 32_000;
const LONGEST_VALUE = 1000;

type Asked = readonly [key: string, question: JevQuestion];

/** Jev's tokenizer is not public. Two bytes a token is pessimistic for prose and about right for dense JSON. */
function tokensIn(value: unknown): number {
  return Buffer.byteLength(exactJson(value ?? null)) / 2;
}

function splitIntoBatches(asked: readonly Asked[], state: unknown): Asked[][] {
  const room = REQUEST_TOKENS - Math.min(tokensIn(state), STATE_TOKENS);
  const batches: Asked[][] = [];
  let used = Number.POSITIVE_INFINITY;
  for (const entry of asked) {
    const size = tokensIn({ q00000: entry[1] });
    if (used + size > room) {
      batches.push([]);
      used = 0;
    }
    batches.at(-1)?.push(entry);
    used += size;
  }
  return batches;
}

function aboutSkill({ name, description }: SearchableTool): unknown {
  return { question: "Does the task need this skill?", skill: name, description: description ?? "" };
}

function aboutField({ path, value }: Leaf): unknown {
  const shown = typeof value === "string" ? shorten(value, LONGEST_VALUE) : value;
  return { question: "Does the task need this field of the tool's result?", path, value: shown };
}

/**
 * Scores many skills or fields in as few requests as the API's limits allow, for `preloadSkills` and `trimPayload`.
 * @example
 * import { TypeSafeClient } from "@typesafe-ai/sdk";
 * const scorer = jevScorer(new TypeSafeClient(), { model: "jev-1.13.0" });
 * Object.keys((await scorer.skills("Refund order 7", [{ name: "returns" }])).scores); // ["returns"]
 */
export function jevScorer(client: JevClient, options: JevScorerOptions): JevScorer {
  requireKnownOptions(options, ["model", "skillQuestion", "fieldQuestion", "timeoutMs"], "jevScorer");
  const { model, skillQuestion = aboutSkill, fieldQuestion = aboutField, timeoutMs = 30_000 } = options;
  requireClient(client, model);
  requireTimeout(timeoutMs);

  async function score(state: unknown, list: () => [string, unknown][], outer?: AbortSignal): Promise<Scored> {
    const scores: [string, number][] = [];
    let inputTokens = 0;

    async function send(batch: readonly Asked[], signal: AbortSignal): Promise<void> {
      const questions = Object.fromEntries(batch.map(([, question], index) => [`q${index}`, question]));
      try {
        const { answers, inputTokens: used } = await askJev(client, { state, questions, model }, signal);
        inputTokens += used;
        for (const [index, [key]] of batch.entries()) {
          const score = answers[`q${index}`]?.noul;
          if (!isShare(score)) throw new Error(`The score of ${quote(key)} is ${quote(score)}; expected 0 to 1.`);
          scores.push([key, score]);
        }
      } catch (error) {
        // The sizes are estimates, so the service has the last word.
        if (classifyFailure(error) !== "overLong" || batch.length === 1) throw error;
        const half = Math.ceil(batch.length / 2);
        for (const part of [batch.slice(0, half), batch.slice(half)]) await send(part, signal);
      }
    }

    try {
      const asked = list().map(([key, instructions]): Asked => [key, { type: "noul", instructions }]);
      await withinTime(timeoutMs, outer, async (signal) => {
        for (const batch of splitIntoBatches(asked, state)) await send(batch, signal);
      });
      return { scores: Object.fromEntries(scores), error: null, inputTokens };
    } catch (error) {
      return { scores: {}, error, inputTokens };
    }
  }

  return {
    skills: (state, skills, { signal } = {}) =>
      score(state, () => skills.map((skill) => [skill.name, skillQuestion(skill)]), signal),
    fields: (state, payload, { signal } = {}) =>
      score(state, () => leavesOf(payload).map((leaf) => [leaf.path, fieldQuestion(leaf)]), signal),
  };
}
