import { basename, resolve } from "node:path";
import { InputError } from "../../base/input-error.js";
import { fieldOption, type Message, MessageSet, option, say } from "../../base/message.js";
import type { InputInfo } from "../../base/result.js";
import type { Direction } from "../../base/scale.js";
import { quote } from "../../base/words.js";
import { idAt } from "../read/id-list.js";
import { numberAt } from "../read/number-column.js";
import { matchIn, type SettledRun } from "../read/run.js";
import type { AmountsFeed } from "./amounts.js";
import { countQuestions } from "./count-questions.js";
import { byImportance, type Disagreement } from "./disagreements.js";
import { idOf, listQuestions, pairKindAt, type Questions } from "./join.js";
import { settleLabelDraw } from "./label-draw.js";
import { areTwinFiles, otherQuestionsMessage, warningsOn } from "./pairing-warnings.js";
import { nameRows } from "./runs.js";
import { findDisagreement, isCheckable, isJoined, trustedVerdict, type WholeTally } from "./tally.js";

export interface UngradedReason {
  readonly role: "reference" | "candidate";
  readonly reason: string;
  readonly rows: number;
}

/**
 * Two runs, joined and reduced to counts. Every analysis starts from one, and none reads a file again. Outside recut it
 * is opaque: pass it on, since its fields may change.
 */
export interface Pairing {
  readonly source: "runs" | "tally";
  readonly tally: WholeTally;
  /** Rows that a retry, or the rule for duplicates, replaced. A stored tally knows neither this nor the next. */
  readonly superseded: number | null;
  readonly mismatchedLabels: number | null;
  /** Why rows have no verdict, in each judge's run. Rows that a retry replaced are counted, and a stored tally has none. */
  readonly ungradedReasons: readonly UngradedReason[];
  /** The two files hold one run. */
  readonly areTwins?: boolean;
  /** The rows of the trusted judge's run that a cheap judge decided. */
  readonly cheapVerdictsTrusted?: number;
  /** All of them, whatever their probability, in order of importance. */
  readonly disagreements: readonly Disagreement[];
  readonly inputs: readonly InputInfo[];
  readonly warnings: readonly Message[];
  /** The arguments that read these runs on the command line. Null where only the library can. */
  readonly commandLine: string | null;
}

/** pandas writes a column of whole numbers as 1.0 once any of them is missing. */
function explainDecimalIds(run: SettledRun, other: SettledRun): Message | undefined {
  const listFirstIds = ({ table }: SettledRun): string[] =>
    Array.from({ length: Math.min(table.ids.count, 100) }, (_, index) => idAt(table.ids, index));
  const { name, fields } = run.input;
  const isDecimal = listFirstIds(run).every((id) => /^-?\d+\.0$/.test(id));
  if (!isDecimal || !listFirstIds(other).every((id) => /^-?\d+$/.test(id))) return undefined;
  const remedy = option("derive", {
    [`${run.plan.side}.${fields.id}`]: `to_number(${JSON.stringify(fields.id)})`,
  });
  return say`${name} writes whole numbers as decimals, as pandas does in a column that had a gap. Save them as integers, or add ${remedy}.`;
}

export function requireCommonIds(run: SettledRun, other: SettledRun, nameRow: (id: string) => string): void {
  for (let index = 0; index < run.table.ids.count; index += 1) if (matchIn(other, run.table, index) >= 0) return;
  const someIds = ({ input, table }: SettledRun): string =>
    `${input.name} has ${[0, 1, 2]
      .slice(0, table.ids.count)
      .map((index) => quote(nameRow(idAt(table.ids, index))))
      .join(", ")} (from ${quote(input.fields.id)})`;
  const remedy =
    explainDecimalIds(run, other) ??
    explainDecimalIds(other, run) ??
    say`If another column names the question, give it: ${fieldOption("id")}, or ${fieldOption(`${run.plan.side}.id`)} for one side.`;
  const firstId = idAt(run.table.ids, 0);
  const onHashes =
    nameRow(firstId) === firstId ? "" : say`, and shown as hashes unless a comparison has ${option("answers")}`;
  throw new InputError(
    say`No id is in both files: ${someIds(run)}, and ${someIds(other)}. Ids are compared as text${onHashes}. ${remedy}`,
  );
}

/** A file that is given twice would be two raters who always agree. */
function requireDistinctRaters(questions: readonly SettledRun[]): void {
  const raters = questions.flatMap(({ input }) => ("truth" in input.fields && input.sha256 ? resolve(input.name) : []));
  const twice = raters.find((path, at) => raters.indexOf(path) < at);
  if (twice) throw new InputError(`${basename(twice)} is given twice, and would count as two raters. Give it once.`);
}

function listDisagreements(joined: Questions): Disagreement[] {
  const nameRow = nameRows(joined.runs);
  return listQuestions(joined, ({ cell }) => isCheckable(cell) && findDisagreement(cell) !== null).map((at) => {
    const { cell } = pairKindAt(joined, at);
    return {
      id: nameRow(idOf(joined, at)),
      category: cell.category,
      direction: findDisagreement(cell) as Direction,
      probability: numberAt(joined.runs.candidate.table.probability, joined.candidateRow[at] as number),
      decidedBy: cell.decidedBy,
      truth: cell.truth,
      answer: null,
      first: cell.first,
      reference: trustedVerdict(cell),
    };
  });
}

export function buildPairing(joined: Questions, feed?: AmountsFeed): Pairing {
  const { runs } = joined;
  const { reference, candidate, repeat, questions } = runs;
  const nameRow = nameRows(runs);
  if (reference) requireCommonIds(reference, candidate, nameRow);
  if (reference && repeat) requireCommonIds(reference, repeat, nameRow);
  for (const table of questions) requireCommonIds(table, candidate, nameRow);

  requireDistinctRaters(questions);
  const { tally: counted, oddities } = countQuestions(joined, feed);
  const { tally, warnings: onSheets } = settleLabelDraw(counted, runs);
  if (oddities.otherQuestions > 0 && !tally.some(isJoined)) throw new InputError(otherQuestionsMessage(runs, oddities));
  const all = [reference, candidate, repeat, ...questions].filter((run) => run !== undefined);
  return {
    source: "runs",
    tally,
    superseded: (reference?.superseded ?? 0) + candidate.superseded,
    mismatchedLabels: oddities.staleLabels,
    ungradedReasons: (["reference", "candidate"] as const).flatMap((role) =>
      (runs[role]?.ungradedReasons ?? []).map((own) => ({ role, ...own })),
    ),
    areTwins: areTwinFiles(runs, tally, oddities),
    cheapVerdictsTrusted: oddities.firstPassInReference,
    disagreements: listDisagreements(joined).sort(byImportance),
    inputs: all.map((run) => run.input),
    commandLine: runs.commandLine ?? null,
    warnings: [
      ...new MessageSet([...all.flatMap((run) => run.warnings), ...onSheets, ...warningsOn(runs, tally, oddities)]),
    ],
  };
}
