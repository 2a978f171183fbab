import { parentPort, workerData } from "node:worker_threads";
import { InputError, LayoutError } from "../../base/input-error.js";
import { readRun } from "./read-run.js";
import { listBuffers } from "./row-table.js";

try {
  const run = await readRun(workerData.file, { location: workerData.location });
  parentPort?.postMessage({ run }, listBuffers(run.table));
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  parentPort?.postMessage(
    error instanceof LayoutError ? { finding: error.finding, advice: error.advice } : { fault: error.detail },
  );
}
