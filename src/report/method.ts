import { groupBy } from "../base/group-by.js";
import { type Message, mapText } from "../base/message.js";
import { type InputInfo, listWarnings, type ResultOf } from "../base/result.js";
import { count, list, type Maybe, plural, present } from "../base/words.js";
import { appendix, rewordView, type Section, table, type View } from "./blocks.js";
import { mergeRepeats } from "./repeats.js";

export type Definition = readonly [term: string, meaning: string];

/** Claude Code names a project's folder after its whole path, as in `-Users-ada-shop` or `C--Users-ada-shop`. */
const SPELT_PATH = /(?<=^|[\\/"])(?:-|[A-Za-z]--)[\w-]+(?=$|[\\/])/g;

/** A report is forwarded, so it shows only as much of a path as tells its inputs apart. */
export function shortNames(names: readonly string[]): Map<string, string> {
  const split = (name: string): string[] => name.split(/[\\/]/).filter(Boolean);
  const tail = (name: string, depth: number): string => split(name).slice(-depth).join("/");
  // Two spellings of one path, such as a folder with and without its last slash, would differ at no depth.
  const spell = (name: string): string => split(name).join("/");
  const tails = new Map<string, string>();
  let alike = [...new Set(names.map(spell))];
  for (let depth = 1; alike.length > 0; depth += 1) {
    for (const path of alike) tails.set(path, tail(path, depth));
    alike = [...groupBy(alike, (path) => tail(path, depth)).values()].filter(({ length }) => length > 1).flat();
  }
  const projects = [...new Set([...tails.values()].flatMap((own) => own.match(SPELT_PATH) ?? []))];
  const numberProject = (folder: string): string => `project ${projects.indexOf(folder) + 1}`;
  return new Map(names.map((name) => [name, (tails.get(spell(name)) as string).replace(SPELT_PATH, numberProject)]));
}

/** Gives the short name of any of these files. */
export function nameAmong(files: readonly { readonly name: string }[]): (file: { readonly name: string }) => string {
  const names = shortNames(files.map(({ name }) => name));
  return ({ name }) => names.get(name) ?? name;
}

/** Paths for a command that a report shows. They stay as typed unless one leads out of the working folder. */
export function hideFolders(paths: readonly string[]): string[] {
  const leadsOut = paths.some((path) => /^([\\/~]|[a-z]:)|(^|[\\/])\.\.[\\/]/i.test(path));
  const short = shortNames(paths);
  return paths.map((path) => (leadsOut ? (short.get(path) as string) : path));
}

function replaceAll(text: string, replacements: Iterable<readonly [string, string]>): string {
  const longestFirst = [...replacements].sort(([a], [b]) => b.length - a.length);
  return longestFirst.reduce((changed, [from, to]) => changed.split(from).join(to), text);
}

export function withoutFolders(view: View): View {
  const { paths = [] } = view;
  const shown = hideFolders(paths);
  const replacements = paths.map((path, index) => [path, shown[index] as string] as const);
  return rewordView(view, (message) => mapText(message, (text) => replaceAll(text, replacements)));
}

/** A result's warnings, each once, with each input named as the report names it. */
export function warningsOf(result: ResultOf<string>): Message[] {
  const names = shortNames(result.inputs.map(({ name }) => name));
  const shorten = (text: string): string => replaceAll(text, names).replace(SPELT_PATH, "project");
  const worded = listWarnings(result).map((warning) => mapText(warning, shorten));
  return mergeRepeats(worded, [...names.values()]);
}

export function subtitleOf(inputs: readonly InputInfo[]): string {
  const names = shortNames(inputs.map(({ name }) => name));
  const sides = present(["candidate", "reference"].map((role) => inputs.find((input) => input.role === role)));
  const shareFile = sides.length === 2 && sides[0]?.name === sides[1]?.name;
  function describe({ name, instruments, fields }: InputInfo): string {
    const grader = instruments.length === 1 ? instruments[0] : shareFile && (fields.verdict ?? fields.pass_probability);
    return `${names.get(name)}${grader ? ` (${grader})` : ""}`;
  }
  const all = [...names.values()];
  return sides.map(describe).join(" against ") || (all.length > 4 ? list(all, 4) : all.join(", "));
}

const ROLE_NAMES: Readonly<Record<string, string>> = { reference: "trusted judge", candidate: "cheap judge" };

export function methodSection(inputs: readonly InputInfo[], terms: readonly Maybe<Definition>[]): Section {
  const nameOf = nameAmong(inputs);
  const fieldsOf = ({ fields }: InputInfo): string =>
    Object.entries(fields)
      .map(([field, column]) => (field === column ? field : `${field} ← ${column}`))
      .join(", ");
  const describeReshaping = ({ reshaped }: InputInfo): string =>
    present([
      reshaped?.rows && `rows ← ${reshaped.rows}`,
      reshaped?.recordsWithoutRows && `${plural(reshaped.recordsWithoutRows, "record")} gave no row`,
      ...Object.entries(reshaped?.derive ?? {}).map(([column, expression]) => `${column} ← ${expression}`),
    ]).join("; ");
  return appendix("method", "Method and inputs", [
    table("Definitions", present(terms), [
      ["Term", ([term]) => term],
      ["Meaning", ([, meaning]) => meaning, "prose"],
    ]),
    table("Inputs", inputs, [
      ["Input", (input) => `${nameOf(input)} (${ROLE_NAMES[input.role] ?? input.role})`, "prose"],
      ["Rows", ({ rows }) => (rows > 0 ? count(rows) : "")],
      inputs.some((input) => fieldsOf(input)) && ["Fields read", fieldsOf, "prose"],
      inputs.some(({ reshaped }) => reshaped) && ["Reshaped by", describeReshaping, "prose"],
      ["SHA-256", ({ sha256 }) => sha256 ?? "none: not one file", "code"],
    ]),
  ]);
}
