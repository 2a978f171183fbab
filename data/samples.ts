import { gradingSample } from "./grading-sample.js";

/** The text of every synthetic sample, by file name. The seeds are fixed, so it is always the same. */
export function sampleFiles(): Map<string, string> {
  return new Map(
    Object.entries(gradingSample()).map(([name, rows]) => [
      name,
      rows.map((row) => `${JSON.stringify(row)}\n`).join(""),
    ]),
  );
}
