import { InputError } from "../../../base/input-error.js";
import { pick } from "../../../base/objects.js";
import type { OptionsOf } from "../../../base/option-specs.js";
import { requireKnownOptions } from "../../../base/options.js";
import { type Source, unpack } from "../../../io/records/records.js";
import { readRandomLabels } from "../../pair/label-draw.js";
import { PAIR_OPTIONS } from "../../pair/options.js";
import { listSideTables } from "../../pair/pair-runs.js";
import { READ_OPTIONS } from "../../read/options.js";
import { planReading, type RunFile } from "../../read/plan.js";
import { type ReadRun, readRun } from "../../read/read-run.js";
import { requireFit } from "../../read/require-fit.js";
import { settleRepeats } from "../../read/run.js";
import { proposingOptions } from "../../survey/propose.js";
import { followScores, type StabilityResult } from "./follow-scores.js";

export type { StabilityResult };

export const STABILITY_OPTIONS = { ...READ_OPTIONS, ...pick(PAIR_OPTIONS, "questions", "randomLabels") };
export type StabilityOptions = OptionsOf<typeof STABILITY_OPTIONS>;

/**
 * Follows one grader's scores from run to run, with paired tests. Runs of different instruments are refused.
 * @example
 * (await stability(["data/audited-1.jsonl", "data/audited-2.jsonl"])).steps[0]?.outcome; // "unclear"
 */
export async function stability(sources: readonly Source[], options: StabilityOptions = {}): Promise<StabilityResult> {
  requireKnownOptions(options, STABILITY_OPTIONS, "stability");
  if (!Array.isArray(sources) || sources.length < 2)
    throw new InputError("Stability takes two runs or more, oldest first.");
  const files = sources.map(
    (source, index): RunFile => ({
      source: unpack(source, `run ${index + 1}`),
      role: "candidate",
      alias: `run${index + 1}`,
    }),
  );
  const reading = planReading([...files, ...listSideTables(options.questions)], options);
  const runs: ReadRun[] = [];
  for (const file of reading.files) {
    const read = (): Promise<ReadRun> => readRun(file);
    runs.push(await (file.plan.role === "questions" ? read() : proposingOptions({ ...reading, files: [file] }, read)));
  }
  requireFit(runs, reading);
  const settled = runs.map((run) => settleRepeats(run, options.duplicates));
  return followScores(settled.slice(0, files.length), {
    questions: settled.slice(files.length),
    randomLabels: readRandomLabels(options),
  });
}
