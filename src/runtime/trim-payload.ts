import { clears } from "../base/cutoff.js";
import { requireKnownOptions, requireShare } from "../base/options.js";
import { buildMatcher, patternsMatchingNone } from "./path-patterns.js";
import { type Scores, scoreOf } from "./preload-skills.js";

/** A field of a payload that has none under it. */
export interface Leaf {
  /** Such as `items[0].id`, or `headers["content-type"]` for a key that is not a plain word. */
  readonly path: string;
  readonly value: unknown;
}

export interface TrimOptions {
  /** A field that scores under this is dropped. */
  readonly threshold: number;
  /** A payload with fewer characters of JSON is left alone: 300 by default. */
  readonly minCharacters?: number | undefined;
  /** Paths that are kept whatever they score. One covers all that is under it, and `[*]` stands for any index. */
  readonly critical?: readonly string[] | undefined;
  /** Set it to `false` to test the scores alone: critical fields are then dropped like any other, and reported. */
  readonly protectCritical?: boolean | undefined;
}

/** What `trimPayload` returns. */
export interface Trimmed {
  readonly payload: unknown;
  /** Unless it is `trimmed`, the payload is the very value that was given. */
  readonly outcome: "trimmed" | "small" | "nothingDropped" | "markerCostsMore";
  readonly dropped: readonly string[];
  /** Empty unless `protectCritical` is `false`. */
  readonly droppedCritical: readonly string[];
  /** Critical paths that match no field, and so guard nothing. */
  readonly unmatchedCritical: readonly string[];
  readonly charactersBefore: number;
  readonly charactersAfter: number;
}

/** An object that lost keys says how many under this key; a list holds it in place of each lost element. */
const MARKER = "_trimmed";
const GONE = Symbol("dropped");

/** The path of what `parent`, which is at `path`, holds under `key`. */
export function extendPath(path: string, parent: object, key: string): string {
  if (Array.isArray(parent)) return `${path}[${key}]`;
  const isPlainWord = /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(key);
  return isPlainWord ? `${path}${path && "."}${key}` : `${path}[${JSON.stringify(key)}]`;
}

/** Empty objects and lists are leaves too. */
function childrenOf(value: unknown, path: string): [path: string, child: unknown, key: string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).map(([key, child]) => [extendPath(path, value, key), child, key]);
}

function asJson(value: unknown): string {
  return JSON.stringify(value) ?? "null";
}

/**
 * Every leaf of a JSON value, with the path that its score goes under.
 * @example
 * leavesOf({ id: 7, lines: [{ sku: "A1" }] }).map(({ path }) => path); // ["id", "lines[0].sku"]
 */
export function leavesOf(payload: unknown): Leaf[] {
  const leaves: Leaf[] = [];
  function visit(value: unknown, path: string): void {
    const children = childrenOf(value, path);
    if (children.length === 0 && path !== "") leaves.push({ path, value });
    for (const [childPath, child] of children) visit(child, childPath);
  }
  visit(JSON.parse(asJson(payload)), "");
  return leaves;
}

/**
 * Drops the fields that score under the threshold. Critical and unscored fields stay, and the result is never longer.
 * @example
 * const payload = { id: 7, log: "x".repeat(400) };
 * trimPayload(payload, { id: 0.9, log: 0.1 }, { threshold: 0.35 }).payload; // { "id": 7, "_trimmed": 1 }
 */
export function trimPayload(payload: unknown, scores: Scores, options: TrimOptions): Trimmed {
  requireKnownOptions(options, ["threshold", "minCharacters", "critical", "protectCritical"], "trimPayload");
  const { threshold, minCharacters = 300 } = options;
  const protectCritical = options.protectCritical !== false;
  const critical = [options.critical ?? []].flat();
  const paths = critical.length > 0 ? leavesOf(payload).map(({ path }) => path) : [];
  requireShare(threshold, "The threshold");
  const json = asJson(payload);
  const untouched = {
    payload,
    dropped: [],
    droppedCritical: [],
    unmatchedCritical: patternsMatchingNone(critical, paths),
    charactersBefore: json.length,
    charactersAfter: json.length,
  };
  if (json.length < minCharacters) return { ...untouched, outcome: "small" };
  const isCritical = buildMatcher(critical);
  const dropped: string[] = [];

  function trim(value: unknown, path: string): unknown {
    const children = childrenOf(value, path);
    if (children.length === 0) {
      const score = scoreOf(scores, path);
      if (path === "" || score === null || clears(score, threshold) || (protectCritical && isCritical(path)))
        return value;
      dropped.push(path);
      return GONE;
    }
    const entries = children.map(([childPath, child, key]) => [key, trim(child, childPath)] as const);
    const kept = entries.filter(([, child]) => child !== GONE);
    if (kept.length === 0 && path !== "") return GONE;
    if (Array.isArray(value)) return entries.map(([, child]) => (child === GONE ? MARKER : child));
    let marker = MARKER;
    while (Object.hasOwn(value as object, marker)) marker = `_${marker}`;
    return Object.fromEntries(kept.length < entries.length ? [...kept, [marker, entries.length - kept.length]] : kept);
  }

  const trimmed = trim(JSON.parse(json), "");
  const charactersAfter = asJson(trimmed).length;
  if (dropped.length === 0) return { ...untouched, outcome: "nothingDropped" };
  if (charactersAfter >= json.length) return { ...untouched, outcome: "markerCostsMore" };
  return {
    ...untouched,
    payload: trimmed,
    outcome: "trimmed",
    dropped,
    droppedCritical: dropped.filter(isCritical),
    charactersAfter,
  };
}
