import type { Direction } from "../../base/scale.js";
import { count, plural } from "../../base/words.js";
import { note, type Section, section, text } from "../../report/blocks.js";
import { LONGEST_ANSWER } from "../bar/recuttable.js";
import { disagreementSummary, disagreementTable } from "../blocks/comparison.js";
import { nameDirection } from "../blocks/scale-words.js";
import { handledAmong } from "../measure/comparison.js";
import { type Disagreement, ROW_TEXTS } from "../pair/disagreements.js";
import { categoryOf } from "../read/row.js";
import type { Cut, Panel } from "./panel.js";

export interface Filter {
  readonly category: string;
  readonly direction: Direction | "";
  readonly text: string;
}

export const NO_FILTER: Filter = { category: "", direction: "", text: "" };
const MOST_LISTED = 100;

export function listRows(panel: Panel, { cutoffs }: Cut, { category, direction, text: words }: Filter): Disagreement[] {
  const wanted = words.trim().toLowerCase();
  return handledAmong(panel.disagreements, cutoffs).filter(
    (row) =>
      (!category || categoryOf(row) === category) &&
      (!direction || row.direction === direction) &&
      [row.id, row.category, ...ROW_TEXTS.map((key) => row[key])].some((value) =>
        value?.toLowerCase().includes(wanted),
      ),
  );
}

export function rowListSection(panel: Panel, cut: Cut, filter: Filter, subject: string | undefined): Section {
  const { comparison } = cut;
  const total = comparison.overall.differing;
  if (total === 0 || panel.source === "tally") {
    const why = comparison.overall.compared > 0 ? disagreementSummary(comparison) : "Nothing is compared.";
    return section("disagreements", null, [text(why)]);
  }
  const { direction } = filter;
  const terms = [filter.category, direction && nameDirection(comparison.scale, direction), filter.text];
  const [held, rows] = [listRows(panel, cut, NO_FILTER).length, listRows(panel, cut, filter)];
  return section("disagreements", null, [
    text(
      `${subject ? `${subject}, at` : "At"} these cutoffs, ${plural(total, "row disagrees", "rows disagree")}.`,
      held < total &&
        `The list is capped: it holds ${count(held)} of them, the most confident of each category; in a notebook, toTable(result, "disagreements") gives every row.`,
      rows.length < held && `The filter (${terms.filter(Boolean).join(", ")}) leaves ${count(rows.length)}.`,
      rows.length > MOST_LISTED && `The first ${MOST_LISTED} are shown, and the download has ${count(rows.length)}.`,
    ),
    note(
      panel.hasCutAnswers &&
        `To keep this page small, long texts are cut to ${LONGEST_ANSWER} characters, and marked. The search and the download have only that part; the JSON has them whole.`,
    ),
    disagreementTable(comparison.scale, rows.slice(0, MOST_LISTED)),
  ]);
}
