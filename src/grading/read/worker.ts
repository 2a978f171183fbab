import { parentPort, workerData } from "node:worker_threads";
import { InputError, LayoutError } from "../../base/input-error.js";
import type { Job } from "./read-in-worker.js";
import { readRun } from "./read-run.js";
import { listBuffers } from "./row-table.js";

const { path, location, role, options } = workerData.job as Job;
try {
  const run = await readRun(path, role, options, { location });
  parentPort?.postMessage({ run }, listBuffers(run.table));
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  parentPort?.postMessage(
    error instanceof LayoutError ? { finding: error.finding, advice: error.advice } : { fault: error.detail },
  );
}
