import { InputError } from "../../../base/input-error.js";
import { fieldOption, option, say } from "../../../base/message.js";
import type { InputInfo } from "../../../base/result.js";
import { canonicalJson, quote } from "../../../base/words.js";
import { looseName } from "../../../io/records/paths.js";
import { type Source, unpack } from "../../../io/records/records.js";
import { requireProbabilities } from "../../measure/curve.js";
import { planRuns } from "../../pair/pair-runs.js";
import type { Pairing } from "../../pair/pairing.js";
import type { ReadOptions } from "../../read/options.js";
import type { ReadingPlan } from "../../read/plan.js";

type TwoRuns = ReadOptions & Readonly<Record<"reference" | "candidate", Source>>;

/** All that decides which values of a source become one side's verdicts. */
function traceVerdicts({ steps, select }: ReadingPlan, column: string): string {
  const derived = steps.find((step) => looseName(step.column) === looseName(column));
  const selected = select.map(({ name, value }) => [name, value]);
  return canonicalJson({
    rows: steps.find((step) => step.option === "rows")?.text,
    column: derived?.text.trim() ?? column,
    selected: Object.fromEntries(selected),
  });
}

function areOneSource(runs: TwoRuns, reference: InputInfo, candidate: InputInfo): boolean {
  const [trusted, cheap] = [unpack(runs.reference, "reference"), unpack(runs.candidate, "candidate")];
  const haveSameRows = reference.sha256 === null ? trusted.from === cheap.from : reference.sha256 === candidate.sha256;
  return haveSameRows && trusted.map === cheap.map;
}

/** A column agrees with itself at every cutoff, which would prove any limit. */
export function requireTwoJudges(runs: TwoRuns, pairing: Pairing): void {
  const [reference, candidate] = pairing.inputs as readonly [InputInfo, InputInfo];
  if (pairing.areTwins)
    throw new InputError(
      `${reference.name} and ${candidate.name} have the same verdict and probability on every row, so they are one run, which always agrees with itself. Give the trusted judge's own run first.`,
    );
  const [trusted, cheap] = [reference, candidate].map(({ fields }) => fields.verdict ?? fields.pass_probability ?? "");
  const traces = planRuns(runs).files.map(({ plan }, at) => traceVerdicts(plan, [trusted, cheap][at] ?? ""));
  const isOneColumn = areOneSource(runs, reference, candidate) && traces[0] === traces[1];
  if (!isOneColumn) return;
  requireProbabilities(pairing);
  throw new InputError(
    say`Both judges' verdicts come from ${quote(cheap)} in ${candidate.name}, and a column always agrees with itself. Give the trusted judge's own run first.
      If one file holds both, tell them apart with ${fieldOption("reference.verdict")} or ${option("select", { "reference.COLUMN": "VALUE" })}.`,
  );
}
