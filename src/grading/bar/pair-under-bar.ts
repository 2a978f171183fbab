import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../base/input-error.js";
import { omit, pick } from "../../base/objects.js";
import { isPassFail, type Scale, type ScaleOptions } from "../../base/scale.js";
import { list, present, quote } from "../../base/words.js";
import { findSlices, requireMembers } from "../measure/slices.js";
import type { PairOptions, TallyOptions } from "../pair/options.js";
import { keepRows, pairRuns, readAndPair } from "../pair/pair-runs.js";
import type { Pairing } from "../pair/pairing.js";
import { listCategories, scaleOf } from "../pair/tally.js";
import { type ReadOptions, readingFlags } from "../read/options.js";
import { type RuleCheck, requireRulesUsed } from "../read/require-fit.js";
import { type BarFile, dropAbsentCategories, requireGroupsForEach } from "./bar-file.js";
import {
  findFixedReading,
  findRulesThatMustGovern,
  readingOver,
  readingUnder,
  warnOfLostClusters,
} from "./bar-reading.js";
import { commitOrder, firstCommitOf, firstCommitWith } from "./git-history.js";
import type { BarHistory, OriginalJudgement, RunStanding } from "./judged-run.js";
import { judgeRun } from "./judgement.js";
import { lockPathOf } from "./lock.js";
import { listScopes, mentionsIn, requireSlices } from "./slice-names.js";

type GivenRuns = PairOptions | TallyOptions;

/** A tally keeps each verdict's label, so of the reading options only the scale applies to it. */
function pairBy(reading: ReadOptions, runs: GivenRuns, checkRules: RuleCheck): Promise<Pairing> {
  if ("tally" in runs) return pairRuns({ ...runs, ...pick(reading, "scale", "labels", "tolerance") });
  return readAndPair({ ...runs, ...reading }, checkRules);
}

/**
 * Judges the runs by an amended bar's first version. How runs are read is part of a bar, so where an amendment changed
 * that, they are read again. `runs` holds the user's own reading options, and `pairing` is under the present bar.
 */
async function judgeByOriginal(bar: BarFile, runs: GivenRuns, pairing: Pairing): Promise<OriginalJudgement | null> {
  const content = bar.original;
  if (!content) return null;
  try {
    const fixed = findFixedReading(content, runs);
    const isReadAlike = isDeepStrictEqual(fixed, findFixedReading(bar.data, runs));
    // The review itself has checked that the user's rules govern something, and a clash with them is no error here.
    const { tally } = isReadAlike
      ? pairing
      : await pairBy(readingOver(fixed, runs), { ...runs, answers: undefined }, () => {});
    const slices = findSlices(tally, content.groups);
    for (const criterion of content.criteria) if (criterion.in) requireMembers(slices, criterion.in, "A criterion");
    return { ...judgeRun(tally, content, content.cutoffs), content, fault: null };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { outcome: "inconclusive", criteria: [], safeguards: [], content, fault: error.message };
  }
}

/** Gathers what can be shown of which came first, the bar or each run. */
async function listStandings(bar: BarFile, { inputs }: Pairing, asksGit: boolean): Promise<RunStanding[]> {
  const { registeredAt } = bar.record.amendments.at(-1) ?? bar.record;
  const findCommit = (): Promise<string | null> =>
    registeredAt ? firstCommitWith(lockPathOf(bar.name), registeredAt) : firstCommitOf(bar.name);
  const barCommit = asksGit ? await findCommit() : null;
  const seen = new Set([...bar.record.seen.map((run) => run.sha256), ...(bar.data.chosenOn ?? [])]);
  const runs = inputs.filter(({ role }) => role !== "questions");
  return Promise.all(
    runs.map(async ({ name, sha256 }) => ({
      name,
      seen: sha256 === null ? null : seen.has(sha256),
      committed: await commitOrder(sha256 === null ? null : barCommit, name),
    })),
  );
}

/** The verdicts that a tally brings along are held to the bar as if they had been given as options. */
function toScaleOptions(scale: Scale): ScaleOptions {
  if (isPassFail(scale)) return {};
  return scale.ordered ? { scale: scale.labels, tolerance: scale.tolerance || undefined } : { labels: scale.labels };
}

const UNCHECKED = "The bar fixes reading options, and nothing shows that the tally was counted by them.";

/** Some runs, ready to be judged by a bar. */
export interface UnderBar {
  readonly pairing: Pairing;
  readonly barHistory: BarHistory;
}

/** Checks a bar against the runs that were read under it. `runs` holds the user's own reading options. */
export async function fitBar(written: BarFile, runs: GivenRuns, read: Pairing, asksGit: boolean): Promise<UnderBar> {
  const isTally = "tally" in runs;
  const { bar, absent } = dropAbsentCategories(written, read);
  const onBar = present([
    isTally && readingFlags(omit(bar.data, "scale", "labels", "tolerance")).length > 0 && UNCHECKED,
    absent.length > 0 && `The bar has a cutoff for ${list(absent, 5, quote)}, of which this run has no row.`,
    ...(isTally ? [] : warnOfLostClusters(bar.data, read)),
  ]);
  const { reading } = readingUnder(bar, runs);
  const stored = isTally && !reading.scale && !reading.labels ? toScaleOptions(scaleOf(read.tally)) : {};
  const { notFixed } = readingUnder(bar, { ...runs, ...stored });
  requireGroupsForEach(bar);
  const mentions = [...mentionsIn(bar.data.cutoffs, ["cutoffs"]), ...listScopes(bar.data.criteria, "criteria")];
  requireSlices(bar, mentions, listCategories(read.tally));
  const barHistory = {
    bar: bar.record,
    runs: await listStandings(bar, read, asksGit),
    readingNotFixed: notFixed,
    beforeAmendments: await judgeByOriginal(bar, runs, read),
  };
  return { pairing: { ...read, warnings: [...read.warnings, ...onBar] }, barHistory };
}

/** Reads the runs as the bar says. A tally was counted elsewhere, where the bar's reading options could not reach. */
export async function pairUnder(bar: BarFile, given: GivenRuns, asksGit: boolean): Promise<UnderBar> {
  // An amended bar may need the rows twice.
  const runs = "tally" in given || !bar.original ? given : await keepRows(given);
  const { reading } = readingUnder(bar, runs);
  const read = await pairBy(reading, runs, (own) => requireRulesUsed(own, findRulesThatMustGovern(runs, reading)));
  return fitBar(bar, runs, read, asksGit);
}
