import type { Scale } from "../../base/scale.js";
import { byText } from "../../base/words.js";
import type { Row } from "./row.js";
import { type RunInFile, VerdictCounter } from "./verdict-counts.js";

const MOST_RUNS = 200;

/** Counts the rows of each run that a file holds. */
export class RunCensus {
  keys: readonly string[] = [];
  private readonly counters = new Map<string, VerdictCounter>();

  constructor(private readonly scale: Scale) {}

  add(record: Record<string, unknown>, row: Row): void {
    // A row that no scorer reached belongs to no run of its own.
    if (this.keys.length === 0 || this.keys.some((key) => record[key] === null)) return;
    const identity = JSON.stringify(
      this.keys.flatMap((key) => (record[key] === undefined ? [] : [[key, String(record[key])]])),
    );
    if (!this.counters.has(identity) && this.counters.size < MOST_RUNS)
      this.counters.set(identity, new VerdictCounter(this.scale));
    this.counters.get(identity)?.add(row);
  }

  get runs(): RunInFile[] {
    return [...this.counters]
      .sort(([a], [b]) => byText(a, b))
      .map(([identity, { counts }]) => ({ select: Object.fromEntries(JSON.parse(identity)), ...counts }));
  }
}
