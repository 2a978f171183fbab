// Retakes docs/images/. Each picture is the top of the report that its page's first commands write.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, type Page } from "playwright-core";
import { browserPath } from "../test/grading/page/browser.js";
import { blocksOf, commandsOf, GUIDE } from "./doc-pages.js";

const WIDTH = 970;
const MOST_HEIGHT = 900;
const MARGIN = 12;

/** Runs the commands among copies of the samples, and gives the report's path. */
function writeReport(block: string, folder: string): string {
  for (const name of ["data", "examples"]) cpSync(name, join(folder, name), { recursive: true });
  for (const { line, status } of commandsOf(block)) {
    const command = line.replace("npx recut", `"${process.execPath}" "${resolve("dist/cli/main.js")}"`);
    const outcome = spawnSync(command, { cwd: folder, shell: true, encoding: "utf8" });
    if (outcome.status !== status) throw new Error(`${line}\n${outcome.stderr}`);
  }
  const report = /--html (\S+)/.exec(block)?.[1];
  if (!report) throw new Error(`These commands need --html, for their picture:\n${block}`);
  return join(folder, report);
}

/** Opens the first fold, and ends under the last tiles, table or chart that fit, so that nothing is cut through. */
async function photograph(tab: Page, report: string, path: string): Promise<void> {
  await tab.goto(pathToFileURL(report).href);
  await tab
    .locator("section:not([data-id=method]) > details.fold")
    .evaluateAll(([first]) => first?.setAttribute("open", ""));
  const ends = await tab
    .locator("[data-id=answer], .figures, table, svg")
    .filter({ visible: true })
    .evaluateAll((blocks) => blocks.map((block) => block.getBoundingClientRect().bottom));
  const height = Math.max(ends[0] ?? MOST_HEIGHT, ...ends.filter((end) => end <= MOST_HEIGHT)) + MARGIN;
  await tab.screenshot({ path, fullPage: true, clip: { x: 0, y: 0, width: WIDTH, height } });
}

if (!browserPath) throw new Error("The pictures need Chromium on the PATH.");
const only = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: browserPath, args: ["--disable-lcd-text"] });
const scratch = mkdtempSync(join(tmpdir(), "recut-pictures-"));
try {
  const tab = await browser.newPage({ viewport: { width: WIDTH, height: MOST_HEIGHT }, colorScheme: "light" });
  for (const page of GUIDE) {
    const image = /\]\((images\/[\w-]+\.png)\)/.exec(readFileSync(page, "utf8"))?.[1];
    if (!image || (only.length > 0 && !only.some((part) => page.includes(part)))) continue;
    await photograph(tab, writeReport(blocksOf(page, "sh")[0] ?? "", join(scratch, page)), join("docs", image));
    console.log(`docs/${image}`);
  }
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true });
}
