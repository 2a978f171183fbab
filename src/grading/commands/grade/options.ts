import { InputError } from "../../../base/input-error.js";
import { option, say } from "../../../base/message.js";
import { omit } from "../../../base/objects.js";
import { flag, numeric, type OptionsOf, oneOf, toggle, under, withoutFlag } from "../../../base/option-specs.js";
import { requireKnownOptions, requireShare, requireWhole } from "../../../base/options.js";
import { pathFlag } from "../../../base/parsers.js";
import type { Stage } from "../../../base/verdict.js";
import { quote } from "../../../base/words.js";
import type { Source } from "../../../io/records/records.js";
import type { Seed } from "../../../runtime/policy.js";
import type { FirstAnswer, Grader, ReferenceAnswer } from "../../../runtime/stage.js";
import { COMPARE_OPTIONS } from "../../measure/slices.js";
import { USUAL_AUDIT_RATE } from "../../proof/audited-log.js";
import { CLAIM_OPTIONS, readDelta, readLimit } from "../../proof/claim.js";
import { READ_OPTIONS } from "../../read/options.js";

/** What a module of judges exports. Each is a stage, as `twoStageGrader` takes it. */
export interface JudgeModule {
  // biome-ignore lint/suspicious/noExplicitAny: an item has the record's own columns, which only the caller knows
  readonly first?: Grader<any, FirstAnswer<string | number | boolean>> | undefined;
  // biome-ignore lint/suspicious/noExplicitAny: as above
  readonly reference?: Grader<any, ReferenceAnswer<string | number | boolean>> | undefined;
}

/** Where a run with judges stands. It is told before each round, and after each call. */
export interface GradeProgress {
  readonly judge: Stage;
  /** Of this round's calls. */
  readonly done: number;
  readonly total: number;
  /** What this run of the command has spent so far. The dollars are those that a judge or a price gives. */
  readonly calls: Readonly<Record<Stage, number>>;
  readonly dollars: number;
  /** Before a round: what it will take. */
  readonly announcement?: string;
}

const WITH_JUDGES = under("With judges:", {
  judges: flag<string | JudgeModule>(
    "<module>",
    "a JavaScript module that exports first and reference; it is run",
    pathFlag,
  ),
  bar: flag("<file>", "in place of a limit, run a registered bar's cutoffs, with fresh audits", pathFlag),
  audit: numeric("<share>", `under a bar, the share of the cheap verdicts to check (default: ${USUAL_AUDIT_RATE})`),
  only: oneOf("<judge>", "in place of a limit, have one judge grade everything", ["first", "reference"]),
  retry: toggle("ask again for the rows that a log has as ungraded"),
  concurrency: numeric("<n>", "how many calls are in flight at once (default: 8)"),
  maxCost: numeric("<dollars>", "stop, ready to go on, before this run of the command spends more"),
  maxCalls: numeric("<n>", "the same, after so many calls to either judge"),
  timeoutMs: numeric("<ms>", "the longest that one call may take (default: 120000)"),
  onProgress: withoutFlag<(progress: GradeProgress) => void>("is told before each round, and after each call"),
  signal: withoutFlag<AbortSignal>("starts no further call, and is passed to those in flight"),
});

export const GRADE_OPTIONS = {
  maxFlipped: numeric("<share>", "the share of this run's verdicts that may differ from the trusted judge's"),
  delta: CLAIM_OPTIONS.delta,
  seed: flag<Seed>("<seed>", "decides the draw (default: a hash of the ids and answers); never try several", (text) =>
    String(Number(text)) === text && text !== "NaN" ? Number(text) : text,
  ),
  out: flag("<file>", "the graded run, as JSONL; with judges, the log that it goes on from", pathFlag),
  ask: flag(
    "<file>",
    "without judges, write the rows that the trusted judge has yet to grade, as JSONL or CSV",
    pathFlag,
  ),
  references: withoutFlag<readonly Source[]>("without judges, the trusted judge's verdicts so far"),
  prices: COMPARE_OPTIONS.prices,
  ...WITH_JUDGES,
  ...READ_OPTIONS,
};

export type GradeOptions = OptionsOf<typeof GRADE_OPTIONS>;

function requireOneWay({ judges, maxFlipped, bar, only }: GradeOptions): void {
  const ways = [maxFlipped, bar, only].filter((way) => way !== undefined).length;
  const orElse =
    judges === undefined ? "" : say` Or else give ${option("bar", "bar.yaml")} or ${option("only", "first")}.`;
  if (ways === 0)
    throw new InputError(
      say`Say how many verdicts may differ from the trusted judge's, such as ${option("maxFlipped", 0.01)}.${orElse}`,
    );
  if (ways > 1)
    throw new InputError(say`Give only one of ${option("maxFlipped")}, ${option("bar")} and ${option("only")}.`);
  if (only !== undefined && only !== "first" && only !== "reference")
    throw new InputError(say`${option("only")} is ${quote(only)}; expected first or reference.`);
}

/** An option that does nothing would leave the user believing that it was applied. */
function requireUses(options: GradeOptions): void {
  const isGiven = (name: string): boolean => [options[name as keyof GradeOptions] ?? []].flat().length > 0;
  const needs = [
    ...Object.keys(omit(WITH_JUDGES, "onProgress", "signal")).map((name) => [name, "judges"] as const),
    ["judges", "out"],
    ["audit", "bar"],
    ["delta", "maxFlipped"],
  ] as const;
  const lacking = needs.find(([name, needed]) => isGiven(name) && !isGiven(needed));
  if (lacking) throw new InputError(say`${option(lacking[0])} needs ${option(lacking[1])}. Add that, or leave it out.`);
  if (isGiven("judges") && (isGiven("references") || isGiven("ask")))
    throw new InputError(
      say`${option("judges")} calls the trusted judge itself, so it takes one file, of answers, and no ${option("ask")}.`,
    );
  if (isGiven("only") && isGiven("seed"))
    throw new InputError(say`${option("only")} draws nothing, so leave out ${option("seed")}.`);
}

/** All that can be checked before a file is read. */
export function requireGradeOptions(options: GradeOptions): void {
  requireKnownOptions(options, GRADE_OPTIONS, "grade");
  requireOneWay(options);
  requireUses(options);
  const { maxFlipped, delta, audit = 0, concurrency = 1, maxCalls = 0, maxCost = 0, references = [] } = options;
  readLimit(maxFlipped, "maxFlipped");
  readDelta(delta);
  requireShare(audit, "The share to audit");
  requireWhole(concurrency, "concurrency", 1);
  requireWhole(maxCalls, "maxCalls", 0);
  if (!(typeof maxCost === "number" && maxCost >= 0))
    throw new InputError(say`${option("maxCost")} is ${quote(maxCost)}; expected dollars, zero or more.`);
  if (!Array.isArray(references))
    throw new InputError(say`The trusted judge's runs are a list, such as ${option("references", ["round-1.jsonl"])}.`);
}
