import { plural } from "../../../base/words.js";
import type { View } from "../../../report/blocks.js";
import { frame } from "../../../report/frame.js";
import { sum } from "../../../stats/counts.js";
import type { TallyResult } from "../../pair/tally-table.js";

export function viewTally(result: TallyResult): View {
  const questions = sum(result.cells.map(({ row_count }) => Number(row_count)));
  const answer = {
    headline: `The tally counts ${plural(questions, "question")} in ${plural(result.cells.length, "line")}, with no id or answer.`,
    next: `give it to compare, sweep or review as their tally, in place of the runs.`,
  };
  return frame(result, { title: "Tally", answer, terms: [] });
}
