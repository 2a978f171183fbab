import { MOST_LOST } from "../grading/cautions.js";
import type { Cutoff } from "../grading/cutoff.js";
import { entriesOf, REST } from "../grading/settings.js";
import { type Bar, TESTS } from "./bar.js";
import { strictness } from "./recut.js";

/** `changed` is neither, or cannot be told: another group, another way of reading, a number in place of the floor. */
export type Direction = "tightened" | "loosened" | "changed";

export interface Change {
  readonly what: string;
  /** Null where the bar did not have it. */
  readonly from: string | null;
  readonly to: string | null;
  readonly direction: Direction;
}

interface Term {
  readonly text: string;
  /** Higher is harder to pass. Null where there is no order. */
  readonly rank: number | null;
  /** Whether having the term at all makes the bar harder to pass. */
  readonly binds?: boolean;
}

function cutoffFor({ cutoffs, groups = {} }: Bar, name: string): Cutoff | null {
  const given = new Map(entriesOf(cutoffs));
  const group = Object.keys(groups).find((other) => given.has(other) && groups[other]?.includes(name));
  return given.size === 0 ? null : (given.get(name) ?? given.get(group ?? REST) ?? "never");
}

/** A bar as a list of named terms, so that two bars compare term by term. */
function termsOf(bar: Bar, cutoffNames: readonly string[]): Map<string, Term> {
  const {
    groups = {},
    cutoffs: _cutoffs,
    criteria,
    maxUngraded = MOST_LOST,
    maxUnjoined = MOST_LOST,
    ...reading
  } = bar;
  const terms = new Map<string, Term>();
  function add(what: string, term: Term): void {
    let name = what;
    for (let copy = 2; terms.has(name); copy += 1) name = `${what} (${copy})`;
    terms.set(name, term);
  }
  for (const criterion of criteria) {
    const scope = criterion.each ? `each ${criterion.each}` : (criterion.in ?? "all rows");
    for (const key of [...TESTS, "confidence"] as const) {
      const bound = criterion[key];
      if (bound === undefined) continue;
      const rank = typeof bound === "number" ? bound * (key === "maxLenient" ? -1 : 1) : null;
      add(`${key} in ${scope}`, { text: String(bound), rank, binds: true });
    }
  }
  for (const name of cutoffNames) {
    const cutoff = cutoffFor(bar, name);
    if (cutoff !== null)
      add(name === REST ? "cutoff" : `cutoff for ${name}`, { text: String(cutoff), rank: strictness(cutoff) });
  }
  for (const [name, bound] of Object.entries({ maxUngraded, maxUnjoined }))
    add(name, { text: String(bound), rank: -bound });
  for (const [name, members] of Object.entries(groups))
    add(`group ${name}`, { text: members.toSorted().join(", "), rank: null });
  for (const [name, value] of Object.entries(reading)) add(name, { text: JSON.stringify(value), rank: null });
  return terms;
}

function directionOf(from: Term | undefined, to: Term | undefined): Direction {
  if (!from || !to) return from?.binds ? "loosened" : to?.binds ? "tightened" : "changed";
  if (from.rank === null || to.rank === null) return "changed";
  return to.rank > from.rank ? "tightened" : "loosened";
}

/** What an amendment did. One loosened term makes the whole of it a loosening. */
export function amendmentOf(before: Bar, after: Bar): { direction: Direction; changes: Change[] } {
  const cutoffNames = [...new Set([before, after].flatMap(({ cutoffs }) => entriesOf(cutoffs).map(([name]) => name)))];
  const [old, now] = [termsOf(before, cutoffNames), termsOf(after, cutoffNames)];
  const changes = [...new Set([...old.keys(), ...now.keys()])]
    .filter((what) => old.get(what)?.text !== now.get(what)?.text)
    .map((what) => ({
      what,
      from: old.get(what)?.text ?? null,
      to: now.get(what)?.text ?? null,
      direction: directionOf(old.get(what), now.get(what)),
    }));
  const has = (direction: Direction): boolean => changes.some((change) => change.direction === direction);
  return {
    direction: has("loosened") ? "loosened" : has("tightened") && !has("changed") ? "tightened" : "changed",
    changes,
  };
}
