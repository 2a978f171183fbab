import { InputError } from "../../../base/input-error.js";
import { option, say } from "../../../base/message.js";
import { present } from "../../../base/words.js";
import { requireFreePaths } from "../../../io/files/free-paths.js";
import { sharingPipes } from "../../../io/files/pipes.js";
import { type Source, unpack } from "../../../io/records/records.js";
import { rereadable } from "../../pair/pair-runs.js";
import { gradeFromFiles } from "./from-files.js";
import { type GradeOptions, type GradeProgress, type JudgeModule, requireGradeOptions } from "./options.js";
import type { GradeResult } from "./summary.js";

export type { GradeOptions, GradeProgress, GradeResult, JudgeModule };

/** No output may replace an input, or be what its name does not say. */
async function requireOutputs(source: Source, { references = [], judges, bar, out, ask }: GradeOptions): Promise<void> {
  const sources = [source, ...references].map((own) => unpack(own, "run").from);
  const inputs = [...sources, judges, bar].filter((path) => typeof path === "string");
  await requireFreePaths(present([out, ask]), inputs);
  if (out !== undefined && !/\.(jsonl|ndjson)$/i.test(out))
    throw new InputError(say`The log is JSONL, so its name must end in .jsonl, as in ${option("out", "run.jsonl")}.`);
  if (ask !== undefined && !/\.(jsonl|ndjson|csv)$/i.test(ask))
    throw new InputError(say`The rows are asked for in JSONL or CSV, as in ${option("ask", "ask.jsonl")}.`);
}

/**
 * Grades a run with a cheap judge and a trusted one, and proves a limit on that very run. `source` holds the answers or,
 * without `judges`, the cheap judge's run.
 * @example
 * const options = { judges: "examples/synthetic-judges.mjs", maxFlipped: 0.01, out: "run.jsonl" };
 * (await grade("data/answers.jsonl", options)).calls; // { "first": 3000, "reference": 924 }
 */
export function grade(source: Source, options: GradeOptions): Promise<GradeResult> {
  return sharingPipes(async () => {
    requireGradeOptions(options ?? {});
    await requireOutputs(source, options);
    const { judges, out } = options;
    if (judges === undefined || out === undefined) return gradeFromFiles(await rereadable(source), options);
    const { gradeWithJudges } = await import("./with-judges.js");
    return gradeWithJudges(await rereadable(source, "answer"), { ...options, out });
  });
}
