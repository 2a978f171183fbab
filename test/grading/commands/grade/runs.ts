import { readFileSync } from "node:fs";

/**
 * Four hundred rows at four tied probabilities. The cheap judge passes all but q7, on which it fails. At a limit of 5%
 * and the seed 1, the procedure written in Python with SciPy gives `EXPECTED`.
 */
export const ROWS = Array.from({ length: 400 }, (_, index) => ({
  id: `q${index}`,
  answer: `a${index}`,
  level: index === 7 ? null : [1, 0.99, 0.9, 0.7][index % 4],
  key: index % 23 === 0 || (index % 4 === 3 && index % 5 === 0) ? "fail" : "pass",
}));

export const LIMIT = { maxFlipped: 0.05, seed: 1 };

export const EXPECTED = {
  outcome: "proved",
  rounds: [{ rows: 83 }, { rows: 78 }],
  kept: 239,
  found: [{ id: "q276" }, { id: "q69" }, { id: "q215" }],
  stop: { id: "q215", probability: 0.7 },
};

export const CHEAP = ROWS.map(({ id, answer, level }) => ({
  id,
  answer,
  verdict: level && "pass",
  probability: level,
}));
export const TRUSTED = ROWS.map(({ id, answer, key }) => ({ id, answer, verdict: key }));

export const readLines = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Judges that read their verdicts off the item, and note each call. `before` may throw, or give the answer itself. */
export function judgesOf(before = {}) {
  const asked = { first: [], reference: [] };
  const stage = (role, name, answer) => ({
    name,
    async grade(item) {
      asked[role].push(item.id);
      return (await before[role]?.(item, asked[role].length)) ?? answer(item);
    },
  });
  const cheapAnswer = ({ level }) =>
    level ? { verdict: "pass", probability: level, cost: 0.001 } : Promise.reject({ status: 529 });
  return {
    asked,
    first: stage("first", "small", cheapAnswer),
    reference: stage("reference", "large", ({ key }) => ({ verdict: key, cost: 0.01 })),
  };
}
