import type { Section, View } from "../views/blocks.js";
import { drawCharts, escapeHtml, sectionContent } from "./html-blocks.js";
import { PAGE_STYLE, STYLE } from "./style.js";

export async function sectionsHtml(sections: readonly Section[]): Promise<string> {
  const parts: string[] = [];
  for (const section of sections) {
    parts.push(`<section data-id="${section.id}">\n${sectionContent(section, await drawCharts(section))}\n</section>`);
  }
  return parts.join("\n");
}

/** One file that needs nothing else. Its policy makes the browser refuse any request, whatever the page may hold. */
export function pageHtml(title: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>${escapeHtml(title)}</title>
<link rel="icon" href="data:,">
<style>${STYLE}${PAGE_STYLE}</style>
</head>
<body class="recut">
<main>
${body}
</main>
</body>
</html>
`;
}

export async function renderHtml({ title, subtitle, sections }: View): Promise<string> {
  const header = `<header><h1>${escapeHtml(title)}</h1><p>${escapeHtml(subtitle)}</p></header>`;
  return pageHtml(`${title}: ${subtitle}`, `${header}\n${await sectionsHtml(sections)}`);
}
