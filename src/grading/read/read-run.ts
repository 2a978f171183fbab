import { InputError } from "../../base/input-error.js";
import { fieldOption, type Message, say } from "../../base/message.js";
import type { Label } from "../../base/scale.js";
import { byText, count, quote } from "../../base/words.js";
import { HARNESSES } from "../../harnesses/harnesses.js";
import { LIMITS } from "../../io/files/limits.js";
import type { Location } from "../../io/files/locate.js";
import { placeIn, RecordError } from "../../io/files/place.js";
import { FieldFinder } from "../../io/records/field-finder.js";
import type { Scorers } from "../../io/records/harness.js";
import { readRecords } from "../../io/records/read-records.js";
import type { RowSink } from "../../io/records/record-feed.js";
import type { Source } from "../../io/records/records.js";
import type { IdleStep } from "../../io/records/reshape-options.js";
import { loadTextHash } from "../../io/records/text-hash.js";
import { readName } from "../../io/records/values.js";
import { UNFINISHED } from "../../runtime/log-row.js";
import { indexIds } from "./id-list.js";
import type { PlannedFile } from "./plan.js";
import { AT, type NamedRow, RowBuilder } from "./row-builder.js";
import { TableWriter } from "./row-table.js";
import type { Run, SettledRun } from "./run.js";
import { RunCensus } from "./run-census.js";
import { checkLabels, checkProbabilities, checkTolerance, requireColumns } from "./run-checks.js";
import { Selection } from "./selection.js";
import { readSeal } from "./sheet-keys.js";
import { type FoundRecord, TotalsFilter } from "./totals-filter.js";

export interface ReadRun extends Run {
  /** Which of the user's rules for verdicts had anything to govern. */
  readonly rulesUsed: Readonly<Record<"labels" | "passAt" | "verdictKey", boolean>>;
  /** The keys of the `select` settings that this input could answer. */
  readonly selectedBy: readonly string[];
  readonly idleSteps: readonly IdleStep[];
}

const MOST_INSTRUMENTS = 20;

export const ON_UNFINISHED = say`this log is unfinished, and the rows that are graded so far are no fair sample. Run the same \`recut grade\` again.`;

interface RunReading {
  readonly onRow?: (found: FoundRecord, row: NamedRow, index: number) => void;
  readonly readsEveryColumn?: boolean;
  readonly location?: Location;
  /** For records that each stand for several rows: how many, and what messages call them. */
  readonly standIns?: { countAt(place: number): number; name(place: number): string };
}

export async function readRun(
  { source, plan }: PlannedFile,
  { onRow, readsEveryColumn, location, standIns }: RunReading = {},
): Promise<ReadRun> {
  const { role, fields: specs } = plan;
  const finder = new FieldFinder(specs);
  const verdictFinder = new FieldFinder(specs.filter(({ name }) => name === "verdict" || name === "pass_probability"));
  // A column that is derived only to be shown has its use.
  const derivedTexts = new FieldFinder(plan.steps.length > 0 ? plan.shownFields : []);
  const selection = new Selection(plan.select);
  const hash = await loadTextHash();
  const openBuilder = (): RowBuilder => new RowBuilder(plan, finder, hash);
  const builder = openBuilder();
  const writer = new TableWriter(builder.scale);
  const { table } = writer;
  const isClusterOff = specs[AT.cluster]?.path === "";
  const instruments = new Set<string>();

  const census = new RunCensus(builder.scale);
  const truthsAsScores = new Map<number, Label>();
  let rows = 0;
  let sharedIdRemedy: Message | undefined;
  let repeatedColumn: string | undefined;
  let scorers: Scorers | undefined;

  function keepRow(found: FoundRecord): void {
    const { record, values, place } = found;
    const repeated = repeatedColumn && !isClusterOff ? readName(record[repeatedColumn], "cluster") : null;
    const row = builder.build(values, place, standIns?.countAt(place) ?? 1, repeated && `repeats of ${repeated}`);
    rows += row.rows;
    writer.append(row.id, row);
    census.add(record, row);
    const asScore = row.truth && builder.labels.truth.readAsScore?.(values[AT.truth]);
    if (asScore && asScore !== row.truth) truthsAsScores.set(table.ids.count - 1, asScore);
    onRow?.(found, row, table.ids.count - 1);
    const instrument = readName(values[AT.instrument], "instrument");
    if (instrument !== null && instruments.size < MOST_INSTRUMENTS) instruments.add(instrument);
    if (writer.categories.size > LIMITS.categories) {
      throw new RecordError(
        say`${quote(row.category)} is one more than the limit of ${count(LIMITS.categories)} categories.
          Name a coarser column with ${fieldOption("category")}, or none with ${fieldOption("category", "")}.`,
      );
    }
  }
  const totals = new TotalsFilter(keepRow, openBuilder, standIns === undefined);

  const sink: RowSink = {
    nameRecord: standIns?.name,
    readsEveryColumn,
    harnesses: HARNESSES,
    logs: {
      selected: (key) => selection.wanted(key),
      passMark: plan.rules.passAt,
      findsVerdictIn: (record) => Object.keys(record).some((key) => verdictFinder.wants(key)),
      ruleOutRetries(remedy) {
        sharedIdRemedy = remedy;
      },
      markRepeats(column) {
        repeatedColumn = column;
      },
      noteScorers(ofFile) {
        // Each file of a folder has its own.
        scorers = { ...ofFile, names: [...new Set([...(scorers?.names ?? []), ...ofFile.names])].sort(byText) };
      },
      expectRuns(keys) {
        census.keys = keys;
      },
    },
    wants: (column) => [finder, selection.finder, derivedTexts].some((own) => own.wants(column)),
    take(record, place, json) {
      if (record[UNFINISHED]) throw new RecordError(ON_UNFINISHED);
      if (!selection.keeps(record)) return;
      const found = { record, values: finder.findExactly(record, json), place, json };
      if (role === "questions") keepRow(found);
      else totals.take(found);
    },
  };
  const { input, where, warnings, idleSteps } = await readRecords(source, role, plan, sink, location);
  const { name } = where;
  const onTotals = totals.finish(where, table.ids.count);
  indexIds(table.ids);
  if (builder.labels.truth.hasScores) for (const [index, truth] of truthsAsScores) writer.setTruth(index, truth);

  const readers = Object.values(builder.labels);
  const run: ReadRun = {
    input: { ...input, rows, fields: finder.found, instruments: [...instruments].sort(byText) },
    table,
    where,
    harness: HARNESSES.find((harness) => harness.name === input.format)?.name ?? null,
    plan,
    idleSteps,
    runs: census.runs,
    sharedIdRemedy,
    clustersAreRepeats: !finder.isFound(AT.cluster),
    scorers: finder.found.verdict === "verdict" ? scorers : undefined,
    ungradedReasons: [...builder.ungraded]
      .map(([reason, rows]) => ({ reason, rows }))
      .sort((a, b) => b.rows - a.rows || byText(a.reason, b.reason)),
    columns: [...finder.columns],
    warnings: [],
    rulesUsed: {
      labels: builder.responses.hasLabels || readers.some(({ hasLabels }) => hasLabels),
      passAt: readers.some(({ hasScores }) => hasScores),
      verdictKey: builder.responses.hasResponses && builder.responses.vocabulary.verdictKey !== undefined,
    },
    selectedBy: selection.finish(name, table.ids.count),
  };
  const lacksVerdicts =
    role !== "questions" && role !== "answers" && !finder.isFound(AT.verdict) && !finder.isFound(AT.pass_probability);
  if (lacksVerdicts && idleSteps[0]) throw new InputError(idleSteps[0].reason);
  requireColumns(run, builder.responses.hasResponses);
  const fault = builder.findFault();
  const faultAt = (place: number, message: Message): InputError =>
    new InputError(say`${placeIn(where, place)}: ${message}`);
  // Among several runs, one with other labels must not hide the list of runs.
  if (fault && run.runs.length > 1)
    return { ...run, warnings: [...warnings, say`Counted as ungraded for now: ${fault.message}`] };
  if (fault) throw faultAt(fault.place, fault.message);
  const { mismatch } = builder.labels.verdict;
  if (mismatch) throw new InputError(say`In ${name}, ${mismatch}`);
  if (builder.derivedAt !== undefined && finder.isFound(AT.verdict)) {
    throw faultAt(
      builder.derivedAt,
      say`the row has a pass_probability but no verdict, while later rows have verdicts. To ignore the former, add ${fieldOption(`${plan.side}.pass_probability`, "")}.`,
    );
  }
  const cautions = readers.flatMap((reader) => reader.cautions.map((caution) => say`In ${name}, ${caution}`));
  const doubts = [
    ...builder.listWarnings(where),
    ...onTotals,
    ...checkProbabilities(run),
    ...checkLabels(run),
    ...checkTolerance(run),
  ];
  return { ...run, seal: await readSeal(run, builder.writtenIds), warnings: [...warnings, ...cautions, ...doubts] };
}

/** Reads a run again for the text of some rows, which the first reading did not keep. */
export async function revisitRows(
  source: Source,
  run: SettledRun,
  visit: (found: FoundRecord, row: NamedRow, index: number) => void,
  readsEveryColumn: boolean = false,
): Promise<void> {
  function onRow(found: FoundRecord, row: NamedRow, index: number): void {
    if (!run.isSuperseded[index]) visit(found, row, index);
  }
  const again = await readRun({ source, plan: run.plan }, { onRow, readsEveryColumn });
  if (again.input.sha256 !== run.input.sha256) {
    throw new InputError(`${run.input.name} changed while it was read. Wait until the run has finished.`);
  }
}
