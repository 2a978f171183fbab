import type { CompareOptions } from "../measure/slices.js";
import type { Pairing } from "../pair/pairing.js";
import type { Bar } from "./bar.js";
import type { BarStanding } from "./judged-run.js";

/** A comparison that a report can re-cut. */
export interface Recuttable {
  readonly name: string;
  readonly pairing: Pairing;
  readonly options: CompareOptions;
  /** What a reader should know of the cutoffs in `options`. */
  readonly remark: string;
  readonly bar: { readonly content: Bar; readonly standing: BarStanding } | null;
}

/** Kept beside a result and not in it, so that the result stays plain data of a modest size. */
const attached = new WeakMap<object, readonly Recuttable[]>();

export function withRecuttables<Result extends object>(result: Result, sources: readonly Recuttable[]): Result {
  attached.set(result, sources);
  return result;
}

export function findRecuttables(result: object): readonly Recuttable[] {
  return attached.get(result) ?? [];
}
