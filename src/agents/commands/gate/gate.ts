import { getOrInsert, sortedGroups } from "../../../base/group-by.js";
import { InputError } from "../../../base/input-error.js";
import { fieldOption, say } from "../../../base/message.js";
import { flag, numeric, type OptionsOf } from "../../../base/option-specs.js";
import { requireKnownOptions, requireShare } from "../../../base/options.js";
import { numberList } from "../../../base/parsers.js";
import { toResult } from "../../../base/result.js";
import { plural, quote } from "../../../base/words.js";
import { HARNESSES } from "../../../harnesses/harnesses.js";
import { RecordError } from "../../../io/files/place.js";
import { FIELD_OPTIONS } from "../../../io/records/file-options.js";
import type { Fields } from "../../../io/records/read-fields.js";
import { readFields } from "../../../io/records/read-fields.js";
import type { Source } from "../../../io/records/records.js";
import { readAmount, readName, readShare, yesOrNo } from "../../../io/records/values.js";
import { buildMatcher } from "../../../runtime/path-patterns.js";
import { scoreOf } from "../../../runtime/preload-skills.js";
import { leavesOf } from "../../../runtime/trim-payload.js";
import { PAYLOAD_FIELDS, PayloadReader, type PayloadRow } from "../../logs/read-payloads.js";
import { analyseVariant, type GateResult, type GateRow } from "./analyse.js";

export type { GateResult };

export const GATE_OPTIONS = {
  thresholds: flag<readonly number[]>("<a,b>", "the thresholds to try (default: every recorded score)", numberList),
  threshold: numeric("<score>", "the one to look at in full (default: the first of those, or the highest safe one)"),
  ...FIELD_OPTIONS,
};
export type GateOptions = OptionsOf<typeof GATE_OPTIONS>;

const GATE_FIELDS = [...PAYLOAD_FIELDS, "item", "score", "needed", "size", "repetition"] as const;

/** A payload's leaves as gate rows. The policy keeps an unscored field, so it is no part of the question. */
function listFieldRows({ task, tool, variant, payload, scores, critical }: PayloadRow): GateRow[] {
  const isCritical = buildMatcher(critical);
  return leavesOf(payload)
    .map(({ path, value }) => ({
      task,
      variant,
      item: `${tool}: ${path}`,
      score: readShare(scoreOf(scores, path), "score"),
      needed: isCritical(path),
      size: JSON.stringify(value).length,
    }))
    .filter(({ score }) => score !== null);
}

/**
 * Sweeps an inclusion threshold over recorded scores of skills or payload fields.
 * @example
 * (await gate("data/skill-scores.jsonl")).highestSafeThreshold; // 0.44
 */
export async function gate(source: Source, options: GateOptions = {}): Promise<GateResult> {
  requireKnownOptions(options, GATE_OPTIONS, "gate");
  const { thresholds, threshold = thresholds?.[0] } = options;
  for (const value of [thresholds ?? [], threshold ?? []].flat()) requireShare(value, "A threshold");
  const rows: GateRow[] = [];
  const seen = new Map<string, Map<string, { needed: boolean; repetitions: Set<string | null> | string | null }>>();
  const payloads = new PayloadReader();
  let blanks = 0;
  function take(fields: Fields<(typeof GATE_FIELDS)[number]>): void {
    if (fields.get("scores") !== undefined) {
      for (const row of listFieldRows(payloads.read(fields))) rows.push(row);
      return;
    }
    const [task, item] = [fields.name("task"), fields.name("item")];
    const variant = readName(fields.get("variant"), "variant");
    const stated = yesOrNo(fields.get("needed"), "needed");
    const [needed, repetition] = [stated ?? false, readName(fields.get("repetition"), "repetition")];
    const items = getOrInsert(seen, JSON.stringify([variant, task]), () => new Map());
    const earlier = items.get(item);
    if (earlier) {
      if (!(earlier.repetitions instanceof Set)) earlier.repetitions = new Set([earlier.repetitions]);
      if (earlier.repetitions.has(repetition))
        throw new RecordError(
          `${quote(item)} is already scored for ${quote(task)}. Tell the rows apart with a repetition or a variant.`,
        );
      if (earlier.needed !== needed)
        throw new RecordError(`${quote(item)} is needed for ${quote(task)} in one repetition and not in another.`);
      earlier.repetitions.add(repetition);
    } else items.set(item, { needed, repetitions: repetition });
    blanks += Number(stated === null);
    const [score, size] = [readShare(fields.get("score"), "score"), readAmount(fields.get("size"), "size")];
    rows.push({ task, item, variant, needed, score, size });
  }
  const { input, warnings } = await readFields(source, { names: GATE_FIELDS, harnesses: HARNESSES }, options, take);
  const lacking = !("scores" in input.fields) && ["score", "needed"].find((field) => !(field in input.fields));
  if (lacking)
    throw new InputError(say`${input.name} has no ${lacking}. Name its column with ${fieldOption(lacking)}.`);
  if (!rows.some(({ score }) => score !== null)) throw new InputError(`No row of ${input.name} has a score.`);

  const analysed = sortedGroups(rows, ({ variant }) => variant).map(([, own]) =>
    analyseVariant(own, thresholds, threshold),
  );
  const only = analysed.length === 1 ? analysed[0]?.variant : undefined;
  return toResult("gate", {
    points: analysed.flatMap(({ points }) => points),
    needed: only?.needed ?? null,
    neededUnscored: only?.neededUnscored ?? null,
    highestSafeThreshold: only?.highestSafeThreshold ?? null,
    variants: analysed.map(({ variant }) => variant),
    inputs: [input],
    warnings: [
      ...warnings,
      ...payloads.listWarnings(),
      ...(blanks > 0 ? [`On ${plural(blanks, "row")} needed is empty, and is taken as no.`] : []),
    ],
  });
}
