import { getOrInsert } from "../../../base/group-by.js";
import { requireKnownOptions } from "../../../base/options.js";
import { type ResultOf, toResult } from "../../../base/result.js";
import type { Scale } from "../../../base/scale.js";
import { byText } from "../../../base/words.js";
import type { Source } from "../../../io/records/records.js";
import { listNumbers } from "../../read/number-column.js";
import { READ_OPTIONS, type ReadOptions } from "../../read/options.js";
import { planReading } from "../../read/plan.js";
import { readRun } from "../../read/read-run.js";
import { requireRulesUsed, requireSettingsUsed } from "../../read/require-fit.js";
import { categoryOf } from "../../read/row.js";
import { listKinds } from "../../read/row-table.js";
import type { Run } from "../../read/run.js";
import { type RunInFile, VerdictCounter, type VerdictCounts } from "../../read/verdict-counts.js";
import { proposingOptions } from "../../survey/propose.js";

export interface DescribeResult extends ResultOf<"describe">, VerdictCounts {
  readonly format: string;
  readonly scale: Scale;
  /** Distinct ids. Fewer than `rows` means retries, several runs, or an id that needs a second column. */
  readonly ids: number;
  /** Why the `ungraded` rows have no verdict, the commonest reason first. */
  readonly ungradedReasons: Run["ungradedReasons"];
  /** Which column became which field. */
  readonly fields: Readonly<Record<string, string>>;
  readonly columns: readonly string[];
  readonly runs: readonly RunInFile[];
  readonly categories: readonly (VerdictCounts & { readonly category: string })[];
  readonly probabilities: {
    readonly rows: number;
    readonly distinct: number;
    readonly lowest: number;
    readonly highest: number;
  } | null;
  /** Who decided the rows of a two-stage log. */
  readonly decidedBy: { readonly first: number; readonly reference: number } | null;
}

/** Counts every row of a run, repeats included. */
function summariseRun({ input, table, columns, runs, ungradedReasons, warnings }: Run): DescribeResult {
  const overall = new VerdictCounter(table.scale);
  const categories = new Map<string, VerdictCounter>();
  const decidedBy = { first: 0, reference: 0 };
  for (const row of listKinds(table)) {
    getOrInsert(categories, categoryOf(row), () => new VerdictCounter(table.scale)).add(row);
    overall.add(row);
    if (row.decidedBy) decidedBy[row.decidedBy] += 1;
  }
  const recorded = listNumbers(table.probability).filter((probability) => !Number.isNaN(probability));
  const levels = Float64Array.from(new Set(recorded)).sort();
  const [lowest, highest] = [levels[0], levels.at(-1)];
  return toResult("describe", {
    format: input.format,
    scale: table.scale,
    ...overall.counts,
    ungradedReasons,
    ids: table.ids.count - table.ids.repeats.length,
    fields: input.fields,
    columns,
    runs,
    categories: [...("category" in input.fields ? categories : [])]
      .sort(([a], [b]) => byText(a, b))
      .map(([category, { counts }]) => ({ category, ...counts })),
    probabilities:
      lowest === undefined || highest === undefined
        ? null
        : { rows: recorded.length, distinct: levels.length, lowest, highest },
    decidedBy: decidedBy.first + decidedBy.reference > 0 ? decidedBy : null,
    inputs: [input],
    warnings,
  });
}

/**
 * What one run holds: its counts, and which column became which field.
 * @example
 * (await describeRun("data/model2-live.jsonl")).rows; // 2352
 */
export async function describeRun(source: Source, options: ReadOptions = {}): Promise<DescribeResult> {
  requireKnownOptions(options, READ_OPTIONS, "describeRun");
  const reading = planReading([{ source, role: "candidate" }], options);
  const run = await proposingOptions(reading, () => readRun(reading.files[0]));
  requireSettingsUsed([run], reading);
  requireRulesUsed([run], options);
  return summariseRun(run);
}
