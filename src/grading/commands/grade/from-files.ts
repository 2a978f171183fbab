import { createHash } from "node:crypto";
import { InputError, LayoutError } from "../../../base/input-error.js";
import { splitInstrument, unquoteName } from "../../../base/instrument.js";
import { fieldOption, type Message, option, say } from "../../../base/message.js";
import type { Stage } from "../../../base/verdict.js";
import { exactJson, list, plural, present, quote } from "../../../base/words.js";
import { csvText } from "../../../io/files/csv-text.js";
import { FORMULA } from "../../../io/files/formula-guard.js";
import { statIfAny } from "../../../io/files/free-paths.js";
import { BLANK_CHECKSUM, withChecksum } from "../../../io/files/users-data.js";
import { writeFiles } from "../../../io/files/write-files.js";
import type { Source } from "../../../io/records/records.js";
import { fingerprintPath } from "../../../io/records/shards.js";
import { exactText } from "../../../io/records/values.js";
import type { Call } from "../../../runtime/stage.js";
import { readSourcedRuns, type SourcedRun } from "../../proof/two-judges.js";
import { withoutReferenceSide } from "../../read/options.js";
import { type PlannedFile, planReading, type RunFile } from "../../read/plan.js";
import { readRunAnywhere } from "../../read/read-in-worker.js";
import type { ReadRun } from "../../read/read-run.js";
import { amountsAt, kindAt } from "../../read/row-table.js";
import type { SettledRun } from "../../read/run.js";
import { ASK_COLUMN, readItems, toAskedRow, toItem } from "./items.js";
import { hasCheapVerdict, type JudgedRow, listRows, toCall } from "./judged-row.js";
import { stampOf, writeFinalLine } from "./log-lines.js";
import { findNextRound, type JudgeNames, proveAsked } from "./methods.js";
import type { GradeOptions } from "./options.js";
import { type GradeResult, type Grading, summarise } from "./summary.js";
import { joinTrustedVerdicts } from "./trusted-verdicts.js";

/** A run that records no judge's name gets these, so that the logs of two such runs can be compared. */
function nameJudges(cheap: SettledRun, trusted: readonly SettledRun[]): JudgeNames {
  const namesIn = (runs: readonly SettledRun[], stage: Stage): string[] => [
    ...new Set(
      runs.flatMap(({ input }) => input.instruments.map((own) => splitInstrument(own)?.[stage] ?? unquoteName(own))),
    ),
  ];
  const [first = "cheap"] = namesIn([cheap], "first");
  const [reference = "trusted", other] = namesIn(trusted, "reference");
  if (other === undefined) return { first, reference };
  throw new InputError(
    `The trusted verdicts are from two judges, ${quote(reference)} and ${quote(other)}. Give those of one.`,
  );
}

function readCheapCall({ table }: SettledRun, { index }: JudgedRow): Call {
  const { firstVerdict: verdict, decidedBy } = kindAt(table, index);
  const { probability, firstCost, cost } = amountsAt(table, index);
  const billed = firstCost ?? (decidedBy === "reference" ? null : cost);
  if (verdict === null || probability === null)
    return toCall(null, `it gave no ${verdict === null ? "verdict" : "probability"}`, billed);
  // A spread for each of a million rows would take seconds.
  return billed === null ? { verdict, probability } : { verdict, probability, cost: billed };
}

function requireCheapVerdicts(rows: readonly JudgedRow[], { input }: SettledRun): void {
  if (rows.some(hasCheapVerdict)) return;
  throw new InputError(
    say`${input.name} has no probabilities, by which the cheap verdicts are put in order. Name the column with ${fieldOption("candidate.probability")}
      (the probability of the judge's own verdict) or ${fieldOption("candidate.pass_probability")}. The cheap judge's run comes first.`,
  );
}

/** Such a column may as well be the answer's own, so it is not withheld. */
const MAY_TELL = /confidence|reason|rationale|logprob|score|judge|grade/i;

async function writeAsk(path: string, source: Source, run: SettledRun, rows: readonly JudgedRow[]): Promise<Message[]> {
  const asked: Record<string, unknown>[] = [];
  const warnings = await readItems(source, run, rows, (_row, columns) =>
    asked.push({ [ASK_COLUMN]: BLANK_CHECKSUM, ...toAskedRow(columns) }),
  );
  const asText = (row: object): Record<string, string> =>
    Object.fromEntries(Object.entries(row).map(([column, value]) => [column, exactText(value)]));
  const cells = /\.csv$/i.test(path) ? asked.map(asText) : undefined;
  const guarded = cells?.filter((row) => Object.values(row).some((cell) => FORMULA.test(cell))).length ?? 0;
  const text = cells ? csvText(cells) : asked.map((row) => `${exactJson(row)}\n`).join("");
  await writeFiles([[path, withChecksum(text)]]);
  const onGuards = `On ${plural(guarded, "row")}, text that a spreadsheet would run starts with an added apostrophe. For the exact text, ask in a .jsonl file.`;
  const telling = Object.keys(asked[0] ?? {}).filter((column) => MAY_TELL.test(column));
  const onTelling = `The trusted judge is also given ${list(telling, 5, quote)}. If that is the cheap judge's opinion, keep it out of the trusted judge's prompt.`;
  return present([...warnings, guarded > 0 && onGuards, telling.length > 0 && onTelling]);
}

/** The same command may be run again, and leaves the log that it wrote as it is. */
async function writeLog(path: string, source: Source, { run, rows, method }: Grading): Promise<Message[]> {
  const [lines, written] = [[] as string[], createHash("sha256")];
  const warnings = await readItems(source, run, rows, (row, columns) => {
    const line = writeFinalLine(row, toItem(columns), run, method, stampOf(method));
    written.update(line);
    lines.push(line);
  });
  const isThere = (await statIfAny(path))?.isFile() && (await fingerprintPath(path)) === written.digest("hex");
  if (!isThere) await writeFiles([[path, lines]]);
  return warnings;
}

/** The likeliest cause of a file with no verdict is that nobody has graded it yet. */
function readWithHint(file: PlannedFile): Promise<ReadRun> {
  const hint =
    file.plan.role === "candidate"
      ? say`If its answers have yet to be graded, add ${option("judges", "judges.mjs")}.`
      : "If it holds the rows that were asked for, add the trusted judge's verdict to each, in a column named verdict.";
  return readRunAnywhere(file).catch((error: unknown) => {
    throw error instanceof LayoutError ? new LayoutError(say`${error.finding} ${hint}`, error.advice) : error;
  });
}

/** Grades from the cheap judge's run and the trusted verdicts so far, and says which are still needed. */
export async function gradeFromFiles(source: Source, options: GradeOptions): Promise<GradeResult> {
  const { references = [] } = options;
  const files = [source, ...references].map(
    (own, at): RunFile => ({ source: own, role: at === 0 ? "candidate" : "reference", mayBeGuarded: true }),
  );
  // The same options serve every round, and the first has no trusted verdicts yet.
  const reading = planReading(files, references.length > 0 ? options : withoutReferenceSide(options));
  const runs = await readSourcedRuns(reading, readWithHint);
  const [run, ...trusted] = runs as [SourcedRun, ...SourcedRun[]];
  const rows = listRows(run);
  for (const row of rows) row.first = readCheapCall(run, row);
  requireCheapVerdicts(rows, run);
  const warnings = [...runs.flatMap((own) => own.warnings), ...joinTrustedVerdicts(rows, run, trusted)];

  const names = nameJudges(run, trusted);
  if (names.first === names.reference)
    warnings.push(`Both runs name the judge ${quote(names.first)}, so the promise is only that it matches itself.`);
  const method = proveAsked(rows, run, names, options);
  const { rows: missing, routing } = findNextRound(rows, method);
  const grading = { run, rows, method, routing, prices: options.prices };
  const [log, ask] = missing.length === 0 ? [options.out ?? null, null] : [null, options.ask ?? null];
  if (ask) warnings.push(...(await writeAsk(ask, source, run, missing)));
  if (log) warnings.push(...(await writeLog(log, source, grading)));
  const [calls, inputs] = [{ first: 0, reference: 0 }, runs.map(({ input }) => input)];
  return summarise(grading, { missing: missing.length, calls, pause: null, log, ask, inputs, warnings });
}
