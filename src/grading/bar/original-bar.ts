import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../base/input-error.js";
import { RESHAPE_OPTIONS } from "../../io/records/reshape-options.js";
import { findSlices, requireMembers } from "../measure/slices.js";
import type { PairOptions, TallyOptions } from "../pair/options.js";
import { pairRuns, readAndPair } from "../pair/pair-runs.js";
import type { Pairing } from "../pair/pairing.js";
import { type ReadOptions, readingIn } from "../read/options.js";
import { type BarFile, findFixedReading, type GivenReading, VERDICT_RULES } from "./bar-file.js";
import { BAR, type BarDocument } from "./bar-schema.js";
import type { OriginalJudgement } from "./judged-run.js";
import { judgeRun } from "./judgement.js";

/** The bar as first registered, where an amendment has changed it since. */
export function findOriginal({ record, firstVersion }: BarFile): BarDocument | null {
  return record.amendments.length > 0 ? BAR.parse(firstVersion?.bar) : null;
}

/** What the bar fixes, and what the user gave that it leaves open. Unlike a review's reading, a clash is no error. */
function readingOver(original: BarDocument, given: GivenReading): ReadOptions {
  const fixed = findFixedReading(original, given);
  const closed = [VERDICT_RULES, RESHAPE_OPTIONS].filter((together) => together.some((key) => key in fixed)).flat();
  return {
    ...readingIn(given),
    ...Object.fromEntries(closed.map((key) => [key, undefined])),
    ...fixed,
    fields: { ...given.fields, ...fixed.fields },
    select: { ...given.select, ...fixed.select },
  };
}

function readAgain(runs: PairOptions | TallyOptions, reading: ReadOptions): Promise<Pairing> {
  const { scale, labels, tolerance } = reading;
  if ("tally" in runs) return pairRuns({ ...runs, scale, labels, tolerance });
  // The review itself has checked that the user's rules govern something.
  return readAndPair({ ...runs, ...reading, answers: false }, () => {});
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
    const isReadAlike = isDeepStrictEqual(findFixedReading(content, runs), findFixedReading(bar.data, runs));
    const { tally } = isReadAlike ? pairing : await readAgain(runs, readingOver(content, runs));
    const slices = findSlices(tally, content.groups);
    for (const criterion of content.criteria) if (criterion.in) requireMembers(slices, criterion.in, "A criterion");
    return { ...judgeRun(tally, content, content.cutoffs), content, fault: null };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { outcome: "inconclusive", criteria: [], safeguards: [], content, fault: error.message };
  }
}
