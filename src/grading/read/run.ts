import { InputError } from "../../base/input-error.js";
import { fieldOption, type Message, option, say } from "../../base/message.js";
import type { InputInfo } from "../../base/result.js";
import { quote } from "../../base/words.js";
import { nameRowsOf } from "../../harnesses/text-ids.js";
import { placeIn, type Whereabouts } from "../../io/files/place.js";
import type { Scorers } from "../../io/records/harness.js";
import { listHeads, looseName } from "../../io/records/paths.js";
import type { Setting } from "../../io/records/sides.js";
import { findAllIds, findId, idAt } from "./id-list.js";
import { numberAt } from "./number-column.js";
import { type ReadOptions, SHOWN_FIELDS } from "./options.js";
import type { ReadingPlan } from "./plan.js";
import { amountsAt, kindAt, placeAt, type RowTable } from "./row-table.js";
import type { RunInFile } from "./verdict-counts.js";

/** What the seal beside a sheet says of it. */
export interface Seal {
  /** Whether the sheet still holds the rows that were drawn, and no others. */
  readonly isIntact: boolean;
  /** By category, how many rows they were drawn from. */
  readonly pools: ReadonlyMap<string, number>;
}

/** Whether a run has a field at the path that the user gave. A text that is only shown has not been looked for, so its column will do. */
export function hasFieldAt({ input, columns }: Run, { name, value: path }: Setting): boolean {
  if (!SHOWN_FIELDS.some((field) => field === name)) return input.fields[name] === path;
  return columns.some((column) => listHeads(path).includes(looseName(column)));
}

/** One input's rows, repeats included. */
export interface Run {
  readonly input: InputInfo;
  readonly plan: ReadingPlan;
  readonly table: RowTable;
  readonly where: Whereabouts;
  /** The harness whose log this is, if any. */
  readonly harness: string | null;
  /** The runs that the rows belong to, in a format that can hold several. */
  readonly runs: readonly RunInFile[];
  /** Set where the harness knows that rows which share an id are no retries: how to tell them apart. */
  readonly sharedIdRemedy?: Message | undefined;
  /** True where `table.clusterHash` holds only the repeats that a harness marked, which yield to any cluster that is named. */
  readonly clustersAreRepeats: boolean;
  readonly seal?: Seal | undefined;
  /** What gave the verdicts, where they are a harness's own. */
  readonly scorers?: Scorers | undefined;
  /** Why rows have no verdict, the commonest reason first. Repeats are counted. */
  readonly ungradedReasons: readonly { readonly reason: string; readonly rows: number }[];
  /** Every column seen, whether it became a field or not. */
  readonly columns: readonly string[];
  readonly warnings: readonly Message[];
}

/** A run with one row standing for each id. */
export interface SettledRun extends Run {
  /** For an id that repeats: from its first row to the one that stands. */
  readonly standing: ReadonlyMap<number, number>;
  /** 1 for each row that does not stand. */
  readonly isSuperseded: Uint8Array;
  readonly superseded: number;
}

/** The index of the row that stands in `run` for the id of another table's row; −1 with none. */
export function matchIn(run: SettledRun | undefined, other: RowTable, index: number): number {
  const first = run ? findId(run.table.ids, other.ids, index) : -1;
  return run && run.superseded > 0 ? (run.standing.get(first) ?? first) : first;
}

/** The same for each of a table's rows. */
export function matchAll(run: SettledRun | undefined, other: RowTable): Int32Array {
  if (!run) return new Int32Array(other.ids.count).fill(-1);
  const firsts = findAllIds(run.table.ids, other.ids);
  return run.superseded > 0 ? firsts.map((first) => run.standing.get(first) ?? first) : firsts;
}

function saySame(table: RowTable, earlier: number, later: number): boolean {
  const [one, other] = [kindAt(table, earlier), kindAt(table, later)];
  return (
    (["category", "truth", "ratings"] as const).every((key) => one[key] === other[key]) &&
    [table.clusterHash, table.answerHash].every((column) => numberAt(column, earlier) === numberAt(column, later))
  );
}

const ON_SHARED_IDS = say`If several columns make up the id, name them all (${fieldOption("id", "a+b")}). If the file holds several runs,
    pick one (${option("select", { COLUMN: "VALUE" })}).`;

const ON_RATERS =
  'For several raters, give each a file of their own, or list an answer\'s labels in one cell, as in ["pass", "fail"].';

/** A repeat of an ungraded row is a retry, and replaces it. Any other repeat needs a rule from the user. */
export function settleRepeats(run: Run, duplicates: ReadOptions["duplicates"]): SettledRun {
  const { table, input, where } = run;
  const standing = new Map<number, number>();
  const isSuperseded = new Uint8Array(table.ids.count);
  let spent = 0;
  for (const [index, first] of table.ids.repeats) {
    const earlierIndex = standing.get(first) ?? first;
    const [earlier, later] = [kindAt(table, earlierIndex), kindAt(table, index)];
    const isRetry = earlier.verdict === null && run.sharedIdRemedy === undefined && input.role !== "answers";
    const isHarmless = input.role === "questions" ? saySame(table, earlierIndex, index) : isRetry;
    if (!isHarmless && duplicates === undefined) {
      const place = placeAt(table, earlierIndex);
      const before = where.shards.length > 0 ? `in ${placeIn(where, place)}` : `on ${where.unit} ${place}`;
      const areRatings = input.role === "questions" && earlier.truth !== later.truth;
      throw new InputError(
        say`${placeIn(where, placeAt(table, index))}: the id ${quote(nameRowsOf([input])(idAt(table.ids, index)))} is already ${before}.
          ${run.sharedIdRemedy ?? (areRatings ? ON_RATERS : ON_SHARED_IDS)} To keep one row of each id, add ${option("duplicates", "first")} or ${option("duplicates", "last")}.`,
      );
    }
    const keepsEarlier = !isHarmless && duplicates === "first";
    if (!keepsEarlier) standing.set(first, index);
    isSuperseded[keepsEarlier ? index : earlierIndex] = 1;
    const { cost, firstCost, referenceCost } = amountsAt(table, keepsEarlier ? index : earlierIndex);
    spent += cost ?? (firstCost ?? 0) + (referenceCost ?? 0);
  }
  const onCost = `The superseded rows of ${input.name} cost $${Number(spent.toPrecision(6))}, which no figure here includes.`;
  const warnings = spent > 0 ? [...run.warnings, onCost] : run.warnings;
  return { ...run, warnings, standing, isSuperseded, superseded: table.ids.repeats.length };
}
