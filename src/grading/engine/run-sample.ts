import { InputError } from "../../base/input-error.js";
import { say } from "../../base/message.js";
import { isRecord, recordOf } from "../../base/objects.js";
import { quote } from "../../base/words.js";
import { HARNESSES } from "../../harnesses/harnesses.js";
import { InputFile } from "../../io/files/input-file.js";
import type { Location } from "../../io/files/locate.js";
import { loadFormat } from "../../io/formats/formats.js";
import { FieldFinder } from "../../io/records/field-finder.js";
import { findHarness, listFormats } from "../../io/records/record-feed.js";
import { readPartition, ShardColumns } from "../../io/records/shards.js";
import { UNFINISHED } from "../../runtime/log-row.js";
import type { ReadingPlan } from "../read/plan.js";
import { ON_UNFINISHED } from "../read/read-run.js";
import { EngineRefusal } from "./refusal.js";

/** The start of a run's files, which shows their format and their columns. */
export interface RunSample {
  readonly format: string;
  readonly files: readonly InputFile[];
  /** Of a Parquet file, one record that has each column's type in place of a value. */
  readonly records: readonly Record<string, unknown>[];
}

const SAMPLE_ROWS = 1000;
const FEWEST_FROM_SHARD = 20;

class Enough extends Error {}

async function readStart(file: InputFile, wanted: string | undefined, rows: number, finder: FieldFinder) {
  const format = await loadFormat(file, listFormats(HARNESSES), wanted);
  const records: unknown[] = [];
  if (format.name === "parquet") records.push(await (await import("./parquet-types.js")).readTypes(file));
  else {
    const take = (record: unknown): void => {
      if (records.push(record) === rows) throw new Enough();
    };
    const layouts = HARNESSES.flatMap((harness) => harness.layouts ?? []);
    const sink = { wants: (column: string) => finder.wants(column), take, layouts, warn() {}, refuseExport() {} };
    await format.read(file, sink).catch((error: unknown) => {
      if (!(error instanceof Enough)) throw error;
    });
  }
  if (recordOf(records[0])[UNFINISHED]) throw new InputError(say`${file.name}: ${ON_UNFINISHED}`);
  const harness = findHarness(HARNESSES, wanted, records[0]);
  if (harness) throw new EngineRefusal(`${file.name} is a log of ${harness.name}, and SQL reads only plain tables.`);
  return { format: format.name, records: records.filter(isRecord) };
}

/** Refuses shards that differ in their format or their fields. */
export async function sampleRun(
  name: string,
  { files: located, isFolder }: Location,
  { format: wanted, encoding, fields }: ReadingPlan,
): Promise<RunSample> {
  const finder = new FieldFinder(fields);
  const rowsEach = Math.max(FEWEST_FROM_SHARD, Math.ceil(SAMPLE_ROWS / located.length));
  const [formats, columns] = [new Set<string>(), new ShardColumns()];
  const [files, records]: [InputFile[], Record<string, unknown>[]] = [[], []];
  for (const own of located) {
    const file = await InputFile.open(own, encoding);
    if (file.head.trim() === "" && file.size < 2 ** 16) continue;
    const start = await readStart(file, wanted, rowsEach, finder);
    const partition = Object.keys((isFolder && readPartition(name, file.name)) || {}).find((key) => finder.wants(key));
    if (partition) throw new EngineRefusal(`${name} keeps ${quote(partition)} in the names of its folders.`);
    columns.begin(file.name);
    for (const record of start.records) columns.add(record);
    formats.add(start.format);
    files.push(file);
    records.push(...start.records);
  }
  if (records.length === 0) throw new EngineRefusal(`${name} has no rows.`);
  if (formats.size > 1 || columns.warnings((column) => finder.wants(column)).length > 0)
    throw new EngineRefusal(`The files of ${name} differ in their format or their columns.`);
  return { format: [...formats].join(), files, records };
}
