import { isRecord } from "../../base/objects.js";
import { exactJson, list, plural, present, quote } from "../../base/words.js";
import { RecordError } from "../../io/files/place.js";
import type { Fields } from "../../io/records/read-fields.js";
import { readName, readShare, unwrapped } from "../../io/records/values.js";
import { patternsMatchingNone } from "../../runtime/path-patterns.js";
import { type Scores, scoreOf } from "../../runtime/preload-skills.js";
import { extendPath, leavesOf } from "../../runtime/trim-payload.js";

export interface PayloadRow {
  readonly task: string;
  readonly tool: string;
  readonly variant: string | null;
  readonly payload: unknown;
  readonly scores: Scores;
  readonly critical: readonly string[];
}

export const PAYLOAD_FIELDS = ["task", "tool", "variant", "payload", "scores", "critical"] as const;

/** A null that has a score was really in its payload, so it is shown again. Gives the number that stay hidden. */
function showScoredNulls(value: unknown, scores: Scores, path: string = ""): number {
  if (typeof value !== "object" || value === null) return 0;
  let hidden = 0;
  for (const [key, field] of Object.entries(Object.getOwnPropertyDescriptors(value))) {
    const fieldPath = extendPath(path, value, key);
    if (field.enumerable) hidden += showScoredNulls(field.value, scores, fieldPath);
    else if (field.value !== null) continue;
    else if (scoreOf(scores, fieldPath) === null) hidden += 1;
    else Object.defineProperty(value, key, { enumerable: true });
  }
  return hidden;
}

/** Reads recorded payloads, and keeps what they give cause to warn of. */
export class PayloadReader {
  /** Scored or critical paths that match no field. */
  private readonly strays = new Set<string>();
  private hiddenNulls = 0;

  read(fields: Fields<(typeof PAYLOAD_FIELDS)[number]>): PayloadRow {
    const given = unwrapped(fields.require("scores"));
    const critical = [unwrapped(fields.get("critical")) || []].flat().map(String);
    if (!isRecord(given))
      throw new RecordError(`scores is ${quote(given)}; expected a score for each path, such as {"items[0].id": 0.9}.`);
    const scores = Object.fromEntries(
      Object.entries(given).map(([path, score]) => [path, readShare(score, `the score of ${quote(path)}`)]),
    );
    const stored = unwrapped(fields.require("payload")) ?? null;
    this.hiddenNulls += showScoredNulls(stored, scores);
    const payload: unknown = JSON.parse(exactJson(stored));
    const paths = new Set(leavesOf(payload).map(({ path }) => path));
    for (const path of Object.keys(given)) if (!paths.has(path)) this.strays.add(path);
    for (const pattern of patternsMatchingNone(critical, [...paths])) this.strays.add(pattern);
    return {
      task: fields.name("task"),
      tool: fields.name("tool"),
      variant: readName(fields.get("variant"), "variant"),
      payload,
      scores,
      critical,
    };
  }

  listWarnings(): string[] {
    const { strays, hiddenNulls } = this;
    return present([
      strays.size > 0 &&
        `These scored or critical paths match no field of their payload: ${list([...strays], 5, quote)}. A path looks like items[0].id.`,
      hiddenNulls > 0 &&
        `Left out of the payloads: ${plural(hiddenNulls, "null")} with no score, since Parquet pads a struct with nulls for the fields of other rows. If some were real, store each payload as JSON text.`,
    ]);
  }
}
