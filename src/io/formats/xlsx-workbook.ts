import { posix } from "node:path";
import { Sheet } from "./xlsx-sheet.js";
import { type Lookups, readDateStyles, readSharedStrings } from "./xlsx-values.js";
import { type Attributes, visitElements } from "./xml.js";
import type { Member } from "./zip.js";

function listElements(xml: string, wanted: string): Attributes[] {
  const found: Attributes[] = [];
  visitElements(xml, ({ name, attributes }) => {
    if (name === wanted) found.push(attributes);
  });
  return found;
}

function listRelations(xml: string, folder: string): { id: string | undefined; kind: string; path: string }[] {
  return listElements(xml, "Relationship").map(({ Id, Type = "", Target = "" }) => ({
    id: Id,
    kind: posix.basename(Type),
    path: posix.resolve(folder, Target),
  }));
}

function isOn(flag: string | undefined): boolean {
  return flag === "1" || flag === "true";
}

/** A workbook's worksheets by name, in the order of their tabs. Undefined for a zip that is no workbook. */
export async function readSheets(members: readonly Member[]): Promise<Map<string, Sheet> | undefined> {
  // A package's parts go by their absolute names, whose case does not count (ECMA-376, part 2).
  const parts = new Map(members.map((member) => [`/${member.name.toLowerCase()}`, member]));
  async function read(path: string): Promise<string> {
    const part = parts.get(path.toLowerCase());
    if (!part) throw new Error(`${path.slice(1)} is missing`);
    return (await part.read()).toString();
  }
  /** Some programs list a part that they had no need to write. */
  const readIfAny = async (path: string = ""): Promise<string> =>
    parts.has(path.toLowerCase()) ? read(path) : "<none/>";
  const roots = listRelations(await readIfAny("/_rels/.rels"), "/");
  const main = roots.find(({ kind }) => kind === "officeDocument")?.path ?? "/xl/workbook.xml";
  const workbook = await readIfAny(main.endsWith(".bin") ? undefined : main);
  const tabs = listElements(workbook, "sheet");
  if (tabs.length === 0) return undefined;
  const { dir, base } = posix.parse(main);
  const relations = listRelations(await read(posix.join(dir, "_rels", `${base}.rels`)), dir);
  const readKind = (wanted: string): Promise<string> => readIfAny(relations.find(({ kind }) => kind === wanted)?.path);
  const lookups: Lookups = {
    strings: readSharedStrings(await readKind("sharedStrings")),
    isDateStyle: readDateStyles(await readKind("styles")),
    countsFrom1904: listElements(workbook, "workbookPr").some(({ date1904 }) => isOn(date1904)),
    awaitsCalculation: listElements(workbook, "calcPr").some(
      ({ fullCalcOnLoad, calcOnSave = "1" }) => isOn(fullCalcOnLoad) || !isOn(calcOnSave),
    ),
  };
  const sheets = new Map<string, Sheet>();
  for (const tab of tabs) {
    const [, tabId] = Object.entries(tab).find(([key]) => key.endsWith(":id")) ?? [];
    // A tab that is only a chart is no worksheet.
    const relation = relations.find(({ id, kind }) => id === tabId && kind === "worksheet");
    if (relation) sheets.set(tab.name ?? "", new Sheet(await read(relation.path), lookups));
  }
  return sheets;
}
