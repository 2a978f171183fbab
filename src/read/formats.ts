import { InputError } from "../input-error.js";
import { quote, suggest } from "../words.js";
import type { Format } from "./format.js";
import type { InputFile } from "./input-file.js";

interface FormatEntry {
  readonly name: string;
  recognises(file: InputFile): boolean;
  load(): Promise<Format>;
}

function isJsonLines({ name, head }: InputFile): boolean {
  if (/\.(jsonl|ndjson)$/i.test(name)) return !/^\s*\[/.test(head);
  return /^\s*\{[^\n]*\}[ \t\r]*\n\s*\{/.test(head);
}

/** The first that recognises a file reads it. */
const FORMATS: readonly FormatEntry[] = [
  { name: "jsonl", recognises: isJsonLines, load: async () => (await import("./jsonl.js")).jsonl },
  {
    name: "json",
    recognises: ({ name, head }) => /^\s*(\{\s*["}]|\[\s*[{\]])/.test(head) || /\.(json|jsonl|ndjson)$/i.test(name),
    load: async () => (await import("./json.js")).json,
  },
  { name: "csv", recognises: () => true, load: async () => (await import("./csv.js")).csv },
];

export function formatOf(file: InputFile, name: string | undefined): Promise<Format> {
  const entry = FORMATS.find((format) => (name === undefined ? format.recognises(file) : format.name === name));
  if (entry) return entry.load();
  throw new InputError(
    `The format ${quote(name)} is unknown. ${suggest(
      name ?? "",
      FORMATS.map((format) => format.name),
    )}`,
  );
}
