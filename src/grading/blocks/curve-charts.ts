import { type Maybe, present } from "../../base/words.js";
import { type Block, type Chart, chartNote, charts } from "../../report/blocks.js";
import { chart, DOT, labelledRule, percentAxis, quantity } from "../../report/chart-parts.js";
import { COLOUR } from "../../report/palette.js";
import type { Comparison } from "../measure/comparison.js";
import type { SweepPoint } from "../measure/curve.js";
import type { Floor } from "../measure/figures.js";
import { topSlices } from "../measure/top-slices.js";
import { ALL_ROWS } from "./slices.js";

const MOST_CHART_POINTS = 100;
const MOST_CHARTED_SLICES = 6;

interface CurveOptions {
  /** The cutoff in force, which a page can move. */
  readonly marker: number | null;
  readonly fixedMarker: number | null;
  readonly floor: Floor | null;
  readonly isComplete: boolean;
}

/**
 * Coverage, agreement and cost against the cutoff. Between two recorded probabilities a cutoff acts as the higher one
 * does, so the lines are steps; between cutoffs that the user chose nothing is known, and they are points.
 */
function curveCharts(curve: readonly SweepPoint[], { marker, fixedMarker, floor, isComplete }: CurveOptions): Chart[] {
  const values = curve.map(({ cutoff, coverage, agreement, agreementInterval, cost }) => ({
    cutoff,
    coverage,
    agreement,
    low: agreementInterval?.[0] ?? null,
    high: agreementInterval?.[1] ?? null,
    cost: cost?.twoStage ?? null,
  }));
  const from = Math.floor(10 * Math.min(0.9, marker ?? 1, fixedMarker ?? 1, ...curve.map(({ cutoff }) => cutoff))) / 10;
  const x = quantity("cutoff", { domain: [from, 1], nice: false }, { title: "Cutoff", tickCount: 5, grid: false });
  const isLine = isComplete && curve.length > 1;
  const line = isLine ? { type: "line", interpolate: "step-before", strokeWidth: 2 } : { ...DOT, size: 30 };
  const markers = [
    {
      data: { values: fixedMarker === null ? [] : [{ cutoff: fixedMarker }] },
      mark: { type: "rule", color: COLOUR.muted, strokeDash: [2, 2] },
      encoding: { x },
    },
    // Two unseen lines at the axis's ends tell a page where to put the third.
    {
      name: "marker",
      data: {
        values: [
          { cutoff: from, seen: 0 },
          { cutoff: 1, seen: 0 },
          { cutoff: marker ?? 1, seen: Number(marker !== null) },
        ],
      },
      mark: { type: "rule", color: COLOUR.ink },
      encoding: { x, opacity: quantity("seen", null) },
    },
  ];
  const against = (title: string, y: object, under: readonly object[]): Chart => ({
    ...chart(title, `${title} against the cutoff.`, {
      height: 130,
      data: { values },
      layer: [
        ...under,
        {
          mark: { ...line, color: COLOUR.accent, clip: title === "Agreement" && isLine },
          encoding: { x, y },
        },
        ...markers,
      ],
    }),
    marker: { slice: curve[0]?.category ?? null, from },
  });

  // A handful of rows at the strictest cutoffs has an interval that would flatten all else, so the axis cuts it off.
  const measured = curve.filter(({ agreement }) => agreement !== null);
  const readable = measured.filter(({ tooSmall }) => !tooSmall);
  const bottom = Math.min(
    0.99,
    floor?.agreement ?? 1,
    ...measured.map(({ agreement }) => agreement ?? 1),
    ...(readable.length > 0 ? readable : measured).map(({ agreementInterval }) => agreementInterval?.[0] ?? 1),
  );
  const range = { domain: [Math.max(0, bottom - (1 - bottom) / 10), 1], nice: false, zero: false };
  const agreementY = (field: string): object => quantity(field, range, percentAxis("Agreement, 95% interval"));
  const band = isLine ? { type: "area", interpolate: "step-before", opacity: 0.16 } : { type: "rule" };
  const allReference = curve[0]?.cost?.allReference;
  return present([
    against("Coverage", quantity("coverage", { domain: [0, 1] }, percentAxis("Rows handled")), []),
    measured.length > 0 &&
      against("Agreement", agreementY("agreement"), [
        {
          mark: { ...band, color: COLOUR.accent, clip: true },
          encoding: { x, y: agreementY("low"), y2: { field: "high" } },
        },
        ...(floor?.agreement ? labelledRule("y", floor.agreement, "floor") : []),
      ]),
    allReference !== undefined &&
      against(
        "Cost",
        quantity("cost", {}, { title: "Dollars an eval", format: "$,.6~f", tickCount: 4 }),
        labelledRule("y", allReference, "trusted judge alone"),
      ),
  ]);
}

/** A chart is a few hundred pixels wide, so one point for each sliver of its axis is all that shows. */
function chartable(curve: readonly SweepPoint[]): SweepPoint[] {
  const sliver = (point: SweepPoint | undefined): number => Math.floor((point?.cutoff ?? -1) * 2 * MOST_CHART_POINTS);
  return curve.length <= MOST_CHART_POINTS
    ? [...curve]
    : curve.filter((point, index) => sliver(point) !== sliver(curve[index - 1]));
}

/** The curves of all rows and, where they are few, of each group and each category outside the groups. */
export function curveBlocks(
  points: readonly SweepPoint[],
  shown: Comparison,
  {
    isComplete = true,
    marked = null,
    withOverall = true,
  }: { isComplete?: boolean; marked?: Comparison | null; withOverall?: boolean } = {},
): Maybe<Block>[] {
  const curveOf = (name: string | null): SweepPoint[] => points.filter(({ category }) => category === name);
  const top = topSlices(shown);
  const own =
    top.length > 1 && top.length <= MOST_CHARTED_SLICES
      ? top.filter(({ name }) => curveOf(name).some(({ handled }) => handled > 0))
      : [];
  const slices = [...(withOverall || own.length === 0 ? [{ ...shown.overall, name: null }] : []), ...own];
  const numeric = (cutoff: unknown): number | null => (typeof cutoff === "number" ? cutoff : null);
  return [
    ...slices.flatMap(({ name, cutoff, floor }): Maybe<Block>[] => [
      own.length > 0 && { kind: "subheading", text: name ?? ALL_ROWS },
      charts(
        ...curveCharts(chartable(curveOf(name)), {
          marker: numeric(cutoff),
          fixedMarker:
            marked &&
            numeric((name === null ? marked.overall : topSlices(marked).find((slice) => slice.name === name))?.cutoff),
          floor: floor?.source === "escalated" ? floor : null,
          isComplete,
        }),
      ),
    ]),
    chartNote(
      `A solid upright line is the cutoff that the figures are for${marked ? ", and the dotted one the bar's own" : ""}.`,
    ),
  ];
}
