import { readFile } from "node:fs/promises";
import { renderHtml } from "../render/html.js";
import { type Result, viewOf } from "../views/view.js";
import { pageDataOf } from "./page-data.js";
import { pageViewOf } from "./page-view.js";

/** Reaches the built bundle from `src` and from `dist` alike. */
const BUNDLE = new URL("../../dist/page/bundle.js", import.meta.url);

export async function reportPage(result: Result): Promise<string> {
  const view = viewOf(result);
  const data = pageDataOf(result);
  return data ? renderHtml(pageViewOf(view, data), { data, code: await readFile(BUNDLE, "utf8") }) : renderHtml(view);
}
