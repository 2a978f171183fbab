import { numeric, type OptionsOf, required, toggle } from "../../../base/option-specs.js";
import { requireKnownOptions, requireShare } from "../../../base/options.js";
import { toResult } from "../../../base/result.js";
import { HARNESSES } from "../../../harnesses/harnesses.js";
import { FIELD_OPTIONS } from "../../../io/records/file-options.js";
import { readFields } from "../../../io/records/read-fields.js";
import type { Source } from "../../../io/records/records.js";
import { PAYLOAD_FIELDS, PayloadReader, type PayloadRow } from "../../logs/read-payloads.js";
import { replayTrimming, type TrimResult } from "./replay.js";

export type { TrimResult };

export const TRIM_OPTIONS = {
  threshold: required(numeric("<score>", "a field that scores under this is dropped")),
  minCharacters: numeric("<n>", "leave smaller payloads alone (default: 300)"),
  protectCritical: toggle("count the saving with critical fields kept (default: test the scores alone)"),
  ...FIELD_OPTIONS,
};
export type TrimReplayOptions = OptionsOf<typeof TRIM_OPTIONS>;

/**
 * Replays `trimPayload` over recorded payloads: the saving by tool, and the critical fields that the scores alone drop.
 * @example
 * (await trim("data/payloads.jsonl", { threshold: 0.35 })).droppedCritical.length; // 3
 */
export async function trim(source: Source, options: TrimReplayOptions): Promise<TrimResult> {
  requireKnownOptions(options, TRIM_OPTIONS, "trim");
  const { threshold } = options;
  requireShare(threshold, "The threshold");
  const rows: PayloadRow[] = [];
  const payloads = new PayloadReader();
  const { input, warnings } = await readFields(
    source,
    { names: PAYLOAD_FIELDS, harnesses: HARNESSES },
    options,
    (fields) => void rows.push(payloads.read(fields)),
  );
  return toResult("trim", {
    ...replayTrimming(rows, options),
    threshold,
    inputs: [input],
    warnings: [...warnings, ...payloads.listWarnings()],
  });
}
