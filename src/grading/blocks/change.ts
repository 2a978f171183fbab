import { fieldOption, type Message, say } from "../../base/message.js";
import type { Scale } from "../../base/scale.js";
import { plural } from "../../base/words.js";
import type { SliceChange } from "../measure/change-sums.js";
import { changeRange } from "./scale-words.js";

export function describeMissing(missing: number): string {
  return `${plural(missing, "more question is", "more questions are")} absent or ungraded in a run`;
}

/** Why a change is open, where more questions are not the answer. */
export function explainObstacle(
  change: Pick<SliceChange, "obstacle" | "missing" | "clusters" | "decidingInterval">,
  scale: Scale,
): { cause: Message; remedy: Message } | null {
  const { obstacle, missing, clusters, decidingInterval } = change;
  const range = changeRange(scale, decidingInterval);
  return (
    obstacle &&
    {
      fewClusters: {
        cause: `The questions come from only ${plural(clusters ?? 0, "cluster")}, which is too few to show anything.`,
        remedy: "add questions in new clusters.",
      },
      sameAnswers: {
        cause: `Verdicts moved one way on identical answers, so either the judge changed or the answer column is not what it graded: the change could be ${range}.`,
        remedy: say`grade both runs again together or, if the column is at fault, name another with ${fieldOption("answer")}.`,
      },
      missing: {
        cause: `${describeMissing(missing)}, and could overturn that: with them it could be ${range}.`,
        remedy:
          "grade the missing questions in both runs or, if the eval itself changed, leave them out of both files.",
      },
      unchecked: {
        cause:
          "Some rows had no chance of a check, or their checks gave nothing, and the interval allows for any verdict on those.",
        remedy: "check a random share of every category in both runs, and fill in the checks that gave nothing.",
      },
    }[obstacle]
  );
}
