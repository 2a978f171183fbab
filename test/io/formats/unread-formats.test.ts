import { expect, test } from "vitest";
import { describeRun } from "../../../src/index.js";
import { fileWith } from "../../helpers.js";
import { zipOf } from "./archives.js";

const pretty = (answer) => `${JSON.stringify({ id: 1, verdict: "pass", answer }, null, 2)}\n`.repeat(2);

test.each([
  ["a.feather", Buffer.from("ARROW1\0\0\xff\xff\xff\xff", "latin1"), "is a Feather (Arrow) file"],
  ["a.db", "SQLite format 3\0", "is an SQLite database"],
  ["a.zip", zipOf([["run.csv", "id,verdict\n1,pass\n"]]), 'is a zip archive of "run.csv"'],
  ["a.xlsx", Buffer.from("d0cf11e0a1b11ae10000", "hex"), "with a password, or an old .xls"],
  ["a.xlsb", zipOf([["xl/workbook.bin", "\x83"]]), "Save it as .xlsx"],
  ["a.jsonl", pretty("short"), "jq -c"],
  ["long.json", pretty("long ".repeat(30_000)), "jq -c"],
])("%s is refused with its true cause", async (name, content, cause) => {
  await expect(describeRun(fileWith(name, content))).rejects.toThrow(cause);
});

test("a CSV that merely starts like one of them is read", async () => {
  expect((await describeRun(fileWith("a.csv", "ARROW1,id,verdict\nx,1,pass\n"))).rows).toBe(1);
});
