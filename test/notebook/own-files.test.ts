import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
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
  for (const own of ["notebooks", "data"]) cpSync(own, join(folder, own), { recursive: true, force: false });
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
  expect(runOn("04-review", RUNS)).toMatch(/Nothing was reviewed.*With no bar, there is no cutoff to look for/s);
});

test.each([
  ["03-recut", /\$\d|sample&#39;s prices/],
  ["04-review", /against the sample/],
])("%s does not take a user's file for the sample that has its name", (name, mark) => {
  const sets = RUNS.replace("b.jsonl", "data/model2-live.jsonl");
  expect(runOn(name, sets, { "a.jsonl": reference, "data/model2-live.jsonl": candidate })).not.toMatch(mark);
});

test.each(["01-pairing", "02-agreement", "05-your-data", "09-scores"])("%s needs no probabilities", (name) => {
  const files = { "a.jsonl": reference, "b.jsonl": candidate.map(({ probability, ...row }) => row) };
  const sets = name === "09-scores" ? `${RUNS} scale=["fail","pass"] rankBy=null` : RUNS;
  // The cheap judge passes all ten, and the trusted judge seven.
  expect(runOn(name, sets, files)).toMatch(name === "05-your-data" ? /Disagreements +3 +3/ : /70\.0%/);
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
  const text = runOn("07-campaign", "baseline=plain", { "data/campaign.jsonl": runs });
  expect(text).toMatch(/a saving of 40\.0%.*Skipped: set bills/s);
  expect(text).not.toMatch(/10,000|sample&#39;s values/);
});

test("08 takes neither the sample's tools nor its model", () => {
  const messages = [
    { role: "user", content: "Hello" },
    { role: "assistant", content: "Hi" },
  ];
  const text = runOn("08-traces", "model=null", { "data/traces.jsonl": [{ messages }] });
  expect(text).toContain("Skipped: set tools");
  expect(text).not.toMatch(/\$\d|sample&#39;s values/);
});

test.each(readdirSync("notebooks").filter((name) => name.endsWith(".ipynb")))(
  "in %s, the steps give the same figures as the one call",
  (name) => {
    const rows = JSON.parse(readFileSync(join("notebooks", name), "utf8"))
      .cells.flatMap(({ outputs = [] }) => outputs.map(({ data }) => data?.["text/html"]?.join("") ?? ""))
      .filter((html) => html.includes("<strong>steps</strong>"))
      .flatMap((html) => html.match(/<tr>.*<\/tr>/g).slice(1))
      .map((row) => [...row.matchAll(/<td[^>]*>(.*?)<\/td>/g)].map(([, text]) => text));
    expect(rows.length).toBeGreaterThan(0);
    expect(rows.filter(([, steps, call]) => steps !== call || !/\w/.test(call) || /NaN|n\/a/.test(call))).toEqual([]);
  },
);
