import { type Bar, type Criterion, TESTS, type Test } from "../../bar/bar.js";
import { type Limit, listLimits } from "../../proof/limit.js";

/** Where a criterion applies: with neither, to all rows. */
type Scope = Pick<Criterion, "in" | "each">;

export interface ScopedLimit extends Limit, Scope {}

/** A test of a bar that no audit can judge. */
export interface UnwatchedTest {
  readonly test: Test;
  readonly slice: string | null;
  readonly each: NonNullable<Scope["each"]> | null;
}

export function listScopedLimits({ criteria }: Bar): ScopedLimit[] {
  return criteria.flatMap((criterion) =>
    listLimits(criterion).map((limit) => ({ ...limit, in: criterion.in, each: criterion.each })),
  );
}

export function listUnwatched({ criteria }: Bar): UnwatchedTest[] {
  return criteria.flatMap((criterion) => {
    const watched = new Set<Test>(listLimits(criterion).map(({ test }) => test));
    const others = TESTS.filter((test) => criterion[test] !== undefined && !watched.has(test));
    return others.map((test) => ({ test, slice: criterion.in ?? null, each: criterion.each ?? null }));
  });
}
