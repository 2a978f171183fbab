import { sum } from "./counts.js";
import { seededRandom } from "./random.js";

/** Two groups' values in one stratum. Neither is empty. */
export type TwoGroups = readonly [first: readonly number[], second: readonly number[]];

export function gapOfMeans([first, second]: TwoGroups): number {
  return sum(first) / first.length - sum(second) / second.length;
}

/**
 * The two-sided p-value of the summed gaps, from shuffling the groups' labels within each stratum. The data count as one
 * of the shuffles, which keeps a sampled test valid (Phipson and Smyth, 2010).
 */
export function stratifiedPermutationTest(strata: readonly TwoGroups[], seed: number): number {
  const random = seededRandom(seed);
  const observed = Math.abs(sum(strata.map(gapOfMeans)));
  const pools = strata
    .map(([first, second]) => ({ size: first.length, values: [...first, ...second], total: sum(first) + sum(second) }))
    .filter(({ values }) => values.some((value) => value !== values[0]));
  const shuffles = sum(pools.map(({ size }) => size)) > 1000 ? 399 : 9999;
  let asFar = 1;
  for (let shuffle = 0; shuffle < shuffles; shuffle += 1) {
    let gaps = 0;
    for (const { size, values, total } of pools) {
      let drawn = 0;
      for (let at = 0; at < size; at += 1) {
        const other = at + Math.floor(random() * (values.length - at));
        const value = values[other] as number;
        values[other] = values[at] as number;
        values[at] = value;
        drawn += value;
      }
      gaps += drawn / size - (total - drawn) / (values.length - size);
    }
    if (Math.abs(gaps) >= observed - 1e-9) asFar += 1;
  }
  return asFar / (shuffles + 1);
}
