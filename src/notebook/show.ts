import { InputError } from "../input-error.js";
import { sectionsHtml } from "../render/html.js";
import { STYLE } from "../render/style.js";
import { renderText } from "../render/terminal.js";
import type { View } from "../views/blocks.js";
import { type Result, viewOf } from "../views/view.js";
import { quote, suggest } from "../words.js";

interface Kernel {
  require(name: "tslab"): { display: { html(html: string): void } };
}

/** Goes through the kernel's own `require`: another copy of tslab would not be connected to the notebook. */
async function display(view: View): Promise<void> {
  const kernel = (globalThis as { __tslab__?: Kernel }).__tslab__;
  if (!kernel) {
    process.stdout.write(renderText(view));
    return;
  }
  kernel
    .require("tslab")
    .display.html(`<style>${STYLE}</style><div class="recut cell">${await sectionsHtml(view.sections)}</div>`);
}

/** Displays a result in a notebook, or prints it anywhere else. Name sections, such as `"cost"`, to see only those. */
export async function show(result: Result, ...sections: string[]): Promise<void> {
  const view = viewOf(result);
  const named = sections.map((id) => {
    const found = view.sections.find((section) => section.id === id);
    if (found) return { ...found, isAppendix: false };
    throw new InputError(
      `This result has no section ${quote(id)}. ${suggest(
        id,
        view.sections.map((section) => section.id),
      )}`,
    );
  });
  await display(sections.length > 0 ? { ...view, sections: named } : view);
}
