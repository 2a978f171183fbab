import { InputError } from "../base/input-error.js";
import { isRecord } from "../base/objects.js";
import { count, quote, suggest } from "../base/words.js";
import type { Comparison } from "../grading/measure/comparison.js";
import { type Disagreement, findWholeList } from "../grading/pair/disagreements.js";
import { shortNames } from "../report/method.js";
import { type Result, requireResult } from "./view.js";

export type FlatRow = Record<string, string | number | boolean | null>;

/** `cost: { twoStage }` becomes `costTwoStage`, and an interval two columns, ending in `Low` and `High`. */
function flatEntries(value: unknown, name: string): [string, FlatRow[string]][] {
  const under = (key: string): string => (name ? name + key.replace(/^./, (letter) => letter.toUpperCase()) : key);
  // A matrix has no place in a row.
  if (name === "confusion") return [];
  if (isRecord(value)) return Object.entries(value).flatMap(([key, part]) => flatEntries(part, under(key)));
  if (!Array.isArray(value)) return [[name, (value ?? null) as FlatRow[string]]];
  if (/(interval|bounds)$/i.test(name)) return flatEntries({ low: value[0], high: value[1] }, name);
  return value.some(isRecord) ? [] : [[name, value.join(", ")]];
}

/** Every row gets every column, in one order, and an object that is null leaves no column of its own. */
export function flatRows(rows: readonly object[]): FlatRow[] {
  const flat = rows.map((row) => new Map(flatEntries(row, "")));
  const parents = new Set(
    rows.flatMap((row) =>
      Object.entries(row).flatMap(([key, value]) => (typeof value === "object" && value ? key : [])),
    ),
  );
  const columns = new Set<string>();
  for (const row of flat)
    for (const [column, value] of row) if (value !== null || !parents.has(column)) columns.add(column);
  return flat.map((row) => Object.fromEntries([...columns].map((column) => [column, row.get(column) ?? null])));
}

function listAllDisagreements({ disagreements, overall, source }: Comparison): readonly Disagreement[] {
  const rows = findWholeList(disagreements);
  if (rows.length >= overall.differing) return rows;
  throw new InputError(
    source === "tally"
      ? "A tally holds no ids, so its disagreeing rows cannot be listed. Pair the runs themselves."
      : `This is a copy of a result, and holds only ${count(rows.length)} of the ${count(overall.differing)} disagreeing rows. Pass the result just as the analysis returned it.`,
  );
}

/** A function stands for a list that the result holds only in part. It gives the whole list, or says why it cannot. */
type Table = readonly object[] | (() => readonly object[]);

/** The tables that are not simply a list in the result. The first is the main one. */
function ownTables(result: Result): Record<string, Table> {
  switch (result.analysis) {
    case "describe": {
      const { rows, passed, failed, ungraded, passRate, verdicts, meanScore } = result;
      return {
        slices: [
          { category: null, rows, passed, failed, ungraded, passRate, verdicts, meanScore },
          ...result.categories,
        ],
      };
    }
    case "compare": {
      const groups = result.groups.map(({ group, members: _members, ...figures }) => ({ category: group, ...figures }));
      return {
        slices: [{ category: null, ...result.overall }, ...groups, ...result.categories],
        ...(result.ranking && { systems: result.ranking.systems, swaps: result.ranking.swaps }),
        disagreements: () => listAllDisagreements(result),
      };
    }
    case "review":
      return {
        checks: result.criteria.flatMap(({ checks }, index) =>
          checks.map((check) => ({ criterion: index + 1, recut: result.recut, ...check })),
        ),
        disagreements: () => listAllDisagreements(result.comparison),
      };
    case "choose":
      return {
        graders: result.graders,
        points: result.graders.flatMap(({ name, curve }) => curve.map((point) => ({ name, ...point }))),
        disagreements: () => listAllDisagreements(result.shown),
      };
    case "watch":
      return { runs: result.runs };
    case "stability": {
      const names = shortNames(result.inputs.map(({ name }) => name));
      return {
        runs: result.runs.map((run) => ({ ...run, name: names.get(run.name) })),
        steps: result.steps.map((step) => ({ ...step, from: names.get(step.from), to: names.get(step.to) })),
      };
    }
    case "register":
      return {
        amendments: result.bar.amendments.flatMap(({ changes, ...amendment }) =>
          changes.map((change) => ({ ...amendment, ...change })),
        ),
      };
    case "sweep":
      return { points: result.points, disagreements: () => listAllDisagreements(result.shown) };
    case "traces":
      return { tools: result.tools };
    default:
      return {};
  }
}

/** One of a result's tables, by default its main one, as flat rows. */
export function pickTable(result: Result, name?: string): FlatRow[] {
  requireResult(result);
  const own = ownTables(result);
  const lists = Object.entries(result).filter(
    ([key, value]) => key !== "warnings" && !(key in own) && Array.isArray(value) && value.every(isRecord),
  );
  const tables = new Map<string, Table>([...Object.entries(own), ...lists]);
  const table = tables.get(name ?? [...tables.keys()][0] ?? "");
  if (!table)
    throw new InputError(`This result has no table ${quote(name)}. ${suggest(name ?? "", [...tables.keys()])}`);
  return flatRows(typeof table === "function" ? table() : table);
}
