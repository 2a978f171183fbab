import type { Cutoff } from "../../base/cutoff.js";
import { thinned } from "../../base/cutoff-grid.js";
import { groupBy } from "../../base/group-by.js";
import { InputError } from "../../base/input-error.js";
import { type BySlice, entriesOf, REST } from "../../base/options.js";
import type { Outcome } from "../../base/result.js";
import { quote } from "../../base/words.js";
import { sum } from "../../stats/counts.js";
import { listProbabilities } from "../measure/curve.js";
import { snapToGrid } from "../measure/grid-tally.js";
import { type CutoffMap, findCutoffsAsRun, isHandledAsRun, routeUnder } from "../measure/route.js";
import { shortenCutoff } from "../measure/short-cutoff.js";
import { byCategory, findSlices, resolveCutoffs, type Slices } from "../measure/slices.js";
import { findClustering } from "../pair/clusters.js";
import type { Tally } from "../pair/tally.js";
import { mergeCells } from "../pair/tally-builder.js";
import { categoryOf } from "../read/row.js";
import type { Bar } from "./bar-schema.js";
import { type Judgement, judgeRun, listChecks } from "./judgement.js";

export type Cutoffs = Readonly<Record<string, Cutoff>>;

export function strictness(cutoff: Cutoff): number {
  return cutoff === "never" ? 2 : cutoff;
}

/** The categories of a group, of a category, or with null of all rows. */
export function listMembers({ parts, groups }: Slices, slice: string | null): readonly string[] {
  return slice === null ? parts : (groups.get(slice) ?? [slice]);
}

/** A cutoff for each category by name, from the first of some layers that has one. */
export function toSetting(slices: Slices, ...layers: CutoffMap[]): Cutoffs {
  const cutoffOf = (part: string): Cutoff => layers.flatMap((layer) => layer.get(part) ?? [])[0] ?? "never";
  return Object.fromEntries(slices.parts.map((part) => [slices.categories.length > 0 ? part : REST, cutoffOf(part)]));
}

/** Each category's cutoff once `change` is laid over `base`. */
export function overlaid(slices: Slices, base: BySlice<Cutoff> | undefined, change: BySlice<Cutoff>): Cutoffs {
  resolveCutoffs(slices, change);
  return toSetting(slices, byCategory(slices, change, "cutoff"), resolveCutoffs(slices, base));
}

/** Why `cutoffs` would let the cheap judge decide more than the bar does, or null where they would not. */
export function findLoosening(tally: Tally, bar: Bar, cutoffs: BySlice<Cutoff>): string | null {
  const slices = findSlices(tally, bar.groups);
  const [own, given] = [resolveCutoffs(slices, bar.cutoffs), resolveCutoffs(slices, cutoffs)];
  const where = (part: string): string => (slices.categories.length > 0 ? ` for ${quote(part)}` : "");
  for (const [part, cutoff] of given) {
    const limit = own.get(part) ?? null;
    if (limit !== null && cutoff !== null && strictness(cutoff) < strictness(limit)) {
      return `The cutoff ${cutoff}${where(part)} is looser than the bar's own, ${limit}`;
    }
  }
  // A bar without cutoffs takes a log as it ran.
  const gained =
    entriesOf(bar.cutoffs).length === 0 &&
    tally.find((cell) => !isHandledAsRun(cell) && routeUnder(given, cell) === "handled");
  return gained
    ? `The cutoff${where(categoryOf(gained))} is looser than the log's own: it handles a row escalated at ${gained.probability}`
    : null;
}

/** The cutoffs of a re-cut, or null where it changes nothing. A looser one is refused. */
export function resolveRecut(tally: Tally, bar: Bar, change: BySlice<Cutoff> | undefined): Cutoffs | null {
  if (change === undefined || entriesOf(change).length === 0) return null;
  const slices = findSlices(tally, bar.groups);
  const cutoffs = overlaid(slices, bar.cutoffs, change);
  const loosening = findLoosening(tally, bar, cutoffs);
  if (loosening) {
    throw new InputError(
      `${loosening}. A review may only tighten; to loosen, amend the bar and register it again, naming this run as seen.`,
    );
  }
  const own = resolveCutoffs(slices, bar.cutoffs);
  return [...resolveCutoffs(slices, cutoffs)].some(([part, cutoff]) => cutoff !== own.get(part)) ? cutoffs : null;
}

/** Each try goes through the tally, so a large one gets a grid of cutoffs. */
function mostTried(tally: Tally): number {
  return Math.max(300, 4e6 / sum(tally.map(({ clusters }) => 1 + (clusters?.length ?? 0) / 2)));
}

/**
 * The loosest stricter cutoffs, for the slices that failed, at which the whole bar passes; null with none. Agreement is
 * not monotone in the cutoff, so each is tried: one cutoff for all failed slices, then a looser one for each by itself.
 */
export function passingRecut(
  whole: Tally,
  bar: Bar,
  failed: Judgement,
  at: BySlice<Cutoff> | undefined,
): Cutoffs | null {
  const slices = findSlices(whole, bar.groups);
  const current = resolveCutoffs(slices, at);
  const names = [...new Set(listChecks(failed, "fail").map(({ slice }) => slice))];
  const lowestHandled = findCutoffsAsRun(whole);
  const recorded = listProbabilities(whole.filter((cell) => routeUnder(current, cell) === "handled"));
  const base = new Map(slices.parts.map((part) => [part, current.get(part) ?? lowestHandled.get(part) ?? "never"]));
  const tried = thinned(recorded, mostTried(whole))
    .map((cutoff) => shortenCutoff(whole, cutoff))
    .reverse();
  const tally = snapToGrid(whole, [...tried, ...[...base.values()].filter((cutoff) => cutoff !== "never")]);
  // Clusters are slow to go through, and only the test of leniency is easier with them. So most tries fail without them.
  const unclustered =
    findClustering(tally) === "named" &&
    mergeCells(tally.map((cell) => ({ ...cell, independent: true, largestCluster: null, clusters: null })));
  const criteria = bar.criteria.map((own) => ({ ...own, notLenientAt: undefined, confidence: undefined }));
  const withoutLeniency = { ...bar, criteria };

  function raised(raises: ReadonlyMap<string | null, number>): Map<string, Cutoff> {
    const cutoffs = new Map(base);
    for (const [name, cutoff] of raises) {
      for (const part of listMembers(slices, name))
        if (cutoff > strictness(cutoffs.get(part) ?? "never")) cutoffs.set(part, cutoff);
    }
    return cutoffs;
  }
  const passes = (raises: ReadonlyMap<string | null, number>): boolean => {
    const setting = toSetting(slices, raised(raises));
    const judge = (cells: Tally, by: Bar): Outcome => judgeRun(cells, by, setting, { estimatesRows: false }).outcome;
    const meetsValues = !unclustered || judge(unclustered, withoutLeniency) !== "fail";
    return meetsValues && judge(tally, bar) === "pass";
  };
  const common = tried.find((cutoff) => passes(new Map(names.map((name) => [name, cutoff]))));
  if (common === undefined) return null;
  const raises = new Map(names.map((name) => [name, common]));
  for (const name of names.length > 1 ? names.slice(0, 10) : []) {
    raises.set(name, tried.find((cutoff) => cutoff < common && passes(new Map(raises).set(name, cutoff))) ?? common);
  }
  return bySlice(slices, raised(raises), resolveCutoffs(slices, bar.cutoffs));
}

/** The cutoffs that differ from `before`, under the fewest names: all rows', a group's, or else the category's. */
export function bySlice(slices: Slices, cutoffs: CutoffMap, before: CutoffMap): Cutoffs {
  const left = new Set(slices.parts.filter((part) => cutoffs.get(part) !== before.get(part)));
  const named: [string, Cutoff][] = [];
  const alone = slices.parts.map((part) => [part, [part]] as const);
  for (const [name, members] of [[REST, slices.parts] as const, ...slices.groups, ...alone]) {
    const [cutoff, ...others] = new Set(members.map((member) => cutoffs.get(member) ?? "never"));
    if (cutoff === undefined || others.length > 0 || !members.every((member) => left.has(member))) continue;
    named.push([name, cutoff]);
    for (const member of members) left.delete(member);
  }
  return Object.fromEntries(named);
}

/** The same cutoffs in the fewest entries: the commonest for all rows, and then the exceptions. */
export function condenseCutoffs(slices: Slices, cutoffs: CutoffMap): Cutoffs {
  const alike = groupBy(cutoffs.values(), (cutoff) => cutoff ?? "never");
  const [commonest] = [...alike].reduce((most, entry) => (entry[1].length > most[1].length ? entry : most));
  const everywhere = new Map(slices.parts.map((part) => [part, commonest]));
  return { [REST]: commonest, ...bySlice(slices, cutoffs, everywhere) };
}
