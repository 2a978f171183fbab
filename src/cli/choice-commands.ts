import type { ChooseOptions } from "../grading/commands/choose/choose.js";
import type { WatchOptions } from "../grading/commands/watch/watch.js";
import { withShortNames } from "../report/method.js";
import type { Definition } from "./command.js";
import { ANSWERS, DELTA, ENGINE, flag, JUNIT, OUTPUT_FLAGS, QUESTIONS, RANK_BY, REPEAT, RUN_FLAGS } from "./flags.js";
import { EXIT } from "./output.js";
import { numberFlag, pathFlag, stagePrices } from "../base/parsers.js";
import { MODEL_2 } from "./runs.js";

const choose: Definition = {
  usage: "choose <reference> <candidates...>",
  summary: "the cheapest grader and cutoff that is proved safe, and what it saves",
  arguments: ["the trusted grader's run", "one run for each cheap grader, which takes its file's name"],
  example: `${MODEL_2} --max-flipped 0.01 --price first=0.000033 --price reference=0.014`,
  flags: [
    flag("--max-flipped <share>", "the share of all verdicts that may differ from the reference's", numberFlag),
    flag("--max-shift <share>", "the most that the pass rate may move, up or down", numberFlag),
    flag("--max-missed <share>", "the share of the reference's fails that may pass", numberFlag),
    DELTA,
    flag(
      "--price <stage[.name]=dollars>",
      "dollars a verdict: reference=0.014, first=0.0001, or first.NAME=0.0001 for one candidate",
      stagePrices,
      "prices",
    ),
    flag("--out <file>", "write the choice as a pass bar", pathFlag),
    ...[RANK_BY, ...RUN_FLAGS, QUESTIONS, REPEAT, ANSWERS, ENGINE, ...OUTPUT_FLAGS],
  ],
  async run([reference, ...candidates], options: Omit<ChooseOptions, "reference" | "candidates">, output) {
    const { choose } = await import("../grading/commands/choose/choose.js");
    // A report that cannot be written is refused before the bar is.
    const { out, questions, repeat } = options;
    const kept = [reference, candidates, questions, repeat, out, out && `${out}.lock`].flat();
    await output.protect(...kept.filter((path) => typeof path === "string"));
    await output.emit(await choose({ reference, candidates, ...options }));
  },
};

const watch: Definition = {
  usage: "watch <logs...>",
  summary: "raise an alarm when a live grader's audits show a drift",
  arguments: ["the logs of a two-stage grader, oldest first, each of one whole run"],
  example: "data/audited-1.jsonl data/audited-2.jsonl --target 0.99",
  flags: [
    flag("--bar <file>", "the pass bar whose limits to watch"),
    flag("--target <agreement>", "in its place, the agreement that handled rows must keep", numberFlag),
    flag("--delta <chance>", "the risk of ever raising a false alarm (default: 0.05)", numberFlag),
    ...[...RUN_FLAGS, QUESTIONS, ...OUTPUT_FLAGS, JUNIT],
  ],
  async run(logs, { junit, ...options }: WatchOptions & { junit?: string }, output) {
    const { watch } = await import("../grading/commands/watch/watch.js");
    const { toWatchSuite } = await import("../grading/commands/watch/view.js");
    const { junitXml } = await import("../grading/blocks/review-suite.js");
    const result = await watch(logs, options);
    await output.emit(result, [
      junit,
      () => junitXml([toWatchSuite(result, withShortNames(result).map(output.inFlags))]),
    ]);
    if (result.outcome === "alarm") process.exitCode = EXIT.failed;
  },
};

export const CHOICE_COMMANDS = [choose, watch];
