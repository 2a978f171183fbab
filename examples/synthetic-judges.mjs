// Two synthetic judges for the sums in data/answers.jsonl. They call no model, and their costs are invented.
import { hash } from "node:crypto";

function isRight({ context, answer }) {
  const [a, sign, b] = context.split(" ");
  return Number(answer) === { "+": Number(a) + Number(b), "-": a - b, "*": a * b }[sign];
}

/** A number from 0 to 1 that is the same for the same item. */
function chance(purpose, { context, answer }) {
  return Number.parseInt(hash("sha256", `${purpose} ${context} ${answer}`).slice(0, 8), 16) / 2 ** 32;
}

/** Mostly sure, and wrong about as often as it says. */
export const first = {
  name: "synthetic-cheap",
  async grade(item) {
    const probability = Number((1 - chance("doubt", item) ** 12 / 2).toFixed(4));
    const passes = isRight(item) === chance("slip", item) < probability;
    return { verdict: passes ? "pass" : "fail", probability, cost: 0.00003 };
  },
};

export const reference = {
  name: "synthetic-trusted",
  grade: async (item) => ({ verdict: isRight(item) ? "pass" : "fail", cost: 0.014 }),
};
