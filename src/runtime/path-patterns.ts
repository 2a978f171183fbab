import { getOrInsert } from "../base/group-by.js";

/** Patterns as a tree of their steps, so that a path meets only those that begin as it does. */
interface Branch {
  readonly next: Map<string, Branch>;
  /** The pattern that ends here. */
  pattern?: string;
}

const INDEX = /^\[\d+\]$/;

/** `items[0].id` is `$items`, `[0]` and `.id`. The `$` is the root, which the empty pattern names. */
function splitSteps(path: string): string[] {
  return `$${path}`.split(/(?=[.[])/);
}

function buildTree(patterns: readonly string[]): Branch {
  const root: Branch = { next: new Map() };
  for (const pattern of patterns) {
    let branch = root;
    for (const step of splitSteps(pattern)) branch = getOrInsert(branch.next, step, () => ({ next: new Map() }));
    branch.pattern = pattern;
  }
  return root;
}

/** A pattern covers all that is under it, and `[*]` stands for any index. */
function findCovering(root: Branch, path: string): string[] {
  const covering: string[] = [];
  let branches = [root];
  for (const step of splitSteps(path)) {
    const spellings = INDEX.test(step) ? [step, "[*]"] : [step];
    branches = branches.flatMap(({ next }) => spellings.flatMap((spelling) => next.get(spelling) ?? []));
    for (const { pattern } of branches) if (pattern !== undefined) covering.push(pattern);
  }
  return covering;
}

export function buildMatcher(patterns: readonly string[]): (path: string) => boolean {
  const tree = buildTree(patterns);
  return (path) => patterns.length > 0 && findCovering(tree, path).length > 0;
}

export function patternsMatchingNone(patterns: readonly string[], paths: readonly string[]): string[] {
  if (patterns.length === 0) return [];
  const tree = buildTree(patterns);
  const matched = new Set(paths.flatMap((path) => findCovering(tree, path)));
  return patterns.filter((pattern) => !matched.has(pattern));
}
