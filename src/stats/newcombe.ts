import { type Interval, type PairedCounts, requireCounts } from "./counts.js";
import { wilson } from "./intervals.js";

/**
 * The interval for the cheap judge's pass rate less the trusted judge's, on paired rows: method 10 of Newcombe (1998),
 * which joins two Wilson intervals through a continuity-corrected phi. Null with no rows.
 * @example
 * newcombePaired({ bothPass: 36, lenient: 12, strict: 2, bothFail: 0 }); // [0.0569, 0.34]
 */
export function newcombePaired(counts: PairedCounts, confidence: number = 0.95): Interval | null {
  const { bothPass, lenient, strict, bothFail } = counts;
  requireCounts("newcombePaired", [bothPass, lenient, strict, bothFail]);
  const trials = bothPass + lenient + strict + bothFail;
  const candidatePasses = bothPass + lenient;
  const referencePasses = bothPass + strict;
  const candidateInterval = wilson({ successes: candidatePasses, trials }, confidence);
  const referenceInterval = wilson({ successes: referencePasses, trials }, confidence);
  if (!candidateInterval || !referenceInterval) return null;

  const margins = candidatePasses * (trials - candidatePasses) * referencePasses * (trials - referencePasses);
  const cross = bothPass * bothFail - lenient * strict;
  const phi = margins === 0 ? 0 : (cross > 0 ? Math.max(cross - trials / 2, 0) : cross) / Math.sqrt(margins);
  const arm = (x: number, y: number): number => Math.sqrt(Math.max(0, x * x - 2 * phi * x * y + y * y));

  const candidate = candidatePasses / trials;
  const reference = referencePasses / trials;
  const difference = (lenient - strict) / trials;
  return [
    difference - arm(candidate - candidateInterval[0], referenceInterval[1] - reference),
    difference + arm(candidateInterval[1] - candidate, reference - referenceInterval[0]),
  ];
}
