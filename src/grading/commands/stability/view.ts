import { say } from "../../../base/message.js";
import { isPassFail, type Scale } from "../../../base/scale.js";
import { count, list, lowerFirst, type Maybe, plural, present } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { type Column, charts, note, type Section, section, table, type View } from "../../../report/blocks.js";
import { intervalChart } from "../../../report/chart-parts.js";
import { frame } from "../../../report/frame.js";
import { nameAmong } from "../../../report/method.js";
import { percent, pValue, UNDEFINED, whole } from "../../../report/numbers.js";
import { explainObstacle } from "../../blocks/change.js";
import { HOLM_COLUMN } from "../../blocks/comparison.js";
import { startSentence } from "../../blocks/comparison-answer.js";
import {
  capitalise,
  changeColumns,
  changeRange,
  changeText,
  chooseWords,
  explainSteps,
  scoreRange,
  scoreText,
  withinSteps,
} from "../../blocks/scale-words.js";
import type { Named } from "../../blocks/slices.js";
import { MOST_CATEGORIES } from "../../blocks/slices.js";
import { CORRECTED_TERM, defineScoreChange } from "../../blocks/terms.js";
import type { Scores } from "../../measure/scores.js";
import type { RunScore, StabilityResult, Step } from "./stability.js";

type TestedRow = Named<Scores & Pick<Step, "pValueHolm" | "corrected" | "outcome">>;

/** The outcome goes by the corrected test where there is one, so both p-values are that test's. */
function testedColumns(scale: Scale, heading: string, isCorrected: boolean): Maybe<Column<TestedRow>>[] {
  const describe = ({ corrected }: TestedRow): string =>
    corrected ? `${changeText(scale, corrected.difference)} (${changeRange(scale, corrected.interval)})` : UNDEFINED;
  return [
    [heading, ({ name }) => name],
    ["Outcome", ({ outcome }) => outcome, "name"],
    isCorrected && ["Corrected", describe],
    ...changeColumns(scale),
    [HOLM_COLUMN[0], ({ pValueHolm, corrected }) => pValue({ pValue: corrected?.pValueHolm ?? pValueHolm })],
    ["Rows", ({ rows }) => count(rows)],
  ];
}

const FLIPS_COLUMN: Column<Step> = ["Flips on the same answer", (step) => whole(step.flippedOnSameAnswer)];

type NamedStep = Named<Step>;

const NOTHING_SHARED = "No question is graded in two runs, so no change can be tested.";

function answerOnScores({ runs, scale }: StabilityResult, steps: readonly NamedStep[]): Answer {
  const moved = steps.filter(({ outcome }) => outcome !== "unclear");
  const isCorrected = steps.some(({ corrected }) => corrected);
  const describe = ({ name, scores, corrected }: NamedStep): string =>
    `${name}, by ${changeText(scale, (corrected ?? scores)?.difference ?? 0)}${isPassFail(scale) ? " points" : ""}`;
  const conclusion =
    moved.length > 0
      ? `it moves more than chance explains in ${list(moved.map(describe), 3)}.`
      : "no step is shown to be a gain or a loss, which does not show that nothing changed.";
  const means = runs.flatMap(({ meanScore }) => meanScore ?? []);
  const [from, to] = [runs[0], runs.at(-1)].map((run) => scoreText(scale, run?.meanScore));
  const [lowest, highest] = [Math.min(...means), Math.max(...means)].map((mean) => scoreText(scale, mean));
  const straysBetween = means.length > 2 && [lowest, highest].some((end) => end !== from && end !== to);
  const range = straysBetween ? `, and ranges from ${lowest} to ${highest}` : "";
  const [open] = steps.flatMap(({ name, decision }) =>
    present([decision && explainObstacle(decision, scale)]).map((own) => ({ ...own, name })),
  );
  return {
    caveats: [open && say`In ${open.name}, ${lowerFirst(open.cause)}`],
    headline: `Over ${plural(runs.length, "run")} the ${chooseWords(scale).score} goes from ${from} to ${to}${range}.`,
    support: [
      steps.length === 0
        ? NOTHING_SHARED
        : startSentence(isCorrected ? "Corrected for the cheap judge's errors" : undefined, conclusion),
    ],
    next:
      moved.length > 0
        ? "before you credit the model, check how many verdicts flipped on the same answer, which is the judge's own noise."
        : (open?.remedy ?? "do not report this as a gain or a loss."),
  };
}

/** The last step runs from the first run to the last. */
function answerOnLabels(steps: readonly NamedStep[]): Answer {
  const step = steps.at(-1);
  if (!step) return { headline: NOTHING_SHARED, next: "check that the runs use the same ids." };
  return {
    headline: `In ${step.name}, ${count(step.changed)} of ${plural(step.graded, "verdict")} change (${percent(step.changed / step.graded)}).`,
    support: ["Labels have no order, so there is no score to follow."],
    next: "check how many of those flipped on the same answer, which is the judge's own noise.",
  };
}

function runsSection({ scale }: StabilityResult, runs: readonly RunScore[]): Section {
  const score = capitalise(chooseWords(scale).score);
  const estimates = runs.map(({ name, meanScore, interval }) => ({ name, value: meanScore, interval }));
  const format = isPassFail(scale) ? undefined : ".3~f";
  return section("runs", "Runs", [
    table(scale.ordered ? `${score} by run` : "Verdicts by run", runs, [
      ["Run", ({ name }) => name],
      ["Graded", ({ rows, ungraded }) => count(rows - ungraded)],
      ["Ungraded", ({ ungraded }) => count(ungraded)],
      scale.ordered && [score, ({ meanScore }) => scoreText(scale, meanScore)],
      scale.ordered && ["95% interval", ({ interval }) => scoreRange(scale, interval)],
    ]),
    note(scale.ordered && explainSteps(scale)),
    charts(intervalChart(`${score} by run`, `${score}, with 95% interval`, estimates, format)),
  ]);
}

function stepsSection({ scale }: StabilityResult, steps: readonly NamedStep[]): Section {
  const tested = steps.flatMap((step) => (step.scores ? [{ ...step, ...step.scores }] : []));
  const isCorrected = steps.some(({ corrected }) => corrected);
  const moved = steps
    .filter((step) => step.categories.length > 1)
    .flatMap(({ name, categories: own }) =>
      own.map(({ category, scores, ...tested }) => ({ ...scores, ...tested, name: `${category}, ${name}` })),
    )
    .filter((slice) => (slice.corrected ?? slice).pValue < 0.05);
  return section("steps", "From run to run", [
    table<TestedRow & Step>("Paired changes", tested, [...testedColumns(scale, "Step", isCorrected), FLIPS_COLUMN]),
    !scale.ordered &&
      table<NamedStep>("Changed verdicts", steps, [
        ["Step", ({ name }) => name],
        ["Rows", ({ graded }) => count(graded)],
        ["Changed", ({ changed }) => count(changed)],
        FLIPS_COLUMN,
      ]),
    note(
      "Each step is on the questions that both runs graded. A verdict that flips on an identical answer is the judge's own noise.",
      isCorrected &&
        "Where a change is corrected, p and Holm's p test that change, and the other figures are as recorded.",
      scale.tolerance > 0 &&
        `A verdict that stays the same${withinSteps(scale)} is no flip, though it counts as gained or lost.`,
    ),
    table(
      "Categories that moved",
      moved.slice(0, MOST_CATEGORIES),
      testedColumns(scale, "Category with p < 0.05", isCorrected),
    ),
  ]);
}

export function viewStability(result: StabilityResult): View {
  const { instrument, inputs, scale } = result;
  const nameOf = nameAmong(inputs);
  const runs = result.runs.map((run) => ({ ...run, name: nameOf(run) }));
  const steps = result.steps
    .filter(({ graded }) => graded > 0)
    .map((step) => ({ ...step, name: `${nameOf({ name: step.from })} → ${nameOf({ name: step.to })}` }));
  return frame(result, {
    title: "Score stability",
    subtitle: instrument ? `graded by ${instrument}` : "judge not recorded",
    answer: scale.ordered ? answerOnScores(result, steps) : answerOnLabels(steps),
    detail: [runsSection(result, runs), stepsSection(result, steps)],
    terms: [defineScoreChange(scale), steps.some(({ corrected }) => corrected) && CORRECTED_TERM],
  });
}
