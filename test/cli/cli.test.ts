import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, recut, runsOf } from "../helpers.js";

const { reference, candidate } = runsOf(
  [3, "pass", { verdict: "pass", probability: 0.99 }],
  [1, "fail", { verdict: "pass", probability: 0.9 }],
);
const folder = () => folderWith({ "a.jsonl": reference, "b.jsonl": candidate });

test("one run gives JSON, Markdown and HTML", () => {
  const cwd = folder();
  const { status, stdout } = recut(
    "compare a.jsonl b.jsonl --cutoff 0.9 --price first=1 --price reference=5 --json --html out/r.html --markdown r.md",
    cwd,
  );
  const result = JSON.parse(stdout);
  expect(status).toBe(0);
  expect(result).toMatchObject({
    formatVersion: 1,
    overall: { handled: 4, lenient: 1 },
    cost: { saving: 0.8 },
    warnings: [],
  });
  expect(readFileSync(join(cwd, "out/r.html"), "utf8")).toContain(result.inputs[1].sha256);
  expect(readFileSync(join(cwd, "r.md"), "utf8")).toContain("Coverage: 100.0% (4 of 4 rows)");
});

test.each([
  ["compare a.jsonl missing.jsonl", /Cannot read missing.jsonl/],
  ["compare a.jsonl b.jsonl --cutoff 0,9", /decimal point/],
  ["compare a.jsonl b.jsonl --cutoff 0.9 --cutoff 0.8", /already given/],
  ["compare a.jsonl b.jsonl --price 3", /first=DOLLARS/],
  ["compare a.jsonl b.jsonl --field verdikt=x", /Did you mean "verdict"/],
  ["compare a.jsonl b.jsonl --markdown b.jsonl", /overwrite an input/],
  ["sweep b.jsonl a.jsonl", /swap the files/],
])("%s exits 2 with one line and writes nothing", (line, message) => {
  const cwd = folder();
  const { status, stdout, stderr } = recut(`${line} --html r.html`, cwd);
  expect([status, stdout, stderr.trim().split("\n").length]).toEqual([2, "", 1]);
  expect(stderr).toMatch(message);
  expect(readdirSync(cwd).sort()).toEqual(["a.jsonl", "b.jsonl"]);
});
