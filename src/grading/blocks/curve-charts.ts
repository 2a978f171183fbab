import { present } from "../../base/words.js";
import type { Chart } from "../../report/blocks.js";
import { chart, percentAxis } from "../../report/chart-parts.js";
import { COLOUR } from "../../report/palette.js";
import type { SweepPoint } from "../measure/curve.js";
import type { Floor } from "../measure/figures.js";

interface CurveOptions {
  /** The cutoff in force, which a page can move. */
  readonly marker: number | null;
  readonly fixedMarker?: number | null;
  readonly floor: Floor | null;
  readonly isComplete: boolean;
}

/**
 * Coverage, agreement and cost against the cutoff. Between two recorded probabilities a cutoff acts as the higher one
 * does, so the lines are steps; between cutoffs that the user chose nothing is known, and they are points.
 */
export function curveCharts(
  curve: readonly SweepPoint[],
  { marker, fixedMarker = null, floor, isComplete }: CurveOptions,
): Chart[] {
  const values = curve.map(({ cutoff, coverage, agreement, agreementInterval, cost }) => ({
    cutoff,
    coverage,
    agreement,
    low: agreementInterval?.[0] ?? null,
    high: agreementInterval?.[1] ?? null,
    cost: cost?.twoStage ?? null,
  }));
  const from = Math.floor(10 * Math.min(0.9, marker ?? 1, fixedMarker ?? 1, ...curve.map(({ cutoff }) => cutoff))) / 10;
  const x = {
    field: "cutoff",
    type: "quantitative",
    scale: { domain: [from, 1], nice: false },
    axis: { title: "Cutoff", tickCount: 5, grid: false },
  };
  const isLine = isComplete && curve.length > 1;
  const line = isLine
    ? { type: "line", interpolate: "step-before", strokeWidth: 2 }
    : { type: "point", filled: true, opacity: 1 };
  const level = (value: number, label: string): object[] => [
    {
      data: { values: [{}] },
      mark: { type: "rule", strokeDash: [4, 3], color: COLOUR.muted },
      encoding: { y: { datum: value } },
    },
    {
      data: { values: [{}] },
      mark: { type: "text", align: "left", x: 3, dy: 9, color: COLOUR.muted, text: label },
      encoding: { y: { datum: value } },
    },
  ];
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
      encoding: { x, opacity: { field: "seen", type: "quantitative", scale: null } },
    },
  ];
  const against = (title: string, field: string, y: object, under: readonly object[]): Chart => ({
    ...chart(title, `${title} against the cutoff.`, {
      height: 130,
      data: { values },
      layer: [
        ...under,
        {
          mark: { ...line, color: COLOUR.accent, clip: field === "agreement" && isLine },
          encoding: { x, y: { field, type: "quantitative", ...y } },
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
  const agreementY = {
    scale: { domain: [Math.max(0, bottom - (1 - bottom) / 10), 1], nice: false, zero: false },
    axis: percentAxis("Agreement, 95% interval"),
  };
  const band = isLine ? { type: "area", interpolate: "step-before", opacity: 0.16 } : { type: "rule" };
  const allReference = curve[0]?.cost?.allReference;
  return present([
    against("Coverage", "coverage", { scale: { domain: [0, 1] }, axis: percentAxis("Rows handled") }, []),
    measured.length > 0 &&
      against("Agreement", "agreement", agreementY, [
        {
          mark: { ...band, color: COLOUR.accent, clip: true },
          encoding: { x, y: { field: "low", type: "quantitative", ...agreementY }, y2: { field: "high" } },
        },
        ...(floor?.agreement ? level(floor.agreement, "floor") : []),
      ]),
    allReference !== undefined &&
      against(
        "Cost",
        "cost",
        { axis: { title: "Dollars an eval", format: "$,.6~f", tickCount: 4 } },
        level(allReference, "all reference"),
      ),
  ]);
}
