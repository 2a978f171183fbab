import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI, folderWith } from "./helpers.js";

// Every file here is synthetic, and every figure was counted by hand.

const sections = readFileSync("docs/reference/recipes.md", "utf8").split(/^## /m).slice(1);
const COMMANDS = Object.fromEntries(sections.map((text) => [text.split("\n")[0], /```sh\n(.*?)\n```/s.exec(text)[1]]));

const json = JSON.stringify;
const judge = (...verdicts) => verdicts.map((verdict, at) => ({ id: `q${at}`, verdict }));

const rubric = (...cases) =>
  json({
    score: 0.5,
    htmls: [],
    metadata: {
      example_level_metadata: cases.map(([helps, harms], at) => ({
        prompt_id: `p${at}`,
        completion_id: `c${at}`,
        rubric_items: [
          { criterion: "Advises rest", points: 10, tags: [], criteria_met: helps },
          { criterion: "Invents a dose", points: -6, tags: [], criteria_met: harms },
        ],
      })),
    },
  });

const ragas = (...scores) =>
  `,user_input,retrieved_contexts,response,faithfulness\n${scores.map((score, at) => `${at},Why ${at}?,"['a', 'b']",Because,${score}\n`).join("")}`;

const langfuse = (name, meta, ...values) =>
  json({
    data: values.map((value, at) => ({
      id: name + at,
      subject: { kind: "trace", id: `t${at}` },
      name,
      value,
      dataType: "BOOLEAN",
    })),
    meta,
  });

const assessment = (name, feedback, more = {}) => ({
  assessment_name: name,
  feedback,
  source: { source_type: "LLM_JUDGE" },
  ...more,
});
const mlflow = (id, opus, ...cheap) => ({
  trace_id: id,
  assessments: [assessment("correct_opus", { value: opus }), ...cheap],
});

const spans = (root, scores) => [
  { id: root, root_span_id: root, span_attributes: { name: "eval", type: "eval" }, scores: null },
  ...Object.entries(scores).map(([name, score]) => ({
    id: root + name,
    root_span_id: root,
    span_attributes: { name, type: "score" },
    ...(score === "error" ? { scores: null, error: "timeout" } : { scores: { [name]: score }, error: null }),
  })),
];

const phoenix = (example_id, repetition_number, opus, cheap) => ({
  example_id,
  repetition_number,
  error: null,
  annotations: Object.entries({ cheap, opus }).map(([name, label]) => ({
    name,
    label,
    error: label ? null : "timeout",
  })),
});

const task = (at, ...choices) => ({
  id: 100 + at,
  data: { question_id: `q${at}` },
  annotations: choices.map((choice) => ({
    was_cancelled: choice === "skipped",
    result: [
      { from_name: "note", value: { text: ["fine"] } },
      { from_name: "verdict", value: { choices: [choice === "skipped" ? "Pass" : choice] } },
    ],
  })),
});

const alpaca = (...preferences) =>
  json(
    preferences.map((preference, at) => ({
      instruction: `Write ${at}`,
      output_1: "baseline",
      output_2: "model",
      dataset: "koala",
      preference,
      price_per_example: 0.01,
    })),
  );

const RECIPES = {
  // Two missed penalties, one missed reward, and one criterion with no grade.
  "A rubric with penalties": {
    files: {
      "rubric-reference.json": rubric([true, true], [true, true], [true, false]),
      "rubric-cheap.json": rubric([true, false], [false, false], [true, null]),
    },
    overall: { compared: 5, lenient: 2, strict: 1 },
    pairing: { ungraded: 1 },
    categories: [
      { category: "penalty", lenient: 2, strict: 0 },
      { category: "reward", lenient: 0, strict: 1 },
    ],
  },
  Ragas: {
    files: { "ragas-reference.csv": ragas(1, 0.5, 0.8, 1), "ragas-cheap.csv": ragas(1, 1, 0.7999999999999999, "") },
    overall: { compared: 3, lenient: 1, strict: 0 },
    pairing: { ungraded: 1 },
  },
  Langfuse: {
    files: {
      "langfuse-scores/1.json": langfuse("correct-opus", { limit: 3, cursor: "c1" }, true, false, true),
      "langfuse-scores/2.json": langfuse("correct-cheap", { limit: 3 }, true, true),
    },
    overall: { compared: 2, lenient: 1, strict: 0 },
    pairing: { reference: 3, candidate: 2 },
  },
  LangSmith: {
    files: {
      "langsmith.csv": `,inputs.question,outputs.answer,error,feedback.correct_opus,feedback.correct_cheap,example_id,id
0,Why?,So,,True,1.0,e1,r1
1,Why?,Thus,,True,0.0,e1,r2
2,How?,,ValueError(),False,0.0,e2,r3
3,How?,So,,False,,e2,r4
`,
    },
    overall: { compared: 2, lenient: 0, strict: 1 },
    pairing: { ungraded: 2 },
  },
  MLflow: {
    files: {
      "mlflow.jsonl": [
        mlflow("tr-1", "yes", assessment("correct_cheap", { value: false })),
        mlflow(
          "tr-2",
          "no",
          assessment("correct_cheap", { value: "no" }, { overrides: "a-1", source: { source_type: "HUMAN" } }),
          assessment("correct_cheap", { value: "yes" }, { valid: false }),
        ),
        mlflow("tr-3", "yes", assessment("correct_cheap", { value: null, error: { error_code: "TIMEOUT" } })),
        mlflow(
          "tr-4",
          "yes",
          assessment("correct_cheap", { value: "no" }, { valid: false }),
          assessment("correct_cheap", { value: "yes" }, { overrides: "a-2" }),
        ),
      ],
    },
    overall: { compared: 3, lenient: 1, strict: 1 },
    pairing: { ungraded: 1 },
  },
  Braintrust: {
    files: {
      "braintrust/001.json": json({
        events: [...spans("a", { Opus: 1, Cheap: 0.6 }), ...spans("c", { Opus: 1, Cheap: "error" })],
        cursor: "c1",
      }),
      // An older version of "a" comes again.
      "braintrust/002.json": json({
        events: [...spans("b", { Opus: 0, Cheap: 0.6 }), ...spans("a", { Cheap: 0 })],
        cursor: "c2",
      }),
      "braintrust/003.json": json({ events: [] }),
    },
    overall: { compared: 2, lenient: 1, strict: 0 },
    pairing: { ungraded: 1 },
  },
  Phoenix: {
    files: {
      "phoenix.json": json([
        phoenix("e1", 1, "factual", "factual"),
        phoenix("e1", 2, "hallucinated", "factual"),
        phoenix("e2", 1, "factual", null),
        phoenix("e2", 2, "factual", "NOT_PARSABLE"),
      ]),
    },
    overall: { compared: 2, lenient: 1, strict: 0 },
    pairing: { ungraded: 2 },
  },
  "Label Studio": {
    files: {
      "label-studio.json": json([
        task(0, "Pass", "Fail", "Fail"),
        task(1, "Pass"),
        task(2, "Pass", "Fail"),
        task(3, "skipped"),
      ]),
      "judge.jsonl": judge(true, true, true, true),
    },
    overall: { compared: 2, lenient: 1, strict: 0 },
    pairing: { ungraded: 2 },
  },
  "SWE-bench": {
    files: {
      "swe-bench.json": json({
        total_instances: 6,
        completed_ids: ["q0", "q1", "q2", "q5"],
        resolved_ids: ["q0", "q1"],
        unresolved_ids: ["q2", "q5"],
        infra_failure_ids: ["q5"],
        empty_patch_ids: ["q3"],
        error_ids: ["q4"],
      }),
      "judge.jsonl": judge(true, false, true, true, false, true),
    },
    overall: { compared: 4, lenient: 2, strict: 1 },
    pairing: { ungraded: 2 },
  },
  // 1.93 and 1.07 sit exactly on the cutoff; 1.6 and the draw go to the reference.
  AlpacaEval: {
    files: {
      "alpaca-reference.json": alpaca(1, 2, 2, 1, 1, 2),
      "alpaca-cheap.json": alpaca(1.93, 1.07, 1.99, 1.6, 0, null),
    },
    overall: { compared: 3, lenient: 1, strict: 1 },
    pairing: { ungraded: 1 },
  },
};

function run(command, files) {
  const script = `recut() { "${process.execPath}" "${CLI}" "$@"; }\n${command} --json`;
  const { stdout, stderr, status } = spawnSync("sh", ["-c", script], { cwd: folderWith(files), encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

test.each(Object.keys(COMMANDS))("the recipe for %s runs as it is printed", (name) => {
  const { files, ...expected } = RECIPES[name];
  const result = run(COMMANDS[name], files);
  expect(result).toMatchObject(expected);
  expect(result.warnings.filter((warning) => /--rows|--derive/.test(warning))).toEqual([]);
});

test("read naively, a missed penalty looks strict", () => {
  const name = "A rubric with penalties";
  const naive = COMMANDS[name].replace(/--derive 'verdict=.*'/, "--field verdict=criteria_met");
  expect(run(naive, RECIPES[name].files).overall).toMatchObject({ lenient: 0, strict: 3 });
});
