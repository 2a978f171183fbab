/** A probability, or `never`: the whole slice goes to the reference. */
export type Cutoff = number | "never";

/** The one cutoff rule. A tie stays with the first pass. */
export function clears(probability: number | null, cutoff: Cutoff): boolean {
  return probability !== null && cutoff !== "never" && probability >= cutoff;
}
