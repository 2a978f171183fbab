import { resolve } from "node:path";
import { canonicalJson } from "../../base/words.js";
import { pickForSide } from "../../io/records/sides.js";
import { fieldSpecs, listSides, parseSettings, type Role, settingsFor } from "./options.js";
import { type RunReader, readRunAnywhere } from "./read-in-worker.js";
import type { ReadRun } from "./read-run.js";

/** Reads a file once, however many comparisons use it in the same role with the same options. `isKept` spares memory. */
export function cachingReader(isKept: (role: Role) => boolean = () => true): RunReader {
  const runs = new Map<string, Promise<ReadRun>>();
  return async (source, role, options) => {
    if (typeof source !== "string" || !isKept(role)) return readRunAnywhere(source, role, options);
    const { fields, select, duplicates: _duplicates, encoding, passAt, verdictKey, ...others } = options;
    const bySide = [encoding, passAt, verdictKey].map((setting) =>
      pickForSide<string | number>(setting, listSides(role)),
    );
    const own = [fieldSpecs(role, fields), settingsFor(role, parseSettings(select)), bySide, canonicalJson(others)];
    const key = JSON.stringify([resolve(source), role === "repeat" ? "reference" : role, own]);
    const read = runs.get(key) ?? readRunAnywhere(source, role, options);
    runs.set(key, read);
    const run = await read;
    return { ...run, sides: listSides(role), input: { ...run.input, role } };
  };
}
