#!/usr/bin/env node
import { createRequire } from "node:module";
import { CommanderError, Command as Program } from "commander";
import { InputError } from "../base/input-error.js";
import type { Command } from "../command/command.js";
import { sharingPipes } from "../io/files/pipes.js";
import { plainText } from "../report/plain-text.js";
import { addCommand } from "./command.js";
import { addNotebookCommands } from "./notebook-commands.js";
import { EXIT } from "./output.js";
import { clearProgress, print, showProgress } from "./terminal.js";

const readJson = createRequire(import.meta.url);
const { version, description } = readJson("../../package.json");

const program = new Program("recut")
  .description(description)
  .version(version)
  .exitOverride()
  .configureOutput({
    writeOut: print,
    outputError: (message, write) => write(`recut: ${plainText(message.trim().replace(/^error: /, ""))}\n`),
  })
  .addHelpText(
    "after",
    "\nExit codes: 0 done or passed, 1 a check failed, 2 bad input, usage or output, 3 inconclusive, 4 a bug in recut.",
  );

// Loading every command takes longer than a small analysis. So the build gives each a bundle of its own, and lists
// them for the help. The one that is asked for is the first argument, or the second after `help`.
for (const listed of readJson("./commands.json") as Command[]) {
  const isAskedFor = process.argv.slice(2, 4).includes(listed.name);
  const bundle = new URL(`recut-${listed.name}.js`, import.meta.url);
  addCommand(program, isAskedFor ? (await import(bundle.href)).default : listed);
}
addNotebookCommands(program);

for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    // A reader that stops early, such as `head`, is no fault.
    if (error.code === "EPIPE") return;
    if (stream === process.stdout) process.stderr.write(`recut: Cannot write standard output: ${error.message}\n`);
    // Set last, since the command may yet set a code of its own.
    process.once("exit", () => {
      process.exitCode = EXIT.badInput;
    });
  });
}

showProgress();
try {
  await sharingPipes(() => program.parseAsync());
} catch (error) {
  clearProgress();
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.pass : EXIT.badInput;
  } else if (error instanceof InputError) {
    process.stderr.write(`recut: ${plainText(error.message)}\n`);
    process.exitCode = EXIT.badInput;
  } else {
    process.stderr.write(
      `recut: this is a bug in recut, not in your input. Please report it.\n${error instanceof Error ? error.stack : error}\n`,
    );
    process.exitCode = EXIT.bug;
  }
}
