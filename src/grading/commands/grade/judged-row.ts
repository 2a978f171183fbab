import { type Direction, findDirection, type Label, type Scale } from "../../../base/scale.js";
import type { Call } from "../../../runtime/stage.js";
import { idAt } from "../../read/id-list.js";
import { kindAt } from "../../read/row-table.js";
import type { SettledRun } from "../../read/run.js";

/** `kept`: the cheap verdict stands. `checked`: it would, and the row was drawn for a check. `sent`: the trusted judge decides. */
export type Fate = "kept" | "checked" | "sent";

/** One answer, with what the judges have said of it so far. */
export interface JudgedRow {
  readonly id: string;
  readonly category: string | null;
  /** Its place in the table of the run that was read. */
  readonly index: number;
  isDrawn: boolean;
  first: Call | undefined;
  reference: Call | undefined;
  /** The trusted judge's call failed in a way that may pass, and gets one more try. */
  awaitsRetry: boolean;
  /** Undefined until the verdicts that settle it are in. */
  fate: Fate | undefined;
}

export function listRows({ table, isSuperseded }: SettledRun): JudgedRow[] {
  const rows: JudgedRow[] = [];
  for (let index = 0; index < table.ids.count; index += 1) {
    if (isSuperseded[index]) continue;
    const [id, { category }] = [idAt(table.ids, index), kindAt(table, index)];
    rows.push({
      id,
      category,
      index,
      isDrawn: false,
      first: undefined,
      reference: undefined,
      awaitsRetry: false,
      fate: undefined,
    });
  }
  return rows;
}

/** A call as a file records it: a failure, for the reason given, unless it has a verdict. */
export function toCall(verdict: Label | null | undefined, reason: string, cost: number | null | undefined): Call {
  const call = verdict ? { verdict } : { error: { message: reason } };
  return typeof cost === "number" ? { ...call, cost } : call;
}

export function isWaiting({ reference, awaitsRetry }: JudgedRow): boolean {
  return reference === undefined || awaitsRetry;
}

/** A cheap verdict counts only with its probability. */
export function hasCheapVerdict({ first }: JudgedRow): boolean {
  return first?.probability !== undefined;
}

/** Null where the two agree. A call that failed does not give the cheap verdict either. */
export function findDiscord(scale: Scale, { first, reference }: JudgedRow): Direction | "failed" | null {
  return reference?.verdict === undefined ? "failed" : findDirection(scale, first?.verdict as Label, reference.verdict);
}
