import { InputError } from "../base/input-error.js";
import { toHtml } from "../results/report.js";
import type { Result } from "../results/view.js";
import type { Bundle } from "./cell-outputs.js";

const SCRIPT = "application/javascript";

const WHERE_NO_SCRIPT_RUNS = "Run this cell in JupyterLab to get the report here, with a slider for each cutoff.";

/** A frame's page takes its light or dark from the frame's own scheme, so this makes it follow the editor's theme. */
const FRAME_STYLE = `.recut-sliders{display:block;box-sizing:border-box;width:100%;height:80vh;border:1px solid #8888;color-scheme:light}
:is([data-jp-theme-light=false],.vscode-dark) .recut-sliders{color-scheme:dark}`;

/**
 * The report's own page in a frame that cannot reach the notebook. A script makes the frame: as HTML, JupyterLab's
 * default export would print the whole page as text.
 */
export async function bundleSliders(result: Result): Promise<Bundle> {
  if (!result.forViews || !("recuttables" in result.forViews))
    throw new InputError("This result has no sliders. Pass one that the library's sweep, choose or study returned.");
  const page = await toHtml(result);
  if (!page.includes("<script"))
    return {
      "text/plain": "These runs give no sliders: they have no probabilities, or too many categories or clusters.",
    };
  const script = `{
const frame = document.createElement("iframe");
frame.title = "The report, with a slider for each cutoff";
frame.sandbox = "allow-scripts allow-downloads";
frame.className = "recut-sliders";
frame.srcdoc = ${JSON.stringify(page).replaceAll("<", "\\u003c")};
element.append(Object.assign(document.createElement("style"), { textContent: ${JSON.stringify(FRAME_STYLE)} }), frame);
}`;
  return { [SCRIPT]: script, "text/plain": WHERE_NO_SCRIPT_RUNS };
}

/** The page is a megabyte, so a stored notebook keeps only the line that says how to get it. */
export function withoutSliders(data: Readonly<Record<string, string>>): Readonly<Record<string, string>> {
  return data["text/plain"] === WHERE_NO_SCRIPT_RUNS ? { "text/plain": WHERE_NO_SCRIPT_RUNS } : data;
}
