import type { Cutoff } from "../../base/cutoff.js";
import { InputError } from "../../base/input-error.js";
import { fieldOption, option, say } from "../../base/message.js";
import { flag, numeric, type OptionsOf } from "../../base/option-specs.js";
import { type BySlice, entriesOf, type Groups, REST, requireShare } from "../../base/options.js";
import { cutoffFlag, memberList, named, stagePrices } from "../../base/parsers.js";
import { list, quote, suggest } from "../../base/words.js";
import { type Cell, listCategories, type Tally } from "../pair/tally.js";
import { categoryOf, UNCATEGORISED } from "../read/row.js";
import type { CutoffMap } from "./route.js";

/** Dollars a verdict. */
export interface Prices {
  readonly first?: BySlice<number> | undefined;
  readonly reference?: BySlice<number> | undefined;
}

export const COMPARE_OPTIONS = {
  cutoff: flag<BySlice<Cutoff>>(
    "<[slice=]p>",
    "the lowest probability that stands, or never; a slice without one goes to the trusted judge",
    named(cutoffFlag, { example: "recall=0.9", bareName: REST, splitAt: "last" }),
  ),
  groups: flag<Groups>(
    "<name=a,b>",
    "a named set of categories; write \\, for a comma in a name",
    named(memberList, { example: "tricks=trick_a,trick_b" }),
  ),
  prices: flag<Prices | null>(
    "<stage[.slice]=dollars>",
    "dollars a verdict, for the stage first or reference",
    stagePrices,
  ),
  evals: numeric("<n>", "also give the cost of a training run of n evals"),
};
/** The cutoffs, groups and prices of a comparison or a sweep. With no cutoff, the run is taken as recorded. */
export type CompareOptions = OptionsOf<typeof COMPARE_OPTIONS>;

/** The slices of a tally. Every row is in one of `parts`, which are the categories or, with none, a stand-in. */
export interface Slices {
  readonly categories: readonly string[];
  readonly parts: readonly string[];
  readonly groups: ReadonlyMap<string, readonly string[]>;
}

export const NO_CATEGORIES = say`The rows have no categories: name the column with ${fieldOption("category")}, or add ${option("questions", "FILE")}.`;

export function findSlices(tally: Tally, groups: Groups = {}): Slices {
  const categories = listCategories(tally);
  for (const [group, members] of Object.entries(groups)) {
    if (categories.includes(group) || group === REST) {
      throw new InputError(`The group ${quote(group)} has the name of a category or of all rows. Give it another.`);
    }
    if (!Array.isArray(members) || members.length === 0) {
      throw new InputError(`The group ${quote(group)} needs a list of categories.`);
    }
    const unknown = members.find((member) => !categories.includes(member));
    if (unknown !== undefined) {
      const remedy = categories.length === 0 ? NO_CATEGORIES : suggest(unknown, categories);
      throw new InputError(say`The group ${quote(group)} lists ${quote(unknown)}, which is no category. ${remedy}`);
    }
  }
  return {
    categories,
    parts: categories.length > 0 ? categories : [UNCATEGORISED],
    groups: new Map(Object.entries(groups).map(([group, members]) => [group, [...new Set(members)]])),
  };
}

/** The categories that a name stands for. `what` says who is asking, for the message. */
export function requireMembers({ categories, groups }: Slices, name: string, what: string): readonly string[] {
  const members = groups.get(name) ?? (categories.includes(name) ? [name] : undefined);
  if (members) return members;
  const remedy = categories.length === 0 ? NO_CATEGORIES : suggest(name, [...categories, ...groups.keys()]);
  throw new InputError(say`${what} names ${quote(name)}, which is no category or group. ${remedy}`);
}

/** Gives each category its most specific value: its own, then its group's, then the bare one. */
export function byCategory<Value extends number | string>(
  slices: Slices,
  setting: BySlice<Value> | undefined,
  what: string,
): Map<string, Value> {
  const given = new Map(entriesOf(setting));
  for (const name of given.keys()) if (name !== REST) requireMembers(slices, name, `The ${what}`);
  const values = new Map<string, Value>();
  for (const category of slices.parts) {
    const groups = [...slices.groups].filter(([group, members]) => given.has(group) && members.includes(category));
    const fromGroups = new Set(groups.map(([group]) => given.get(group)));
    if (fromGroups.size > 1 && !given.has(category)) {
      throw new InputError(
        `The groups ${list(groups.map(([group]) => quote(group)))} each give ${quote(category)} another ${what}. ` +
          "Give that category one of its own.",
      );
    }
    const value = given.get(category) ?? [...fromGroups][0] ?? given.get(REST);
    if (value !== undefined) values.set(category, value);
  }
  return values;
}

/** Each category's cutoff, or null for all of them where none is given and the run is taken as recorded. */
export function resolveCutoffs(slices: Slices, setting: BySlice<Cutoff> | undefined): CutoffMap {
  const entries = entriesOf(setting);
  for (const [, cutoff] of entries) if (cutoff !== "never") requireShare(cutoff, "A cutoff");
  const given = byCategory(slices, setting, "cutoff");
  return new Map(slices.parts.map((part) => [part, entries.length === 0 ? null : (given.get(part) ?? "never")]));
}

/** The cells of all rows (under null), then of each group and each category, each in the tally's order. */
export function cellsBySlice(tally: Tally, { groups, categories }: Slices): Map<string | null, Tally> {
  const ofCategory = new Map(categories.map((category): [string, Cell[]] => [category, []]));
  for (const cell of tally) ofCategory.get(categoryOf(cell))?.push(cell);
  const ofGroups = [...groups].map(([group, members]): [string, Tally] => [group, cellsIn(tally, members)]);
  return new Map<string | null, Tally>([[null, tally], ...ofGroups, ...ofCategory]);
}

export function cellsIn(tally: Tally, categories: readonly string[]): Tally {
  const wanted = new Set(categories);
  return tally.filter((cell) => wanted.has(categoryOf(cell)));
}

export function numericCutoffs(setting: BySlice<Cutoff> | undefined): number[] {
  return entriesOf(setting).flatMap(([, cutoff]) => (typeof cutoff === "number" ? cutoff : []));
}
