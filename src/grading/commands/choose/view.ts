import { isPassFail } from "../../../base/scale.js";
import { list, type Maybe, present } from "../../../base/words.js";
import {
  asAppendix,
  type Chart,
  type Column,
  chartNote,
  charts,
  type Section,
  section,
  table,
  type View,
} from "../../../report/blocks.js";
import { chart, DOT, LINE, labelledRule, layer, percentAxis, quantity } from "../../../report/chart-parts.js";
import { frame } from "../../../report/frame.js";
import { type Definition, nameAmong } from "../../../report/method.js";
import { cutoffText, percent, UNDEFINED, whole } from "../../../report/numbers.js";
import { COLOUR } from "../../../report/palette.js";
import { findMisses } from "../../blocks/breaches.js";
import { detailSections, disagreementSection, flipColumns } from "../../blocks/comparison.js";
import { figuresSection } from "../../blocks/key-figures.js";
import { listGradingTerms } from "../../blocks/terms.js";
import { type Limits, NO_LIMITS } from "../../proof/flip-limits.js";
import { CUTOFF_REMARKS } from "../sweep/sweep.js";
import { answerChoice, describeObstacle } from "./answer.js";
import type { ChooseResult } from "./choice.js";
import type { ChoicePoint, GraderChoice } from "./grader.js";

const MOST_LINES = 10;
const MOST_CHARTED = 12;

const SAFE_CUTOFF_TERM: Definition = [
  "Safe cutoff",
  "The loosest cutoff at which the flipped verdicts are so few that an exact binomial test rules out a rate over the limit. The cheap judges share the risk, so it covers the choice among them too. It assumes independent rows, drawn like later traffic; where rows share clusters, it tests a draw of at most one from each. Where some rows can be compared less often than the rest, it allows fewer flips. It is a promise about the average over all verdicts together, and about matching the trusted judge, not the truth.",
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
  const x = quantity("flipped", { domain: [0, right], nice: false }, percentAxis("Verdicts flipped"));
  const gains = { domain: [Math.min(0, ...points.map(gainOf)), 1], nice: false };
  const y = quantity("gain", gains, percentAxis(isPriced ? "Saving" : "Answers that it grades"));
  const toValues = (some: readonly (ChoicePoint | GraderChoice)[]): object[] =>
    some.map((point, order) => ({ order, flipped: point.flipped, gain: gainOf(point) }));
  const certified = marked.filter((own) => own.name === name && own.cutoff !== null);
  return chart(name, `${isPriced ? "The saving" : "Coverage"} against flipped verdicts, for ${name}.`, {
    height: 170,
    layer: [
      ...(limit === null ? [] : labelledRule("x", limit, "limit")),
      layer({ ...LINE, clip: true, point: curve.length === 1 }, { x, y, order: { field: "order" } }, toValues(curve)),
      layer({ ...DOT, size: 110, color: COLOUR.ink }, { x, y }, toValues(certified)),
    ],
  });
}

function gradersSection(result: ChooseResult): Section {
  const { graders, explored, choice, shown } = result;
  const isExploring = explored.length > 0;
  const rows: (GraderChoice & { limits: Limits })[] = isExploring
    ? explored.flatMap(({ maxFlipped, graders: own }) =>
        own.map((grader) => ({ ...grader, limits: { ...NO_LIMITS, maxFlipped } })),
      )
    : graders.map((grader) => ({ ...grader, limits: result }));
  const columns: Maybe<Column<(typeof rows)[number]>>[] = [
    ["Cheap judge", ({ name }) => name],
    isExploring && ["Limit", ({ limits }) => percent(limits.maxFlipped)],
    [
      "Safe cutoff",
      (row) => (row.shortCutoff === null ? { text: "none", tone: "unsure" } : cutoffText(row.shortCutoff)),
    ],
    rows.some(({ saving }) => saving !== null) && ["Saving", ({ saving }) => percent(saving)],
    ["Coverage", ({ coverage }) => percent(coverage)],
    ...flipColumns(shown.scale),
    isPassFail(shown.scale) && ["Failures passed", ({ missed }) => percent(missed)],
    ["Rows tested", ({ tested }) => whole(tested)],
    rows.some(({ obstacle }) => obstacle) && [
      "Why not",
      (row) => describeObstacle(row, row.limits, "It") || UNDEFINED,
      "prose",
    ],
  ];
  const title = graders.length > 1 ? "The cheap judges side by side" : "What the cheap judge gives";
  const side = section("graders", title, [
    table("Each cheap judge at its safe cutoff", rows, columns, ({ name }) => name === choice?.name),
    charts(...graders.slice(0, MOST_CHARTED).map((grader) => tradeOffChart(result, grader, rows))),
    chartNote(
      `A line follows one cheap judge as its cutoff loosens, and a dot marks ${isExploring ? "what each limit in turn would certify" : "its certified cutoff, if it has one"}.`,
      "A dot stands short of its limit, since these rows are a sample and the next may flip more.",
      graders.length > MOST_CHARTED && `Charted are the first ${MOST_CHARTED}.`,
    ),
  ]);
  return { ...side, isOpen: true };
}

export function viewChoose(result: ChooseResult): View {
  const { shown, shownGrader, inputs } = result;
  const [reference] = inputs.filter(({ role }) => role === "reference").map(nameAmong(inputs));
  const isCertified = result.graders.some(({ name, cutoff }) => name === shownGrader && cutoff !== null);
  const remark = CUTOFF_REMARKS[isCertified ? "certified" : "example"];
  const breaches = findMisses(shown, result);
  const keyFigures = figuresSection(shown, { subject: `With ${shownGrader}`, remark, breaches });
  return frame(result, {
    title: "Choice of cheap judge",
    subtitle: `${list(result.graders, 4, ({ name }) => name)} against ${reference}`,
    mostLines: MOST_LINES,
    paths: present([result.bar]),
    answer: answerChoice(result),
    detail: [keyFigures, gradersSection(result), ...detailSections(shown), disagreementSection(shown)].map(asAppendix),
    terms: [SAFE_CUTOFF_TERM, ...listGradingTerms(shown.scale)],
  });
}
