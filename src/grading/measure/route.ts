import { type Cutoff, clears } from "../../base/cutoff.js";
import { InputError } from "../../base/input-error.js";
import { fieldOption, say } from "../../base/message.js";
import { quote } from "../../base/words.js";
import type { Cell, Tally } from "../pair/tally.js";
import { categoryOf } from "../read/row.js";

/** `handled`: the cheap judge decides. `escalated`: it is asked, and the trusted judge decides. `direct`: only the trusted judge. */
export type Route = "handled" | "escalated" | "direct";

/** The route of a row that the cutoff does not let through. */
export function routeBelowCutoff(cell: Cell): Route {
  return cell.probability !== null || cell.firstBill ? "escalated" : "direct";
}

export function isHandledAsRun({ final, decidedBy }: Cell): boolean {
  return final !== null && decidedBy !== "reference";
}

/** Where a cell's rows go at a cutoff, or, with null, where they went in the run. */
export function routeAt(cell: Cell, cutoff: Cutoff | null): Route {
  if (cutoff === "never") return "direct";
  const isHandled = cutoff === null ? isHandledAsRun(cell) : cell.final !== null && clears(cell.probability, cutoff);
  if (isHandled && cell.first === null) {
    throw new InputError(
      say`The cutoff ${cutoff} reaches a row that the trusted judge decided${cell.category === null ? "" : ` in ${quote(cell.category)}`}, and the log does not hold the cheap
        judge's own verdict for it. Use a stricter cutoff, or name that column with ${fieldOption("candidate.first_verdict")}.`,
    );
  }
  return isHandled ? "handled" : routeBelowCutoff(cell);
}

/** Each category's cutoff. Null takes the run as recorded. */
export type CutoffMap = ReadonlyMap<string, Cutoff | null>;

export function routeUnder(cutoffs: CutoffMap, cell: Cell): Route {
  return routeAt(cell, cutoffs.get(categoryOf(cell)) ?? null);
}

/** An audit that returned no verdict was still paid for. */
export function callsReference(cell: Cell, route: Route): boolean {
  return route !== "handled" || cell.audit !== null || (cell.decidedBy === "first" && cell.referenceBill !== null);
}

/** The cutoff that each category ran at, as far as a run shows it: the lowest probability that was handled. */
export function findCutoffsAsRun(tally: Tally): Map<string, number> {
  const handled = tally.filter((cell) => cell.probability !== null && isHandledAsRun(cell));
  return new Map(handled.map((cell) => [categoryOf(cell), cell.probability as number]));
}
