import { InputError } from "../../../base/input-error.js";
import { fieldOption, say } from "../../../base/message.js";
import { pick } from "../../../base/objects.js";
import type { Stage } from "../../../base/verdict.js";
import { list, plural, present, quote } from "../../../base/words.js";
import { takeTurn } from "../../../io/files/take-turn.js";
import { describeYaml } from "../../../io/files/yaml-file.js";
import type { Source } from "../../../io/records/records.js";
import { dollars } from "../../../report/numbers.js";
import { Judges } from "../../../runtime/judges.js";
import type { Item } from "../../../runtime/log-row.js";
import { type Policy, readPolicy, readSeed } from "../../../runtime/policy.js";
import { hasAnswered } from "../../../runtime/stage.js";
import { sum } from "../../../stats/counts.js";
import { type BarFile, readBar } from "../../bar/bar-file.js";
import { readingUnder } from "../../bar/bar-reading.js";
import { spellOutCutoffs } from "../../bar/registered-cutoffs.js";
import { USUAL_AUDIT_RATE } from "../../proof/audited-log.js";
import type { ReadOptions } from "../../read/options.js";
import type { SettledRun } from "../../read/run.js";
import { hashRequests, readAnswers } from "./answers.js";
import { Caller, type Pause, toPause } from "./caller.js";
import { listPrices, type PriceOf } from "./costs.js";
import { loadJudges } from "./judge-module.js";
import type { JudgedRow } from "./judged-row.js";
import { type Stamp, stampOf, writeFinalLine, writeUnfinishedLine } from "./log-lines.js";
import { findNextRound, type Method, proveAsked, type Round, runCutoffs, useOneJudge } from "./methods.js";
import type { GradeOptions, JudgeModule } from "./options.js";
import { appendToLog, readLog, requireSameRun, rewriteLog } from "./run-log.js";
import { type GradeResult, summarise } from "./summary.js";

/** Long enough for two commands that started together to tell which goes on. */
const PATIENCE_MS = 300;

/** A bar says what the verdicts are. Its other reading options were for the runs that it was measured on. */
function findVerdictRules(bar: BarFile, options: GradeOptions): ReadOptions {
  return readingUnder({ ...bar, data: { ...bar.data, readsLogs: false } }, { ...options, candidate: "" }).reading;
}

function requireCategories({ exceptions }: Policy, { input }: SettledRun): void {
  if (exceptions.size === 0 || "category" in input.fields) return;
  throw new InputError(
    say`The bar has cutoffs for ${list([...exceptions.keys()], 5, quote)}, and ${input.name} has no categories. Name the column with ${fieldOption("category")}.`,
  );
}

function announce({ judge, rows, routing }: Round, method: Method, priceOf: PriceOf): string {
  if (judge === "first") return `The cheap judge takes ${plural(rows.length, "call")}.`;
  const [round, prices] = [routing.rounds.length, rows.map((row) => priceOf(judge, row))];
  const cost = prices.includes(null) ? "" : `, about ${dollars(sum(prices as number[]))}`;
  const later = method.proof && round === 1 ? " Its verdicts decide how many round 2 takes." : "";
  return `${method.proof ? `Round ${round}` : method.only ? "This" : "The rest"} takes ${plural(rows.length, "trusted call")}${cost}.${later}`;
}

/** Checks that failed up to the stop stay as they are once round 2 has begun, since that was paid for by where they put it. */
function reopenFailures(rows: readonly JudgedRow[], method: Method): void {
  const { rounds, found } = findNextRound(rows, method).routing;
  const settled = new Set(rounds[1]?.some(({ reference }) => reference) ? found : []);
  for (const row of rows) {
    if (method.only === "first" && row.first?.verdict === undefined) row.first = undefined;
    if (row.reference && row.reference.verdict === undefined && !settled.has(row)) row.awaitsRetry = true;
  }
}

/** Grades with the judges themselves. The log is the only state: it holds every call, and at the end the graded run. */
export async function gradeWithJudges(
  source: Source,
  options: GradeOptions & { readonly out: string },
): Promise<GradeResult> {
  const { out, only, audit = USUAL_AUDIT_RATE } = options;
  const bar = options.bar === undefined ? undefined : await readBar(options.bar, true);
  const policy = bar && readPolicy(spellOutCutoffs(bar));
  const answers = await readAnswers(source, bar ? findVerdictRules(bar, options) : options);
  const { run, rows, items } = answers;
  if (policy) requireCategories(policy, run);
  const priceOf = listPrices(rows, run.table.scale, options.prices);
  const stages = await loadJudges(options.judges as JudgeModule, only ? [only as Stage] : ["first", "reference"]);
  const judges = new Judges<Item>(only ? pick(stages, only as Stage) : stages, run.table.scale, options.timeoutMs);
  const names = { first: stages.first?.name ?? "", reference: stages.reference?.name ?? "" };
  function chooseMethod(logged: Stamp | undefined): Method {
    if (policy) return runCutoffs(policy, audit, { names, seed: readSeed(options.seed ?? logged?.audit_seed) });
    return only ? useOneJudge(only as Stage, names) : proveAsked(rows, run, names, options);
  }

  return takeTurn(out, PATIENCE_MS, async () => {
    const logged = await readLog(out);
    const method = chooseMethod(logged.stamp);
    const hashes = await hashRequests(answers, judges, method);
    const stamp = { ...stampOf(method), run_hash: hashes.whole };
    requireSameRun(out, logged.stamp, stamp);
    for (const row of rows) Object.assign(row, logged.calls.get(row.id));
    for (const judge of ["first", "reference"] as const)
      judges.hasWorked[judge] = rows.some((row) => hasAnswered(row[judge]));

    if (options.retry) reopenFailures(rows, method);
    const toUnfinished = (row: JudgedRow): string => writeUnfinishedLine(row, stamp);
    const listAsked = (): JudgedRow[] => rows.filter(({ first, reference }) => first ?? reference);
    const saveAll = (): Promise<void> => rewriteLog(out, listAsked(), toUnfinished);
    const save = (row: JudgedRow): void => appendToLog(out, toUnfinished(row));
    const caller = new Caller({ judges, items, priceOf, save, options });
    let [isLogOpen, pause] = [false, null as Pause | null];
    let next = findNextRound(rows, method);
    for (; next.rows.length > 0 && !pause; next = findNextRound(rows, method)) {
      if (!isLogOpen) await saveAll();
      isLogOpen = true;
      const { judge } = next;
      try {
        await caller.askRound(judge, next.rows, announce(next, method, priceOf));
      } catch (error) {
        caller.forgetFailures(judge, error);
        await saveAll();
        pause = toPause(error, judge, options);
      }
    }
    const isFinished = next.rows.length === 0;
    if (isFinished && (isLogOpen || !logged.looksFinished)) {
      const toLine = (row: JudgedRow): string =>
        writeFinalLine(row, items.get(row) as Item, run, method, { ...stamp, ...hashes.byRow.get(row) });
      await rewriteLog(out, rows, toLine);
    }
    return summarise(
      { run, rows, method, routing: next.routing, prices: options.prices },
      {
        missing: next.rows.length,
        calls: caller.spending.calls,
        pause: isFinished ? null : pause,
        log: out,
        ask: null,
        inputs: present([run.input, bar && describeYaml(bar, "bar")]),
        warnings: answers.warnings,
      },
    );
  });
}
