import { sortedGroups } from "../../../base/group-by.js";
import type { ResultOf } from "../../../base/result.js";
import { buildMatcher } from "../../../runtime/path-patterns.js";
import { leavesOf, type Trimmed, type TrimOptions, trimPayload } from "../../../runtime/trim-payload.js";
import { share, sum } from "../../../stats/counts.js";
import type { PayloadRow } from "../../logs/read-payloads.js";

export interface ToolSaving {
  readonly variant: string | null;
  /** Null for all tools. */
  readonly tool: string | null;
  readonly calls: number;
  readonly trimmed: number;
  /** Left alone for their size. */
  readonly small: number;
  /** Those, small or not, in which the marker would cost more than trimming saves. */
  readonly markerCostsMore: number;
  readonly charactersBefore: number;
  readonly charactersAfter: number;
  readonly saving: number | null;
  /** The saving where `trimPayload` is given the critical paths, and so keeps them. */
  readonly savingKeepingCritical: number | null;
  /** The fields that a critical path matches. */
  readonly criticalFields: number;
  readonly criticalDropped: number;
  /** What the scores alone drop, with `protectCritical` or without. */
  readonly criticalDroppedByScores: number;
}

export interface TrimResult extends ResultOf<"trim"> {
  readonly tools: readonly ToolSaving[];
  readonly threshold: number;
  readonly droppedCritical: readonly {
    variant: string | null;
    task: string;
    tool: string;
    path: string;
    times: number;
  }[];
}

type ReplayOptions = Pick<TrimOptions, "threshold" | "minCharacters" | "protectCritical">;
type ReplayedCall = PayloadRow &
  Trimmed &
  Record<"wouldGrow" | "criticalFields" | "afterKeeping" | "lostByScores", number>;

/** By default the critical paths only test the scores, as a new task may have none. */
function replayCall(
  row: PayloadRow,
  { threshold, minCharacters, protectCritical = false }: ReplayOptions,
): ReplayedCall {
  const trim = (more: Partial<TrimOptions>): Trimmed =>
    trimPayload(row.payload, row.scores, { threshold, minCharacters, critical: row.critical, ...more });
  const byScores = trim({ protectCritical: false });
  const keepingCritical = row.critical.length > 0 ? trim({}) : byScores;
  const result = protectCritical ? keepingCritical : byScores;
  const { outcome } = result.outcome === "small" ? trim({ protectCritical, minCharacters: 0 }) : result;
  const isCritical = buildMatcher(row.critical);
  const criticalFields = leavesOf(row.payload).filter(({ path }) => isCritical(path)).length;
  const [afterKeeping, lostByScores] = [keepingCritical.charactersAfter, byScores.droppedCritical.length];
  return {
    ...row,
    ...result,
    afterKeeping,
    lostByScores,
    criticalFields,
    wouldGrow: Number(outcome === "markerCostsMore"),
  };
}

function savingOf(variant: string | null, tool: string | null, calls: readonly ReplayedCall[]): ToolSaving {
  const total = (value: (call: ReplayedCall) => number | boolean): number => sum(calls.map(value).map(Number));
  const charactersBefore = total((call) => call.charactersBefore);
  const charactersAfter = total((call) => call.charactersAfter);
  return {
    variant,
    tool,
    calls: calls.length,
    trimmed: total(({ outcome }) => outcome === "trimmed"),
    small: total(({ outcome }) => outcome === "small"),
    markerCostsMore: total(({ wouldGrow }) => wouldGrow),
    charactersBefore,
    charactersAfter,
    saving: share(charactersBefore - charactersAfter, charactersBefore),
    savingKeepingCritical: share(charactersBefore - total((call) => call.afterKeeping), charactersBefore),
    criticalFields: total((call) => call.criticalFields),
    criticalDropped: total(({ droppedCritical }) => droppedCritical.length),
    criticalDroppedByScores: total((call) => call.lostByScores),
  };
}

/** Runs the policy that ships over recorded payloads. */
export function replayTrimming(
  rows: readonly PayloadRow[],
  options: ReplayOptions,
): Pick<TrimResult, "tools" | "droppedCritical"> {
  const replayed = rows.map((row) => replayCall(row, options));
  const losses = replayed.flatMap(({ variant, task, tool, droppedCritical }) =>
    droppedCritical.map((path) => ({ variant, task, tool, path })),
  );
  return {
    tools: sortedGroups(replayed, ({ variant }) => variant).flatMap(([variant, calls]) => [
      savingOf(variant, null, calls),
      ...sortedGroups(calls, ({ tool }) => tool).map(([tool, own]) => savingOf(variant, tool, own)),
    ]),
    droppedCritical: sortedGroups(losses, (loss) => JSON.stringify(loss)).map(([, same]) => ({
      ...(same[0] as (typeof losses)[number]),
      times: same.length,
    })),
  };
}
