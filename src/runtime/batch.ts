import { InputError } from "../base/input-error.js";
import { requireKnownOptions, requireWhole } from "../base/options.js";
import type { Label } from "../base/scale.js";
import type { Verdict } from "../base/verdict.js";
import { plural, quote } from "../base/words.js";
import { isRowsFault, toOutage } from "./failures.js";
import { type GradedRow, type Item, requireId } from "./log-row.js";
import { type Call, hasAnswered } from "./stage.js";

export interface BatchOptions {
  /** How many items are in flight at once: 8 by default. */
  readonly concurrency?: number | undefined;
  /** Starts no further call, and is passed to those in flight. */
  readonly signal?: AbortSignal | undefined;
}

export interface BatchOf<Row> extends AsyncGenerator<Row> {
  /**
   * Ends the batch, waits for its calls in flight, and gives each row that was paid for but not yielded, once. Call it
   * in a `finally` around the loop. It never rejects.
   */
  unread(): Promise<Row[]>;
}

/** What `gradeAll` returns: the rows, each as it finishes. */
export interface Batch<Given extends Label = Verdict> extends BatchOf<GradedRow<Given>> {}

/** What stops a batch that its caller has left. It is no failure. */
const LEFT = new Error("the batch was left");

/** An item with its first call, if it had one. */
export interface Begun {
  readonly first: Call | undefined;
}

/** What the items of a batch share. Once it is stopped, no call starts. */
export interface BatchControl {
  readonly signal: AbortSignal | undefined;
  isStopped(): boolean;
  stop(error: unknown): void;
}

export interface Steps<Input, Started extends Begun, Row> {
  /** Whether the batch starts with a cheap judge that has yet to show that it works. */
  readonly warmsUp: boolean;
  /** Throws on a configuration error. */
  begin(item: Input, control: BatchControl): Promise<Started>;
  /** No row, where the batch has stopped and nothing was paid for the item. */
  finish(begun: Started, control: BatchControl): Promise<Row | undefined>;
}

export const MOST_FAILURES_AT_START = 10;

/**
 * A resumed batch may hold only rows that are too long or moderated. Where the cheap judge turns away so many and takes
 * none, the cause is more likely in the prompt. Such calls are not billed, so a long batch may look further for a good row.
 */
const TURNED_AWAY = { wholeBatch: 50, atStart: 1000 };

async function* distinct<Input extends Item>(items: Iterable<Input> | AsyncIterable<Input>): AsyncGenerator<Input> {
  const seen = new Set<string>();
  for await (const item of items) {
    const id = requireId(item);
    if (seen.has(id)) throw new InputError(`The id ${quote(id)} comes twice in one batch. Give each item its own.`);
    seen.add(id);
    yield item;
  }
}

/** Tries the cheap judge on one item at a time until it works. The items that it takes wait in `held`. */
async function warmUp<Input, Started extends Begun, Row>(
  source: AsyncIterator<Input>,
  held: Started[],
  steps: Steps<Input, Started, Row>,
  control: BatchControl,
  whenStopped: Promise<void>,
): Promise<void> {
  const failures: unknown[] = [];
  const turnedAway: unknown[] = [];
  while (failures.length < MOST_FAILURES_AT_START && turnedAway.length < TURNED_AWAY.atStart) {
    const next = await Promise.race([source.next(), whenStopped]);
    if (!next || control.isStopped()) return;
    if (next.done) break;
    const begun = await steps.begin(next.value, control);
    held.push(begun);
    if (hasAnswered(begun.first) || control.isStopped()) return;
    if (begun.first) (isRowsFault(begun.first.error) ? turnedAway : failures).push(begun.first.error);
  }
  const unsent = "so nothing was sent to the trusted judge.";
  if (turnedAway.length >= TURNED_AWAY.wholeBatch) {
    const finding = `The cheap judge took no item, and turned away ${plural(turnedAway.length, "item")} for length or content`;
    const remedy = "Check its prompt or, if the items are at fault, put an ordinary one first.";
    throw toOutage(`${finding}, ${unsent} ${remedy}`, turnedAway.at(-1));
  }
  if (failures.length > 0)
    throw toOutage(`The cheap judge never worked, in ${plural(failures.length, "call")}, ${unsent}`, failures.at(-1));
}

export function gradeBatch<Input extends Item, Started extends Begun, Row>(
  items: Iterable<Input> | AsyncIterable<Input>,
  steps: Steps<Input, Started, Row>,
  options: BatchOptions,
): BatchOf<Row> {
  /** The rows that the caller has yet to get. They outlive the loop. */
  const finished: Row[] = [];
  const running = new Set<Promise<void>>();
  const source = distinct(items);
  const cancel = new AbortController();
  const held: Started[] = [];
  let stopped: { error: unknown } | undefined;
  let sourceFailure: typeof stopped;
  let [isReading, isDrained] = [false, false];
  let wake = (): void => {};
  // Until the cheap judge has worked, nothing but a stop wakes the batch.
  const whenStopped = new Promise<void>((resolve) => (wake = resolve));
  const control: BatchControl = {
    signal: cancel.signal,
    isStopped: () => stopped !== undefined,
    stop(error) {
      stopped ??= { error };
      wake();
    },
  };

  async function finish(begun: Started | Promise<Started>): Promise<void> {
    const row = await steps.finish(await begun, control);
    if (row) finished.push(row);
  }

  function run(begun: Started | Promise<Started>): void {
    const task = finish(begun)
      .catch(control.stop)
      .finally(() => {
        running.delete(task);
        wake();
      });
    running.add(task);
  }

  // Reading runs beside the calls, so that a source that waits holds up neither finished rows nor an abort.
  async function read(): Promise<void> {
    isReading = true;
    try {
      const next = await source.next();
      if (next.done) isDrained = true;
      else if (!stopped) run(steps.begin(next.value, control));
    } catch (error) {
      // A bad item or a broken source is no reason to leave the rows in flight ungraded.
      isDrained = true;
      sourceFailure = { error };
    }
    isReading = false;
    wake();
  }

  /** Items are taken only as fast as rows are, so a slow consumer holds at most `concurrency` paid rows unsaved. */
  async function* yieldRows(): AsyncGenerator<Row> {
    requireKnownOptions(options, ["concurrency", "signal"], "gradeAll");
    const { concurrency = 8, signal } = options;
    requireWhole(concurrency, "concurrency", 1);
    const abort = (): void => {
      control.stop(signal?.reason);
      cancel.abort(signal?.reason);
    };
    signal?.throwIfAborted();
    signal?.addEventListener("abort", abort);
    try {
      if (steps.warmsUp) await warmUp(source, held, steps, control, whenStopped).catch(control.stop);
      held.reverse();
      for (;;) {
        const hasRoom = running.size + finished.length + Number(isReading) < concurrency;
        if (hasRoom && held.length > 0) run(held.pop() as Started);
        else if (hasRoom && !stopped && !isDrained && !isReading) void read();
        else if (finished.length > 0) yield finished.shift() as Row;
        else if (running.size === 0 && (stopped || isDrained)) break;
        else await new Promise<void>((resolve) => (wake = resolve));
      }
      const failure = stopped ?? sourceFailure;
      if (failure && failure.error !== LEFT) throw failure.error;
    } finally {
      // Calls in flight are billed even if they are cancelled, so only the caller's signal cuts them short.
      control.stop(LEFT);
      for (const begun of held.reverse()) run(begun);
      void Promise.all(running).then(() => signal?.removeEventListener("abort", abort));
      source.return(undefined).catch(() => {});
    }
  }

  const rows = yieldRows();
  async function unread(): Promise<Row[]> {
    // This stops the batch even while it waits for an item, which a generator's `return` cannot.
    control.stop(LEFT);
    await rows.return(undefined);
    await Promise.all(running);
    return finished.splice(0);
  }
  return Object.assign(rows, { unread });
}
