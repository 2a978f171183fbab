import { isPassFail, type Scale } from "../../../base/scale.js";
import { count, type Maybe, plural, present } from "../../../base/words.js";
import { openingSections } from "../../../report/answer.js";
import {
  appendix,
  type Block,
  type Chart,
  charts,
  note,
  type Section,
  section,
  shownOf,
  table,
  text,
  type View,
} from "../../../report/blocks.js";
import { bands, chart, DASHED_RULE, DOT, quantity } from "../../../report/chart-parts.js";
import { type Definition, methodSection, shortNames, warningsOf } from "../../../report/method.js";
import { pValue, UNDEFINED } from "../../../report/numbers.js";
import { COLOUR } from "../../../report/palette.js";
import { capitalise, changeRange, changeText, explainSteps, scoreText } from "../../blocks/scale-words.js";
import { ALL_ROWS, MOST_CATEGORIES } from "../../blocks/slices.js";
import { defineScoreChange } from "../../blocks/terms.js";
import { answerDiff, checksOtherQuestions } from "./answer.js";
import type { ChangedQuestion, DiffResult, DiffSlice } from "./diff.js";

type NamedSlice = DiffSlice & { readonly name: string; readonly pValueHolm?: number };

const OUTCOME_TONES = { better: "good", worse: "bad", unclear: "muted" } as const;

const CORRECTED_TERM: Definition = [
  "Corrected change",
  "The change that the checker (the trusted judge in audits, or whoever gave the labels) would have found. Each checked row's error stands for all the rows that it was drawn from, and an unchanged answer counts as no change. Its interval is approximate, and is for new questions like these.",
];

function differenceChart(slices: readonly NamedSlice[], scale: Scale): Chart {
  const { y, ...frame } = bands(slices.map(({ name }) => name));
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
  const color = {
    field: "series",
    title: null,
    scale: { domain, range: [COLOUR.accent, COLOUR.faint] },
    ...(!isCorrected && { legend: null }),
  };
  const placed = { y, color, yOffset: { field: "series", scale: { domain } } };
  return chart("The change in score", `${title}. The table has the figures.`, {
    ...frame,
    data: { values },
    layer: [
      { data: { values: [{}] }, mark: DASHED_RULE, encoding: { x: { datum: 0 } } },
      { mark: { type: "rule", strokeWidth: 2 }, encoding: { ...placed, x: x("low"), x2: { field: "high" } } },
      { mark: { ...DOT, size: 50 }, encoding: { ...placed, x: x("value") } },
    ],
  });
}

function changeSection({ overall, categories, scale }: DiffResult): Section {
  const differenceOf = (slice: DiffSlice): number => (slice.corrected ?? slice).difference;
  const clearestFirst = categories.toSorted((a, b) => (a.corrected ?? a).pValue - (b.corrected ?? b).pValue);
  const shown = categories.length > 1 ? clearestFirst.slice(0, MOST_CATEGORIES) : [];
  const slices: NamedSlice[] = [
    { ...overall, name: ALL_ROWS },
    ...shown.map((slice) => ({ ...slice, name: slice.category })),
  ];
  const isCorrected = overall.corrected !== null;
  const unit = isPassFail(scale) ? "Points" : "Change";
  const blocks = [
    table<NamedSlice>(
      "The change by slice",
      slices,
      [
        ["Slice", ({ name }) => name],
        [
          shown.length > 0 ? "Outcome, by Holm" : "Outcome",
          ({ outcome }) => ({ text: outcome, tone: OUTCOME_TONES[outcome] }),
          "name",
        ],
        [isCorrected ? `${unit}, corrected` : unit, (slice) => changeText(scale, differenceOf(slice))],
        ["95% interval", (slice) => changeRange(scale, (slice.corrected ?? slice).interval)],
        isCorrected && ["As recorded", ({ difference }) => changeText(scale, difference)],
        ["Old", (slice) => scoreText(scale, slice.old)],
        ["New", (slice) => scoreText(scale, slice.new)],
        ["Gained", ({ gained }) => count(gained)],
        ["Lost", ({ lost }) => count(lost)],
        ["Questions", ({ questions }) => count(questions)],
        ["p", (slice) => pValue(slice.corrected ?? slice)],
      ],
      (slice) => slice === slices[0],
    ),
    note(
      explainSteps(scale),
      shown.length > 0 &&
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
  const toTable = (change: ChangedQuestion["change"]): Maybe<Block>[] => {
    const rows = changes.filter((row) => row.change === change);
    const heading = `${capitalise(change)}: ${count(overall[change])}${rows.length < overall[change] ? `, of which ${count(rows.length)} are shown` : ""}`;
    return [
      rows.length > 0 && { kind: "subheading", text: heading },
      table<ChangedQuestion>(`Questions ${change}`, rows, [
        ["Id", ({ id }) => id, "code"],
        has("category") && ["Category", ({ category }) => category ?? UNDEFINED, "name"],
        !isPassFail(scale) && ["Old", (row) => row.old, "name"],
        !isPassFail(scale) && ["New", (row) => row.new, "name"],
        Boolean(flippedOnSameAnswer) && ["Same answer", ({ isSameAnswer }) => (isSameAnswer ? "yes" : "no"), "name"],
        has("question") && ["Question", ({ question }) => question ?? "", "quotation"],
        has("oldAnswer") && ["Old answer", ({ oldAnswer }) => oldAnswer ?? "", "quotation"],
        has("newAnswer") && ["New answer", ({ newAnswer }) => newAnswer ?? "", "quotation"],
        has("explanation") && ["The judge, on the new one", ({ explanation }) => explanation ?? "", "quotation"],
      ]),
    ];
  };
  return appendix("questions", "Questions gained and lost", [
    text(
      flippedOnSameAnswer &&
        `${plural(flippedOnSameAnswer, "verdict")} changed on an identical answer, which is the judge's own noise.`,
    ),
    ...toTable("lost"),
    ...toTable("gained"),
  ]);
}

function funnelSection({ funnel, answerChanged, flippedOnSameAnswer, overall }: DiffResult): Section {
  const steps = [
    ["Graded in both runs", funnel.paired],
    ["Ungraded in either run", funnel.ungraded],
    ["Only in the old run", funnel.onlyOld],
    ["Only in the new run", funnel.onlyNew],
  ] as const;
  const blocks = [
    table("Where each question went", steps, [
      ["Questions", ([name]) => name],
      ["Count", ([, rows]) => count(rows)],
    ]),
    note(flippedOnSameAnswer !== null && `Of those graded in both, ${count(answerChanged)} have another answer.`),
  ];
  return { ...section("funnel", "Which questions were compared", blocks), isAppendix: overall.missing === 0 };
}

export function viewDiff(result: DiffResult): View {
  const { inputs, instrument, scale, overall } = result;
  const names = shortNames(inputs.map(({ name }) => name));
  const [old, next] = inputs.map(({ name }) => names.get(name));
  return {
    title: "New against old",
    subtitle: `${old === next ? `two runs in ${old}` : `${next} against ${old}`}${instrument ? `, graded by ${instrument}` : ""}`,
    sections: [
      ...openingSections(answerDiff(result), warningsOf(result)),
      changeSection(result),
      questionsSection(result),
      funnelSection(result),
      methodSection(inputs, [defineScoreChange(scale), overall.corrected && CORRECTED_TERM]),
    ],
  };
}
