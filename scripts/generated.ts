import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BAR } from "../dist/grading/bar/bar-schema.js";
import { jsonSchemaText } from "../dist/grading/bar/schema-parts.js";
import { STUDY } from "../dist/grading/commands/study/study-schema.js";
import { executeNotebook } from "../dist/notebook/execute.js";
import { notebookText } from "../dist/notebook/notebook.js";
import { apiReference } from "./api-reference.js";
import { sampleFiles } from "./samples/samples.js";

const MODEL_2 = [
  "data/model2-reference.jsonl data/model2-live.jsonl",
  "--group non-recall=trick_a,trick_b,kept_out,out_of_scope,regression",
  "--price first=0.000033 --price reference=0.014 --price reference.recall=0.0265 --evals 3 --answers",
].join(" ");

const REPORTS: Record<string, string> = {
  "reports/study.html": "study data/study.yaml --answers",
  "reports/grade.html":
    "grade data/answers.jsonl --judges examples/synthetic-judges.mjs --max-flipped 0.01 --out FOLDER/run.jsonl",
  "reports/diff.html": "diff data/audited-1.jsonl data/audited-4.jsonl",
  "reports/choose.html":
    "choose data/model2-reference.jsonl data/model2-live.jsonl --max-flipped 0.01 --price first=0.000033 --price reference=0.014",
  "reports/watch.html": `watch ${[1, 2, 3, 4].map((run) => `data/audited-${run}.jsonl`).join(" ")} --target 0.99`,
  "reports/gate.html": "gate data/skill-scores.jsonl --threshold 0.55",
  "reports/trim.html": "trim data/payloads.jsonl --threshold 0.35",
  "reports/campaign.html":
    "campaign data/campaign.jsonl --baseline plain --model claude-opus-5 --model gpt-5-mini --helper-price 0.042 --monthly-runs 10000",
  "reports/traces.html": "traces data/traces.jsonl --tools data/tools.json --model claude-opus-5",
  "reports/ranking.html":
    "compare data/scores-reference.jsonl data/scores-first.jsonl --scale 1,2,3,4,5 --rank-by system",
  "reports/compare.html": `compare ${MODEL_2}`,
};

function report(command: string): string {
  const folder = mkdtempSync(join(tmpdir(), "recut-"));
  try {
    // A report names its inputs, and so says that they are synthetic. The graders' own names already do.
    const words = command.split(" ").map((word) => {
      if (!/^data\/(?!model).*\.jsonl?$/.test(word)) return word.replace("FOLDER", folder);
      const copy = join(folder, word.replace("data/", "synthetic-"));
      copyFileSync(word, copy);
      return copy;
    });
    const args = ["dist/cli/main.js", ...words, "--html", join(folder, "report.html")];
    const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
    // An alarm exits 1, and its report is the one to show.
    if (status !== 0 && status !== 1) throw new Error(`recut ${command}: ${stderr}`);
    return readFileSync(join(folder, "report.html"), "utf8");
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function executed(path: string): Promise<string> {
  const { notebook, failure } = await executeNotebook(JSON.parse(readFileSync(path, "utf8")), "notebooks", 120);
  if (failure) throw new Error(`${path}, cell ${failure.cell}: ${failure.reason}`);
  return notebookText(notebook);
}

type Maker = () => string | Promise<string>;

/** Every committed file that code writes, with what makes its text. Later ones read earlier ones. */
export const GENERATED: readonly (readonly [path: string, make: Maker])[] = [
  ...[...sampleFiles()].map(([name, text]) => [`data/${name}`, () => text] as const),
  ["schemas/bar.schema.json", () => jsonSchemaText(BAR)],
  ["schemas/study.schema.json", () => jsonSchemaText(STUDY)],
  ["docs/reference/api.md", () => apiReference("recut")],
  ["docs/reference/api-runtime.md", () => apiReference("recut/runtime")],
  ...Object.entries(REPORTS).map(([path, command]) => [path, () => report(command)] as const),
  ...readdirSync("notebooks")
    .filter((name) => name.endsWith(".ipynb"))
    .map((name) => [`notebooks/${name}`, () => executed(`notebooks/${name}`)] as const),
];
