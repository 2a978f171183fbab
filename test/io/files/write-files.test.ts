import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { writeFiles } from "../../../src/io/files/write-files.js";
import { fileWith, folderWith } from "../../helpers.js";
import { zipOf } from "../formats/archives.js";

const TABLE = "qid,grade\n1,ok\n";

test.each([
  ["run.csv", TABLE],
  ["run", TABLE],
  ["run.txt", "qid\tgrade\n1\tok\n"],
  ["excel.csv", "\ufeffcategory,id,verdict\r\na,1,pass\r\n"],
  ["titled.csv", "# Graded in May\n\nqid; grade\r1; ok\r"],
  ["long.csv", `id,answer,verdict\n1,"${"a".repeat(100_000)}",pass\n`],
  ["utf16.csv", Buffer.from(`\ufeff${TABLE}`, "utf16le")],
  ["run.csv.gz", gzipSync(TABLE)],
  ["run.eval", zipOf([["header.json", "{}"]])],
  ["run.log", '{"id":1}\n'],
  ["run.json", '\ufeff[\n  {\n    "id": 1\n  }\n]'],
  ["own.json", '{\n  "formatVersion": 1,\n  "results": []\n}'],
  ["bar.yaml", "# Ours\n\n# More\ncriteria:\n  - minCompared: 100\n"],
  ["bar.yaml.lock", "{}"],
])("%s is kept", async (name, content) => {
  const path = fileWith(name, content);
  await expect(writeFiles([[path, "new"]])).rejects.toThrow("would overwrite");
  expect(readFileSync(path).equals(Buffer.from(content))).toBe(true);
});

test.each([
  ["tmp.x8Fq", ""],
  ["out.csv", "\n"],
  ["out.csv", "old"],
  ["keep.json", "{}"],
  ["summary.md", "Hello, all\nThis is old, and short.\n"],
  ["summary.md", "| a | b |\n|---|---|\n"],
  ["report.html", "<!doctype html>\n<p>a,b\n<p>c,d"],
])("%s with %j is replaced", async (name, content) => {
  const path = fileWith(name, content);
  await writeFiles([[path, "new"]]);
  expect(readFileSync(path, "utf8")).toBe("new");
});

test("a program that handles a signal itself keeps running, and its file is written", () => {
  const module = pathToFileURL(resolve("src/io/files/write-files.ts"));
  const program = `
    const { PendingFiles, writeFiles } = await import("${module}");
    const heard = new Promise((done) => process.once("SIGTERM", done));
    const alive = setInterval(() => {}, 1000);
    await new PendingFiles().collect(async () => {
      await writeFiles([[process.argv[1] + "/out", "new"]]);
      process.kill(process.pid, "SIGTERM");
      await heard;
    });
    clearInterval(alive);`;
  const folder = folderWith();
  const { status } = spawnSync(process.execPath, ["--import=tsx", "--input-type=module", "-e", program, folder]);
  expect([status, readdirSync(folder)]).toEqual([0, ["out"]]);
});
