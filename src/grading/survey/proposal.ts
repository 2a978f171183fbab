import { InputError, LayoutError } from "../../base/input-error.js";
import type { Message } from "../../base/message.js";
import { quote } from "../../base/words.js";
import type { ReadOptions } from "../read/options.js";
import { planReading } from "../read/plan.js";
import { readRun } from "../read/read-run.js";
import { requireFit } from "../read/require-fit.js";
import { kindAt } from "../read/row-table.js";
import { matchAll, type SettledRun, settleRepeats } from "../read/run.js";
import { type IdColumn, settleId } from "./id-columns.js";
import type { Survey } from "./survey-file.js";

/** Stands for a column that only the user can name. */
export const PLACEHOLDER = "COLUMN";

export type Proposal = Pick<ReadOptions, "rows" | "fields" | "scale">;

/** An id that each run draws afresh is unique too, so only one that the other files share will do. */
function pickId(file: Survey, files: readonly Survey[]): string | undefined {
  const isIn = ({ ownIds, ids }: Survey, id: string | null): boolean =>
    ownIds?.has(id) ?? ids.some((column) => column.ids.has(id));
  const isShared = ({ ids }: IdColumn): boolean => files.every((other) => [...ids].some((id) => isIn(other, id)));
  return file.ownIds ? undefined : (settleId(file.ids, isShared)?.path ?? PLACEHOLDER);
}

/** A scale holds for every file, so each must have whole scores, and together they must show every step. */
function pickScale(graded: readonly Survey[]): number[] | undefined {
  const steps = [...new Set(graded.flatMap(({ grades }) => grades?.steps ?? []))].sort((a, b) => a - b);
  const isWhole = steps.length > 2 && steps.every((step, at) => step === (steps[0] as number) + at);
  return isWhole && graded.every(({ grades }) => grades?.steps) ? steps : undefined;
}

/** One value where every file needs the same, and else one for each side that needs any. */
function bySide(
  files: readonly Survey[],
  need: (file: Survey) => string | undefined,
  mayShare: boolean = true,
): [string, string][] {
  const needs = files.map((file) => [file.plan.side, need(file)] as [string, string]);
  const isShared = mayShare && new Set(needs.map(([, value]) => value)).size === 1;
  return needs.filter(([, value]) => value !== undefined).map(([side, value]) => [isShared ? "" : side, value]);
}

/** The options that the files lack, with a placeholder for each column that their rows do not settle. */
export function draftProposal(files: readonly Survey[]): Proposal {
  const graded = files.filter(({ plan }) => plan.role !== "questions");
  const scale = pickScale(graded);
  const pickVerdict = ({ grades }: Survey): string | undefined =>
    !grades || (grades.steps && !scale) ? PLACEHOLDER : grades.verdict;
  // One table that is named twice has a column for each judge.
  const areApart = new Set(graded.map(({ source }) => source)).size === graded.length;
  const needs = {
    id: bySide(files, (file) => pickId(file, files)),
    verdict: bySide(graded, pickVerdict, areApart),
    pass_probability: bySide(graded, ({ grades }) => grades?.pass_probability),
  };
  const fields = Object.entries(needs).flatMap(([field, paths]) =>
    paths.map(([side, path]) => [side ? `${side}.${field}` : field, path]),
  );
  const rows = Object.fromEntries(bySide(files, ({ places }) => places[0]));
  return {
    ...(Object.keys(rows).length > 0 && { rows: rows[""] ?? rows }),
    ...(fields.length > 0 && { fields: Object.fromEntries(fields) }),
    ...(scale && { scale }),
  };
}

/** A column that never differs between two files may well be the answer key. */
function requireTwoJudges(reference: SettledRun, candidate: SettledRun, proposed: readonly unknown[]): void {
  const { table, input } = candidate;
  const pairs = Array.from(matchAll(reference, table), (match, row) => ({
    cheap: kindAt(table, row).verdict,
    trusted: match < 0 ? null : kindAt(reference.table, match).verdict,
  })).filter(({ cheap, trusted }) => cheap && trusted);
  if (pairs.length === 0) throw new InputError("no id has a verdict in both files.");
  const column = input.fields.verdict ?? input.fields.pass_probability;
  if (
    proposed.includes(column) &&
    column === reference.input.fields.verdict &&
    pairs.every(({ cheap, trusted }) => cheap === trusted)
  )
    throw new InputError(`${quote(column)} is the same on both sides, so it may be an answer key, or one judge twice.`);
}

/** Reads the files' first rows as the command would. Gives the reason where that fails. */
export async function tryProposal(
  files: readonly Survey[],
  given: ReadOptions,
  { fields, scale = given.scale }: Proposal,
): Promise<Message | undefined> {
  // The rows have been decoded, reshaped and selected already.
  const { pass, fail, passAt, labels, duplicates } = given;
  const options = { pass, fail, passAt, labels, scale, fields: { ...given.fields, ...fields } };
  try {
    const reading = planReading(
      files.map(({ rows, name, plan }) => ({ source: { from: rows, name }, role: plan.role, side: plan.side })),
      options,
    );
    const runs = [];
    for (const file of reading.files) runs.push(await readRun(file));
    requireFit(runs, reading);
    const [reference, candidate] = runs.map((run) => settleRepeats(run, duplicates));
    if (reference && candidate?.input.role === "candidate")
      requireTwoJudges(reference, candidate, Object.values(fields ?? {}));
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return error instanceof LayoutError ? error.finding : error.detail;
    throw error;
  }
}
