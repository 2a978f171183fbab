import { type Message, say } from "../../../base/message.js";
import { count, list, type Maybe, plural, quote } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { type Column, charts, note, section, table, type View } from "../../../report/blocks.js";
import { barChart, percentAxis } from "../../../report/chart-parts.js";
import { frame } from "../../../report/frame.js";
import { cutoffText, percent } from "../../../report/numbers.js";
import type { ToolSaving, TrimResult } from "./replay.js";

const MOST_VARIANTS_TOLD = 3;

function describeLoss(total: ToolSaving): string {
  const { criticalFields, criticalDropped, criticalDroppedByScores, savingKeepingCritical } = total;
  if (criticalFields === 0) return "";
  const lost = `${count(criticalDroppedByScores)} of ${plural(criticalFields, "critical field")}`;
  if (criticalDroppedByScores === 0) return `, and drops ${lost}`;
  if (criticalDropped === 0) return `, and keeps the ${lost} that the scores alone would drop`;
  return `, and drops ${lost}; told to keep them, it removes ${percent(savingKeepingCritical, 0)}`;
}

function describeEffect(total: ToolSaving): string {
  const { variant, saving, calls } = total;
  return `${variant === null ? "It" : `With ${quote(variant)}, it`} removes ${percent(saving, 0)} of the characters in ${plural(calls, "payload")}${describeLoss(total)}.`;
}

/** At most five sentences: whether the threshold is safe, what it saves and loses in each variant, and what to do. */
function answerTrim(totals: readonly ToolSaving[], threshold: number): Answer {
  const unsafe = totals.filter(({ criticalDropped }) => criticalDropped > 0);
  const rescued = totals.filter(({ criticalDroppedByScores }) => criticalDroppedByScores > 0);
  const unchecked = totals.filter(({ criticalFields }) => criticalFields === 0);
  const where = (some: readonly ToolSaving[]): string =>
    some.length < totals.length ? ` with ${list(some, 4, ({ variant }) => quote(variant ?? "no variant"))}` : "";
  const subject = `threshold of ${cutoffText(threshold)}`;
  const support = [...new Set([...rescued, ...totals])].slice(0, MOST_VARIANTS_TOLD).map(describeEffect);
  const open = (tone: Answer["tone"], headline: string, next: Message): Answer => ({ headline, tone, support, next });
  if (unsafe.length > 0)
    return open(
      "bad",
      `A ${subject} is not safe${where(unsafe)}: the scores alone drop fields that you marked critical.`,
      say`run \`recut gate\` on the same rows to find a threshold that keeps them, or give \`trimPayload\` each task's critical paths.`,
    );
  if (rescued.length > 0)
    return open(
      "unsure",
      `A ${subject} is safe${where(rescued)} only where a task's critical paths are known: the scores alone would drop some.`,
      say`give \`trimPayload\` each task's critical paths, or run \`recut gate\` on the same rows to find a threshold that needs none.`,
    );
  if (unchecked.length > 0)
    return open(
      "unsure",
      `Nothing shows that a ${subject} is safe${where(unchecked)}, because no field is marked critical.`,
      "list the paths that each task needs under critical, and run this again.",
    );
  return open(
    undefined,
    `A ${subject} is safe on these payloads: it keeps every field that you marked critical.`,
    say`run the agent with and without trimming, and compare cost and quality with \`recut campaign\`.`,
  );
}

export function viewTrim(result: TrimResult): View {
  const { tools, threshold, droppedCritical } = result;
  const variantColumn: Maybe<Column<{ variant: string | null }>> = tools.some(({ variant }) => variant !== null) && [
    "Variant",
    ({ variant }) => variant ?? "(none)",
    "name",
  ];
  const totals = tools.filter(({ tool }) => tool === null);
  const bars = tools.flatMap(({ tool, variant, saving }) =>
    tool === null
      ? []
      : { name: variant === null ? tool : `${tool}, ${variant}`, value: saving ?? 0, label: percent(saving, 0) },
  );
  return frame(result, {
    title: "Payload trimming",
    answer: answerTrim(totals, threshold),
    detail: [
      section("critical", "Critical fields that the scores alone drop", [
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
            ["Saving", ({ saving }) => percent(saving)],
            ["Calls", ({ calls }) => count(calls)],
            ["Trimmed", ({ trimmed }) => count(trimmed)],
            ["Too small", ({ small }) => count(small)],
            ["Marker would cost more", ({ markerCostsMore }) => count(markerCostsMore)],
            ["Characters", ({ charactersBefore }) => count(charactersBefore)],
          ],
          ({ tool }) => tool === null,
        ),
        note(
          "A payload passes untouched if it is too small, or if the marker left in place of dropped fields would make it longer. One payload may count in both columns. The scorer's own cost is not counted: a campaign measures that.",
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
    ],
    terms: [],
  });
}
