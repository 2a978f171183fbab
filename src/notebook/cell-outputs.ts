import type { Block, Section } from "../report/blocks.js";
import { blockText } from "../report/terminal.js";
import { plainBlockHtml, withoutMath } from "./cell-html.js";
import { drawChartImage, standInHtml } from "./chart-image.js";

/** One output of a cell in several media types, of which a front end shows the best that it can. */
export type Bundle = Readonly<Record<string, string>> & { readonly "text/plain": string };

type WrittenBlock = Exclude<Block, { kind: "charts" }>;

function bundleBlocks(blocks: readonly WrittenBlock[], lastHtml: string = ""): Bundle {
  return {
    "text/html": withoutMath(blocks.map(plainBlockHtml).join("\n") + lastHtml),
    "text/plain": blocks.map((block) => blockText(block)).join("\n\n"),
  };
}

/** Each chart is an output of its own, and all that is written between two charts is another. */
export async function bundleSections(sections: readonly Section[]): Promise<Bundle[]> {
  const bundles: Bundle[] = [];
  let written: WrittenBlock[] = [];
  for (const { title, blocks } of sections) {
    if (title) written.push({ kind: "subheading", text: title });
    for (const block of blocks) {
      if (block.kind !== "charts") {
        written.push(block);
        continue;
      }
      for (const chart of block.charts) {
        const svg = await drawChartImage(chart);
        if (chart.title) written.push({ kind: "subheading", text: chart.title });
        const image = { "image/svg+xml": svg, "text/plain": chart.description };
        bundles.push(bundleBlocks(written, standInHtml(svg)), image);
        written = [];
      }
    }
  }
  return written.length > 0 ? [...bundles, bundleBlocks(written)] : bundles;
}
