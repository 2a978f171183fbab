import { clears } from "../../../base/cutoff.js";
import { count, type Maybe, plural, present } from "../../../base/words.js";
import type { Section } from "../../../report/blocks.js";
import { type Block, type Chart, charts, note, section, table, type View } from "../../../report/blocks.js";
import {
  bands,
  bySeries,
  chart,
  colourByName,
  DOT,
  LINE,
  layer,
  percentAxis,
  quantity,
} from "../../../report/chart-parts.js";
import { frame } from "../../../report/frame.js";
import { cutoffText, percent, percentRange, probabilityText, UNDEFINED } from "../../../report/numbers.js";
import { COLOUR } from "../../../report/palette.js";
import type { GatePoint, GateResult, GateVariant, ItemList, ItemScores } from "./analyse.js";
import { answerGate } from "./answer.js";

const USUAL_THRESHOLDS = [0, 0.2, 0.3, 0.35, 0.4, 0.5, 0.55, 0.6, 0.7, 0.8, 0.9, 0.95];

function scoreChart({ charted, at }: GateVariant): Maybe<Chart> {
  const tasks = [...new Set(charted.map(({ task }) => task))];
  const { y, ...frame } = bands(tasks);
  const kinds = ["Needed", "Not needed"];
  const values = charted
    .map(({ task, needed, lowest, highest }) => ({
      band: tasks.indexOf(task),
      series: kinds[needed ? 0 : 1],
      lowest,
      highest,
    }))
    .reverse();
  const x = (field: string): object =>
    quantity(field, { domain: [0, 1] }, { title: "Lowest score, with its range over repetitions" });
  const [color, shape] = [bySeries(kinds, [COLOUR.accent, COLOUR.faint]), bySeries(kinds, ["diamond", "circle"])];
  return (
    at &&
    chart("Scores by task", "Each task's scores, needed or not. The vertical line is the threshold.", {
      ...frame,
      data: { values },
      layer: [
        layer("rule", { y, x: x("lowest"), x2: { field: "highest" }, color }),
        layer({ ...DOT, opacity: 0.9, size: 55 }, { y, x: x("lowest"), color, shape }),
        layer({ type: "rule", color: COLOUR.ink }, { x: x("lowest") }, [{ lowest: at.threshold }]),
      ],
    })
  );
}

function recallChart({ points, variants }: GateResult): Chart {
  const hasSize = points.every(({ sizeShare }) => sizeShare !== null);
  const rowsOf = new Map(variants.map(({ variant, rows }) => [variant, rows]));
  const placed = ({ variant, recall, sizeShare, kept }: GatePoint): object => ({
    variant: variant ?? UNDEFINED,
    recall,
    kept: hasSize ? sizeShare : kept / (rowsOf.get(variant) ?? 1),
  });
  const chosen = variants.flatMap(({ at }) => (at ? { ...placed(at), label: cutoffText(at.threshold) } : []));
  const { params, color } = colourByName(
    "variant",
    variants.map(({ variant }) => variant ?? UNDEFINED),
  );
  return chart(
    `Recall against ${hasSize ? "size" : "items"} kept`,
    "Recall of needed items as the threshold falls and more is kept. The dot is the threshold in use.",
    {
      height: 190,
      params,
      data: { values: points.map(placed).reverse() },
      layer: [
        layer({ ...LINE, interpolate: "step-after", point: points.length < 8 }, {}),
        layer(DOT, {}, chosen),
        layer({ type: "text", align: "left", dx: 7, dy: 10 }, { text: { field: "label" } }, chosen),
      ],
      encoding: {
        x: quantity("kept", { domain: [0, 1] }, percentAxis(hasSize ? "Size kept" : "Items kept")),
        y: quantity("recall", { domain: [0, 1] }, percentAxis("Recall")),
        ...(variants.length > 1 && { color }),
      },
    },
  );
}

function listBlocks(title: string, { count: total, items }: ItemList): Maybe<Block>[] {
  const range = ({ lowest, highest }: ItemScores): string =>
    lowest === highest ? probabilityText(lowest) : `${probabilityText(lowest)} to ${probabilityText(highest)}`;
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

function variantSection(own: GateVariant, index: number, { points }: GateResult): Section {
  const all = points.filter(({ variant }) => variant === own.variant);
  const { highestSafeThreshold: safe, leaveOneTaskOut: held, at, suggested } = own;
  const marks = [...USUAL_THRESHOLDS, safe ?? 0].map((mark) => all.find(({ threshold }) => clears(threshold, mark)));
  const listed = [...all.filter((point) => all.length <= 16 || marks.includes(point)), ...present([suggested, at])];
  const shown = [...new Map(listed.map((point) => [point.threshold, point])).values()].sort(
    (a, b) => a.threshold - b.threshold,
  );
  const title = own.variant === null ? "By threshold" : `By threshold: ${own.variant}`;
  return section(index === 0 ? "thresholds" : `thresholds-${index + 1}`, title, [
    table<GatePoint>(
      "By threshold",
      shown,
      [
        ["Threshold", ({ threshold }) => probabilityText(threshold)],
        ["Needed kept", ({ neededKept }) => `${count(neededKept)} of ${count(own.needed)}`],
        ["Recall", ({ recall }) => percent(recall)],
        ["95% interval", ({ recallInterval }) => percentRange(recallInterval)],
        ["Tasks complete", ({ tasksComplete }) => `${count(tasksComplete)} of ${count(own.tasksWithNeeds)}`],
        ["Items kept", ({ kept }) => count(kept)],
        all.some(({ sizeShare }) => sizeShare !== null) && ["Size kept", ({ sizeShare }) => percent(sizeShare)],
      ],
      ({ threshold }) => threshold === at?.threshold,
    ),
    note(
      held &&
        (held.tasksComplete < held.tasks
          ? `Had the lowest-scoring of the ${plural(held.tasks, "task")} been left out, the highest safe threshold of the others would have missed ${plural(held.needed - held.neededKept, "item")} that it needs. A new task may do the same.`
          : `Two or more of the ${plural(held.tasks, "task")} share the lowest needed score, so the highest safe threshold does not rest on one task.`),
    ),
    charts(scoreChart(own)),
    ...listBlocks("Missed in every repetition", own.misses),
    ...listBlocks("Needed but never scored", own.unscored),
    ...listBlocks("Kept in every repetition, though not needed", own.falsePositives),
    ...listBlocks("Crossing the threshold between repetitions", own.crossing),
  ]);
}

export function viewGate(result: GateResult): View {
  const { variants } = result;
  return frame(result, {
    title: "Gate threshold",
    answer: answerGate(variants),
    detail: [
      section("finding", null, [
        table("Thresholds", variants, [
          variants.length > 1 && ["Variant", ({ variant }) => variant ?? "(none)"],
          ["Highest safe", ({ highestSafeThreshold }) => probabilityText(highestSafeThreshold)],
          ["Margin", ({ margin }) => probabilityText(margin)],
          ["Set to", ({ suggested }) => cutoffText(suggested?.threshold ?? null)],
          ["Measured at", ({ at }) => cutoffText(at?.threshold ?? null)],
          ["Recall", ({ at }) => percent(at?.recall)],
          ["Items kept", ({ at, rows }) => (at ? `${count(at.kept)} of ${count(rows)}` : UNDEFINED)],
          ["Size kept", ({ at }) => percent(at?.sizeShare)],
        ]),
        note(
          "Lowering the highest safe threshold by less than its margin keeps no extra item.",
          variants.length > 1 &&
            "Each variant is measured apart, because a threshold that suits one wording or state may not suit another.",
        ),
        charts(recallChart(result)),
      ]),
      ...variants.slice(0, 8).map((own, index) => variantSection(own, index, result)),
    ],
    terms: [
      ["Kept", "An item whose score is at or above the threshold. Each repetition counts."],
      [
        "Recall",
        "The share of needed items that are kept; one with no score is missed. Its 95% Clopper-Pearson interval counts an item's repetitions as one trial, and takes the items of a task as independent.",
      ],
      [
        "Threshold to set",
        "The lowest score of a needed item, less room for noise: the most that a needed item's score moved between repetitions and at least 0.05, or 0.10 with no repetitions. It is a rule of thumb, not a guarantee.",
      ],
      ["Complete", "A task that keeps every needed item in every repetition."],
    ],
  });
}
