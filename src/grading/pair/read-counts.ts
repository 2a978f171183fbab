import { InputError } from "../../base/input-error.js";
import { say } from "../../base/message.js";
import type { InputInfo } from "../../base/result.js";
import type { ScaleOptions } from "../../base/scale.js";
import { count, plural } from "../../base/words.js";
import { presenceColumn, QUERY_VERSION } from "../engine/count-columns.js";
import { EngineRefusal } from "../engine/refusal.js";
import { type CountLine, readStandIns } from "../engine/stand-ins.js";
import { requireRulesUsed } from "../read/label-rules.js";
import { FIELDS, type ReadOptions, type Role } from "../read/options.js";
import { type ReadRun, requireOneInstrument } from "../read/read-run.js";
import { settleRuns } from "./join.js";
import type { LabelDrawOptions } from "./label-draw.js";
import { buildPairing, type Pairing } from "./pairing.js";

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
    const { pass, fail, passAt, verdictKey, scale, labels, tolerance, randomLabels } = JSON.parse(
      decodeURIComponent(rules ?? ""),
    );
    if (given.scale || given.labels)
      return { scale: given.scale, labels: given.labels, tolerance: given.tolerance, randomLabels };
    return { pass, fail, passAt, verdictKey, scale, labels, tolerance: given.tolerance ?? tolerance, randomLabels };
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
  if (!columns.has(presenceColumn("candidate"))) throw new InputError(`${input.name} counts no row of a candidate.`);
  const runs: ReadRun[] = [];
  for (const side of [...columns].flatMap((column) => SIDE.exec(column)?.[1] ?? []).sort()) {
    const role = side.replace(/\d+$/, "") as Role;
    const fields = FIELDS.filter((field) => field === "id" || columns.has(`${side}_${field}`));
    const run = {
      name: `${side}_run`,
      side,
      role,
      labels: new Map(fields.map((field) => [field, field])),
      columns: [],
      mayLackKeys: false,
      describe: (place: string) => `as counted in ${place}`,
    };
    const options = { ...rules, fields: { system: "system" } };
    runs.push(
      await readStandIns(run, lines, options).catch((error: unknown) => {
        throw error instanceof EngineRefusal
          ? new InputError(say`${error.finding} Mend the table, and count again.`)
          : error;
      }),
    );
  }
  for (const run of runs) requireOneInstrument(run);
  requireRulesUsed(runs, rules);
  const pairing = buildPairing({ ...settleRuns(runs, undefined), randomLabels });
  return { ...pairing, source: "tally", superseded: null, mismatchedLabels: null, disagreements: [], inputs: [input] };
}
