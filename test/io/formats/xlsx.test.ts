import { expect, test } from "vitest";
import { describeRun } from "../../../src/index.js";
import { readRecords } from "../../../src/io/records/read-records.js";
import { fileWith } from "../../helpers.js";
import { zipOf } from "./archives.js";

const STYLES = `<styleSheet><numFmts>
  <numFmt numFmtId="164" formatCode="[$-409]yyyy\\-mm\\-dd hh:mm:ss.000"/><numFmt numFmtId="165" formatCode="[Red]0.0 &quot;days&quot;"/>
  </numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
  <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>`;
const STRINGS = `<sst><si><t>value</t></si><si><r><t>ri</t></r><r><t>ch</t></r><rPh><t>sound</t></rPh></si>
  <si><t>a_x000D_b_x005F_x000D_ &amp;</t></si></sst>`;
const HEADER = '<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="str"><v>other</v></c></row>';

async function recordsOf(rows, properties = "", calculation = "") {
  const relations = ["worksheet", "chartsheet", "styles", "sharedStrings"].map(
    (kind) => `<Relationship Id="${kind}" Type="relationships/${kind}" Target="/xl/${kind}.xml"/>`,
  );
  const tabs = '<sheet name="Chart" r:id="chartsheet"/><sheet name="Grades" r:id="worksheet"/>';
  const workbook = zipOf([
    [
      "xl/workbook.xml",
      `<workbook><workbookPr ${properties}/><sheets>${tabs}</sheets><calcPr ${calculation}/></workbook>`,
    ],
    ["xl/_rels/workbook.xml.rels", `<Relationships>${relations.join("")}</Relationships>`],
    ["xl/worksheet.xml", `<x:worksheet><x:sheetData>${HEADER}${rows}</x:sheetData></x:worksheet>`],
    ["xl/styles.xml", STYLES],
    ["xl/sharedStrings.xml", STRINGS],
  ]);
  const records = [];
  const sink = { wants: (column) => column === "value", take: (record, row) => records.push({ row, ...record }) };
  await readRecords(fileWith("run.xlsx", workbook), "input", {}, sink);
  return records;
}

// In Excel, day 45292 is 1 January 2024, and is 43830 when counted from 1904.
test.each([
  ['<c t="s"><v>1</v></c>', "rich"],
  ['<c t="s"><v>2</v></c>', "a\rb_x000D_ &"],
  ['<c t="inlineStr"><is><r><t> a</t></r><r><t><![CDATA[<b]]></t></r></is></c>', " a<b"],
  ['<c t="b"><v>0</v></c>', false],
  ['<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', null],
  ["<c><v>9.5E-1</v></c>", 0.95],
  ['<c s="1"><v>45292</v></c>', new Date("2024-01-01Z")],
  ['<c s="2"><v>45292.50001157407</v></c>', new Date("2024-01-01T12:00:01Z")],
  ['<c s="3"><v>2.5</v></c>', 2.5],
  ['<c t="d"><v>2024-01-01</v></c>', new Date("2024-01-01Z")],
  ['<c t="d"><v>2024-01-01T10:00:00</v></c>', new Date("2024-01-01T10:00:00Z")],
  ['<c t="d"><v>10:10:10</v></c>', "10:10:10"],
  ['<c t="inlineStr"><is><t>東</t><rPh><t>ヒガシ</t></rPh></is></c>', "東"],
])("%s is %j", async (cell, value) => {
  expect(await recordsOf(`<row>${cell}<c><v>1</v></c></row>`)).toEqual([{ row: 2, sheet: "Grades", value, other: 1 }]);
});

const [ZERO, ONE] = [0, 1].map((value) => `<c><f>B2</f><v>${value}</v></c>`);

test.each([
  ["", [ZERO, ZERO], [0, 0]],
  ['fullCalcOnLoad="1"', [ZERO, "<c><v>0</v></c>", "<c><v>1</v></c>"], [null, 0, 1]],
  ['calcMode="manual" calcOnSave="0"', [ZERO], [null]],
  ['fullCalcOnLoad="1"', [ZERO, ONE], [0, 1]],
  ['fullCalcOnLoad="1"', [ZERO, '<c t="b"><f>B3</f><v>0</v></c>'], [null, false]],
  [
    'fullCalcOnLoad="1"',
    ['<c><f t="array" ref="A2:A3">B2:B3</f><v>0</v></c>', "<c><v>0</v></c>", "<c><v>0</v></c>"],
    [null, null, 0],
  ],
])("with %j, the formulas %j are %j", async (calculation, cells, values) => {
  const records = await recordsOf(cells.map((cell) => `<row>${cell}<c><v>1</v></c></row>`).join(""), "", calculation);
  expect(records.map(({ value }) => value)).toEqual(values);
});

test("a workbook's parts are wherever its relationships say", async () => {
  const relation = (kind, target) =>
    `<Relationships><Relationship Id="r" Type="relationships/${kind}" Target="${target}"/></Relationships>`;
  const cell = (text) => `<c t="str"><v>${text}</v></c>`;
  const workbook = zipOf([
    ["_rels/.rels", relation("officeDocument", "book/main.xml")],
    ["book/main.xml", '<workbook><sheets><sheet name="S" r:id="r"/></sheets></workbook>'],
    ["book/_rels/main.xml.rels", relation("worksheet", "../sheet.xml")],
    [
      "Sheet.xml",
      `<worksheet><sheetData><row>${cell("id")}${cell("verdict")}</row><row>${cell("a")}${cell("pass")}</row></sheetData></worksheet>`,
    ],
  ]);
  expect((await describeRun(fileWith("run.xlsx", workbook))).passed).toBe(1);
});

test("dates may count from 1904", async () => {
  const [{ value }] = await recordsOf('<row><c s="1"><v>43830</v></c></row>', 'date1904="1"');
  expect(value).toEqual(new Date("2024-01-01Z"));
});

test("a value in the last cell of a sheet is one more row", async () => {
  const records = await recordsOf('<row><c><v>7</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>');
  expect(records.map(({ row, value }) => [row, value])).toEqual([
    [2, 7],
    [1_048_576, null],
  ]);
});

test.each(['<c t="s"><v>9</v></c>', "<c><v>x</v></c>", '<c r="A2"><v>1</v></c><c r="A2"><v>2</v></c>'])(
  "%s is damage",
  async (cells) => {
    await expect(recordsOf(`<row>${cells}</row>`)).rejects.toThrow(/damaged/);
  },
);
