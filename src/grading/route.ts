import { InputError } from "../input-error.js";
import { quote } from "../words.js";
import { type Cutoff, clears } from "./cutoff.js";
import type { Cell } from "./tally.js";

/** `kept`: the first pass decides. `escalated`: it is asked, and the reference decides. `direct`: only the reference. */
export type Route = "kept" | "escalated" | "direct";

/** The route of a row that the cutoff does not let through. */
export function routeBelowCutoff(cell: Cell): Route {
  return cell.probability !== null || cell.firstBill ? "escalated" : "direct";
}

/** Where a cell's rows go at a cutoff, or, with null, where they went in the run. */
export function routeOf(cell: Cell, cutoff: Cutoff | null): Route {
  if (cutoff === "never") return "direct";
  const isKept =
    cell.final !== null && (cutoff === null ? cell.decidedBy !== "reference" : clears(cell.probability, cutoff));
  if (isKept && cell.first === null) {
    throw new InputError(
      `The cutoff ${cutoff} reaches a row that the reference decided (probability ${cell.probability}` +
        `${cell.category === null ? "" : `, category ${quote(cell.category)}`}), and the log does not hold the first ` +
        "pass's own verdict for it. Use a stricter cutoff, or name that column with --field candidate.first_verdict=COLUMN.",
    );
  }
  return isKept ? "kept" : routeBelowCutoff(cell);
}
