import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { median } from "simple-statistics";
import { seededRandom } from "../src/stats/random.js";
import { browserPath } from "../test/grading/page/browser.js";
import {
  FOLDER,
  generated,
  type Job,
  type Measure,
  measureInTurn,
  pythonJob,
  RUNS,
  recut,
  recutJob,
  report,
} from "./measure.js";

const FILLER = "The manual gives the service interval, the warranty and the return window for this model. ".repeat(4);

/** Two runs with 300-character answers. Some answers change, and the candidate's rows are in another order. */
function runs(rows: number, kind: "rounded" | "distinct" | "clustered", changed = 0.2): [string, string] {
  const random = seededRandom(rows);
  const rowOf = (index: number, answer: string): { id: string; category: string; answer: string } => ({
    id: `question-${index}`,
    category: `topic-${index % 6}`,
    answer: `${answer} ${index} ${FILLER}`.slice(0, 300),
  });
  const verdictOf = (index: number, agrees: boolean): string => (index % 10 < 7 === agrees ? "pass" : "fail");
  return [
    generated(`reference-${rows}.jsonl`, rows, (index) => ({
      ...rowOf(index, "Same"),
      verdict: verdictOf(index, true),
    })),
    generated(`candidate-${rows}-${kind}-${changed}.jsonl`, rows, (step) => {
      const [index, probability] = [(step * 7919) % rows, 1 - random() ** 4 / 2];
      return {
        ...rowOf(index, random() >= changed ? "Same" : "Changed"),
        verdict: verdictOf(index, random() < probability),
        probability: kind === "distinct" ? probability : Number(probability.toFixed(2)),
        // Five rows of one category.
        ...(kind === "clustered" && { cluster: `document-${6 * Math.floor(index / 30) + (index % 6)}` }),
      };
    }),
  ];
}

/** In a process of its own, since a child's peak memory starts at its parent's. */
function toParquet(path: string): string {
  const parquet = path.replace(/\.jsonl$/, ".parquet");
  if (!existsSync(parquet)) execFileSync(process.execPath, ["bench/to-parquet.mjs", path, parquet]);
  return parquet;
}

function compare(files: readonly string[], ...flags: string[]): Job {
  return recutJob("compare", ...files, "--cutoff", "0.95", "--json", ...flags);
}

function pickCounts({ stdout }: Measure): number[] {
  return ["compared", "lenient", "strict"].map((key) => JSON.parse(stdout).overall[key]);
}

/** Measures the jobs beside a peer, whose counts must be theirs, and reports each against it. */
function measureBeside<Name extends string>(
  library: string,
  files: readonly string[],
  jobs: Record<Name, Job>,
  runs = RUNS,
): Record<Name, Measure> {
  const job = pythonJob(library, `bench/compare_${library}.py`, ...files);
  const all = measureInTurn<string>({ ...jobs, ...(job && { [library]: job }) }, runs);
  const peer = all[library];
  for (const [label, measured] of Object.entries(all)) {
    if (peer) deepStrictEqual(pickCounts(measured), pickCounts(peer), `${label} and ${library} give different counts`);
    report(label, measured, measured === peer ? null : peer);
  }
  return all;
}

export function benchSample(): void {
  const files = ["data/model2-reference.jsonl", "data/model2-live.jsonl"];
  console.log("compare, on the sample, against pandas");
  measureBeside("pandas", files, { recut: compare(files) }, 3 * RUNS);
  console.log("The sample study against one compare, each with its report");
  const html = ["--html", join(FOLDER, "report.html")];
  report("study", recut("study", "data/study.yaml", ...html), recut("compare", ...files, ...html));
}

export function benchMillion(): void {
  const [rounded, distinct] = [runs(1e6, "rounded"), runs(1e6, "distinct")];
  const parquet = rounded.map(toParquet);
  console.log("compare, on two files of a million rows with rounded probabilities, against polars");
  const usual = measureBeside("polars", rounded, {
    "default reader": compare(rounded),
    DuckDB: compare(rounded, "--engine", "duckdb"),
    "default reader, clusters of five": compare(runs(1e6, "clustered")),
    "default reader, Parquet": compare(parquet),
    "DuckDB, Parquet": compare(parquet, "--engine", "duckdb"),
  });
  console.log("The same, against the default reader");
  report("clusters of five", usual["default reader, clusters of five"], usual["default reader"]);
  report("Parquet", usual["default reader, Parquet"], usual["default reader"]);
  report("a tenth of the rows", measureInTurn({ small: compare(runs(1e5, "rounded")) }).small, usual["default reader"]);
  console.log("With distinct probabilities, against polars");
  const spread = measureBeside("polars", distinct, {
    "default reader": compare(distinct),
    DuckDB: compare(distinct, "--engine", "duckdb"),
  });
  report("DuckDB, against the default reader", spread.DuckDB, spread["default reader"]);
}

/** A whole run with judges that answer at once, and one that goes on from nine tenths of the cheap judge's calls. */
function gradeWithJudges(rows: number): { whole: Measure; resumed: Measure } {
  const answers = generated(`answers-${rows}.jsonl`, rows, (index) => ({
    id: index,
    context: `${index} + 7`,
    answer: String(index + (index % 4 === 0 ? 8 : 7)),
  }));
  const [log, paused] = [join(FOLDER, "graded.jsonl"), join(FOLDER, "paused.jsonl")];
  const args = ["grade", answers, "--judges", "examples/synthetic-judges.mjs", "--max-flipped", "0.01", "--out"];
  rmSync(paused, { force: true });
  measureInTurn({ pause: recutJob(...args, paused, "--max-calls", String(0.9 * rows)) }, 1);
  return measureInTurn({
    whole: { ...recutJob(...args, log), prepare: () => rmSync(log, { force: true }) },
    resumed: { ...recutJob(...args, log), prepare: () => copyFileSync(paused, log) },
  });
}

export function benchGrade(): void {
  console.log("grade and diff, from two files of a million rows, against compare");
  const [reference, candidate] = runs(1e6, "rounded", 0);
  const fromFiles = measureInTurn({
    compare: compare([reference, candidate]),
    grade: recutJob("grade", candidate, reference, "--max-flipped", "0.01"),
    diff: recutJob("diff", reference, candidate, "--json"),
  });
  report("grade", fromFiles.grade, fromFiles.compare);
  report("diff", fromFiles.diff, fromFiles.compare);
  console.log("grade, with judges that answer at once: 100,000 rows against 10,000");
  const [small, large] = [gradeWithJudges(1e4), gradeWithJudges(1e5)];
  report("a whole run", large.whole, small.whole);
  report("resumed", large.resumed, small.resumed);
}

export async function benchSliders(): Promise<void> {
  for (const kind of ["distinct", "clustered"] as const) await benchSlider(kind);
}

async function benchSlider(kind: "distinct" | "clustered"): Promise<void> {
  console.log(`The sweep report of a million rows, ${kind}`);
  const path = join(FOLDER, "sweep.html");
  report(
    "sweep --target --html",
    recut(
      "sweep",
      ...runs(1e6, kind),
      "--target",
      "0.99",
      "--price",
      "first=0.00003",
      "--price",
      "reference=0.01",
      "--html",
      path,
    ),
  );
  console.log(`  the page is ${(statSync(path).size / 1e6).toFixed(2)} MB`);
  if (!browserPath) return console.log("  Chromium is not on the PATH, so the slider is left out.");
  const browser = await chromium.launch({ executablePath: browserPath });
  const page = await browser.newPage();
  await page.goto(pathToFileURL(path).href);
  const times: number[] = await page.evaluate(`Array.from({ length: 40 }, (_, step) => {
    const slider = document.querySelector("input[type=range]");
    const start = performance.now();
    slider.value = 0.6 + step / 100;
    slider.dispatchEvent(new Event("input"));
    document.body.offsetHeight;
    return performance.now() - start;
  })`);
  await browser.close();
  console.log(
    `  a slider move, layout included, takes ${median(times).toFixed(0)} ms: ${(median(times) / (1000 / 60)).toFixed(1)} frames at 60 Hz`,
  );
}
