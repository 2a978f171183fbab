import { type Cutoff, clears } from "../base/cutoff.js";
import { InputError } from "../base/input-error.js";
import { pick } from "../base/objects.js";
import { type BySlice, requireKnownOptions, requireShare } from "../base/options.js";
import { type Label, readScale, type ScaleOptions } from "../base/scale.js";
import type { Verdict } from "../base/verdict.js";
import { type Batch, type BatchControl, type BatchOptions, type Begun, gradeBatch, type Steps } from "./batch.js";
import type { Breaker } from "./breaker.js";
import { classifyFailure, isSetupsFault } from "./failures.js";
import { copyOf, Judges } from "./judges.js";
import { finishRow, type GradedRow, ITEM_FIELDS, type Item, type RowStart, requireId } from "./log-row.js";
import { cutoffFor, drawUnit, nameInstrument, readPolicy, readSeed, type Seed } from "./policy.js";
import {
  type Call,
  type FirstAnswer,
  type Grader,
  hasAnswered,
  type OnScale,
  type ReferenceAnswer,
  requireGrader,
  SCALE_KEYS,
} from "./stage.js";

export interface TwoStageOptions<Input extends Item, Given = Verdict> {
  /** Without it, the trusted judge grades everything, under its own name. */
  readonly first?: Grader<Input, FirstAnswer<Given>> | undefined;
  readonly reference: Grader<Input, ReferenceAnswer<Given>>;
  /** One for all, or by category with `"*"` for the rest. A category left out goes straight to the trusted judge. */
  readonly cutoff?: BySlice<Cutoff> | undefined;
  /** The identity that this grader must have. Another throws here, before any call. */
  readonly expectedInstrument?: string | undefined;
  /** The share of handled rows that the trusted judge grades as well: none by default. */
  readonly audit?: number | undefined;
  /** With the id, decides which rows are audited. By default each grader draws its own; give one to repeat a draw. */
  readonly seed?: Seed | undefined;
  /** The longest that one call may take, its retries included: 120,000 by default. */
  readonly timeoutMs?: number | undefined;
}

/** What `twoStageGrader` returns. */
export interface TwoStageGrader<Input extends Item, Given extends Label = Verdict> {
  /** Names both models and every cutoff. */
  readonly instrument: string;
  /** Rejects on a configuration error of the cheap judge. A failed reference call gives an ungraded row. */
  grade(item: Input, options?: { readonly signal?: AbortSignal | undefined }): Promise<GradedRow<Given>>;
  /** Yields each row as it finishes. Every row that was paid for comes before any error. */
  gradeAll(items: Iterable<Input> | AsyncIterable<Input>, options?: BatchOptions): Batch<Given>;
}

/** On a scale, a stage may give a label as a number or a boolean. The log holds it as text. */
export type ScaledOptions<Input extends Item> = TwoStageOptions<Input, string | number | boolean> & ScaleOptions;

const OPTIONS = ["first", "reference", "cutoff", "expectedInstrument", "audit", "seed", "timeoutMs", ...SCALE_KEYS];

/** An item after the cheap judge's call, which it skips where its cutoff is `never`. */
interface BegunItem<Input> extends Begun {
  readonly item: Input;
  readonly start: RowStart;
}

/** How many unexplained refusals in a row `grade` takes for the rows' own fault, once the cheap judge has worked. */
const MOST_REFUSALS = 10;

/**
 * The measured policy: the cheap judge's verdict stands at or above the cutoff, and the trusted judge grades the rest.
 * @example
 * const grader = twoStageGrader({
 *   first: { name: "cheap", grade: async () => ({ verdict: "pass", probability: 0.8 }) },
 *   reference: { name: "trusted", grade: async () => ({ verdict: "fail" }) },
 *   cutoff: 0.95,
 * });
 * (await grader.grade({ id: "q1", answer: "5" })).decided_by; // "reference"
 */
export function twoStageGrader<Input extends Item = Item>(options: TwoStageOptions<Input>): TwoStageGrader<Input>;
/** On a scale, or with labels. It cannot stand first, where it would widen an inline stage's "pass" to a string. */
export function twoStageGrader<Input extends Item = Item>(
  options: ScaledOptions<Input> & OnScale,
): TwoStageGrader<Input, Label>;
/** For pass and fail again, since `Parameters` and `ReturnType` see only the last signature. */
export function twoStageGrader<Input extends Item = Item>(options: TwoStageOptions<Input>): TwoStageGrader<Input>;
export function twoStageGrader<Input extends Item>(options: ScaledOptions<Input>): TwoStageGrader<Input, Label> {
  requireKnownOptions(options, OPTIONS, "twoStageGrader");
  const { first, reference, expectedInstrument, audit = 0, timeoutMs } = options;
  requireGrader(reference, "The trusted judge (reference)");
  if (first !== undefined) requireGrader(first, "The cheap judge (first)");
  requireShare(audit, "audit");
  const seed = readSeed(options.seed);
  const judges = new Judges({ first, reference }, readScale(options), timeoutMs);
  const policy = readPolicy(first ? options.cutoff : "never");
  const instrument = nameInstrument(first?.name, reference.name, policy);
  if (expectedInstrument !== undefined && expectedInstrument !== instrument) {
    throw new InputError(
      `This grader is ${JSON.stringify(instrument)}, but ${JSON.stringify(expectedInstrument)} was expected. ` +
        "Scores from the two cannot be compared, so nothing was graded.",
    );
  }
  const origin = { instrument, ...(audit > 0 && { audit_seed: seed }) };
  let refusalsLeft = 0;

  async function begin(item: Input, control: BatchControl, breaker: Breaker): Promise<BegunItem<Input>> {
    requireId(item);
    const asksFirst = cutoffFor(policy, item.category) !== "never";
    // Each step gets a copy, so that nothing it does can change what the trusted judge sees.
    const [logged, graded] = [pick(copyOf(item), ...ITEM_FIELDS), copyOf(item)];
    const hash = await judges.hashRequest(asksFirst ? "first" : "reference", item);
    const start = { ...logged, origin: { ...origin, ...hash } };
    const call = asksFirst ? await breaker.admit(() => judges.ask("first", graded, control), control) : undefined;
    if (hasAnswered(call)) refusalsLeft = MOST_REFUSALS;
    else if (call && isSetupsFault(call.error)) throw call.error;
    return { item, start, first: call };
  }

  /** Outside a batch no other row can show whose fault a refusal is, so the grader's earlier calls must. */
  function rejectUnexplainedRefusal(call: Call | undefined): void {
    if (call?.error === undefined || classifyFailure(call.error) !== "refused") return;
    if (refusalsLeft === 0) throw call.error;
    refusalsLeft -= 1;
  }

  async function finish(
    { item, start, first }: BegunItem<Input>,
    control: BatchControl,
    breaker: Breaker,
  ): Promise<GradedRow<Label> | undefined> {
    const isHandled = clears(first?.probability ?? null, cutoffFor(policy, start.category));
    // A rate of 0 is logged too, so that these rows cannot pass for undrawn ones when audits are turned on later.
    const auditRate = isHandled && (audit === 0 || drawUnit(seed, requireId(start)) < audit) ? audit : undefined;
    const needsReference = !isHandled || Boolean(auditRate);
    let call = needsReference ? await breaker.admit(() => judges.ask("reference", item, control), control) : undefined;
    if (!call && control.isStopped()) {
      if (first?.verdict === undefined && first?.cost === undefined) return undefined;
      if (needsReference) call = { error: new Error("not asked, since grading had stopped") };
    }
    return finishRow(start, { first, reference: call, isHandled, auditRate });
  }

  /** Each batch, and each `grade`, counts its own failures. */
  function startSteps(): Steps<Input, BegunItem<Input>, GradedRow<Label>> {
    const [cheap, trusted] = [judges.openBreaker("first"), judges.openBreaker("reference")];
    return {
      warmsUp: first !== undefined,
      begin: (item, control) => begin(item, control, cheap),
      finish: (begun, control) => finish(begun, control, trusted),
    };
  }

  return {
    instrument,
    async grade(item, { signal } = {}) {
      signal?.throwIfAborted();
      const control = { signal, isStopped: () => signal?.aborted === true, stop: () => {} };
      const steps = startSteps();
      const begun = await steps.begin(item, control);
      rejectUnexplainedRefusal(begun.first);
      const row = await steps.finish(begun, control);
      if (!row?.verdict) signal?.throwIfAborted();
      return row as GradedRow<Label>;
    },
    gradeAll: (items, batch = {}) => gradeBatch(items, startSteps(), batch),
  };
}
