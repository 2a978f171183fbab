import { seededRandom } from "../../src/stats/random.js";

const ANSWERS = 3000;

const OPERATIONS = [
  { category: "addition", sign: "+", apply: (a: number, b: number): number => a + b, wrong: 0.1 },
  { category: "subtraction", sign: "-", apply: (a: number, b: number): number => a - b, wrong: 0.2 },
  { category: "multiplication", sign: "*", apply: (a: number, b: number): number => a * b, wrong: 0.4 },
] as const;

/** Two invented models' answers to sums, for `examples/synthetic-judges.mjs` to grade. */
export function answerSample(): Record<string, object[]> {
  const random = seededRandom(23);
  const pick = (most: number): number => 1 + Math.floor(random() * most);
  const rows = Array.from({ length: ANSWERS }, (_, index) => {
    const { category, sign, apply, wrong } = OPERATIONS[index % OPERATIONS.length] as (typeof OPERATIONS)[number];
    const [a, b] = [pick(999), pick(99)];
    const slip = random() < wrong ? pick(20) : 0;
    return {
      id: `q${index + 1}`,
      category,
      context: `${a} ${sign} ${b}`,
      answer: String(apply(a, b) + slip),
      right: String(apply(a, b)),
    };
  });
  // The new model has learnt a third of the products that the old one got wrong, and slips on a few others.
  const answerAgain = ({ category, answer, right }: (typeof rows)[number]): string =>
    category === "multiplication" && random() < 1 / 3 ? right : random() < 0.02 ? `${right}0` : answer;
  const toRow = ({ right: _right, ...row }: (typeof rows)[number]): object => row;
  return {
    "answers.jsonl": rows.map(toRow),
    "answers-new.jsonl": rows.map((row) => toRow({ ...row, answer: answerAgain(row) })),
  };
}
