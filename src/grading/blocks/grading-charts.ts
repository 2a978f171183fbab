import type { Scale } from "../../base/scale.js";
import { count, type Maybe } from "../../base/words.js";
import { type Blocks, type Chart, charts } from "../../report/blocks.js";
import { BAR, bands, barChart, bySeries, chart, intervalChart, layer, quantity } from "../../report/chart-parts.js";
import { COLOUR } from "../../report/palette.js";
import { type Figures, READABLE_ROWS } from "../measure/figures.js";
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
