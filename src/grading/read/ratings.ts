import type { Label, Scale } from "../../base/scale.js";
import { present } from "../../base/words.js";
import { findHeaviest } from "../../responses/shape.js";

/** Several raters' labels of one answer, as their sorted places on the scale: "0,1,1". Like ratings so share a cell of a tally. */
export type Ratings = string;

/** Null for fewer than two. */
export function packRatings(labels: readonly Label[], scale: Scale): Ratings | null {
  if (labels.length < 2) return null;
  const places = labels.map((label) => scale.labels.indexOf(label));
  return places.sort((a, b) => a - b).join();
}

export function listRatings(
  { ratings, truth }: { ratings: Ratings | null; truth: Label | null },
  scale: Scale,
): Label[] {
  return ratings?.split(",").map((place) => scale.labels[Number(place)] as Label) ?? present([truth]);
}

/** Where its raters tie, a row has ratings and no truth. */
export function isRated({ truth, ratings }: { truth: Label | null; ratings: Ratings | null }): boolean {
  return (truth ?? ratings) !== null;
}

/** The most frequent label. A tie is none. */
export function findTruth(labels: readonly Label[]): Label | null {
  const counts = new Map<Label, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  return findHeaviest(counts)?.[0] ?? null;
}
