import { resolve } from "node:path";
import { omit } from "../../base/objects.js";
import type { Role } from "./options.js";
import { type RunReader, readRunAnywhere } from "./read-in-worker.js";
import type { ReadRun } from "./read-run.js";

/** Reads a file once, however many comparisons use it in the same role by the same plan. `isKept` spares memory. */
export function cachingReader(isKept: (role: Role) => boolean = () => true): RunReader {
  const runs = new Map<string, Promise<ReadRun>>();
  return async (file) => {
    const { source, plan } = file;
    if (typeof source !== "string" || !isKept(plan.role)) return readRunAnywhere(file);
    // A repeat is read like the reference, and a file's names change no row.
    const role = plan.role === "repeat" ? "reference" : plan.role;
    const key = JSON.stringify([resolve(source), role, omit(plan, "role", "names", "encodingSide")]);
    const read = runs.get(key) ?? readRunAnywhere(file);
    runs.set(key, read);
    const run = await read;
    return { ...run, plan, input: { ...run.input, role: plan.role } };
  };
}
