import { present } from "../../../base/words.js";
import { sharingPipes } from "../../../io/files/pipes.js";
import type { DialectName } from "../../engine/dialects.js";
import { type PrintedQuery, writeWarehouseSql } from "../../engine/warehouse-sql.js";
import type { PairOptions } from "../../pair/options.js";
import { planRuns, readRuns } from "../../pair/pair-runs.js";

/** The query that counts tables with the columns of these runs. */
export function tallySql(options: PairOptions, dialect: DialectName): Promise<PrintedQuery> {
  const reading = planRuns({ ...options, duplicates: "first" });
  return sharingPipes(async () => {
    // A wrong option is found here, and not after the warehouse's work.
    const runs = await readRuns(reading);
    const read = present([runs.reference, runs.candidate, runs.repeat, ...runs.questions]);
    const columns = read.map((run) => run.columns);
    const { sql, notes } = await writeWarehouseSql(reading.files, options, dialect, columns);
    return { sql, notes: [...notes, ...read.flatMap(({ warnings }) => warnings)] };
  });
}
