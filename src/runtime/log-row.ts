import { InputError } from "../base/input-error.js";
import { withoutUndefined } from "../base/objects.js";
import type { Label } from "../base/scale.js";
import type { Stage, Verdict } from "../base/verdict.js";
import { quote } from "../base/words.js";
import { messageOf } from "./failures.js";
import { plainName, type Seed } from "./policy.js";
import type { Call } from "./stage.js";

/** One answer to grade. Add whatever else the graders need: only these fields go into the log. */
export interface Item {
  readonly id: string | number;
  readonly category?: string | null | undefined;
  readonly answer?: unknown;
  readonly context?: unknown;
  readonly cluster?: string | number | undefined;
  readonly truth?: string | boolean | undefined;
}

export const ITEM_FIELDS = ["id", "category", "answer", "context", "cluster", "truth"] as const;

/** A row of a live log, as every grading command reads it. */
export interface GradedRow<Given extends Label = Verdict> extends Item {
  /** Null, with an `error`, where the trusted judge failed. */
  readonly verdict: Given | null;
  readonly decided_by: Stage;
  readonly first_verdict: Given | null;
  readonly probability: number | null;
  readonly instrument: string;
  /** SHA-256 of the request of the first stage that was asked. */
  readonly request_hash: string;
  /** Set where that stage has no `request`, so that the hash is only that of the item. */
  readonly request_hash_of?: "item";
  readonly first_cost?: number;
  readonly reference_cost?: number;
  /** On a handled row that was drawn for an audit. With audits off, 0 on every handled row. */
  readonly audit_rate?: number;
  readonly audit_verdict?: Given;
  /** On every row while audits are on. With the id and the rate, it gives the draw again. */
  readonly audit_seed?: Seed;
  /** Why the row is ungraded. */
  readonly error?: string;
  /** Why the row went to the trusted judge without the cheap judge's verdict. */
  readonly first_error?: string;
  readonly audit_error?: string;
}

/** The key that marks each line of a log that `grade` has yet to finish. */
export const UNFINISHED = "recut_unfinished";

export function requireId(item: Item): string {
  const id: unknown = item?.id;
  if ((typeof id === "string" && plainName(id) !== "") || Number.isSafeInteger(id)) return plainName(id);
  throw new InputError(`An item's id is ${quote(id)}; expected text or a whole number.`);
}

type Origin = Pick<GradedRow, "instrument" | "audit_seed" | "request_hash" | "request_hash_of">;

/** What a row knows before any call. */
export type RowStart<Own = Origin> = Item & { readonly origin: Own };

export function finishRow<Own extends object>(
  { origin, ...item }: RowStart<Own>,
  calls: { first: Call | undefined; reference: Call | undefined; isHandled: boolean; auditRate: number | undefined },
): Omit<GradedRow<Label>, keyof Origin> & Own {
  const { first, reference, isHandled, auditRate } = calls;
  const reasonOf = (call: Call | undefined, stage: string): string | undefined =>
    call?.error === undefined ? undefined : `${stage}: ${messageOf(call.error)}`;
  return withoutUndefined({
    ...item,
    verdict: (isHandled ? first : reference)?.verdict ?? null,
    decided_by: isHandled ? "first" : "reference",
    first_verdict: first?.verdict ?? null,
    probability: first?.probability ?? null,
    first_cost: first?.cost,
    reference_cost: reference?.cost,
    audit_rate: auditRate,
    audit_verdict: isHandled ? reference?.verdict : undefined,
    [isHandled ? "audit_error" : "error"]: reasonOf(reference, "trusted judge"),
    first_error: reasonOf(first, "cheap judge"),
    ...origin,
  });
}
