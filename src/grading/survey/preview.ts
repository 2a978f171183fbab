import { InputError } from "../../base/input-error.js";
import { HARNESSES } from "../../harnesses/harnesses.js";
import { FieldFinder } from "../../io/records/field-finder.js";
import type { Native } from "../../io/records/harness.js";
import { readRecords } from "../../io/records/read-records.js";
import type { RowSink } from "../../io/records/record-feed.js";
import { exactText } from "../../io/records/values.js";
import type { PlannedFile } from "../read/plan.js";
import { Selection } from "../read/selection.js";

/** Enough for a file that is sorted by one part of its id to show a second value of that part. */
const MOST_ROWS = 10_000;
const MOST_CELLS = 100_000;
const MOST_CHARACTERS = 16 * 2 ** 20;

class SeenEnough extends Error {}

/** The rows that the reader would be given first; up to its first fault. `layouts` can say where a JSON document's are. */
export async function readFirstRows(
  { source, plan }: PlannedFile,
  layouts: RowSink["layouts"] = [],
): Promise<Native[]> {
  const finder = new FieldFinder(plan.fields);
  const selection = new Selection(plan.select);
  const rows: Native[] = [];
  let [cells, characters] = [0, 0];
  const sink: RowSink = {
    harnesses: HARNESSES,
    layouts,
    logs: {
      selected: (key) => selection.wanted(key),
      passMark: plan.rules.passAt,
      findsVerdictIn: () => false,
      ruleOutRetries() {},
      expectRuns() {},
      markRepeats() {},
      noteScorers() {},
    },
    wants: (column) => finder.wants(column) || selection.finder.wants(column),
    readsEveryColumn: true,
    take(record, _place, json) {
      if (!selection.keeps(record)) return;
      rows.push(record);
      characters += (json ?? exactText(record)).length;
      cells += Object.keys(record).length;
      if (rows.length === MOST_ROWS || cells > MOST_CELLS || characters > MOST_CHARACTERS) throw new SeenEnough();
    },
  };
  try {
    await readRecords(source, plan.role, plan, sink);
  } catch (error) {
    if (!(error instanceof SeenEnough || error instanceof InputError)) throw error;
  }
  return rows;
}
