import { InputError } from "../../../base/input-error.js";
import { option, say } from "../../../base/message.js";
import type { Stage } from "../../../base/verdict.js";
import { type Call, hasAnswered } from "../../../runtime/stage.js";
import { readError } from "../../../runtime/thrown-error.js";
import type { JudgedRow } from "./judged-row.js";
import type { GradeOptions } from "./options.js";

export const JUDGE_NAMES = { first: "cheap", reference: "trusted" } as const;

/** Stops a batch at a limit that the user set. It is no failure. */
export class LimitReached extends Error {
  constructor(readonly limit: "maxCalls" | "maxCost") {
    super(limit);
  }
}

/** Counts calls and dollars, and starts no call that would pass a limit on either. */
export class Spending {
  readonly calls: Record<Stage, number> = { first: 0, reference: 0 };
  dollars = 0;
  private readonly inFlight = new Set<Promise<unknown>>();
  private readonly dearest: Partial<Record<Stage, number>> = {};
  private unpriced: Stage | undefined;

  /** The calls that `rows` already have show what the next may cost. */
  constructor(
    private readonly limits: Pick<GradeOptions, "maxCalls" | "maxCost">,
    rows: readonly JudgedRow[],
  ) {
    for (const row of rows) for (const judge of ["first", "reference"] as const) this.noteCost(judge, row[judge]?.cost);
  }

  /** `price` is the user's for this call. `ask` gives nothing where the batch stopped first. */
  async pay(judge: Stage, price: number | null, ask: () => Promise<Call | undefined>): Promise<Call | undefined> {
    for (let limit = this.findLimit(judge, price); limit; limit = this.findLimit(judge, price)) {
      if (this.inFlight.size === 0) throw new LimitReached(limit);
      await Promise.race(this.inFlight);
    }
    const asking = ask().then((call) => {
      this.inFlight.delete(asking);
      if (call) this.record(judge, call, price);
      return call;
    });
    this.inFlight.add(asking);
    return asking;
  }

  /** Each call in flight may cost as much as the dearest so far. Until one has a cost, they go one at a time. */
  private findLimit(judge: Stage, price: number | null): LimitReached["limit"] | undefined {
    const { maxCalls = Number.POSITIVE_INFINITY, maxCost } = this.limits;
    if (this.calls.first + this.calls.reference + this.inFlight.size >= maxCalls) return "maxCalls";
    if (maxCost === undefined) return undefined;
    if (this.unpriced)
      throw new InputError(
        say`${option("maxCost")} cannot be kept, since the ${JUDGE_NAMES[this.unpriced]} judge gave no cost. Have it return one, or add its dollars a verdict, such as ${option("prices", { [this.unpriced]: 0.01 })}. What was graded is in the log.`,
      );
    const expected = this.expectCost(judge, price);
    if (expected === null) return this.inFlight.size === 0 && this.dollars < maxCost ? undefined : "maxCost";
    return this.dollars + (this.inFlight.size + 1) * expected <= maxCost + 1e-12 ? undefined : "maxCost";
  }

  private expectCost(judge: Stage, price: number | null): number | null {
    const dearest = this.dearest[judge];
    return dearest === undefined ? price : Math.max(dearest, price ?? 0);
  }

  private noteCost(judge: Stage, billed: number | undefined): void {
    if (billed !== undefined) this.dearest[judge] = Math.max(billed, this.dearest[judge] ?? 0);
  }

  /** A request that was turned away is free. One that timed out may well be billed. */
  private record(judge: Stage, call: Call, price: number | null): void {
    const wasTurnedAway = call.threw && readError(call.error).status !== undefined;
    const unbilled = wasTurnedAway ? 0 : call.threw ? this.expectCost(judge, price) : price;
    this.calls[judge] += 1;
    this.dollars += call.cost ?? unbilled ?? 0;
    this.noteCost(judge, call.cost);
    if (hasAnswered(call) && (call.cost ?? price) === null) this.unpriced = judge;
  }
}
