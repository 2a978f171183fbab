import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, recut } from "../helpers.js";
import { FILES, HARNESS_FILES, MARK, PROJECTS } from "./marked-inputs.js";

// Every input holds a mark in all but its names, and lies in a folder whose name holds one. No output may show it, with
// two exceptions: the terminal and the JSON repeat a path as it was typed, and files for judges hold their answers.

const FOLDER = `${MARK}_folder`;
const PAIR = "@ref.jsonl @cheap.jsonl";
const PROBABILITY = "--field candidate.probability=metadata.probability";
const logs = (name) => `@trusted/${name} @cheap/${name}`;
const withProbability = (name) => `${logs(name)}${/evals|batch/.test(name) ? "" : ` ${PROBABILITY}`}`;

/** `@` stands for the inputs' folder. */
const LINES = [
  "describe @cheap.jsonl",
  "grade @cheap.jsonl --max-flipped 0.1 --ask @asked.jsonl",
  "grade @cheap.jsonl @ref.jsonl --max-flipped 0.1 --out @graded.jsonl",
  `grade @cheap/promptfoo.jsonl @trusted/promptfoo.jsonl ${PROBABILITY} --max-flipped 0.4`,
  `compare ${PAIR} --cutoff 0.5 --rank-by system --questions @labels.csv --repeat @trusted/replies.jsonl`,
  "compare @ref.jsonl @shards",
  "compare @live-1.jsonl",
  "sweep @ref.jsonl @bare.jsonl --target 0.9 --bar @bar.yaml",
  `sweep ${logs("replies.jsonl")}`,
  "describe @cheap/replies.jsonl",
  `choose ${PAIR} @bare.jsonl --max-flipped 0.1 --out @chosen.yaml`,
  `choose ${PAIR} --max-flipped 0.0001 --out @chosen.yaml`,
  "review @ref.jsonl @bare.jsonl --bar @bar.yaml",
  "register @bar.yaml --seen @cheap.jsonl",
  "register @bar.yaml --seen @cheap.jsonl && review @ref.jsonl @cheap.jsonl --bar @bar.yaml",
  "watch @live-1.jsonl @live-2.jsonl --bar @bar.yaml",
  "study @study.yaml",
  `init ${PAIR} --out @new`,
  `sample ${PAIR} --out @sheet.csv`,
  `tally ${PAIR} --out @tally.csv`,
  `tally ${PAIR} --sql duckdb --field cluster=`,
  `compare ${PAIR} --engine duckdb`,
  "stability @ref.jsonl @bare.jsonl",
  "diff @live-1.jsonl @live-new.jsonl --max-drop 0.1",
  "requests @requests-measured.jsonl @requests-shipped.jsonl",
  "plan --target 0.99",
  ...HARNESS_FILES.flatMap((name) => [
    `describe @cheap/${name}`,
    `${name.startsWith("evals") ? "compare" : "sweep"} ${withProbability(name)}`,
  ]),
  `choose ${withProbability("promptfoo.jsonl")} --max-flipped 0.1 --field cluster=id`,
  ...["promptfoo.jsonl", "deepeval.json"].flatMap((name) => [
    `review ${logs(name)} --bar @logs-bar.yaml`,
    `stability ${logs(name)}`,
    `diff ${logs(name)}`,
    `sample ${logs(name)} --out @sheet.csv`,
    `tally ${logs(name)} --out @tally.csv`,
  ]),
  "gate @skill-scores.jsonl",
  "trim @payloads.jsonl --threshold 0.35",
  "campaign @campaign.jsonl --baseline plain --model claude-opus-5 --helper-price 0",
  "billing @campaign.jsonl",
  "traces @traces.jsonl --tools @tools.json",
  "traces @projects",
  `traces @${PROJECTS[0]}`,
  `traces @${PROJECTS[0]} @${PROJECTS[1]}`,
  "discovery @tools.json @tool-queries.jsonl",
];

const FILE_FLAGS = ["html", "markdown", "csv", "junit", "keep-list"];
const helps = new Map();

function listFileFlags(command) {
  if (!helps.has(command)) helps.set(command, recut([command, "--help"]).stdout);
  return FILE_FLAGS.filter((flag) => helps.get(command).includes(`--${flag} <`));
}

/** Runs a line on fresh inputs, and gives all that it printed and wrote, by name. */
function collectOutputs(line, isJson) {
  const files = Object.entries(FILES).map(([name, content]) => [`${FOLDER}/${name}`, content]);
  const [inputs, cwd] = [join(folderWith(Object.fromEntries(files)), FOLDER), folderWith()];
  const steps = line.split(" && ").map((step) => step.split(" ").map((word) => word.replace("@", `${inputs}/`)));
  const last = steps.at(-1);
  const typed = [inputs, ...PROJECTS.filter((project) => line.includes(project))];
  const flags = isJson ? ["--json"] : listFileFlags(last[0]).flatMap((flag) => [`--${flag}`, flag]);
  if (!line.includes("--sql")) last.push(...flags);
  const { status, stdout, stderr } = steps.map((words) => recut(words, cwd)).at(-1);
  expect([0, 1, 3], stderr).toContain(status);
  const printed = typed.toReversed().reduce((text, path) => text.replaceAll(path, ""), stdout + stderr);
  const made = readdirSync(inputs, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(inputs.length + 1))
    .filter((name) => !(name in FILES) && !["sheet.csv", "asked.jsonl", "graded.jsonl"].includes(name));
  return {
    [isJson ? "json" : "terminal"]: printed,
    ...Object.fromEntries(readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), "utf8")])),
    ...Object.fromEntries(made.map((name) => [name, readFileSync(join(inputs, name), "utf8")])),
  };
}

function findMarks(outputs) {
  return Object.entries(outputs).flatMap(([name, text]) => {
    const at = text.indexOf(MARK);
    return at < 0 ? [] : `${name}: ${text.slice(Math.max(0, at - 80), at + 60)}`;
  });
}

test.each(LINES)("%s shows only names", (line) => {
  expect(findMarks({ ...collectOutputs(line, false), ...collectOutputs(line, true) })).toEqual([]);
});

test("every command that reads a file is tried", () => {
  const commands = [...recut("--help").stdout.matchAll(/^ {2}(\w+) \[options\]/gm)].map(([, name]) => name);
  const untried = commands.filter((name) => !LINES.some((line) => line.startsWith(`${name} `)));
  expect(untried).toEqual(["lab", "notebook", "kernel"]);
});

test.each([`sweep ${PAIR}`, "traces @projects"])("the mark is found in %s --answers", (line) => {
  expect(collectOutputs(`${line} --answers`, false).html).toContain(MARK);
});
