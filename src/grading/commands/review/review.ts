import { InputError } from "../../../base/input-error.js";
import { toResult } from "../../../base/result.js";
import { sharingPipes } from "../../../io/files/pipes.js";
import { describeYaml } from "../../../io/files/yaml-file.js";
import type { PairOptions, TallyOptions } from "../../pair/pair-runs.js";
import { readBar } from "../../bar/bar-file.js";
import { pairUnder } from "../../bar/pair-under-bar.js";
import { type JudgeOptions, type ReviewResult, reviewPairing } from "../../bar/judged-run.js";

export type ReviewOptions = (PairOptions | TallyOptions) & BarOptions;

interface BarOptions extends Omit<JudgeOptions, "groups"> {
  /** The bar's file. Its lock, if it has one, is beside it. */
  readonly bar: string;
  /** Whether to ask git if the bar was committed before the runs: true by default. */
  readonly history?: boolean | undefined;
}

/** Judges a run against a pass bar. A failure is the result's `outcome`, not an error. */
export async function review(options: ReviewOptions): Promise<ReviewResult> {
  const { bar: path, history = true, cutoff, prices, evals, requireRegistered, requireOriginal, ...runs } = options;
  if (typeof path !== "string") throw new InputError('A review needs the path of its bar, such as bar: "bar.yaml".');
  const bar = await readBar(path, requireRegistered || requireOriginal);
  const { pairing, grounds } = await sharingPipes(() => pairUnder(bar, runs, history));
  const judged = reviewPairing(pairing, grounds, { cutoff, prices, evals, requireRegistered, requireOriginal });
  return toResult("review", {
    ...judged.review,
    inputs: [...pairing.inputs, describeYaml(bar, "bar")],
    warnings: judged.warnings,
  });
}
