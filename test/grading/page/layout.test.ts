import { join } from "node:path";
import axe from "axe-core";
import { expect, test } from "vitest";
import { folderWith, recut } from "../../helpers.js";
import { inEachBrowser, part, unfold } from "./pages.js";

const PHONE = { viewport: { width: 390, height: 800 } };
const CATEGORIES = Array.from({ length: 40 }, (_, n) =>
  n < 2 ? ["שירות", "خدمة"][n] : `support/returns-and-refunds/international/policy-tier-${n}`,
);
const SYSTEMS = ["405B", "70B", "8B"].map((size) => `meta-llama/Meta-Llama-3.1-${size}-Instruct-Turbo`);

/** The cheap judge errs on every row of the first category, and on half of the second's. */
function writeReport(command) {
  const reference = Array.from({ length: 4000 }, (_, id) => ({
    id,
    category: CATEGORIES[id % 40],
    system: SYSTEMS[id % 3],
    question: "Why?",
    answer: "A long answer. ".repeat(100),
    explanation: "It is wrong.",
    verdict: id % 7 > 1,
  }));
  const isWrong = (id) => id % 40 === 0 || id % 80 === 1;
  const candidate = reference.map((row) => ({ ...row, probability: 0.9, verdict: row.verdict !== isWrong(row.id) }));
  const bar = "cutoffs: 0.9\ncriteria: [{ each: category, minAgreement: 0.95 }]";
  const folder = folderWith({ "r.jsonl": reference, "c.jsonl": candidate, "bar.yaml": bar });
  recut(`${command} r.jsonl c.jsonl --html r.html`, folder);
  return join(folder, "r.html");
}

inEachBrowser("a report with many long names", ({ open, isChromium }) => {
  test("right-to-left names keep their order in a sentence", async () => {
    const page = await open(writeReport("choose --max-flipped 0.05"), { viewport: { width: 1100, height: 800 } });
    const names = part(page, "figures").locator("[dir=rtl]");
    expect(await names.allTextContents()).toEqual(["שירות", "خدمة"]);
    expect((await names.first().boundingBox()).x).toBeLessThan((await names.last().boundingBox()).x);
  });

  test("on a phone, scrolled tables keep their rows' names", async () => {
    const page = await open(writeReport("review --bar bar.yaml"), PHONE);
    await unfold(page);
    for (const id of ["agreement", "criteria"]) {
      const scrolled = await part(page, id)
        .locator(".table")
        .evaluate((table) => {
          table.scrollLeft = 1000;
          return table.scrollLeft;
        });
      expect(scrolled).toBeGreaterThan(100);
      const { x, width } = await part(page, id).locator("tbody th").last().boundingBox();
      expect(x).toBeCloseTo(16, 0);
      expect(width).toBeLessThan(180);
    }
    expect(await part(page, "criteria").locator("tbody th").first().getAttribute("data-also")).toMatch(/^1\. /);
  });

  test("on a phone, the ranking's chart has whole names", async () => {
    const page = await open(writeReport("compare --rank-by system"), PHONE);
    const labels = await part(page, "ranking").locator(".narrow text").allTextContents();
    expect(labels).toEqual(expect.arrayContaining(SYSTEMS));
  });

  test.each([
    ["compare", "disagreements"],
    ["diff", "questions"],
  ])("on a phone, %s shows a row's texts one under another, and a long one on request", async (command, id) => {
    const page = await open(writeReport(`${command} --answers`), PHONE);
    await unfold(page);
    const table = part(page, id).locator(".table").first();
    const row = table.locator("tbody tr").first();
    expect(await table.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
    expect((await row.boundingBox()).height).toBeLessThan(380);
    await row.locator("summary").first().press("Enter");
    expect((await row.boundingBox()).height).toBeGreaterThan(600);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(`axe.run("[data-id=${id}] tbody tr:first-child")`);
    expect(violations.map((violation) => violation.id)).toEqual([]);
  });

  test.runIf(isChromium).each(["compare", "diff"])("in print, every chart of %s fits one sheet", async (command) => {
    // A4 within its margins.
    const page = await open(writeReport(command), { viewport: { width: 718, height: 1047 } });
    await page.emulateMedia({ media: "print" });
    await unfold(page);
    const heights = await page.locator("figure").evaluateAll((all) => all.map((figure) => figure.offsetHeight));
    expect(Math.max(...heights)).toBeGreaterThan(800);
    expect(Math.max(...heights)).toBeLessThan(1047);
  });
});
