import { expect, test } from "vitest";
import { compare, pairRuns, study, sweep, toMarkdown, toText } from "../../src/index.js";
import { textHtml } from "../../src/report/html-text.js";
import { mergeRepeats } from "../../src/report/repeats.js";
import { folderWith, runsOf } from "../helpers.js";

test.each([
  ["in אב, גד and x", "in <אב>, <גד> and x"],
  ["in خدمة العملاء 2 (4 of 200), and", "in <خدمة العملاء 2> (4 of 200), and"],
  ["אב 97.5% and גד 1,200", "<אב> 97.5% and <גד> 1,200"],
  ["fails in אב. גד passes", "fails in <אב>. <גד> passes"],
])("in %j, each right-to-left name stands apart", (text, marked) => {
  expect(textHtml(text).replaceAll('<span dir="rtl">', "<").replaceAll("</span>", ">")).toBe(marked);
});

test("Markdown sets such a name apart too, and the terminal gets no hidden mark", async () => {
  const kinds = ["אב", "x"].map((category) => [5, "pass", { verdict: "pass", probability: 0.9, category }]);
  const result = compare(await pairRuns(runsOf(...kinds)));
  expect(toMarkdown(result)).toContain("| &lrm;אב&lrm; |");
  expect(toText(result) + JSON.stringify(result)).not.toMatch(/\p{Cf}|&lrm;/u);
});

test("Markdown and the terminal speak of no chart", async () => {
  const scale = ["1", "2", "3"];
  const runs = runsOf(...scale.map((verdict) => [40, verdict, { verdict: "2", probability: 0.6 + verdict / 10 }]));
  const result = sweep(await pairRuns({ ...runs, scale }));
  expect(toMarkdown(result)).toContain("ECE is the mean gap");
  for (const shown of [toMarkdown(result), toText(result)]) {
    expect(shown).toContain("These are the compared rows.");
    expect(shown).not.toMatch(/chart|dashed|upright|squares|by cutoff/i);
  }
});

test("warnings that differ only in a name are said once", () => {
  const given = ["a.csv has 2 gaps.", "b.csv has 2 gaps.", "b.csv is old.", "c.csv has 2 gaps.", "d.csv has 3 gaps."];
  expect(mergeRepeats(given, ["a.csv", "b.csv", "c.csv", "d.csv"])).toEqual([
    "a.csv has 2 gaps. The same goes for b.csv and c.csv.",
    "b.csv is old.",
    "d.csv has 3 gaps.",
  ]);
});

test("a name that is a part of another is not taken for it", () => {
  expect(mergeRepeats(["11.csv is old.", "12.csv is old."], ["1.csv", "2.csv", "11.csv", "12.csv"])).toEqual([
    "11.csv is old. The same goes for 12.csv.",
  ]);
});

test("a study says once what holds for all of its comparisons, and its JSON says it for each", async () => {
  const { reference, candidate } = runsOf(
    [50, "pass", { verdict: "pass", probability: 0.9 }],
    [7, "fail", { verdict: "fail" }],
  );
  const comparisons = ["a", "b", "c"].map((name) => `{ name: ${name}, reference: r.jsonl, candidate: c.jsonl }`);
  const folder = folderWith({ "r.jsonl": reference, "c.jsonl": candidate, "s.yaml": `comparisons: [${comparisons}]` });
  const result = await study(`${folder}/s.yaml`);
  expect(result.warnings.filter((warning) => warning.includes("no probability on 7"))).toHaveLength(3);
  expect(toMarkdown(result).match(/.*no probability on 7.*/g)).toEqual([
    expect.stringMatching(/Comparison "c": .* The same goes for "a" and "b"\.$/),
  ]);
});
