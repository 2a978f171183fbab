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
import { readSeed } from "../../../runtime/policy.js";
import type { Call } from "../../../runtime/stage.js";
import { readEachRun } from "../../pair/pair-runs.js";
import { readDelta } from "../../proof/claim.js";
import { withoutReferenceSide } from "../../read/options.js";
import { type PlannedFile, planReading, type RunFile } from "../../read/plan.js";
import { readRunAnywhere } from "../../read/read-in-worker.js";
import type { ReadRun } from "../../read/read-run.js";
import type { RowAmounts, RowKind } from "../../read/row.js";
import { amountsAt, kindAt } from "../../read/row-table.js";
import type { SettledRun } from "../../read/run.js";
import { ASK_COLUMN, readItems, toAskedRow, toItem } from "./items.js";
import { hasCheapVerdict, type JudgedRow, listRows } from "./judged-row.js";
import { stampOf, writeFinalLine } from "./log-lines.js";
import { deriveSeed, findNextRound, type JudgeNames, proveLimit } from "./methods.js";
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
  const [[first = "cheap"], [reference = "trusted", other]] = [
    namesIn([cheap], "first"),
    namesIn(trusted, "reference"),
  ];
  if (other === undefined) return { first, reference };
  throw new InputError(
    `The trusted verdicts are from two judges, ${quote(reference)} and ${quote(other)}. Give those of one.`,
  );
}

function toCheapCall(
  { firstVerdict: verdict, decidedBy }: RowKind,
  { probability, firstCost, cost }: RowAmounts,
): Call {
  const billed = firstCost ?? (decidedBy === "reference" ? null : cost);
  const bill = billed === null ? {} : { cost: billed };
  if (verdict !== null && probability !== null) return { verdict, probability, ...bill };
  return { error: { message: `it gave no ${verdict === null ? "verdict" : "probability"}` }, ...bill };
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
  const { references = [], maxFlipped, ask, out, prices } = options;
  const files = [source, ...references].map(
    (own, at): RunFile => ({ source: own, role: at === 0 ? "candidate" : "reference", mayBeGuarded: true }),
  );
  // The same options serve every round, and the first has no trusted verdicts yet.
  const reading = planReading(files, references.length > 0 ? options : withoutReferenceSide(options));
  const [run, ...trusted] = (await readEachRun(reading, readWithHint)) as [SettledRun, ...SettledRun[]];
  const rows = listRows(run);
  for (const row of rows) row.first = toCheapCall(kindAt(run.table, row.index), amountsAt(run.table, row.index));
  requireCheapVerdicts(rows, run);
  const onTrusted = joinTrustedVerdicts(
    rows,
    [run, ...trusted].map((own, at) => ({ ...own, source: (files[at] as RunFile).source })),
  );

  const seed = readSeed(options.seed ?? deriveSeed(rows, run));
  const limit = { maxFlipped: maxFlipped as number, delta: readDelta(options.delta) };
  const names = nameJudges(run, trusted);
  const method = proveLimit(rows, limit, { names, seed, scale: run.table.scale });
  const next = findNextRound(rows, method);
  const grading = { run, rows, method, routing: next.routing, prices };
  const isFinished = next.rows.length === 0;
  const summary = {
    missing: next.rows.length,
    calls: { first: 0, reference: 0 },
    pause: null,
    log: (isFinished && out) || null,
    ask: (!isFinished && ask) || null,
    inputs: [run, ...trusted].map(({ input }) => input),
  };
  const warnings = [...[run, ...trusted].flatMap((own) => own.warnings), ...onTrusted];
  if (names.first === names.reference)
    warnings.push(`Both runs name the judge ${quote(names.first)}, so the promise is only that it matches itself.`);
  if (summary.ask) warnings.push(...(await writeAsk(summary.ask, source, run, next.rows)));
  if (summary.log) warnings.push(...(await writeLog(summary.log, source, grading)));
  return summarise(grading, { ...summary, warnings });
}
