import type { GatePoint, GateResult, GateVariant, ItemList, ItemScores } from "../agents/gate.js";
import type { ToolSaving, TrimResult } from "../agents/trim-replay.js";
import { clears } from "../grading/cutoff.js";
import { count, plural } from "../words.js";
import {
  type Block,
  type Chart,
  type Column,
  charts,
  type Maybe,
  note,
  section,
  sentences,
  table,
  text,
  type View,
  warnings,
} from "./blocks.js";
import { bands, barChart, chart, percentAxis } from "./chart-parts.js";
import { methodSection, subtitleOf } from "./method.js";
import { cutoffText, percent, percentRange, UNDEFINED } from "./numbers.js";
import { COLOUR, SERIES } from "./palette.js";

const USUAL_THRESHOLDS = [0, 0.2, 0.3, 0.35, 0.4, 0.5, 0.55, 0.6, 0.7, 0.8, 0.9, 0.95];

function findingOf({ variant, highestSafeThreshold: safe, needed, neededUnscored, at, rows }: GateVariant): Block {
  const prefix = variant === null ? "The" : `With ${variant}, the`;
  if (safe === null || !at)
    return {
      kind: "finding",
      text: `${prefix} rows have no needed item with a score, so no threshold can be called safe.`,
    };
  const kept = `keeps ${count(at.neededKept)} of ${plural(needed, "needed item")}, and ${count(at.kept)} of ${count(rows)} in all`;
  return {
    kind: "finding",
    text: sentences(
      `${prefix} highest safe threshold is ${cutoffText(safe)}${at.threshold === safe ? `: it ${kept}.` : `. A threshold of ${cutoffText(at.threshold)} ${kept}.`}`,
      neededUnscored > 0 && `No threshold keeps the ${count(neededUnscored)} that had no score.`,
    ),
  };
}

function scoreChart({ charted, at }: GateVariant): Maybe<Chart> {
  const tasks = [...new Set(charted.map(({ task }) => task))];
  const { height, y } = bands(tasks);
  const values = charted
    .map((item) => ({ ...item, band: tasks.indexOf(item.task), kind: item.needed ? "Needed" : "Not needed" }))
    .reverse();
  const x = (field: string): object => ({
    field,
    type: "quantitative",
    scale: { domain: [0, 1] },
    axis: { title: "Lowest score, with its range over repetitions" },
  });
  const by = (range: string[]): object => ({
    field: "kind",
    title: null,
    scale: { domain: ["Needed", "Not needed"], range },
  });
  const color = by([COLOUR.accent, COLOUR.faint]);
  return (
    at &&
    chart("Scores by task", "Each task's scores, needed or not. The vertical line is the threshold.", {
      height,
      data: { values: values.map(({ band, kind, lowest, highest }) => ({ band, kind, lowest, highest })) },
      layer: [
        { mark: "rule", encoding: { y, x: x("lowest"), x2: { field: "highest" }, color } },
        {
          mark: { type: "point", filled: true, opacity: 0.9, size: 55 },
          encoding: { y, x: x("lowest"), color, shape: by(["diamond", "circle"]) },
        },
        {
          data: { values: [{ lowest: at.threshold }] },
          mark: { type: "rule", color: COLOUR.ink },
          encoding: { x: x("lowest") },
        },
      ],
    })
  );
}

function recallChart({ points, variants }: GateResult): Chart {
  const hasSize = points.every(({ sizeShare }) => sizeShare !== null);
  const rowsOf = new Map(variants.map(({ variant, rows }) => [variant, rows]));
  const values = points.map(({ variant, recall, sizeShare, kept }) => ({
    variant,
    recall,
    kept: hasSize ? sizeShare : kept / (rowsOf.get(variant) ?? 1),
  }));
  return chart(
    `Recall against ${hasSize ? "size" : "items"} kept`,
    "Recall of needed items as the threshold falls and more is kept.",
    {
      height: 190,
      data: { values: values.reverse() },
      mark: { type: "line", interpolate: "step-after", strokeWidth: 2, point: points.length < 8 },
      encoding: {
        x: {
          field: "kept",
          type: "quantitative",
          scale: { domain: [0, 1] },
          axis: percentAxis(hasSize ? "Size kept" : "Items kept"),
        },
        y: { field: "recall", type: "quantitative", scale: { domain: [0, 1] }, axis: percentAxis("Recall") },
        ...(variants.length > 1 && { color: { field: "variant", title: null, scale: { range: SERIES } } }),
      },
    },
  );
}

function listBlocks(title: string, { count: total, items }: ItemList): Maybe<Block>[] {
  const range = ({ lowest, highest }: ItemScores): string =>
    lowest === highest ? cutoffText(lowest) : `${cutoffText(lowest)} to ${cutoffText(highest)}`;
  return [
    total > 0 && { kind: "subheading", text: `${title}: ${total > 10 ? `10 of ${count(total)}` : total}` },
    table(title, items.slice(0, 10), [
      ["Task", ({ task }) => task],
      ["Item", ({ item }) => item, "name"],
      ["Needed", ({ needed }) => (needed ? "yes" : "no"), "name"],
      ["Score", range],
      ["Repetitions", ({ repetitions }) => count(repetitions)],
    ]),
  ];
}

function variantBlocks(own: GateVariant, all: readonly GatePoint[]): Maybe<Block>[] {
  const { highestSafeThreshold: safe, margin, leaveOneTaskOut: held, at } = own;
  const marks = [...USUAL_THRESHOLDS, safe ?? 0, at?.threshold ?? 0].map((mark) =>
    all.find(({ threshold }) => clears(threshold, mark)),
  );
  const room = safe !== null && at && at.threshold !== safe && Number((safe - at.threshold).toPrecision(6));
  return [
    text(
      margin !== null &&
        margin > 0 &&
        `The highest safe threshold is the lowest needed score itself, so any noise crosses it. Any margin under ${cutoffText(margin)} keeps nothing more.`,
      room &&
        `The threshold of ${cutoffText(at?.threshold ?? null)} is ${cutoffText(Math.abs(room))} ${room > 0 ? "below" : "above"} it.`,
      held &&
        `Chosen without one task and tried on it, that rule keeps every scored needed item in ${held.tasksComplete} of ${plural(held.tasks, "task")} (${count(held.neededKept)} of ${plural(held.needed, "item")}).`,
    ),
    table<GatePoint>(
      "By threshold",
      all.length <= 16 ? all : all.filter((point) => marks.includes(point)),
      [
        ["Threshold", ({ threshold }) => cutoffText(threshold)],
        ["Needed kept", ({ neededKept }) => `${count(neededKept)} of ${count(own.needed)}`],
        ["Recall", ({ recall }) => percent(recall)],
        ["95% interval", ({ recallInterval }) => percentRange(recallInterval)],
        ["Tasks complete", ({ tasksComplete }) => `${count(tasksComplete)} of ${count(own.tasksWithNeeds)}`],
        ["Items kept", ({ kept }) => count(kept)],
        all.some(({ sizeShare }) => sizeShare !== null) && ["Size kept", ({ sizeShare }) => percent(sizeShare)],
      ],
      ({ threshold }) => threshold === at?.threshold,
    ),
    charts(scoreChart(own)),
    ...listBlocks("Missed in every repetition", own.misses),
    ...listBlocks("Needed but never scored", own.unscored),
    ...listBlocks("Kept in every repetition, though not needed", own.falsePositives),
    ...listBlocks("Crossing the threshold between repetitions", own.crossing),
  ];
}

export function viewGate(result: GateResult): View {
  const { variants, points, inputs } = result;
  return {
    title: "Gate threshold",
    subtitle: subtitleOf(inputs),
    sections: [
      section("finding", null, [
        ...variants.slice(0, 4).map(findingOf),
        table("Variants", variants.length > 1 ? variants : [], [
          ["Variant", ({ variant }) => variant ?? "(none)"],
          ["Highest safe", ({ highestSafeThreshold }) => cutoffText(highestSafeThreshold)],
          ["Margin", ({ margin }) => cutoffText(margin)],
          ["At", ({ at }) => cutoffText(at?.threshold ?? null)],
          ["Recall", ({ at }) => percent(at?.recall)],
          ["Items kept", ({ at }) => (at ? count(at.kept) : UNDEFINED)],
          ["Size kept", ({ at }) => percent(at?.sizeShare)],
        ]),
        note(
          variants.length > 1 &&
            "Variants are never pooled: a threshold does not transfer from one wording or state to another.",
        ),
        ...warnings(result.warnings),
        charts(recallChart(result)),
      ]),
      ...variants.slice(0, 8).map((own, index) =>
        section(
          index === 0 ? "thresholds" : `thresholds-${index + 1}`,
          own.variant === null ? "By threshold" : `By threshold: ${own.variant}`,
          variantBlocks(
            own,
            points.filter(({ variant }) => variant === own.variant),
          ),
        ),
      ),
      methodSection(inputs, [
        ["Kept", "An item whose score is at or above the threshold. Each repetition counts."],
        [
          "Recall",
          "The share of needed items that are kept; one with no score is missed. Its 95% Clopper-Pearson interval counts an item's repetitions as one trial, and takes the items of a task as independent.",
        ],
        ["Complete", "A task that keeps every needed item in every repetition."],
      ]),
    ],
  };
}

export function viewTrim({ tools, threshold, droppedCritical, inputs, warnings: messages }: TrimResult): View {
  const variantColumn: Maybe<Column<{ variant: string | null }>> = tools.some(({ variant }) => variant !== null) && [
    "Variant",
    ({ variant }) => variant ?? "(none)",
    "name",
  ];
  const findings = tools
    .filter(({ tool }) => tool === null)
    .map(
      ({ variant, saving, calls, criticalDropped }): Block => ({
        kind: "finding",
        tone: criticalDropped > 0 ? "bad" : undefined,
        text: `${variant === null ? "A" : `With ${variant}, a`} threshold of ${cutoffText(threshold)} removes ${percent(saving, 0)} of the characters in ${plural(calls, "payload")}, and drops ${criticalDropped > 0 ? plural(criticalDropped, "critical field") : "no field that was declared critical"}.`,
      }),
    );
  const bars = tools.flatMap(({ tool, variant, saving }) =>
    tool === null
      ? []
      : { name: variant === null ? tool : `${tool}, ${variant}`, value: saving ?? 0, label: percent(saving, 0) },
  );
  return {
    title: "Payload trimming",
    subtitle: subtitleOf(inputs),
    sections: [
      section("finding", null, [...findings, ...warnings(messages)]),
      section("critical", "Critical fields that were dropped", [
        table<TrimResult["droppedCritical"][number]>("Dropped critical fields", droppedCritical.slice(0, 50), [
          ["Task", ({ task }) => task],
          variantColumn,
          ["Tool", ({ tool }) => tool, "name"],
          ["Path", ({ path }) => path, "code"],
          ["Times", ({ times }) => count(times)],
        ]),
      ]),
      section("tools", "By tool", [
        table<ToolSaving>(
          "Saving by tool",
          tools,
          [
            ["Tool", ({ tool }) => tool ?? "All tools"],
            variantColumn,
            ["Calls", ({ calls }) => count(calls)],
            ["Trimmed", ({ trimmed }) => count(trimmed)],
            ["Too small", ({ small }) => count(small)],
            ["Marker would cost more", ({ markerCostsMore }) => count(markerCostsMore)],
            ["Characters", ({ charactersBefore }) => count(charactersBefore)],
            ["Saving", ({ saving }) => percent(saving)],
          ],
          ({ tool }) => tool === null,
        ),
        note(
          "This replays trimPayload itself. A payload that is small, or that its marker would lengthen, passes untouched. The scorer's own cost is not counted: a campaign measures that.",
        ),
        charts(
          barChart(
            "Saving by tool",
            "The share of characters removed from each tool's payloads.",
            percentAxis("Characters removed"),
            bars.sort((a, b) => b.value - a.value).slice(0, 30),
          ),
        ),
      ]),
      methodSection(inputs, []),
    ],
  };
}
