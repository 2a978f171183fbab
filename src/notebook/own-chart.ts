import { InputError } from "../base/input-error.js";
import { isRecord } from "../base/objects.js";
import type { Chart } from "../report/blocks.js";
import { requireKnownFields, type Spec } from "./chart-fields.js";

/** Axes and legends come on top. Fitting them in makes Vega-Lite warn of every chart with names down its side. */
const PLOT_WIDTH = 520;

/** A spec with one of these holds several views, which have no one width. */
const COMPOSITIONS = ["hconcat", "vconcat", "concat", "facet", "repeat"];
const KINDS = ["mark", "layer", ...COMPOSITIONS];

/** True for a spec that lacks its mark too, so that it is told what it lacks. */
export function isSpec(value: unknown): value is Spec {
  return isRecord(value) && [...KINDS, "$schema", "encoding", "data"].some((key) => key in value);
}

/** A user's Vega-Lite spec as a chart. */
export async function readSpec(given: Spec): Promise<Chart> {
  if (!KINDS.some((key) => key in given))
    throw new InputError(
      'The chart has nothing to draw. Give it a mark, such as mark: "bar", or a layer or an hconcat.',
    );
  await requireKnownFields(given);
  const { title, description, width, ...spec } = given;
  const channels = isRecord(spec.encoding) ? Object.keys(spec.encoding) : [];
  const isComposed =
    COMPOSITIONS.some((key) => key in spec) || channels.some((channel) => ["row", "column", "facet"].includes(channel));
  const usualWidth = isComposed ? undefined : PLOT_WIDTH;
  const sizing = { width: width === "container" ? usualWidth : (width ?? usualWidth), autosize: "pad" };
  const caption = typeof title === "string" ? title : "";
  return {
    title: caption,
    description: String(description ?? (caption || "A chart")),
    spec: { ...sizing, ...spec, ...(!caption && { title }) },
  };
}

export function explainBadSpec(error: Error): InputError {
  return new InputError(
    `Vega-Lite cannot draw this chart. Check that each view has data and a known mark, such as "bar", "line" or "point", and that each field has a known type. It reports: ${error.message}`,
  );
}
