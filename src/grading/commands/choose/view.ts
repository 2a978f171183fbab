import { isPassFail } from "../../../base/scale.js";
import { list, type Maybe, present } from "../../../base/words.js";
import { openingSections } from "../../../report/answer.js";
import { appendix, type Chart, charts, note, type Section, section, table, type View } from "../../../report/blocks.js";
import { toChartLabels } from "../../../report/chart-labels.js";
import { chart, percentAxis } from "../../../report/chart-parts.js";
import { type Definition, methodSection, shortNames, warningsOf } from "../../../report/method.js";
import { cutoffText, percent, UNDEFINED, whole } from "../../../report/numbers.js";
import { COLOUR, SERIES } from "../../../report/palette.js";
import {
  agreementSection,
  costSection,
  disagreementSection,
  flipColumns,
  funnelSection,
  scoresSection,
} from "../../blocks/comparison.js";
import { confusionSection } from "../../blocks/confusion.js";
import { summarySections } from "../../blocks/finding.js";
import { rankingSection } from "../../blocks/ranking.js";
import { listGradingTerms } from "../../blocks/terms.js";
import { truthSection } from "../../blocks/truth.js";
import { CUTOFF_REMARKS } from "../sweep/sweep.js";
import { answerChoice, describeObstacle } from "./answer.js";
import type { ChooseResult } from "./choice.js";
import type { ChoicePoint, GraderChoice } from "./grader.js";
import { NO_LIMITS } from "./limits.js";

const MOST_LINES = 10;
const MOST_CHARTED = 12;

const SAFE_CUTOFF_TERM: Definition = [
  "Safe cutoff",
  "The loosest cutoff at which the flipped verdicts are so few that an exact binomial test rules out a rate over the limit. The graders share the risk, so it covers the choice among them too. It assumes independent rows, drawn like later traffic; where rows share clusters, it tests a draw of at most one from each. Where some rows can be compared less often than the rest, it allows fewer flips. It is a promise about the average over all verdicts together, and about matching the reference, not the truth.",
];

type Curved = ChooseResult["graders"][number];

/** Every grader's chart has the same axes, so that they compare at a glance. */
function tradeOffChart(result: ChooseResult, { name, curve }: Curved, marked: readonly GraderChoice[]): Chart {
  const points = result.graders.flatMap((grader) => grader.curve);
  const isPriced = points.every(({ saving }) => saving !== null);
  const gainOf = (point: Pick<GraderChoice, "saving" | "coverage">): number =>
    (isPriced ? point.saving : point.coverage) ?? 0;
  const limit = result.maxFlipped;
  const safest = Math.max(limit ?? 0, ...result.graders.map(({ flipped }) => flipped ?? 0));
  const widest = Math.max(0.001, 1.1 * safest, ...points.map(({ flipped }) => flipped ?? 0));
  const right = Math.min(widest, result.explored.length > 0 ? 0.06 : 4 * (safest || (result.maxShift ?? 1)));
  const x = {
    field: "flipped",
    type: "quantitative",
    scale: { domain: [0, right], nice: false },
    axis: percentAxis("Verdicts flipped"),
  };
  const y = {
    field: "gain",
    type: "quantitative",
    scale: { domain: [Math.min(0, ...points.map(gainOf)), 1], nice: false },
    axis: percentAxis(isPriced ? "Saving" : "Answers that it grades"),
  };
  const toValue = (point: ChoicePoint | GraderChoice, order: number): object => ({
    order,
    flipped: point.flipped,
    gain: gainOf(point),
  });
  const names = result.graders.map((grader) => grader.name);
  const titles = toChartLabels(names, 40);
  const atLimit = { data: { values: limit === null ? [] : [{ flipped: limit }] }, encoding: { x } };
  return chart(
    titles[names.indexOf(name)] as string,
    `${isPriced ? "The saving" : "Coverage"} against flipped verdicts, for ${name}.`,
    {
      height: 170,
      layer: [
        { ...atLimit, mark: { type: "rule", strokeDash: [4, 3], color: COLOUR.muted } },
        { ...atLimit, mark: { type: "text", text: "limit", align: "left", dx: 4, y: 162, color: COLOUR.muted } },
        {
          data: { values: curve.map(toValue) },
          mark: { type: "line", strokeWidth: 2, clip: true, color: SERIES[0], point: curve.length === 1 },
          encoding: { x, y, order: { field: "order" } },
        },
        {
          data: { values: marked.filter(({ cutoff }) => cutoff !== null).map(toValue) },
          mark: { type: "point", filled: true, opacity: 1, size: 110, color: COLOUR.ink },
          encoding: { x, y },
        },
      ],
    },
  );
}

function gradersSection(result: ChooseResult): Section {
  const { graders, explored, choice, shown } = result;
  const isExploring = explored.length > 0;
  const rows = isExploring
    ? explored.flatMap(({ maxFlipped, graders: own }) =>
        own.map((grader) => ({ ...grader, limits: { ...NO_LIMITS, maxFlipped } })),
      )
    : graders.map((grader) => ({ ...grader, limits: result }));
  const remarkOn = ({ obstacle, limits, ...grader }: (typeof rows)[number]): string =>
    obstacle ? `It ${describeObstacle({ ...grader, obstacle }, obstacle, limits)}.` : "";
  const chartOf = (grader: Curved): Maybe<Chart> =>
    tradeOffChart(
      result,
      grader,
      rows.filter(({ name }) => name === grader.name),
    );
  const side = appendix("graders", graders.length > 1 ? "The graders side by side" : "What the grader gives", [
    table<(typeof rows)[number]>(
      "Each grader at its safe cutoff",
      rows,
      [
        ["Grader", ({ name }) => name],
        isExploring && ["Limit", ({ limits }) => percent(limits.maxFlipped)],
        ["Safe cutoff", ({ cutoff }) => (cutoff === null ? { text: "none", tone: "unsure" } : cutoffText(cutoff))],
        rows.some(({ saving }) => saving !== null) && ["Saving", ({ saving }) => percent(saving)],
        ["Coverage", ({ coverage }) => percent(coverage)],
        ...flipColumns(shown.scale),
        isPassFail(shown.scale) && ["Failures passed", ({ missed }) => percent(missed)],
        ["Rows tested", ({ tested }) => whole(tested)],
        rows.some(({ obstacle }) => obstacle) && ["Why not", (row) => remarkOn(row) || UNDEFINED, "prose"],
      ],
      ({ name }) => name === choice?.name,
    ),
    charts(...graders.slice(0, MOST_CHARTED).map(chartOf)),
    note(
      `A line follows one grader as its cutoff loosens, and a dot marks ${isExploring ? "what each limit in turn would certify" : "its certified cutoff, if it has one"}.`,
      "A dot stands short of its limit, since these rows are a sample and the next may flip more.",
      graders.length > MOST_CHARTED && `Charted are the first ${MOST_CHARTED}.`,
    ),
  ]);
  return { ...side, isOpen: true };
}

export function viewChoose(result: ChooseResult): View {
  const { shown, shownGrader, choice, inputs } = result;
  const names = shortNames(inputs.map(({ name }) => name));
  const reference = names.get(inputs.find(({ role }) => role === "reference")?.name ?? "");
  const isCertified = result.graders.some(({ name, cutoff }) => name === shownGrader && cutoff !== null);
  const remark = CUTOFF_REMARKS[choice || isCertified ? "certified" : "example"];
  const answer = answerChoice(result);
  const [opening, warned] = openingSections(answer, warningsOf(result));
  const details = [
    rankingSection,
    agreementSection,
    confusionSection,
    scoresSection,
    truthSection,
    costSection,
    funnelSection,
    disagreementSection,
  ];
  return {
    title: "Choice of grader",
    subtitle: `${list(result.graders, 4, ({ name }) => name)} against ${reference}`,
    mostLines: MOST_LINES,
    paths: present([result.bar]),
    sections: present([
      opening,
      section("finding", null, answer.more),
      warned,
      ...summarySections(shown, { subject: `With ${shownGrader}`, remark }).map((part) => ({
        ...part,
        isAppendix: true,
      })),
      gradersSection(result),
      ...details.map((part) => ({ ...part(shown), isAppendix: true })),
      methodSection(inputs, [SAFE_CUTOFF_TERM, ...listGradingTerms(shown.scale)]),
    ]),
  };
}
