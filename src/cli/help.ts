import type { Command } from "commander";

/** `example` is the rest of a command line that runs from the package's folder. */
export function addCommand(program: Command, name: string, summary: string, example: string): Command {
  return program.command(name).description(summary).addHelpText("after", `\nExample:\n  recut ${name} ${example}`);
}
