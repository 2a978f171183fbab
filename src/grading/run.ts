import { InputError } from "../input-error.js";
import { sum } from "../stats/counts.js";
import { quote } from "../words.js";
import type { InputInfo, Row } from "./row.js";
import { type RowTable, rowAt } from "./row-table.js";

/** One input's rows, repeats included. */
export interface Run {
  readonly input: InputInfo;
  readonly table: RowTable;
  /** What `Row.place` counts. */
  readonly unit: "line" | "item" | "row";
  /** Every column seen, whether it became a field or not. */
  readonly columns: readonly string[];
  readonly warnings: readonly string[];
}

export type Duplicates = "first" | "last";

/** A run with one row standing for each id. */
export interface SettledRun extends Run {
  readonly indexOf: ReadonlyMap<string, number>;
  readonly superseded: number;
}

export function rowById(run: SettledRun | undefined, id: string): Row | undefined {
  const index = run?.indexOf.get(id);
  return run && index !== undefined ? rowAt(run.table, index) : undefined;
}

function saySame(earlier: Row, later: Row): boolean {
  return (["category", "cluster", "truth", "answerHash"] as const).every((key) => earlier[key] === later[key]);
}

/** A repeat of an ungraded row is a retry, and replaces it. Any other repeat needs a rule from the user. */
export function settleRepeats(run: Run, duplicates: Duplicates | undefined): SettledRun {
  const { table, input, unit } = run;
  const indexOf = new Map<string, number>();
  for (let index = 0; index < table.ids.length; index += 1) {
    const id = table.ids[index] as string;
    const earlierIndex = indexOf.get(id);
    if (earlierIndex !== undefined) {
      const [earlier, later] = [rowAt(table, earlierIndex), rowAt(table, index)];
      const isHarmless = input.role === "questions" ? saySame(earlier, later) : earlier.verdict === null;
      if (!isHarmless && duplicates === undefined) {
        throw new InputError(
          `${input.name}, ${unit} ${later.place}: the id ${quote(id)} is already on ${unit} ${earlier.place}. ` +
            "If several columns make up the id, name them all (--field id=a+b). If the file holds several runs, " +
            "pick one (--select column=value). To keep one row of each id, add --duplicates first or --duplicates last.",
        );
      }
      if (!isHarmless && duplicates === "first") continue;
    }
    indexOf.set(id, index);
  }
  const unsettled =
    indexOf.size < table.ids.length
      ? table.ids.flatMap((id, index) => (indexOf.get(id) === index ? [] : rowAt(table, index)))
      : [];
  const spent = sum(
    unsettled.map(({ cost, firstCost, referenceCost }) => cost ?? (firstCost ?? 0) + (referenceCost ?? 0)),
  );
  const onCost = `The superseded rows of ${input.name} cost $${Number(spent.toPrecision(6))}, which no figure here includes.`;
  return {
    ...run,
    warnings: spent > 0 ? [...run.warnings, onCost] : run.warnings,
    indexOf,
    superseded: table.ids.length - indexOf.size,
  };
}
