import type { Command, Option } from "commander";
import { wordAsFlags } from "../base/flags.js";
import { InputError } from "../base/input-error.js";
import { Output } from "./output.js";

/** Flags in, one library call, a renderer out. `run` loads its own code, so that a command starts quickly. */
export interface Definition {
  /** With its arguments, such as `gate <file>`. */
  readonly usage: string;
  readonly summary: string;
  /** What each argument is, in order. */
  readonly arguments?: readonly string[];
  /** The rest of a command line that runs from the package's folder. */
  readonly example: string;
  readonly flags: readonly Option[];
  /** `options` holds every flag but those of the output, under the library's names. */
  run(paths: [string, ...string[]], options: never, output: Output): Promise<void>;
}

export function addCommands(program: Command, heading: string, definitions: readonly Definition[]): void {
  program.commandsGroup(heading);
  for (const definition of definitions) {
    const [name = "", ...names] = definition.usage.split(" ");
    const command = program.command(name).description(definition.summary);
    for (const [at, argument] of names.entries()) command.argument(argument, definition.arguments?.[at]);
    for (const option of definition.flags) command.addOption(option);
    command.addHelpText("after", `\nExample:\n  recut ${name} ${definition.example}`);
    command.action(async () => {
      const { brief, json, html, markdown, csv, ...options } = command.opts();
      // An option that this command has no flag for stays as it is, which is how a study's file spells it.
      const inFlags = (message: string): string =>
        wordAsFlags(message, (long) => definition.flags.some((own) => own.long === long));
      const couldUseEngine =
        definition.flags.some(({ long }) => long === "--engine") && !options.engine && !options.tally;
      const output = new Output({ brief, json, html, markdown, csv }, inFlags, couldUseEngine);
      const run = (): Promise<void> => definition.run(command.args as [string], options as never, output);
      await output.collect(run).catch((error: unknown) => {
        throw error instanceof InputError ? new InputError(inFlags(error.message)) : error;
      });
    });
  }
}
