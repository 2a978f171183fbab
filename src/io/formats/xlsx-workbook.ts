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

/** A package's parts, by their absolute names, whose case does not count (ECMA-376, part 2). */
class Parts {
  private readonly members: ReadonlyMap<string, Member>;

  constructor(members: readonly Member[]) {
    this.members = new Map(members.map((member) => [`/${member.name.toLowerCase()}`, member]));
  }

  has(path: string | undefined): path is string {
    return this.members.has(path?.toLowerCase() ?? "");
  }

  async read(path: string): Promise<string> {
    const member = this.members.get(path.toLowerCase());
    if (!member) throw new Error(`${path.slice(1)} is missing`);
    return (await member.read()).toString();
  }

  /** Some programs list a part that they had no need to write. */
  async readIfAny(path: string | undefined): Promise<string> {
    return this.has(path) ? this.read(path) : "<none/>";
  }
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
  const parts = new Parts(members);
  const roots = listRelations(await parts.readIfAny("/_rels/.rels"), "/");
  const main = roots.find(({ kind }) => kind === "officeDocument")?.path ?? "/xl/workbook.xml";
  const workbook = await parts.readIfAny(main.endsWith(".bin") ? undefined : main);
  const tabs = listElements(workbook, "sheet");
  if (tabs.length === 0) return undefined;
  const { dir, base } = posix.parse(main);
  const relations = listRelations(await parts.read(posix.join(dir, "_rels", `${base}.rels`)), dir);
  const readKind = (wanted: string): Promise<string> =>
    parts.readIfAny(relations.find(({ kind }) => kind === wanted)?.path);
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
    if (relation) sheets.set(tab.name ?? "", new Sheet(await parts.read(relation.path), lookups));
  }
  return sheets;
}
