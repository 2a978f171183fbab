import { type Direction, isPassFail, listScores, PASS_FAIL, type Scale } from "../../base/scale.js";
import { count, list, type Maybe, plural } from "../../base/words.js";
import type { Column } from "../../report/blocks.js";
import { decimal, percent, percentRange, points, pValue, signed, whole } from "../../report/numbers.js";
import type { Interval } from "../../stats/counts.js";
import type { CorrectedChange } from "../measure/change-sums.js";
import type { Figures } from "../measure/figures.js";
import type { Scores } from "../measure/scores.js";

/** How a report speaks of one kind of verdict. */
export interface ScaleWords {
  /** The two directions, as they follow a count and as they head a column. */
  readonly lenient: string;
  readonly strict: string;
  readonly lenientMeans: string;
  readonly strictMeans: string;
  /** What the mean of the verdicts is called. */
  readonly score: string;
}

export function chooseWords(scale: Scale): ScaleWords {
  if (isPassFail(scale)) {
    const [lenientMeans, strictMeans] = ["passed what the trusted judge fails", "failed what the trusted judge passes"];
    return { lenient: "lenient", strict: "strict", lenientMeans, strictMeans, score: "pass rate" };
  }
  const by = scale.tolerance > 0 ? `, by over ${plural(scale.tolerance, "step")}` : "";
  const means = (side: string): string => `scored ${side} than the trusted judge${by}`;
  const [lenientMeans, strictMeans] = [means("higher"), means("lower")];
  return { lenient: "higher", strict: "lower", lenientMeans, strictMeans, score: "mean score" };
}

/** Follows "agreement" or "right". Empty where verdicts must be the same. */
export function withinSteps({ tolerance }: Scale): string {
  return tolerance > 0 ? ` to within ${plural(tolerance, "step")}` : "";
}

/** "pass/fail", "4 labels", or "1 to 5, to within 1 step". */
export function nameScale(scale: Scale): string {
  const { labels, ordered, tolerance } = scale;
  if (isPassFail(scale)) return "pass/fail";
  if (!ordered) return plural(labels.length, "label");
  return `${labels[0]} to ${labels.at(-1)}${tolerance > 0 ? "," : ""}${withinSteps(scale)}`;
}

export function capitalise(text: string): string {
  return text.replace(/^./, (letter) => letter.toUpperCase());
}

/** A study may hold several kinds of verdict. Their rows then share only what labels have: that verdicts differ. */
export function findSharedScale(scales: readonly Scale[]): Scale {
  const [first = PASS_FAIL] = scales;
  const areAlike = scales.every((scale) => scale.ordered === first.ordered && isPassFail(scale) === isPassFail(first));
  return areAlike ? { ...first, tolerance: 0 } : { labels: [], ordered: false, tolerance: 0 };
}

export function nameDirection(scale: Scale, direction: Direction): string {
  return direction === "differs" ? direction : chooseWords(scale)[direction];
}

/** "3 lenient and 1 strict", "3 higher and 1 lower", or "4 different". */
export function countDirections(
  scale: Scale,
  { lenient, strict, differing }: Pick<Figures, "lenient" | "strict" | "differing">,
  joint: string = " and ",
): string {
  const words = chooseWords(scale);
  if (lenient === null || strict === null) return `${count(differing)} different`;
  return `${count(lenient)} ${words.lenient}${joint}${count(strict)} ${words.strict}`;
}

/** Labels that are not rising numbers score by their step, which a reader has to be told. */
export function explainSteps(scale: Scale): Maybe<string> {
  const scores = listScores(scale);
  const areNumbers = scale.labels.every((label, step) => Number(label) === scores[step]);
  const steps = list([...scale.labels.entries()], 7, ([step, label]) => `${label} as ${step}`);
  return !areNumbers && !isPassFail(scale) && `A mean score counts ${steps}.`;
}

export function scoreText(scale: Scale, score: number | null | undefined): string {
  return isPassFail(scale) ? percent(score) : decimal(score, 2);
}

export function scoreRange(scale: Scale, interval: Interval | null): string {
  return isPassFail(scale) || !interval ? percentRange(interval) : interval.map((end) => decimal(end, 2)).join(" to ");
}

/** A change of score, with its sign: in points for a pass rate. */
export function changeText(scale: Scale, change: number): string {
  return isPassFail(scale) ? points(change) : signed(change, 2);
}

export function changeRange(scale: Scale, [low, high]: Interval): string {
  return `${changeText(scale, low)} to ${changeText(scale, high)}`;
}

/** A count of disagreements has its direction's colour, unless it is zero. */
export function directionColumns(scale: Scale): Column<Pick<Figures, "lenient" | "strict">>[] {
  return (["lenient", "strict"] as const).map((direction) => [
    capitalise(nameDirection(scale, direction)),
    (row) => ({ text: whole(row[direction]), tone: row[direction] ? direction : "muted" }),
  ]);
}

/** A change as it was recorded, with the p of the test that decides. */
export function changeColumns(scale: Scale): Column<Scores & { readonly corrected?: CorrectedChange | null }>[] {
  return [
    [isPassFail(scale) ? "Points" : "Change", ({ difference }) => changeText(scale, difference)],
    ["95% interval", ({ interval }) => changeRange(scale, interval)],
    ["Gained", ({ gained }) => count(gained)],
    ["Lost", ({ lost }) => count(lost)],
    ["p", (scores) => pValue(scores.corrected ?? scores)],
  ];
}
