import { present } from "../../../base/words.js";
import { sharingPipes } from "../../../io/files/pipes.js";
import type { DialectName } from "../../engine/dialects.js";
import { type PrintedQuery, writeWarehouseSql } from "../../engine/warehouse-sql.js";
import type { PairOptions } from "../../pair/options.js";
import { listRunFiles, readRuns } from "../../pair/pair-runs.js";

/** The query that counts tables with the columns of these runs. */
export function tallySql(options: PairOptions, dialect: DialectName): Promise<PrintedQuery> {
  const { files, reading } = listRunFiles(options);
  return sharingPipes(async () => {
    // A wrong option is found here, and not after the warehouse's work.
    const runs = await readRuns({ ...options, duplicates: "first" });
    const read = present([runs.reference, runs.candidate, runs.repeat, ...runs.questions]);
    const { sql, notes } = await writeWarehouseSql(
      files,
      { ...reading, answers: options.answers, randomLabels: options.randomLabels },
      dialect,
      read.map(({ columns }) => columns),
    );
    return { sql, notes: [...notes, ...read.flatMap(({ warnings }) => warnings)] };
  });
}
