import type { Maybe } from "../../base/words.js";
import { type Blocks, type Column, table } from "../../report/blocks.js";
import type { Comparison, SliceFigures } from "../measure/comparison.js";

export const ALL_ROWS = "All rows";

export type Named<Figures> = Figures & { readonly name: string };

/** A chart or table with more categories than this shows those with the most disagreements. */
export const MOST_CATEGORIES = 40;

/** All rows, then as many of the categories as fit. One category alone would only repeat all rows. */
export function withCategories<Slice>(
  overall: Slice,
  categories: readonly (Slice & { category: string })[],
): Named<Slice>[] {
  const shown = categories.length > 1 ? categories.slice(0, MOST_CATEGORIES) : [];
  return [{ ...overall, name: ALL_ROWS }, ...shown.map((slice) => ({ ...slice, name: slice.category }))];
}

/** All rows, then the groups, then the categories. */
export function namedSlices(comparison: Comparison): Named<SliceFigures & { pValueHolm?: number | null }>[] {
  const { overall, groups, categories } = comparison;
  const ranked = categories.toSorted((a, b) => b.differing - a.differing || b.rows - a.rows);
  const worst = new Set(ranked.slice(0, MOST_CATEGORIES));
  const shown = categories.filter((slice) => worst.has(slice));
  const grouped = groups.map((slice) => ({ ...slice, name: `${slice.group} (group)` }));
  return withCategories(overall, shown).toSpliced(1, 0, ...grouped);
}

/** The first slice is all rows, and stands out. */
export function sliceTable<Slice extends Named<object>>(
  label: string,
  slices: readonly Slice[],
  columns: readonly Maybe<Column<Slice>>[],
): Blocks {
  return table(label, slices, [["Slice", ({ name }) => name], ...columns], (slice) => slice === slices[0]);
}
