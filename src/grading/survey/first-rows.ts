import { InputError } from "../../base/input-error.js";
import { HARNESSES } from "../../harnesses/harnesses.js";
import { FieldFinder } from "../../io/records/field-finder.js";
import type { Native } from "../../io/records/harness.js";
import { type RowSink, readRecords, type Source } from "../../io/records/records.js";
import { pickSteps } from "../../io/records/reshape-options.js";
import { pickForSide } from "../../io/records/sides.js";
import { exactText } from "../../io/records/values.js";
import {
  fieldSpecs,
  listSides,
  parseSettings,
  type ReadOptions,
  type Role,
  reshapingSteps,
  settingsFor,
} from "../read/options.js";
import { Selection } from "../read/selection.js";

export interface RunSource {
  readonly source: Source;
  readonly role: Role;
  /** The names that the file's own settings go under: by default, its role's. */
  readonly sides?: readonly string[];
}

/** Enough for a file that is sorted by one part of its id to show a second value of that part. */
const MOST_ROWS = 10_000;
const MOST_CELLS = 100_000;
const MOST_CHARACTERS = 16 * 2 ** 20;

class SeenEnough extends Error {}

/** The rows that the reader would be given first; up to its first fault. `layouts` can say where a JSON document's are. */
export async function readFirstRows(
  { source, role, sides = listSides(role) }: RunSource,
  options: ReadOptions,
  layouts: RowSink["layouts"] = [],
): Promise<Native[]> {
  const finder = new FieldFinder(fieldSpecs(role, options.fields));
  const selection = new Selection(settingsFor(role, parseSettings(options.select)));
  const rows: Native[] = [];
  let [cells, characters] = [0, 0];
  const sink: RowSink = {
    harnesses: HARNESSES,
    layouts,
    steps: pickSteps(reshapingSteps(options), listSides(role).at(-1)),
    logs: {
      selected: (key) => selection.wanted(key),
      passMark: pickForSide(options.passAt, listSides(role)),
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
    await readRecords(source, role, { ...options, sides }, sink);
  } catch (error) {
    if (!(error instanceof SeenEnough || error instanceof InputError)) throw error;
  }
  return rows;
}
