import { omit } from "../../base/objects.js";
import { isPassFail, type Scale, type ScaleOptions } from "../../base/scale.js";
import { list, present, quote } from "../../base/words.js";
import type { PairOptions, TallyOptions } from "../pair/options.js";
import { keepRows } from "../pair/pair-runs.js";
import type { Pairing } from "../pair/pairing.js";
import { listCategories, scaleOf } from "../pair/tally.js";
import { readingFlags } from "../read/options.js";
import { requireRulesUsed } from "../read/require-fit.js";
import { type BarFile, dropAbsentCategories, requireGroupsForEach } from "./bar-file.js";
import { findRulesThatMustGovern, readingUnder, warnOfLostClusters } from "./bar-reading.js";
import { commitOrder, firstCommitOf, firstCommitWith } from "./git-history.js";
import type { BarHistory } from "./judged-run.js";
import { lockPathOf } from "./lock.js";
import { findOriginal, judgeByOriginal, pairBy } from "./original-bar.js";
import { mentionsIn, requireSlices } from "./slice-names.js";

/** Checks the bar's names against the runs, and gathers what can be shown of which came first. */
export async function gatherBarHistory(
  bar: BarFile,
  given: PairOptions | TallyOptions,
  pairing: Pairing,
  readingNotFixed: string[],
  asksGit: boolean,
): Promise<BarHistory> {
  const named = bar.data.criteria.flatMap((criterion, index) =>
    criterion.in === undefined ? [] : [{ name: criterion.in, path: ["criteria", index, "in"] }],
  );
  requireGroupsForEach(bar);
  requireSlices(bar, [...mentionsIn(bar.data.cutoffs, ["cutoffs"]), ...named], listCategories(pairing.tally));
  let barCommit: string | null = null;
  if (asksGit) {
    barCommit = await (bar.version
      ? firstCommitWith(lockPathOf(bar.name), bar.version.registeredAt)
      : firstCommitOf(bar.name));
  }
  const seen = new Set([...bar.record.seen.map((run) => run.sha256), ...(bar.data.chosenOn ?? [])]);
  const runs = await Promise.all(
    pairing.inputs
      .filter(({ role }) => role !== "questions")
      .map(async ({ name, sha256 }) => ({
        name,
        seen: sha256 === null ? null : seen.has(sha256),
        committed: await commitOrder(sha256 === null ? null : barCommit, name),
      })),
  );
  return { bar: bar.record, runs, readingNotFixed, beforeAmendments: await judgeByOriginal(bar, given, pairing) };
}

/** The verdicts that a tally brings along are held to the bar as if they had been given as options. */
function toScaleOptions(scale: Scale): ScaleOptions {
  if (isPassFail(scale)) return {};
  return scale.ordered ? { scale: scale.labels, tolerance: scale.tolerance || undefined } : { labels: scale.labels };
}

const UNCHECKED = "The bar fixes reading options, and nothing shows that the tally was counted by them.";

/** Reads the runs as the bar says. A tally was counted elsewhere, where the bar's reading options could not reach. */
export async function pairUnder(
  bar: BarFile,
  given: PairOptions | TallyOptions,
  asksGit: boolean,
): Promise<{ pairing: Pairing; barHistory: BarHistory }> {
  // An amended bar may need the rows twice.
  const runs = "tally" in given || !findOriginal(bar) ? given : await keepRows(given);
  const { reading } = readingUnder(bar, runs);
  const read = await pairBy(reading, runs, (own) => requireRulesUsed(own, findRulesThatMustGovern(runs, reading)));
  const isUnchecked = "tally" in runs && readingFlags(omit(bar.data, "scale", "labels", "tolerance")).length > 0;
  const { bar: fitted, absent } = dropAbsentCategories(bar, read);
  const onBar = present([
    isUnchecked && UNCHECKED,
    absent.length > 0 && `The bar has a cutoff for ${list(absent, 5, quote)}, of which this run has no row.`,
    ...("tally" in runs ? [] : warnOfLostClusters(bar.data, read)),
  ]);
  const pairing = { ...read, warnings: [...read.warnings, ...onBar] };
  const stored = "tally" in runs && !reading.scale && !reading.labels ? toScaleOptions(scaleOf(read.tally)) : {};
  const { notFixed } = readingUnder(bar, { ...runs, ...stored });
  return { pairing, barHistory: await gatherBarHistory(fitted, runs, pairing, notFixed, asksGit) };
}
