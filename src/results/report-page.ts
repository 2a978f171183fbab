import { readFile } from "node:fs/promises";
import { buildPageData } from "../grading/page/page-data.js";
import { buildPageView } from "../grading/page/page-view.js";
import type { View } from "../report/blocks.js";
import { renderHtml } from "../report/html.js";
import { withoutFolders } from "../report/method.js";
import type { Result } from "./view.js";

/** Reaches the built files from `src` and from `dist` alike. */
function readBuilt(name: string): Promise<string> {
  return readFile(new URL(`../../dist/grading/page/${name}`, import.meta.url), "utf8");
}

export async function reportPage(result: Result, given: View): Promise<string> {
  const view = withoutFolders(given);
  const hasSliders = result.analysis === "sweep" || result.analysis === "study" || result.analysis === "choose";
  const data = hasSliders && buildPageData(result, view);
  if (!data) return renderHtml({ ...view, sections: view.sections.filter(({ blocks }) => blocks.length > 0) });
  const [code, notices] = await Promise.all([readBuilt("bundle.js"), readBuilt("notices.txt")]);
  return renderHtml(buildPageView(view, data), { data, code, notices });
}
