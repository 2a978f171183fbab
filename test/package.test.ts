import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { pairRuns, sweep, toHtml } from "../src/index.js";
import { folderWith, recut, runsOf } from "./helpers.js";

const TERMS = [
  /Apache License\s+Version 2\.0/,
  /Boost Software License - Version 1\.0/,
  /Redistribution and use in source/,
  /Permission to use, copy, modify/,
];

test("the package and a report carry the licences and the authors of the code in them", async () => {
  const page = await toHtml(sweep(await pairRuns(runsOf([3, "pass", { verdict: "pass", probability: 0.9 }]))));
  for (const text of [readFileSync("THIRD-PARTY-NOTICES", "utf8"), page])
    for (const wanted of [...TERMS, /John Maddock/, /Mike Bostock/])
      expect(wanted.test(text), String(wanted)).toBe(true);
  expect(JSON.parse(readFileSync("package.json", "utf8")).files).toContain("THIRD-PARTY-NOTICES");
});

test("the command, the lock, the changelog and the README give the package's version", () => {
  const read = (path) => readFileSync(path, "utf8");
  const { version } = JSON.parse(read("package.json"));
  expect(recut("--version").stdout).toBe(`${version}\n`);
  expect(JSON.parse(read("package-lock.json")).version).toBe(version);
  expect(/^## (\d.*)/m.exec(read("CHANGELOG.md"))[1]).toBe(version);
  expect(read("README.md")).toContain(`recut-${version}.tgz`);
});

function compile(code, ...flags) {
  const folder = folderWith({ "use.mts": code });
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  const tsc = [resolve("node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "--module", "nodenext"];
  return spawnSync(process.execPath, [...tsc, ...flags, "use.mts"], { cwd: folder, encoding: "utf8" }).stdout;
}

test("the declarations compile with no skipLibCheck, and a table is still Arquero's own type", () => {
  const table = 'import { plan, toTable } from "recut"; const table = toTable(plan({ target: 0.9 }));';
  expect(compile(`${table} import "recut/runtime"; export const rows: number = table.select("rows").numRows();`)).toBe(
    "",
  );
  expect(compile(`${table} import { from } from "arquero"; from([]).join(table);`, "--skipLibCheck")).toBe("");
});
