import type { Label } from "../../../base/scale.js";
import { exactJson } from "../../../base/words.js";
import { finishRow, type GradedRow, type Item, UNFINISHED } from "../../../runtime/log-row.js";
import type { Seed } from "../../../runtime/policy.js";
import type { Call } from "../../../runtime/stage.js";
import { kindAt } from "../../read/row-table.js";
import type { SettledRun } from "../../read/run.js";
import { type JudgedRow, toCall } from "./judged-row.js";
import type { Method } from "./methods.js";

/** What ties each line of a log to its run. */
export interface Stamp {
  readonly instrument: string;
  readonly audit_seed?: Seed;
  /** Of all that the judges are sent. Only a log that was made with judges has it. */
  readonly run_hash?: string;
}

export function stampOf({ instrument, seed }: Method): Stamp {
  return { instrument, ...(seed !== null && { audit_seed: seed }) };
}

/** A row of the finished log, with the record's own columns. */
export function writeFinalLine(row: JudgedRow, item: Item, run: SettledRun, method: Method, stamp: Stamp): string {
  const { first, fate } = row;
  const reference = fate === "kept" ? undefined : row.reference;
  // A rate of 0 is logged too, as `twoStageGrader` does.
  const auditRate = fate === "checked" || (fate === "kept" && method.rate === 0) ? method.rate : undefined;
  const start = { id: row.id, truth: kindAt(run.table, row.index).truth ?? undefined, origin: stamp };
  const line = finishRow(start, { first, reference, isHandled: fate !== "sent", auditRate });
  const error = line.error ?? (line.verdict === null ? line.first_error : undefined);
  return `${exactJson({ ...item, ...line, verdict: finalVerdict(row, method), error })}\n`;
}

export function finalVerdict({ first, reference, fate }: JudgedRow, { proof }: Method): Label | null {
  return (fate === "sent" || (fate === "checked" && proof) ? reference : first)?.verdict ?? null;
}

/** A row's calls so far. A later line replaces an earlier one. */
export function writeUnfinishedLine({ id, first, reference, awaitsRetry }: JudgedRow, stamp: Stamp): string {
  const calls = finishRow({ id, origin: stamp }, { first, reference, isHandled: false, auditRate: undefined });
  return `${JSON.stringify({ [UNFINISHED]: true, ...calls, awaits_retry: awaitsRetry || undefined })}\n`;
}

/** A line of either kind. */
export type LogLine = GradedRow<Label> & Stamp & { readonly [UNFINISHED]?: true; readonly awaits_retry?: true };

function readCall(verdict?: Label | null, reason?: string, cost?: number): Call | undefined {
  return verdict || reason !== undefined ? toCall(verdict, reason?.replace(/^\w+ judge: /, "") ?? "", cost) : undefined;
}

export function readCalls(line: LogLine): Pick<JudgedRow, "first" | "reference" | "awaitsRetry"> {
  const first = readCall(line.first_verdict, line.first_error, line.first_cost);
  const [verdict, reason] =
    line.decided_by === "first" ? [line.audit_verdict, line.audit_error] : [line.verdict, line.error];
  return {
    first: first && line.probability !== null ? { ...first, probability: line.probability } : first,
    reference: readCall(verdict, reason, line.reference_cost),
    awaitsRetry: line.awaits_retry === true,
  };
}
