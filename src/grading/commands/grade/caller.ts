import { setImmediate } from "node:timers/promises";
import { InputError } from "../../../base/input-error.js";
import { pick } from "../../../base/objects.js";
import type { Stage } from "../../../base/verdict.js";
import { plural } from "../../../base/words.js";
import { type BatchControl, type Begun, gradeBatch } from "../../../runtime/batch.js";
import { FAILURES_TO_SLOW_DOWN } from "../../../runtime/breaker.js";
import { classifyFailure, isRowsFault, isSetupsFault, messageOf, Outage, toOutage } from "../../../runtime/failures.js";
import { copyOf, type Judges } from "../../../runtime/judges.js";
import type { Item } from "../../../runtime/log-row.js";
import { type Call, hasAnswered } from "../../../runtime/stage.js";
import { readError } from "../../../runtime/thrown-error.js";
import type { PriceOf } from "./costs.js";
import type { JudgedRow } from "./judged-row.js";
import type { GradeOptions } from "./options.js";
import { JUDGE_NAMES, LimitReached, Spending } from "./spending.js";

/** Why a run stopped short. The same command goes on from there. */
export interface Pause {
  readonly reason: LimitReached["limit"] | "outage";
  /** For an outage: what failed. */
  readonly failure: string | null;
}

interface CallerParts {
  readonly judges: Judges<Item>;
  readonly items: ReadonlyMap<JudgedRow, Item>;
  readonly priceOf: PriceOf;
  readonly save: (row: JudgedRow) => void;
  readonly options: GradeOptions;
}

function mayPass({ threw, error }: Call): boolean {
  return threw === true && classifyFailure(error) === "passing";
}

/** No row can be the cause of one, so it never counts against its row. */
function isRateLimit(call: Call): boolean {
  return mayPass(call) && readError(call.error).status === 429;
}

/** A judge that answers at once never yields by itself, and a signal to end would wait for the whole round. */
const YIELD_EVERY_MS = 50;

/** Asks the judges round by round, by the runtime's rules, and saves each call as it ends. */
export class Caller {
  readonly spending: Spending;
  /** The rows whose calls have failed since their judge last answered. Once it has worked, a reply is about its row. */
  private failing: JudgedRow[] = [];
  private round = { done: 0, total: 0 };

  constructor(private readonly parts: CallerParts) {
    this.spending = new Spending(parts.options, [...parts.items.keys()]);
  }

  /** One judge's calls. No other judge can stand in for the trusted one, so a failure that may pass gets a second try. */
  async askRound(judge: Stage, rows: readonly JudgedRow[], announcement: string): Promise<void> {
    const { hasWorked } = this.parts.judges;
    const [unasked, toRetry] = [rows.filter((row) => !row.awaitsRetry), () => rows.filter((row) => row.awaitsRetry)];
    function stopAt(failed: readonly JudgedRow[]): Outage {
      const finding = `The ${JUDGE_NAMES[judge]} judge failed its last ${plural(failed.length, "call")}.`;
      return toOutage(finding, failed.at(-1)?.[judge]?.error);
    }
    this.round = { done: 0, total: rows.length };
    this.tell(judge, announcement);
    await this.askEach(judge, unasked, false);
    // The breaker waits for many more failures than a round may have left.
    const neverWorked = !hasWorked[judge] && this.failing.some((row) => !isRowsFault(row[judge]?.error));
    if (neverWorked || this.failing.length >= FAILURES_TO_SLOW_DOWN) throw stopAt(this.failing);
    await this.askEach(judge, toRetry(), true);
    this.failing = [];
    if (toRetry().length > 0) throw stopAt(toRetry());
  }

  /** The failures that stopped a batch say nothing of their rows, which are asked again once the cause is mended. */
  forgetFailures(judge: Stage, stop: unknown): void {
    if (stop instanceof LimitReached && this.parts.judges.hasWorked[judge]) return;
    for (const row of this.failing.splice(0)) Object.assign(row, { [judge]: undefined, awaitsRetry: false });
  }

  private tell(judge: Stage, announcement?: string): void {
    const spent = { calls: { ...this.spending.calls }, dollars: this.spending.dollars };
    this.parts.options.onProgress?.({ judge, ...this.round, ...spent, ...(announcement && { announcement }) });
  }

  private async askEach(judge: Stage, rows: readonly JudgedRow[], isLastTry: boolean): Promise<void> {
    const { judges, items, priceOf, options } = this.parts;
    const breaker = judges.openBreaker(judge);
    const begin = async (row: JudgedRow, control: BatchControl): Promise<Begun> => {
      const ask = (): Promise<Call> => judges.ask(judge, copyOf(items.get(row) as Item), control);
      // Rows that have all failed before are no sign of an outage.
      const admit = async (): Promise<Call | undefined> =>
        isLastTry && !control.isStopped() ? ask() : breaker.admit(ask, control);
      const call = await this.spending.pay(judge, priceOf(judge, row), admit);
      const wasCutShort = call?.threw && (control.signal?.aborted || isSetupsFault(call.error));
      if (call && !wasCutShort) this.keep(judge, row, call, isLastTry);
      return { first: call };
    };
    const steps = {
      warmsUp: judge === "first" && !judges.hasWorked.first,
      begin,
      finish: async (begun: Begun) => begun,
    };
    const batch = gradeBatch(rows, steps, pick(options, "concurrency", "signal"));
    let yieldedAt = Date.now();
    try {
      for await (const _call of batch) {
        this.tell(judge);
        if (Date.now() - yieldedAt < YIELD_EVERY_MS) continue;
        await setImmediate();
        yieldedAt = Date.now();
      }
    } finally {
      await batch.unread();
    }
  }

  private keep(judge: Stage, row: JudgedRow, call: Call, isLastTry: boolean): void {
    const paidBefore = row[judge]?.cost;
    row[judge] = paidBefore ? { ...call, cost: paidBefore + (call.cost ?? 0) } : call;
    row.awaitsRetry = judge === "reference" && (isLastTry ? isRateLimit(call) : mayPass(call));
    if (!row.awaitsRetry) this.round.done += 1;
    if (hasAnswered(call)) this.failing = [];
    else if (!this.parts.judges.hasWorked[judge] || (call.threw && !isRowsFault(call.error))) this.failing.push(row);
    this.parts.save(row);
  }
}

/** A limit or an outage leaves the run waiting. A fault of the setup, of the disk or of the caller's own is thrown. */
export function toPause(error: unknown, judge: Stage, { signal }: GradeOptions): Pause {
  if (error instanceof LimitReached) return { reason: error.limit, failure: null };
  if (error instanceof InputError || signal?.aborted) throw error;
  if (error instanceof Outage) return { reason: "outage", failure: error.message };
  if (!isSetupsFault(error)) throw error;
  throw new InputError(
    `The ${JUDGE_NAMES[judge]} judge cannot be used: ${messageOf(error).replace(/\.$/, "")}. Mend that, and run the same command again. What was graded is in the log.`,
  );
}
