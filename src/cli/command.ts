import { InvalidArgumentError, Option, type Command as Program } from "commander";
import { nameFlag, wordAsFlags } from "../base/flags.js";
import { InputError } from "../base/input-error.js";
import type { Message } from "../base/message.js";
import { omit } from "../base/objects.js";
import type { OptionSpec, OptionSpecs, OptionsOf } from "../base/option-specs.js";
import { present } from "../base/words.js";
import { type Command, TOPICS, type Usage } from "../command/command.js";
import { OUTPUT_OPTIONS, runCommand } from "./output.js";

function toFlag(name: string, { usage, help, parse, choices, heading, isRequired }: OptionSpec): Option {
  const option = new Option(`${nameFlag(name)} ${usage}`.trim(), help).makeOptionMandatory(isRequired === true);
  option.attributeName = () => name;
  // Commander would turn a flag that begins with "no" round, and make it true by default.
  option.negate = false;
  if (heading) option.helpGroup(heading);
  if (choices) return option.choices(choices);
  if (!parse) return option;
  return option.argParser((text, earlier) => {
    try {
      return parse(text, earlier as never);
    } catch (error) {
      throw error instanceof InputError ? new InvalidArgumentError(error.message) : error;
    }
  });
}

type Action<Options> = (
  paths: [string, ...string[]],
  options: Options,
  inFlags: (message: Message) => Message,
) => Promise<void>;

/** Gives the program a command's arguments, flags and help, and words its errors with those flags. */
export function declare<Specs extends OptionSpecs>(
  program: Program,
  usage: Usage<Specs>,
  act: Action<OptionsOf<Specs>>,
): void {
  const command = program.command(usage.name).description(usage.summary).helpGroup(TOPICS[usage.topic]);
  for (const [argument, help] of Object.entries(usage.arguments ?? {})) command.argument(argument, help);
  const flagged = Object.entries(usage.options).filter(([, spec]) => spec.usage !== null);
  for (const [name, spec] of flagged) command.addOption(toFlag(name, spec));
  command.addHelpText("after", `\nExample:\n  recut ${usage.name} ${usage.example}`);
  // An option that this command has no flag for stays as it is, which is how a study's file spells it.
  const inFlags = (message: Message): Message => wordAsFlags(message, (name) => flagged.some(([own]) => own === name));
  command.action(() =>
    act(command.args as [string], command.opts() as OptionsOf<Specs>, inFlags).catch((error: unknown) => {
      throw error instanceof InputError ? new InputError(inFlags(error.detail)) : error;
    }),
  );
}

export function addCommand(program: Program, command: Command): void {
  const lacking = present([!command.suites && ("junit" as const), command.hasNoTable && ("csv" as const)]);
  const outputs = omit(OUTPUT_OPTIONS, ...lacking);
  const usage: Usage = { ...command, options: { ...command.options, ...outputs } };
  declare(program, usage, (paths, given, inFlags) => runCommand(command, paths, given, inFlags));
}
