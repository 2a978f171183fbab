import type { Command } from "commander";
import type { SweepOptions } from "../grading/sweep.js";
import {
  type CompareFlags,
  compareOptions,
  numberList,
  type PairFlags,
  pairOptions,
  type ReadFlags,
  readOptions,
  withClaimFlags,
  withCutoffFlag,
  withGroupFlag,
  withPairFlags,
  withPriceFlags,
  withReadFlags,
} from "./flags.js";
import { addCommand } from "./help.js";
import { emit, type OutputFlags, withOutputFlags } from "./output.js";

export function withRunArguments(command: Command): Command {
  return command
    .argument("<reference>", "the trusted grader's run; or, alone, a live two-stage log")
    .argument("[candidate]", "the run under test");
}

export function addGradingCommands(program: Command): void {
  program.commandsGroup("Measure a cheap grader:");

  const describe = addCommand(
    program,
    "describe",
    "what a file holds, and which column became which field",
    "data/model2-live.jsonl",
  );
  withOutputFlags(withReadFlags(describe.argument("<file>", "a run"))).action(
    async (file: string, flags: ReadFlags & OutputFlags) => {
      const { describeRun } = await import("../read/pair-runs.js");
      await emit(await describeRun(file, readOptions(flags)), flags);
    },
  );

  const compare = addCommand(
    program,
    "compare",
    "agreement, its direction, the floor and the cost, at one cutoff",
    "data/model2-reference.jsonl data/model2-live.jsonl --cutoff 0.95",
  );
  withPriceFlags(
    withGroupFlag(
      withCutoffFlag(
        withRunArguments(compare),
        "the lowest probability that stands, or never; a slice without one goes to the reference",
      ),
    ),
  );
  withOutputFlags(withPairFlags(compare)).action(
    async (first: string, second: string | undefined, flags: PairFlags & CompareFlags & OutputFlags) => {
      const [{ pairRuns }, analysis] = await Promise.all([
        import("../read/pair-runs.js"),
        import("../grading/compare.js"),
      ]);
      await emit(analysis.compare(await pairRuns(pairOptions(first, second, flags)), compareOptions(flags)), flags);
    },
  );

  const sweep = addCommand(
    program,
    "sweep",
    "coverage, agreement and cost at every cutoff",
    "data/model2-reference.jsonl data/model2-live.jsonl --price first=0.000033 --price reference=0.014",
  );
  withPriceFlags(
    withGroupFlag(withCutoffFlag(withRunArguments(sweep), "the cutoff that the report shows in full")),
  ).option("--cutoffs <a,b>", "the cutoffs to try (default: every recorded probability)", numberList);
  withClaimFlags(sweep, "certify the loosest cutoff that shows this agreement").option(
    "--bar <file>",
    "open at a pass bar's cutoffs, and judge each re-cut in the report",
  );
  withOutputFlags(withPairFlags(sweep)).action(
    async (
      first: string,
      second: string | undefined,
      flags: PairFlags &
        CompareFlags &
        OutputFlags &
        Pick<SweepOptions, "cutoffs" | "target" | "delta"> & { bar?: string },
    ) => {
      const [{ pairRuns }, analysis] = await Promise.all([
        import("../read/pair-runs.js"),
        import("../grading/sweep.js"),
      ]);
      const options = { ...compareOptions(flags), cutoffs: flags.cutoffs, target: flags.target, delta: flags.delta };
      const runs = pairOptions(first, second, flags);
      if (flags.bar === undefined) return emit(analysis.sweep(await pairRuns(runs), options), flags);
      const { sweepWithBar } = await import("../documents/sweep-with-bar.js");
      await emit(await sweepWithBar(flags.bar, runs, options), flags);
    },
  );
}
