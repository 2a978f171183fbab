import { sortedGroups } from "../../../base/group-by.js";
import type { ResultOf } from "../../../base/result.js";
import { buildMatcher } from "../../../runtime/path-patterns.js";
import type { Scores } from "../../../runtime/preload-skills.js";
import { leavesOf, type Trimmed, type TrimOptions, trimPayload } from "../../../runtime/trim-payload.js";
import { share, sum } from "../../../stats/counts.js";

export interface PayloadRow {
  readonly task: string;
  readonly tool: string;
  readonly variant: string | null;
  readonly payload: unknown;
  readonly scores: Scores;
  readonly critical: readonly string[];
}

export interface ReplayOptions extends Pick<TrimOptions, "threshold" | "minCharacters"> {
  /** Count sizes and losses with the critical fields kept. By default the replay tests the scores alone. */
  readonly protectCritical?: boolean | undefined;
}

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

/** Runs the policy that ships over recorded payloads. Their critical paths test the scores, as a new task may have none. */
export function replayTrimming(
  rows: readonly PayloadRow[],
  { threshold, minCharacters, protectCritical = false }: ReplayOptions,
): Pick<TrimResult, "tools" | "droppedCritical"> {
  const replayed = rows.map((row) => {
    const trim = (more: Partial<TrimOptions>): Trimmed =>
      trimPayload(row.payload, row.scores, { threshold, minCharacters, critical: row.critical, ...more });
    const byScores = trim({ protectCritical: false });
    const keepingCritical = row.critical.length > 0 ? trim({}) : byScores;
    const result = protectCritical ? keepingCritical : byScores;
    const { outcome } = result.outcome === "small" ? trim({ protectCritical, minCharacters: 0 }) : result;
    const isCritical = buildMatcher(row.critical);
    const criticalFields = leavesOf(row.payload).filter(({ path }) => isCritical(path)).length;
    return {
      ...row,
      ...result,
      criticalFields,
      wouldGrow: outcome === "markerCostsMore",
      charactersKeepingCritical: keepingCritical.charactersAfter,
      criticalDroppedByScores: byScores.droppedCritical.length,
    };
  });
  function savingOf(variant: string | null, tool: string | null, calls: typeof replayed): ToolSaving {
    const total = (value: (call: (typeof calls)[number]) => number | boolean): number =>
      sum(calls.map((call) => Number(value(call))));
    const [charactersBefore, charactersAfter] = [
      total((call) => call.charactersBefore),
      total((call) => call.charactersAfter),
    ];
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
      savingKeepingCritical: share(
        charactersBefore - total((call) => call.charactersKeepingCritical),
        charactersBefore,
      ),
      criticalFields: total((call) => call.criticalFields),
      criticalDropped: total(({ droppedCritical }) => droppedCritical.length),
      criticalDroppedByScores: total((call) => call.criticalDroppedByScores),
    };
  }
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
