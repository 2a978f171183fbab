import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { seededRandom } from "../../../src/stats/random.js";
import { fileWith, folderWith, recut } from "../../helpers.js";
import { expectSameAsCommand, inEachBrowser, part, settle, slider, unfold } from "./pages.js";

const PRICES = "--price first=0.001 --price reference=0.01";
const LONG_NAMES = Array.from({ length: 30 }, (_, n) =>
  n % 2
    ? `support/returns-and-refunds/international/policy-tier-${n}`
    : `顧客サポート・返品と返金に関する問い合わせ・第${n}段階`,
);

/** A folder with two synthetic runs that have labels, as r.jsonl and c.jsonl. */
function writeRuns(categories, answerOf = () => "a", more = {}) {
  const random = seededRandom(11);
  const reference = Array.from({ length: 3000 }, (_, id) => {
    const truth = random() < 0.7;
    const category = categories[id % categories.length];
    return { id, category, answer: answerOf(id), truth, verdict: random() < 0.97 === truth };
  });
  const candidate = reference.map((row) => {
    const probability = Number((1 - random() ** 3 / 2).toFixed(2));
    return { ...row, probability, verdict: random() < probability === row.truth };
  });
  return folderWith({ "r.jsonl": reference, "c.jsonl": candidate, ...more });
}

/** Every section's text, its highlighted rows and its markers, less the controls and the remark that it was moved. */
async function readPage(page) {
  await settle(page);
  const sections = await page.evaluate(() =>
    [...document.querySelectorAll("section:not([data-id=controls])")].map((section) => [
      section.dataset.id,
      {
        text: section.textContent.replace("This is a re-cut, chosen after looking.", "").replace(/\s+/g, ""),
        highlighted: [...section.querySelectorAll(".emphasis th")].map((cell) => cell.textContent),
        markers: [...section.querySelectorAll(".marker_marks line:not([opacity='0'])")].map((line) =>
          Math.round(line.transform.baseVal[0].matrix.e),
        ),
      },
    ]),
  );
  return Object.fromEntries(sections);
}

inEachBrowser("a report that was moved", ({ open, download }) => {
  test("a sweep is, section for section, a fresh report at that setting", async () => {
    const folder = writeRuns(["x", "y"]);
    for (const cutoff of [0.95, 0.72])
      recut(`sweep r.jsonl c.jsonl ${PRICES} --cutoff ${cutoff} --html ${cutoff}.html`, folder);
    const page = await open(join(folder, "0.95.html"));
    await slider(page, "All rows").fill("0.72");
    const [moved, fresh] = [await readPage(page), await readPage(await open(join(folder, "0.72.html")))];
    expect(moved.cutoffs.highlighted).toEqual(["0.72"]);
    expect(moved.curves.markers).toHaveLength(9);
    expect(moved).toEqual(fresh);
  });

  test("in a study, what differs from a fresh report is only the tables that name their cutoffs", async () => {
    const studyAt = (cutoff) =>
      `comparisons: [{ name: a, reference: r.jsonl, candidate: c.jsonl, cutoffs: ${cutoff} }]`;
    const folder = writeRuns(["x", "y"], undefined, { "a.yaml": studyAt(0.95), "b.yaml": studyAt(0.72) });
    for (const name of ["a", "b"]) recut(`study ${name}.yaml --html ${name}.html`, folder);
    const moved = await readPage(await open(join(folder, "a.html"), {}, "#cutoff=0.72"));
    const fresh = await readPage(await open(join(folder, "b.html")));
    const differing = Object.keys(moved).filter((id) => JSON.stringify(moved[id]) !== JSON.stringify(fresh[id]));
    expect(differing).toEqual(["results", "method"]);
    expect(moved["truth-1"].text).toContain("atacutoffof0.72");
  });

  test("no pass stands above a setting that fails, and Reset brings the report's own answer back", async () => {
    const page = await open("reports/study.html", {}, "#cutoff=recall%3D0.6");
    expect(await part(page, "answer").innerText()).toMatch(/^Failed: /);
    expect(await page.locator("main").innerText()).not.toMatch(/but met it|it passes/);
    await page.getByRole("button", { name: "Reset" }).click();
    expect(await part(page, "answer").innerText()).toMatch(/^Not confirmed yet/);
  });

  test("another comparison opens with its own review, and Reset goes back to the lead", async () => {
    const runs = "reference: r.jsonl, candidate: c.jsonl";
    const folder = writeRuns(["x", "*"], undefined, {
      "bar.yaml": "cutoffs: 0.9\ncriteria: [{ minAgreement: 0.5 }]",
      "study.yaml": `comparisons: [{ name: a, ${runs}, bar: bar.yaml }, { name: b, ${runs}, bar: bar.yaml }]`,
    });
    recut("study study.yaml --html s.html", folder);
    const page = await open(join(folder, "s.html"), {}, "#comparison=a");
    expect(await part(page, "answer").innerText()).toMatch(/^Passed: in a, .* unregistered pass bar/);
    expect(await slider(page, "All rows").count()).toBe(1);
    await page.getByRole("button", { name: "Reset" }).click();
    expect(await part(page, "answer").innerText()).toMatch(/^Passed: in b, /);
  });

  test("a choice says when a move breaks its limit", async () => {
    const page = await open("reports/choose.html", {}, "#cutoff=0.5");
    expect(await part(page, "answer").innerText()).toMatch(/^Not safe: .* the limit is 1%/);
  });

  test("a saved copy opens at its setting, with one set of controls, however it was saved", async () => {
    const page = await open("reports/study.html");
    await page.getByLabel("Comparison").first().selectOption({ label: "offline" });
    await slider(page, "All rows").fill("0.8");
    const shown = await readPage(page);
    for (const html of [await download(page, "Save with this setting", "</html>"), await page.content()]) {
      const copy = await open(fileWith("copy.html", html));
      expect(await readPage(copy)).toEqual(shown);
      expect(await copy.getByRole("button", { name: "Reset" }).count()).toBe(1);
      await slider(copy, "All rows").fill("0.9");
      expect(await expectSameAsCommand(copy)).toMatchObject({ lenient: 2, strict: 4 });
    }
    await page.getByRole("button", { name: "Copy link" }).click();
    await expect.poll(() => part(page, "controls").innerText()).toMatch(/Copied|The link is .*cutoff=0.8/);
  });

  test("any of thirty categories, and groups that overlap, can have a slider", async () => {
    const folder = writeRuns(LONG_NAMES);
    const groups = `--group a=${LONG_NAMES.slice(0, 3)} --group b=${LONG_NAMES.slice(2, 5)}`;
    recut(`sweep r.jsonl c.jsonl ${PRICES} ${groups} --html r.html`, folder);
    const page = await open(join(folder, "r.html"));
    await page.getByLabel("Add a slider for").selectOption(LONG_NAMES[28]);
    await page.getByRole("button", { name: "Add" }).click();
    for (const [name, cutoff] of [
      [LONG_NAMES[28], "0.6"],
      ["a", "0.7"],
      ["b", "0.8"],
    ])
      await slider(page, name).fill(cutoff);
    const moved = await expectSameAsCommand(page, folder);
    expect((await part(page, "recut").textContent()).match(/--cutoff/g)).toHaveLength(5);
    expect(await expectSameAsCommand(await open(join(folder, "r.html"), {}, new URL(page.url()).hash), folder)).toEqual(
      moved,
    );
  });

  test("by keyboard, arrows pass over slices, and Enter adds one slider and moves to it", async () => {
    const folder = writeRuns([..."abcdefghij"]);
    recut("sweep r.jsonl c.jsonl --html r.html", folder);
    const page = await open(join(folder, "r.html"));
    await page.getByLabel("Add a slider for").focus();
    for (const key of ["ArrowDown", "ArrowDown", "Enter", "ArrowLeft"]) await page.keyboard.press(key);
    expect(await page.getByRole("slider").count()).toBe(2);
    expect(new URL(page.url()).hash).toBe("#cutoff=c%3D0.94");
  });

  test("on a phone, long names stay whole in a wide chart, and failures lead with their outcome in view", async () => {
    const folder = writeRuns(LONG_NAMES);
    writeFileSync(join(folder, "bar.yaml"), "cutoffs: 0.95\ncriteria: [{ each: category, minAgreement: 0.95 }]");
    recut("review r.jsonl c.jsonl --bar bar.yaml --html r.html", folder);
    const page = await open(join(folder, "r.html"), { viewport: { width: 390, height: 800 } });
    await unfold(page);
    const outcomes = part(page, "criteria").locator("tbody th");
    expect((await outcomes.allTextContents()).join(" ")).toMatch(/^(fail )+(pass ?)+$/);
    const { x, width } = await outcomes.first().boundingBox();
    expect(x + width).toBeLessThan(390);
    const chart = part(page, "agreement").locator(".narrow svg").first();
    const drawn = await chart.textContent();
    expect(LONG_NAMES.filter((name) => !drawn.includes(name))).toEqual([]);
    expect((await chart.locator(".role-axis-grid").first().boundingBox()).width).toBeGreaterThan(200);
  });

  test("it shows no folder of the sender's, and says where it cut an answer", async () => {
    const folder = writeRuns(["x"], (id) => `${id} ${"word ".repeat(200)}`);
    const path = join(folder, "r.html");
    recut([
      "sweep",
      join(folder, "r.jsonl"),
      join(folder, "c.jsonl"),
      ...PRICES.split(" "),
      "--answers",
      "--html",
      path,
    ]);
    const page = await open(path);
    expect(await page.content()).not.toContain(folder);
    await expectSameAsCommand(page, folder);
    await unfold(page);
    expect(await part(page, "disagreements").innerText()).toContain("long texts are cut to 400 characters");
    expect(await download(page, "Download CSV", "\r\n")).toMatch(/\[cut from 1,00\d characters\]/);
  });
});
