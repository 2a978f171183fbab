import { count, plural } from "../../../base/words.js";
import { defineCommand } from "../../../command/command.js";
import { dollars } from "../../../report/numbers.js";
import { capitalise } from "../../blocks/scale-words.js";
import { grade } from "./grade.js";
import { GRADE_OPTIONS, type GradeProgress } from "./options.js";
import { JUDGE_NAMES } from "./spending.js";
import { viewGrade } from "./view.js";

function describeProgress({ judge, done, total, calls, dollars: spent }: GradeProgress): string {
  const made = `${count(calls.first)} cheap and ${count(calls.reference)} trusted calls`;
  return `${capitalise(JUDGE_NAMES[judge])} judge: ${count(done)} of ${plural(total, "row")}; ${made}${spent > 0 ? `, ${dollars(spent)}` : ""}`;
}

const STATUS_EVERY_MS = 100;

export default defineCommand({
  name: "grade",
  topic: "start",
  summary: "grade a run with two judges, and prove how few of its verdicts differ from the trusted one's",
  arguments: {
    "<run>": "the answers or, without --judges, the cheap judge's run",
    "[references...]": GRADE_OPTIONS.references.help,
  },
  example: "data/answers.jsonl --judges examples/synthetic-judges.mjs --max-flipped 0.01 --out run.jsonl",
  options: GRADE_OPTIONS,
  run([run, ...references], options, terminal) {
    let shownAt = 0;
    function onProgress(progress: GradeProgress): void {
      if (progress.announcement) terminal.announce(progress.announcement);
      else if (Date.now() - shownAt < STATUS_EVERY_MS) return;
      terminal.showStatus(describeProgress(progress));
      shownAt = Date.now();
    }
    return grade(run, { ...options, references, onProgress });
  },
  view: viewGrade,
  tables: ({ overall, categories, found }) => ({
    slices: overall ? [{ category: null, ...overall }, ...(categories ?? [])] : [],
    found: found ?? [],
  }),
  outcome: ({ outcome }) => (outcome === "waiting" ? "inconclusive" : "pass"),
  protects: (paths, { out, ask, judges, bar }) => [paths, out, ask, judges, bar],
});
