import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { browserPath } from "../grading/page/browser.js";
import { hasJupyterLab, openNotebook, openTab, runCommand, startJupyterLab } from "./jupyter-server.js";

const canRun = hasJupyterLab && browserPath !== undefined;
if (!canRun && process.env.RECUT_REQUIRE_JUPYTER)
  throw new Error("These tests need JupyterLab and Chromium on the PATH.");
if (!canRun) process.stderr.write("No JupyterLab or no Chromium on the PATH: the JupyterLab tests are skipped.\n");

const NAMES = readdirSync("notebooks").filter((name) => name.endsWith(".ipynb"));
const ANSWER = String.raw`It costs $5, or \$6 with <b>tax</b>: \(x\) $$y$$ \begin{align}z\end{align} &amp; *more*`;
const MINUTES = 60_000;

const readNotebook = (path) => JSON.parse(readFileSync(path, "utf8"));
const listStored = (name, type) =>
  readNotebook(join("notebooks", name))
    .cells.flatMap(({ outputs = [] }) => outputs)
    .flatMap(({ data }) => data?.[type]?.join("") ?? []);
const listDollars = (text) => text.match(/\$[\d.,]*\d/g) ?? [];

describe.skipIf(!canRun)("in JupyterLab", { timeout: 5 * MINUTES }, () => {
  let lab: Awaited<ReturnType<typeof startJupyterLab>>;
  let browser: Awaited<ReturnType<typeof chromium.launch>>;

  function addCell(name, cell) {
    const path = join(lab.root, "notebooks", name);
    const notebook = readNotebook(path);
    notebook.cells.push({ id: `added-${notebook.cells.length}`, metadata: {}, ...cell });
    writeFileSync(path, JSON.stringify(notebook));
  }

  beforeAll(async () => {
    lab = await startJupyterLab();
    browser = await chromium.launch({ executablePath: browserPath });
    // One real formula, last, shows that MathJax has been through the notebook.
    for (const name of NAMES) addCell(name, { cell_type: "markdown", source: "$x^2$" });
  });
  afterAll(async () => {
    await browser?.close();
    await lab?.stop();
  });

  async function open(path, options = {}) {
    const page = await openTab(browser, lab, path, options);
    page.setDefaultTimeout(MINUTES);
    onTestFinished(() => page.close());
    return page;
  }

  async function expectNoOtherFormula(panel) {
    await panel.locator("mjx-container").first().waitFor({ state: "attached" });
    expect(await panel.locator("mjx-container").count()).toBe(1);
  }

  /** In each table cell, text and ground are at least half of the way from black to white apart. */
  async function expectReadableTables(panel) {
    const gaps = await panel.locator(".jp-OutputArea td").evaluateAll((cells) => {
      const readColour = (node, property) =>
        getComputedStyle(node)
          [property].match(/[\d.]+/g)
          .map(Number);
      const measureLight = ([red, green, blue]) => (red + green + blue) / (3 * 255);
      const findGround = (node) => {
        const colour = readColour(node, "backgroundColor");
        return colour[3] === 0 ? findGround(node.parentElement) : colour;
      };
      return cells.map((cell) => Math.abs(measureLight(readColour(cell, "color")) - measureLight(findGround(cell))));
    });
    expect(gaps.length).toBeGreaterThan(0);
    expect(Math.min(...gaps)).toBeGreaterThan(0.5);
  }

  /** Counts what a reader sees as a chart: an image output, or the background that stands in for one. */
  function countCharts(panel) {
    return panel.locator(".jp-OutputArea :is(img, .stand-in)").evaluateAll((nodes) => {
      const hasImage = (node) => node.naturalWidth > 0 || getComputedStyle(node).backgroundImage.includes("svg");
      return nodes.filter((node) => node.offsetHeight > 50 && hasImage(node)).length;
    });
  }

  test.each(["light", "dark"])(
    "each notebook is readable in the %s theme before it is trusted",
    async (colorScheme) => {
      const page = await open("/lab?reset", { colorScheme });
      for (const name of NAMES) {
        const panel = await openNotebook(page, name);
        await expectNoOtherFormula(panel);
        const shown = (await panel.locator(".jp-OutputArea .jp-RenderedHTML").allTextContents()).join(" ");
        const stored = listStored(name, "text/html")
          .join(" ")
          .replace(/<[^>]*>/g, "");
        expect(listDollars(shown), name).toEqual(listDollars(stored));
        expect(await countCharts(panel), name).toBe(listStored(name, "image/svg+xml").length);
        await expectReadableTables(panel);
      }
      expect(await page.locator("body").getAttribute("data-jp-theme-light")).toBe(String(colorScheme === "light"));
    },
  );

  test("nbconvert executes a notebook to the stored outputs, and fails on a cell that throws", () => {
    const execute = (name) =>
      spawnSync("jupyter", ["nbconvert", "--to", "notebook", "--execute", "--stdout", join("notebooks", name)], {
        cwd: lab.root,
        env: lab.env,
        encoding: "utf8",
        maxBuffer: 2 ** 28,
      });
    const name = "02-agreement.ipynb";
    const { status, stdout, stderr } = execute(name);
    expect(status, stderr).toBe(0);
    const outputs = JSON.parse(stdout).cells.flatMap(({ outputs = [] }) => outputs);
    expect(outputs.flatMap(({ data }) => data["text/html"]?.join("") ?? [])).toEqual(listStored(name, "text/html"));

    const cells = [
      { cell_type: "code", id: "a", metadata: {}, execution_count: null, outputs: [], source: "throw 1;" },
    ];
    const broken = { ...readNotebook(join("notebooks", name)), cells };
    writeFileSync(join(lab.root, "notebooks/broken.ipynb"), JSON.stringify(broken));
    expect(execute("broken.ipynb")).toMatchObject({ status: 1, stderr: expect.stringContaining("CellExecutionError") });
  });

  test("a notebook runs, its slider moves, and its default export holds the figures and the charts", async () => {
    const name = "03-recut.ipynb";
    const source = `await show([{ answer: ${JSON.stringify(ANSWER)} }]);`;
    addCell(name, { cell_type: "code", execution_count: null, outputs: [], source });
    // The browser stays light, so that only JupyterLab's theme can darken the frame.
    const page = await open("/lab?reset", { colorScheme: null });
    const panel = await openNotebook(page, name);
    await runCommand(page, "apputils:adaptive-theme");
    await page.waitForFunction(() => !window.jupyterapp.commands.isToggled("apputils:adaptive-theme"));
    await runCommand(page, "apputils:change-theme", { theme: "JupyterLab Dark" });
    await page.locator("body[data-jp-theme-light=false]").waitFor({ state: "attached" });
    await page.evaluate(async () => {
      await window.jupyterapp.shell.currentWidget.sessionContext.changeKernel({ name: "recut" });
    });
    await runCommand(page, "notebook:run-all-cells");
    expect(await panel.locator("td", { hasText: "It costs" }).textContent()).toBe(ANSWER);
    expect(await panel.textContent()).toContain("$8.92 against $43.51");
    await expectNoOtherFormula(panel);
    await expectReadableTables(panel);
    const charts = listStored(name, "image/svg+xml").length;
    expect(await countCharts(panel)).toBe(charts);

    const frame = panel.locator("iframe");
    expect(await frame.getAttribute("sandbox")).toBe("allow-scripts allow-downloads");
    await frame.scrollIntoViewIfNeeded();
    const body = frame.contentFrame().locator("body");
    await expect
      .poll(() => body.evaluate((own) => getComputedStyle(own).colorScheme), { timeout: MINUTES })
      .toBe("dark");
    const recall = frame.contentFrame().locator("section[data-id=recut] tr", { hasText: "recall" });
    // Of the sample's 854 rows in recall, 513 have a probability of 0.95 or more.
    expect(await recall.textContent()).toContain("60.1%");
    await frame.contentFrame().getByRole("slider", { name: "Cutoff for recall" }).press("Home");
    await recall.filter({ hasText: "100.0%", hasNotText: "60.1%" }).waitFor();

    await runCommand(page, "docmanager:save");
    const exported = await open(`/nbconvert/html/notebooks/${name}?sanitize_html=true`);
    const outputs = exported.locator(".jp-OutputArea");
    const text = (await outputs.allInnerTexts()).join(" ");
    expect(text).toContain("$8.92 against $43.51");
    expect(await outputs.locator(".tex2jax_ignore td", { hasText: "It costs" }).textContent()).toBe(ANSWER);
    // nbconvert prints the tbody that it adds to any table itself.
    expect(text.replace(ANSWER, "").replace(/<\/?tbody>/g, "")).not.toMatch(/<\/?[a-z]|base64|[{}]/);
    expect(await countCharts(exported)).toBe(charts);
  });
});
