import { option, say } from "../../../base/message.js";
import { isPassFail } from "../../../base/scale.js";
import { count, plural } from "../../../base/words.js";
import { note, section, table, type View } from "../../../report/blocks.js";
import { frame } from "../../../report/frame.js";
import { sum } from "../../../stats/counts.js";
import type { SampleResult } from "./sample.js";

export function viewSample(result: SampleResult): View {
  const { strata, sheet, seal, seed, scale } = result;
  const verdicts = isPassFail(scale) ? "pass or fail" : `one of ${scale.labels.join(", ")}`;
  const [drawn, size] = [sum(strata.map((stratum) => stratum.drawn)), sum(strata.map((stratum) => stratum.size))];
  const answer = {
    headline: `${sheet} holds ${count(drawn)} of ${plural(size, "row")}, drawn with seed ${seed}, and no verdicts.`,
    support: [`Keep ${seal} beside it.`],
    next: say`have its truth column filled in with ${verdicts}, then add ${option("questions", sheet)} to compare or sweep.`,
  };
  const finding = section("finding", null, [
    table("Strata", strata, [
      ["Category", ({ category }) => category],
      ["Rows", (stratum) => count(stratum.size)],
      ["Drawn", (stratum) => count(stratum.drawn)],
    ]),
    note(
      strata.length > 1 &&
        "Small categories get more than their share, and overall estimates are weighted to undo that.",
    ),
  ]);
  return frame(result, { title: "Sample to label", paths: [sheet, seal], answer, detail: [finding], terms: [] });
}
