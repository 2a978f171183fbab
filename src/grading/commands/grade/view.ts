import { count, plural, present } from "../../../base/words.js";
import {
  appendix,
  type Chart,
  chartNote,
  charts,
  MOST_LISTED,
  note,
  type Section,
  shownOf,
  table,
  text,
  type View,
} from "../../../report/blocks.js";
import { bySeries, chart, DOT, labelledRule, layer, quantity } from "../../../report/chart-parts.js";
import { frame } from "../../../report/frame.js";
import { type Definition, nameAmong } from "../../../report/method.js";
import { chosenPercent, probabilityText, UNDEFINED } from "../../../report/numbers.js";
import { COLOUR } from "../../../report/palette.js";
import { MOST_CATEGORIES, sliceTable, withCategories } from "../../blocks/slices.js";
import { answerGrade } from "./answer.js";
import type { Order } from "./order.js";
import type { GradeResult } from "./summary.js";

const MOST_LINES = 10;

const TERMS: readonly Definition[] = [
  ["Check", "A row that was drawn at random, and that the trusted judge graded as well as the cheap one."],
  [
    "The promise",
    "The rows are put in order of the cheap judge's probability, and its verdicts stand down to the stop: the check at which a set number have disagreed. Too many wrong verdicts are kept only if the draw missed most of them, and the share that is drawn holds that chance to the stated risk. It assumes nothing about the rows. It is about this run alone, about all of its verdicts together, and about matching the trusted judge, not the truth.",
  ],
];

function orderChart({ curve, checks, rows, upToStop }: Order, hasStop: boolean): Chart {
  const axis = { title: "Rows, surest first", tickCount: 5, grid: false };
  const x = quantity("place", { domain: [0, rows], nice: false }, axis);
  const y = quantity("probability", { zero: false }, { title: "The cheap judge's probability", tickCount: 5 });
  const kinds = ["A check that agrees", "One that does not"];
  const byKind = {
    color: bySeries(kinds, [COLOUR.accent, COLOUR.bad]),
    shape: bySeries(kinds, ["circle", "diamond"]),
    size: { condition: { test: "datum.agrees", value: 14 }, value: 80 },
  };
  const marks = checks
    .toSorted((a, b) => Number(b.agrees) - Number(a.agrees))
    .map((check) => ({ ...check, series: kinds[check.agrees ? 0 : 1] }));
  const about = "The rows in order of probability, the checks among them, and the stop.";
  return chart("Where the cheap judge's verdicts stop", about, {
    height: 220,
    layer: [
      layer({ type: "rect", opacity: 0.1 }, { x, x2: { field: "end" } }, [{ place: 0, end: upToStop }]),
      layer({ type: "line", interpolate: "step-after", color: COLOUR.faint }, { x, y }, curve),
      layer(DOT, { x, y, ...byKind }, marks),
      ...(hasStop ? labelledRule("x", upToStop, "stop", COLOUR.ink) : []),
    ],
  });
}

function orderSection(result: GradeResult): Section {
  const { rate, stopAfter, stop, seed, overall } = result;
  const order = result.forViews?.order;
  const ending = stop
    ? `That was at a probability of ${probabilityText(stop.probability)}, and the trusted judge grades every row after it.`
    : "That never came, so they stand to the end.";
  const blocks = [
    text(
      `Each row had a ${chosenPercent(rate ?? 0)} chance of a check, by the seed ${seed}.`,
      `From the surest down, the cheap verdicts stand until ${plural(stopAfter ?? 0, "check has", "checks have")} disagreed.`,
      ending,
    ),
    charts(order && order.rows > 0 && orderChart(order, stop !== null)),
    chartNote(
      order?.rows &&
        "In the shaded part, a row keeps its cheap verdict unless it was checked. Where checks are many, an even share of each kind is drawn.",
    ),
  ];
  return { ...appendix("checks", "The checks", stopAfter !== null && overall && blocks), isOpen: true };
}

function rowsSection({ overall, categories, only, budget }: GradeResult): Section {
  const worstFirst = (categories ?? []).toSorted((a, b) => b.differing - a.differing);
  const slices = overall && !only ? withCategories(overall, worstFirst) : [];
  return appendix("categories", "Who graded what", [
    sliceTable("Rows by who graded them", slices, [
      ["Cheap judge alone", ({ kept }) => count(kept)],
      ["Checked", ({ checked }) => count(checked)],
      ["Of those, differing", ({ differing }) => count(differing)],
      ["Sent to the trusted judge", ({ sent }) => count(sent)],
      Boolean(overall?.ungraded) && ["Ungraded", ({ ungraded }) => count(ungraded)],
      ["Rows", ({ rows }) => count(rows)],
    ]),
    note(
      slices.length > 1 &&
        budget !== null &&
        "The promise is for all rows together, so one category may hold all of the wrong verdicts.",
      !only && shownOf(categories?.length ?? 0, MOST_CATEGORIES),
    ),
  ]);
}

function foundSection({ found, stopAfter }: GradeResult): Section {
  const rows = found ?? [];
  return appendix("disagreements", `The checks that disagreed${stopAfter === null ? "" : ", up to the stop"}`, [
    table("Checks that disagreed", rows.slice(0, MOST_LISTED), [
      ["Id", ({ id }) => id, "code"],
      rows.some(({ category }) => category !== null) && ["Category", ({ category }) => category ?? UNDEFINED, "name"],
      ["Probability", ({ probability }) => probabilityText(probability)],
      ["Cheap judge", ({ first }) => first, "name"],
      ["Trusted judge", ({ reference }) => reference ?? { text: "its call failed", tone: "unsure" }, "name"],
    ]),
    note(shownOf(rows.length)),
  ]);
}

export function viewGrade(result: GradeResult): View {
  const [answers] = result.inputs.map(nameAmong(result.inputs));
  return frame(result, {
    title: "Graded run",
    subtitle: `${answers}, by ${result.instrument}`,
    mostLines: MOST_LINES,
    paths: present([result.log, result.ask]),
    answer: answerGrade(result),
    detail: [orderSection(result), rowsSection(result), foundSection(result)],
    terms: result.budget === null ? TERMS.slice(0, 1) : TERMS,
  });
}
