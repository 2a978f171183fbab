import { isPassFail } from "../../../base/scale.js";
import { list, present } from "../../../base/words.js";
import { openingSections } from "../../../report/answer.js";
import {
  appendix,
  asAppendix,
  type Chart,
  chartNote,
  charts,
  type Section,
  section,
  table,
  type View,
} from "../../../report/blocks.js";
import { chart, DOT, labelledRule, percentAxis, quantity } from "../../../report/chart-parts.js";
import { type Definition, methodSection, shortNames, warningsOf } from "../../../report/method.js";
import { cutoffText, percent, UNDEFINED, whole } from "../../../report/numbers.js";
import { COLOUR, SERIES } from "../../../report/palette.js";
import { findMisses } from "../../blocks/breaches.js";
import { detailSections, disagreementSection, flipColumns } from "../../blocks/comparison.js";
import { figuresSection } from "../../blocks/key-figures.js";
import { listGradingTerms } from "../../blocks/terms.js";
import { NO_LIMITS } from "../../proof/flip-limits.js";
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
  const toValue = (point: ChoicePoint | GraderChoice, order: number): object => ({
    order,
    flipped: point.flipped,
    gain: gainOf(point),
  });
  return chart(name, `${isPriced ? "The saving" : "Coverage"} against flipped verdicts, for ${name}.`, {
    height: 170,
    layer: [
      ...(limit === null ? [] : labelledRule("x", limit, "limit")),
      {
        data: { values: curve.map(toValue) },
        mark: { type: "line", strokeWidth: 2, clip: true, color: SERIES[0], point: curve.length === 1 },
        encoding: { x, y, order: { field: "order" } },
      },
      {
        data: { values: marked.filter((own) => own.name === name && own.cutoff !== null).map(toValue) },
        mark: { ...DOT, size: 110, color: COLOUR.ink },
        encoding: { x, y },
      },
    ],
  });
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
  const side = appendix(
    "graders",
    graders.length > 1 ? "The cheap judges side by side" : "What the cheap judge gives",
    [
      table<(typeof rows)[number]>(
        "Each cheap judge at its safe cutoff",
        rows,
        [
          ["Cheap judge", ({ name }) => name],
          isExploring && ["Limit", ({ limits }) => percent(limits.maxFlipped)],
          [
            "Safe cutoff",
            ({ shortCutoff: cutoff }) => (cutoff === null ? { text: "none", tone: "unsure" } : cutoffText(cutoff)),
          ],
          rows.some(({ saving }) => saving !== null) && ["Saving", ({ saving }) => percent(saving)],
          ["Coverage", ({ coverage }) => percent(coverage)],
          ...flipColumns(shown.scale),
          isPassFail(shown.scale) && ["Failures passed", ({ missed }) => percent(missed)],
          ["Rows tested", ({ tested }) => whole(tested)],
          rows.some(({ obstacle }) => obstacle) && ["Why not", (row) => remarkOn(row) || UNDEFINED, "prose"],
        ],
        ({ name }) => name === choice?.name,
      ),
      charts(...graders.slice(0, MOST_CHARTED).map((grader) => tradeOffChart(result, grader, rows))),
      chartNote(
        `A line follows one cheap judge as its cutoff loosens, and a dot marks ${isExploring ? "what each limit in turn would certify" : "its certified cutoff, if it has one"}.`,
        "A dot stands short of its limit, since these rows are a sample and the next may flip more.",
        graders.length > MOST_CHARTED && `Charted are the first ${MOST_CHARTED}.`,
      ),
    ],
  );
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
  return {
    title: "Choice of cheap judge",
    subtitle: `${list(result.graders, 4, ({ name }) => name)} against ${reference}`,
    mostLines: MOST_LINES,
    paths: present([result.bar]),
    sections: present([
      opening,
      section("finding", null, answer.more),
      warned,
      asAppendix(
        figuresSection(shown, { subject: `With ${shownGrader}`, remark, breaches: findMisses(shown, result) }),
      ),
      gradersSection(result),
      ...[...detailSections(shown), disagreementSection(shown)].map(asAppendix),
      methodSection(inputs, [SAFE_CUTOFF_TERM, ...listGradingTerms(shown.scale)]),
    ]),
  };
}
