import { createHash } from "node:crypto";
import { clears } from "../../../base/cutoff.js";
import { PROVED_LIMIT, quoteName } from "../../../base/instrument.js";
import type { Scale } from "../../../base/scale.js";
import type { Stage } from "../../../base/verdict.js";
import { present } from "../../../base/words.js";
import {
  cutoffFor,
  drawUnit,
  nameInstrument,
  type Policy,
  readSeed,
  SEEDS,
  type Seed,
} from "../../../runtime/policy.js";
import { type CheckPlan, planChecks } from "../../../stats/run-checks.js";
import { readDelta } from "../../proof/claim.js";
import { numberAt } from "../../read/number-column.js";
import type { SettledRun } from "../../read/run.js";
import { type Fate, findDiscord, hasCheapVerdict, isWaiting, type JudgedRow } from "./judged-row.js";
import type { GradeOptions } from "./options.js";

/** What a run's verdicts so far call for. */
export interface Routing {
  /** The trusted judge's rows, for each round that is known. */
  readonly rounds: readonly (readonly JudgedRow[])[];
  /** The checks that did not give the cheap verdict, surest first, up to the stop. */
  readonly found: readonly JudgedRow[];
  readonly stop: JudgedRow | null;
}

/** The limit of a run that proves itself, and the checks that it takes. */
export interface Proof extends CheckPlan {
  readonly maxFlipped: number;
  readonly delta: number;
}

/** A way to decide whose verdict stands on each row. */
export interface Method {
  readonly instrument: string;
  readonly seed: Seed | null;
  /** Each row's chance of a check. */
  readonly rate: number | undefined;
  /** Under a proof, a check's verdict replaces the cheap one. */
  readonly proof: Proof | null;
  readonly only?: Stage;
  asksFirst(row: JudgedRow): boolean;
  /** Call once the cheap judge is done, and again after each round. It sets the fates that are settled. */
  route(rows: readonly JudgedRow[]): Routing;
}

export type JudgeNames = Readonly<Record<Stage, string>>;

/** To nine places, so that the noise of floating point breaks no tie. */
export function levelOf({ first }: JudgedRow): number {
  return Math.round((first?.probability as number) * 1e9) / 1e9;
}

export function tieBreakOf(seed: Seed, { id }: JudgedRow): number {
  return drawUnit(seed, `order:${id}`);
}

/** The same run always gets the same draw, since trying seeds until one is cheap would break the promise. */
function deriveSeed(rows: readonly JudgedRow[], { table }: SettledRun): number {
  const keyOf = ({ index }: JudgedRow): number =>
    (table.ids.hashes[index] as number) * 2 ** 20 + (numberAt(table.answerHash, index) ?? 0);
  const keys = new Float64Array(rows.map(keyOf));
  return createHash("sha256").update(keys.sort()).digest().readUIntBE(0, 6) % SEEDS;
}

/** The cheap verdicts stand, surest first, down to where the checks have found too many that disagree. */
function routeByChecks(rows: readonly JudgedRow[], { stopAfter }: Proof, seed: Seed, scale: Scale): Routing {
  const firstRound = rows.filter((row) => row.isDrawn || !hasCheapVerdict(row));
  if (firstRound.some(isWaiting)) return { rounds: [firstRound], found: [], stop: null };
  const surestFirst = (a: JudgedRow, b: JudgedRow): number =>
    levelOf(b) - levelOf(a) || tieBreakOf(seed, a) - tieBreakOf(seed, b);
  const disagreeing = firstRound.filter((row) => hasCheapVerdict(row) && findDiscord(scale, row) !== null);
  const found = disagreeing.sort(surestFirst).slice(0, stopAfter);
  const stop = found[stopAfter - 1] ?? null;
  for (const row of rows) {
    const isUpToStop = hasCheapVerdict(row) && (stop === null || surestFirst(row, stop) <= 0);
    // A check that failed leaves its row ungraded.
    row.fate = !isUpToStop ? "sent" : !row.isDrawn ? "kept" : row.reference?.verdict ? "checked" : "sent";
  }
  const secondRound = rows.filter((row) => row.fate === "sent" && !row.isDrawn && hasCheapVerdict(row));
  return { rounds: [firstRound, secondRound], found, stop };
}

export function proveLimit(
  rows: readonly JudgedRow[],
  { maxFlipped, delta }: Pick<Proof, "maxFlipped" | "delta">,
  { names, seed, scale }: { names: JudgeNames; seed: Seed; scale: Scale },
): Method {
  const proof = { maxFlipped, delta, ...planChecks(rows.length, maxFlipped, delta) };
  for (const row of rows) row.isDrawn = drawUnit(seed, `draw:${row.id}`) < proof.rate;
  const terms = present([
    maxFlipped,
    delta !== readDelta() && `delta=${delta}`,
    scale.tolerance && `tolerance=${scale.tolerance}`,
  ]);
  return {
    instrument: `${quoteName(names.first)}+${quoteName(names.reference)}@${PROVED_LIMIT}${terms.join()}`,
    seed,
    rate: proof.rate,
    proof,
    asksFirst: () => true,
    route: (all) => routeByChecks(all, proof, seed, scale),
  };
}

/** `proveLimit`, for the limit that the options give. */
export function proveAsked(
  rows: readonly JudgedRow[],
  run: SettledRun,
  names: JudgeNames,
  asked: GradeOptions,
): Method {
  const limit = { maxFlipped: asked.maxFlipped as number, delta: readDelta(asked.delta) };
  return proveLimit(rows, limit, {
    names,
    seed: readSeed(asked.seed ?? deriveSeed(rows, run)),
    scale: run.table.scale,
  });
}

function routeByFate(rows: readonly JudgedRow[], fateOf: (row: JudgedRow) => Fate): Routing {
  for (const row of rows) row.fate = fateOf(row);
  return { rounds: [rows.filter(({ fate }) => fate !== "kept")], found: [], stop: null };
}

/** What `twoStageGrader` does at these cutoffs, with the same identity and the same draw. */
export function runCutoffs(policy: Policy, audit: number, { names, seed }: { names: JudgeNames; seed: Seed }): Method {
  function fateOf({ id, category, first }: JudgedRow): Fate {
    if (!clears(first?.probability ?? null, cutoffFor(policy, category))) return "sent";
    return drawUnit(seed, id) < audit ? "checked" : "kept";
  }
  return {
    instrument: nameInstrument(names.first, names.reference, policy),
    seed: audit > 0 ? seed : null,
    rate: audit,
    proof: null,
    asksFirst: ({ category }) => cutoffFor(policy, category) !== "never",
    route: (rows) => routeByFate(rows, fateOf),
  };
}

export function useOneJudge(judge: Stage, names: JudgeNames): Method {
  return {
    instrument: quoteName(names[judge]),
    seed: null,
    rate: undefined,
    proof: null,
    only: judge,
    asksFirst: () => judge === "first",
    route: (rows) => routeByFate(rows, () => (judge === "first" ? "kept" : "sent")),
  };
}

/** The calls that a run needs next, all of one judge. With none, it is finished. */
export interface Round {
  readonly judge: Stage;
  readonly rows: readonly JudgedRow[];
  readonly routing: Routing;
}

export function findNextRound(rows: readonly JudgedRow[], method: Method): Round {
  const unasked = rows.filter((row) => !row.first && method.asksFirst(row));
  if (unasked.length > 0) return { judge: "first", rows: unasked, routing: { rounds: [], found: [], stop: null } };
  const routing = method.route(rows);
  return { judge: "reference", rows: routing.rounds.flat().filter(isWaiting), routing };
}
