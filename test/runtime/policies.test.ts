import { build } from "esbuild";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { leavesOf, preloadSkills, toolSearch, trimPayload } from "../../src/runtime/index.js";

test("a skill loads at or above the threshold, and never without a score", () => {
  const skills = ["at", "under", "unscored", "constructor"].map((name) => ({ name }));
  expect(preloadSkills(skills, { at: 0.55, under: 0.549 }, { threshold: 0.55 })).toEqual([{ name: "at" }]);
});

describe("trimPayload", () => {
  const long = "x".repeat(200);
  const order = { lines: [{ note: long }, { sku: "B", note: long }], "a.b": long, total: 3 };
  const scores = { "lines[0].note": 0.1, "lines[1].sku": 0.35, "lines[1].note": 0.2, '["a.b"]': 0 };

  test("marks what it drops, keeps positions, and keeps unscored fields", () => {
    expect(trimPayload(order, scores, { threshold: 0.35 })).toMatchObject({
      payload: { lines: ["_trimmed", { sku: "B", _trimmed: 1 }], total: 3, _trimmed: 1 },
      dropped: ["lines[0].note", "lines[1].note", '["a.b"]'],
    });
  });

  test("keeps critical paths whatever they score, unless told to test the scores alone", () => {
    const options = { threshold: 0.35, critical: ["lines[*].note", "line"] };
    expect(trimPayload(order, scores, options)).toMatchObject({
      payload: { lines: order.lines, total: 3, _trimmed: 1 },
      dropped: ['["a.b"]'],
      droppedCritical: [],
      unmatchedCritical: ["line"],
    });
    expect(trimPayload(order, scores, { threshold: 0.35, critical: ["lines"] }).payload.lines).toEqual(order.lines);
    expect(trimPayload(order, scores, { ...options, protectCritical: false }).droppedCritical).toEqual([
      "lines[0].note",
      "lines[1].note",
    ]);
  });

  test("leaves alone a small payload, and one whose marker would cost more", () => {
    expect(trimPayload({ a: long }, { a: 0 }, { threshold: 0.5 }).outcome).toBe("small");
    const wide = { a: 1, b: long.repeat(2) };
    expect(trimPayload(wide, { a: 0 }, { threshold: 0.5 })).toMatchObject({
      outcome: "markerCostsMore",
      payload: wide,
    });
  });

  test("never grows a payload, changes its input, or moves a kept field", () => {
    const property = fc.property(
      fc.jsonValue({ depthSize: "medium" }),
      fc.infiniteStream(fc.boolean()),
      (payload, drops) => {
        const [before, leaves] = [JSON.stringify(payload), leavesOf(payload)];
        const given = Object.fromEntries(leaves.map(({ path }) => [path, Number(drops.next().value)]));
        const trimmed = trimPayload(payload, given, { threshold: 0.5, minCharacters: 0 }).payload;
        expect(JSON.stringify(trimmed).length).toBeLessThanOrEqual(before.length);
        expect(JSON.stringify(payload)).toBe(before);
        expect(leavesOf(trimmed)).toEqual(expect.arrayContaining(leaves.filter(({ path }) => given[path] === 1)));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("toolSearch", () => {
  const tools = [
    { name: "createCreditNote", description: "Issues a refund" },
    { name: "send_invoice", description: "Mails an invoice to a customer" },
    { name: "cv", description: "Génère un résumé" },
    { name: "weather", description: "查询城市天气预报" },
  ];
  const found = (query, options) =>
    toolSearch(tools, options)
      .search(query)
      .map(({ name }) => name);

  test.each([
    ["credit notes", ["createCreditNote"]],
    ["INVOICES", ["send_invoice"]],
    ["resume", ["cv"]],
    ["北京的天气", ["weather"]],
    ["envoyer la facture", []],
    ["", []],
  ])("%j finds %j", (query, names) => expect(found(query)).toEqual(names));

  test("takes synonyms, and does not give a loaded tool again", () => {
    expect(found("envoyer la facture", { synonyms: { facture: ["invoice"] } })).toEqual(["send_invoice"]);
    expect(found("invoice refund", { alwaysLoaded: ["send_invoice"] })).toEqual(["createCreditNote"]);
    expect(() => toolSearch(tools, { alwaysLoaded: ["send_invoices"] })).toThrow(/"send_invoice"/);
  });
});

test("the runtime loads no reader, no chart and no network module", async () => {
  const { metafile } = await build({
    entryPoints: ["src/runtime/index.ts"],
    bundle: true,
    write: false,
    metafile: true,
    platform: "node",
    packages: "external",
  });
  expect(Object.keys(metafile.inputs).filter((path) => /^src\/(read|views|render|page)\//.test(path))).toEqual([]);
  const outside = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  expect(outside.filter((path) => /vega|arquero|papaparse|typesafe|^node:(fs|https?|net)/.test(path))).toEqual([]);
});
