import { dirname, isAbsolute, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Cutoff } from "../../../base/cutoff.js";
import { groupBy } from "../../../base/group-by.js";
import { InputError } from "../../../base/input-error.js";
import { say } from "../../../base/message.js";
import type { OptionsOf } from "../../../base/option-specs.js";
import { type BySlice, entriesOf, type Groups, REST, requireKnownOptions } from "../../../base/options.js";
import { canonicalJson, present, quote } from "../../../base/words.js";
import { sharingPipes } from "../../../io/files/pipes.js";
import {
  describeYaml,
  type Mention,
  type Path,
  readYaml,
  requireMentions,
  type YamlFile,
} from "../../../io/files/yaml-file.js";
import { type BarFile, readBar } from "../../bar/bar-file.js";
import { findRulesThatMustGovern, readingUnder } from "../../bar/bar-reading.js";
import { findRequirement, REQUIREMENTS } from "../../bar/judged-run.js";
import { fitBar } from "../../bar/pair-under-bar.js";
import { listScopes, mentionsIn, requireSlices } from "../../bar/slice-names.js";
import { cellAt } from "../../pair/amounts.js";
import { idOf, joinRuns, type Questions } from "../../pair/join.js";
import { PAIR_OPTIONS, type PairOptions } from "../../pair/options.js";
import { planRuns, readRuns, withAnswers } from "../../pair/pair-runs.js";
import { buildPairing, type Pairing } from "../../pair/pairing.js";
import { listCategories } from "../../pair/tally.js";
import { numberAt } from "../../read/number-column.js";
import { readingIn } from "../../read/options.js";
import type { ReadRun } from "../../read/read-run.js";
import { requireRulesUsed } from "../../read/require-fit.js";
import { cachingReader } from "../../read/run-cache.js";
import { analyseStudy, type StudyResult } from "./analyse.js";
import type { StudyPart } from "./parts.js";
import { STUDY, type StudyDocument } from "./study-schema.js";

export type { StudyResult };

export const STUDY_OPTIONS = { ...REQUIREMENTS, answers: PAIR_OPTIONS.answers };
export type StudyOptions = OptionsOf<typeof STUDY_OPTIONS>;

type StudyFile = YamlFile<StudyDocument>;
type Entry = StudyDocument["comparisons"][number];

/** A comparison with the study's settings filled in, and its files found. */
interface Planned {
  readonly entry: Entry;
  readonly path: Path;
  readonly runs: PairOptions;
  /** The same files, with only the study's own reading options. */
  readonly given: PairOptions;
  readonly bar: BarFile | undefined;
}

async function planComparison(file: StudyFile, own: Entry, index: number, options: StudyOptions): Promise<Planned> {
  const { comparisons: _comparisons, ...shared } = file.data;
  const entry: Entry = { ...shared, ...own };
  for (const key of ["derive", "fields", "select", "prices", "instruments"] as const)
    Object.assign(entry, { [key]: { ...shared[key], ...own[key] } });
  entry.rows = Object.fromEntries([shared.rows, own.rows].flatMap((rows) => entriesOf<string>(rows)));
  const path = ["comparisons", index];
  const beside = (name: string): string => (isAbsolute(name) ? name : join(dirname(file.name), name));
  const bar = entry.bar === undefined ? undefined : await readBar(beside(entry.bar), findRequirement(options) !== null);
  if (!bar && entry.recut !== undefined) {
    throw file.errorAt(
      [...path, "recut"],
      "a re-cut belongs to a review, and this comparison has no bar. For other cutoffs, use alsoAt.",
    );
  }
  if (bar && (own.cutoffs !== undefined || (shared.cutoffs !== undefined && shared.bar !== undefined))) {
    const where = own.cutoffs === undefined ? ["cutoffs"] : [...path, "cutoffs"];
    throw file.errorAt(
      where,
      "a comparison with a bar takes its cutoffs from the bar. For stricter ones use recut, and for any others alsoAt.",
    );
  }
  const files = {
    reference: entry.reference && beside(entry.reference),
    candidate: beside(entry.candidate),
    repeat: entry.repeat && beside(entry.repeat),
    questions: entry.questions?.map(beside),
    randomLabels: entry.randomLabels,
    rankBy: entry.rankBy,
  };
  const given = { ...files, ...readingIn(entry) };
  return { entry, path, runs: bar ? { ...files, ...readingUnder(bar, given).reading } : given, given, bar };
}

function listById(joined: Questions): StudyPart["questions"] {
  return new Map(
    Array.from({ length: joined.count }, (_, at) => [
      idOf(joined, at),
      { cell: cellAt(joined, at), clusterHash: numberAt(joined.clusterHash, at) },
    ]),
  );
}

function requireInstruments(file: StudyFile, { entry, path }: Planned, { inputs }: Pairing): void {
  for (const { role, name, instruments } of inputs) {
    const wanted = role === "questions" ? undefined : entry.instruments?.[role === "candidate" ? role : "reference"];
    if (wanted === undefined || instruments[0] === wanted) continue;
    const found = instruments[0] === undefined ? "records no instrument" : `was graded by ${quote(instruments[0])}`;
    throw file.errorAt([...path, "instruments"], `the study expects ${quote(wanted)}, but ${name} ${found}.`);
  }
}

/** A rule for verdicts that several comparisons share need govern only one of them. */
function requireStudyRulesUsed(ruled: ReadonlyMap<Planned, readonly ReadRun[]>): void {
  const entries = [...ruled].map(([plan, runs]) => ({ runs, rules: findRulesThatMustGovern(plan.given, plan.runs) }));
  const sharing = groupBy(entries, ({ rules }) =>
    canonicalJson([rules.passAt, rules.verdictKey, rules.pass, rules.fail]),
  );
  for (const same of sharing.values()) {
    const runs = same.flatMap((entry) => entry.runs);
    requireRulesUsed(runs, same[0]?.rules ?? {});
  }
}

function requireStudyNames(file: StudyFile, planned: readonly Planned[], categories: readonly string[]): void {
  const settingsIn = (own: Partial<Entry>, path: Path): Mention[] => [
    ...(["cutoffs", "recut"] as const).flatMap((key) => mentionsIn(own[key], [...path, key])),
    ...(own.alsoAt ?? []).flatMap((cutoffs, index) => mentionsIn(cutoffs, [...path, "alsoAt", index])),
    ...(["first", "reference"] as const).flatMap((stage) =>
      mentionsIn(own.prices?.[stage], [...path, "prices", stage]),
    ),
  ];
  const { comparisons, choices = [] } = file.data;
  const mentions = [
    ...settingsIn(file.data, []),
    ...comparisons.flatMap((own, index) => settingsIn(own, ["comparisons", index])),
    ...listScopes(choices, "choices"),
  ];
  requireSlices(file, mentions, categories, Object.keys(gatherGroups(file, planned)));
}

function gatherGroups(file: StudyFile, planned: readonly Planned[]): Groups {
  const groups = new Map(Object.entries(file.data.groups ?? {}));
  for (const { bar } of planned) {
    for (const [group, members] of Object.entries(bar?.data.groups ?? {})) {
      if (!isDeepStrictEqual(new Set(groups.get(group) ?? members), new Set(members))) {
        throw file.errorAt(
          ["groups", group],
          `the group ${quote(group)} has other categories in ${bar?.name}. Make the two agree.`,
        );
      }
      groups.set(group, members);
    }
  }
  return Object.fromEntries(groups);
}

/** A study's settings may name categories that only some of its comparisons have. */
function settingsFor(
  { entry, bar }: Planned,
  { tally }: Pairing,
  all: Groups,
  evals: number | undefined,
): Pick<StudyPart, "options" | "alsoAt"> {
  const categories = listCategories(tally);
  const groups = Object.fromEntries(
    Object.entries(all)
      .map(([group, members]) => [group, members.filter((member) => categories.includes(member))] as const)
      .filter(([, members]) => members.length > 0),
  );
  const narrowed = <Value extends number | string>(setting: BySlice<Value> | undefined): Record<string, Value> =>
    Object.fromEntries(
      entriesOf(setting).filter(([name]) => name === REST || categories.includes(name) || Object.hasOwn(groups, name)),
    );
  const cutoffs = bar ? bar.data.cutoffs : entry.cutoffs;
  const cutoff =
    entriesOf<Cutoff>(cutoffs).length === 0 ? undefined : { [REST]: "never" as const, ...narrowed<Cutoff>(cutoffs) };
  const prices = { first: narrowed<number>(entry.prices?.first), reference: narrowed<number>(entry.prices?.reference) };
  const alsoAt = (entry.alsoAt ?? [])
    .map((other) => narrowed<Cutoff>(other))
    .filter((other) => entriesOf(other).length > 0);
  return { options: { groups, cutoff, prices, evals }, alsoAt };
}

/**
 * Runs every comparison and review that a study's YAML file names.
 * @example
 * (await study("data/study.yaml")).comparisons.map(({ name }) => name); // ["model 1", "offline", "model 2"]
 */
export function study(path: string, options: StudyOptions = {}): Promise<StudyResult> {
  return sharingPipes(() => runStudy(path, options));
}

async function runStudy(path: string, options: StudyOptions): Promise<StudyResult> {
  requireKnownOptions(options, STUDY_OPTIONS, "study");
  const file = await readYaml(path, STUDY);
  const { comparisons, choices = [], history = true, evals } = file.data;
  const names = comparisons.map(({ name }) => name);
  const twice = names.findIndex((name, index) => names.indexOf(name) !== index);
  if (twice >= 0)
    throw file.errorAt(["comparisons", twice, "name"], `two comparisons are named ${quote(names[twice])}.`);
  const chosenOn = choices.flatMap((choice, index) =>
    choice.chosenOn.map((name) => ({ name, path: ["choices", index, "chosenOn"] })),
  );
  requireMentions(file, chosenOn, names, "comparison of this study");

  const planned: Planned[] = [];
  for (const [index, entry] of comparisons.entries()) planned.push(await planComparison(file, entry, index, options));
  const { answers, ...requirements } = options;
  if (findRequirement(requirements) && !planned.some(({ bar }) => bar))
    throw new InputError(say`${path} names no bar, which ${findRequirement(requirements)} needs.`);

  const read = cachingReader();
  const paired: { plan: Planned; pairing: Pairing; questions: StudyPart["questions"] }[] = [];
  const ruled = new Map<Planned, readonly ReadRun[]>();
  for (const plan of planned) {
    const noteRules = (own: readonly ReadRun[]): unknown => ruled.set(plan, own);
    const runs = await readRuns(planRuns({ ...plan.runs, answers }), read, noteRules);
    const joined = joinRuns(runs);
    const pairing = buildPairing(joined);
    const questions = planned.length > 1 || choices.length > 0 ? listById(joined) : new Map();
    requireInstruments(file, plan, pairing);
    paired.push({ plan, pairing: answers ? await withAnswers(pairing, runs, plan.runs) : pairing, questions });
  }
  requireStudyRulesUsed(ruled);
  requireStudyNames(file, planned, [...new Set(paired.flatMap(({ pairing }) => listCategories(pairing.tally)))]);

  const parts: StudyPart[] = [];
  for (const { plan, pairing, questions } of paired) {
    const { entry, bar, given } = plan;
    const fitted = bar ? await fitBar(bar, given, pairing, history) : { pairing, barHistory: null };
    const settings = settingsFor(plan, pairing, gatherGroups(file, planned), evals);
    parts.push({ name: entry.name, ...fitted, questions, recut: entry.recut, ...settings });
  }
  const bars = present(planned.map(({ bar }) => bar)).map((bar) => describeYaml(bar, "bar"));
  return analyseStudy(file, parts, bars, requirements);
}
