import { Composite } from "../../io/records/paths.js";
import { unwrapped } from "../../io/records/values.js";

/** A list, several columns, or a list as JSON or pandas writes it in a cell. Null for one label. */
export function splitRatings(cell: unknown): readonly unknown[] | null {
  const listed = cell instanceof Composite ? cell.parts : unwrapped(cell);
  if (Array.isArray(listed)) return listed;
  const inside = typeof cell === "string" && /^\[([^[\]]*)\]$/.exec(cell)?.[1];
  return inside ? inside.split(",").map((rating) => rating.trim().replace(/^'(.*)'$/, "$1")) : null;
}
