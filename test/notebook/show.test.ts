import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { compare, pairRuns, show, sweep } from "../../src/index.js";
import { display } from "../../src/notebook/display.js";
import { SECTION_NAMES } from "../../src/notebook/section-names.js";
import { runsOf } from "../helpers.js";

vi.mock("../../src/notebook/display.js");

async function listOutputs(...given) {
  await show(...given);
  return vi.mocked(display).mock.lastCall[0];
}

const data = {
  values: [
    { name: "first\u0001", size: 1 },
    { name: "second", size: 2 },
  ],
};
const bars = { mark: "bar", encoding: { x: { field: "name" }, y: { field: "size", type: "quantitative" } } };

test.each([
  ["one view", { data, ...bars, width: "container", title: { text: "Sizes" } }, 2],
  ["a count of all rows", { data, mark: "bar", encoding: { x: { aggregate: "count", field: "*" } } }, 1],
  ["one row as its data", { ...bars, data: { values: { name: "a", size: 1 } } }, 1],
  ["hconcat", { data, hconcat: [bars, bars] }, 4],
  ["vconcat", { vconcat: [{ data, layer: [bars] }] }, 2],
  ["facet", { data, facet: { row: { field: "name" } }, spec: bars }, 2],
  ["a column channel", { data, ...bars, encoding: { ...bars.encoding, column: { field: "name" } } }, 2],
  [
    "repeat",
    { data, repeat: ["size", "name"], spec: { mark: "bar", encoding: { x: { field: { repeat: "repeat" } } } } },
    4,
  ],
  [
    "a transform",
    { data, transform: [{ calculate: "1", as: "one" }], mark: "bar", encoding: { x: { field: "one" } } },
    2,
  ],
  ["a fold", { data, transform: [{ fold: ["size"] }], mark: "bar", encoding: { x: { field: "value" } } }, 2],
  [
    "a pivot",
    { data, transform: [{ pivot: "name", value: "size" }], mark: "bar", encoding: { x: { field: "second" } } },
    1,
  ],
  ["a field's name in a text", { data, transform: [{ filter: "datum.name != 'datum.other'" }], ...bars }, 2],
  [
    "a lookup",
    {
      data,
      transform: [
        { lookup: "name", from: { data: { values: [{ id: "second", cost: 3 }] }, key: "id", fields: ["cost"] } },
      ],
      mark: "bar",
      encoding: { x: { field: "name" }, y: { field: "cost", type: "quantitative" } },
    },
    1,
  ],
])("a spec with %s is drawn as an image", async (_kind, spec, barCount) => {
  const svg = (await listOutputs(spec)).at(-1)["image/svg+xml"];
  const drawn = [...svg.matchAll(/<g class="mark-rect role-mark.*?<\/g>/g)].join("").match(/<path/g);
  expect(drawn).toHaveLength(barCount);
  expect(svg).not.toContain("\u0001");
});

test.each([
  [{ data, encoding: bars.encoding }, "Give it a mark"],
  [{ data, ...bars, mark: "bars" }, "Vega-Lite cannot draw this chart"],
  [{ data, hconcat: [{ mark: "bar", encoding: { x: { field: "sise" } } }] }, 'Did you mean "size"'],
  [{ ...bars, data: { values: new Set() } }, "table.objects()"],
  [{ data, encoding: { x: { field: "sise" } }, layer: [{ mark: "bar" }] }, 'Did you mean "size"'],
  [{ data, transform: [{ calculate: "1", as: "one" }], mark: "bar", encoding: { x: { field: "onee" } } }, 'mean "one"'],
  [{ data, transform: [{ filter: "datum.sise > 1" }], ...bars }, 'transform 1 reads the field "sise"'],
  [{ data, transform: [{ calculate: "datum['sise']", as: "size" }], ...bars }, 'Did you mean "size"'],
  [{ data, transform: [{ filter: { not: { field: "sise", gt: 1 } } }], ...bars }, 'Did you mean "size"'],
  [{ data, transform: [{ aggregate: [{ op: "count", as: "size" }], groupby: ["nam"] }], ...bars }, 'mean "name"'],
  [{ data, transform: [{ aggregate: [{ op: "count", as: "size" }] }], layer: [bars] }, 'x reads the field "name"'],
  [{ data, facet: { row: { field: "nam" } }, spec: bars }, 'Did you mean "name"'],
  [{ data, repeat: ["sise"], spec: bars }, 'Did you mean "size"'],
  [{ data, mark: "bar", encoding: { x: { field: "name", sort: { field: "sise" } } } }, 'Did you mean "size"'],
  [bars, "has no data"],
  [Promise.resolve([]), "Put await"],
  [{ agreement: 1 }, "show([row])"],
])("what cannot be shown is explained: %#", async (value, remedy) => {
  await expect(show(value)).rejects.toMatchObject({ name: "InputError", message: expect.stringContaining(remedy) });
});

test.each([
  [{ day: new Date("2026-03-01"), cost: 1234567.89 }, ["day", "cost", "2026-03-01", "1234567.89"]],
  [
    { at: new Date("2026-03-01T09:30Z"), bad: new Date(Number.NaN) },
    ["at", "bad", "2026-03-01T09:30:00.000Z", "Invalid Date"],
  ],
  [
    { a: 1 / 3, b: 0.1 + 0.2, c: 1e7 / 3, d: 1 - 1 / 3e8 },
    ["a", "b", "c", "d", "0.333333", "0.3", "3333333.33", "0.999999996666667"],
  ],
  [
    { id: 2n ** 60n, tags: new Set(["a"]), confusion: 2 },
    ["id", "tags", "confusion", "1152921504606846976", "Set(1) { &#39;a&#39; }", "2"],
  ],
  [{ cost: { low: 1 }, costLow: 2, runs: [{ n: 1 }] }, ["cost.low", "costLow", "runs", "1", "2", "[{ n: 1 }]"]],
  ["text", ["value", "text"]],
  [
    [1 / 3, 2],
    ["value", "[0.333333, 2]"],
  ],
])("a row loses no value: %#", async (row, cells) => {
  const html = (await listOutputs([row]))[0]["text/html"].replace(/<\/?strong>/g, "");
  expect([...html.matchAll(/<td[^>]*>(.*?)<\/td>/g)].map(([, text]) => text)).toEqual(cells);
});

test("every output has a text form, and only a result with sliders offers them", async () => {
  const pairing = await pairRuns(runsOf([3, "pass", { verdict: "pass", probability: 0.9 }]));
  const texts = (await listOutputs(sweep(pairing))).map((output) => output["text/plain"]);
  expect([texts.includes(""), texts[0]]).toEqual([false, expect.stringContaining("3 of 3")]);
  expect((await listOutputs(compare(pairing), "figures"))[0]["text/plain"]).toContain("Coverage: 100.0% (3 of 3 rows)");
  for (const result of [compare(pairing), { ...sweep(pairing), forViews: undefined }])
    await expect(show(result, "sliders")).rejects.toThrow("sweep, choose or study returned");
});

test("a command in a cell's advice is set as code", async () => {
  const pairing = await pairRuns(runsOf([9, "pass", { verdict: "pass", probability: 0.9 }]));
  const [answer] = await listOutputs(sweep(pairing), "answer");
  expect(answer["text/html"]).toContain("<code>recut choose</code>");
});

test("the section names that complete are those of the views", () => {
  const views = readdirSync("src", { recursive: true }).filter(
    (path) => path.endsWith(".ts") && !/^(notebook|grading.page)\b/.test(path),
  );
  const ids = views.flatMap((path) => {
    const calls = readFileSync(join("src", path), "utf8").matchAll(
      /\b(?:section|appendix)\(\s*(?:[^",()]*\? )?"([\w-]+)"/g,
    );
    return [...calls].map(([, id]) => id);
  });
  expect(SECTION_NAMES).toEqual([...new Set(["answer", ...ids])].sort());
});

test.each(["summary", "finding"])("the name %s gives the main figures", async (name) => {
  const pairing = await pairRuns(runsOf([3, "pass", { verdict: "pass", probability: 0.9 }]));
  expect((await listOutputs(sweep(pairing), name))[0]["text/plain"]).toContain("Coverage: 100.0% (3 of 3 rows)");
});
