import { sortedGroups } from "../../../base/group-by.js";
import { share, sum } from "../../../stats/counts.js";
import { listCharges, type OtherCharges } from "../../pricing/other-charges.js";
import { byKind, type Usage } from "../../pricing/usage.js";

/** Means for one run, and counts. */
export interface Traffic {
  readonly runs: number;
  readonly turns: number | null;
  readonly usage: Usage;
  /** The part of `usage.cacheWrite` that lasts an hour. */
  readonly oneHourWrites: number;
  /** Billed, but in no cost here. */
  readonly otherCharges: OtherCharges;
  /** In the usage's own total but in none of its counts, and so in no cost. */
  readonly unexplainedTokens: number;
  readonly helperTokens: number;
  readonly checksPassed: number;
  readonly checks: number;
  readonly checkedRuns: number;
}

/** One run. With only a pass or a fail, it has one check. */
export interface CampaignRow extends Traffic {
  readonly task: string;
  readonly arm: string;
  /** The usage's own total less its counts, which may be negative. */
  readonly gapToTotal: number;
  readonly isHelperBlank: boolean;
  readonly model: string | null;
  /** It has an error, or its agent used no tokens. */
  readonly hasCrashed: boolean;
}

/** Each part weighs the same, so a task with more repetitions does not count for more. */
export function meanTraffic(parts: readonly Traffic[]): Traffic {
  const total = (read: (part: Traffic) => number): number => sum(parts.map(read));
  const mean = (read: (part: Traffic) => number): number => total(read) / parts.length;
  const turns = parts.flatMap((part) => part.turns ?? []);
  const charges = [...new Set(parts.flatMap(({ otherCharges }) => listCharges(otherCharges)))].sort();
  return {
    runs: total(({ runs }) => runs),
    turns: share(sum(turns), turns.length),
    usage: byKind((kind) => mean(({ usage }) => usage[kind])),
    oneHourWrites: mean(({ oneHourWrites }) => oneHourWrites),
    otherCharges: Object.fromEntries(charges.map((charge) => [charge, mean((part) => part.otherCharges[charge] ?? 0)])),
    unexplainedTokens: mean(({ unexplainedTokens }) => unexplainedTokens),
    helperTokens: mean(({ helperTokens }) => helperTokens),
    checksPassed: total(({ checksPassed }) => checksPassed),
    checks: total(({ checks }) => checks),
    checkedRuns: total(({ checkedRuns }) => checkedRuns),
  };
}

/** By arm, then by task. */
export function trafficByArm(rows: readonly CampaignRow[]): Map<string, Map<string, Traffic>> {
  const byTask = (runs: readonly CampaignRow[]): Map<string, Traffic> =>
    new Map(sortedGroups(runs, ({ task }) => task).map(([task, repetitions]) => [task, meanTraffic(repetitions)]));
  return new Map(sortedGroups(rows, ({ arm }) => arm).map(([arm, runs]) => [arm, byTask(runs)]));
}
