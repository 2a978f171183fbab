import { type Blocks, type Chart, chartNote, charts, headed } from "../../report/blocks.js";
import { chart, DOT, LINE, labelledRule, layer, percentAxis, quantity } from "../../report/chart-parts.js";
import { COLOUR } from "../../report/palette.js";
import type { Comparison } from "../measure/comparison.js";
import type { SweepPoint } from "../measure/curve.js";
import type { Floor } from "../measure/figures.js";
import { topSlices } from "../measure/top-slices.js";
import { ALL_ROWS } from "./slices.js";

const MOST_CHART_POINTS = 100;
const MOST_CHARTED_SLICES = 6;

/** `marker` is the cutoff in force, which a page can move, and `fixedMarker` a bar's own. */
type Marks = { readonly marker: number | null; readonly fixedMarker: number | null; readonly floor: Floor | null };

/**
 * Coverage, agreement and cost against the cutoff. Between two recorded probabilities a cutoff acts as the higher one
 * does, so the lines are steps; between cutoffs that the user chose nothing is known, and they are points.
 */
function curveCharts(curve: readonly SweepPoint[], { marker, fixedMarker, floor }: Marks, isComplete: boolean): Blocks {
  const values = curve.map(({ cutoff, coverage, agreement, agreementInterval, cost }) => {
    const [low = null, high = null] = agreementInterval ?? [];
    return { cutoff, coverage, agreement, low, high, cost: cost?.twoStage ?? null };
  });
  const from = Math.floor(10 * Math.min(0.9, marker ?? 1, fixedMarker ?? 1, ...curve.map(({ cutoff }) => cutoff))) / 10;
  const x = quantity("cutoff", { domain: [from, 1], nice: false }, { title: "Cutoff", tickCount: 5, grid: false });
  const isLine = isComplete && curve.length > 1;
  const line = isLine ? { ...LINE, interpolate: "step-before" } : { ...DOT, size: 30 };
  const fixed = fixedMarker === null ? [] : [{ cutoff: fixedMarker }];
  // Two unseen lines at the axis's ends tell a page where to put the third.
  const movable = [from, 1, marker ?? 1].map((cutoff, at) => ({ cutoff, seen: Number(at === 2 && marker !== null) }));
  const markers = [
    layer({ type: "rule", color: COLOUR.muted, strokeDash: [2, 2] }, { x }, fixed),
    { name: "marker", ...layer({ type: "rule", color: COLOUR.ink }, { x, opacity: quantity("seen", null) }, movable) },
  ];
  function against(title: string, y: object, under: readonly object[]): Chart {
    const own = layer({ ...line, clip: title === "Agreement" && isLine }, { x, y });
    const spec = { height: 130, data: { values }, layer: [...under, own, ...markers] };
    return {
      ...chart(title, `${title} against the cutoff.`, spec),
      marker: { slice: curve[0]?.category ?? null, from },
    };
  }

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
  const costY = quantity("cost", {}, { title: "Dollars an eval", format: "$,.6~f", tickCount: 4 });
  return charts(
    against("Coverage", quantity("coverage", { domain: [0, 1] }, percentAxis("Rows handled")), []),
    measured.length > 0 &&
      against("Agreement", agreementY("agreement"), [
        layer({ ...band, color: COLOUR.accent, clip: true }, { x, y: agreementY("low"), y2: { field: "high" } }),
        ...(floor?.agreement ? labelledRule("y", floor.agreement, "floor") : []),
      ]),
    allReference !== undefined && against("Cost", costY, labelledRule("y", allReference, "trusted judge alone")),
  );
}

/** A chart is a few hundred pixels wide, so one point for each sliver of its axis is all that shows. */
function chartable(curve: readonly SweepPoint[]): SweepPoint[] {
  const sliver = (point: SweepPoint | undefined): number => Math.floor((point?.cutoff ?? -1) * 2 * MOST_CHART_POINTS);
  return curve.length <= MOST_CHART_POINTS
    ? [...curve]
    : curve.filter((point, index) => sliver(point) !== sliver(curve[index - 1]));
}

interface CurveOptions {
  readonly isComplete?: boolean;
  /** The same runs at a bar's own cutoffs. */
  readonly marked?: Comparison | null;
  readonly withOverall?: boolean;
}

/** The curves of all rows and, where they are few, of each group and each category outside the groups. */
export function curveBlocks(points: readonly SweepPoint[], shown: Comparison, options: CurveOptions = {}): Blocks {
  const { isComplete = true, marked, withOverall = true } = options;
  const curveOf = (name: string | null): SweepPoint[] => points.filter(({ category }) => category === name);
  const top = topSlices(shown);
  const own =
    top.length > 1 && top.length <= MOST_CHARTED_SLICES
      ? top.filter(({ name }) => curveOf(name).some(({ handled }) => handled > 0))
      : [];
  const slices = [...(withOverall || own.length === 0 ? [{ ...shown.overall, name: null }] : []), ...own];
  const numeric = (cutoff: unknown): number | null => (typeof cutoff === "number" ? cutoff : null);
  const drawn = slices.map(({ name, cutoff, floor }) => {
    const fixed = marked && (name === null ? marked.overall : topSlices(marked).find((slice) => slice.name === name));
    const marks = {
      marker: numeric(cutoff),
      fixedMarker: numeric(fixed?.cutoff),
      floor: floor?.source === "escalated" ? floor : null,
    };
    return headed(own.length > 0 && (name ?? ALL_ROWS), curveCharts(chartable(curveOf(name)), marks, isComplete));
  });
  const onBar = marked ? ", and the dotted one the bar's own" : "";
  return [drawn, chartNote(`A solid upright line is the cutoff that the figures are for${onBar}.`)];
}
