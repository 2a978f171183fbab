import { mean } from "simple-statistics";
import { sortedGroups } from "../../../base/group-by.js";
import { ratioInterval } from "../../../stats/bootstrap.js";
import { type Interval, sum } from "../../../stats/counts.js";
import { gapOfMeans, stratifiedPermutationTest, type TwoGroups } from "../../../stats/permutation.js";
import type { CampaignRow } from "./arms.js";

/** An arm's share of checks passed, less the baseline's, with tasks weighing the same. */
export interface Quality {
  readonly difference: number;
  /** These two are means over tasks, so they may differ from the share of all checks passed. */
  readonly passRate: number;
  readonly baselinePassRate: number;
  /** 95%, from resampling tasks: what other tasks might show. */
  readonly interval: Interval | null;
  /** From shuffling the two arms' runs within each task: whether they differ on these tasks. */
  readonly pValue: number;
  /** True where `pValue` is under 0.05. */
  readonly distinguishable: boolean;
}

function sharesOf(runs: readonly CampaignRow[], arm: string): number[] {
  return runs.flatMap((run) => (run.arm === arm && run.checks > 0 ? run.checksPassed / run.checks : []));
}

export function compareQuality(
  rows: readonly CampaignRow[],
  arm: string,
  baseline: string,
  seed: number,
): Quality | null {
  const compared = rows.filter((row) => row.arm === arm || row.arm === baseline);
  const tasks = sortedGroups(compared, ({ task }) => task)
    .map(([, runs]): TwoGroups => [sharesOf(runs, arm).sort(), sharesOf(runs, baseline).sort()])
    .filter((sides) => sides.every((shares) => shares.length > 0));
  if (tasks.length === 0) return null;
  const gaps = tasks.map(gapOfMeans);
  const pValue = stratifiedPermutationTest(tasks, seed);
  return {
    difference: sum(gaps) / gaps.length,
    passRate: mean(tasks.map(([own]) => mean([...own]))),
    baselinePassRate: mean(tasks.map(([, baseline]) => mean([...baseline]))),
    interval: ratioInterval(
      gaps.map((gap) => [gap, 1]),
      seed,
    ),
    pValue,
    distinguishable: pValue < 0.05,
  };
}
