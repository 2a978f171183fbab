import { plural } from "../base/words.js";
import { type BatchControl, MOST_FAILURES_AT_START } from "./batch.js";
import { classifyFailure, toOutage } from "./failures.js";
import { type Call, hasAnswered } from "./stage.js";

/** After so many failures in a row, calls go one at a time. That also eases a rate limit. */
export const FAILURES_TO_SLOW_DOWN = 10;

/** How many of those lone calls may fail. Each failure of the cheap judge costs a trusted call, so it gets fewer. */
const LONE_FAILURES = { cheap: 10, trusted: 90 };

/** A filter that turns on a judge's every row, as after a change to the account, looks like one row's fault each time. */
const MOST_MODERATED_IN_A_ROW = 50;

/**
 * Stops a batch in which one judge keeps failing, whatever its errors say. Calls in flight are awaited first, so that
 * quick failures cannot outrun a slow success, and one bad moment at a high concurrency stops nothing.
 */
export class Breaker {
  private readonly inFlight = new Set<Promise<Call>>();
  private failuresInARow = 0;
  private loneFailures = 0;
  private moderatedInARow = 0;
  private hasWorked = false;

  /** While it `isUntried`, the judge gets ten calls in all, however high the concurrency. */
  constructor(
    private readonly judge: keyof typeof LONE_FAILURES,
    private readonly isUntried: () => boolean = () => false,
  ) {}

  /** Makes the call once there is room for it. Undefined where the batch stopped first. */
  async admit(ask: () => Promise<Call>, control: BatchControl): Promise<Call | undefined> {
    while (!control.isStopped() && this.isFull()) await Promise.race(this.inFlight);
    if (control.isStopped()) return undefined;
    const isLone = this.isSlowed();
    const asking = ask()
      .then((call) => {
        this.record(call, isLone, control);
        return call;
      })
      .finally(() => this.inFlight.delete(asking));
    this.inFlight.add(asking);
    return asking;
  }

  private isSlowed(): boolean {
    return this.failuresInARow >= FAILURES_TO_SLOW_DOWN;
  }

  private isFull(): boolean {
    if (this.isUntried()) return this.failuresInARow + this.inFlight.size >= MOST_FAILURES_AT_START;
    return this.isSlowed() && this.inFlight.size > 0;
  }

  private record(call: Call, isLone: boolean, control: BatchControl): void {
    if (hasAnswered(call)) {
      this.failuresInARow = 0;
      this.loneFailures = 0;
      this.moderatedInARow = 0;
      this.hasWorked = true;
      return;
    }
    const failure = classifyFailure(call.error);
    if (failure === "overLong") return;
    if (failure === "moderated") {
      if (this.hasWorked) this.moderatedInARow += 1;
    } else {
      this.failuresInARow += 1;
      if (isLone) this.loneFailures += 1;
    }
    const finding = this.findBreakdown();
    if (finding) control.stop(toOutage(`${finding}, so the batch was stopped.`, call.error));
  }

  private findBreakdown(): string | undefined {
    const calls = plural(this.failuresInARow, "call");
    if (this.isUntried() && this.failuresInARow >= MOST_FAILURES_AT_START)
      return `The trusted judge never worked, in ${calls}`;
    if (this.loneFailures >= LONE_FAILURES[this.judge]) return `The ${this.judge} judge failed ${calls} in a row`;
    // Rows that the trusted judge turns away cost nothing more, and a resumed batch may hold little else.
    if (this.judge === "cheap" && this.moderatedInARow >= MOST_MODERATED_IN_A_ROW)
      return `The cheap judge turned away ${plural(this.moderatedInARow, "item")} in a row for their content`;
    return undefined;
  }
}
