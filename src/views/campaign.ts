import type { Traffic } from "../agents/arms.js";
import type { ArmResult, CampaignResult, Repriced, TaskResult } from "../agents/campaign.js";
import type { Pricing } from "../agents/prices.js";
import type { Priced } from "../agents/reprice.js";
import { sortedGroups } from "../group-by.js";
import { sum } from "../stats/counts.js";
import { count, list, plural } from "../words.js";
import {
  type Chart,
  type Column,
  charts,
  type Maybe,
  note,
  type Section,
  section,
  table,
  text,
  type View,
  warnings,
} from "./blocks.js";
import { chart, intervalChart, percentAxis } from "./chart-parts.js";
import { methodSection, subtitleOf } from "./method.js";
import { decimal, dollars, percent, points, pStatement, rateText, UNDEFINED, whole } from "./numbers.js";
import { COLOUR, SERIES } from "./palette.js";

const BILLING_NAMES = {
  measured: "as measured",
  freshAtWriteRate: "fresh at the write rate",
  freshAtPlainRate: "fresh at the plain rate",
  noCaching: "no caching",
} as const;
const MOST_TASK_ROWS = 80;

export function pricingInWords({ model, rates, date }: Pricing): string {
  const each = `${rateText(rates.input)} input, ${rateText(rates.cacheWrite)} cache write, ${rateText(rates.cacheRead)} cache read and ${rateText(rates.output)} output`;
  return `${model}${date ? `, from the price table of ${date}` : ""}: ${each} a million tokens.`;
}

function breakEvenOf({ breakEvenInputPrice: price, cheaper }: Priced): string {
  if (price !== null) return `pays ${cheaper === "arm" ? "above" : "below"} ${dollars(price)}`;
  return { arm: "always cheaper", baseline: "always dearer", neither: "costs the same" }[cheaper];
}

function qualityInWords({ arm, quality, checkedRuns }: ArmResult): Maybe<string> {
  if (!quality) return null;
  const gap = `${points(quality.difference)} points of checks passed (${pStatement(quality)})`;
  if (!quality.distinguishable)
    return `${arm} differs by ${gap}, too small to tell from chance with ${plural(checkedRuns, "run")}.`;
  const isGeneral = quality.interval !== null && quality.interval[0] * quality.interval[1] > 0;
  return `${arm} is ${quality.difference < 0 ? "worse" : "better"} than the baseline, by ${gap}${isGeneral ? "" : ", on these tasks if not on others"}.`;
}

/** Arms are ranked on the tasks that all of them have, where there are any. */
function bestArmOf({ arms: [, ...others], tasks }: CampaignResult): ArmResult | undefined {
  const common = sortedGroups(tasks, ({ task }) => task).filter(([, own]) => own.length > others.length);
  const costOf = ({ arm }: ArmResult): number =>
    sum(common.map(([, own]) => own.find((result) => result.arm === arm)?.meanCost ?? 0));
  return others.toSorted((a, b) => costOf(a) - costOf(b) || b.tasks - a.tasks)[0];
}

function trafficColumns(rows: readonly (Traffic & Priced)[]): Maybe<Column<Traffic & Priced>>[] {
  const scale = Math.min(...rows.slice(0, 100).map(({ baselineCost }) => baselineCost));
  return [
    ["Runs", ({ runs }) => count(runs)],
    rows.some(({ turns }) => turns !== null) && ["Turns", ({ turns }) => decimal(turns, 1)],
    ["Fresh", ({ usage }) => whole(usage.input + usage.cacheWrite)],
    ["Cached", ({ usage }) => whole(usage.cacheRead)],
    ["Output", ({ usage }) => whole(usage.output)],
    ["Cost", ({ meanCost }) => dollars(meanCost, scale)],
    ["Helper's share", ({ helperShare }) => percent(helperShare)],
    rows.some(({ checks }) => checks > 0) && [
      "Checks passed",
      ({ checks, checksPassed }) => (checks > 0 ? `${count(checksPassed)} of ${count(checks)}` : UNDEFINED),
    ],
    ["Saving", ({ saving }) => percent(saving)],
  ];
}

function breakEvenChart({ arms: [, ...others], pricings: [pricing] }: CampaignResult): Maybe<Chart> {
  const input = pricing?.rates.input;
  if (!input || others.length === 0) return null;
  const marks = [input, ...others.flatMap(({ breakEvenInputPrice }) => breakEvenInputPrice ?? [])];
  const [low, high] = [Math.max(input / 1000, Math.min(...marks) / 3), Math.max(...marks) * 3];
  const values = others
    .slice(0, SERIES.length)
    .flatMap(({ arm, meanCost, helperCost, baselineCost, baselineHelperCost }) =>
      Array.from({ length: 61 }, (_, step) => {
        const price = low * (high / low) ** (step / 60);
        const at = (total: number, helper: number): number => ((total - helper) * price) / input + helper;
        return { arm, price, saving: 1 - at(meanCost, helperCost) / at(baselineCost, baselineHelperCost) };
      }),
    );
  const x = {
    field: "price",
    type: "quantitative",
    scale: { type: "log", nice: false },
    axis: { title: "The agent's input price, in dollars a million tokens", format: "$~g", grid: false, tickCount: 4 },
  };
  return chart(
    "Saving against the agent's price",
    "Each arm's saving as the agent's prices scale together. It breaks even where it crosses zero; the dotted line is the price in use.",
    {
      height: 200,
      data: { values: values.filter(({ saving }) => saving > -0.5) },
      layer: [
        { data: { values: [{}] }, mark: { type: "rule", color: COLOUR.ink }, encoding: { y: { datum: 0 } } },
        {
          data: { values: [{ price: input }] },
          mark: { type: "rule", color: COLOUR.muted, strokeDash: [2, 2] },
          encoding: { x },
        },
        {
          mark: { type: "line", strokeWidth: 2 },
          encoding: {
            x,
            y: { field: "saving", type: "quantitative", axis: percentAxis("Saving") },
            color: { field: "arm", title: null, scale: { range: SERIES } },
          },
        },
      ],
    },
  );
}

function pricesSection(result: CampaignResult): Section {
  const { repriced, baseline, monthlyRuns, pricings, helperPrice } = result;
  const order = (row: Repriced): number =>
    pricings.findIndex(({ model }) => model === row.model) * 4 + Object.keys(BILLING_NAMES).indexOf(row.billing);
  const isAsMeasured = (row: Repriced): boolean =>
    row.billing.startsWith("fresh") &&
    repriced.some(
      (other) =>
        other.billing === "measured" &&
        other.model === row.model &&
        other.arm === row.arm &&
        other.meanCost === row.meanCost,
    );
  const rows = repriced
    .filter((row) => (row.arm !== baseline || result.arms.length === 1) && !isAsMeasured(row))
    .sort((a, b) => order(a) - order(b));
  return section("prices", "The same tokens at other prices", [
    charts(breakEvenChart(result)),
    table<Repriced>("Cost by model and billing", rows, [
      ["Model", ({ model }) => model],
      ["Billing", ({ billing }) => BILLING_NAMES[billing], "name"],
      ["Arm", ({ arm }) => arm, "name"],
      ["Baseline", ({ baselineCost }) => dollars(baselineCost)],
      ["Arm's cost", ({ meanCost, baselineCost }) => dollars(meanCost, baselineCost)],
      ["Saving", ({ saving }) => percent(saving)],
      monthlyRuns !== null && [
        `${count(monthlyRuns)} runs a month`,
        ({ monthlyCost, baselineCost }) => `${dollars(monthlyCost)} of ${dollars(baselineCost * monthlyRuns)}`,
      ],
      ["Input price", breakEvenOf],
    ]),
    note(
      "Another model would also use other numbers of tokens and turns, so these are arithmetic, not measurements. A billing that changes nothing is left out.",
    ),
    note(...pricings.map(pricingInWords), `The helper costs ${rateText(helperPrice)} a million.`),
  ]);
}

export function viewCampaign(result: CampaignResult): View {
  const { arms, baseline, tasks, interference, pricings, inputs } = result;
  const others = arms.slice(1);
  const best = bestArmOf(result);
  const range = ({ savingInterval: ends }: ArmResult): string =>
    ends ? `${percent(ends[0])} to ${percent(ends[1])}` : UNDEFINED;
  const onTask = (own: ArmResult["bestTask"]): string => (own ? `${percent(own.saving, 0)}, ${own.task}` : UNDEFINED);
  const finding = best
    ? `At ${pricings[0]?.model}${pricings[0]?.date ? " prices" : ""}, ${best.arm} costs ${dollars(best.meanCost, best.baselineCost)} a run against ${dollars(best.baselineCost)} for ${baseline}, ${(best.saving ?? 0) < 0 ? `which is ${percent(-(best.saving ?? 0), 0)} more` : `a saving of ${percent(best.saving, 0)}`} over ${plural(best.tasks, "task")}${best.savingInterval ? ` (95% interval of the saving: ${range(best)})` : ""}.`
    : `There is only the baseline, which costs ${dollars(arms[0]?.meanCost)} a run.`;
  const clashes = [...new Set(interference.map(({ arm, part }) => JSON.stringify([arm, part])))].map((key) => {
    const own = interference.filter(({ arm, part }) => JSON.stringify([arm, part]) === key);
    return `${own[0]?.arm} saves less than ${own[0]?.part} alone on ${list(
      own.map(({ task }) => task ?? "all tasks together"),
      5,
    )}.`;
  });
  return {
    title: "Agent cost campaign",
    subtitle: subtitleOf(inputs),
    sections: [
      section("finding", null, [
        { kind: "finding", text: finding },
        text(
          best && (qualityInWords(best) || "No quality was recorded, so nothing shows that the saving is safe."),
          ...clashes,
        ),
        ...warnings(result.warnings),
      ]),
      section("arms", "Arms", [
        table<ArmResult>(
          "Means for one run",
          arms,
          [["Arm", ({ arm }) => arm], ...trafficColumns(arms)],
          ({ arm }) => arm === baseline,
        ),
        table("Saving by arm", others, [
          ["Arm", ({ arm }) => arm],
          ["95% interval", range],
          ["Best task", ({ bestTask }) => onTask(bestTask)],
          ["Mean task", ({ meanTaskSaving }) => percent(meanTaskSaving, 0)],
          ["Worst task", ({ worstTask }) => onTask(worstTask)],
          ["Input price", breakEvenOf],
        ]),
        charts(
          intervalChart(
            "Saving against the baseline",
            "Saving, with 95% interval",
            others.map(({ arm, saving, savingInterval }) => ({ name: arm, value: saving, interval: savingInterval })),
          ),
        ),
        text(...others.map(qualityInWords)),
        note(
          "Tokens and costs are means for one run, with every task weighing the same.",
          others.some((arm) => arm.tasks < 20) &&
            "With under 20 tasks, an interval from resampling them tends to be too narrow.",
        ),
      ]),
      pricesSection(result),
      {
        ...section("tasks", "By task", [
          table<TaskResult>(
            "By task and arm",
            tasks.toSorted((a, b) => Number(a.task > b.task) - Number(a.task < b.task)).slice(0, MOST_TASK_ROWS),
            [["Task", ({ task }) => task], ["Arm", ({ arm }) => arm, "name"], ...trafficColumns(tasks)],
            ({ arm }) => arm === baseline,
          ),
          note(
            tasks.length > MOST_TASK_ROWS &&
              `Shown are ${MOST_TASK_ROWS} of ${count(tasks.length)} lines; --json has all.`,
          ),
        ]),
        isAppendix: tasks.length > 40,
      },
      methodSection(inputs, [
        [
          "Saving",
          "One less the arm's cost over the baseline's, helper included, on the tasks that both have. Its interval is a seeded percentile bootstrap over tasks.",
        ],
        [
          "Fresh, cached",
          "Fresh input is billed at the plain or the cache-write rate, and cached input at the cache-read rate.",
        ],
        [
          "Quality",
          "Each run's share of checks passed. A difference is called real at p under 0.05, from shuffling the two arms' runs within each task. Too small to tell does not mean equal.",
        ],
        [
          "Input price",
          "The agent's input price at which the arm and the baseline cost the same, with its four prices scaled together and the helper's held.",
        ],
      ]),
    ],
  };
}
