import type { Comparison, SliceFigures } from "../measure/comparison.js";

export const ALL_ROWS = "All rows";

export interface NamedSlice extends SliceFigures {
  readonly name: string;
  readonly level: "all" | "group" | "category";
  readonly pValueHolm?: number | null;
}

/** A chart or table with more categories than this shows those with the most disagreements. */
export const MOST_CATEGORIES = 40;

/** All rows, then the groups, then the categories. One category alone would only repeat all rows. */
export function namedSlices({ overall, groups, categories }: Comparison): NamedSlice[] {
  const ranked = categories.toSorted((a, b) => b.differing - a.differing || b.rows - a.rows);
  const shown = new Set(categories.length > 1 ? ranked.slice(0, MOST_CATEGORIES) : []);
  return [
    { ...overall, name: ALL_ROWS, level: "all" },
    ...groups.map((slice): NamedSlice => ({ ...slice, name: slice.group, level: "group" })),
    ...categories
      .filter((slice) => shown.has(slice))
      .map((slice): NamedSlice => ({ ...slice, name: slice.category, level: "category" })),
  ];
}

export function labelOf({ name, level }: Pick<NamedSlice, "name" | "level">): string {
  return level === "group" ? `${name} (group)` : name;
}

export function isOverall({ level }: NamedSlice): boolean {
  return level === "all";
}
