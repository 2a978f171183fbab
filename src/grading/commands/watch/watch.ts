import { InputError } from "../../../base/input-error.js";
import { type Message, option, say } from "../../../base/message.js";
import { flag, numeric, type OptionsOf } from "../../../base/option-specs.js";
import { requireKnownOptions } from "../../../base/options.js";
import { toResult } from "../../../base/result.js";
import { list, lowerFirst, present, quote } from "../../../base/words.js";
import { sharingPipes } from "../../../io/files/pipes.js";
import { describeYaml } from "../../../io/files/yaml-file.js";
import { type Source, unpack } from "../../../io/records/records.js";
import { hideFolders } from "../../../report/method.js";
import { TESTS, type Test } from "../../bar/bar.js";
import { type BarFile, readBar, requireGroupsForEach } from "../../bar/bar-file.js";
import { readingUnder } from "../../bar/bar-reading.js";
import type { Criterion } from "../../bar/bar-schema.js";
import { warnOfMissingAudits } from "../../measure/audits.js";
import { idOf, joinRuns, listQuestions } from "../../pair/join.js";
import { PAIR_OPTIONS, type PairOptions } from "../../pair/options.js";
import { keepRows, planRuns, readRuns } from "../../pair/pair-runs.js";
import { buildPairing } from "../../pair/pairing.js";
import { isCheckable, scaleOf } from "../../pair/tally.js";
import { readClaim, readDelta } from "../../proof/claim.js";
import { listLimits, requireFittingScale } from "../../proof/limit.js";
import { READ_OPTIONS } from "../../read/options.js";
import { requireRulesUsed } from "../../read/require-fit.js";
import { cachingReader } from "../../read/run-cache.js";
import {
  followLogs,
  type Log,
  requireAudits,
  type ScopedLimit,
  type UnwatchedTest,
  type WatchResult,
} from "./alarm.js";
import {
  checkSelfProving,
  requireNumbersInOrder,
  requireOneHistory,
  warnOfLooserCutoffs,
  warnOfRepeatedAudits,
} from "./log-checks.js";

export type { WatchResult };

export const WATCH_OPTIONS = {
  bar: flag("<file>", "the pass bar whose limits to watch"),
  target: numeric("<agreement>", "in its place, the agreement that handled rows must keep"),
  delta: numeric("<chance>", "the risk of ever raising a false alarm (default: 0.05)"),
  ...READ_OPTIONS,
  questions: PAIR_OPTIONS.questions,
};
export type WatchOptions = OptionsOf<typeof WATCH_OPTIONS>;

function findLimits(target: number | undefined, bar: BarFile | undefined): ScopedLimit[] {
  if ((target === undefined) === (bar === undefined))
    throw new InputError(
      say`Say what to watch, with one of ${option("target", 0.99)} and ${option("bar", "bar.yaml")}.`,
    );
  if (target !== undefined && target > 0 && target < 0.5) {
    throw new InputError(
      say`${option("target")} is the share of handled rows that must agree, and ${target} is worse than a coin. Did you mean ${option("target", Number((1 - target).toPrecision(12)))}?`,
    );
  }
  if (!bar) return listLimits({ minAgreement: readClaim({ target }).target });
  requireGroupsForEach(bar);
  const limits = bar.data.criteria.flatMap((criterion) =>
    listLimits(criterion).map((limit) => ({ ...limit, in: criterion.in, each: criterion.each })),
  );
  if (limits.length > 0) return limits;
  throw bar.errorAt(
    ["criteria"],
    "no criterion can be watched. Add maxFlipped, maxShift, maxMissed or a numeric minAgreement.",
  );
}

function listUnwatched(criterion: Criterion): UnwatchedTest[] {
  const watched = new Set<Test>(listLimits(criterion).map(({ test }) => test));
  const others = TESTS.filter((test) => criterion[test] !== undefined && !watched.has(test));
  return others.map((test) => ({ test, slice: criterion.in ?? null, each: criterion.each ?? null }));
}

function warnOfUnwatched(unwatched: readonly UnwatchedTest[]): Message[] {
  const named = unwatched.map(
    ({ test, slice, each }) => test + (each ? ` in each ${each}` : slice ? ` in ${quote(slice)}` : ""),
  );
  return named.length > 0
    ? [say`Not watched, since only \`recut review\` judges it: the bar's ${list(named, 6)}.`]
    : [];
}

async function readLogs(
  sources: readonly Source[],
  given: Omit<PairOptions, "candidate">,
  bar: BarFile | undefined,
): Promise<Log[]> {
  const { questions } = await keepRows({ ...given, candidate: "" });
  const read = cachingReader((role) => role === "questions");
  const logs: Log[] = [];
  for (const [index, source] of sources.entries()) {
    const own = {
      ...given,
      questions,
      candidate: typeof source === "string" ? source : unpack(source, `run ${index + 1}`),
    };
    const reading = bar ? readingUnder(bar, own).reading : {};
    // A bar's rules for verdicts may be for the runs that it was measured on, so only the user's own must govern.
    const runs = await readRuns(planRuns({ ...own, ...reading }), read, (all) => requireRulesUsed(all, given));
    const joined = joinRuns(runs);
    const pairing = buildPairing(joined);
    const auditedIds = listQuestions(joined, ({ cell }) => isCheckable(cell)).map((at) => idOf(joined, at));
    const { input } = runs.candidate;
    logs.push({ ...pairing, name: input.name, input, auditedIds });
  }
  const names = hideFolders(logs.map(({ name }) => name));
  return logs.map((log, index) => ({ ...log, name: names[index] as string }));
}

/**
 * Watches the audits of a live grader's logs, oldest first. However often it is run, a false alarm stays unlikely.
 * @example
 * const logs = [1, 2, 3, 4].map((run) => `data/audited-${run}.jsonl`);
 * (await watch(logs, { target: 0.99 })).outcome; // "alarm"
 */
export async function watch(sources: readonly Source[], options: WatchOptions): Promise<WatchResult> {
  requireKnownOptions(options ?? {}, WATCH_OPTIONS, "watch");
  const { target, bar: path, delta, ...reading } = options ?? {};
  if (!Array.isArray(sources) || sources.length === 0)
    throw new InputError("Give a list of logs, oldest first, each of one whole run.");
  if (sources.every((source) => typeof source === "string")) requireNumbersInOrder(sources);
  const bar = path === undefined ? undefined : await readBar(path);
  const [limits, risk] = [findLimits(target, bar), readDelta(delta)];

  const logs = await sharingPipes(() => readLogs(sources, reading, bar));
  for (const log of logs) requireAudits(log);
  requireOneHistory(logs);
  const onSelfProving = checkSelfProving(logs, bar?.data);
  const scale = scaleOf(logs[0]?.tally ?? []);
  requireFittingScale(scale, limits, (test) => `The bar's ${test}`);

  const followed = followLogs(logs, limits, risk, bar?.data.groups);
  const empty = followed.limits.filter(({ audits }) => audits === 0);
  const unaudited = list([...new Set(empty.flatMap(({ slice }) => slice ?? []))], 5, quote);
  if (empty.length === followed.limits.length) {
    throw new InputError(
      unaudited
        ? `Nothing can be watched: the bar's limits are for ${unaudited}, and no audit in these logs falls there. Check the names, or add a limit for all rows.`
        : "Nothing can be watched: the cheap judge handled no row of these logs, so they have no audits.",
    );
  }
  const sideTables = logs[0]?.inputs.filter(({ role }) => role === "questions") ?? [];
  const unwatched = bar?.data.criteria.flatMap(listUnwatched) ?? [];
  return toResult("watch", {
    ...followed,
    scale,
    unwatched,
    inputs: [
      ...logs.map(({ input }) => ({ ...input, role: "run" as const })),
      ...sideTables,
      ...(bar ? [describeYaml(bar, "bar")] : []),
    ],
    warnings: present([
      ...onSelfProving,
      ...warnOfRepeatedAudits(logs),
      unaudited && `No audit fell in ${unaudited}, so the bar's limits there are not watched.`,
      ...warnOfUnwatched(unwatched),
      ...(bar ? warnOfLooserCutoffs(logs, bar.data) : []),
      ...logs.flatMap(({ name, tally, warnings }) => [
        ...warnings,
        ...warnOfMissingAudits(tally).map((warning) => `In ${name}, ${lowerFirst(warning)}`),
      ]),
    ]),
  });
}
