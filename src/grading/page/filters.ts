import { isPassFail, type Scale } from "../../base/scale.js";
import { byText } from "../../base/words.js";
import { csvText } from "../../io/files/csv-text.js";
import { nameDirection } from "../blocks/scale-words.js";
import { type Disagreement, ROW_TEXTS } from "../pair/disagreements.js";
import { categoryOf } from "../read/row.js";
import { button, choice, download, element, toolbar } from "./dom.js";
import type { Panel } from "./panel.js";
import type { Filter } from "./row-list.js";

function downloadRows(scale: Scale, rows: readonly Disagreement[], total: number): void {
  const verdicts = isPassFail(scale) ? [] : ["reference", "first"];
  const texts = ROW_TEXTS.filter((key) => key !== "answer" && rows.some((row) => row[key]));
  const columns = ["id", "category", "direction", ...verdicts, "probability", "truth", "answer", ...texts];
  const worded = rows.map((row) => ({ ...row, direction: nameDirection(scale, row.direction) }));
  download(`disagreements-${rows.length}-of-${total}.csv`, "text/csv", csvText(worded, columns));
}

/** `view` gives the rows that are listed now, and the number of those that disagree. */
export function filterBar(
  { tally: { scale }, disagreements: all }: Panel,
  onChange: (filter: Filter) => void,
  view: () => [listed: readonly Disagreement[], total: number],
): HTMLElement {
  const categories = [...new Set(all.map(categoryOf))].sort(byText);
  const category = choice("Category", [["", "all"], ...categories.map((name) => [name, name] as const)]);
  const direction = choice("Direction", [
    ["", "both"],
    ["lenient", nameDirection(scale, "lenient")],
    ["strict", nameDirection(scale, "strict")],
  ]);
  const words = element("input", { type: "search" });
  const save = button("Download CSV", () => downloadRows(scale, ...view()));
  const bar = toolbar(category.field, scale.ordered && direction.field, element("label", {}, "Text", words), save);
  bar.addEventListener("input", () =>
    onChange({
      category: category.select.value,
      direction: direction.select.value as Filter["direction"],
      text: words.value,
    }),
  );
  return bar;
}
