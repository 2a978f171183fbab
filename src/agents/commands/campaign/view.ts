import { groupBy } from "../../../base/group-by.js";
import { byText, count, list, type Maybe, quote } from "../../../base/words.js";
import { type Block, type Column, charts, note, section, shownOf, table, type View } from "../../../report/blocks.js";
import { intervalChart } from "../../../report/chart-parts.js";
import { frame } from "../../../report/frame.js";
import { decimal, dollars, percent, pStatement, UNDEFINED, whole } from "../../../report/numbers.js";
import type { ArmResult, CampaignResult, TaskResult } from "./analyse.js";
import { answerCampaign, describeInterval, nameQuality } from "./answer.js";
import type { Traffic } from "./arms.js";
import type { Priced } from "./reprice.js";
import { describeBreakEven, monthlyColumn, pricesSection } from "./reprice-view.js";

const MOST_TASK_ROWS = 80;

function trafficColumns(rows: readonly (Traffic & Priced)[]): Maybe<Column<Traffic & Priced>>[] {
  const scale = Math.min(...rows.slice(0, 100).map(({ baselineCost }) => baselineCost));
  return [
    ["Saving", ({ saving }) => percent(saving)],
    ["Cost", ({ meanCost }) => dollars(meanCost, scale)],
    rows.some(({ checks }) => checks > 0) && [
      "Checks passed",
      ({ checks, checksPassed }) => (checks > 0 ? `${count(checksPassed)} of ${count(checks)}` : UNDEFINED),
    ],
    ["Runs", ({ runs }) => count(runs)],
    rows.some(({ turns }) => turns !== null) && ["Turns", ({ turns }) => decimal(turns, 1)],
    ["Fresh", ({ usage }) => whole(usage.input + usage.cacheWrite)],
    ["Cached", ({ usage }) => whole(usage.cacheRead)],
    ["Output", ({ usage }) => whole(usage.output)],
    ["Helper's share", ({ helperShare }) => percent(helperShare)],
  ];
}

function qualityTable(arms: readonly ArmResult[]): Maybe<Block> {
  const compared = arms.flatMap(({ arm, quality }) => (quality ? { arm, ...quality } : []));
  return table("Checks passed on the average task", compared, [
    ["Arm", ({ arm }) => arm],
    ["Passed, mean task", ({ passRate }) => percent(passRate)],
    ["Baseline", ({ baselinePassRate }) => percent(baselinePassRate)],
    ["Quality", (own) => `${nameQuality(own)} (${pStatement(own)})`, "prose"],
  ]);
}

export function viewCampaign(result: CampaignResult): View {
  const { arms, baseline, tasks, interference } = result;
  const others = arms.slice(1);
  const onTask = (own: ArmResult["bestTask"]): string => (own ? `${percent(own.saving, 0)}, ${own.task}` : UNDEFINED);
  const clashes = [...groupBy(interference, ({ arm, part }) => JSON.stringify([arm, part])).values()].map(
    (own) =>
      `The arm ${quote(own[0]?.arm)} saves less than ${quote(own[0]?.part)} alone on ${list(own, 5, ({ task }) => (task === null ? "all tasks together" : quote(task)))}.`,
  );
  return frame(result, {
    title: "Agent cost campaign",
    answer: answerCampaign(result),
    detail: [
      section("figures", null, [
        table("Saving by arm", others, [
          ["Arm", ({ arm }) => arm],
          ["Saving", ({ saving }) => percent(saving)],
          ["95% interval", describeInterval],
          monthlyColumn(result.monthlyRuns),
          ["Break-even input price", describeBreakEven],
        ]),
      ]),
      section("arms", "Arms", [
        table<ArmResult>(
          "Means for one run",
          arms,
          [
            ["Arm", ({ arm }) => arm],
            ...trafficColumns(arms),
            others.some((arm) => arm.tasks !== arms[0]?.tasks) && [
              "Baseline, same tasks",
              ({ baselineCost }) => dollars(baselineCost),
            ],
          ],
          ({ arm }) => arm === baseline,
        ),
        table("Saving by task", others, [
          ["Arm", ({ arm }) => arm],
          ["Best task", ({ bestTask }) => onTask(bestTask)],
          ["Mean task", ({ meanTaskSaving }) => percent(meanTaskSaving, 0)],
          ["Worst task", ({ worstTask }) => onTask(worstTask)],
        ]),
        charts(
          intervalChart(
            "Saving against the baseline",
            "Saving, with 95% interval",
            others.map(({ arm, saving, savingInterval }) => ({ name: arm, value: saving, interval: savingInterval })),
          ),
        ),
        qualityTable(others),
        note(...clashes),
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
            tasks.toSorted((a, b) => byText(a.task, b.task)).slice(0, MOST_TASK_ROWS),
            [["Task", ({ task }) => task], ["Arm", ({ arm }) => arm, "name"], ...trafficColumns(tasks)],
            ({ arm }) => arm === baseline,
          ),
          note(shownOf(tasks.length, MOST_TASK_ROWS)),
        ]),
        isAppendix: tasks.length > 40,
      },
    ],
    terms: [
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
        "Each run's share of checks passed. A difference is called real at p under 0.05, from shuffling the two arms' runs within each task. A difference that is too small to tell at this sample size may still be real.",
      ],
      [
        "Break-even",
        "The agent's input price at which the arm and the baseline cost the same, with its four prices scaled together and the helper's held.",
      ],
    ],
  });
}
