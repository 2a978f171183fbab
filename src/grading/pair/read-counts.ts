import { InputError } from "../../base/input-error.js";
import { say } from "../../base/message.js";
import { pick } from "../../base/objects.js";
import type { InputInfo } from "../../base/result.js";
import type { ScaleOptions } from "../../base/scale.js";
import { count, plural } from "../../base/words.js";
import { presenceColumn, QUERY_VERSION } from "../engine/count-columns.js";
import { EngineRefusal } from "../engine/refusal.js";
import { type CountLine, readStandIns } from "../engine/stand-ins.js";
import { FIELDS, type ReadOptions, type Role, VERDICT_RULES } from "../read/options.js";
import { planReading } from "../read/plan.js";
import type { ReadRun } from "../read/read-run.js";
import { requireFit } from "../read/require-fit.js";
import { settleRepeats } from "../read/run.js";
import { joinRuns } from "./join.js";
import type { LabelDrawOptions } from "./label-draw.js";
import { buildPairing, type Pairing } from "./pairing.js";
import { sortByRole } from "./runs.js";

const SIDE = /^in_(reference|candidate|repeat|questions\d+)$/;

/** True for a line of what the query of `tally --sql` gives. */
export function isQueryOutput(record: object): boolean {
  return "query_version" in record && "verdict_rules" in record;
}

function readRules(
  lines: readonly CountLine[],
  { name }: InputInfo,
  given: ScaleOptions,
): ReadOptions & LabelDrawOptions {
  if (lines.some(({ query_version }) => Number(query_version) > QUERY_VERSION))
    throw new InputError(`${name} is from the query of a newer recut. Upgrade to read it.`);
  const [rules, ...others] = new Set(lines.map(({ verdict_rules }) => String(verdict_rules)));
  if (others.length > 0) throw new InputError(`${name} mixes the output of queries with different rules for verdicts.`);
  try {
    const stored = pick(JSON.parse(decodeURIComponent(rules ?? "")), ...VERDICT_RULES, "randomLabels");
    if (given.scale || given.labels)
      return { ...pick(given, "scale", "labels", "tolerance"), randomLabels: stored.randomLabels };
    return { ...stored, tolerance: given.tolerance ?? stored.tolerance };
  } catch {
    throw new InputError(`The verdict_rules of ${name} are not as the query wrote them. Run it again.`);
  }
}

/** A console may cap a download. Each line says how many its query gave, and several outputs may be put together. */
function requireAllLines(lines: readonly CountLine[], { name }: InputInfo): void {
  const found = new Map<number, number>();
  for (const { line_count } of lines) found.set(Number(line_count), (found.get(Number(line_count)) ?? 0) + 1);
  for (const [given, here] of found)
    if (here % given !== 0)
      throw new InputError(
        `${name} has ${plural(here, "line")} of a query that gave ${count(given)}. Save all of its output.`,
      );
}

/** Reads a query's output as the runs that it counted. Each line has its place in the file for an id, unless it may be a row of totals. */
export async function pairCounts(lines: readonly CountLine[], input: InputInfo, given: ScaleOptions): Promise<Pairing> {
  const { randomLabels, ...rules } = readRules(lines, input, given);
  requireAllLines(lines, input);
  // A JSON writer may leave out a null, so any line may bring a column.
  const columns = new Set(lines.flatMap(Object.keys));
  if (!columns.has(presenceColumn("candidate")))
    throw new InputError(`${input.name} counts no row of the cheap judge's run.`);
  const sides = [...columns].flatMap((column) => SIDE.exec(column)?.[1] ?? []).sort();
  const files = sides.map((side) => ({ source: [], role: side.replace(/\d+$/, "") as Role }));
  const reading = planReading(files, { ...rules, fields: { system: "system" } });
  const runs: ReadRun[] = [];
  for (const [index, { plan }] of reading.files.entries()) {
    const side = sides[index] as string;
    const fields = FIELDS.filter((field) => field === "id" || columns.has(`${side}_${field}`));
    const run = {
      name: `${side}_run`,
      side,
      plan,
      labels: new Map(fields.map((field) => [field, field])),
      columns: [],
      mayLackKeys: false,
      describe: (place: string) => `as counted in ${place}`,
    };
    runs.push(
      await readStandIns(lines, run).catch((error: unknown) => {
        throw error instanceof EngineRefusal
          ? new InputError(say`${error.finding} Mend the table, and count again.`)
          : error;
      }),
    );
  }
  // Only some queries count systems, so that field need not be found.
  requireFit(runs, { ...reading, fields: [] });
  const settled = sortByRole(runs.map((run) => settleRepeats(run, undefined)));
  const pairing = buildPairing(joinRuns({ ...settled, randomLabels }));
  return { ...pairing, source: "tally", superseded: null, mismatchedLabels: null, disagreements: [], inputs: [input] };
}
