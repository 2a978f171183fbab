import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import type { Scale } from "../../base/scale.js";
import { byText, list } from "../../base/words.js";
import type { Row } from "./row.js";
import type { Run } from "./run.js";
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

export function requireOneRun({ input, runs, plan: { side } }: Run): void {
  if (runs.length < 2) return;
  const differing = Object.keys(runs[0]?.select ?? {}).filter(
    (key) => new Set(runs.map(({ select }) => select[key])).size > 1,
  );
  const choices = runs.map(({ select }) =>
    option("select", Object.fromEntries(differing.map((key) => [`${side}.${key}`, select[key]]))),
  );
  throw new InputError(
    say`${input.name} holds ${runs.length} runs. Pick one of: ${list(choices, 8)}. Without "${side}." a choice holds for every file.`,
  );
}
