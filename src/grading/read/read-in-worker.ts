import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { InputError, LayoutError } from "../../base/input-error.js";
import { locate } from "../../io/files/locate.js";
import { meter } from "../../io/files/progress.js";
import { sum } from "../../stats/counts.js";
import type { PlannedFile } from "./plan.js";
import { type ReadRun, readRun } from "./read-run.js";

/** An error loses its class between threads. */
type Outcome = { run: ReadRun } | { fault: string } | Pick<LayoutError, "finding" | "advice">;

/** A thread takes about as long to start as this many bytes take to read. */
const WORTH_A_THREAD = 16 * 2 ** 20;

const PACKED = /\.(gz|zstd?|parquet)$/i;
/** Rows that repeat one prompt pack this well. */
const MOST_PACKING = 32;

/** Reaches the bundled file from `src` and from `dist` alike. */
const WORKER = new URL("../../../dist/cli/worker.js", import.meta.url);

/** Reads a large file on a thread of its own, so that two runs are read at once. */
export async function readRunAnywhere(file: PlannedFile): Promise<ReadRun> {
  if (typeof file.source !== "string") return readRun(file);
  const location = await locate(file.source);
  const weight = sum(location.files.map(({ name, bytes }) => (PACKED.test(name) ? MOST_PACKING * bytes : bytes)));
  if (weight < WORTH_A_THREAD) return readRun(file, { location });
  const workerData = { file, location, recutMeter: meter };
  // A line's objects die at once, so a small nursery costs no time. A Parquet row group's live longer.
  const resourceLimits = location.files.some(({ name }) => /\.parquet$/i.test(name))
    ? { maxYoungGenerationSizeMb: 96 }
    : { maxYoungGenerationSizeMb: 6 };
  const worker = new Worker(WORKER, { workerData, execArgv: [], resourceLimits });
  const [outcome] = (await once(worker, "message")) as [Outcome];
  await worker.terminate();
  if ("fault" in outcome) throw new InputError(outcome.fault);
  if ("finding" in outcome) throw new LayoutError(outcome.finding, outcome.advice);
  return outcome.run;
}

export type RunReader = (file: PlannedFile) => Promise<ReadRun>;
