import { InputError } from "../../../base/input-error.js";
import { pick } from "../../../base/objects.js";
import { flag, type OptionsOf, required, withoutFlag } from "../../../base/option-specs.js";
import { toResult } from "../../../base/result.js";
import { sharingPipes } from "../../../io/files/pipes.js";
import { describeYaml } from "../../../io/files/yaml-file.js";
import { readBar } from "../../bar/bar-file.js";
import { REQUIREMENTS, type Reviewed, type ReviewResult, reviewPairing } from "../../bar/judged-run.js";
import { pairUnder } from "../../bar/pair-under-bar.js";
import { COMPARE_OPTIONS } from "../../measure/slices.js";
import type { PairOptions, TallyOptions } from "../../pair/options.js";
import type { Pairing } from "../../pair/pairing.js";

export type { ReviewResult };

export const REVIEW_OPTIONS = {
  bar: required(flag("<file>", "the pass bar; its lock, if it has one, is beside it")),
  cutoff: { ...COMPARE_OPTIONS.cutoff, help: "a stricter cutoff than the bar's, reported as a re-cut" },
  ...pick(COMPARE_OPTIONS, "prices", "evals"),
  ...REQUIREMENTS,
  history: withoutFlag<boolean>("whether to ask git if the bar was committed before the runs (default: true)"),
};
export type ReviewOptions = OptionsOf<typeof REVIEW_OPTIONS> & (PairOptions | TallyOptions);

export interface ReviewedRuns extends Reviewed, Pick<ReviewResult, "inputs"> {
  readonly pairing: Pairing;
}

/** Reads a bar, then the runs as it says, and judges them by it. */
export async function reviewRuns(options: ReviewOptions): Promise<ReviewedRuns> {
  const { bar: path, history = true, cutoff, prices, evals, requireRegistered, requireOriginal, ...runs } = options;
  if (typeof path !== "string") throw new InputError('A review needs the path of its bar, such as bar: "bar.yaml".');
  const bar = await readBar(path, requireRegistered || requireOriginal);
  const { pairing, barHistory } = await sharingPipes(() => pairUnder(bar, runs, history));
  const judged = reviewPairing(pairing, barHistory, { cutoff, prices, evals, requireRegistered, requireOriginal });
  return { ...judged, pairing, inputs: [...pairing.inputs, describeYaml(bar, "bar")] };
}

/**
 * Judges a run against a pass bar. A failure is the result's `outcome`, not an error.
 * @example
 * const runs = { reference: "data/model2-reference.jsonl", candidate: "data/model2-live.jsonl" };
 * (await review({ ...runs, bar: "data/bar.yaml" })).outcome; // "fail"
 */
export async function review(options: ReviewOptions): Promise<ReviewResult> {
  const { review, inputs, warnings, unlisted } = await reviewRuns(options);
  return toResult("review", { ...review, inputs, warnings }, { unlisted });
}
