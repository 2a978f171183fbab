import { requireKnownOptions } from "../base/options.js";
import { renderComment } from "../report/comment.js";
import { renderMarkdown } from "../report/markdown.js";
import { renderText } from "../report/terminal.js";
import { buildView, type Result } from "./view.js";

/**
 * A result as terminal text.
 * @example
 * toText(plan({ target: 0.99 })).includes("299"); // true
 */
export function toText(result: Result): string {
  return renderText(buildView(result));
}

/**
 * A result as Markdown, without its charts. If `brief`, only its opening and one table, in under 200 words.
 * @example
 * toMarkdown(plan({ target: 0.99 }), { brief: true }).includes("299"); // true
 */
export function toMarkdown(result: Result, options: { readonly brief?: boolean } = {}): string {
  requireKnownOptions(options, ["brief"], "toMarkdown");
  return (options.brief ? renderComment : renderMarkdown)(buildView(result));
}

/**
 * A result as one self-contained HTML page. The same result always gives the same bytes.
 * @example
 * (await toHtml(plan({ target: 0.99 }))).slice(0, 15); // "<!doctype html>"
 */
export async function toHtml(result: Result): Promise<string> {
  const { reportPage } = await import("./report-page.js");
  return reportPage(result, buildView(result));
}
