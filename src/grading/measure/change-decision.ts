import type { Outcome } from "../../base/result.js";
import { measureRange, type Scale } from "../../base/scale.js";
import type { Interval } from "../../stats/counts.js";
import { TAIL_OF_95 } from "../../stats/intervals.js";
import { MOST_ROWS } from "../../stats/rows-needed.js";
import type { Scores } from "./scores.js";

export type ChangeOutcome = "better" | "worse" | "unclear";

export interface Decision {
  /** The corrected interval, or else the recorded one, widened for all that the runs leave unknown. */
  readonly decidingInterval: Interval;
  readonly outcome: ChangeOutcome;
  /** Under a limit on the drop: whether a larger one is ruled out, shown, or neither. */
  readonly gate: Outcome | null;
  /** What leaves the outcome, or the gate, open where more such questions would not settle it. */
  readonly obstacle: "fewClusters" | "sameAnswers" | "missing" | "unchecked" | null;
  /** Otherwise, about how many more would, with a chance of 80%. */
  readonly moreQuestions: number | null;
}

/** An interval of 95% must be this much narrower than a difference, to leave out 0 in four runs of five. */
const FOR_POWER_OF_80 = 2.8016 / 1.96;

/** With fewer changes or clusters, all going one way has a p over 0.05. */
const FEWEST_TO_TEST = 6;

/** A change, by the corrected figures where there are any. */
interface Evidence extends Pick<Scores, "rows" | "gained" | "lost" | "difference" | "interval" | "pValue"> {
  readonly clusters: number | null;
  /** Where the difference lies, whatever the verdicts of the rows that no check speaks for. */
  readonly unknown: Interval;
  /** The interval, widened for verdicts that moved on identical answers, and then for missing questions too. */
  readonly withSameAnswers: Interval;
  readonly decidingInterval: Interval;
}

export function decideChange(evidence: Evidence, scale: Scale, maxDrop: number | undefined): Decision {
  const { rows, difference, interval, pValue, clusters, unknown, withSameAnswers, decidingInterval } = evidence;
  const hasFewClusters = clusters !== null && clusters < FEWEST_TO_TEST;
  // With a handful of changes, Newcombe's interval is narrower than the exact test and the exact bound allow.
  const unseen = ((1 - TAIL_OF_95 ** (1 / rows)) * measureRange(scale)) / (scale.labels.length - 1);

  function judge([low, high]: Interval): ChangeOutcome {
    if (hasFewClusters || pValue >= 0.05) return "unclear";
    return low > 0 ? "better" : high < 0 ? "worse" : "unclear";
  }

  function judgeDrop(own: Interval, limit: number): Outcome {
    if (!hasFewClusters && Math.min(own[0], difference - unseen) >= -limit) return "pass";
    return own[1] < -limit && judge(own) === "worse" ? "fail" : "inconclusive";
  }

  const isOpen = (own: Interval): boolean =>
    maxDrop === undefined ? judge(own) === "unclear" : judgeDrop(own, maxDrop) === "inconclusive";
  const mark = -(maxDrop ?? 0);
  const distance = Math.max(0, unknown[0] - mark, mark - unknown[1]);

  function findObstacle(): Decision["obstacle"] {
    if (hasFewClusters) return "fewClusters";
    if (!isOpen(withSameAnswers)) return "missing";
    if (!isOpen(interval)) return "sameAnswers";
    return unknown[0] < unknown[1] && distance === 0 ? "unchecked" : null;
  }

  function countMoreQuestions(): number | null {
    const margin = Math.max(unseen, (interval[1] - interval[0] - (unknown[1] - unknown[0])) / 2);
    const forPower = rows * ((margin / distance) * FOR_POWER_OF_80) ** 2;
    const forAnyTest =
      maxDrop === undefined ? (rows * FEWEST_TO_TEST) / Math.max(1, evidence.gained + evidence.lost) : 0;
    const more = Math.ceil(Math.max(forPower, forAnyTest)) - rows;
    return more > 0 && more < MOST_ROWS ? more : null;
  }

  const obstacle = isOpen(decidingInterval) ? findObstacle() : null;
  return {
    decidingInterval,
    outcome: judge(decidingInterval),
    gate: maxDrop === undefined ? null : judgeDrop(decidingInterval, maxDrop),
    obstacle,
    moreQuestions: isOpen(decidingInterval) && !obstacle ? countMoreQuestions() : null,
  };
}
