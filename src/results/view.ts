import { InputError } from "../base/input-error.js";
import type { Command } from "../command/command.js";
import type { View } from "../report/blocks.js";
import * as COMMANDS from "./commands.js";

type AnyResult = Parameters<(typeof COMMANDS)[keyof typeof COMMANDS]["view"]>[0];

/** What an analysis returns: any of them, or one by its command's name, as in `Result<"compare">`. */
export type Result<Analysis extends AnyResult["analysis"] = AnyResult["analysis"]> = Extract<
  AnyResult,
  { analysis: Analysis }
>;

const BY_NAME = new Map((Object.values(COMMANDS) as Command[]).map((command) => [command.name, command]));

export function findCommand(result: Result): Command {
  const command = BY_NAME.get(result?.analysis);
  if (command) return command;
  throw new InputError("Expected the result of an analysis, such as compare(pairing). Is an await missing?");
}

export function buildView(result: Result): View {
  return findCommand(result).view(result);
}
