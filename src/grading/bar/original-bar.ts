import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../base/input-error.js";
import { pick } from "../../base/objects.js";
import { findSlices, requireMembers } from "../measure/slices.js";
import type { PairOptions, TallyOptions } from "../pair/options.js";
import { pairRuns, readAndPair } from "../pair/pair-runs.js";
import type { Pairing } from "../pair/pairing.js";
import type { ReadOptions } from "../read/options.js";
import type { RuleCheck } from "../read/require-fit.js";
import type { BarFile } from "./bar-file.js";
import { findFixedReading, readingOver } from "./bar-reading.js";
import { BAR, type BarDocument } from "./bar-schema.js";
import type { OriginalJudgement } from "./judged-run.js";
import { judgeRun } from "./judgement.js";

/** The bar as first registered, where an amendment has changed it since. */
export function findOriginal({ record, firstVersion }: BarFile): BarDocument | null {
  return record.amendments.length > 0 ? BAR.parse(firstVersion?.bar) : null;
}

/** A tally keeps each verdict's label, so of the reading options only the scale applies to it. */
export function pairBy(
  reading: ReadOptions,
  runs: PairOptions | TallyOptions,
  checkRules: RuleCheck,
): Promise<Pairing> {
  if ("tally" in runs) return pairRuns({ ...runs, ...pick(reading, "scale", "labels", "tolerance") });
  return readAndPair({ ...runs, ...reading }, checkRules);
}

/**
 * Judges the runs by an amended bar's first version. How runs are read is part of a bar, so where an amendment changed
 * that, they are read again. `runs` holds the user's own reading options, and `pairing` is under the present bar.
 */
export async function judgeByOriginal(
  bar: BarFile,
  runs: PairOptions | TallyOptions,
  pairing: Pairing,
): Promise<OriginalJudgement | null> {
  const content = findOriginal(bar);
  if (!content) return null;
  try {
    const fixed = findFixedReading(content, runs);
    const isReadAlike = isDeepStrictEqual(fixed, findFixedReading(bar.data, runs));
    // The review itself has checked that the user's rules govern something, and a clash with them is no error here.
    const { tally } = isReadAlike
      ? pairing
      : await pairBy(readingOver(fixed, runs), { ...runs, answers: undefined }, () => {});
    const slices = findSlices(tally, content.groups);
    for (const criterion of content.criteria) if (criterion.in) requireMembers(slices, criterion.in, "A criterion");
    return { ...judgeRun(tally, content, content.cutoffs), content, fault: null };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { outcome: "inconclusive", criteria: [], safeguards: [], content, fault: error.message };
  }
}
