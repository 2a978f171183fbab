import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { folderWith, recut, runsOf } from "../helpers.js";

const { reference, candidate } = runsOf(
  [7, "pass", { ok: "pass", probability: 0.99 }],
  [2, "fail", { ok: "pass", probability: 0.85 }],
  [1, "fail", { ok: "pass", probability: 0.6 }],
);
const RUNS = 'reference=a.jsonl candidate=b.jsonl fields={"candidate.verdict":"ok"} reading={duplicates:"last"}';

/** Runs one of our notebooks from a user's folder, and gives its exported outputs without their tags. */
function runOn(
  name,
  settings,
  files = { "a.jsonl": reference, "b.jsonl": [{ ...candidate[0], ok: "fail" }, ...candidate] },
) {
  const folder = folderWith(files);
  for (const own of ["notebooks", "data"]) cpSync(own, join(folder, own), { recursive: true });
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  const sets = settings.replace(/^| /g, " --set ");
  expect(recut(`notebook notebooks/${name}.ipynb${sets} --html r.html`, folder).stderr).toBe("");
  return readFileSync(join(folder, "r.html"), "utf8")
    .replace(/<(style|details)\b.*?<\/\1>/gs, "")
    .replace(/<strong>([\d.]+)<\/strong>/g, "[$1]")
    .replace(/<[^>]*>/g, " ");
}

test("03 is at the user's cutoff throughout, and without the sample's prices", () => {
  const text = runOn("03-recut", `${RUNS} cutoff=0.85`);
  expect(text).toMatch(/not set.*target = /);
  expect(text).toMatch(/9 of 10 rows.*77\.8%.*These figures are at 0\.85/s);
  // The one emphasised row of the table of cutoffs.
  expect(text.slice(text.indexOf("What each cutoff gives")).match(/\[0\.\d\d\]/)).toContain("[0.85]");
  expect(text).not.toMatch(/\$\d|sample&#39;s/);
});

test("04 does not judge a user's runs by the sample's bar", () => {
  expect(runOn("04-review", RUNS)).toContain("Nothing was reviewed");
});

const SCORES = { "s.jsonl": [{ task: "t", item: "refunds", score: 0.7, needed: true }] };

test.each(["scores=s.jsonl", "payloads=null"])("06 skips the payloads with %s", (settings) => {
  expect(runOn("06-gates", settings, SCORES).match(/Skipped: set \w+/g)).toEqual(
    Array(2).fill("Skipped: set payloads"),
  );
});

test("07 takes neither the sample's bills nor its monthly runs", () => {
  const runs = [
    { task: "t", arm: "plain", usage: { input: 1000, output: 0 } },
    { task: "t", arm: "trim", usage: { input: 600, output: 0 } },
  ];
  const text = runOn("07-campaign", "runs=r.jsonl", { "r.jsonl": runs });
  expect(text).toMatch(/a saving of 40\.0%.*Skipped: set bills/s);
  expect(text).not.toMatch(/10,000|sample&#39;s/);
});

test("08 takes neither the sample's tools nor its model", () => {
  const messages = [
    { role: "user", content: "Hello" },
    { role: "assistant", content: "Hi" },
  ];
  const text = runOn("08-traces", "logs=t.jsonl", { "t.jsonl": [{ messages }] });
  expect(text).toContain("Skipped: set tools");
  expect(text).not.toMatch(/\$\d|sample&#39;s/);
});
