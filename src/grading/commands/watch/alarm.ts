import { groupBy } from "../../../base/group-by.js";
import { InputError } from "../../../base/input-error.js";
import { fieldOption, option, say } from "../../../base/message.js";
import type { Groups } from "../../../base/options.js";
import type { InputInfo, ResultOf } from "../../../base/result.js";
import type { Scale } from "../../../base/scale.js";
import { byText, list } from "../../../base/words.js";
import { sum } from "../../../stats/counts.js";
import { type AuditedRun, averageEvidence, findLikeliestStart, traceEvidence } from "../../../stats/drift.js";
import type { Test } from "../../bar/bar.js";
import type { Criterion } from "../../bar/bar-schema.js";
import { type Counts, measureCounts } from "../../measure/figures.js";
import { ledgerAt } from "../../measure/ledger.js";
import { isHandledAsRun } from "../../measure/route.js";
import type { Pairing } from "../../pair/pairing.js";
import { countRows, isCheckable, listAuditRates, listCategories, type Tally } from "../../pair/tally.js";
import { countLog, findAllowedRate } from "../../proof/audited-log.js";
import { isError, type Limit } from "../../proof/limit.js";
import { categoryOf } from "../../read/row.js";

/** One whole run of a two-stage grader, with its audits. */
export interface Log extends Pairing {
  readonly name: string;
  readonly input: InputInfo;
  readonly auditedIds: readonly string[];
}

/** A limit, and where its criterion applies: with neither, to all rows. */
export type ScopedLimit = Limit & Pick<Criterion, "in" | "each">;

/** A test of a bar that no audit can judge. */
export interface UnwatchedTest {
  readonly test: Test;
  readonly slice: string | null;
  readonly each: NonNullable<Criterion["each"]> | null;
}

export interface WatchedRun extends Pick<Counts, "rows" | "coverage" | "lenient" | "strict"> {
  readonly name: string;
  readonly audits: number;
  readonly disagreements: number;
  /** The share of the trusted judge's fails that were passed, as the audits estimate it. For pass/fail only. */
  readonly missed: number | null;
  /** After this run, over all limits. The alarm is raised at 1 / delta. */
  readonly evidence: number;
}

export interface AuditTotals {
  readonly audits: number;
  readonly disagreements: number;
  /** How many a grader exactly at the limit would have had, on average. */
  readonly allowed: number;
}

/** One limit in one slice, over all runs. */
export interface LimitRecord extends Limit, AuditTotals {
  /** A category or a group; null for all rows. */
  readonly slice: string | null;
  /** With an alarm: the runs up to it, from the one at which a drift most likely began. */
  readonly drift: (AuditTotals & { readonly from: number }) | null;
  /** Its own, at the alarm or else after the last run. A limit for each slice has the sum of its slices'. */
  readonly evidence: number;
}

export interface WatchResult extends ResultOf<"watch"> {
  readonly outcome: "alarm" | "quiet";
  /** The run that raised the alarm, from 1. */
  readonly alarmAt: number | null;
  /** The chance of ever raising a false alarm. */
  readonly delta: number;
  readonly runs: readonly WatchedRun[];
  readonly limits: readonly LimitRecord[];
  readonly scale: Scale;
  readonly unwatched: readonly UnwatchedTest[];
}

export function requireAudits({ name, tally }: Log): void {
  // A run in which the cheap judge was down has nothing to audit, and is part of the history all the same.
  if (tally.some(isHandledAsRun) && !tally.some(isCheckable)) {
    throw new InputError(
      say`${name} has no audits, so nothing in it shows how often the cheap judge is wrong. Have the trusted judge grade a random share of the handled rows too
        (twoStageGrader's audit: 0.05), or name the audits' column with ${fieldOption("audit_verdict")}.`,
    );
  }
  const rates = [...listAuditRates(tally)];
  if (rates.length > 1) {
    throw new InputError(
      say`${name} mixes audit rates (${list(rates, 5, (rate) => String(rate ?? "none recorded"))}), so its audits are no fair sample of its rows.
        Give each log one whole run at one rate: split it, or pick one run with ${option("select", { COLUMN: "VALUE" })}.`,
    );
  }
}

/** Audits are drawn row by row, so they are a fair sample of their run, whatever its clusters. */
function auditUnder(limit: Limit, cells: Tally): AuditedRun {
  const audited = cells.filter((cell) => isCheckable(cell) && isHandledAsRun(cell));
  return {
    audits: countRows(audited),
    errors: countRows(audited, (cell) => isError(cell, limit.direction)),
    allowedRate: findAllowedRate(limit, countLog(cells)),
  };
}

function listSlices(limit: ScopedLimit, { tally }: Log, groups: Groups): (string | null)[] {
  if (limit.each === "group") return Object.keys(groups);
  const categories = limit.each ? listCategories(tally) : [];
  return categories.length > 0 ? categories : [limit.in ?? null];
}

/**
 * One limit's audits in each of its slices, run by run. Later runs may bring new categories, so each run's stake is split
 * among the slices in which that run handles rows.
 */
function auditSlices(limit: ScopedLimit, logs: readonly Log[], groups: Groups): Map<string | null, AuditedRun[]> {
  const runs = logs.map((log) => {
    const byCategory = groupBy(log.tally, categoryOf);
    const membersOf = (slice: string): Set<string> =>
      new Set((Object.hasOwn(groups, slice) && groups[slice]) || [slice]);
    const cellsIn = (slice: string | null): Tally =>
      slice === null ? log.tally : [...membersOf(slice)].flatMap((member) => byCategory.get(member) ?? []);
    const own = listSlices(limit, log, groups);
    const staked = limit.each ? own.filter((slice) => cellsIn(slice).some(isHandledAsRun)) : own;
    return { cellsIn, staked: new Set(staked) };
  });
  const slices = [...new Set(runs.flatMap(({ staked }) => [...staked]))].sort((a, b) => byText(a ?? "", b ?? ""));
  return new Map(
    slices.map((slice) => [
      slice,
      runs.map(({ cellsIn, staked }) => ({
        ...auditUnder(limit, cellsIn(slice)),
        stakeShare: staked.has(slice) ? 1 / staked.size : 0,
      })),
    ]),
  );
}

function describeRun({ name, tally }: Log, evidence: number): WatchedRun {
  const { overall } = ledgerAt(tally, {}).ledger;
  const { rows, coverage, compared, differing, lenient, strict, missed } = measureCounts(overall);
  return { name, rows, coverage, audits: compared, disagreements: differing, evidence, lenient, strict, missed };
}

function addUp(runs: readonly AuditedRun[]): AuditTotals {
  return {
    audits: sum(runs.map(({ audits }) => audits)),
    disagreements: sum(runs.map(({ errors }) => errors)),
    allowed: sum(runs.map(({ audits, allowedRate }) => audits * allowedRate)),
  };
}

function findDrift(runs: readonly AuditedRun[]): LimitRecord["drift"] {
  const start = findLikeliestStart(runs);
  return { from: start + 1, ...addUp(runs.slice(start)) };
}

/** Follows some limits through logs, oldest first. Their evidence is averaged, so that together they keep one risk. */
export function followLogs(
  logs: readonly Log[],
  limits: readonly ScopedLimit[],
  delta: number,
  groups: Groups = {},
): Pick<WatchResult, "outcome" | "alarmAt" | "delta" | "runs" | "limits"> {
  const traces = limits.flatMap((limit) =>
    [...auditSlices(limit, logs, groups)].map(([slice, audited]) => {
      const { test, bound, direction } = limit;
      return { limit: { slice, test, bound, direction }, audited, evidence: traceEvidence(audited) };
    }),
  );
  const runs = logs.map((log, index) => {
    const parts = traces.map(({ evidence }) => evidence[index] as number);
    return describeRun(log, averageEvidence(parts, limits.length));
  });
  const alarm = runs.findIndex(({ evidence }) => evidence >= 1 / delta);
  return {
    outcome: alarm < 0 ? "quiet" : "alarm",
    alarmAt: alarm < 0 ? null : alarm + 1,
    delta,
    runs,
    limits: traces.map(({ limit, audited, evidence }) => ({
      ...limit,
      ...addUp(audited),
      drift: alarm < 0 ? null : findDrift(audited.slice(0, alarm + 1)),
      evidence: evidence[alarm < 0 ? runs.length - 1 : alarm] as number,
    })),
  };
}
