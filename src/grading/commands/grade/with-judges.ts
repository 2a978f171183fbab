import { createHash, hash } from "node:crypto";
import { InputError } from "../../../base/input-error.js";
import type { Message } from "../../../base/message.js";
import { fieldOption, say } from "../../../base/message.js";
import { pick } from "../../../base/objects.js";
import type { Stage } from "../../../base/verdict.js";
import { canonicalJson, list, plural, present, quote } from "../../../base/words.js";
import { takeTurn } from "../../../io/files/take-turn.js";
import { describeYaml } from "../../../io/files/yaml-file.js";
import type { Source } from "../../../io/records/records.js";
import { dollars } from "../../../report/numbers.js";
import { messageOf } from "../../../runtime/failures.js";
import type { RequestHash } from "../../../runtime/judges.js";
import { Judges } from "../../../runtime/judges.js";
import type { Item } from "../../../runtime/log-row.js";
import type { Policy } from "../../../runtime/policy.js";
import { readPolicy, readSeed } from "../../../runtime/policy.js";
import { hasAnswered } from "../../../runtime/stage.js";
import { sum } from "../../../stats/counts.js";
import type { BarFile } from "../../bar/bar-file.js";
import { readBar } from "../../bar/bar-file.js";
import { readingUnder } from "../../bar/bar-reading.js";
import { registeredCutoffs } from "../../bar/registered-cutoffs.js";
import { readEachRun } from "../../pair/pair-runs.js";
import { USUAL_AUDIT_RATE } from "../../proof/audited-log.js";
import { readDelta } from "../../proof/claim.js";
import type { ReadOptions } from "../../read/options.js";
import { planReading } from "../../read/plan.js";
import { rowAt } from "../../read/row-table.js";
import type { SettledRun } from "../../read/run.js";
import type { Pause } from "./caller.js";
import { Caller, toPause } from "./caller.js";
import { listPrices } from "./costs.js";
import { readItems, toItem } from "./items.js";
import { loadJudges } from "./judge-module.js";
import type { JudgedRow } from "./judged-row.js";
import { listRows } from "./judged-row.js";
import { stampOf, writeFinalLine, writeUnfinishedLine } from "./log-lines.js";
import type { JudgeNames, Method } from "./methods.js";
import { deriveSeed, findNextRound, proveLimit, runCutoffs, useOneJudge } from "./methods.js";
import type { GradeOptions, JudgeModule } from "./options.js";
import type { Logged } from "./run-log.js";
import { appendToLog, readLog, requireSameRun, rewriteLog } from "./run-log.js";
import { LimitReached } from "./spending.js";
import type { GradeResult } from "./summary.js";
import { summarise } from "./summary.js";

/** Long enough for two commands that started together to tell which goes on. */
const PATIENCE_MS = 300;

/** The answers, read and checked. Nothing is paid for yet. */
interface Answers {
  readonly run: SettledRun;
  readonly rows: readonly JudgedRow[];
  readonly items: ReadonlyMap<JudgedRow, Item>;
  readonly warnings: readonly Message[];
}

async function readAnswers(source: Source, options: ReadOptions): Promise<Answers> {
  const [run] = (await readEachRun(
    planReading([{ source, role: "answers", side: "candidate", mayBeGuarded: true }], options),
  )) as [SettledRun];
  const [rows, items] = [listRows(run), new Map<JudgedRow, Item>()];
  const onItems = await readItems(source, run, rows, (row, columns) => items.set(row, toItem(columns)));
  const empty = rows.filter(({ index }) => rowAt(run.table, index).answerHash === null).length;
  const onEmpty =
    "answer" in run.input.fields
      ? `The answer is empty on ${plural(empty, "row")}. The judges are given those as they are.`
      : say`${run.input.name} has no answer field, so other commands cannot tell which answers its log graded. Name it with ${fieldOption("answer")}.`;
  return { run, rows, items, warnings: present([...run.warnings, ...onItems, empty > 0 && onEmpty]) };
}

/** A bar says what the verdicts are. Its other reading options were for the runs that it was measured on. */
async function readUnderBar(
  bar: string,
  options: GradeOptions,
): Promise<{ policy: Policy; file: BarFile; reading: ReadOptions }> {
  const [policy, file] = [readPolicy(await registeredCutoffs(bar)), await readBar(bar, true)];
  return {
    policy,
    file,
    reading: readingUnder({ ...file, data: { ...file.data, readsLogs: false } }, { ...options, candidate: "" }).reading,
  };
}

function requireCategories({ exceptions }: Policy, { input }: SettledRun): void {
  if (exceptions.size === 0 || "category" in input.fields) return;
  throw new InputError(
    say`The bar has cutoffs for ${list([...exceptions.keys()], 5, quote)}, and ${input.name} has no categories. Name the column with ${fieldOption("category")}.`,
  );
}

async function chooseMethod(
  { run, rows }: Answers,
  names: JudgeNames,
  policy: Policy | undefined,
  options: GradeOptions,
  logged: Logged,
): Promise<Method> {
  const { maxFlipped, only, audit = USUAL_AUDIT_RATE } = options;
  if (policy) return runCutoffs(policy, audit, { names, seed: readSeed(options.seed ?? logged.stamp?.audit_seed) });
  if (maxFlipped === undefined) return useOneJudge(only as Stage, names);
  const seed = readSeed(options.seed ?? (await deriveSeed(rows, run)));
  return proveLimit(rows, { maxFlipped, delta: readDelta(options.delta) }, { names, seed, scale: run.table.scale });
}

/** Each row's `request_hash`, and a hash of all that the judges may be sent, whatever the rows' order. */
async function hashRequests(
  { run, items }: Answers,
  judges: Judges<Item>,
  method: Method,
): Promise<{ byRow: Map<JudgedRow, RequestHash>; whole: string }> {
  const [byRow, parts] = [new Map<JudgedRow, RequestHash>(), [] as string[]];
  for (const [row, item] of items) {
    try {
      const [first, reference] = [await judges.hashRequest("first", item), await judges.hashRequest("reference", item)];
      byRow.set(row, method.asksFirst(row) ? first : reference);
      parts.push(hash("sha256", canonicalJson([item, first.request_hash, reference.request_hash])));
    } catch (error) {
      throw new InputError(`A judge's request(item) fails on ${quote(row.id)}: ${messageOf(error)}`);
    }
  }
  const whole = createHash("sha256").update(JSON.stringify([run.table.scale.labels, method.rate]));
  for (const part of parts.sort()) whole.update(part);
  return { byRow, whole: whole.digest("hex").slice(0, 16) };
}

function announceTrustedRound(
  round: number,
  rows: readonly JudgedRow[],
  method: Method,
  priceOf: (row: JudgedRow) => number | null,
): string {
  const prices = rows.map(priceOf);
  const cost = prices.includes(null) ? "" : `, about ${dollars(sum(prices as number[]))}`;
  const later = method.proof && round === 1 ? " Its verdicts decide how many round 2 takes." : "";
  return `${method.proof ? `Round ${round}` : "The rest"} takes ${plural(rows.length, "trusted call")}${cost}.${later}`;
}

/** Grades with the judges themselves. The log is the only state: it holds every call, and at the end the graded run. */
export async function gradeWithJudges(
  source: Source,
  options: GradeOptions & { readonly out: string },
): Promise<GradeResult> {
  const { out, only, bar } = options;
  const underBar = bar === undefined ? undefined : await readUnderBar(bar, options);
  const answers = await readAnswers(source, underBar?.reading ?? options);
  const { run, rows, items } = answers;
  if (underBar) requireCategories(underBar.policy, run);
  const priceOf = listPrices(rows, run.table.scale, options.prices);
  const stages = await loadJudges(options.judges as JudgeModule, only ? [only as Stage] : ["first", "reference"]);
  const judges = new Judges<Item>(only ? pick(stages, only as Stage) : stages, run.table.scale, options.timeoutMs);
  const names = { first: stages.first?.name ?? "", reference: stages.reference?.name ?? "" };

  return takeTurn(out, PATIENCE_MS, async () => {
    const logged = await readLog(out);
    const method = await chooseMethod(answers, names, underBar?.policy, options, logged);
    const hashes = await hashRequests(answers, judges, method);
    const stamp = { ...stampOf(method), run_hash: hashes.whole };
    requireSameRun(out, logged.stamp, stamp);
    for (const row of rows) Object.assign(row, logged.calls.get(row.id));
    for (const judge of ["first", "reference"] as const)
      judges.hasWorked[judge] = rows.some((row) => hasAnswered(row[judge]));

    const saveAll = (): Promise<void> =>
      rewriteLog(
        out,
        rows.filter(({ first, reference }) => first ?? reference).map((row) => writeUnfinishedLine(row, stamp)),
      );
    const save = (row: JudgedRow): void => appendToLog(out, writeUnfinishedLine(row, stamp));
    const caller = new Caller({ judges, items, priceOf, save, options });
    let [isLogOpen, pause] = [false, null as Pause | null];
    let next = findNextRound(rows, method);
    for (; next.rows.length > 0 && !pause; next = findNextRound(rows, method)) {
      if (!isLogOpen) await saveAll();
      isLogOpen = true;
      const { judge, routing } = next;
      const announcement =
        judge === "first"
          ? `The cheap judge takes ${plural(next.rows.length, "call")}.`
          : announceTrustedRound(routing.rounds.length, next.rows, method, (row) => priceOf(judge, row));
      try {
        await caller.askRound(judge, next.rows, announcement);
      } catch (error) {
        if (!(error instanceof LimitReached)) {
          caller.forgetFailures(judge);
          await saveAll();
        }
        pause = toPause(error, judge, options);
      }
    }
    const isFinished = next.rows.length === 0;
    if (isFinished && (isLogOpen || !logged.looksFinished)) {
      const toLine = (row: JudgedRow): string =>
        writeFinalLine(row, items.get(row) as Item, run, method, { ...stamp, ...hashes.byRow.get(row) });
      await rewriteLog(out, rows.map(toLine));
    }
    return summarise(
      { run, rows, method, routing: next.routing, prices: options.prices },
      {
        missing: next.rows.length,
        calls: caller.spending.calls,
        pause: isFinished ? null : pause,
        log: out,
        ask: null,
        inputs: present([run.input, underBar && describeYaml(underBar.file, "bar")]),
        warnings: answers.warnings,
      },
    );
  });
}
