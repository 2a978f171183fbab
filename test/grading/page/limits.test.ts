import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, recut, runsOf } from "../../helpers.js";
import { inEachBrowser, part, slider, typeInto } from "./pages.js";

/**
 * Of 2,000 rows, the trusted judge fails 1,000. The cheap judge wrongly passes 4 of those at 0.95, in y; 14 more at 0.8,
 * in x; and 82 more at 0.6, in x. So 4, 18 and 100 verdicts flip.
 */
function writeReport(command) {
  const at = (rows, reference, verdict, probability, category) => [rows, reference, { verdict, probability, category }];
  const { reference, candidate } = runsOf(
    at(950, "pass", "pass", 0.99, "x"),
    at(854, "fail", "fail", 0.99, "x"),
    at(50, "pass", "pass", 0.99, "y"),
    at(46, "fail", "fail", 0.99, "y"),
    at(4, "fail", "pass", 0.95, "y"),
    at(14, "fail", "pass", 0.8, "x"),
    at(82, "fail", "pass", 0.6, "x"),
  );
  const bar = "cutoffs: 0.99\ncriteria: [{ each: category, minAgreement: 0.98 }]";
  const folder = folderWith({ "r.jsonl": reference, "c.jsonl": candidate, "bar.yaml": bar });
  recut(`${command} r.jsonl c.jsonl --html r.html`, folder);
  return join(folder, "r.html");
}

const readHeadline = (page) => part(page, "answer").locator(".finding").textContent();
const readFirstTile = (page) => part(page, "figures").locator("dl > div").first().locator("> *").allTextContents();
const box = (page) => page.getByRole("spinbutton", { name: "Cutoff for All rows" });

inEachBrowser("a report's limits and controls", ({ open }) => {
  test.each([
    ["choose --max-flipped 0.01", "100 of 2,000 verdicts flip, or 5.0%, and the limit is 1%", "Over the limit"],
    ["choose --max-shift 0.01", "100 of 2,000 verdicts flip to a pass, or 5.0%, and the limit is 1%", "Over the limit"],
    ["choose --max-missed 0.02", "100 of 1,000 failures pass, or 10.0%, and the limit is 2%", "Over the limit"],
    [
      "sweep --target 0.99",
      "it matches the trusted judge on 95.0% of 2,000 answers, and the target is 99%",
      "Under the target",
    ],
  ])("%s flags a slider past the proof, and then past the limit", async (command, miss, words) => {
    const page = await open(writeReport(command));
    expect(await readFirstTile(page)).toEqual([words, "1 slice", "y; all rows together keep it"]);
    await slider(page, "All rows").fill("0.8");
    expect(await readHeadline(page)).toMatch(/^Not proved: this setting is looser than 0\.95,/);
    await slider(page, "All rows").fill("0.6");
    expect(await readHeadline(page)).toBe(`Not safe: at this setting ${miss}.`);
    expect(await readFirstTile(page)).toEqual([words, "All rows", "also x and y"]);
    expect(await slider(page, "All rows").getAttribute("aria-valuetext")).toBe(`0.60 ${words}`);
    await slider(page, "All rows").fill("0.99");
    expect((await readFirstTile(page))[0]).toBe("Coverage");
  });

  test("a slice that fails the bar shows above the tiles and at its own slider", async () => {
    const page = await open(writeReport("sweep --bar bar.yaml"), {}, "#cutoff=0.95");
    expect(await readFirstTile(page)).toEqual(["Fails the pass bar", "1 slice", "y"]);
    expect(await page.locator(".slider small").allTextContents()).toEqual(["", "", "Fails the pass bar"]);
  });

  test("a box takes no part of a number that is no cutoff, and a move ends the word on a copied link", async () => {
    const page = await open(writeReport("sweep --cutoff 0.9"));
    for (const typed of ["100", "1.5", "095"]) {
      await typeInto(box(page), typed);
      expect(await box(page).inputValue()).toBe("0.90");
      expect(await part(page, "controls").innerText()).toContain("Not applied: a cutoff is a number from 0 to 1");
      expect(await part(page, "figures").innerText()).toContain("at 0.90");
    }
    await page.getByRole("button", { name: "Copy link" }).click();
    await expect.poll(() => part(page, "controls").innerText()).toMatch(/Copied|The link is/);
    await typeInto(box(page), "1");
    expect(await part(page, "figures").innerText()).toContain("at 1.00");
    expect(await part(page, "controls").innerText()).not.toMatch(/Copied|The link is/);
  });
});
