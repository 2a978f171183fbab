import type { TallyResult } from "../grading/tally-table.js";
import { sum } from "../stats/counts.js";
import { plural } from "../words.js";
import { section, text, type View, warnings } from "./blocks.js";
import { methodSection, subtitleOf } from "./method.js";

export function viewTally({ cells, inputs, warnings: messages }: TallyResult): View {
  const questions = sum(cells.map(({ row_count }) => Number(row_count)));
  return {
    title: "Tally",
    subtitle: subtitleOf(inputs),
    sections: [
      section("finding", null, [
        {
          kind: "finding",
          text: `The tally counts ${plural(questions, "question")} in ${plural(cells.length, "line")}, with no id or answer.`,
        },
        text("compare, sweep and review take it with --tally FILE, in place of the runs."),
        ...warnings(messages),
      ]),
      methodSection(inputs, []),
    ],
  };
}
