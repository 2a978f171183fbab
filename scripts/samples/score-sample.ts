import { type Random, seededRandom } from "../../src/stats/random.js";

// Synthetic scores from 1 to 5 for six invented systems. The cheap judge is swayed by length, and one system is wordy.

const SYSTEMS = [
  { system: "terse-large", quality: 3.75, sway: -0.1 },
  { system: "wordy-large", quality: 3.5, sway: 0.3 },
  { system: "plain-medium", quality: 3.3, sway: 0 },
  { system: "tuned-small", quality: 3.25, sway: 0.05 },
  { system: "plain-small", quality: 2.7, sway: 0.05 },
  { system: "baseline", quality: 2.2, sway: 0.05 },
];

const QUESTIONS = 120;

/** Bell-shaped around 0, with a standard deviation of 1. */
function drawNoise(random: Random): number {
  return 2 * (random() + random() + random() - 1.5);
}

function toScore(quality: number): number {
  return Math.min(5, Math.max(1, Math.round(quality)));
}

export function scoreSample(): Record<string, object[]> {
  const random = seededRandom(5);
  const answers = Array.from({ length: QUESTIONS }, (_, at) => {
    const [question, ease] = [`q${at + 1}`, 0.6 * drawNoise(random)];
    return SYSTEMS.map(({ system, quality, sway }) => {
      const merit = quality + ease + 0.5 * drawNoise(random);
      const seen = merit + sway + 0.15 * drawNoise(random);
      // It is sure in the middle of a score's range, and unsure at the border with the next.
      const fromBorder = Math.min(0.5, ...[1.5, 2.5, 3.5, 4.5].map((border) => Math.abs(seen - border)));
      const row = { id: `${question}-${system}`, cluster: question, system, answer: `Synthetic ${question}-${system}` };
      return {
        reference: { ...row, verdict: toScore(merit) },
        first: { ...row, verdict: toScore(seen), probability: Number((0.5 + 0.98 * fromBorder).toFixed(2)) },
      };
    });
  }).flat();
  return {
    "scores-reference.jsonl": answers.map(({ reference }) => reference),
    "scores-first.jsonl": answers.map(({ first }) => first),
  };
}
