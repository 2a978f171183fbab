import { getOrInsert } from "../../../base/group-by.js";
import type { StudyPart } from "./parts.js";

/** Numbers what a question is not independent of: questions share a unit where any comparison puts them in one cluster. */
export type UnitOf = (id: string) => number;

export function linkUnits(parts: readonly StudyPart[]): UnitOf {
  const parents = new Map<string, string>();
  function rootOf(node: string): string {
    let root = node;
    while (parents.has(root)) root = parents.get(root) as string;
    if (root !== node) parents.set(node, root);
    return root;
  }
  for (const { questions } of parts) {
    for (const [id, { clusterHash }] of questions) {
      if (clusterHash === null) continue;
      const [own, shared] = [rootOf(`id ${id}`), rootOf(`cluster ${clusterHash}`)];
      if (own !== shared) parents.set(own, shared);
    }
  }
  const numbers = new Map<string, number>();
  return (id) => getOrInsert(numbers, rootOf(`id ${id}`), () => numbers.size);
}
