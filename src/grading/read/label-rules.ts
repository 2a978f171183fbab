import { InputError } from "../../base/input-error.js";
import { fieldOption, option, say } from "../../base/message.js";
import { entriesOf, REST } from "../../base/options.js";
import type { InputInfo } from "../../base/result.js";
import { list } from "../../base/words.js";
import { pickForSide, requireSides } from "../../io/records/sides.js";
import type { LabelOptions } from "./labels.js";
import { listSides, type Role } from "./options.js";

/** Which of the user's rules for verdicts had anything to govern in one file. */
export interface RulesUsed {
  readonly labels: boolean;
  readonly passAt: boolean;
  readonly verdictKey: boolean;
}

export interface RuledRun {
  readonly input: InputInfo;
  readonly rulesUsed: RulesUsed;
}

/** A rule that governs nothing would leave the user believing that it was applied. */
export function requireRulesUsed(
  runs: readonly RuledRun[],
  { pass = [], fail = [], passAt, verdictKey }: LabelOptions,
): void {
  const nameFiles = (some: readonly RuledRun[]): string => list([...new Set(some.map(({ input }) => input.name))], 4);
  const marks = entriesOf(passAt);
  const sidesOf = ({ input }: RuledRun): string[] => listSides(input.role as Role);
  requireSides(passAt, runs.flatMap(sidesOf), "passAt");
  const markedSides = Object.fromEntries(marks.map(([side]) => [side, side]));
  for (const [side, mark] of marks) {
    const governed = runs.filter((run) => pickForSide(markedSides, sidesOf(run)) === side);
    if (governed.length === 0 || governed.some(({ rulesUsed }) => rulesUsed.passAt)) continue;
    throw new InputError(
      say`${option("passAt")} of ${mark}${side === REST ? "" : ` for the ${side}`} governs nothing: no verdict in ${nameFiles(governed)} is a numeric score.
        Name the score's column with ${fieldOption("verdict")}, or leave out ${option("passAt")}. A pass_probability passes from 0.5 up; how sure it must be is a matter for a cutoff.`,
    );
  }
  requireSides(verdictKey, runs.flatMap(sidesOf), "verdictKey");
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
