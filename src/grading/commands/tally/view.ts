import { plural } from "../../../base/words.js";
import { openingSections } from "../../../report/answer.js";
import type { View } from "../../../report/blocks.js";
import { methodSection, subtitleOf } from "../../../report/method.js";
import { sum } from "../../../stats/counts.js";
import type { TallyResult } from "../../pair/tally-table.js";

export function viewTally({ cells, inputs, warnings: messages }: TallyResult): View {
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
        messages,
      ),
      methodSection(inputs, []),
    ],
  };
}
