import { expect, test } from "vitest";
import { changeText } from "../../src/grading/blocks/scale-words.js";
import { compare, pairRuns, sweep, toHtml, toMarkdown, toText } from "../../src/index.js";
import { shortNames } from "../../src/report/method.js";
import { decimal, dollars, percent, points, pValue } from "../../src/report/numbers.js";
import { buildView } from "../../src/results/view.js";
import { runsOf } from "../helpers.js";

const markup = "</script><img src=x>|[a](http://x.test)\u001b[2J";
const pairing = await pairRuns({
  ...runsOf(
    [1, "fail", { verdict: "pass", probability: 0.99, category: markup, answer: markup }, { answer: markup }],
    [3, "pass", { verdict: "pass", probability: 0.8, category: "plain" }],
  ),
  answers: true,
});

test("a user's text stays text in every medium", async () => {
  const result = compare(pairing);
  expect(await toHtml(result)).not.toContain("<img");
  expect(await toHtml(result)).toContain("&lt;img src=x&gt;");
  expect(toMarkdown(result)).toContain(String.raw`\</script\>\<img src=x\>\|\[a\](http\://x.test)`);
  expect(toText(result)).not.toContain("\u001b");
});

test("the same result gives the same bytes, also within one process", async () => {
  expect(await toHtml(sweep(pairing))).toBe(await toHtml(sweep(pairing)));
});

test("the charts plot the result's numbers", () => {
  const charts = buildView(compare(pairing)).sections.flatMap(({ blocks }) =>
    blocks.flatMap((block) => block.charts ?? []),
  );
  const plotted = (title, field) =>
    charts.find((chart) => chart.title.startsWith(title)).spec.data.values.map((row) => row[field]);
  expect(plotted("Coverage", "coverage")).toEqual([1, 0.25]);
  expect(plotted("Agreement with", "value")).toEqual([0.75, 0, 1]);
  expect(plotted("From rows", "value")).toEqual([4, 4, 4, 4, 4]);
});

test("a half rounds up, whichever side of it its double lies", () => {
  expect([percent(29 / 4000, 2), percent(87 / 4000, 2), points(-87 / 4000, 2), decimal(1.005, 2)]).toEqual([
    "0.73%",
    "2.18%",
    "−2.18",
    "1.01",
  ]);
});

test("a change on a scale rounds as its scores do", () => {
  // 29 steps in 200 rows are 0.145, which lies just under that in binary.
  const scale = { labels: ["1", "2", "3"], ordered: true, tolerance: 0 };
  expect([29 / 200, -29 / 200, 0.004, 0].map((change) => changeText(scale, change))).toEqual([
    "+0.15",
    "−0.15",
    "+0.004",
    "0.00",
  ]);
});

test("rounding never crosses a line that matters", () => {
  expect([percent(0.9996), percent(0.0004), percent(0.98696, 1, 0.987), percent(0.987, 1, 0.987)]).toEqual([
    "99.96%",
    "0.04%",
    "98.696%",
    "98.7%",
  ]);
  expect([pValue({ pValue: 0.0498 }), pValue({ pValue: 0, log10PValue: -601.8 })]).toEqual(["0.0498", "<1e-601"]);
  expect([dollars(0.001, 40), dollars(0.0432)]).toEqual(["<$0.01", "$0.0432"]);
});

test("a category may have any name that JavaScript or Vega uses", async () => {
  const names = ["constructor", "__proto__", "toString", "if", "datum"];
  const runs = runsOf(
    ...names.flatMap((category) =>
      ["pass", "fail"].map((verdict) => [2, verdict, { verdict: "pass", probability: 0.9, category }]),
    ),
  );
  const html = await toHtml(
    sweep(await pairRuns(runs), { cutoff: Object.fromEntries(names.map((name) => [name, 0.9])) }),
  );
  for (const name of names) expect(html).toContain(`>${name}</text>`);
});

test.each([
  [
    ["/home/ada/old/run.csv", "/home/ada/new/run.csv", "/home/ada/bar.yaml"],
    ["old/run.csv", "new/run.csv", "bar.yaml"],
  ],
  [
    ["/home/ada/runs", "/home/ada/runs/"],
    ["runs", "runs"],
  ],
  [
    ["run.csv", "/home/ada/old/run.csv", "-"],
    ["run.csv", "old/run.csv", "-"],
  ],
  [
    ["p/-home-ada-shop/s.jsonl", "p\\C--Users-ada\\s.jsonl"],
    ["project 1/s.jsonl", "project 2/s.jsonl"],
  ],
])("%j are named %j", (paths, names) => expect([...shortNames(paths).values()]).toEqual(names));
