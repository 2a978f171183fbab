import { join } from "node:path";
import type { PlanOptions } from "../grading/commands/plan/plan.js";
import type { ReadOptions } from "../grading/read/options.js";
import type { RegisterOptions } from "../grading/commands/register/register.js";
import type { Requirements } from "../grading/bar/judged-run.js";
import type { RequestsOptions } from "../grading/commands/requests/requests.js";
import { sealPathOf } from "../io/files/seal-path.js";
import { withShortNames } from "../report/method.js";
import type { Result } from "../results/view.js";
import type { Definition } from "./command.js";
import {
  ANSWERS,
  BRIEF,
  cutoffMeaning,
  DELTA,
  FILE_FLAGS,
  flag,
  JUNIT,
  OUTPUT_FLAGS,
  PAIR_FLAGS,
  PRICE_FLAGS,
  QUESTIONS,
  REPEAT,
  REPORT_FLAGS,
  RUN_FLAGS,
} from "./flags.js";
import { EXIT, type Output } from "./output.js";
import { numberFlag, pathFlag, repeated } from "../base/parsers.js";
import { MODEL_2, nameRuns, RUN_ARGUMENTS, withRuns } from "./runs.js";

const REVIEW_FLAGS = [
  flag("--require-registered", "refuse an unregistered bar, and any re-cut"),
  flag("--require-original", "the same, and exit by the bar as first registered, whatever its amendments"),
  JUNIT,
];

type ReviewFlags = Requirements & { readonly junit?: string };

async function emitReviews(result: Result<"review" | "study">, flags: ReviewFlags, output: Output): Promise<void> {
  const { junitXml, toReviewSuite } = await import("../grading/blocks/review-suite.js");
  const reviews = result.analysis === "review" ? [{ name: "Pass bar", review: result }] : result.comparisons;
  const warnings = withShortNames(result).map(output.inFlags);
  const suites = reviews.flatMap(({ name, review }) => (review ? toReviewSuite(name, review, warnings, flags) : []));
  await output.emit(result, [flags.junit, () => junitXml(suites)]);
  const codes = { pass: EXIT.done, fail: EXIT.failed, inconclusive: EXIT.inconclusive };
  process.exitCode = codes[result.decidingOutcome ?? "pass"];
}

const plan: Definition = {
  usage: "plan",
  summary: "how many rows it takes to show an agreement",
  example: "--target 0.99 --agreement 0.997",
  flags: [
    flag("--target <agreement>", "the agreement to show", numberFlag),
    flag("--errors <n>", "list the sizes for 0 to n disagreements (default: 5)", numberFlag),
    flag("--agreement <share>", "the true agreement to assume", numberFlag),
    flag("--power <chance>", "the chance of passing that is wanted (default: 0.8)", numberFlag),
    ...[DELTA, ...OUTPUT_FLAGS],
  ],
  async run(_paths, options: PlanOptions, output) {
    const { plan } = await import("../grading/commands/plan/plan.js");
    await output.emit(plan(options));
  },
};

const init: Definition = {
  usage: "init <reference> [candidate]",
  summary: "write a commented study and bar for two runs",
  arguments: RUN_ARGUMENTS,
  example: `${MODEL_2} --out my-study`,
  flags: [
    flag("--out <folder>", "where to write them", pathFlag).default("."),
    ...RUN_FLAGS,
    QUESTIONS,
    REPEAT,
    BRIEF,
    ...REPORT_FLAGS,
  ],
  async run(paths, { out, ...reading }: { out: string }, output) {
    const { init } = await import("../grading/commands/init/init.js");
    await output.protect(join(out, "study.yaml"), join(out, "bar.yaml"));
    await output.emit(await init({ ...nameRuns(paths), ...reading }, out));
  },
};

const register: Definition = {
  usage: "register <bar>",
  summary: "lock a pass bar before the results are seen, or amend it",
  arguments: ["the bar's YAML file"],
  example: "data/bar.yaml",
  flags: [
    flag("--seen <file...>", "runs whose results were already seen", repeated),
    flag("--reason <text>", "why the bar is amended"),
    BRIEF,
    ...REPORT_FLAGS,
  ],
  async run([bar], options: RegisterOptions, output) {
    const { register } = await import("../grading/commands/register/register.js");
    await output.protect(bar, `${bar}.lock`, ...(options.seen ?? []));
    await output.emit(await register(bar, options));
  },
};

const review: Definition = {
  usage: "review [reference] [candidate]",
  summary: "judge a run against a pass bar",
  arguments: RUN_ARGUMENTS,
  example: `${MODEL_2} --bar data/bar.yaml --cutoff recall=0.95`,
  flags: [
    flag("--bar <file>", "the pass bar").makeOptionMandatory(),
    cutoffMeaning("a stricter cutoff than the bar's, reported as a re-cut"),
    ...[...PRICE_FLAGS, ...PAIR_FLAGS, ...OUTPUT_FLAGS, ...REVIEW_FLAGS],
  ],
  async run(paths, flags: ReviewFlags & { bar: string }, output) {
    const { review } = await import("../grading/commands/review/review.js");
    const { junit: _junit, ...options } = flags;
    await emitReviews(await review(withRuns(paths, options)), flags, output);
  },
};

const study: Definition = {
  usage: "study <file>",
  summary: "several comparisons, their bar and prices, as one report",
  arguments: ["the study's YAML file"],
  example: "data/study.yaml",
  flags: [ANSWERS, ...OUTPUT_FLAGS, ...REVIEW_FLAGS],
  async run([file], flags: ReviewFlags, output) {
    const { study } = await import("../grading/commands/study/study.js");
    const { junit: _junit, ...options } = flags;
    await emitReviews(await study(file, options), flags, output);
  },
};

const stability: Definition = {
  usage: "stability <runs...>",
  summary: "follow one grader's scores across runs",
  arguments: ["two runs or more, oldest first; in --encoding, their sides are run1, run2 and so on"],
  example: "data/model1-reference.jsonl data/model2-reference.jsonl",
  flags: [...RUN_FLAGS, QUESTIONS, ...OUTPUT_FLAGS],
  async run(runs, options: ReadOptions, output) {
    const { stability } = await import("../grading/commands/stability/stability.js");
    await output.emit(await stability(runs, options));
  },
};

const sample: Definition = {
  usage: "sample <reference> [candidate]",
  summary: "draw answers for people to label, blind and stratified",
  arguments: RUN_ARGUMENTS,
  example: `${MODEL_2} --size 120 --out labels.csv`,
  flags: [
    flag("--out <file>", "the CSV sheet to write; its seal goes beside it", pathFlag).default("sample.csv"),
    flag("--size <n>", "how many rows to draw (default: 100)", numberFlag),
    flag("--seed <n>", "the same seed draws the same rows (default: 1)", numberFlag),
    ...[...RUN_FLAGS, QUESTIONS, ...OUTPUT_FLAGS],
  ],
  async run(paths, options: { out: string }, output) {
    const { sample } = await import("../grading/commands/sample/sample.js");
    await output.protect(options.out, sealPathOf(options.out));
    await output.emit(await sample({ ...nameRuns(paths), ...options }));
  },
};

const requests: Definition = {
  usage: "requests <a> <b>",
  summary: "check that two sets of request bodies are byte-identical",
  arguments: ["rows with an id, and a request or a request_hash", "the same, to compare with; the sides are a and b"],
  example: "data/requests-measured.jsonl data/requests-shipped.jsonl --answers",
  flags: [flag("--answers", "show the text around each first differing byte"), ...FILE_FLAGS, ...OUTPUT_FLAGS],
  async run([a, b = ""], options: RequestsOptions, output) {
    const { requests } = await import("../grading/commands/requests/requests.js");
    const result = await requests(a, b, options);
    await output.emit(result);
    if (result.different + result.onlyA + result.onlyB > 0) process.exitCode = EXIT.failed;
  },
};

export const DECISION_COMMANDS = [plan, init, register, review, study, stability, sample, requests];
