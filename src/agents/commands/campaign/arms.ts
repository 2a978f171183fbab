import { sortedGroups } from "../../../base/group-by.js";
import { share, sum } from "../../../stats/counts.js";
import { type Charge, listCharges, type OtherCharges } from "../../pricing/other-charges.js";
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

function meanOf(values: readonly (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  return share(sum(known), known.length);
}

function meanCharges(parts: readonly OtherCharges[]): OtherCharges {
  const average = (charge: Charge): number => sum(parts.map((part) => part[charge] ?? 0)) / parts.length;
  return Object.fromEntries([...new Set(parts.flatMap(listCharges))].sort().map((charge) => [charge, average(charge)]));
}

/** Each part weighs the same, so a task with more repetitions does not count for more. */
export function meanTraffic(parts: readonly Traffic[]): Traffic {
  const total = (key: "runs" | "checksPassed" | "checks" | "checkedRuns"): number =>
    sum(parts.map((part) => part[key]));
  return {
    runs: total("runs"),
    turns: meanOf(parts.map(({ turns }) => turns)),
    usage: byKind((kind) => meanOf(parts.map(({ usage }) => usage[kind])) ?? 0),
    oneHourWrites: meanOf(parts.map(({ oneHourWrites }) => oneHourWrites)) ?? 0,
    otherCharges: meanCharges(parts.map(({ otherCharges }) => otherCharges)),
    unexplainedTokens: meanOf(parts.map(({ unexplainedTokens }) => unexplainedTokens)) ?? 0,
    helperTokens: meanOf(parts.map(({ helperTokens }) => helperTokens)) ?? 0,
    checksPassed: total("checksPassed"),
    checks: total("checks"),
    checkedRuns: total("checkedRuns"),
  };
}

/** By arm, then by task. */
export function trafficByArm(rows: readonly CampaignRow[]): Map<string, Map<string, Traffic>> {
  const byTask = (runs: readonly CampaignRow[]): Map<string, Traffic> =>
    new Map(sortedGroups(runs, ({ task }) => task).map(([task, repetitions]) => [task, meanTraffic(repetitions)]));
  return new Map(sortedGroups(rows, ({ arm }) => arm).map(([arm, runs]) => [arm, byTask(runs)]));
}
