import { createHash } from "node:crypto";
import type { View } from "./blocks.js";
import { drawCharts, foldedContent } from "./html-blocks.js";
import { escapeHtml, textHtml } from "./html-text.js";
import { CONTROL_STYLE, STYLE } from "./style.js";

export interface PageScript {
  readonly data: object;
  readonly code: string;
  /** The licences of the libraries in `code`. */
  readonly notices: string;
}

/** One file that needs nothing else. Its policy makes the browser refuse any request, and any script but its own. */
export function pageHtml(title: string, body: string, script?: PageScript): string {
  const allowed = script ? `; script-src 'sha256-${createHash("sha256").update(script.code).digest("base64")}'` : "";
  const scripts = script
    ? `<script type="application/json" id="recut-data">${JSON.stringify(script.data).replaceAll("<", "\\u003c")}</script>\n<script>${script.code}</script>\n`
    : "";
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:${allowed}">
<title>${escapeHtml(title)}</title>
<link rel="icon" href="data:,">
<style>${(script ? STYLE + CONTROL_STYLE : STYLE).replaceAll("\n", "")}</style>
</head>
<body class="recut">
<main>
${body}
</main>
${scripts}</body>
</html>
`;
}

export async function renderHtml({ title, subtitle, sections }: View, script?: PageScript): Promise<string> {
  const parts = [`<header><h1>${textHtml(title)}</h1><p>${textHtml(subtitle)}</p></header>`];
  for (const section of sections)
    parts.push(`<section data-id="${section.id}">\n${foldedContent(section, await drawCharts(section))}\n</section>`);
  const notices = script
    ? `\n<details class="notices"><summary>Licences of the code in this page</summary><pre>${escapeHtml(script.notices)}</pre></details>`
    : "";
  return pageHtml(`${title}: ${subtitle}`, parts.join("\n") + notices, script);
}
