import { InputError } from "../../base/input-error.js";
import { fieldOption, option, say } from "../../base/message.js";
import { entriesOf, REST } from "../../base/options.js";
import { list, quote } from "../../base/words.js";
import { listColumns } from "../../io/records/field-finder.js";
import { requireStepsUsed } from "../../io/records/reshape-options.js";
import { pickForSide, requireSides } from "../../io/records/sides.js";
import { type FieldName, type ReadOptions, SIDE_TABLE_FIELDS } from "./options.js";
import type { PlannedReading, Settings } from "./plan.js";
import type { ReadRun } from "./read-run.js";
import { hasFieldAt, type Run } from "./run.js";

/** A rule that governs nothing would leave the user believing that it was applied. */
export function requireRulesUsed(
  runs: readonly ReadRun[],
  { pass = [], fail = [], passAt, verdictKey }: ReadOptions,
): void {
  const nameFiles = (some: readonly ReadRun[]): string => list([...new Set(some.map(({ input }) => input.name))], 4);
  const marks = entriesOf(passAt);
  const sides = runs.flatMap(({ plan }) => plan.names);
  requireSides(passAt, sides, "passAt");
  const markedSides = Object.fromEntries(marks.map(([side]) => [side, side]));
  for (const [side, mark] of marks) {
    const governed = runs.filter((run) => pickForSide(markedSides, run.plan.names) === side);
    if (governed.length === 0 || governed.some(({ rulesUsed }) => rulesUsed.passAt)) continue;
    throw new InputError(
      say`${option("passAt")} of ${mark}${side === REST ? "" : ` for the ${side}`} governs nothing: no verdict in ${nameFiles(governed)} is a numeric score.
        Name the score's column with ${fieldOption("verdict")}, or leave out ${option("passAt")}. A pass_probability passes from 0.5 up; how sure it must be is a matter for a cutoff.`,
    );
  }
  requireSides(verdictKey, sides, "verdictKey");
  if (verdictKey !== undefined && !runs.some(({ rulesUsed }) => rulesUsed.verdictKey))
    throw new InputError(
      say`${option("verdictKey")} governs nothing: no verdict in ${nameFiles(runs)} is a judge's reply. Name the replies' column with ${fieldOption("verdict")}, or leave out ${option("verdictKey")}.`,
    );
  if ([pass, fail].flat().length > 0 && !runs.some(({ rulesUsed }) => rulesUsed.labels)) {
    throw new InputError(
      say`${option("pass")} and ${option("fail")} govern nothing: no verdict in ${nameFiles(runs)} is a label. Leave them out, or name the labels' column
        with ${fieldOption("verdict")}. Only true, false, yes and no apply to a recorded yes-or-no answer.`,
    );
  }
}

/** A setting with no side serves every file that has its path. If none has, it is misspelt. */
export function requireSettingsUsed(runs: readonly ReadRun[], { fields, select }: Settings): void {
  const columns = runs.map((run) => `${run.input.name}: ${listColumns(run.columns)}`).join(" ");
  requireStepsUsed(runs);
  const field = fields.find((own) => !own.side && own.value !== "" && !runs.some((run) => hasFieldAt(run, own)));
  if (field) {
    const naming =
      field.name === "system" ? say`${option("rankBy")} names` : say`${option("fields")} names for ${field.key}`;
    const mayBeBeside =
      SIDE_TABLE_FIELDS.includes(field.name as FieldName) &&
      field.name !== "id" &&
      runs.every(({ plan }) => plan.role !== "questions");
    const onSideTable = mayBeBeside ? say` If a side table has it, add ${option("questions")}.` : "";
    throw new InputError(say`No file has ${quote(field.value)}, which ${naming}.${onSideTable} ${columns}`);
  }
  const selection = select.find(({ key, side }) => !side && !runs.some((run) => run.selectedBy.includes(key)));
  if (selection) throw new InputError(`No file has ${quote(selection.name)} to select by. ${columns}`);
}

function requireOneRun({ input, runs, plan: { side } }: Run): void {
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

/** Scores from two graders are two measurements, and pooling them gives a figure that neither produced. */
function requireOneInstrument({ input, plan }: Run): void {
  if (input.instruments.length < 2) return;
  throw new InputError(
    say`${input.name} mixes graders: ${list(input.instruments.map(quote), 5)}. Pick one with
      ${option("select", { [`${plan.side}.${input.fields.instrument}`]: "IDENTITY" })}.`,
  );
}

export type RuleCheck = typeof requireRulesUsed;

/** Each file is one judge's run, and each option had a use. `checkRules` is for a caller with more runs under the same rules. */
export function requireFit(
  runs: readonly ReadRun[],
  reading: PlannedReading,
  checkRules: RuleCheck = requireRulesUsed,
): void {
  requireSettingsUsed(runs, reading);
  for (const run of runs) {
    requireOneRun(run);
    requireOneInstrument(run);
  }
  checkRules(runs, reading.options);
}
