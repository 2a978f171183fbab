import { option, say } from "../../base/message.js";
import { type Location, locate } from "../../io/files/locate.js";
import type { PlannedFile, ReadingPlan } from "../read/plan.js";
import { EngineRefusal } from "./refusal.js";
import { RunColumns } from "./run-columns.js";
import { type RunSample, sampleRun } from "./run-sample.js";

/** A run whose start was looked at. */
export interface OpenRun {
  readonly name: string;
  readonly plan: ReadingPlan;
  /** Its name in the query. */
  readonly side: string;
  readonly location: Location;
  readonly sample: RunSample;
  readonly columns: RunColumns;
  /** Whether all of the query's runs are JSONL. */
  readonly isAmongJsonLines: boolean;
}

export async function openRuns(files: readonly PlannedFile[]): Promise<OpenRun[]> {
  const [refused] = files.flatMap(({ plan }) => plan.steps[0]?.option ?? (plan.select.length > 0 ? "select" : []));
  if (refused) throw new EngineRefusal(say`SQL cannot apply ${option(refused)}.`);
  const runs: Omit<OpenRun, "isAmongJsonLines">[] = [];
  for (const { source: name, plan } of files) {
    const { role, fields } = plan;
    if (typeof name !== "string") throw new EngineRefusal(`The ${role} is not a file's path.`);
    const location = await locate(name);
    const sample = await sampleRun(name, location, plan);
    const side = role === "questions" ? `${role}${runs.filter((run) => run.plan.role === role).length + 1}` : role;
    runs.push({ name, plan, side, location, sample, columns: new RunColumns(name, fields, sample.records) });
  }
  const isAmongJsonLines = runs.every(({ sample }) => sample.format === "jsonl");
  return runs.map((run) => ({ ...run, isAmongJsonLines }));
}
