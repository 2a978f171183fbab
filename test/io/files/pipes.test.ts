import { execFileSync, spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compare, describeRun, pairRuns } from "../../../src/index.js";
import { CLI, folderWith, jsonl } from "../../helpers.js";

const runOf = (count, verdict = "pass") => Array.from({ length: count }, (_, id) => ({ id, answer: "a", verdict }));

function makePipe() {
  const path = join(folderWith(), "run.jsonl");
  execFileSync("mkfifo", [path]);
  return path;
}

test("each call reads what a path holds now", async () => {
  const path = makePipe();
  for (const count of [1, 2]) {
    const [{ rows }] = await Promise.all([describeRun(path), writeFile(path, jsonl(runOf(count)))]);
    expect(rows).toBe(count);
  }
  rmSync(path);
  writeFileSync(path, jsonl(runOf(3)));
  expect((await describeRun(path)).rows).toBe(3);
});

test("a pipe is read a second time for its answers", async () => {
  const candidate = makePipe();
  const [pairing] = await Promise.all([
    pairRuns({ reference: runOf(1, "fail"), candidate, answers: true }),
    writeFile(candidate, jsonl(runOf(1))),
  ]);
  expect(compare(pairing).disagreements.map(({ answer }) => answer)).toEqual(["a"]);
});

test.each(["compare - -", "compare /dev/stdin /dev/stdin"])("%s reads its one pipe twice", (line) => {
  const script = `cat run.jsonl | "${process.execPath}" "${CLI}" ${line} --json`;
  const { stdout } = spawnSync("sh", ["-c", script], {
    cwd: folderWith({ "run.jsonl": runOf(2) }),
    encoding: "utf8",
  });
  expect(JSON.parse(stdout).inputs.map(({ rows }) => rows)).toEqual([2, 2]);
});

test("stability reads its one pipe twice, and so sees that it is one run", () => {
  const script = `cat run.jsonl | "${process.execPath}" "${CLI}" stability /dev/stdin /dev/stdin`;
  const { stderr } = spawnSync("sh", ["-c", script], { cwd: folderWith({ "run.jsonl": runOf(2) }), encoding: "utf8" });
  expect(stderr).toContain("Both sides are the same rows of /dev/stdin");
});
