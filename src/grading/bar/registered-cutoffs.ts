import type { Cutoff } from "../../base/cutoff.js";
import { entriesOf, REST } from "../../base/options.js";
import { byCategory } from "../measure/slices.js";
import { type BarFile, readBar } from "./bar-file.js";

export function spellOutCutoffs(file: BarFile): Record<string, Cutoff> {
  const given = entriesOf<Cutoff>(file.data.cutoffs);
  if (given.length === 0) throw file.errorAt([], "the bar has no cutoffs. Add them, and register it again.");
  const groups = new Map(Object.entries(file.data.groups ?? {}));
  const categories = [...new Set(given.flatMap(([name]) => groups.get(name) ?? name))];
  const slices = { categories: categories.filter((name) => name !== REST), parts: categories, groups };
  return Object.fromEntries(byCategory<Cutoff>(slices, file.data.cutoffs, "cutoff"));
}

/**
 * A registered bar's cutoffs by category, with its groups spelt out, as `twoStageGrader` takes them.
 * A bar that has no lock, or differs from it, is refused.
 * @example
 * (await registeredCutoffs("data/bar.yaml")).recall; // 0.9
 */
export async function registeredCutoffs(bar: string): Promise<Record<string, Cutoff>> {
  return spellOutCutoffs(await readBar(bar, true));
}
