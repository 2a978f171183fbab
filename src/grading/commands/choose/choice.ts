import type { Cutoff } from "../../../base/cutoff.js";
import { InputError } from "../../../base/input-error.js";
import { type Message, MessageSet, option, say } from "../../../base/message.js";
import type { BySlice } from "../../../base/options.js";
import { distinctInputs, type ResultOf, toResult } from "../../../base/result.js";
import { list } from "../../../base/words.js";
import { packRecuttables, type RecutSource, type Recuttables } from "../../bar/recuttable.js";
import { type ComparedAtCutoffs, type Comparison, compareAtCutoffs } from "../../measure/comparison.js";
import type { UnlistedRows } from "../../pair/disagreements.js";
import { scaleOf } from "../../pair/tally.js";
import { type Limits, NO_LIMITS } from "../../proof/flip-limits.js";
import { listLimits, requireFittingScale } from "../../proof/limit.js";
import { CUTOFF_REMARKS } from "../sweep/sweep.js";
import { type Candidate, type ChoicePoint, Contender, type GraderChoice } from "./grader.js";

/** What one limit on flipped verdicts would give. It is explored, and so no promise. */
export interface Exploration {
  readonly maxFlipped: number;
  /** The name of the grader that this limit would choose, if any. */
  readonly best: string | null;
  readonly graders: readonly GraderChoice[];
}

export interface ChooseResult extends ResultOf<"choose", Recuttables & UnlistedRows>, Limits {
  /** The chance that any grader's cutoff truly breaks a limit. */
  readonly delta: number;
  /** Null means "keep the trusted judge" or, with no limit, that nothing was chosen. */
  readonly choice: (GraderChoice & { readonly cutoffs: BySlice<Cutoff> }) | null;
  readonly graders: readonly (GraderChoice & { readonly curve: readonly ChoicePoint[] })[];
  /** Empty where a limit was given. */
  readonly explored: readonly Exploration[];
  /** The full comparison of the chosen grader at its cutoff; with none, of one at an example. */
  readonly shown: Comparison;
  readonly shownGrader: string;
  /** The path that the choice was written to, as a bar. */
  readonly bar: string | null;
}

const EXPLORED: readonly Limits[] = [0.005, 0.01, 0.02, 0.05].map((maxFlipped) => ({ ...NO_LIMITS, maxFlipped }));

/** Graders that ran on different rows compare by amounts, not shares: the rows that one lacks go to the trusted judge. */
function pickBest(graders: readonly GraderChoice[]): GraderChoice | null {
  const usable = graders.filter(({ cutoff, obstacle }) => cutoff !== null && obstacle === null);
  const arePriced = usable.every(({ saving }) => saving !== null);
  const worthOf = ({ cost, handled }: GraderChoice): number =>
    arePriced && cost ? cost.allReference - cost.twoStage : (handled ?? 0);
  return usable.toSorted((a, b) => worthOf(b) - worthOf(a))[0] ?? null;
}

/** Says which candidate is at fault, where there are several. */
export function rethrowWithName(name: string, candidates: number): (error: unknown) => never {
  return (error) => {
    const needsName = error instanceof InputError && candidates > 1 && !error.message.includes(name);
    throw needsName ? new InputError(say`For ${name}: ${error.detail}`) : error;
  };
}

type Opened = RecutSource & ComparedAtCutoffs;

/** A grader's comparison at its safe cutoff or, with none, at an explored one or one that is about as strict as the limit. */
function compareAtOpening(grader: Contender, limits: Limits, safe: number | null, explored?: number | null): Opened {
  const { name, pairing } = grader.candidate;
  const mostFlipped = limits.maxFlipped ?? limits.maxShift ?? 0.01;
  const example = grader.curve.findLast(({ flipped }) => (flipped ?? 0) <= mostFlipped) ?? grader.curve[0];
  const options = grader.optionsAt(safe ?? explored ?? example?.shortCutoff ?? null);
  const remark = CUTOFF_REMARKS[safe === null ? "example" : "certified"];
  return { name, pairing, options, remark, ...compareAtCutoffs(pairing, options, grader.tally) };
}

/** A warning that holds for only some of the graders names them. */
function gatherWarnings(opened: readonly Opened[]): Message[] {
  return [...new MessageSet(opened.flatMap(({ warnings }) => warnings))].map((warning) => {
    const names = opened.filter(({ warnings }) => new MessageSet(warnings).has(warning)).map(({ name }) => name);
    return names.length === opened.length ? warning : say`For ${list(names, 4)}: ${warning}`;
  });
}

function warnOfUnpriced(graders: readonly Contender[]): Message[] {
  const unpriced = graders.filter(({ curve }) => curve[0]?.saving === null).map(({ candidate }) => candidate.name);
  if (unpriced.length === 0 || unpriced.length === graders.length) return [];
  return [
    say`The cost of ${list(unpriced, 4)} is unknown, so the judges may be ranked by the rows that they handle, and not by price. Add ${option("prices", { first: { [unpriced[0] as string]: 0.0001 } })}.`,
  ];
}

/** The cheapest of some graders that is shown to keep the limits. They share `delta`, so the choice is as safe as one test. */
export function chooseAmong(candidates: readonly Candidate[], limits: Limits, delta: number): ChooseResult {
  requireFittingScale(scaleOf(candidates[0]?.pairing.tally ?? []), listLimits(limits), option);
  const isExploring = listLimits(limits).length === 0;
  const graders = candidates.map(
    (candidate) => new Contender(candidate, isExploring ? EXPLORED : [limits], delta / candidates.length),
  );
  const choices = graders.map((grader) => grader.chooseUnder(isExploring ? null : limits));
  const explored = (isExploring ? EXPLORED : []).map((own): Exploration => {
    const under = graders.map((grader) => grader.chooseUnder(own));
    return { maxFlipped: own.maxFlipped as number, best: pickBest(under)?.name ?? null, graders: under };
  });

  const best = pickBest(choices);
  const example = explored.find((own) => own.best !== null);
  const opened = graders.map((grader, at) => {
    try {
      return compareAtOpening(grader, limits, choices[at]?.shortCutoff ?? null, example?.graders[at]?.shortCutoff);
    } catch (error) {
      return rethrowWithName(grader.candidate.name, graders.length)(error);
    }
  });
  const leadName = best?.name ?? example?.best;
  const lead = opened.find(({ name }) => name === leadName) ?? (opened[0] as Opened);
  const printed = {
    ...limits,
    delta,
    choice: best && { ...best, cutoffs: lead.options.cutoff as BySlice<Cutoff> },
    graders: choices.map((choice, index) => ({ ...choice, curve: graders[index]?.curve ?? [] })),
    explored,
    shown: lead.comparison,
    shownGrader: lead.name,
    bar: null,
    inputs: distinctInputs(candidates.flatMap(({ pairing }) => pairing.inputs)),
    warnings: [...warnOfUnpriced(graders), ...gatherWarnings(opened)],
  };
  return toResult("choose", printed, { ...packRecuttables(opened, lead.name), unlisted: lead.unlisted });
}
