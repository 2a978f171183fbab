import { count, type Maybe } from "../../base/words.js";
import { dollars, percent } from "../../report/numbers.js";
import type { Comparison } from "../measure/comparison.js";
import type { Cost } from "../measure/figures.js";
import type { CutoffChoice } from "../proof/certificate.js";

export function isBilled({ twoStageBasis, allReferenceBasis }: Cost): boolean {
  return twoStageBasis === "billed" && allReferenceBasis === "billed";
}

/** "about $11.03 an eval in place of $43.60" */
export function describeAmounts(cost: Cost): string {
  return `${isBilled(cost) ? "" : "about "}${dollars(cost.twoStage)} an eval in place of ${dollars(cost.allReference)}`;
}

/** "saves 75%", or "costs 5% more". */
export function describeSaving(saving: number, verb: "save" | "saves" | "saved"): string {
  return saving >= 0
    ? `${verb} ${percent(saving, 0)}`
    : `${verb === "saves" ? "costs" : "cost"} ${percent(-saving, 0)} more`;
}

type Gain = Pick<CutoffChoice, "coverage" | "saving">;

/** "save 75%" or, with no prices, "grade 80%". It follows "would". */
export function describeGainBriefly({ saving, coverage }: Gain): string {
  return saving === null ? `grade ${percent(coverage, 0)}` : describeSaving(saving, "save");
}

/** "would grade 80% of answers and save 75%" */
export function describeGain({ coverage, saving }: Gain, cost: Cost | null = null, hasRun: boolean = false): string {
  const grades = `${hasRun ? "graded" : "would grade"} ${percent(coverage, 0)} of answers`;
  const amounts = cost ? ` (${describeAmounts(cost)})` : "";
  if (saving === null) return `${grades}${amounts || "; the saving is unknown without prices"}`;
  return `${grades} ${saving >= 0 ? "and" : "but"} ${describeSaving(saving, hasRun ? "saved" : "save")}${amounts}`;
}

/** A saving by row holds only where the trusted judge is paid by row. */
export function describeWholeClusters({ wholeClusters, overall, cost }: Comparison): Maybe<string> {
  if (!wholeClusters || overall.handled === 0 || overall.coverage === 1) return null;
  const { handled, clusters, coverage, saving } = wholeClusters;
  const spared = `${count(handled)} of ${count(clusters)} clusters (${percent(coverage, 0)})`;
  const gain = saving === null ? "" : ` and ${describeSaving(saving, "saves")}`;
  return `The ${cost ? "saving" : "share that it grades"} is counted by row: where the trusted judge is paid once for a whole cluster, such as all of an answer's criteria, the cheap one spares it ${spared}${gain}.`;
}
