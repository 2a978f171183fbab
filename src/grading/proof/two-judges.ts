import { resolve } from "node:path";
import { InputError } from "../../base/input-error.js";
import { fieldOption, type Message, option, say } from "../../base/message.js";
import type { InputInfo } from "../../base/result.js";
import { canonicalJson, quote } from "../../base/words.js";
import { looseName } from "../../io/records/paths.js";
import { type Source, unpack } from "../../io/records/records.js";
import { readEachRun } from "../pair/pair-runs.js";
import type { PlannedFile, PlannedReading } from "../read/plan.js";
import type { RunReader } from "../read/read-in-worker.js";
import type { SettledRun } from "../read/run.js";

/** One judge's run: where it came from, and what was read there. */
export interface ReadFile extends PlannedFile {
  readonly input: InputInfo;
}

export type SourcedRun = SettledRun & ReadFile;

/** `readEachRun`, for a caller that must tell whether two of the runs are one. */
export async function readSourcedRuns(reading: PlannedReading, read?: RunReader): Promise<SourcedRun[]> {
  return (await readEachRun(reading, read)).map((run, at) => ({ ...run, source: reading.files[at]?.source as Source }));
}

function findVerdictColumn({ input: { fields } }: ReadFile): string {
  return fields.verdict ?? fields.pass_probability ?? "";
}

/** All that decides which values of a source become one side's verdicts. */
function traceVerdicts(file: ReadFile): string {
  const [{ steps, select }, column] = [file.plan, findVerdictColumn(file)];
  const derived = steps.find((step) => looseName(step.column) === looseName(column));
  const selected = select.map(({ name, value }) => [name, value]);
  return canonicalJson({
    rows: steps.find((step) => step.option === "rows")?.text,
    column: derived?.text.trim() ?? column,
    selected: Object.fromEntries(selected),
  });
}

/** Whether two sides read the very same verdicts. */
function areOneRun(one: ReadFile, other: ReadFile): boolean {
  const [own, others] = [unpack(one.source, "reference"), unpack(other.source, "candidate")];
  const isOneSource = one.input.sha256 === null ? own.from === others.from : one.input.sha256 === other.input.sha256;
  return isOneSource && own.map === others.map && traceVerdicts(one) === traceVerdicts(other);
}

/** A copy may be a new run in which nothing changed, as in CI, so it gets a warning. Only the very same file is refused. */
export function checkTwoRuns(old: ReadFile, next: ReadFile, remedy: Message): Message[] {
  if (!areOneRun(old, next)) return [];
  if (resolve(old.input.name) !== resolve(next.input.name) && old.input.sha256 !== null)
    return [`${next.input.name} is an exact copy of ${old.input.name}. Check that it is the new run.`];
  throw new InputError(say`Both sides are the same rows of ${old.input.name}. ${remedy}`);
}

/** A run agrees with itself, which would prove any limit. `areTwins` says that the two have one set of probabilities. */
export function requireTwoJudges(reference: ReadFile, candidate: ReadFile, areTwins: boolean): void {
  const { name } = candidate.input;
  if (areTwins)
    throw new InputError(
      `${reference.input.name} and ${name} have the same verdict and probability on every row, so they are one run, which always agrees with itself. Give the trusted judge's own run.`,
    );
  if (!areOneRun(reference, candidate)) return;
  throw new InputError(
    say`Both judges' verdicts come from ${quote(findVerdictColumn(candidate))} in ${name}, and a column always agrees with itself. Give the trusted judge's own run.
      If one file holds both, tell them apart with ${fieldOption("reference.verdict")} or ${option("select", { "reference.COLUMN": "VALUE" })}.`,
  );
}
