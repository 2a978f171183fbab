import { posix } from "node:path";
import { SaxesParser } from "saxes";

/** What the workbook reader leaves out of a sheet (ECMA-376, part 1, 18.3.1.55 and 18.3.1.40). */
interface SheetLayout {
  /** Ranges such as `B2:B9`, whose value only the first cell holds. */
  readonly merged: readonly string[];
  /** The cells with a formula that was never calculated, which read as empty. */
  readonly uncalculated: readonly string[];
}

type Attributes = Readonly<Record<string, string>>;

function walk(xml: string, onOpen: (name: string, attributes: Attributes) => void, onText?: () => void): void {
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => onOpen(name.replace(/^.*:/, ""), attributes));
  if (onText) parser.on("text", onText);
  parser.write(xml).close();
}

function layoutOf(xml: string): SheetLayout {
  const [merged, uncalculated]: [string[], string[]] = [[], []];
  // Most sheets have neither, and are not parsed a second time.
  if (!/[<:](mergeCell|f)[\s>/]/.test(xml)) return { merged, uncalculated };
  let [cell, open]: [Attributes, string] = [{}, ""];
  walk(
    xml,
    (name, attributes) => {
      open = name;
      if (name === "c") cell = attributes;
      // A formula that gave empty text has the type "str".
      if (name === "f" && cell.t !== "str") uncalculated.push(cell.r ?? "");
      if (name === "mergeCell" && attributes.ref) merged.push(attributes.ref);
    },
    () => {
      if (open === "v" && uncalculated.at(-1) === (cell.r ?? "")) uncalculated.pop();
    },
  );
  return { merged, uncalculated };
}

/** By the sheet's name. */
export function layoutsOf(parts: ReadonlyMap<string, Buffer>): Map<string, SheetLayout> {
  const textOf = (name = ""): string => parts.get(name)?.toString() ?? "<none/>";
  const [sheets, targets] = [new Map<string, string>(), new Map<string, string>()];
  for (const xml of ["xl/workbook.xml", "xl/_rels/workbook.xml.rels"].map(textOf)) {
    walk(xml, (tag, attributes) => {
      const relation = Object.keys(attributes).find((key) => key.endsWith(":id")) ?? "";
      if (tag === "sheet") sheets.set(attributes.name ?? "", attributes[relation] ?? "");
      if (tag === "Relationship")
        targets.set(attributes.Id ?? "", posix.resolve("/xl", attributes.Target ?? "").slice(1));
    });
  }
  return new Map([...sheets].map(([sheet, relation]) => [sheet, layoutOf(textOf(targets.get(relation)))]));
}

/** Row and column, from 0, of a cell such as `B2`. */
export function positionOf(cell: string): [row: number, column: number] {
  const letters = [...cell.replace(/[^A-Z]/g, "")];
  const column = letters.reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return [Number(cell.replace(/\D/g, "")) - 1, column - 1];
}
