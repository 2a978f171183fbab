import { sum } from "./counts.js";

/** Some items that were all given the same two ratings or more. */
export interface RatedItems {
  readonly rows: number;
  readonly ratings: readonly number[];
}

/**
 * Krippendorff's alpha (2011): one less the disagreement within items, as a share of that between any two ratings.
 * Null where every rating is the same.
 */
export function krippendorffAlpha(items: readonly RatedItems[], level: "nominal" | "interval"): number | null {
  const distance = (a: number, b: number): number => (level === "nominal" ? Number(a !== b) : (a - b) ** 2);
  const uses = new Map<number, number>();
  let within = 0;
  for (const { rows, ratings } of items) {
    for (const rating of ratings) uses.set(rating, (uses.get(rating) ?? 0) + rows);
    within += (rows * sum(ratings.flatMap((a) => ratings.map((b) => distance(a, b))))) / (ratings.length - 1);
  }
  const between = sum([...uses].flatMap(([a, ofA]) => [...uses].map(([b, ofB]) => ofA * ofB * distance(a, b))));
  return between === 0 ? null : 1 - ((sum(uses.values()) - 1) * within) / between;
}
