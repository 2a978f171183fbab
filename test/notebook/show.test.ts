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
  [bars, "has no data"],
  [Promise.resolve([]), "Put await"],
  [{ agreement: 1 }, "show([row])"],
])("what cannot be shown is explained: %#", async (value, remedy) => {
  await expect(show(value)).rejects.toMatchObject({ name: "InputError", message: expect.stringContaining(remedy) });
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
