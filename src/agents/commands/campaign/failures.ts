import { sortedGroups } from "../../../base/group-by.js";
import { count, list, type Maybe, plural, quote } from "../../../base/words.js";
import type { CampaignRow } from "./arms.js";

export interface Failures {
  readonly arm: string;
  /** All that were recorded, on any task. */
  readonly runs: number;
  /** Those with an error, or in which the agent used no tokens. */
  readonly failed: number;
  /** Those of them with no outcome, which are in neither the cost nor the quality. */
  readonly leftOut: number;
}

interface FailuresByArm {
  readonly baseline: string;
  readonly failures: readonly Failures[];
}

/** A rule of thumb. Up to this far above the baseline's share, failures may be the test rig's and not the arm's. */
const MOST_EXTRA_FAILURES = 0.1;

export function countFailures(rows: readonly CampaignRow[], leftOut: readonly { readonly arm: string }[]): Failures[] {
  const all = [...rows, ...leftOut.map(({ arm }) => ({ arm, hasCrashed: true }))];
  return sortedGroups(all, ({ arm }) => arm).map(([arm, runs]) => ({
    arm,
    runs: runs.length,
    failed: runs.filter(({ hasCrashed }) => hasCrashed).length,
    leftOut: leftOut.filter((run) => run.arm === arm).length,
  }));
}

function shareFailed(arm: string, { failures }: FailuresByArm): number {
  const own = failures.find((counted) => counted.arm === arm);
  return own ? own.failed / own.runs : 0;
}

export function failsMore(arm: string, result: FailuresByArm): boolean {
  return shareFailed(arm, result) > shareFailed(result.baseline, result);
}

/** In most runs, or in clearly more than the baseline. The runs that finished then say little of the arm. */
export function failsTooOften(arm: string, result: FailuresByArm): boolean {
  const share = shareFailed(arm, result);
  return share > 0.5 || share - shareFailed(result.baseline, result) > MOST_EXTRA_FAILURES + 1e-12;
}

/** Of every arm that fails too often, and of the leading arm if it fails more than the baseline at all. */
export function describeFailures(leading: string | undefined, result: FailuresByArm): Maybe<string> {
  const { baseline, failures } = result;
  const named = failures.filter(
    ({ arm }) => arm !== baseline && (failsTooOften(arm, result) || (arm === leading && failsMore(arm, result))),
  );
  if (named.length === 0) return null;
  const compared = [...named, ...failures.filter(({ arm }) => arm === baseline)];
  const tally = ({ arm, failed, runs }: Failures): string =>
    `${count(failed)} of ${plural(runs, "run")} of ${quote(arm)}`;
  const omits = named.some(({ leftOut }) => leftOut > 0)
    ? "; the cost and quality leave out those with no outcome"
    : "";
  return `There was an error, or no tokens, in ${list(compared, 5, tally)}${omits}.`;
}
