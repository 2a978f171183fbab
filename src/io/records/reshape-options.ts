import { InputError } from "../../base/input-error.js";
import { type Message, option, say } from "../../base/message.js";
import { isRecord } from "../../base/objects.js";
import { entriesOf, REST } from "../../base/options.js";
import { quote } from "../../base/words.js";
import { nameStep, type Step } from "../expressions/step.js";
import type { FieldOptions } from "./file-options.js";
import { looseName } from "./paths.js";
import { keepForSide, requireSides, splitSide } from "./sides.js";

export const RESHAPE_OPTIONS = ["rows", "derive"] as const;

/** A step that had nothing to do in a file, and why. */
export interface IdleStep {
  readonly step: Step;
  readonly reason: Message;
}

/** `sides` are those that the command's files can have. */
export function listSteps({ rows, derive = {} }: FieldOptions, sides: readonly string[]): Step[] {
  if (rows !== undefined && typeof rows !== "string" && !isRecord(rows))
    throw new InputError(
      say`${option("rows")} is ${quote(rows)}; expected a JMESPath expression, or one for each side.`,
    );
  if (!isRecord(derive))
    throw new InputError(
      say`${option("derive")} is ${quote(derive)}; expected columns, each with a JMESPath expression.`,
    );
  requireSides(rows, sides, "rows");
  const steps = [
    ...entriesOf<string>(rows).map(
      ([key, text]): Step => ({ option: "rows", key, side: key === REST ? undefined : key, column: "", text }),
    ),
    ...Object.entries(derive).map(([key, text]): Step => {
      const { side, name } = splitSide(key, sides);
      return { option: "derive", key, side, column: name, text };
    }),
  ];
  for (const step of steps) {
    if (typeof step.text !== "string")
      throw new InputError(say`${nameStep(step)} is ${quote(step.text)}; expected a JMESPath expression, as text.`);
    const twin = steps.find((other) => other !== step && other.side === step.side && fillSameColumn(step, other));
    if (twin) throw new InputError(say`${nameStep(step)} is also given for ${quote(twin.key)}. Keep one.`);
  }
  return steps;
}

function fillSameColumn(one: Step, other: Step): boolean {
  return one.option === other.option && looseName(one.column) === looseName(other.column);
}

export function pickSteps(steps: readonly Step[], side: string | undefined): Step[] {
  return keepForSide(steps, side, fillSameColumn).filter(({ text }) => text.trim() !== "");
}

/** A step with no side serves every file that has what it reads. If none has, it is misspelt. */
export function requireStepsUsed(
  files: readonly { plan: { steps: readonly Step[] }; idleSteps: readonly IdleStep[] }[],
): void {
  const isSame = (one: Step, other: Step): boolean => one.option === other.option && one.key === other.key;
  for (const { step, reason } of files.flatMap(({ idleSteps }) => idleSteps)) {
    const serves = files.some(
      ({ plan, idleSteps }) =>
        plan.steps.some((other) => isSame(step, other)) && !idleSteps.some((idle) => isSame(step, idle.step)),
    );
    // A study's shared step may be for a side that one comparison reads its own way.
    const isReplaced = files.some(({ plan }) => plan.steps.some((own) => own.side && fillSameColumn(step, own)));
    if (!serves && !isReplaced) throw new InputError(reason);
  }
}
