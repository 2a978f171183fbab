import { say } from "../../base/message.js";
import { type BySlice, entriesOf, type Groups, REST } from "../../base/options.js";
import { quote } from "../../base/words.js";
import { type Mention, type Path, requireMentions, type YamlFile } from "../../io/files/yaml-file.js";
import { NO_CATEGORIES } from "../measure/slices.js";

export function mentionsIn(setting: BySlice<number | string> | undefined, path: Path): Mention[] {
  return entriesOf(setting).flatMap(([name]) => (name === REST ? [] : [{ name, path: [...path, name] }]));
}

/** The slices that a bar's criteria, or a study's choices, are in. `key` is that of their list. */
export function listScopes(items: readonly { readonly in?: string | undefined }[], key: string): Mention[] {
  return items.flatMap((item, index) => (item.in === undefined ? [] : { name: item.in, path: [key, index, "in"] }));
}

/** Checks a file's own groups, and each slice that it names, against the runs' categories. */
export function requireSlices(
  file: YamlFile<{ readonly groups?: Groups | undefined }>,
  mentions: readonly Mention[],
  categories: readonly string[],
  otherGroups: readonly string[] = [],
): void {
  const groups = Object.entries(file.data.groups ?? {});
  const members = groups.flatMap(([group, names]) =>
    names.map((name, index) => ({ name, path: ["groups", group, index] })),
  );
  const [first] = [...members, ...mentions];
  if (first && categories.length === 0)
    throw file.errorAt(first.path, say`${quote(first.name)} is no category. ${NO_CATEGORIES}`);
  const clash = groups.find(([group]) => categories.includes(group) || group === REST)?.[0];
  if (clash)
    throw file.errorAt(
      ["groups", clash],
      `the group ${quote(clash)} has the name of a category or of all rows. Give it another.`,
    );
  requireMentions(file, members, categories, "category of the runs");
  requireMentions(
    file,
    mentions,
    [...categories, ...groups.map(([group]) => group), ...otherGroups],
    "category or group",
  );
}
