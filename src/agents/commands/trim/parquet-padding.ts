import { type Scores, scoreOf } from "../../../runtime/preload-skills.js";
import { extendPath } from "../../../runtime/trim-payload.js";

/** A null that has a score was really in its payload, so it is shown again. Gives the number that stay hidden. */
export function showScoredNulls(value: unknown, scores: Scores, path: string = ""): number {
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
