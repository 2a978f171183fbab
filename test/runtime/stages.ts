import { vi } from "vitest";
import { twoStageGrader } from "../../src/runtime/index.js";

export const stage = (name, grade) => ({ name, grade: vi.fn(grade) });
export const failing = (status, message = "refused") => Promise.reject(Object.assign(new Error(message), { status }));
export const itemsOf = (count) => Array.from({ length: count }, (_, at) => ({ id: `q${at}`, answer: "a" }));

/** By default the first pass says pass, at the item's `p`, and the reference says fail. */
export function setUp({ first: firstGrade, reference: referenceGrade, ...options } = {}) {
  const first = stage("cheap", firstGrade ?? (({ p = 0.5 }) => ({ verdict: "pass", probability: p, cost: 0.001 })));
  const reference = stage("dear", referenceGrade ?? (() => ({ verdict: "fail", cost: 0.1 })));
  return { first, reference, grader: twoStageGrader({ first, reference, cutoff: 0.95, ...options }) };
}

export async function drain(batch) {
  const rows = [];
  try {
    for await (const row of batch) rows.push(row);
    return { rows };
  } catch (error) {
    return { rows, error };
  }
}
