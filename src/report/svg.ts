import type { Config, TopLevelSpec } from "vega-lite";
import { getOrInsert } from "../base/group-by.js";
import { COLOUR } from "./palette.js";
import { measurePixels } from "./text-width.js";

export const FONT = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif";

const LABELS = {
  labelColor: COLOUR.muted,
  titleColor: COLOUR.muted,
  labelFontSize: 11,
  titleFontSize: 11,
  titleFontWeight: 400,
} as const;

const THEME: Config = {
  font: FONT,
  background: "transparent",
  aria: false,
  view: { stroke: null },
  mark: { color: COLOUR.accent },
  text: { color: COLOUR.ink, fontSize: 11 },
  axis: {
    ...LABELS,
    domainColor: COLOUR.faint,
    tickColor: COLOUR.faint,
    gridColor: COLOUR.rule,
    labelLimit: 220,
    titlePadding: 8,
  },
  axisX: { labelSeparation: 6 },
  legend: { ...LABELS, orient: "top", offset: 6, symbolOpacity: 1 },
};

/** In a narrower chart, a legend on one line would be cut off. */
const WIDE_ENOUGH_FOR_ONE_LINE = 420;

/** A spec may hold what replaces some of its keys in a narrow chart. */
export function findNarrowForm(spec: { readonly usermeta?: { readonly whenNarrow?: object | false } }): object | null {
  return spec.usermeta?.whenNarrow || null;
}

/** Draws a spec `width` pixels wide in all. Vega is loaded here, on first use: it takes half a second. */
export async function toSvg(spec: object, width: number): Promise<string> {
  const [vega, { compile }, { expressionInterpreter }] = await Promise.all([
    import("vega"),
    import("./vega-lite.js"),
    import("vega-interpreter"),
  ]);
  (vega as unknown as { textMetrics: { width: typeof measurePixels } }).textMetrics.width = measurePixels;
  const isNarrow = width < WIDE_ENOUGH_FOR_ONE_LINE;
  const frame = { width, autosize: { type: "fit-x", contains: "padding" }, padding: 4 };
  const sized = { ...frame, ...spec, ...(isNarrow && findNarrowForm(spec)) } as TopLevelSpec;
  const stacked = { ...THEME.legend, direction: "vertical", labelLimit: width - 40 } as const;
  const config = isNarrow ? { ...THEME, legend: stacked } : THEME;
  // Expressions are interpreted, since a report's policy forbids generated code.
  const runtime = vega.parse(compile(sized, { config }).spec, undefined, { ast: true });
  const view = new vega.View(runtime, { renderer: "none", expr: expressionInterpreter });
  const svg = await view.toSVG();
  view.finalize();
  return svg.replace(/<[^>]+>/g, (tag) =>
    tag.replace(/(\.\d\d)\d+/g, "$1").replace(/ (font-family|pointer-events|role|aria-roledescription)="[^"]*"/g, ""),
  );
}

/** Vega numbers its clip paths through the life of a process. Naming them by chart makes a page repeatable. */
export function withOwnIds(svg: string, prefix: string): string {
  const ids = new Map<string, string>();
  const rename = (id: string): string => getOrInsert(ids, id, () => `${prefix}-${ids.size}`);
  return svg.replace(/<[^>]+>/g, (tag) => tag.replace(/(?<= id="|url\(#)(clip|gradient_)[\w-]+/g, rename));
}
