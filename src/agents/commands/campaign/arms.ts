import { sortedGroups } from "../../../base/group-by.js";
import { share, sum } from "../../../stats/counts.js";
import { type Charge, listCharges, type OtherCharges } from "../../pricing/other-charges.js";
import { byKind, type Usage } from "../../pricing/usage.js";

export interface CampaignRow {
  readonly task: string;
  readonly arm: string;
  readonly usage: Usage;
  readonly oneHourWrites: number;
  readonly otherCharges: OtherCharges;
  /** The usage's own total less its counts. */
  readonly unexplainedTokens: number;
  readonly helperTokens: number | null;
  readonly turns: number | null;
  /** A run with only a pass or a fail has one check. */
  readonly checks: { readonly passed: number; readonly total: number } | null;
  readonly model: string | null;
  /** It has an error, or its agent used no tokens. */
  readonly hasCrashed: boolean;
}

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

function trafficOf(row: CampaignRow): Traffic {
  const { turns, usage, oneHourWrites, otherCharges, unexplainedTokens, helperTokens, checks } = row;
  return {
    runs: 1,
    turns,
    usage,
    oneHourWrites,
    otherCharges,
    unexplainedTokens: Math.max(0, unexplainedTokens),
    helperTokens: helperTokens ?? 0,
    checksPassed: checks?.passed ?? 0,
    checks: checks?.total ?? 0,
    checkedRuns: Number(checks !== null),
  };
}

/** By arm, then by task. */
export function trafficByArm(rows: readonly CampaignRow[]): Map<string, Map<string, Traffic>> {
  return new Map(
    sortedGroups(rows, ({ arm }) => arm).map(([arm, runs]) => [
      arm,
      new Map(
        sortedGroups(runs, ({ task }) => task).map(([task, repetitions]) => [
          task,
          meanTraffic(repetitions.map(trafficOf)),
        ]),
      ),
    ]),
  );
}
