import { type Message, option, say } from "../../base/message.js";
import { REST } from "../../base/options.js";
import { quote } from "../../base/words.js";

/** One expression, with what the user gave it for. */
export interface Step {
  readonly option: "rows" | "derive";
  /** Its key in that option, as the user wrote it. */
  readonly key: string;
  readonly side: string | undefined;
  /** The column that it adds; empty for `rows`. */
  readonly column: string;
  /** Empty for none, which exempts a side from a shared step. */
  readonly text: string;
}

export function nameStep(step: Step): Message {
  return step.key === REST ? option("rows") : say`${option(step.option)} for ${quote(step.key)}`;
}

/** The expression is quoted whole and unescaped, as it was typed. */
export function quoteStep(step: Step): Message {
  return say`the expression "${step.text}" of ${nameStep(step)}`;
}
