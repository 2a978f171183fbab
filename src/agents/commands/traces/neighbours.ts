import { getOrInsert } from "../../../base/group-by.js";
import { splitIntoTerms } from "../../../runtime/search-terms.js";
import type { ToolDefinition } from "../../logs/messages/definitions.js";

export interface Neighbours {
  readonly tools: readonly [string, string];
  /** The cosine of their names' and descriptions' words, weighted by rarity. */
  readonly similarity: number;
}

const ALIKE = 0.6;
const MOST_PAIRS = 15;
/** A word that this many tools share tells little, and would make the comparison quadratic. */
const MOST_SHARERS = 200;

export function neighboursAmong(tools: readonly ToolDefinition[]): Neighbours[] {
  const terms = tools.map(({ name, description }) => new Set(splitIntoTerms(`${name} ${description}`)));
  const holders = new Map<string, number[]>();
  for (const [index, own] of terms.entries()) for (const term of own) getOrInsert(holders, term, () => []).push(index);
  const weightOf = (term: string): number => Math.log(1 + tools.length / (holders.get(term)?.length ?? 1)) ** 2;
  const lengths = terms.map((own) => Math.sqrt([...own].reduce((total, term) => total + weightOf(term), 0)));
  const pairs = terms.flatMap((own, index) => {
    const products = new Map<number, number>();
    for (const term of own) {
      const others = holders.get(term) ?? [];
      for (const other of others.length > MOST_SHARERS ? [] : others)
        if (other > index) products.set(other, (products.get(other) ?? 0) + weightOf(term));
    }
    return [...products]
      .map(
        ([other, product]): Neighbours => ({
          tools: [tools[index]?.name ?? "", tools[other]?.name ?? ""],
          similarity: product / ((lengths[index] ?? 1) * (lengths[other] ?? 1)),
        }),
      )
      .filter(({ similarity }) => similarity >= ALIKE);
  });
  return pairs.sort((a, b) => b.similarity - a.similarity).slice(0, MOST_PAIRS);
}
