import { relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "yaml";
import type { ReadOptions } from "../read/options.js";

// Parts of the commented files that recut writes for people to edit.

/** JSON is YAML, and keeps any name on one line. */
export function inline(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u0085\u2028\u2029]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function pathFrom(folder: string, path: string): string {
  return relative(folder, path).split(sep).join("/");
}

/** The line that lets an editor check and complete a file in `folder`. */
export function schemaLine(name: "bar" | "study", folder: string): string {
  const schema = fileURLToPath(new URL(`../../../schemas/${name}.schema.json`, import.meta.url));
  return `# yaml-language-server: $schema=${pathFrom(folder, schema)}`;
}

export function readingText(reading: ReadOptions): string {
  if (Object.keys(reading).length === 0) return "";
  return `\n# How the runs are read. It is part of the bar, since it changes the figures.\n${stringify(reading)}`;
}
