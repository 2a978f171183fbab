/** Finds a value by several keys, as maps within maps do. Give the keys that vary least first. */
export class Trie<Value> {
  value: Value | undefined;
  /** Most keys are the same from row to row, so the last one is tried before the map. */
  private lastKey: unknown;
  private last: Trie<Value> | undefined;
  private branches: Map<unknown, Trie<Value>> | undefined;

  under(key: unknown): Trie<Value> {
    if (this.last !== undefined && key === this.lastKey) return this.last;
    if (this.last !== undefined) this.branches ??= new Map([[this.lastKey, this.last]]);
    let branch = this.branches?.get(key);
    if (branch === undefined) {
      branch = new Trie();
      this.branches?.set(key, branch);
    }
    this.lastKey = key;
    this.last = branch;
    return branch;
  }
}
