import { InputError } from "../../../base/input-error.js";
import type { OptionsOf } from "../../../base/option-specs.js";
import { requireKnownOptions } from "../../../base/options.js";
import { type Source, unpack } from "../../../io/records/records.js";
import { PAIR_OPTIONS } from "../../pair/options.js";
import { listSideTables } from "../../pair/pair-runs.js";
import { requireRulesUsed } from "../../read/label-rules.js";
import { READ_OPTIONS, requireDuplicatesRule } from "../../read/options.js";
import { type ReadRun, readRun, requireOneInstrument, requireSettingsUsed } from "../../read/read-run.js";
import { settleRepeats } from "../../read/run.js";
import { proposingOptions } from "../../survey/propose.js";
import { followScores, type StabilityResult } from "./follow-scores.js";

export type { StabilityResult };

export const STABILITY_OPTIONS = { ...READ_OPTIONS, questions: PAIR_OPTIONS.questions };
export type StabilityOptions = OptionsOf<typeof STABILITY_OPTIONS>;

/** Follows one grader's scores from run to run, with paired tests. Runs of different instruments are refused. */
export async function stability(sources: readonly Source[], options: StabilityOptions = {}): Promise<StabilityResult> {
  requireKnownOptions(options, STABILITY_OPTIONS, "stability");
  requireDuplicatesRule(options.duplicates);
  if (!Array.isArray(sources) || sources.length < 2)
    throw new InputError("Stability takes two runs or more, oldest first.");
  const runs: ReadRun[] = [];
  for (const [index, source] of sources.entries()) {
    const file = { source: unpack(source, `run ${index + 1}`), role: "candidate", sides: [`run${index + 1}`] } as const;
    runs.push(
      await proposingOptions([file], options, () => readRun(file.source, file.role, options, { sides: file.sides })),
    );
  }
  const tables: ReadRun[] = [];
  for (const table of listSideTables(options.questions)) tables.push(await readRun(table, "questions", options));
  requireSettingsUsed([...runs, ...tables], options);
  for (const run of runs) requireOneInstrument(run);
  requireRulesUsed([...runs, ...tables], options);
  const [settled = [], questions = []] = [runs, tables].map((some) =>
    some.map((run) => settleRepeats(run, options.duplicates)),
  );
  return followScores(settled, questions);
}
