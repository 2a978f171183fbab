import { plural } from "../../../base/words.js";
import { openingSections } from "../../../report/answer.js";
import type { View } from "../../../report/blocks.js";
import { methodSection, subtitleOf, warningsOf } from "../../../report/method.js";
import { sum } from "../../../stats/counts.js";
import type { TallyResult } from "../../pair/tally-table.js";

export function viewTally(result: TallyResult): View {
  const { cells, inputs } = result;
  const questions = sum(cells.map(({ row_count }) => Number(row_count)));
  return {
    title: "Tally",
    subtitle: subtitleOf(inputs),
    sections: [
      ...openingSections(
        {
          headline: `The tally counts ${plural(questions, "question")} in ${plural(cells.length, "line")}, with no id or answer.`,
          next: `give it to compare, sweep or review as their tally, in place of the runs.`,
        },
        warningsOf(result),
      ),
      methodSection(inputs, []),
    ],
  };
}
