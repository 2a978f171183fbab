import { InputError } from "../../../base/input-error.js";
import { fieldOption, say } from "../../../base/message.js";
import { pick } from "../../../base/objects.js";
import { flag, numeric, type OptionsOf } from "../../../base/option-specs.js";
import { requireKnownOptions } from "../../../base/options.js";
import { pathFlag } from "../../../base/parsers.js";
import type { ResultOf } from "../../../base/result.js";
import { toResult } from "../../../base/result.js";
import type { Scale } from "../../../base/scale.js";
import { count, plural, present, shorten } from "../../../base/words.js";
import { csvText } from "../../../io/files/csv-text.js";
import { protectFolders, statIfAny } from "../../../io/files/free-paths.js";
import { sharingPipes } from "../../../io/files/pipes.js";
import { sealPathOf } from "../../../io/files/seal-path.js";
import { holdsText, requireAbsent, writeFiles } from "../../../io/files/write-files.js";
import { hashToText } from "../../../io/records/text-hash.js";
import { exactText } from "../../../io/records/values.js";
import { joinRuns } from "../../pair/join.js";
import { PAIR_OPTIONS } from "../../pair/options.js";
import { planRuns, readRuns, rereadable } from "../../pair/pair-runs.js";
import { buildPairing } from "../../pair/pairing.js";
import { READ_OPTIONS } from "../../read/options.js";
import { revisitRows } from "../../read/read-run.js";
import { AT } from "../../read/row-builder.js";
import { SEAL_VERSION, sheetFingerprint, toRowKey } from "../../read/sheet-keys.js";
import type { SampleStratum } from "./draw.js";
import { drawRows } from "./draw.js";

export const DEFAULT_SHEET = "sample.csv";

export const SAMPLE_OPTIONS = {
  out: flag("<file>", `the CSV sheet to write; its seal goes beside it (default: ${DEFAULT_SHEET})`, pathFlag),
  size: numeric("<n>", "how many rows to draw (default: 100)"),
  seed: numeric("<n>", "the same seed draws the same rows (default: 1)"),
  ...READ_OPTIONS,
  ...pick(PAIR_OPTIONS, "reference", "candidate", "questions"),
};
export type SampleOptions = OptionsOf<typeof SAMPLE_OPTIONS>;

export interface SampleResult extends ResultOf<"sample"> {
  readonly sheet: string;
  readonly seal: string;
  readonly seed: number;
  /** The verdicts that people may write. */
  readonly scale: Scale;
  /** Of the drawn ids and their answers' hashes. Filling in labels does not change it. */
  readonly fingerprint: string;
  readonly strata: readonly SampleStratum[];
}

/** Excel's limit for a cell, less room for the mark that stops a formula. */
const LONGEST_CELL = 32_000;

/**
 * Writes a blind, stratified sheet of answers for people to label, and its seal.
 * @example
 * (await sample({ candidate: "data/model2-live.jsonl", size: 200, out: "labels.csv" })).seal; // "labels.seal.json"
 */
export function sample(options: SampleOptions): Promise<SampleResult> {
  return sharingPipes(() => writeSample(options));
}

async function writeSample(options: SampleOptions): Promise<SampleResult> {
  requireKnownOptions(options, SAMPLE_OPTIONS, "sample");
  const { out = DEFAULT_SHEET, size = 100, seed = 1, ...given } = options;
  if (typeof out !== "string" || !/\.csv$/i.test(out))
    throw new InputError("The sheet is a CSV file, so its name must end in .csv, such as labels.csv.");
  const seal = sealPathOf(out);
  const reading = { ...given, candidate: await rereadable(given.candidate) };
  const runs = await readRuns(planRuns(reading));
  const joined = joinRuns(runs);
  const { inputs, warnings } = buildPairing(joined);
  const inputNames = inputs.map(({ name }) => name);
  await protectFolders([out, seal], inputNames);
  const { rows, strata } = drawRows(joined, size, seed);

  const texts = new Map<string, { context: string; answer: string }>();
  let cut = 0;
  const drawn = new Set(rows.map(({ id }) => id));
  await revisitRows(reading.candidate, runs.candidate, ({ values }, { id }) => {
    if (!drawn.has(id)) return;
    const [context, answer] = [exactText(values[AT.context]), exactText(values[AT.answer])];
    if (Math.max(context.length, answer.length) > LONGEST_CELL) cut += 1;
    texts.set(id, { context: shorten(context, LONGEST_CELL), answer: shorten(answer, LONGEST_CELL) });
  });
  const { fields } = runs.candidate.input;
  const lines = rows.map((row) => ({
    ...row,
    ...texts.get(row.id),
    answer_hash: hashToText(row.answerHash ?? 0),
    recut_key: toRowKey(row),
  }));
  const shown = ["context", "answer"].filter((field) => field in fields);
  const sheet = csvText(lines, ["id", "category", ...shown, "truth", "answer_hash", "recut_key"]);
  const fingerprint = sheetFingerprint(rows);
  const drawnFrom = inputs.map(({ role, sha256 }) => ({ role, sha256 }));
  const sealed = `${JSON.stringify({ formatVersion: SEAL_VERSION, fingerprint, seed, strata, drawnFrom }, null, 2)}\n`;
  const isDrawnAlready = (await holdsText(seal, sealed)) && (await statIfAny(out)) !== undefined;
  if (!isDrawnAlready) {
    await requireAbsent([out, seal]);
    await writeFiles([
      [seal, sealed],
      [out, sheet],
    ]);
  }
  return toResult("sample", {
    sheet: out,
    seal,
    seed,
    scale: runs.candidate.table.scale,
    fingerprint,
    strata,
    inputs,
    warnings: present([
      ...warnings,
      isDrawnAlready && "The sheet of this draw was there already, and is left as it is, with any labels.",
      !("answer" in fields) &&
        say`The run has no answer field, so the sheet holds ids only. Name it with ${fieldOption("answer")}.`,
      cut > 0 && `On ${plural(cut, "row")} the text is cut at ${count(LONGEST_CELL)} characters, to fit a cell.`,
    ]),
  });
}
