import { nameFlag, shellWord, toFlags } from "../../base/flags.js";
import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { omit } from "../../base/objects.js";
import { requireKnownOptions } from "../../base/options.js";
import { present, quote } from "../../base/words.js";
import { sharingPipes } from "../../io/files/pipes.js";
import { type Source, unpack } from "../../io/records/records.js";
import { pickForSide } from "../../io/records/sides.js";
import { hideFolders } from "../../report/method.js";
import { readingFlags } from "../read/options.js";
import { type PlannedReading, planReading, type RunFile } from "../read/plan.js";
import { type RunReader, readRunAnywhere } from "../read/read-in-worker.js";
import { type RuleCheck, requireFit } from "../read/require-fit.js";
import { readTexts } from "../read/row-texts.js";
import { type SettledRun, settleRepeats } from "../read/run.js";
import { proposingOptions } from "../survey/propose.js";
import { cellAt } from "./amounts.js";
import type { Disagreement } from "./disagreements.js";
import { feedSpread, listSpread } from "./engine-counts.js";
import { idOf, joinRuns } from "./join.js";
import { readRandomLabels, requireLabels, takeLabelsAsDrawn } from "./label-draw.js";
import { PAIR_OPTIONS, type PairOptions, TALLY_OPTIONS, type TallyOptions } from "./options.js";
import { buildPairing, type Pairing } from "./pairing.js";
import { nameRows, type Runs, sortByRole } from "./runs.js";
import type { Cell } from "./tally.js";

export function listSideTables(questions: PairOptions["questions"] = []): RunFile[] {
  const arePaths = Array.isArray(questions) && questions.every((path) => typeof path === "string");
  return (arePaths ? questions : [questions as Source]).map((source) => ({ source, role: "questions" }));
}

/** Runs that are ready to be read, and what their pairing is to know of the command. */
export interface PlannedRuns extends PlannedReading {
  readonly context?: Pick<Runs, "randomLabels" | "answers" | "commandLine" | "sharedEncoding">;
}

export function planRuns(options: PairOptions): PlannedRuns {
  const { reference, candidate, repeat, questions, rankBy, answers } = options;
  if (repeat !== undefined && reference === undefined)
    throw new InputError("A repeat needs the trusted judge's run that it repeats.");
  const files = present<RunFile>([
    reference !== undefined && { source: reference, role: "reference" },
    { source: candidate, role: "candidate" },
    repeat !== undefined && { source: repeat, role: "repeat" },
    ...listSideTables(questions),
  ]);
  const context = {
    randomLabels: readRandomLabels(options),
    answers,
    commandLine: writeArguments(files, options),
    sharedEncoding: pickForSide(options.encoding, []),
  };
  return {
    ...planReading(files, rankBy ? { ...options, fields: { ...options.fields, system: rankBy } } : options),
    context,
  };
}

function writeArguments(files: readonly RunFile[], options: PairOptions): string | null {
  if (!files.every(({ source }) => typeof source === "string")) return null;
  const shown = hideFolders(files.map(({ source }) => String(source)));
  const paths = files.map(({ role }, index) =>
    role === "repeat" || role === "questions"
      ? toFlags({ [role]: shown[index] }).join(" ")
      : shellWord(shown[index] as string),
  );
  const { rankBy, randomLabels, engine } = options;
  const flags = present([
    ...readingFlags(options),
    ...toFlags({ rankBy, engine }),
    randomLabels && nameFlag("randomLabels"),
  ]);
  return [...paths, ...flags].join(" ");
}

/** Reads all of a command's files, each down to one row for each id. */
export async function readEachRun(
  reading: PlannedReading,
  read: RunReader = readRunAnywhere,
  checkRules?: RuleCheck,
): Promise<SettledRun[]> {
  const runs = await proposingOptions(reading, async () => {
    // Every read runs to its end, so that of two faults the same one is always reported.
    const outcomes = await Promise.allSettled(reading.files.map((file) => read(file)));
    return outcomes.map((outcome) => {
      if (outcome.status === "rejected") throw outcome.reason;
      return outcome.value;
    });
  });
  requireFit(runs, reading, checkRules);
  return runs.map((run) => settleRepeats(run, reading.options.duplicates));
}

export async function readRuns(reading: PlannedRuns, read?: RunReader, checkRules?: RuleCheck): Promise<Runs> {
  return { ...sortByRole(await readEachRun(reading, read, checkRules)), ...reading.context };
}

/** Adds the question, the answer and each judge's explanation to the rows on which the judges disagree. */
export async function withAnswers(pairing: Pairing, runs: Runs, sources: PairOptions): Promise<Pairing> {
  const ids = new Set(pairing.disagreements.map(({ id }) => id));
  const cheap = await readTexts(sources.candidate, runs.candidate, ids);
  const trusted = runs.reference && (await readTexts(sources.reference as Source, runs.reference, ids));
  function addTexts(row: Disagreement): Disagreement {
    const [own, other] = [cheap.get(row.id), trusted?.get(row.id)];
    return {
      ...row,
      question: own?.question ?? other?.question ?? null,
      answer: own?.answer ?? null,
      // A log explains the verdict that stood.
      firstExplanation: (row.decidedBy !== "reference" && own?.explanation) || null,
      referenceExplanation: other?.explanation ?? null,
    };
  }
  return { ...pairing, disagreements: pairing.disagreements.map(addTexts) };
}

/** Rows from memory may come from a generator, which can be read only once. */
export async function rereadable(source: Source, role: string = "candidate"): Promise<Source> {
  const unpacked = unpack(source, role);
  if (typeof unpacked.from === "string") return source;
  if (Array.isArray(unpacked.from)) return unpacked;
  const rows: object[] = [];
  for await (const row of unpacked.from) rows.push(row);
  return { ...unpacked, from: rows };
}

/** The same runs, fit to be read more than once. */
export async function keepRows(runs: PairOptions): Promise<PairOptions> {
  const { reference, candidate, repeat, questions } = runs;
  const [table, ...more] = listSideTables(questions);
  return {
    ...runs,
    reference: reference && (await rereadable(reference, "reference")),
    candidate: await rereadable(candidate),
    repeat: repeat && (await rereadable(repeat, "repeat")),
    questions: table && more.length === 0 ? await rereadable(table.source, "questions") : questions,
  };
}

/**
 * Reads two runs, joins them by id and reduces them to counts, for `compare`, `sweep` and the other analyses.
 * @example
 * const [reference, candidate] = [[{ id: 1, verdict: "fail" }], [{ id: 1, verdict: "pass", probability: 0.8 }]];
 * compare(await pairRuns({ reference, candidate })).overall.lenient; // 1
 */
export async function pairRuns(options: PairOptions | TallyOptions): Promise<Pairing> {
  if ("tally" in options) {
    const extra = Object.entries(options).find(([key, value]) => value !== undefined && !(key in TALLY_OPTIONS));
    if (extra)
      throw new InputError(say`A tally is already joined and counted, so ${option(extra[0])} cannot apply to it.`);
    const pairing = await (await import("./read-tally.js")).readTally(options.tally, options);
    if (!readRandomLabels(options)) return pairing;
    requireLabels(pairing.tally.some(({ truth }) => truth !== null));
    const commandLine = pairing.commandLine && `${pairing.commandLine} ${nameFlag("randomLabels")}`;
    return { ...pairing, tally: takeLabelsAsDrawn(pairing.tally), commandLine };
  }
  return readAndPair(options);
}

async function pairInEngine(reading: PlannedRuns, checkRules?: RuleCheck): Promise<[Pairing, Runs]> {
  const { withCounts } = await import("../engine/count-runs.js");
  const counted = await withCounts(reading.files, async ({ read, spread }): Promise<[Pairing, Runs]> => {
    const runs = await readRuns(reading, read, checkRules);
    const pairing = buildPairing(joinRuns(runs), feedSpread(spread));
    return [{ ...pairing, disagreements: await listSpread(spread, pairing.disagreements) }, runs];
  });
  return counted ?? pairByReader(reading, checkRules);
}

async function pairByReader(reading: PlannedRuns, checkRules?: RuleCheck, read?: RunReader): Promise<[Pairing, Runs]> {
  const runs = await readRuns(reading, read, checkRules);
  return [buildPairing(joinRuns(runs)), runs];
}

export async function readAndPair(options: PairOptions, checkRules?: RuleCheck, read?: RunReader): Promise<Pairing> {
  requireKnownOptions(options, PAIR_OPTIONS, "pairRuns");
  const { engine } = options;
  if (engine !== undefined && engine !== "duckdb")
    throw new InputError(say`${option("engine")} is ${quote(engine)}; expected duckdb.`);
  const given = options.answers ? await keepRows(options) : options;
  return sharingPipes(async () => {
    const [pairing, runs] = await (engine ? pairInEngine : pairByReader)(planRuns(given), checkRules, read);
    if (options.randomLabels) requireLabels(pairing.inputs.some(({ fields }) => "truth" in fields));
    return options.answers ? withAnswers(pairing, runs, given) : pairing;
  });
}

/** One question, with what each run says of it. */
export interface PairedRow
  extends Pick<Cell, "category" | "step" | "probability" | "first" | "final" | "reference" | "truth" | "decidedBy"> {
  readonly id: string;
}

/**
 * The join itself, one row for each question, for exploring with other tools.
 * @example
 * const rows = await pairedRows({ reference: "data/model2-reference.jsonl", candidate: "data/model2-live.jsonl" });
 * rows.filter(({ step }) => step === "comparable").length; // 1882
 */
export async function pairedRows(options: PairOptions): Promise<PairedRow[]> {
  requireKnownOptions(options, omit(PAIR_OPTIONS, "engine"), "pairedRows");
  const runs = await sharingPipes(() => readRuns(planRuns(options)));
  const nameRow = nameRows(runs);
  const questions = joinRuns(runs);
  return Array.from({ length: questions.count }, (_, at) => {
    const { category, step, probability, first, final, reference, truth, decidedBy } = cellAt(questions, at);
    return { id: nameRow(idOf(questions, at)), category, step, probability, first, final, reference, truth, decidedBy };
  });
}
