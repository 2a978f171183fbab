import type { Cutoff } from "../../base/cutoff.js";
import { groupBy } from "../../base/group-by.js";
import { entriesOf, REST } from "../../base/options.js";
import { canonicalJson, quote } from "../../base/words.js";
import { MOST_LOST } from "../measure/cautions.js";
import { BASE_OF } from "../proof/limit.js";
import { TESTS, type Test } from "./bar.js";
import type { Bar, Criterion } from "./bar-schema.js";

/** `changed` is neither, or cannot be told: another cutoff, group or way of reading, a number in place of the floor. */
export type ChangeDirection = "tightened" | "loosened" | "changed";

export interface Change {
  readonly what: string;
  /** Null where the bar did not have it. */
  readonly from: string | null;
  readonly to: string | null;
  readonly direction: ChangeDirection;
}

/** One thing that a bar says. */
interface Term {
  readonly what: string;
  readonly text: string;
  /** Equal for two terms only where they say the same. */
  readonly content: unknown;
  /** Higher is harder to pass. Null where there is no order. */
  readonly rank: number | null;
  /** Whether having the term at all makes the bar harder to pass. */
  readonly binds: boolean;
  /** A share's confidence, which says another thing beside another limit. */
  readonly confidence?: Term | undefined;
}

export function cutoffFor({ cutoffs, groups = {} }: Bar, name: string): Cutoff | null {
  const given = new Map(entriesOf<Cutoff>(cutoffs));
  const group = Object.keys(groups).find((other) => given.has(other) && groups[other]?.includes(name));
  return given.size === 0 ? null : (given.get(name) ?? given.get(group ?? REST) ?? "never");
}

function listCriterionTerms(criterion: Criterion): Term[] {
  const scope = criterion.each ? `each ${criterion.each}` : (criterion.in ?? "all rows");
  const where = criterion.in === "all rows" || criterion.in?.startsWith("each ") ? quote(scope) : scope;
  function toTerm(key: Test | "confidence"): Term | undefined {
    const bound = criterion[key];
    if (bound === undefined) return undefined;
    const rank = typeof bound === "number" ? bound * (key.startsWith("max") ? -1 : 1) : null;
    const confidence = key in BASE_OF ? toTerm("confidence") : undefined;
    return { what: `${key} in ${where}`, text: String(bound), content: bound, rank, binds: true, confidence };
  }
  return TESTS.flatMap((test) => toTerm(test) ?? []);
}

function setting(what: string, text: string, content: unknown = text, rank: number | null = null): Term {
  return { what, text, content, rank, binds: false };
}

/** A bar as a list of terms, so that two bars compare term by term. */
function listTerms(bar: Bar, cutoffNames: readonly string[]): Term[] {
  const { groups = {}, cutoffs: _cutoffs, criteria, ...rest } = bar;
  const { maxUngraded = MOST_LOST, maxUnjoined = MOST_LOST, tolerance = 0, ...reading } = rest;
  return [
    ...criteria.flatMap(listCriterionTerms),
    // A cutoff has no rank: a higher one handles fewer, easier rows, which makes most criteria easier to meet.
    ...cutoffNames.flatMap((name) => {
      const cutoff = cutoffFor(bar, name);
      return cutoff === null ? [] : setting(name === REST ? "cutoff" : `cutoff for ${name}`, String(cutoff));
    }),
    ...Object.entries({ maxUngraded, maxUnjoined, tolerance }).map(([name, bound]) =>
      setting(name, String(bound), bound, -bound),
    ),
    ...Object.entries(groups).map(([name, members]) =>
      setting(`group ${name}`, members.toSorted().join(", "), members.toSorted()),
    ),
    ...Object.entries(reading).map(([name, value]) => setting(name, canonicalJson(value))),
  ];
}

/** The terms that the other bar does not have, by what they are about. */
function findOwnTerms(terms: readonly Term[], others: readonly Term[]): Map<string, Term[]> {
  const identify = ({ what, content, confidence }: Term): string => canonicalJson([what, content, confidence?.text]);
  const shared = new Set(others.map(identify));
  const own = terms.filter((term) => !shared.has(identify(term)));
  own.sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
  return groupBy(own, ({ what }) => what);
}

function classifyChange(from: Term | undefined, to: Term | undefined): ChangeDirection {
  if (!from || !to) return from?.binds ? "loosened" : to?.binds ? "tightened" : "changed";
  if (from.rank === null || to.rank === null) return "changed";
  return to.rank > from.rank ? "tightened" : "loosened";
}

function listChanges(from: Term | undefined, to: Term | undefined): Change[] {
  const what = (from ?? to)?.what;
  if (what === undefined) return [];
  const isSame = canonicalJson([from?.content]) === canonicalJson([to?.content]);
  const change = { what, from: from?.text ?? null, to: to?.text ?? null, direction: classifyChange(from, to) };
  return [...(isSame ? [] : [change]), ...listChanges(from?.confidence, to?.confidence)];
}

/** What an amendment did. One loosened term makes the whole of it a loosening. */
export function compareBars(before: Bar, after: Bar): { direction: ChangeDirection; changes: Change[] } {
  const cutoffNames = [...new Set([before, after].flatMap(({ cutoffs }) => entriesOf(cutoffs).map(([name]) => name)))];
  const [old, now] = [listTerms(before, cutoffNames), listTerms(after, cutoffNames)];
  const [removed, added] = [findOwnTerms(old, now), findOwnTerms(now, old)];
  const subjects = new Set([...old, ...now].map(({ what }) => what));
  const changes = [...subjects].flatMap((what) => {
    const [from = [], to = []] = [removed.get(what), added.get(what)];
    return Array.from({ length: Math.max(from.length, to.length) }, (_, at) => listChanges(from[at], to[at])).flat();
  });
  const has = (direction: ChangeDirection): boolean => changes.some((change) => change.direction === direction);
  return {
    direction: has("loosened") ? "loosened" : has("tightened") && !has("changed") ? "tightened" : "changed",
    changes,
  };
}
