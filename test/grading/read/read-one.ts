import type { ReadOptions, Role } from "../../../src/grading/read/options.js";
import { planReading } from "../../../src/grading/read/plan.js";
import { readRun } from "../../../src/grading/read/read-run.js";
import type { Source } from "../../../src/index.js";

export function readOne(source: Source, role: Role, options: ReadOptions) {
  return readRun(planReading([{ source, role }], options).files[0]);
}
