import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import axe from "axe-core";
import { expect, test } from "vitest";
import { seededRandom } from "../../../src/stats/random.js";
import { folderWith, recut } from "../../helpers.js";
import { expectSameAsCommand, inEachBrowser, part, settle, slider, typeInto, unfold } from "./pages.js";

/** The texts of the charts on screen that run past their chart's right edge. */
const listCutTexts = (page) =>
  page.locator("svg text").evaluateAll((texts) => {
    const findRight = (node) => node.getBoundingClientRect().right;
    return texts.filter((text) => findRight(text) > findRight(text.closest("svg"))).map((text) => text.textContent);
  });

inEachBrowser("a report", ({ open, download, isChromium }) => {
  test("on a scale, a slider moves the ranking and the heat map", async () => {
    const path = join(folderWith(), "report.html");
    const runs = "data/scores-reference.jsonl data/scores-first.jsonl --scale 1,2,3,4,5 --rank-by system";
    recut(`sweep ${runs} --cutoff 0.5 --price first=0.001 --price reference=0.02 --html ${path}`);
    expect(await part(await open(path), "answer").textContent()).toContain("The best system changes");
    const page = await open(path, {}, "#cutoff=0.9");
    // By pandas: 161 rows reach 0.9, and 2 of them differ.
    expect(await expectSameAsCommand(page)).toMatchObject({ compared: 161, differing: 2 });
    expect(await part(page, "ranking").textContent()).toContain("terse-large stays first");
    expect(await part(page, "ranking").locator("tbody tr").nth(1).textContent()).toContain("3.55");
    await expect.poll(() => part(page, "confusion").locator("svg").first().textContent()).not.toContain("216");
  });

  test("a slider gives the command line's figures, the bar's outcome, the marker and a link", async () => {
    const page = await open("reports/study.html");
    const markers = () =>
      part(page, "curves")
        .locator("figure")
        .first()
        .locator(".role-mark.mark-rule line")
        .evaluateAll((lines) => lines.map((line) => line.transform.baseVal[0].matrix.e));
    await slider(page, "recall").fill("0.9");
    expect(await expectSameAsCommand(page)).toMatchObject({ lenient: 6, strict: 5 });
    expect(await part(page, "answer").textContent()).toMatch(/Failed: .* at the bar's own cutoffs/);
    const [registered, , , moving] = (await markers()).slice(-4);
    expect(moving).toBeCloseTo(registered, 1);

    await slider(page, "recall").press("ArrowLeft");
    expect(await part(page, "answer").textContent()).toContain("looser than the bar's own");
    await typeInto(page.getByRole("spinbutton", { name: "Cutoff for non-recall" }), "0.985");
    const moved = await expectSameAsCommand(page);
    expect(await expectSameAsCommand(await open("reports/study.html", {}, new URL(page.url()).hash))).toEqual(moved);

    await page.getByLabel("Comparison", { exact: false }).first().selectOption({ label: "offline" });
    expect(await expectSameAsCommand(page)).toMatchObject({ lenient: 14, strict: 22 });
    await settle(page);
    expect(await part(page, "curves").locator("figure svg").count()).toBe(3);
  });

  test("a log that opens as it ran keeps its own cutoffs on the slices that were not moved", async () => {
    const runs = `reference: ${resolve("data/model2-reference.jsonl")}, candidate: ${resolve("data/model2-live.jsonl")}`;
    const folder = folderWith({
      "s.yaml": `prices: { first: 0, reference: 0.01 }\ncomparisons: [{ name: a, ${runs} }]`,
    });
    recut("study s.yaml --html r.html", folder);
    const page = await open(join(folder, "r.html"));
    await slider(page, "recall").fill("0.95");
    expect((await expectSameAsCommand(page, "data")).handled).toBe(1874);
    const never = page.getByRole("checkbox").first();
    await never.check();
    await never.uncheck();
    expect((await expectSameAsCommand(page, "data")).handled).toBe(1874);
  });

  test("continuous probabilities snap to a grid at which the page is exact, and stay small", async () => {
    const random = seededRandom(3);
    const rows = Array.from({ length: 30_000 }, (_, id) => {
      const probability = 1 - random() ** 3 / 2;
      const reference = random() < 0.7;
      return {
        id,
        category: `c${id % 6}`,
        answer: "word ".repeat(60),
        probability,
        reference,
        verdict: random() < probability === reference,
        cost: random() / 1e4,
      };
    });
    const folder = folderWith({
      "a.jsonl": rows.map(({ id, answer, reference }) => ({ id, answer, verdict: reference, cost: 0.01 })),
      "b.jsonl": rows,
    });
    expect(recut("sweep a.jsonl b.jsonl --answers --html r.html", folder).status).toBe(0);
    expect(statSync(join(folder, "r.html")).size).toBeLessThan(1.6e6);
    const page = await open(join(folder, "r.html"));
    const box = page.getByRole("spinbutton", { name: "Cutoff for c2" });
    await typeInto(box, "0.71234");
    expect(Number(await box.inputValue())).toBeGreaterThan(0.71234);
    await expectSameAsCommand(page, folder);
    expect(await part(page, "disagreements").textContent()).toContain("The list is capped");
  });

  test("markup stays text through a re-cut, a filter and a download", async () => {
    const markup = '</script><img src=x onerror="alert(1)">';
    const row = (id, verdict, more) => ({
      id: `=${id}${markup}`,
      category: id % 2 ? markup : "plain",
      answer: `+${markup}`,
      verdict,
      ...more,
    });
    const ids = [0, 1, 2, 3];
    const folder = folderWith({
      "a.jsonl": ids.map((id) => row(id, "fail")),
      "b.jsonl": ids.map((id) => row(id, "pass", { probability: 0.6 + id / 10 })),
    });
    recut("sweep a.jsonl b.jsonl --answers --html r.html", folder);
    const page = await open(join(folder, "r.html"));
    await slider(page, "All rows").fill("0.7");
    await settle(page);
    await unfold(page);
    expect(await part(page, "disagreements").locator("tbody tr").count()).toBe(3);
    await part(page, "filters").getByLabel("Category").selectOption(markup);
    await part(page, "filters").getByLabel("Text").fill("=3");
    const lines = (await download(page, "Download CSV", "\r\n")).trim().split("\r\n");
    expect(lines).toHaveLength(2);
    expect(lines[1]).toMatch(/^"'=3.*,"'\+/);
    expect(await page.locator("img").count()).toBe(0);
  });

  test.each([
    ["light", 1100],
    ["dark", 375],
  ])("in %s at %i pixels it fits, and axe finds nothing serious", async (colorScheme, width) => {
    const page = await open("reports/study.html", { colorScheme, viewport: { width, height: 800 } });
    await unfold(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate("axe.run()");
    expect(
      violations.filter(({ impact }) => impact === "serious" || impact === "critical").map(({ id }) => id),
    ).toEqual([]);
  });

  test.each([
    ["traces", []],
    ["gate", []],
    ["campaign", ["Saving"]],
    ["trim", ["Saving"]],
    ["compare", ["Agreement"]],
  ])("on a phone, the %s report has its legends whole and its outcomes in view", async (name, outcomes) => {
    const page = await open(`reports/${name}.html`, { viewport: { width: 390, height: 800 } });
    await unfold(page);
    expect(await listCutTexts(page)).toEqual([]);
    for (const outcome of outcomes) {
      const headers = page.getByRole("columnheader", { name: outcome, exact: true });
      const edges = await headers.evaluateAll((nodes) => nodes.map((node) => node.getBoundingClientRect().right));
      expect(edges.length).toBeGreaterThan(0);
      expect(Math.max(...edges)).toBeLessThan(390);
    }
  });

  test.each([390, 1100])("at %i pixels a legend tells long names apart", async (width) => {
    const arms = ["plain", "trim", "skills"].map((arm) => `production_agent_with_progressive_disclosure_${arm}`);
    const folder = folderWith({
      "runs.jsonl": arms.map((arm, index) => ({ task: "a", arm, usage: { input: 900 - index * 100, output: 9 } })),
    });
    recut(`campaign runs.jsonl --baseline ${arms[0]} --model claude-opus-5 --html r.html`, folder);
    const page = await open(join(folder, "r.html"), { viewport: { width, height: 800 } });
    await unfold(page);
    const labels = await page.locator(".role-legend-label text:visible").allTextContents();
    expect(labels.map((label) => label.split("_").at(-1)).sort()).toEqual(["skills", "trim"]);
    expect(await listCutTexts(page)).toEqual([]);
  });

  test.runIf(isChromium)("with scripts off it still has the decision, the figures and the charts", async () => {
    const page = await open("reports/study.html", { javaScriptEnabled: false });
    expect(await page.locator("main").innerText()).toMatch(/missed the registered pass bar[\s\S]*\$11\.03/);
    expect(await page.locator("svg").count()).toBeGreaterThan(6);
  });

  test("a slider's figures allow for clusters, whose names stay out of the page", async () => {
    const random = seededRandom(5);
    const candidate = Array.from({ length: 3000 }, (_, id) => ({
      id,
      cluster: `private-${id % 30}`,
      category: id % 2 ? "constructor" : "__proto__",
      verdict: random() > (id % 30) / 100,
      probability: 0.5 + random() / 2,
    }));
    const folder = folderWith({ "a.jsonl": candidate.map(({ id }) => ({ id, verdict: true })), "b.jsonl": candidate });
    recut("sweep a.jsonl b.jsonl --price first=0.001 --price reference=0.01 --html report.html", folder);
    expect(readFileSync(join(folder, "report.html"), "utf8")).not.toContain("private-");
    await expectSameAsCommand(
      await open(join(folder, "report.html"), {}, "#cutoff=0.8&cutoff=__proto__%3D0.7"),
      folder,
    );
  });
});
