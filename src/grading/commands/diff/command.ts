import { InputError } from "../../../base/input-error.js";
import { option, say } from "../../../base/message.js";
import { byText } from "../../../base/words.js";
import { defineCommand } from "../../../command/command.js";
import { listSentences } from "../../../report/answer.js";
import { answerDiff, describeSize } from "./answer.js";
import { DIFF_OPTIONS, diff } from "./diff.js";
import { viewDiff } from "./view.js";

export default defineCommand({
  name: "diff",
  topic: "start",
  summary: "is the new model better than the old, once the cheap judge's errors are allowed for?",
  arguments: { "<old>": "the earlier run, whose side is old", "<new>": "the later run, by the same judge" },
  example: "data/audited-1.jsonl data/audited-4.jsonl",
  options: DIFF_OPTIONS,
  run: ([old, next], options) => diff(old, next as string, options),
  view: viewDiff,
  tables: ({ overall, categories, changes, forViews }) => ({
    slices: [{ category: null, ...overall }, ...categories],
    changes() {
      const rows = [...changes, ...(forViews?.unlisted ?? [])];
      if (rows.length === overall.gained + overall.lost) return rows.sort((a, b) => byText(b.change, a.change));
      throw new InputError(
        "This result holds only some of the changed questions. Run the analysis in the library to get them all.",
      );
    },
  }),
  outcome: ({ gate }) => gate ?? "pass",
  suites(result) {
    const [{ gate, scale, maxDrop }, answer] = [result, answerDiff(result)];
    const name = gate ? `No drop of over ${describeSize(scale, maxDrop ?? 0, true)}` : "No drop";
    const message = gate ? answer.headline : say`Nothing is checked without ${option("maxDrop")}.`;
    return [{ name: "Diff", cases: [{ name, outcome: gate ?? "skipped", message }], remarks: listSentences(answer) }];
  },
});
