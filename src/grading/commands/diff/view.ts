import { isPassFail, type Scale } from "../../../base/scale.js";
import { count, plural, present } from "../../../base/words.js";
import {
  appendix,
  type Blocks,
  type Chart,
  charts,
  headed,
  note,
  type Section,
  section,
  shownOf,
  type TableCell,
  table,
  text,
  type View,
} from "../../../report/blocks.js";
import { bands, bySeries, chart, DASHED_RULE, DOT, layer, quantity, whiskers } from "../../../report/chart-parts.js";
import { frame } from "../../../report/frame.js";
import { nameAmong } from "../../../report/method.js";
import { pValue, UNDEFINED } from "../../../report/numbers.js";
import { COLOUR } from "../../../report/palette.js";
import { funnelTable } from "../../blocks/comparison.js";
import { capitalise, changeRange, changeText, explainSteps, scoreText } from "../../blocks/scale-words.js";
import { MOST_CATEGORIES, type Named, sliceTable, withCategories } from "../../blocks/slices.js";
import { CORRECTED_TERM, defineScoreChange } from "../../blocks/terms.js";
import { answerDiff, checksOtherQuestions } from "./answer.js";
import type { ChangedQuestion, DiffResult, DiffSlice } from "./diff.js";

const OUTCOME_TONES = { better: "good", worse: "bad", unclear: "muted" } as const;

function differenceChart(slices: readonly Named<DiffSlice>[], scale: Scale): Chart {
  const { y, ...size } = bands(slices.map(({ name }) => name));
  const unit = isPassFail(scale) ? 100 : 1;
  const isCorrected = slices.some(({ corrected }) => corrected);
  const values = slices.flatMap((slice, band) =>
    present([slice.corrected, slice]).map(({ difference, interval }, at) => ({
      band,
      series: isCorrected && at === 0 ? "Corrected" : "As recorded",
      value: unit * difference,
      low: unit * interval[0],
      high: unit * interval[1],
    })),
  );
  const title = `New less old${isPassFail(scale) ? ", in points" : ""}, with 95% interval`;
  const x = (field: string): object => quantity(field, undefined, { title, tickCount: 5 });
  const domain = present([isCorrected && "Corrected", "As recorded"]);
  const color = bySeries(domain, [COLOUR.accent, COLOUR.faint], isCorrected);
  const placed = { y, color, yOffset: { field: "series", scale: { domain } } };
  return chart("The change in score", `${title}. The table has the figures.`, {
    ...size,
    data: { values },
    layer: [
      layer(DASHED_RULE, { x: { datum: 0 } }, [{}]),
      whiskers("x", x, placed),
      layer({ ...DOT, size: 50 }, { ...placed, x: x("value") }),
    ],
  });
}

function changeSection({ overall, categories, scale }: DiffResult): Section {
  const clearestFirst = categories.toSorted((a, b) => (a.corrected ?? a).pValue - (b.corrected ?? b).pValue);
  const slices = withCategories(overall, clearestFirst);
  const [isCorrected, isByHolm] = [overall.corrected !== null, slices.length > 1];
  const unit = `${isPassFail(scale) ? "Points" : "Change"}${isCorrected ? ", corrected" : ""}`;
  const toOutcomeCell = ({ outcome }: DiffSlice): TableCell => ({ text: outcome, tone: OUTCOME_TONES[outcome] });
  const blocks = [
    sliceTable("The change by slice", slices, [
      [isByHolm ? "Outcome, by Holm" : "Outcome", toOutcomeCell, "name"],
      [unit, (slice) => changeText(scale, (slice.corrected ?? slice).difference)],
      ["95% interval", (slice) => changeRange(scale, (slice.corrected ?? slice).interval)],
      isCorrected && ["As recorded", ({ difference }) => changeText(scale, difference)],
      ["Old", (slice) => scoreText(scale, slice.old)],
      ["New", (slice) => scoreText(scale, slice.new)],
      ["Gained", ({ gained }) => count(gained)],
      ["Lost", ({ lost }) => count(lost)],
      ["Questions", ({ questions }) => count(questions)],
      ["p", (slice) => pValue(slice.corrected ?? slice)],
    ]),
    note(
      explainSteps(scale),
      isByHolm &&
        "Categories come clearest first. Their outcomes allow for testing them all, by Holm's method; their intervals and p do not.",
      shownOf(categories.length, MOST_CATEGORIES),
      overall.corrected &&
        `Among the changed answers, ${count(overall.corrected.checked.old)} were checked in the old run and ${count(overall.corrected.checked.new)} in the new, ${count(overall.corrected.checked.both)} of them in both.`,
      checksOtherQuestions(overall) && "Checking the same questions in both runs, with one seed, narrows the interval.",
    ),
    charts(differenceChart(slices, scale)),
  ];
  return { ...section("scores", "The change", blocks), isOpen: true };
}

function questionsSection({ changes, overall, scale, flippedOnSameAnswer }: DiffResult): Section {
  const has = (key: keyof ChangedQuestion): boolean => changes.some((row) => row[key] !== null);
  const toTable = (change: ChangedQuestion["change"]): Blocks => {
    const rows = changes.filter((row) => row.change === change);
    const heading = `${capitalise(change)}: ${count(overall[change])}${rows.length < overall[change] ? `, of which ${count(rows.length)} are shown` : ""}`;
    const listed = table(`Questions ${change}`, rows, [
      ["Id", ({ id }) => id, "code"],
      has("category") && ["Category", ({ category }) => category ?? UNDEFINED, "name"],
      !isPassFail(scale) && ["Old", (row) => row.old, "name"],
      !isPassFail(scale) && ["New", (row) => row.new, "name"],
      Boolean(flippedOnSameAnswer) && ["Same answer", ({ isSameAnswer }) => (isSameAnswer ? "yes" : "no"), "name"],
      has("question") && ["Question", ({ question }) => question ?? "", "quotation"],
      has("oldAnswer") && ["Old answer", ({ oldAnswer }) => oldAnswer ?? "", "quotation"],
      has("newAnswer") && ["New answer", ({ newAnswer }) => newAnswer ?? "", "quotation"],
      has("explanation") && ["The judge, on the new one", ({ explanation }) => explanation ?? "", "quotation"],
    ]);
    return headed(heading, listed);
  };
  return appendix("questions", "Questions gained and lost", [
    text(
      flippedOnSameAnswer &&
        `${plural(flippedOnSameAnswer, "verdict")} changed on an identical answer, which is the judge's own noise.`,
    ),
    toTable("lost"),
    toTable("gained"),
  ]);
}

function funnelSection({ funnel, answerChanged, flippedOnSameAnswer, overall }: DiffResult): Section {
  const blocks = [
    funnelTable({
      "Graded in both runs": funnel.paired,
      "Ungraded in either run": funnel.ungraded,
      "Only in the old run": funnel.onlyOld,
      "Only in the new run": funnel.onlyNew,
    }),
    note(flippedOnSameAnswer !== null && `Of those graded in both, ${count(answerChanged)} have another answer.`),
  ];
  return { ...section("funnel", "Which questions were compared", blocks), isAppendix: overall.missing === 0 };
}

export function viewDiff(result: DiffResult): View {
  const { inputs, instrument, scale, overall } = result;
  const [old, next] = inputs.map(nameAmong(inputs));
  return frame(result, {
    title: "New against old",
    subtitle: `${old === next ? `two runs in ${old}` : `${next} against ${old}`}${instrument ? `, graded by ${instrument}` : ""}`,
    answer: answerDiff(result),
    detail: [changeSection(result), questionsSection(result), funnelSection(result)],
    terms: [defineScoreChange(scale), overall.corrected && CORRECTED_TERM],
  });
}
