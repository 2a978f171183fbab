import { fieldOption, option, say } from "../../../base/message.js";
import { isPassFail, type Scale } from "../../../base/scale.js";
import { count, list, type Maybe, plural, quote } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { type Column, note, section, shownOf, table, type View } from "../../../report/blocks.js";
import { frame } from "../../../report/frame.js";
import { subtitleOf } from "../../../report/method.js";
import { probabilityText } from "../../../report/numbers.js";
import { scoreText } from "../../blocks/scale-words.js";
import { MOST_CATEGORIES } from "../../blocks/slices.js";
import type { RunInFile, VerdictCounts } from "../../read/verdict-counts.js";
import type { DescribeResult } from "./describe.js";

/** With more, a column for each would not fit. */
const MOST_VERDICT_COLUMNS = 11;

function listCountColumns(scale: Scale): Maybe<Column<VerdictCounts>>[] {
  const shown = isPassFail(scale)
    ? [["Passed", 1] as const, ["Failed", 0] as const]
    : scale.labels.map((label, step) => [label, step] as const);
  return [
    ["Rows", ({ rows }) => count(rows)],
    ...(shown.length <= MOST_VERDICT_COLUMNS ? shown : []).map(
      ([label, step]): Column<VerdictCounts> => [label, ({ verdicts }) => count(verdicts[step] ?? 0)],
    ),
    ["Ungraded", ({ ungraded }) => count(ungraded)],
    scale.ordered && [isPassFail(scale) ? "Pass rate" : "Mean score", ({ meanScore }) => scoreText(scale, meanScore)],
  ];
}

function describeVerdicts({ scale, verdicts, passed, failed }: DescribeResult): string {
  if (passed !== null && failed !== null) return `${count(passed)} passed, ${count(failed)} failed`;
  const given = scale.labels.flatMap((label, step) =>
    verdicts[step] ? `${count(verdicts[step])} graded ${quote(label)}` : [],
  );
  const shown =
    given.length > MOST_VERDICT_COLUMNS ? [...given.slice(0, MOST_VERDICT_COLUMNS), "other verdicts"] : given;
  return shown.join(", ") || "0 graded";
}

function answerDescribe(result: DescribeResult): Answer {
  const { rows, ids, ungraded, probabilities, decidedBy } = result;
  const instruments = result.inputs[0]?.instruments ?? [];
  return {
    headline: `The file has ${plural(rows, "row")}: ${describeVerdicts(result)} and ${count(ungraded)} ungraded.`,
    support: [
      ids < rows &&
        result.runs.length < 2 &&
        `They have only ${plural(ids, "distinct id")}: the file holds retries or several runs, or its id needs another column.`,
      probabilities
        ? `${count(probabilities.rows)} have a probability, with ${plural(probabilities.distinct, "distinct value")} from ${probabilityText(probabilities.lowest)} to ${probabilityText(probabilities.highest)}.`
        : "None has a probability.",
      instruments.length > 1 && `It mixes judges: ${list(instruments, 5)}.`,
      decidedBy &&
        `The cheap judge decided ${count(decidedBy.first)} and the trusted judge ${count(decidedBy.reference)}.`,
    ],
    next: say`if that is what the file holds, give it to \`recut choose\` or \`recut compare\`, with the same options.`,
  };
}

export function viewDescribe(result: DescribeResult): View {
  const { scale, categories, fields } = result;
  const used = new Set(Object.values(fields).flatMap((path) => [path, ...path.split(/[+.]/)]));
  const unused = result.columns.filter((column) => !used.has(column));
  const detail = [
    section("ungraded", "Ungraded rows", [
      table("Ungraded rows by reason", result.ungradedReasons, [
        ["Reason", ({ reason }) => reason],
        ["Rows", ({ rows }) => count(rows)],
      ]),
    ]),
    section("runs", "Runs in this file", [
      table<RunInFile>("Runs", result.runs.length > 1 ? result.runs : [], [
        ["To pick it", ({ select }) => ({ text: option("select", select) }), "code"],
        ...listCountColumns(scale),
      ]),
    ]),
    section("fields", "Fields", [
      table("Fields", Object.entries(fields), [
        ["Field", ([field]) => field],
        ["Read from", ([, column]) => column, "code"],
      ]),
      note(unused.length > 0 && say`Not read: ${list(unused, 30)}. To use one, add ${fieldOption("NAME")}.`),
    ]),
    section("categories", "Categories", [
      table<DescribeResult["categories"][number]>("Verdicts by category", categories.slice(0, MOST_CATEGORIES), [
        ["Category", ({ category }) => category],
        ...listCountColumns(scale),
      ]),
      note(shownOf(categories.length, MOST_CATEGORIES)),
    ]),
  ];
  const subtitle = `${subtitleOf(result.inputs)}, read as ${result.format}`;
  return frame(result, { title: "Run description", subtitle, answer: answerDescribe(result), detail, terms: [] });
}
