import { InputError, LayoutError } from "../../base/input-error.js";
import { provesItself } from "../../base/instrument.js";
import { fieldOption, type Message, option, say } from "../../base/message.js";
import { isPassFail } from "../../base/scale.js";
import { list, plural, quote } from "../../base/words.js";
import { placeIn } from "../../io/files/place.js";
import { listColumns } from "../../io/records/field-finder.js";
import { looseName } from "../../io/records/paths.js";
import { listNumbers } from "./number-column.js";
import { isRated } from "./ratings.js";
import { amountsAt, kindAt, placeAt, type RowTable } from "./row-table.js";
import { hasFieldAt, type Run } from "./run.js";

/** The columns that a run cannot do without, and those that the user said it has. */
export function requireColumns(run: Run, hasResponses: boolean): void {
  const { input, columns, plan } = run;
  const { name, role, fields } = input;
  const missing = plan.ownFields.find((setting) => !hasFieldAt(run, setting));
  if (missing) {
    const finding = say`${name} has no ${quote(missing.value)}, which ${option("fields")} names for ${missing.key}. ${listColumns(columns)}`;
    throw ["id", "verdict", "pass_probability"].includes(missing.name)
      ? new LayoutError(finding, "")
      : new InputError(finding);
  }
  const needed = role === "questions" ? ["category", "truth", "cluster", "system"] : ["verdict", "pass_probability"];
  if (role === "answers" || hasResponses || needed.some((field) => field in fields)) return;
  if (role === "questions")
    throw new InputError(
      say`${name} has no category, truth or cluster. Name one, such as ${fieldOption("category")}. ${listColumns(columns)}`,
    );
  throw new LayoutError(
    `${name} has no verdict. ${listColumns(columns)}`,
    say`Name it with ${fieldOption("verdict")}, or the probability of a pass with ${fieldOption("pass_probability")}.`,
  );
}

function countUnlikely(table: RowTable): { fails: number; unlikelyFails: number; unlikely: number; example: number } {
  const counts = { fails: 0, unlikelyFails: 0, unlikely: 0, example: 0 };
  if (!listNumbers(table.probability).some((probability) => probability < 0.5)) return counts;
  for (let index = 0; index < table.ids.count; index += 1) {
    const [{ firstVerdict }, { probability, rows }] = [kindAt(table, index), amountsAt(table, index)];
    if (probability === null || firstVerdict === null) continue;
    if (firstVerdict === "fail") counts.fails += rows;
    if (probability >= 0.5) continue;
    counts.unlikely += rows;
    counts.example ||= placeAt(table, index);
    if (firstVerdict === "fail") counts.unlikelyFails += rows;
  }
  return counts;
}

/** Of two options, the one that a grader chose has at least half. A column that says otherwise is something else. */
export function checkProbabilities({ input, table, where, columns, plan }: Run): Message[] {
  const column = input.fields.probability;
  if (input.role !== "candidate" || column === undefined || !isPassFail(table.scale)) return [];
  // The runtime's log holds the probability of the option chosen, which among three or more can be under a half.
  if (columns.includes("request_hash") && "first_verdict" in input.fields && "decided_by" in input.fields) return [];
  const { fails, unlikelyFails, unlikely, example } = countUnlikely(table);
  const remedy = say`read it with ${fieldOption(`${plan.side}.pass_probability`, column)}`;
  if (fails >= 5 && unlikelyFails === fails) {
    throw new InputError(
      say`${placeIn(where, example)}: all ${fails} failing rows have a probability under 0.5, so ${quote(column)} is
        the probability of a pass, not of the verdict given. To use it, ${remedy}.`,
    );
  }
  if (looseName(column).endsWith("confidence")) {
    return [
      `${input.name}: ${quote(column)} is read as the probability. Jev's confidence is not its probability: with two options, a probability of 0.95 is a confidence of 0.90.`,
    ];
  }
  if (unlikely === 0) return [];
  return [
    say`${input.name} gives its own verdict a probability under 0.5 on ${plural(unlikely, "row")}, first at ${placeIn(where, example)}.
      If the column is the probability of a pass, ${remedy}.`,
  ];
}

export function checkTolerance({ input, table }: Run): Message[] {
  const stated = Number(input.instruments.find(provesItself)?.match(/,tolerance=(\d+)$/)?.[1] ?? table.scale.tolerance);
  if (stated === table.scale.tolerance || input.role === "answers") return [];
  return [
    say`${input.name} was graded to within ${plural(stated, "step")}. To read it so, add ${option("tolerance", stated)}.`,
  ];
}

export function checkLabels({ input, table }: Run): Message[] {
  if (input.role !== "questions" || !("truth" in input.fields)) return [];
  if (table.kinds.some(isRated)) return [];
  return [
    say`No row of ${input.name} has a label in ${quote(input.fields.truth)}. If they are in another column, add ${fieldOption("truth")}.`,
  ];
}

/** Two judges of one thing may well have two names, so this is no error. To select each is to say that it is meant. */
export function warnOfOtherScorers(runs: readonly Run[]): Message[] {
  const [first, ...others] = runs.flatMap(({ input, scorers }) =>
    scorers?.names.length ? { ...scorers, file: input.name } : [],
  );
  if (!first) return [];
  const other = others.find(
    ({ names, isSelected }) => !(isSelected && first.isSelected) && String(names) !== String(first.names),
  );
  if (!other) return [];
  return [
    say`The verdicts of ${first.file} are those of ${list(first.names, 8, quote)}, and the verdicts of ${other.file} those of ${list(other.names, 8, quote)}.
      Unless these judge the same thing, the runs cannot be compared. If they do, name each file's ${other.key} with ${option("select")}.`,
  ];
}
