import { InputError } from "../../../base/input-error.js";
import { option, say } from "../../../base/message.js";
import { numeric, type OptionsOf } from "../../../base/option-specs.js";
import { requireKnownOptions, requireShare, requireWhole } from "../../../base/options.js";
import { type ResultOf, toResult } from "../../../base/result.js";
import { count } from "../../../base/words.js";
import { binomialCdf } from "../../../stats/binomial.js";
import { type Claim, MOST_ROWS, type PoweredSize, rowsForChance, rowsNeeded } from "../../../stats/rows-needed.js";
import { CLAIM_OPTIONS, readClaim } from "../../proof/claim.js";

export const PLAN_OPTIONS = {
  ...CLAIM_OPTIONS,
  errors: numeric("<n>", "list the sizes for 0 to n disagreements (default: 5)"),
  agreement: numeric("<share>", "the true agreement to assume"),
  power: numeric("<chance>", "the chance of passing that is wanted at that agreement (default: 0.8)"),
};
export type PlanOptions = OptionsOf<typeof PLAN_OPTIONS>;

export interface PlanResult extends ResultOf<"plan">, Claim {
  /** The compared rows that show the target with this many errors, and the chance of so few at the assumed agreement. */
  readonly sizes: readonly { readonly errors: number; readonly rows: number; readonly chance: number | null }[];
  readonly powered: (PoweredSize & { readonly agreement: number; readonly power: number }) | null;
}

const MOST_ERRORS = 200;

function tooMany(): never {
  throw new InputError(`That would take over ${count(MOST_ROWS)} rows. Choose a lower target.`);
}

function poweredSize(claim: Claim, agreement: number, power: number): PlanResult["powered"] {
  requireShare(agreement, "The assumed agreement");
  requireShare(power, "The power");
  if (agreement <= claim.target) {
    throw new InputError(
      `The assumed agreement, ${agreement}, is not above the target, ${claim.target}, so no number of rows makes a pass likely.`,
    );
  }
  if (power === 0 || power === 1) throw new InputError(`The power is ${power}; expected a chance such as 0.8.`);
  return { agreement, power, ...(rowsForChance(claim, agreement, power) ?? tooMany()) };
}

/**
 * How many compared rows it takes to show an agreement, at a cutoff that is fixed beforehand.
 * @example
 * plan({ target: 0.99, errors: 2 }).sizes.map(({ rows }) => rows); // [299, 473, 628]
 */
export function plan(options: PlanOptions): PlanResult {
  requireKnownOptions(options, PLAN_OPTIONS, "plan");
  const claim = readClaim(options);
  const { errors = 5, agreement, power } = options;
  requireWhole(errors, "errors", 0, MOST_ERRORS);
  if (power !== undefined && agreement === undefined) {
    throw new InputError(
      say`A chance of passing needs a true agreement to assume, such as ${option("agreement", 0.997)}.`,
    );
  }
  const powered = agreement === undefined ? null : poweredSize(claim, agreement, power ?? 0.8);
  const sizes = Array.from({ length: errors + 1 }, (_, allowed) => {
    const rows = rowsNeeded(claim, allowed) ?? tooMany();
    return { errors: allowed, rows, chance: powered && binomialCdf(allowed, rows, 1 - powered.agreement) };
  });
  return toResult("plan", { ...claim, sizes, powered, inputs: [], warnings: [] });
}
