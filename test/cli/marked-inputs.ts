import { readFileSync } from "node:fs";
import { ClaudeLog } from "../agents/logs/client-logs.js";
import { evalsEvent, inspectJson, inspectSample, lmEvalSample, promptfooResult } from "../harnesses/logs.js";
import { among, chat, chatWith, claude } from "../responses/fixtures.js";

// Synthetic inputs, with a mark in all but the names that an output may show.

export const MARK = "zqmark";

/** The keys whose values an output may show: the list of docs/reference/reports.md. */
const NAMES = [
  ...["id", "custom_id", "sample_id", "sessionId", "category", "system", "instrument", "evaluationModel"],
  ...["verdict", "first_verdict", "audit_verdict", "truth", "decided_by", "value"],
  ...["metric", "metrics", "filter", "label", "name"],
  ...["task", "arm", "item", "variant", "tool", "tools", "critical", "model"],
];

/** The keys that give a record its shape, which a mark would make unreadable. */
const SHAPE = ["type", "role", "kind", "status", "token", "finish_reason", "stop_reason", "timestamp"];

/** Ends every other text with the mark and its key, so that a leak names its source. */
export function plant(value, key = "") {
  if (typeof value === "string") return [...NAMES, ...SHAPE].includes(key) ? value : `${value} ${MARK}_${key}`;
  if (Array.isArray(value)) return value.map((item) => plant(item, key));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([own, part]) => [own, plant(part, own)]));
}

const sample = (name) => plant(readFileSync(`data/${name}`, "utf8").trim().split("\n").map(JSON.parse));

/** Every fourth question fails. The cheap judge errs on every 20th, unsurely, and each judge breaks on a few. */
function judge(isCheap, toRecord) {
  return Array.from({ length: 240 }, (_, n) => {
    const errs = isCheap && n % 20 === 0;
    const probability = errs ? 0.6 : 0.9 + (n % 10) / 100;
    return plant(toRecord({ n, passes: (n % 4 !== 0) !== errs, probability, broke: n % 50 === (isCheap ? 7 : 9) }));
  });
}

const word = (passes) => (passes ? "pass" : "fail");

const plainRow = ({ n, passes, broke }) => ({
  id: `q${n}`,
  category: n % 3 ? "recall" : "tone",
  system: n % 2 ? "large" : "small",
  cluster: `c${n >> 1}`,
  question: `question ${n}`,
  question_hash: `hash ${n}`,
  context: `context ${n}`,
  answer: `answer ${n}`,
  reasoning: "why",
  ...(broke ? { error: "overloaded" } : { verdict: word(passes) }),
});

const liveRow = (own) => ({
  ...plainRow({ ...own, broke: false }),
  probability: own.probability,
  decided_by: "first",
  audit_rate: 1,
  audit_verdict: word(own.n % 4 !== 0),
});

function reply({ n, passes, probability, broke }) {
  if (broke)
    return [claude("I cannot say"), chatWith("Cut off", null, "length"), chatWith("Hard to tell", null)][n % 3];
  const [said, other] = [word(passes), word(!passes)];
  return chat(`${MARK}_reply`, "\nVerdict: ", among(said, probability, other, 1 - probability));
}

/** `plant` would put its mark after the verdict, and leave a bare text as it is. */
const withReplies = (isCheap, toRecord) =>
  judge(isCheap, (own) => own).map((own) => toRecord(own, own.broke ? plant(reply(own)) : reply(own)));

const HARNESS_LOGS = {
  "inspect.json": (isCheap) =>
    inspectJson(
      judge(isCheap, ({ n, passes, probability, broke }) =>
        inspectSample(
          `q${n}`,
          broke
            ? {}
            : { judge: { value: passes ? "C" : "I", answer: "a", explanation: "why", metadata: { probability } } },
          { metadata: { probability, note: "n" }, ...(broke && { error: { message: "down", traceback: "at" } }) },
        ),
      ),
    ),
  "promptfoo.jsonl": (isCheap) =>
    judge(isCheap, ({ n, passes, probability, broke }) =>
      promptfooResult(
        `question ${n}`.repeat(1 + (n % 8)),
        "model",
        {},
        {
          id: `r${n}`,
          success: passes,
          prompt: { label: "Ask", raw: "rendered" },
          metadata: { probability },
          testCase: { description: `test ${n}` },
          gradingResult: {
            reason: "why",
            componentResults: [
              { assertion: { type: "llm-rubric" }, pass: passes, reason: "It says that the call timed out" },
            ],
          },
          ...(broke && { failureReason: 2, error: "down" }),
        },
      ),
    ),
  "deepeval.json": (isCheap) =>
    JSON.stringify({
      testCases: judge(isCheap, ({ n, passes, probability, broke }) => ({
        name: `test_case_${n}`,
        input: `question ${n}`,
        actualOutput: `answer ${n}`,
        retrievalContext: ["passage"],
        success: passes,
        metadata: { probability },
        metricsData: [{ name: "Facts", success: passes, reason: "why", ...(broke ? { error: "down" } : { score: 1 }) }],
      })),
    }),
  "samples_sums_2026-01-01T00.jsonl": (isCheap) =>
    judge(isCheap, ({ n, passes, probability }) => ({
      ...lmEvalSample(n, "none", Number(passes)),
      doc: { question: "q" },
      target: "t",
      metadata: { probability },
    })),
  "evals.jsonl": (isCheap) =>
    judge(isCheap, ({ n, passes, broke }) => [
      evalsEvent(`q${n}`, "sampling", { prompt: `question ${n}`, sampled: ["a"] }),
      broke
        ? evalsEvent(`q${n}`, "error", { message: "down" })
        : evalsEvent(`q${n}`, "match", { correct: passes, expected: "e" }),
    ]).flat(),
  "batch.jsonl": (isCheap) =>
    withReplies(isCheap, ({ n }, body) => ({
      id: `b${n}`,
      custom_id: `q${n}`,
      response: { status_code: 200, body },
      error: null,
    })),
};

function claudeLines(sessionId) {
  const log = new ClaudeLog({ sessionId, cwd: "/Users/someone", gitBranch: "main" }).say(10);
  log.reply(1010, { tool: "Read" }).attach({ type: "novel", text: "t" }).reply(1040, { tool: "mcp__shop__find" });
  return plant([...log.reply(1070).lines, { stray: "record" }]).map((line) =>
    JSON.stringify(line).replaceAll(` ${MARK}_tool_use_id`, ""),
  );
}

const PROJECT = `-Users-${MARK}-project`;
const BAR = `# ${MARK}_comment
cutoffs: 0.9
criteria:
  - { maxFlipped: 0.05 }
  - { each: category, minAgreement: 0.9 }
`;
const STUDY = `# ${MARK}_comment
comparisons:
  - { name: plain, reference: ref.jsonl, candidate: cheap.jsonl, repeat: trusted/replies.jsonl, bar: bar.yaml }
  - { name: ids, reference: trusted/deepeval.json, candidate: cheap/deepeval.json, fields: { candidate.probability: metadata.probability } }
choices:
  - { target: 0.9, chosenOn: plain }
`;

export const HARNESS_FILES = Object.keys(HARNESS_LOGS);

export const FILES = {
  "ref.jsonl": judge(false, plainRow),
  "cheap.jsonl": judge(true, (own) => ({ ...plainRow(own), probability: own.probability })),
  "bare.jsonl": judge(true, ({ n, passes, probability }) => ({ id: `q${n}`, verdict: word(passes), probability })),
  "live-1.jsonl": judge(true, liveRow),
  "live-2.jsonl": judge(true, (own) => liveRow({ ...own, n: own.n + 240 })),
  "live-new.jsonl": judge(true, (own) => ({
    ...liveRow({ ...own, passes: own.passes || own.n % 4 === 0 }),
    answer: `${MARK}_new`,
  })),
  "shards/0.jsonl": judge(true, (own) => ({ ...plainRow(own), probability: own.probability })),
  "shards/notes.md": MARK,
  "labels.csv": `id,truth,answer,note\n${judge(false, ({ n, passes }) => [n, passes])
    .map(([n, passes]) => `q${n},${word(passes)},${MARK}_answer,${MARK}_note\n`)
    .join("")}`,
  "bar.yaml": BAR,
  "logs-bar.yaml": `${BAR}fields: { candidate.probability: metadata.probability }\n`,
  "study.yaml": STUDY,
  ...Object.fromEntries(
    [false, true].flatMap((isCheap) =>
      Object.entries({
        ...HARNESS_LOGS,
        "replies.jsonl": () => withReplies(isCheap, ({ n }, verdict) => ({ id: `q${n}`, verdict })),
      }).map(([name, build]) => [`${isCheap ? "cheap" : "trusted"}/${name}`, build(isCheap)]),
    ),
  ),
  [`projects/${PROJECT}/one.jsonl`]: `${claudeLines("one").join("\n")}\n{"cut off ${MARK}`,
  [`projects/${PROJECT}/notes.txt`]: MARK,
  [`projects/${PROJECT}-2/two.jsonl`]: claudeLines("two").join("\n"),
  "traces.jsonl": sample("traces.jsonl").slice(0, 12),
  "tools.json": JSON.stringify(plant(JSON.parse(readFileSync("data/tools.json", "utf8")))),
  ...Object.fromEntries(
    ["campaign", "payloads", "skill-scores", "tool-queries", "requests-measured", "requests-shipped"].map((name) => [
      `${name}.jsonl`,
      sample(`${name}.jsonl`).map((row) => ({ ...row, note: MARK })),
    ]),
  ),
};

export const PROJECTS = [`projects/${PROJECT}`, `projects/${PROJECT}-2`];
