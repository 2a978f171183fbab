import { quantileSorted } from "simple-statistics";
import type { Interval } from "./counts.js";
import { seededRandom } from "./random.js";

const RESAMPLES = 2000;

/** The 95% percentile bootstrap interval (Efron, 1979) of Σ top / Σ bottom, resampling whole units. Null with under two. */
export function ratioInterval(
  units: readonly (readonly [top: number, bottom: number])[],
  seed: number,
): Interval | null {
  if (units.length < 2) return null;
  const random = seededRandom(seed);
  const [tops, bottoms] = [Float64Array.from(units, ([top]) => top), Float64Array.from(units, ([, bottom]) => bottom)];
  const ratios = Array.from({ length: units.length > 5000 ? RESAMPLES / 5 : RESAMPLES }, () => {
    let [top, bottom] = [0, 0];
    for (let draw = 0; draw < units.length; draw += 1) {
      const unit = Math.floor(random() * units.length);
      top += tops[unit] as number;
      bottom += bottoms[unit] as number;
    }
    return top / bottom;
  }).sort((a, b) => a - b);
  return ratios.every(Number.isFinite) ? [quantileSorted(ratios, 0.025), quantileSorted(ratios, 0.975)] : null;
}
