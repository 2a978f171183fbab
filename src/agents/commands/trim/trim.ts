import { isRecord } from "../../../base/objects.js";
import type { OptionsOf } from "../../../base/option-specs.js";
import { numeric, required, toggle } from "../../../base/option-specs.js";
import { requireKnownOptions, requireShare } from "../../../base/options.js";
import { toResult } from "../../../base/result.js";
import { exactJson, list, plural, quote } from "../../../base/words.js";
import { HARNESSES } from "../../../harnesses/harnesses.js";
import { RecordError } from "../../../io/files/place.js";
import { FIELD_OPTIONS } from "../../../io/records/file-options.js";
import { type Fields, readFields } from "../../../io/records/read-fields.js";
import type { Source } from "../../../io/records/records.js";
import { readName, readShare, unwrapped } from "../../../io/records/values.js";
import { patternsMatchingNone } from "../../../runtime/path-patterns.js";
import { leavesOf } from "../../../runtime/trim-payload.js";
import { showScoredNulls } from "./parquet-padding.js";
import { type PayloadRow, replayTrimming, type TrimResult } from "./replay.js";

export type { TrimResult };

export const TRIM_OPTIONS = {
  threshold: required(numeric("<score>", "a field that scores under this is dropped")),
  minCharacters: numeric("<n>", "leave smaller payloads alone (default: 300)"),
  protectCritical: toggle("count the saving with critical fields kept (default: test the scores alone)"),
  ...FIELD_OPTIONS,
};
export type TrimReplayOptions = OptionsOf<typeof TRIM_OPTIONS>;

export const PAYLOAD_FIELDS = ["task", "tool", "variant", "payload", "scores", "critical"] as const;

/** What reading the payloads gives cause to warn of. */
export interface Doubts {
  /** Scored or critical paths that match no field. */
  readonly strays: Set<string>;
  hiddenNulls: number;
}

export function readPayloadRow(fields: Fields<(typeof PAYLOAD_FIELDS)[number]>, doubts: Doubts): PayloadRow {
  const [given, critical] = [
    unwrapped(fields.require("scores")),
    [unwrapped(fields.get("critical")) || []].flat().map(String),
  ];
  if (!isRecord(given))
    throw new RecordError(`scores is ${quote(given)}; expected a score for each path, such as {"items[0].id": 0.9}.`);
  const scores = Object.fromEntries(
    Object.entries(given).map(([path, score]) => [path, readShare(score, `the score of ${quote(path)}`)]),
  );
  const stored = unwrapped(fields.require("payload")) ?? null;
  doubts.hiddenNulls += showScoredNulls(stored, scores);
  const payload: unknown = JSON.parse(exactJson(stored));
  const paths = new Set(leavesOf(payload).map(({ path }) => path));
  for (const path of Object.keys(given)) if (!paths.has(path)) doubts.strays.add(path);
  for (const pattern of patternsMatchingNone(critical, [...paths])) doubts.strays.add(pattern);
  return {
    task: fields.name("task"),
    tool: fields.name("tool"),
    variant: readName(fields.get("variant"), "variant"),
    payload,
    scores,
    critical,
  };
}

export function warnOfDoubts({ strays, hiddenNulls }: Doubts): string[] {
  const onStrays = `These scored or critical paths match no field of their payload: ${list([...strays].map(quote), 5)}. A path looks like items[0].id.`;
  const onNulls =
    `Left out of the payloads: ${plural(hiddenNulls, "null")} with no score, since Parquet pads a struct with nulls ` +
    "for the fields of other rows. If some were real, store each payload as JSON text.";
  return [...(strays.size > 0 ? [onStrays] : []), ...(hiddenNulls > 0 ? [onNulls] : [])];
}

/** Replays `trimPayload` over recorded payloads: the saving by tool, and the critical fields that the scores alone drop. */
export async function trim(source: Source, options: TrimReplayOptions): Promise<TrimResult> {
  requireKnownOptions(options, TRIM_OPTIONS, "trim");
  const { threshold, minCharacters, protectCritical } = options;
  requireShare(threshold, "The threshold");
  const rows: PayloadRow[] = [];
  const doubts: Doubts = { strays: new Set(), hiddenNulls: 0 };
  const { input, warnings } = await readFields(
    source,
    { names: PAYLOAD_FIELDS, harnesses: HARNESSES },
    options,
    (fields) => void rows.push(readPayloadRow(fields, doubts)),
  );
  return toResult("trim", {
    ...replayTrimming(rows, { threshold, minCharacters, protectCritical }),
    threshold,
    inputs: [input],
    warnings: [...warnings, ...warnOfDoubts(doubts)],
  });
}
