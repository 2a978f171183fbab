import type { Label, Scale } from "../../base/scale.js";
import { findDirection } from "../../base/scale.js";
import { count, type Maybe, present } from "../../base/words.js";
import { type Blocks, type Chart, charts } from "../../report/blocks.js";
import { toChartLabels } from "../../report/chart-labels.js";
import {
  BAR,
  bands,
  barChart,
  bySeries,
  chart,
  DASHED_RULE,
  DOT,
  intervalChart,
  LINE,
  layer,
  NAMES_AXIS,
  numbered,
  OWN_COLOUR,
  percentAxis,
  quantity,
  whiskers,
} from "../../report/chart-parts.js";
import { COLOUR } from "../../report/palette.js";
import { sum } from "../../stats/counts.js";
import type { Calibration } from "../measure/calibration.js";
import { type Figures, READABLE_ROWS } from "../measure/figures.js";
import type { Confusion } from "../measure/paired-totals.js";
import type { RankedSystem } from "../measure/ranking.js";
import type { Funnel } from "../pair/funnel.js";
import { capitalise, chooseWords } from "./scale-words.js";
import type { Named } from "./slices.js";

export function funnelChart(funnel: Funnel, compared: number): Chart {
  const steps: [string, number][] = [
    ["Cheap judge's rows", funnel.candidate],
    ["Joined by id", funnel.joined],
    ["Graded in both", funnel.joined - funnel.ungraded],
    ["Same answer", funnel.comparable],
    ["Handled, so compared", compared],
  ];
  const bars = steps.map(([name, value], step) => {
    const colour = step === steps.length - 1 ? COLOUR.accent : COLOUR.faint;
    return { name, value, label: count(value), colour };
  });
  const axis = { title: "Rows", tickCount: 4, tickMinStep: 1, format: ",d", grid: false };
  const about = bars.map(({ name, label }) => `${name}: ${label}`).join("; ");
  return barChart("From rows to compared rows", about, axis, bars);
}

function agreementChart(slices: readonly Named<Figures>[]): Maybe<Chart> {
  const estimates = slices.map(({ name, agreement, agreementInterval, tooSmall, floor }) => ({
    name,
    value: agreement,
    interval: agreementInterval,
    tooSmall,
    floor: floor && { value: floor.agreement, tooSmall: floor.compared < READABLE_ROWS },
  }));
  return intervalChart("Agreement with the trusted judge", "Agreement, with 95% interval", estimates);
}

function directionChart(scale: Scale, slices: readonly Named<Figures>[]): Maybe<Chart> {
  if (!scale.ordered) return null;
  const words = chooseWords(scale);
  const [left, right] = [capitalise(words.strict), capitalise(words.lenient)];
  const rows = slices.map(({ name, lenient, strict }) => ({ name, lenient: lenient ?? 0, strict: strict ?? 0 }));
  const reach = Math.max(0, ...rows.flatMap(({ lenient, strict }) => [lenient, strict]));
  if (reach === 0) return null;
  const { y, ...frame } = bands(rows.map(({ name }) => name));
  const values = rows.flatMap(({ lenient, strict }, band) => [
    { band, series: left, rows: -strict, label: count(strict) },
    { band, series: right, rows: lenient, label: count(lenient) },
  ]);
  const label = (side: "<" | ">", align: string, dx: number): object => ({
    transform: [{ filter: `datum.rows ${side} 0` }],
    ...layer({ type: "text", align, dx }, { y, text: { field: "label" } }),
  });
  const axis = { title: "Disagreeing rows", labelExpr: "format(abs(datum.value), ',')", tickMinStep: 1, tickCount: 5 };
  const about = `${left} disagreements to the left of zero, ${words.lenient} ones to the right.`;
  return chart("Direction of the disagreements", about, {
    ...frame,
    data: { values },
    encoding: { x: { ...quantity("rows", { domain: [-1.3 * reach, 1.3 * reach], nice: false }, axis), stack: null } },
    layer: [
      layer(BAR, { y, color: bySeries([left, right], [COLOUR.strict, COLOUR.lenient]) }),
      label("<", "right", -5),
      label(">", "left", 5),
      layer({ type: "rule", color: COLOUR.muted }, {}, [{ rows: 0 }]),
    ],
  });
}

export function agreementCharts(scale: Scale, slices: readonly Named<Figures>[]): Blocks {
  return charts(agreementChart(slices), directionChart(scale, slices));
}

/** Past this many labels, the counts fit neither a terminal's table nor a phone's squares. */
export const MOST_TABLED_LABELS = 11;

export function confusionChart(scale: Scale, { labels, counts }: Confusion): Chart {
  const isLabelled = labels.length <= MOST_TABLED_LABELS;
  const values = counts.flatMap((row, reference) =>
    row.flatMap((rows, first) => {
      const direction = findDirection(scale, labels[first] as Label, labels[reference] as Label);
      const colour = COLOUR[direction === "differs" ? "violet" : (direction ?? "accent")];
      return rows === 0 ? [] : [{ reference, first, colour, share: rows / sum(row), label: count(rows) }];
    }),
  );
  const steps = [...labels.keys()];
  const side = (field: string, title: string, axis: object): object => ({
    field,
    type: "ordinal",
    scale: { domain: steps, paddingInner: isLabelled ? 0.06 : 0 },
    axis: { ...NAMES_AXIS, title, labelExpr: "verdicts[datum.value]", labelPadding: 6, ...axis },
  });
  // Every line has its label. The columns are in the same order, and have room for only some.
  const across = steps.filter((step) => step % Math.ceil(steps.length / 15) === 0);
  const fitsAcross = labels.every((label) => label.length * across.length <= 30);
  const opacity = { ...quantity("share", { domain: [0, 1], range: [0.08, 0.6] }), legend: null };
  return chart("Where the verdicts fall", "The trusted judge's verdicts down, and the cheap judge's across.", {
    height: labels.length * (isLabelled ? 36 : 14),
    params: [{ name: "verdicts", value: toChartLabels(labels, 16) }],
    data: { values },
    encoding: {
      x: side("first", "Cheap judge", { orient: "top", values: across, labelAngle: fitsAcross ? 0 : -90 }),
      y: side("reference", "Trusted judge", {}),
    },
    layer: present([
      layer("rect", { color: OWN_COLOUR, opacity }),
      isLabelled && layer("text", { text: { field: "label" } }),
    ]),
  });
}

/** One line for each system, so that a name of any length stays whole, and a tie hides nothing. */
export function rankChart(systems: readonly RankedSystem[], heading: string): Chart {
  const { y, ...frame } = bands(systems.map(({ system }) => system));
  const judges = ["Trusted judge", heading];
  const values = systems.flatMap(({ referenceRank, candidateRank }, band) =>
    [referenceRank, candidateRank].map((rank, side) => ({ band, rank, side, series: judges[side] })),
  );
  const last = Math.max(...values.map(({ rank }) => rank));
  const ringOrDot = {
    stroke: bySeries(judges, [COLOUR.ink, COLOUR.accent]),
    fill: bySeries(judges, [COLOUR.paper, COLOUR.accent]),
    size: { condition: { test: "datum.side === 0", value: 170 }, value: 45 },
  };
  const about = "A ring at each system's rank by the trusted judge, and a dot at its other rank.";
  return chart("Rank under each judge", about, {
    ...frame,
    data: { values },
    encoding: { y, x: numbered("rank", last, { title: "Rank" }) },
    layer: [
      layer(LINE, { detail: { field: "band" } }),
      layer({ type: "point", opacity: 1, strokeWidth: 1.5 }, ringOrDot),
    ],
  });
}

export function reliabilityChart({ bins, against }: Calibration): Chart {
  const values = bins.map((bin) => ({ ...bin, low: bin.interval?.[0], high: bin.interval?.[1] }));
  const left = Math.min(0.5, bins[0]?.from ?? 0);
  const x = quantity("meanProbability", { domain: [left, 1] }, percentAxis("Stated probability, in bins"));
  const axis = percentAxis(`${against === "truth" ? "Right" : "Agrees"}, 95% interval`);
  const y = (field: string): object => quantity(field, { domain: [0, 1] }, axis);
  const diagonal = [left, 1].map((at) => ({ meanProbability: at, observed: at }));
  const about = "How often a verdict holds, against its stated probability. The dashed line is perfect calibration.";
  return chart(`Reliability against the ${against === "truth" ? "labels" : "trusted judge"}`, about, {
    height: 180,
    data: { values },
    layer: [
      layer({ ...DASHED_RULE, type: "line", strokeWidth: 1 }, { x, y: y("observed") }, diagonal),
      whiskers("y", y, { x }),
      layer(DOT, { x, y: y("observed") }),
    ],
  });
}
