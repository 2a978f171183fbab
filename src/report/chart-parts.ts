import { type Maybe, present } from "../base/words.js";
import type { Interval } from "../stats/counts.js";
import type { Chart } from "./blocks.js";
import { breakLabels, toChartLabels } from "./chart-labels.js";
import { COLOUR, SERIES } from "./palette.js";

const BAND = 26;
const LINE_HEIGHT = 12;

/** Layers are plain objects here: Vega-Lite's own types reject shared encodings, and the tests compile every chart. */
export function chart(title: string, description: string, spec: object): Chart {
  return { title, description, spec };
}

/** A mark, on the chart's own rows unless it is given others. */
export function layer(mark: object | string, encoding: object, values?: readonly object[]): object {
  return { mark, encoding, ...(values && { data: { values } }) };
}

export const LINE = { type: "line", strokeWidth: 2 } as const;
export const BAR = { type: "bar", height: 14 } as const;
export const DOT = { type: "point", filled: true, opacity: 1, size: 70 } as const;
export const DASHED_RULE = { type: "rule", strokeDash: [4, 3], color: COLOUR.muted } as const;
export const NAMES_AXIS = { labelColor: COLOUR.ink, ticks: false, domain: false } as const;
/** Each row names its own colour. */
export const OWN_COLOUR = { field: "colour", type: "nominal", scale: null } as const;

export function quantity(field: string, scale?: object | null, axis?: object): object {
  return { field, type: "quantitative", ...(scale !== undefined && { scale }), ...(axis && { axis }) };
}

/** A place from 1 to `last`, with at most ten ticks. */
export function numbered(field: string, last: number, axis: object): object {
  const step = Math.ceil(last / 10);
  const values = Array.from({ length: Math.ceil(last / step) }, (_, tick) => 1 + tick * step);
  return quantity(field, { domain: [0.5, last + 0.5], nice: false, zero: false }, { ...axis, values, format: "d" });
}

/** A channel that tells series apart, with a legend: each name in `domain` takes its value in `range`. */
export function bySeries(domain: readonly string[], range: readonly unknown[], hasLegend: boolean = true): object {
  return {
    field: "series",
    type: "nominal",
    title: null,
    scale: { domain, range },
    ...(!hasLegend && { legend: null }),
  };
}

/** The line from each row's `low` to its `high`. `place` gives a field's place along `channel`. */
export function whiskers(channel: "x" | "y", place: (field: string) => object, encoding: object = {}): object {
  const ends = { [channel]: place("low"), [`${channel}2`]: { field: "high" } };
  return layer({ type: "rule", strokeWidth: 2, color: COLOUR.accent }, { ...encoding, ...ends });
}

/** A dashed line across a chart, at one value of `channel`, with its name. */
export function labelledRule(channel: "x" | "y", at: number, label: string, color: string = COLOUR.muted): object[] {
  const corner = channel === "y" ? { x: 3, dy: 9 } : { y: "height", dx: 4, dy: -8 };
  const marks = [DASHED_RULE, { type: "text", text: label, align: "left", ...corner }];
  return marks.map((mark) => layer({ ...mark, color }, { [channel]: { datum: at } }, [{}]));
}

/**
 * One named band for each row, in the order given. Rows carry their index as `band`, so equal names stay apart. In a
 * narrow chart, long names stand above their bands.
 */
export function bands(names: readonly string[]): { height: number; params: object[]; usermeta: object; y: object } {
  const { labels, areLong } = breakLabels(names);
  const layOut = (isAbove: boolean): { height: number; params: object[] } => ({
    height: names.length * (BAND + (isAbove ? LINE_HEIGHT * Math.max(...labels.map(({ length }) => length)) : 0)),
    // Names go in as data. In an expression, Vega takes the text "constructor" or "if" for a variable.
    params: [
      { name: "bandLabels", value: labels },
      { name: "isAbove", value: isAbove },
    ],
  });
  const extraHeight = `${LINE_HEIGHT} * (length(bandLabels[datum.value]) - 1)`;
  return {
    ...layOut(false),
    usermeta: { whenNarrow: areLong && layOut(true) },
    y: {
      field: "band",
      type: "ordinal",
      scale: { domain: names.map((_name, index) => index) },
      axis: {
        ...NAMES_AXIS,
        title: null,
        labelExpr: "bandLabels[datum.value]",
        labelFontSize: areLong ? 11 : 12,
        labelLineHeight: LINE_HEIGHT,
        labelLimit: 0,
        labelAlign: { expr: "isAbove ? 'left' : 'right'" },
        labelPadding: { expr: "isAbove ? 0 : 8" },
        labelOffset: { expr: `isAbove ? -14 - ${extraHeight} : -${extraHeight} / 2` },
      },
    },
  };
}

/** One entry on each line, since a row of long or many entries would be cut off. */
export const STACKED_LEGEND = { columns: 1, labelLimit: 0 } as const;

const WIDEST_IN_LEGEND = 36;

/** A colour for each of the users' names in `field`, with a legend that fits a phone. */
export function colourByName(field: string, names: readonly string[]): { params: object[]; color: object } {
  return {
    params: [{ name: "legendLabels", value: toChartLabels(names, WIDEST_IN_LEGEND) }],
    color: {
      field,
      title: null,
      scale: { domain: names, range: SERIES },
      legend: { ...STACKED_LEGEND, labelExpr: "legendLabels[datum.index]" },
    },
  };
}

export function percentAxis(title: string | null): object {
  return { title, format: ".3~%", tickCount: 4 };
}

/** Bars from zero, each with its figure at its end. */
export function barChart(
  title: string,
  description: string,
  axis: object,
  bars: readonly { name: string; value: number; label: string; colour?: string }[],
): Chart {
  const { y, ...frame } = bands(bars.map(({ name }) => name));
  const values = bars.map((bar, band) => ({ colour: COLOUR.accent, ...bar, band, end: Math.max(0, bar.value) }));
  return chart(title, description, {
    ...frame,
    data: { values },
    encoding: { y },
    layer: [
      // Vega fits a chart in one pass, which leaves room for the last figure only if its bar ends at the plot's edge.
      layer(BAR, { x: quantity("value", { nice: false }, axis), color: OWN_COLOUR }),
      layer({ type: "text", align: "left", dx: 5 }, { x: quantity("end"), text: { field: "label" } }),
    ],
  });
}

export interface Estimate {
  readonly name: string;
  readonly value: number | null;
  readonly interval: Interval | null;
  /** It rests on too few rows to read, and is drawn faint. */
  readonly tooSmall?: boolean;
  /** The level to read it against. */
  readonly floor?: { readonly value: number | null; readonly tooSmall: boolean } | null;
}

/** A share and its interval on each line or, with another `format`, any number. */
export function intervalChart(
  title: string,
  axisTitle: string,
  all: readonly Estimate[],
  format?: string,
): Maybe<Chart> {
  const rows = all.filter(({ value }) => value !== null);
  if (rows.length === 0) return null;
  const { y, ...frame } = bands(rows.map(({ name }) => name));
  const values = rows.map(({ value, interval, floor, tooSmall }, band) => ({
    band,
    value,
    low: interval?.[0],
    high: interval?.[1],
    floor: floor?.value ?? null,
    floorOpacity: floor?.tooSmall ? 0.3 : 1,
    series: tooSmall ? "Too few rows" : "Measured",
  }));
  const legend = present<[name: string, colour: string, shape: string]>([
    rows.some(({ tooSmall }) => !tooSmall) && ["Measured", COLOUR.accent, "circle"],
    rows.some(({ tooSmall }) => tooSmall) && ["Too few rows", COLOUR.faint, "circle"],
    rows.some(({ floor }) => floor) && ["Floor", COLOUR.ink, "M-0.15,-1.6H0.15V1.6H-0.15Z"],
  ]);
  const names = legend.map(([name]) => name);
  const hasLegend = names.some((name) => name !== "Measured");
  const [colours, shapes] = [legend.map(([, colour]) => colour), legend.map(([, , shape]) => shape)];
  const [color, shape] = [bySeries(names, colours, hasLegend), bySeries(names, shapes, hasLegend)];
  const x = (field: string): object =>
    quantity(field, { zero: false }, { ...percentAxis(axisTitle), ...(format && { format }) });
  return chart(title, `${axisTitle}. The table above has the figures.`, {
    ...frame,
    data: { values },
    encoding: { y, color },
    layer: [
      whiskers("x", x),
      layer(DOT, { x: x("value"), shape }),
      {
        transform: [{ filter: "datum.floor !== null" }, { calculate: "'Floor'", as: "series" }],
        ...layer({ ...DOT, size: 110 }, { x: x("floor"), shape, opacity: quantity("floorOpacity", null) }),
      },
    ],
  });
}
