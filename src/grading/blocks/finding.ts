import { type BySlice, entriesOf, REST } from "../../base/options.js";
import { isPassFail } from "../../base/scale.js";
import { count, list, lowerFirst, type Maybe, plural, present, sentences } from "../../base/words.js";
import { type Block, figures, type KeyFigure, note, type Section, section, text } from "../../report/blocks.js";
import { cutoffText, dollars, percent, percentRange, points, pStatement, UNDEFINED } from "../../report/numbers.js";
import type { CategoryFigures, Comparison, EvalCost } from "../measure/comparison.js";
import type { Figures } from "../measure/figures.js";
import { topSlices } from "../measure/top-slices.js";
import { correctedFinding } from "./corrected.js";
import { rankingFinding } from "./ranking.js";
import { capitalise, chooseWords, countDirections, withinSteps } from "./scale-words.js";

export function isAlone({ pairing }: Comparison): boolean {
  return pairing.reference === 0;
}

/** The rarest cutoff comes first, so that a long list does not hide the exception. */
function groupByCutoff(entries: readonly (readonly [name: string, cutoff: string])[]): [string, string[]][] {
  const namesAt = new Map<string, string[]>();
  for (const [name, cutoff] of entries) namesAt.set(cutoff, [...(namesAt.get(cutoff) ?? []), name]);
  return [...namesAt].sort(([, a], [, b]) => a.length - b.length);
}

export function settingInWords(cutoffs: BySlice<number | string> | undefined, word = cutoffText): string {
  const entries = entriesOf(cutoffs).map(([name, cutoff]) => [name, word(cutoff)] as const);
  const named = groupByCutoff(entries.filter(([name]) => name !== REST));
  const parts = named.map(([cutoff, names]) => `${cutoff} for ${list(names, 3)}`);
  const [, rest] = entries.find(([name]) => name === REST) ?? [];
  return list(present([...parts, rest && (parts.length > 0 ? `${rest} for the rest` : rest)]), 5);
}

/** "0.90 for recall and 0.95 for non-recall". */
export function cutoffsInWords(comparison: Comparison, word = cutoffText): string {
  const { overall, categories } = comparison;
  if (overall.cutoff !== "mixed") return word(overall.cutoff);
  const top = topSlices(comparison);
  const slices = top.some(({ cutoff }) => cutoff === "mixed")
    ? categories.map((slice) => ({ ...slice, name: slice.category }))
    : top;
  const ordered = groupByCutoff(slices.map(({ name, cutoff }) => [name, word(cutoff)]));
  const rest = ordered.at(-1)?.[1];
  const describe = (names: string[]): string => (names === rest && names.length > 2 ? "the rest" : list(names, 3));
  return list(ordered, 5, ([cutoff, names]) => `${cutoff} for ${describe(names)}`);
}

function describeCoverage(comparison: Comparison): string {
  const { overall, live } = comparison;
  const handles = `${count(overall.handled)} of ${plural(overall.rows, "row")} (${percent(overall.coverage)})`;
  if (overall.cutoff === null)
    return live ? `As it ran, the first pass handled ${handles}` : `With no cutoff, the first pass handles ${handles}`;
  return `At ${overall.cutoff === "mixed" ? "cutoffs" : "a cutoff"} of ${cutoffsInWords(comparison)}, the first pass handles ${handles}`;
}

function whyNothingCompared(comparison: Comparison): string {
  const { pairing, overall } = comparison;
  if (overall.handled === 0) return "so there is no agreement to measure";
  if (isAlone(comparison)) return "and its agreement is unknown: that takes a reference run, or audits of these rows";
  if (pairing.comparable > 0) return "but none of those can be compared with the reference";
  return `but none can be compared: of ${count(pairing.joined)} joined, ${count(pairing.answerChanged)} have a changed answer and ${count(pairing.ungraded)} are ungraded`;
}

/** Pooling hides a category that holds most of the disagreements on few of the rows. */
export function findWeakest({ overall, categories }: Comparison): CategoryFigures | null {
  const measured = categories.filter(({ compared }) => compared > 0);
  if (measured.length < 2) return null;
  const worst = measured.reduce((most, slice) => (slice.differing > most.differing ? slice : most));
  const part = worst.differing / overall.differing;
  return part === 1 || (part > 0.5 && part > (1.3 * worst.compared) / overall.compared) ? worst : null;
}

function whereTheyFall(comparison: Comparison): string {
  const [worst, { differing }] = [findWeakest(comparison), comparison.overall];
  if (!worst) return "";
  const detail = `${worst.category}, where agreement is ${percent(worst.agreement)} on ${count(worst.compared)} rows`;
  if (worst.differing < differing) return ` Of these ${count(differing)}, ${count(worst.differing)} are in ${detail}.`;
  return differing === 1 ? ` It is in ${detail}.` : ` All ${count(differing)} are in ${detail}.`;
}

function agreementFinding(comparison: Comparison): string {
  const { scale, overall } = comparison;
  const { compared, differing, agreement, agreementInterval, cutoff } = overall;
  const within = withinSteps(scale);
  if (compared === 0) return `${describeCoverage(comparison)}, ${whyNothingCompared(comparison)}.`;
  const verb = cutoff === null && comparison.live ? "agreed" : "agrees";
  const agrees = `${describeCoverage(comparison)} and ${verb} with the reference${within} on ${count(compared - differing)} of the ${count(compared)} ${isAlone(comparison) ? "audited" : "compared"} (${percent(agreement)})`;
  if (differing === 0)
    return `${agrees}, which still allows ${percent(1 - (agreementInterval?.[0] ?? 0))} to disagree.`;
  return `${agrees}, with ${countDirections(scale, overall)}.${whereTheyFall(comparison)}`;
}

/** With every row handled, this would only repeat the agreement. */
function flipFinding(comparison: Comparison): Maybe<string> {
  const { flipped, shift, compared, coverage } = comparison.overall;
  if (!flipped || compared === 0 || coverage === 1) return null;
  // For a log, the corrected score says how far the pass rate moves.
  const moves = shift && !isAlone(comparison) ? `, and the pass rate moves by ${points(shift, 2)} points` : "";
  return `Of all verdicts, handled or not, ${isAlone(comparison) ? "about " : ""}${percent(flipped, 2)} flip${moves}.`;
}

function costFinding(cost: EvalCost | null): Maybe<string> {
  if (!cost) return null;
  const amount = (value: number, basis: string): string =>
    `${basis === "billed" ? "a billed" : "an estimated"} ${dollars(value)}`;
  const change =
    cost.saving === null
      ? ""
      : cost.saving >= 0
        ? `, a saving of ${percent(cost.saving, 0)}`
        : `, which is ${percent(-cost.saving, 0)} more`;
  const all =
    cost.allReferenceBasis === cost.twoStageBasis
      ? dollars(cost.allReference)
      : amount(cost.allReference, cost.allReferenceBasis);
  return `An eval costs ${amount(cost.twoStage, cost.twoStageBasis)} against ${all} with the reference alone${change}.`;
}

function disagreementFigures({ overall, scale }: Comparison): KeyFigure[] {
  const value = (rows: number | null): string => (overall.compared > 0 && rows !== null ? count(rows) : UNDEFINED);
  if (!scale.ordered)
    return [{ label: "Differing", value: value(overall.differing), detail: "got another label than the reference's" }];
  const words = chooseWords(scale);
  return (["lenient", "strict"] as const).map((tone) => ({
    label: capitalise(words[tone]),
    value: value(overall[tone]),
    detail: words[`${tone}Means`],
    tone,
  }));
}

function keyFigures(comparison: Comparison): Block {
  const { overall, cost } = comparison;
  const isMeasured = overall.compared > 0;
  const onClusters = overall.clusters === null ? "" : `, on ${plural(overall.clusters, "cluster")}`;
  return figures(
    {
      label: "Coverage",
      value: percent(overall.coverage),
      detail: `${count(overall.handled)} of ${plural(overall.rows, "row")}`,
    },
    {
      label: `Agreement${withinSteps(comparison.scale)}`,
      value: percent(overall.agreement),
      detail: isMeasured ? `95% interval ${percentRange(overall.agreementInterval)}${onClusters}` : "nothing compared",
    },
    ...disagreementFigures(comparison),
    isMeasured &&
      overall.flipped !== null &&
      overall.coverage !== 1 && { label: "Flipped", value: percent(overall.flipped, 2), detail: "of all verdicts" },
    cost && {
      label:
        cost.twoStageBasis === "billed" && cost.allReferenceBasis === "billed" ? "Saving, billed" : "Saving, estimated",
      value: percent(cost.saving, 0),
      detail: `${dollars(cost.twoStage)} against ${dollars(cost.allReference)}`,
    },
  );
}

const TWO_INTERVALS =
  "A pass bar asks only for at least or at most, so it is judged by one-sided bounds. They differ a little from this two-sided interval.";

interface SummaryOptions {
  /** Such as "In run 2". It names the comparison where a report has several. */
  readonly subject?: string | undefined;
  readonly remark?: Maybe<string>;
  readonly hasBar?: boolean;
}

/** A comparison's main figures, large and then in words. */
export function summarySections(comparison: Comparison, { subject, remark, hasBar }: SummaryOptions = {}): Section[] {
  const own = agreementFinding(comparison);
  const finding = subject === undefined ? own : `${subject}, ${lowerFirst(own)}`;
  const setting = comparison.overall.cutoff !== null && `at ${cutoffsInWords(comparison)}`;
  return [
    {
      ...section("figures", null, [
        keyFigures(comparison),
        note(
          (subject || setting) &&
            `These figures are ${present([subject?.replace(/^\w+/, "for"), setting]).join(", ")}.`,
          remark,
          hasBar && comparison.overall.compared > 0 && TWO_INTERVALS,
        ),
      ]),
      isAppendix: true,
    },
    section("summary", "The figures in words", [
      text(finding, flipFinding(comparison), costFinding(comparison.cost), remark),
      rankingFinding(comparison),
      correctedFinding(comparison),
    ]),
  ];
}

export function leans({ pValue }: Figures): boolean {
  return pValue !== null && pValue < 0.05;
}

export function leanFinding({ overall, categories, scale }: Comparison): Maybe<string> {
  if (overall.differing === 0 || !scale.ordered) return null;
  const words = chooseWords(scale);
  const lean = ({ lenient, strict }: Figures): string =>
    (lenient ?? 0) > (strict ?? 0) ? words.lenient : words.strict;
  const leaning = categories.length > 1 ? categories.filter(leans) : [];
  const describe = (slice: CategoryFigures): string =>
    `${slice.category} leans ${lean(slice)} (${pStatement(slice)}${(slice.pValueHolm ?? 1) < 0.05 ? "" : ", not significant after Holm's adjustment"})`;
  const leansOverall = isPassFail(scale)
    ? `The disagreements lean ${lean(overall)}`
    : `Where they disagree, the first pass tends to score ${lean(overall)}`;
  return sentences(
    leans(overall)
      ? `${leansOverall}, more than chance explains (${pStatement(overall)}).`
      : `Chance could explain the split of ${words.lenient} and ${words.strict} (${pStatement(overall)}), which does not show that it is even.`,
    leaning.length > 0 && `By category, ${list(leaning, 5, describe)}.`,
  );
}

export function floorFinding(comparison: Comparison): Maybe<string> {
  const { floor, agreement, agreementInterval } = comparison.overall;
  if (isAlone(comparison)) return null;
  if (!floor?.agreementInterval) {
    return (
      agreement !== null &&
      "The reference's agreement with itself, the floor to read this against, was not measured: that takes a second run of the reference, given as the repeat."
    );
  }
  const stated = `${percent(floor.agreement)} of ${plural(floor.compared, "row")} (${percentRange(floor.agreementInterval)})`;
  if (floor.source === "escalated") {
    return `On the rows that the log escalated, the reference agrees with itself on ${stated}. Those are the hard rows, while the first pass handles the easy ones, so this floor flatters the first pass.`;
  }
  const relation =
    agreementInterval &&
    (agreementInterval[1] < floor.agreementInterval[0]
      ? "The first pass's interval lies wholly below that floor's."
      : agreementInterval[0] > floor.agreementInterval[1]
        ? "The first pass's interval lies wholly above that floor's."
        : "The first pass's interval overlaps that floor's.");
  return sentences(`Run again on the same rows, the reference agrees with itself on ${stated}.`, relation);
}
