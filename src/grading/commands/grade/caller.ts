import { InputError } from "../../../base/input-error.js";
import { pick } from "../../../base/objects.js";
import type { Stage } from "../../../base/verdict.js";
import type { BatchControl, Begun } from "../../../runtime/batch.js";
import { gradeBatch } from "../../../runtime/batch.js";
import { FAILURES_TO_SLOW_DOWN } from "../../../runtime/breaker.js";
import { classifyFailure, isRowsFault, isSetupsFault, messageOf, Outage } from "../../../runtime/failures.js";
import { copyOf, type Judges } from "../../../runtime/judges.js";
import type { Item } from "../../../runtime/log-row.js";
import type { Call } from "../../../runtime/stage.js";
import { hasAnswered } from "../../../runtime/stage.js";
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
  readonly priceOf: (judge: Stage, row: JudgedRow) => number | null;
  readonly save: (row: JudgedRow) => void;
  readonly options: GradeOptions;
}

interface Asked extends Begun {
  readonly row: JudgedRow;
}

function mayPass({ threw, error }: Call): boolean {
  return threw === true && classifyFailure(error) === "passing";
}

/** Asks the judges round by round, by the runtime's rules, and saves each call as it ends. */
export class Caller {
  readonly spending: Spending;
  /** The rows whose calls have failed since their judge last answered, for no fault of their own. */
  private failing: JudgedRow[] = [];
  private round = { done: 0, total: 0 };

  constructor(private readonly parts: CallerParts) {
    this.spending = new Spending(parts.options);
  }

  /** One judge's calls. A trusted verdict cannot be replaced by another, so a failure that may pass gets a second try. */
  async askRound(judge: Stage, rows: readonly JudgedRow[], announcement: string): Promise<void> {
    this.round = { done: 0, total: rows.length };
    this.tell(judge, announcement);
    await this.askEach(
      judge,
      rows.filter(({ awaitsRetry }) => !awaitsRetry),
      false,
    );
    if (this.failing.length >= FAILURES_TO_SLOW_DOWN) {
      const last = messageOf(this.failing.at(-1)?.[judge]?.error);
      throw new Outage(
        `The ${JUDGE_NAMES[judge]} judge failed its last ${this.failing.length} calls. The last failure: ${last}`,
      );
    }
    await this.askEach(
      judge,
      rows.filter(({ awaitsRetry }) => awaitsRetry),
      true,
    );
    this.failing = [];
  }

  /** The failures that stopped a batch say nothing of their rows, which are asked again once the cause is mended. */
  forgetFailures(judge: Stage): void {
    for (const row of this.failing.splice(0)) Object.assign(row, { [judge]: undefined, awaitsRetry: false });
  }

  private tell(judge: Stage, announcement?: string): void {
    const { calls, dollars } = this.spending;
    this.parts.options.onProgress?.({
      judge,
      ...this.round,
      calls: { ...calls },
      dollars,
      ...(announcement && { announcement }),
    });
  }

  private async askEach(judge: Stage, rows: readonly JudgedRow[], isLastTry: boolean): Promise<void> {
    const { judges, items, priceOf, options } = this.parts;
    const breaker = judges.openBreaker(judge);
    const begin = async (row: JudgedRow, control: BatchControl): Promise<Asked> => {
      const ask = (): Promise<Call> => judges.ask(judge, copyOf(items.get(row) as Item), control);
      // Rows that have all failed before are no sign of an outage.
      const admit = async (): Promise<Call | undefined> =>
        isLastTry && !control.isStopped() ? ask() : breaker.admit(ask, control);
      const call = await this.spending.pay(judge, priceOf(judge, row), admit);
      const wasCutShort = call?.threw && (control.signal?.aborted || isSetupsFault(call.error));
      if (call && !wasCutShort) this.keep(judge, row, call, isLastTry);
      return { row, first: call };
    };
    const steps = {
      warmsUp: judge === "first" && !judges.hasWorked.first,
      begin,
      finish: async (asked: Asked) => asked,
    };
    const batch = gradeBatch(rows, steps, pick(options, "concurrency", "signal"));
    try {
      for await (const _asked of batch) this.tell(judge);
    } finally {
      await batch.unread();
    }
  }

  private keep(judge: Stage, row: JudgedRow, call: Call, isLastTry: boolean): void {
    row[judge] = call;
    row.awaitsRetry = judge === "reference" && !isLastTry && mayPass(call);
    if (!row.awaitsRetry) this.round.done += 1;
    if (hasAnswered(call)) this.failing = [];
    else if (!this.parts.judges.hasWorked[judge] || !isRowsFault(call.error)) this.failing.push(row);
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
