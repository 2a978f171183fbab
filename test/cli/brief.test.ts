import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, recut } from "../helpers.js";

const COMMANDS = [...recut("--help").stdout.matchAll(/^ {2}(\w+) \[options\]/gm)].map(([, name]) => name);
const REPORTING = COMMANDS.filter((name) => !["lab", "notebook", "kernel"].includes(name));

test("the help leads with the main path", () => {
  expect(COMMANDS.slice(0, 6)).toEqual(["choose", "diff", "grade", "register", "review", "watch"]);
});

test.each(REPORTING)("%s --brief gives a few plain sentences, the last on what to do", (name) => {
  const cwd = folderWith();
  for (const name of ["data", "examples"]) cpSync(name, join(cwd, name), { recursive: true });
  const [, example] = /Example:\n\s+recut (.*)/.exec(recut([name, "--help"]).stdout);
  const [opening] = recut(`${example} --brief --markdown brief.md`, cwd)
    .stdout.replace(/\s+/g, " ")
    .split(" Warning: ");
  const comment = readFileSync(join(cwd, "brief.md"), "utf8");
  expect([
    comment.split(/\s+/).length < 200,
    comment.match(/^\| :--/gm)?.length < 2 || !comment.includes("|"),
    comment,
  ]).toEqual([true, true, expect.stringContaining("Next: ")]);
  const sentences = opening.trim().split(/(?<=[.?!]) /);
  // An opening on a judge has one more, on the way that its errors lean.
  expect(sentences.length).toBeLessThanOrEqual(/cheap judge|trusted judge/.test(opening) ? 6 : 5);
  expect(sentences.at(-1)).toMatch(/^Next: /);
  expect(opening).not.toMatch(/first pass|the reference|lenient|coverage|==/i);
});

test("a brief keeps the warnings, but not those on a study's other comparisons", () => {
  const alone = "compare data/model1-reference.jsonl data/model1-offline.jsonl --brief";
  expect(recut(alone).stdout).toContain("Warning: The cheap judge's run has no rows");
  expect(recut("study data/study.yaml").stdout).toContain("The cheap judge's run has no rows");
  expect(recut("study data/study.yaml --brief").stdout).not.toContain("Warning");
});
