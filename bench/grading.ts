import { deepStrictEqual } from "node:assert";
import { copyFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { median } from "simple-statistics";
import { seededRandom } from "../src/stats/random.js";
import { browserPath } from "../test/grading/page/browser.js";
import { FOLDER, generated, type Measure, python, recut, recutAfter, report } from "./measure.js";

const FILLER = "The manual gives the service interval, the warranty and the return window for this model. ".repeat(4);

/** Two runs with 300-character answers. Some answers change, and the candidate's rows are in another order. */
function runs(rows: number, probabilities: "rounded" | "distinct", changed = 0.2): [string, string] {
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
    generated(`candidate-${rows}-${probabilities}-${changed}.jsonl`, rows, (step) => {
      const [index, probability] = [(step * 7919) % rows, 1 - random() ** 4 / 2];
      return {
        ...rowOf(index, random() >= changed ? "Same" : "Changed"),
        verdict: verdictOf(index, random() < probability),
        probability: probabilities === "rounded" ? Number(probability.toFixed(2)) : probability,
      };
    }),
  ];
}

function compare(files: readonly string[], ...flags: string[]): Measure {
  return recut("compare", ...files, "--cutoff", "0.95", "--json", ...flags);
}

function pickCounts({ stdout }: Measure): number[] {
  return ["compared", "lenient", "strict"].map((key) => JSON.parse(stdout).overall[key]);
}

/** Ratios are to the peer, whose counts must be recut's. */
function againstPeer(library: string, files: readonly string[], own: Readonly<Record<string, Measure>>): void {
  const peer = python(library, `bench/compare_${library}.py`, ...files);
  if (peer) report(library, peer);
  for (const [label, measured] of Object.entries(own)) {
    if (peer) deepStrictEqual(pickCounts(measured), pickCounts(peer), `${label} and ${library} give different counts`);
    report(label, measured, peer);
  }
}

export function benchSample(): void {
  const files = ["data/model2-reference.jsonl", "data/model2-live.jsonl"];
  console.log("compare, on the sample");
  againstPeer("pandas", files, { recut: compare(files) });
  console.log("The sample study against one compare, each with its report");
  const html = ["--html", join(FOLDER, "report.html")];
  report("study", recut("study", "data/study.yaml", ...html), recut("compare", ...files, ...html));
}

export function benchMillion(): void {
  for (const probabilities of ["rounded", "distinct"] as const) {
    console.log(`compare, on two files of a million rows, probabilities ${probabilities}`);
    const files = runs(1e6, probabilities);
    const own = { recut: compare(files), "recut --engine duckdb": compare(files, "--engine", "duckdb") };
    for (const library of ["pandas", "polars"]) againstPeer(library, files, own);
    report("recut, against a tenth of the rows", own.recut, compare(runs(1e5, probabilities)));
  }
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
  recutAfter(() => rmSync(paused, { force: true }), ...args, paused, "--max-calls", String(0.9 * rows));
  return {
    whole: recutAfter(() => rmSync(log, { force: true }), ...args, log),
    resumed: recutAfter(() => copyFileSync(paused, log), ...args, log),
  };
}

export function benchGrade(): void {
  console.log("grade and diff, from two files of a million rows, against compare");
  const [reference, candidate] = runs(1e6, "rounded", 0);
  report("grade", recut("grade", candidate, reference, "--max-flipped", "0.01"), compare([reference, candidate]));
  report("diff", recut("diff", reference, candidate, "--json"), compare([reference, candidate]));
  console.log("grade, with judges that answer at once: 100,000 rows against 10,000");
  const [small, large] = [gradeWithJudges(1e4), gradeWithJudges(1e5)];
  report("a whole run", large.whole, small.whole);
  report("resumed", large.resumed, small.resumed);
}

export async function benchSlider(): Promise<void> {
  console.log("The sweep report of a million distinct probabilities");
  const path = join(FOLDER, "sweep.html");
  report(
    "sweep --target --html",
    recut(
      "sweep",
      ...runs(1e6, "distinct"),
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
