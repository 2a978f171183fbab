import { option, say } from "../../base/message.js";
import { type Location, locate } from "../../io/files/locate.js";
import { FieldFinder } from "../../io/records/field-finder.js";
import { pickForSide } from "../../io/records/sides.js";
import { fieldSpecs, listSides, type ReadOptions, type Role, type RunFile } from "../read/options.js";
import { EngineRefusal } from "./refusal.js";
import { RunColumns } from "./run-columns.js";
import { type RunSample, sampleRun } from "./run-sample.js";

/** A run whose start was looked at. */
export interface OpenRun {
  readonly name: string;
  readonly role: Role;
  /** Its name in the query. */
  readonly side: string;
  readonly location: Location;
  readonly sample: RunSample;
  readonly columns: RunColumns;
}

const NOT_IN_SQL = ["rows", "derive", "select"] as const;

export async function openRuns(files: readonly RunFile[], options: ReadOptions): Promise<OpenRun[]> {
  const refused = NOT_IN_SQL.find((name) => Object.keys(options[name] ?? {}).length > 0);
  if (refused) throw new EngineRefusal(say`SQL cannot apply ${option(refused)}.`);
  const runs: OpenRun[] = [];
  for (const { source: name, role } of files) {
    if (typeof name !== "string") throw new EngineRefusal(`The ${role} is not a file's path.`);
    const [specs, location] = [fieldSpecs(role, options.fields), await locate(name)];
    const encoding = pickForSide(options.encoding, listSides(role));
    const sample = await sampleRun(name, location, new FieldFinder(specs), { format: options.format, encoding });
    const side = role === "questions" ? `${role}${runs.filter((run) => run.role === role).length + 1}` : role;
    runs.push({ name, role, side, location, sample, columns: new RunColumns(name, specs, sample.records) });
  }
  return runs;
}
