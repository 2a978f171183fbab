import type { StudyPart } from "./parts.js";

/** Names what a question is not independent of: questions share a unit where any comparison puts them in one cluster. */
export type UnitOf = (id: string) => string;

export function linkUnits(parts: readonly StudyPart[]): UnitOf {
  const parents = new Map<string, string>();
  function rootOf(node: string): string {
    let root = node;
    while (parents.has(root)) root = parents.get(root) as string;
    if (root !== node) parents.set(node, root);
    return root;
  }
  for (const { questions } of parts) {
    for (const [id, { cluster }] of questions) {
      if (cluster === null) continue;
      const [own, shared] = [rootOf(`id ${id}`), rootOf(`cluster ${cluster}`)];
      if (own !== shared) parents.set(own, shared);
    }
  }
  return (id) => rootOf(`id ${id}`);
}
