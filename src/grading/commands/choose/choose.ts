import { basename, resolve } from "node:path";
import { InputError } from "../../../base/input-error.js";
import { option, say } from "../../../base/message.js";
import { omit } from "../../../base/objects.js";
import { flag, numeric, type OptionsOf, required, withoutFlag } from "../../../base/option-specs.js";
import { entriesOf, REST, requireKnownOptions } from "../../../base/options.js";
import { pathFlag, stagePrices } from "../../../base/parsers.js";
import { plural, quote, suggest } from "../../../base/words.js";
import { sharingPipes } from "../../../io/files/pipes.js";
import { holdsText, requireAbsent, writeFiles } from "../../../io/files/write-files.js";
import { type Source, unpack } from "../../../io/records/records.js";
import { requireProbabilities } from "../../measure/curve.js";
import type { Prices } from "../../measure/slices.js";
import { PAIR_OPTIONS } from "../../pair/options.js";
import { keepRows, planRuns, readAndPair } from "../../pair/pair-runs.js";
import type { Pairing } from "../../pair/pairing.js";
import type { Cell } from "../../pair/tally.js";
import { mergeCells } from "../../pair/tally-builder.js";
import { CLAIM_OPTIONS, readDelta, readLimit } from "../../proof/claim.js";
import { listLimits } from "../../proof/limit.js";
import { type ReadFile, requireTwoJudges } from "../../proof/two-judges.js";
import { readingIn } from "../../read/options.js";
import { cachingReader } from "../../read/run-cache.js";
import { type ChooseResult, chooseAmong, rethrowWithName } from "./choice.js";
import { writeBarText } from "./chosen-bar.js";
import type { Candidate } from "./grader.js";

export type { ChooseResult };

export const CHOOSE_OPTIONS = {
  maxFlipped: numeric("<share>", "the share of all verdicts that may differ from the trusted judge's"),
  maxShift: numeric("<share>", "the most that the pass rate may move, up or down"),
  maxMissed: numeric("<share>", "the share of the trusted judge's fails that may pass"),
  delta: CLAIM_OPTIONS.delta,
  prices: flag<Prices | null>(
    "<stage[.name]=dollars>",
    "dollars a verdict: reference=0.014, first=0.0001, or first.NAME=0.0001 for one cheap judge",
    stagePrices,
  ),
  out: flag("<file>", "write the choice as a pass bar", pathFlag),
  ...omit(PAIR_OPTIONS, "reference", "candidate", "randomLabels"),
  reference: required(withoutFlag<Source>("the trusted judge's run")),
  candidates: required(withoutFlag<readonly Source[]>("one run for each cheap judge, which takes its file's name")),
};
export type ChooseOptions = OptionsOf<typeof CHOOSE_OPTIONS>;

/** A version such as "3.5-turbo" is no extension. */
const EXTENSION = /(\.[a-z][a-z0-9]*)?(\.gz)?$/i;

function nameCandidate(source: Source, index: number): string {
  if (typeof source === "object" && source !== null && "name" in source && source.name) return source.name;
  const { from } = unpack(source, "candidate");
  if (typeof from !== "string") return `candidate ${index + 1}`;
  const file = basename(resolve(from)).normalize();
  return file.replace(EXTENSION, "") || file;
}

function nameCandidates(sources: readonly Source[]): string[] {
  const isList = Array.isArray(sources) && sources.length > 0;
  if (!isList)
    throw new InputError(say`Give one cheap judge's run or more, such as ${option("candidates", ["cheap.jsonl"])}.`);
  const names = sources.map(nameCandidate);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated === undefined) return names;
  throw new InputError(
    `Two cheap judges are named ${quote(repeated)}. Each takes its file's name, less the extension, so rename one of the files.`,
  );
}

function priceCandidates(names: readonly string[], prices: Prices | undefined): (Prices | undefined)[] {
  const given = new Map(entriesOf(prices?.first));
  const stray = [...given.keys()].find((name) => name !== REST && !names.includes(name));
  if (stray !== undefined)
    throw new InputError(`A price is given for ${quote(stray)}, which is no cheap judge. ${suggest(stray, names)}`);
  return names.map((name) => prices && { ...prices, first: given.get(name) ?? given.get(REST) });
}

/** Verdicts that a cheap judge gave would agree with it, and so prove any limit. */
function requireTrustedVerdicts({ cheapVerdictsTrusted = 0, inputs }: Pairing): void {
  if (cheapVerdictsTrusted === 0) return;
  throw new InputError(
    say`A cheap judge gave ${plural(cheapVerdictsTrusted, "verdict")} of ${inputs[0]?.name}, so it cannot stand for the trusted judge. Give that judge's own run first: \`recut grade\` makes one.`,
  );
}

/** A choice is priced before audits, so those that a log paid for are no part of its cost. */
function withoutAudits(pairing: Pairing): Pairing {
  if (pairing.tally.every(({ audit }) => audit === null)) return pairing;
  const dropAudit = (cell: Cell): Cell =>
    cell.audit === null
      ? cell
      : { ...cell, final: cell.first, audit: null, auditRate: null, referenceBill: null, combinedBill: null };
  return { ...pairing, tally: mergeCells(pairing.tally.map(dropAudit)) };
}

/**
 * Finds the cheapest grader and cutoff that is shown to keep limits on flipped verdicts, the score's shift or missed fails.
 * @example
 * const runs = { reference: "data/model2-reference.jsonl", candidates: ["data/model2-live.jsonl"] };
 * (await choose({ ...runs, maxFlipped: 0.01 })).choice?.cutoff; // 0.91
 */
export async function choose(options: ChooseOptions): Promise<ChooseResult> {
  requireKnownOptions(options, CHOOSE_OPTIONS, "choose");
  const { candidates: sources, maxFlipped, maxShift, maxMissed, delta: givenDelta, prices, out, ...shared } = options;
  const limits = {
    maxFlipped: readLimit(maxFlipped, "maxFlipped"),
    maxShift: readLimit(maxShift, "maxShift"),
    maxMissed: readLimit(maxMissed, "maxMissed"),
  };
  const delta = readDelta(givenDelta);
  unpack(shared.reference, "reference");
  const names = nameCandidates(sources);
  const ownPrices = priceCandidates(names, prices ?? undefined);
  if (out !== undefined && listLimits(limits).length === 0)
    throw new InputError(
      say`With no limit nothing is chosen, so ${option("out")} has no bar to write. Add ${option("maxFlipped", 0.01)}.`,
    );

  const kept = await keepRows({ ...shared, candidate: "" });
  const read = cachingReader((role) => role !== "candidate");
  const candidates: Candidate[] = [];
  await sharingPipes(async () => {
    for (const [index, name] of names.entries()) {
      const runs = { ...kept, candidate: sources[index] as Source };
      const pairing = await readAndPair(runs, undefined, read).catch(rethrowWithName(name, names.length));
      const [trusted, cheap] = planRuns(runs).files.map((file, at) => ({ ...file, input: pairing.inputs[at] }));
      requireProbabilities(pairing);
      requireTwoJudges(trusted as ReadFile, cheap as ReadFile, pairing.areTwins === true);
      requireTrustedVerdicts(pairing);
      candidates.push({ name, pairing: withoutAudits(pairing), prices: ownPrices[index] });
    }
  });

  const result = chooseAmong(candidates, limits, delta);
  if (out === undefined) return result;
  const text = result.choice && writeBarText(result, readingIn(options), out);
  if (text && (await holdsText(out, text))) return { ...result, bar: out };
  await requireAbsent([out, `${out}.lock`]);
  if (!text)
    return { ...result, warnings: [`Nothing was chosen, so ${basename(out)} was not written.`, ...result.warnings] };
  await writeFiles([[out, text]]);
  return { ...result, bar: out };
}
