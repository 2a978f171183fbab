import { seededRandom } from "../../src/stats/random.js";

const ANSWERS = 3000;

const OPERATIONS = [
  { category: "addition", sign: "+", apply: (a: number, b: number): number => a + b, wrong: 0.1 },
  { category: "subtraction", sign: "-", apply: (a: number, b: number): number => a - b, wrong: 0.2 },
  { category: "multiplication", sign: "*", apply: (a: number, b: number): number => a * b, wrong: 0.4 },
] as const;

/** An invented model's answers to sums, for `examples/synthetic-judges.mjs` to grade. */
export function answerSample(): Record<string, object[]> {
  const random = seededRandom(23);
  const pick = (most: number): number => 1 + Math.floor(random() * most);
  const rows = Array.from({ length: ANSWERS }, (_, index) => {
    const { category, sign, apply, wrong } = OPERATIONS[index % OPERATIONS.length] as (typeof OPERATIONS)[number];
    const [a, b] = [pick(999), pick(99)];
    const slip = random() < wrong ? pick(20) : 0;
    return { id: `q${index + 1}`, category, context: `${a} ${sign} ${b}`, answer: String(apply(a, b) + slip) };
  });
  return { "answers.jsonl": rows };
}
