import type { Scale } from "../../base/scale.js";
import { count, type Maybe, plural, present } from "../../base/words.js";
import { figures, type KeyFigure, note, type Section, section } from "../../report/blocks.js";
import { decimal, dollars, percent, percentRange, points, UNDEFINED } from "../../report/numbers.js";
import type { Comparison } from "../measure/comparison.js";
import type { CorrectedScore } from "../measure/corrected.js";
import { type Breaches, breachFigure } from "./breaches.js";
import { isBilled } from "./saving.js";
import { capitalise, chooseWords, scoreRange, scoreText, withinSteps } from "./scale-words.js";
import { cutoffsInWords } from "./setting.js";

export function isAlone({ pairing }: Comparison): boolean {
  return pairing.reference === 0;
}

/** False where the cheap judge grades every row by itself. */
export function isTwoStage({ live, overall }: Comparison): boolean {
  return live || overall.cutoff !== null;
}

function disagreementFigures({ overall, scale }: Comparison): KeyFigure[] {
  const value = (rows: number | null): string => (overall.compared > 0 && rows !== null ? count(rows) : UNDEFINED);
  if (!scale.ordered)
    return [
      { label: "Differing", value: value(overall.differing), detail: "got another label than the trusted judge's" },
    ];
  const words = chooseWords(scale);
  return (["lenient", "strict"] as const).map((tone) => ({
    label: capitalise(words[tone]),
    value: value(overall[tone]),
    detail: words[`${tone}Means`],
    tone,
  }));
}

function correctedFigure({ by, checked, recorded, estimate, interval, rows }: CorrectedScore, scale: Scale): KeyFigure {
  return {
    label: `Corrected score, by ${plural(checked, by === "audit" ? "audit" : "label")}`,
    value: scoreText(scale, estimate),
    detail: `95% interval ${scoreRange(scale, interval)}; recorded as ${scoreText(scale, recorded)} of ${plural(rows, "row")}`,
  };
}

/** One judge's run that only people's labels check. */
export function isLabelledAlone(comparison: Comparison): boolean {
  return isAlone(comparison) && comparison.overall.compared === 0 && Boolean(comparison.truth ?? comparison.people);
}

function labelFigures({ truth, people, scale }: Comparison): Maybe<KeyFigure>[] {
  const own = truth?.twoStage ?? truth?.first;
  return [
    own && {
      label: `Right${withinSteps(scale)}, by the labels`,
      value: percent(own.accuracy ?? own.right / own.labelled),
      detail: `${count(own.right)} of ${count(own.labelled)}; ${own.interval ? `95% interval ${percentRange(own.interval)}` : "of the labelled rows only"}`,
    },
    people && {
      label: "People with each other",
      value: percent(people.agreement),
      detail: `Krippendorff's alpha ${decimal(people.alpha, 2)}`,
    },
    people?.first && {
      label: "The judge with people",
      value: percent(people.first.agreement),
      detail: `on ${plural(people.first.items, "answer")}`,
    },
  ];
}

function agreementFigures(comparison: Comparison, breaches: Maybe<Breaches>): Maybe<KeyFigure>[] {
  const { overall, cost, scale } = comparison;
  const { handled, rows, compared, clusters, flipped, shift } = overall;
  const evidence = `${count(compared - overall.differing)} of ${count(compared)} ${isAlone(comparison) ? "audited" : "compared"}`;
  const onClusters = clusters === null ? "" : `, on ${plural(clusters, "cluster")}`;
  // For a log, the corrected score says how far the pass rate moves.
  const moves = shift && !isAlone(comparison) ? `; the pass rate moves by ${points(shift, 2)} points` : "";
  return [
    breaches && breachFigure(breaches),
    { label: "Coverage", value: percent(overall.coverage), detail: `${count(handled)} of ${plural(rows, "row")}` },
    {
      label: `Agreement${withinSteps(scale)}`,
      value: percent(overall.agreement),
      detail:
        compared > 0
          ? `${evidence}; 95% interval ${percentRange(overall.agreementInterval)}${onClusters}`
          : "nothing compared",
    },
    ...disagreementFigures(comparison),
    // With every row handled, this would only repeat the agreement.
    compared > 0 &&
      flipped !== null &&
      overall.coverage !== 1 && {
        label: isAlone(comparison) ? "Flipped, estimated" : "Flipped",
        value: percent(flipped, 2),
        detail: `of all verdicts${moves}`,
      },
    cost && {
      label: isBilled(cost) ? "Saving, billed" : "Saving, estimated",
      value: percent(cost.saving, 0),
      detail: `${dollars(cost.twoStage)} against ${dollars(cost.allReference)}`,
    },
  ];
}

function explainNothingCompared(comparison: Comparison): Maybe<string> {
  const { pairing, overall } = comparison;
  if (overall.compared > 0 || overall.handled === 0 || isLabelledAlone(comparison)) return null;
  if (isAlone(comparison))
    return "The agreement is unknown: that takes the trusted judge's run, or audits of these rows.";
  if (pairing.comparable > 0) return "No handled row can be compared with the trusted judge.";
  return `No row can be compared: of ${count(pairing.joined)} joined, ${count(pairing.answerChanged)} have a changed answer and ${count(pairing.ungraded)} are ungraded.`;
}

/** What widened the corrected score's interval. */
function explainCorrection({ corrected, people }: Comparison): Maybe<string>[] {
  return corrected.flatMap(({ by, unchecked, blank }) => [
    unchecked > 0 &&
      `No ${by === "audit" ? "audit" : "label"} speaks for ${count(unchecked)} of the rows, which widens the corrected score's interval.`,
    blank > 0 &&
      `${plural(blank, "drawn row has", "drawn rows have")} no label for this answer${people?.ties ? ", or raters who tie" : ""}, and the corrected score's interval allows for any: ${people?.ties ? "add a rater" : "fill in the sheet"} to narrow it.`,
  ]);
}

interface Captions {
  /** Such as "In run 2". It names the comparison where a report has several. */
  readonly subject?: string | undefined;
  readonly remark?: Maybe<string>;
  readonly hasBar?: boolean;
  readonly breaches?: Maybe<Breaches>;
}

export function figuresSection(comparison: Comparison, { subject, remark, hasBar, breaches }: Captions = {}): Section {
  const setting = comparison.overall.cutoff !== null && `at ${cutoffsInWords(comparison)}`;
  const scope = present([subject?.replace(/^\w+/, "for"), setting]).join(", ");
  const hasOnlyLabels = isLabelledAlone(comparison) && !isTwoStage(comparison);
  const own = hasOnlyLabels ? labelFigures(comparison) : agreementFigures(comparison, breaches);
  return section("figures", null, [
    figures(...own, ...comparison.corrected.map((score) => correctedFigure(score, comparison.scale))),
    note(
      scope && `These figures are ${scope}.`,
      remark,
      explainNothingCompared(comparison),
      ...explainCorrection(comparison),
      hasBar &&
        comparison.overall.compared > 0 &&
        "A pass bar is judged by one-sided bounds, which differ a little from this two-sided interval.",
    ),
  ]);
}
