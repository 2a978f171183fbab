import { clears } from "../../base/cutoff.js";
import { smallestWhere } from "../../stats/rows-needed.js";
import type { Tally } from "../pair/tally.js";

/** Reports print two decimals anyway, and fewer would only reach further into what was never seen. */
const FEWEST_DECIMALS = 2;
const MOST_DECIMALS = 15;

/** The shortest decimal that is at most `cutoff` and handles the very same rows of a tally. */
export function shortenCutoff(tally: Tally, cutoff: number): number {
  const isLeft = (at: number): boolean => !clears(tally[at]?.probability ?? null, cutoff);
  const firstLeft = smallestWhere(isLeft, 0, tally.length) as number;
  const next = tally[firstLeft]?.probability ?? null;
  // A log may record no probability for the rows that it escalated, and those lie just under its lowest.
  if (next === null && tally.some(({ probability, decidedBy }) => probability === null && decidedBy === "reference"))
    return cutoff;
  for (let decimals = FEWEST_DECIMALS; decimals <= MOST_DECIMALS; decimals += 1) {
    const scale = 10 ** decimals;
    const nearest = Math.round(cutoff * scale);
    const short = (nearest / scale <= cutoff ? nearest : nearest - 1) / scale;
    if (!clears(next, short)) return short;
  }
  return cutoff;
}
