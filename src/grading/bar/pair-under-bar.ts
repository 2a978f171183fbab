import { omit } from "../../base/objects.js";
import { isPassFail, type Scale, type ScaleOptions } from "../../base/scale.js";
import { list, present, quote } from "../../base/words.js";
import type { PairOptions, TallyOptions } from "../pair/options.js";
import { keepRows } from "../pair/pair-runs.js";
import type { Pairing } from "../pair/pairing.js";
import { scaleOf } from "../pair/tally.js";
import { readingFlags } from "../read/options.js";
import { requireRulesUsed } from "../read/require-fit.js";
import {
  type BarFile,
  dropAbsentCategories,
  findRulesThatMustGovern,
  gatherProvenance,
  readingUnder,
  warnOfLostClusters,
} from "./bar-file.js";
import type { Grounds } from "./judged-run.js";
import { findOriginal, judgeByOriginal, pairBy } from "./original-bar.js";

export async function gatherGrounds(
  bar: BarFile,
  runs: PairOptions | TallyOptions,
  pairing: Pairing,
  notFixed: string[],
  history: boolean,
): Promise<Grounds> {
  const provenance = await gatherProvenance(bar, pairing, notFixed, history);
  return { ...provenance, beforeAmendments: await judgeByOriginal(bar, runs, pairing) };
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
  history: boolean,
): Promise<{ pairing: Pairing; grounds: Grounds }> {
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
  return { pairing, grounds: await gatherGrounds(fitted, runs, pairing, notFixed, history) };
}
