import { present } from "../base/words.js";
import { binomialCdf } from "./binomial.js";
import { sum } from "./counts.js";
import { type Claim, MOST_ROWS, smallestWhere } from "./rows-needed.js";

/** The rows that share one probability. Lists of levels run from the highest probability down. */
export interface Level {
  readonly probability: number;
  readonly rows: number;
  readonly errors: number;
}

/** The row counts at which the test's two attempts begin. They never depend on the verdicts. */
export function chooseStarts(rows: number, { target, delta }: Claim): [number, number] {
  const need = (chance: number): number => Math.ceil(Math.log(chance) / Math.log1p(target - 1));
  const second = Math.min(rows, Math.max(Math.ceil((2 * rows) / 3), need(delta)));
  return [Math.min(second, Math.max(Math.ceil(rows / 3), need(delta / 2))), second];
}

/** Each level with all rows and errors down to it. */
function accumulated(levels: readonly Level[]): Level[] {
  let [rows, errors] = [0, 0];
  return levels.map((level) => {
    rows += level.rows;
    errors += level.errors;
    return { probability: level.probability, rows, errors };
  });
}

/** What the allowed rate of errors is multiplied by, at a cutoff. */
export type FactorAt = (cutoff: number) => number;

/**
 * The cutoffs whose agreement is shown to meet the target, strictest first. A fallback test (Wiens, 2003) of exact
 * binomial tests: each start holds half of `delta`, and carries it to looser cutoffs until a test fails.
 */
export function listCertified(levels: readonly Level[], claim: Claim, factorAt: FactorAt = () => 1): number[] {
  const starts = chooseStarts(sum(levels.map(({ rows }) => rows)), claim);
  const certified: number[] = [];
  let tokens = 0;
  let before = { rows: 0, errors: 0, allowed: 1 };
  for (const { probability, rows, errors } of accumulated(levels)) {
    const allowed = (1 - claim.target) * factorAt(probability);
    // More rows with no more errors only lower the tail, so a test that passed passes again.
    const isSettled = tokens > 0 && errors === before.errors && allowed >= before.allowed;
    tokens += starts.filter((start) => before.rows < start && start <= rows).length;
    if (isSettled || (tokens > 0 && binomialCdf(errors, rows, allowed) <= (tokens * claim.delta) / 2)) {
      certified.push(probability);
    } else {
      tokens = 0;
    }
    before = { rows, errors, allowed };
  }
  return certified;
}

/** The loosest of them, or null. */
export function certifyCutoff(levels: readonly Level[], claim: Claim, factorAt?: FactorAt): number | null {
  return listCertified(levels, claim, factorAt).at(-1) ?? null;
}

/** The loosest cutoff at which these very rows meet the target. It promises nothing for other rows. */
export function naiveCutoff(levels: readonly Level[], target: number): number | null {
  return accumulated(levels).findLast(({ rows, errors }) => (rows - errors) / rows >= target)?.probability ?? null;
}

/**
 * How many more rows with the same mix of probabilities it would take to certify any cutoff, if they had errors at the
 * rates seen so far, or none at all. Null where no number would do.
 */
export function moreRowsToCertify(
  levels: readonly Level[],
  claim: Claim,
  newErrors: "same" | "none",
  factorAt: FactorAt = () => 1,
): number | null {
  const totals = accumulated(levels);
  const rows = totals.at(-1)?.rows ?? 0;
  if (rows === 0) return null;
  const certifies = (more: number): boolean => {
    const scale = (rows + more) / rows;
    const at = chooseStarts(rows + more, claim).map((start) =>
      totals.find((level) => Math.round(level.rows * scale) >= start),
    );
    const risk = at[0] === at[1] ? claim.delta : claim.delta / 2;
    return present(at).some((level) => {
      const errors = level.errors * (newErrors === "same" ? scale : 1);
      return binomialCdf(errors, level.rows * scale, (1 - claim.target) * factorAt(level.probability)) <= risk;
    });
  };
  return smallestWhere(certifies, 1, MOST_ROWS);
}
