import { quote } from "../../base/words.js";
import { type Attributes, visitElements, type XmlElement } from "./xml.js";

/** What a workbook's cells refer to. Sections are those of ECMA-376, part 1. */
export interface Lookups {
  readonly strings: readonly string[];
  /** By a style's index. */
  readonly isDateStyle: readonly boolean[];
  readonly countsFrom1904: boolean;
  /** Whether the workbook says that its formulas were not calculated when it was saved (18.2.2). */
  readonly awaitsCalculation: boolean;
}

const DAY_MS = 86_400_000;
/** 1970-01-01 as a serial day, in each of the two date systems (18.17.4). */
const UNIX_EPOCH = { from1900: 25_569, from1904: 24_107 };

/** The ids of the built-in formats for dates and times, East Asian and Thai ones included (18.8.30). */
const DATE_FORMAT_RANGES = [
  [14, 22],
  [27, 36],
  [45, 47],
  [50, 58],
  [71, 81],
] as const;

/** Quoted or escaped text, padding, a colour or locale in brackets, and the fraction of a second. */
const FORMAT_DECORATION = /"[^"]*"|[\\_*].|\[(?![hms]+\])[^[\]]*\]|(?<=s\]?)[.,]0+/gi;

function isDateFormat(id: number, code: string | undefined): boolean {
  if (code === undefined) return DATE_FORMAT_RANGES.some(([first, last]) => id >= first && id <= last);
  const placeholders = code.replace(FORMAT_DECORATION, "");
  return /[ymdhs]/i.test(placeholders) && !/[0#?]|general|standard/i.test(placeholders);
}

export function readDateStyles(xml: string): boolean[] {
  const codes = new Map<number, string | undefined>();
  const formatIds: number[] = [];
  visitElements(xml, ({ name, parent, attributes }) => {
    const id = Number(attributes.numFmtId);
    if (name === "numFmt" && parent?.name === "numFmts") codes.set(id, attributes.formatCode);
    if (name === "xf" && parent?.name === "cellXfs") formatIds.push(id);
  });
  return formatIds.map((id) => isDateFormat(id, codes.get(id)));
}

/** A string is the sum of its `t` elements, apart from those that only say how to pronounce it (18.4). */
export function isStringPart({ name, parent }: XmlElement): boolean {
  return name === "t" && parent?.name !== "rPh";
}

/** A character that XML cannot hold is written as `_x000D_` (22.9.2.19). */
function unescapeText(text: string): string {
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_escape, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

export function readSharedStrings(xml: string): string[] {
  const strings: string[] = [];
  let text = "";
  visitElements(xml, (element) => {
    if (isStringPart(element)) text += element.text;
    if (element.name !== "si") return;
    strings.push(unescapeText(text));
    text = "";
  });
  return strings;
}

/** A workbook's dates have no zone, and are all read as UTC. A time of day or a duration stays text. */
function readIsoCell(text: string): Date | string {
  const date = new Date(/T[\d:.]+$/.test(text) ? `${text}Z` : text);
  return /^\d{4}-/.test(text) && !Number.isNaN(date.getTime()) ? date : text;
}

/** By the cell's type (18.18.11). Undefined where the text is not of that type. */
function convert(text: string, { t: type = "n", s: style = "0" }: Attributes, lookups: Lookups): unknown {
  if (type === "s") return lookups.strings[Number(text)];
  if (type === "str" || type === "inlineStr") return unescapeText(text);
  if (type === "b") return text === "1" ? true : text === "0" ? false : undefined;
  if (type === "d") return readIsoCell(text);
  if (type !== "n") return undefined;
  if (!lookups.isDateStyle[Number(style)]) return Number(text);
  const days = Number(text) - (lookups.countsFrom1904 ? UNIX_EPOCH.from1904 : UNIX_EPOCH.from1900);
  return Number.isNaN(days) ? undefined : new Date(Math.round(days * DAY_MS));
}

/** Null for an empty cell, and for an error such as #N/A. */
export function readCellValue(text: string, attributes: Attributes, lookups: Lookups): unknown {
  if (text === "" || attributes.t === "e") return null;
  const value = convert(text, attributes, lookups);
  if (value === undefined || Number.isNaN(value))
    throw new Error(`the cell ${attributes.r ?? ""} holds ${quote(text)}, which does not fit its type`);
  return value === "" ? null : value;
}
