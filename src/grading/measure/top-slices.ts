import type { Comparison, SliceFigures } from "./comparison.js";

export interface TopSlice extends SliceFigures {
  readonly name: string;
  readonly members: readonly string[];
}

/** The groups, and the categories that are in none: the slices that people give a cutoff. */
export function topSlices({ groups, categories }: Comparison): TopSlice[] {
  const grouped = new Set(groups.flatMap(({ members }) => members));
  return [
    ...categories
      .filter(({ category }) => !grouped.has(category))
      .map(({ category, pValueHolm: _adjusted, ...figures }) => ({ ...figures, name: category, members: [category] })),
    ...groups.map(({ group, ...figures }) => ({ ...figures, name: group })),
  ].filter(({ rows }) => rows > 0);
}
